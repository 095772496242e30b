"""`start`: a member's first minute."""

import asyncio

from discord import ButtonStyle
from discord.ext import commands

from bot.cards.places import credit, facts, labels
from bot.commands import friends, lists, preferences, sharing
from bot.commands.stars import own_rating, star_buttons
from bot.framework.actions import Request, action, no_state
from bot.framework.card import ANYONE, Button, Card, Form, Panel, panel
from bot.framework.replies import CommandContext, Commands, answer
from bot.framework.text import escape, listed
from core.services import favourite_names, own_ratings, recommendations

ENOUGH_RATED, ENOUGH_ASKED = 5, 12
FAVOURITES = Form(
    "Your favourite places", "One to a line. 5 stars, or say how many", "Corner Bistro\nNoodle Bar 4", 1000
)


@commands.hybrid_command()
async def start(ctx: CommandContext) -> None:
    """Set yourself up in a minute: your limits, your cuisines and a few ratings."""
    await answer(ctx, welcome(), private=True)


COMMANDS: Commands = [start]


@action("preferences.welcome")
async def welcome(request: Request) -> Card:
    begin = Button("Set up my taste", preferences.show(True), ButtonStyle.primary, ANYONE)
    return Card(panel=_notice(request.prefix), rows=[[begin]])


@action("preferences.quiz", private=True)
async def quiz(request: Request, rated: int, skipped: list[int]) -> Card | None:
    enough = rated >= ENOUGH_RATED or rated + len(skipped) >= ENOUGH_ASKED
    place = None if enough else await recommendations.worth_asking(request.context, request.member, skipped)
    if place is None:
        return await request.run(finish())
    shown = panel(
        f"Have you been to {escape(place.name)}?",
        facts(request.context.catalog, place, request.now),
        place.address and escape(place.address),
        f"-# {rated} of {ENOUGH_RATED} rated. Quicker still: type the places that you love.",
        footer=credit([place]),
    )
    stars = star_buttons(lambda stars: quiz_answer(place.id, stars, rated, skipped), in_place=True)
    onward = [Button("Haven't been", quiz(rated, [*skipped, place.id])), Button("That's enough", finish())]
    return Card(
        panel=shown, rows=[[Button("Type favourites", type_favourites(), ButtonStyle.primary)], stars, onward]
    )


@action("preferences.quiz_answer", changes=own_rating)
async def quiz_answer(
    request: Request, place_id: int, stars: float, rated: int, skipped: list[int]
) -> Card | None:
    await own_ratings.rate(request.context, request.member, place_id, stars)
    return await request.run(quiz(rated + 1, skipped))


@action("start.type_favourites", private=True, form=FAVOURITES)
async def type_favourites(request: Request) -> Card | None:
    lines = await asyncio.to_thread(favourite_names.split, request.context.catalog, request.typed)
    return await request.run(save_favourites(lines, None))


@action("start.save_favourites", secret=True, private=True, changes=no_state)
async def save_favourites(request: Request, lines: list[str], place_id: int | None) -> Card:
    """Save those that are sure, with the place that they chose for the first, and ask about one."""
    catalog, found = (
        request.context.catalog,
        await favourite_names.save(request.context, request.member, lines, place_id),
    )
    saved = [f"**{escape(place.name, 40)}** {stars:g} ★" for place, stars in found.saved]
    said = [
        f"Saved: {listed(saved, 20)}." if saved else None,
        f"Not saved: {listed([escape(why, 120) for why in found.refused], 8)}" if found.refused else None,
    ]
    if not found.doubtful:
        more = [Button("Done", finish(), ButtonStyle.primary), Button("Type more", type_favourites())]
        return Card(panel=panel("Your favourites", *said), rows=[more])
    doubt, rest = found.doubtful[0], [other.line for other in found.doubtful[1:]]
    choices = [
        Button(label, save_favourites([doubt.line, *rest], place.id))
        for label, place in zip(labels(catalog, doubt.places), doubt.places, strict=True)
    ]
    shown = panel("Your favourites", *said, f"Which is **{escape(doubt.line)}**?")
    return Card(
        panel=shown,
        rows=[
            *(choices[at : at + 2] for at in range(0, len(choices), 2)),
            [Button("None of these", save_favourites(rest, None))],
        ],
    )


@action("preferences.finish", private=True)
async def finish(request: Request) -> Card:
    buttons = [Button("Show my list", lists.show("", 0), ButtonStyle.primary)]
    if request.context.server:
        buttons.append(Button("Start a circle of friends", friends.open_circle()))
    shown = panel(
        "You're all set",
        "Every rating counts at once. `/mydata import` brings in your Google Maps reviews or a spreadsheet, "
        "and `/pick` settles the next meal.",
    )
    return await sharing.with_question(request, Card(panel=shown, rows=[buttons]), request.member)


def _notice(prefix: str) -> Panel:
    return panel(
        "Welcome to Dinecast",
        "I forecast the stars that you would give a restaurant, and help your friends settle where to eat.",
        "",
        "**What I keep:** your Discord id, ratings, notes, saved places, friends, votes and "
        "preferences, with any home or allergy that you set.",
        "**Who sees it:** accepted friends see your stars, and a channel sees what you type in it. The rest "
        "stays private, unless you let this server see your stars, saved places and limits. No other member "
        "sees your notes or your home.",
        "**What it is for:** your forecasts, your friends', and picks that you are in. Only stars that are "
        "not private train the model that serves everyone. Notes never do.",
        f"**It is yours:** `{prefix}mydata export` gives it all, and `{prefix}mydata forget` erases it.",
    )
