"""`start`: a few loved places, a diet and the question on sharing, and then the member's first list.

A home and a budget are asked for by the list that first needs them.
"""

import asyncio
from dataclasses import replace

from discord import ButtonStyle
from discord.ext import commands

from bot.cards.places import labels
from bot.commands import friends, lists, sharing
from bot.commands.place_lookup import require_places
from bot.framework.actions import Request, action, no_state
from bot.framework.card import (
    ANYONE,
    Button,
    Card,
    Choice,
    Form,
    Panel,
    Row,
    SelectMenu,
    in_rows,
    panel,
    titled,
)
from bot.framework.replies import CommandContext, Commands, answer
from bot.framework.text import counted, escape, listed
from core.places.place import Diet
from core.services import favourite_names, friendships, preferences, privacy
from core.services.favourite_names import Doubt

MOST_CHOICES = 25  # a menu's limit
FAVOURITES = Form(
    "Places that you love", "Each gets 5 stars, unless you say how many", "Corner Bistro, Noodle Bar 4", 1000
)


@commands.hybrid_command()
async def start(ctx: CommandContext) -> None:
    """Name a few places that you love, and get your first list."""
    await answer(ctx, welcome(), private=True)


COMMANDS: Commands = [start]


@action("preferences.welcome")
async def welcome(request: Request) -> Card:
    buttons = [
        Button("Name places you love", type_favourites(), ButtonStyle.primary, ANYONE, ephemeral=True),
        Button("Skip", ask_diet(), owner=ANYONE, ephemeral=True),
    ]
    return Card(panel=_notice(request.prefix), rows=[buttons])


@action("start.type_favourites", private=True, form=FAVOURITES)
async def type_favourites(request: Request) -> Card | None:
    lines = await asyncio.to_thread(favourite_names.split, request.context.catalog, request.typed)
    return await request.run(save_favourites(lines))


@action("start.save_favourites", secret=True, private=True, changes=no_state)
async def save_favourites(request: Request, lines: list[str], place_id: int | None = None) -> Card:
    """Save the lines that are sure, and the places that they chose for the others, and ask for a diet.

    `place_id` is what a button of release 0.3 chose.
    """
    require_places(request)
    chosen = [*map(int, request.chosen), *filter(None, [place_id])]
    found = await favourite_names.save(request.context, request.member, lines, chosen)
    saved = [f"**{escape(place.name, 40)}** {stars:g} ★" for place, stars in found.saved]
    doubtful = [f"**{escape(doubt.line, 40)}**" for doubt in found.doubtful]
    missing = [f"**{escape(line, 40)}**" for line in found.missing]
    said = [
        f"Saved: {listed(saved, 20)}." if saved else None,
        f"Not saved: {listed([escape(why, 120) for why in found.refused], 8)}." if found.refused else None,
        f"Not on my map: {listed(missing, len(missing))}." if missing else None,
        f"To save {listed(doubtful, 5)}, choose in the menu which you meant." if doubtful else None,
    ]
    open_lines = list(dict.fromkeys([*(doubt.line for doubt in found.doubtful), *found.missing]))
    rows: list[Row] = [_which_were_meant(request, found.doubtful, open_lines)] if doubtful else []
    if missing and request.context.server:
        label = f"Add {counted(len(missing), 'place')} for this server"
        rows.append([Button(label, add_favourites(found.missing, open_lines))])
    card = await _diet_question(request, "\n".join(filter(None, said)))
    return replace(card, rows=[*rows, *card.rows])


@action("start.add_favourites", secret=True, private=True, changes=no_state)
async def add_favourites(request: Request, missing: list[str], lines: list[str]) -> Card | None:
    """Add the places that the map lacks, and then read the unsaved lines again."""
    context = await favourite_names.add_missing(request.context, request.member, missing)
    return await replace(request, context=context).run(save_favourites(lines))


@action("start.ask_diet", private=True)
async def ask_diet(request: Request) -> Card:
    return await _diet_question(request, "")


@action("start.set_diet", secret=True, private=True, changes=no_state)
async def set_diet(request: Request, diet: Diet) -> Card | None:
    own = await preferences.of(request.context, request.member)
    await preferences.save(request.context, request.member, replace(own, diets=own.diets | {diet}))
    return await request.run(finish())


@action("preferences.finish", private=True)
async def finish(request: Request) -> Card | None:
    """Ask about sharing, if that is still open here, and otherwise show their list."""
    if not request.context.server or await privacy.shares(request.context, request.member) is not None:
        return await _first_list(request)
    answers = [Button(sharing.YES, share(True), ButtonStyle.primary), Button(sharing.NO, share(False))]
    return Card(panel=panel("Last question", sharing.QUESTION), rows=[answers])


@action("start.share", private=True, changes=no_state)
async def share(request: Request, shared: bool) -> Card | None:
    await sharing.save(request, shared)
    return await _first_list(request)


async def _diet_question(request: Request, so_far: str) -> Card:
    """An answer only adds to their diets, so starting again takes none away."""
    held = (await preferences.of(request.context, request.member)).diets
    diets = [Button(diet.capitalize(), set_diet(diet)) for diet in Diet if diet not in held]
    nothing_more = Button("No other" if held else "I eat anything", finish(), ButtonStyle.primary)
    shown = panel(
        "Do you keep a diet?",
        f"I have you as {listed(sorted(held), len(held))}." if held else None,
        "-# `/prefs` takes several diets, allergies, a budget and a home.",
    )
    return Card(so_far, shown, [*in_rows([nothing_more, *diets]), [Button("Name more", type_favourites())]])


def _which_were_meant(request: Request, doubts: list[Doubt], lines: list[str]) -> SelectMenu:
    """One menu settles every doubtful line, and may be left alone. Each line gets a like share of it."""
    each = max(MOST_CHOICES // len(doubts), 1)
    places = list(dict.fromkeys(place for doubt in doubts for place in doubt.places[:each]))
    named = zip(places, labels(request.context.catalog, places), strict=True)
    choices = [Choice(str(place.id), label) for place, label in named]
    return SelectMenu("Which did you mean?", choices, save_favourites(lines), several=True)


async def _first_list(request: Request) -> Card | None:
    card = await request.run(lists.show("", 0))
    alone = request.context.server and not (await friendships.of(request.context, request.member)).accepted
    circle = [Button("Start a circle of friends", friends.open_circle(), ephemeral=True)] if alone else []
    onward = "You're all set. `/rate` sharpens this list, and `/pick` settles the next meal with friends."
    return card and card.followed_by(onward, circle)


def _notice(prefix: str) -> Panel:
    terms = {
        "What I keep": "Your Discord id, visits, notes, tips, saved places, friends, votes and preferences.",
        "Who sees it": "Friends see your stars and tips, and a channel sees what you type in it. The rest is "
        "private unless you share it. No other member ever sees your notes or home.",
        "What it is for": "Your and your friends' forecasts and picks. Only stars that are not private train "
        "the model that serves everyone. Notes never do.",
        "It is yours": f"`{prefix}mydata export` gives it all, and `{prefix}mydata forget` erases it.",
    }
    return panel(
        "Welcome to Dinecast",
        "Name a few places that you love, and I will tell you where to eat next.",
        entries=titled({title: f"-# {text}" for title, text in terms.items()}),
    )
