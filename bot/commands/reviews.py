"""`review`."""

import asyncio
from collections.abc import Iterator
from dataclasses import replace

import discord
from discord import app_commands
from discord.ext import commands

from bot.cards.reviews import review_card
from bot.commands.place_lookup import complete_place, with_place
from bot.framework.actions import Request, action, no_state
from bot.framework.card import Audience, Button, Card
from bot.framework.replies import CommandContext, Commands, answer
from core.diner import Tip
from core.language.stars import read_line
from core.places.confidence import Confidence
from core.reviews.generation.request import Review
from core.reviews.prompt import half_stars, whole_stars
from core.services import reviews
from core.services.privacy import Private

TAPS = (
    ("good food", "okay food", "poor food"),
    ("good service", "okay service", "poor service"),
    ("good value", "fair prices", "too expensive"),
)
"""What a member with no note can say of a visit, in the words that are written up."""
_PRIMARY = discord.ButtonStyle.primary


@commands.hybrid_command(usage="<place> [stars] [| opening words]")
@app_commands.describe(
    place="The place's name",
    stars="Write it for these stars, not for your rating or forecast",
    prefix="Its opening words",
)
@app_commands.autocomplete(place=complete_place)
async def review(
    ctx: CommandContext, *, place: str, stars: float | None = None, prefix: str | None = None
) -> None:
    """Have your note written up, or read the review that you would probably write. AI-written."""
    await answer(ctx, read(place, stars, prefix), private=True, slow=True)


COMMANDS: Commands = [review]


@action("reviews.read")
async def read(request: Request, line: str, stars: float | None, prefix: str | None) -> Card | None:
    said = await asyncio.to_thread(read_line, request.context.catalog, line, stars, prefix)
    return await with_place(
        request,
        said.name,
        lambda place: write(place, said.stars, said.words),
        match=said.match,
        sure=Confidence.LIKELY,
    )


@action("reviews.write", draws_on=Private.FORECAST | Private.LIMITS | Private.NOTES)
async def write(
    request: Request, place_id: int, stars: float | None, prefix: str | None, taps: tuple[str, ...] = ()
) -> Card:
    place = request.context.catalog.place(place_id)
    own = await reviews.choose_stars(request.context, request.member, place, prefix)
    written_for = stars or own.chosen
    written = await reviews.write(request.context, request.member, place, written_for, prefix, taps)
    review, remarks = written.review, [written.review.omissions]
    buttons = [Button("Another take", write(place.id, stars, prefix, taps))]
    if Private.NOTES in await request.left_out():
        buttons.append(Button("From my notes", write(place.id, stars, prefix), ephemeral=True))
    if request.private and request.context.server:
        shown = review.text, prefix, review.sources, review.to_order, written.tips
        buttons.append(Button("Share", share(place.id, own.chosen, written_for, *shown), _PRIMARY))
        if review.tells_of_notes and not taps:
            remarks.append("This draws on your notes, which stay private unless you share the review.")
    rows = [buttons]
    if own.is_rating and not written.has_note and not stars:
        if len(taps) < len(TAPS):
            remarks.append("How were the food, the service and the price? Tap, and I will write it in.")
        rows = [*_tap_rows(place.id, prefix, taps), buttons]
    card = review_card(request.name, place, own, written_for, review)
    return Card(" ".join(filter(None, remarks)), panel=card, rows=rows)


def _tap_rows(place_id: int, prefix: str | None, taps: tuple[str, ...]) -> Iterator[list[Button]]:
    """Yield a row for each of `TAPS`. A press takes the place of any earlier one in its row."""
    for row in TAPS:
        buttons = []
        for tap in row:
            chosen = tuple(
                each for line in TAPS for each in line if each == tap or each in set(taps) - set(row)
            )
            button = Button(tap.capitalize(), write(place_id, None, prefix, chosen))
            buttons.append(replace(button, style=_PRIMARY) if tap in taps else button)
        yield buttons


@action("reviews.share", secret=True, changes=no_state)
async def share(
    request: Request,
    place_id: int,
    unasked: float,
    written_for: float,
    text: str,
    prefix: str | None = None,
    sources: tuple[str, ...] = (),
    to_order: tuple[str, ...] = (),
    quoted: tuple[Tip, ...] = (),
) -> Card | None:
    """Post a review as it was read, unless it would tell of a friend's private rating or tip.

    `unasked` is what the review would have been written for, had no stars been asked for. The `quoted` tips
    name their writers, so that forgetting one of them deletes this button's text too.
    """
    place, public = request.context.catalog.place(place_id), replace(request.context, for_channel=True)
    stars = await reviews.choose_stars(public, request.member, place, prefix)
    asked = None if written_for == unasked else written_for
    has_moved = any(rounded(stars.chosen) != rounded(unasked) for rounded in (whole_stars, half_stars))
    if (has_moved and not asked) or not await reviews.may_quote(public, request.member, place, quoted):
        card = await replace(request, context=public).run(write(place_id, asked, prefix))
        why = (
            "Your stars have changed."
            if stars.is_rating
            else "That one rested on what a friend keeps private."
        )
        return card and replace(card, text=f"{why} You can share this one. {card.text}".strip())
    posted = review_card(request.name, place, stars, asked or stars.chosen, Review(text, sources, to_order))
    return Card(panel=posted, audience=Audience.CHANNEL)
