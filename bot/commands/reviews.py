"""`review`."""

import asyncio
from dataclasses import replace

import discord
from discord import app_commands
from discord.ext import commands

from bot.cards.reviews import review_card
from bot.commands.place_lookup import complete_place, with_place
from bot.framework.actions import Request, action, no_state
from bot.framework.card import Audience, Button, Card
from bot.framework.replies import CommandContext, Commands, answer
from core.language.stars import read_line
from core.places.confidence import Confidence
from core.reviews.prompt import whole_stars
from core.services import reviews
from core.services.privacy import Private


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
    """Read the review that you would probably write. It is AI-written."""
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
async def write(request: Request, place_id: int, stars: float | None, prefix: str | None) -> Card:
    place = request.context.catalog.place(place_id)
    own = await reviews.choose_stars(request.context, request.member, place, prefix)
    written_for = stars or own.chosen
    review = await reviews.write(request.context, request.member, place, written_for, prefix)
    buttons, warning = [Button("Another take", write(place.id, stars, prefix))], ""
    if Private.NOTES in await request.left_out():
        buttons.append(Button("From my notes", write(place.id, stars, prefix), ephemeral=True))
    if request.private and request.context.server:
        post = share(place.id, own.chosen, written_for, review.text, prefix)
        buttons.append(Button("Share", post, discord.ButtonStyle.primary))
        if review.follows_note:
            warning = "This follows your note, which stays private unless you share the review."
    return Card(
        warning, panel=review_card(request.name, place, own, written_for, review.text), rows=[buttons]
    )


@action("reviews.share", secret=True, changes=no_state)
async def share(
    request: Request, place_id: int, unasked: float, written_for: float, text: str, prefix: str | None = None
) -> Card | None:
    """The stars are chosen again without friends' private ratings, and the tone must not tell of them.

    `unasked` is what the review would have been written for, had no stars been asked for.
    """
    place, public = request.context.catalog.place(place_id), replace(request.context, for_channel=True)
    stars = await reviews.choose_stars(public, request.member, place, prefix)
    if written_for == unasked:
        if whole_stars(stars.chosen) != whole_stars(unasked):
            card = await replace(request, context=public).run(write(place_id, None, prefix))
            why = (
                "Your stars have changed."
                if stars.is_rating
                else "That one rested on a friend's private rating."
            )
            return card and replace(card, text=f"{why} You can share this one.")
        written_for = stars.chosen
    return Card(panel=review_card(request.name, place, stars, written_for, text), audience=Audience.CHANNEL)
