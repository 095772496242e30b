"""`rate` and `unrate`."""

import asyncio

from discord import app_commands
from discord.ext import commands

from bot.cards.places import named
from bot.cards.visits import on_day
from bot.commands import place_card
from bot.commands.place_lookup import complete_place, listed_place, with_place
from bot.commands.stars import own_rating, record, star_buttons
from bot.framework.actions import Request, action, no_state
from bot.framework.card import Button, Card
from bot.framework.confirming import behind_button
from bot.framework.memory import run_privately
from bot.framework.replies import CommandContext, Commands, answer
from core.diner import MealDay, Rating
from core.errors import DinecastError
from core.language.meal_days import read_rating
from core.language.stars import may_hold_words
from core.places.confidence import Confidence
from core.services import own_ratings, privacy
from core.services.privacy import Private


@commands.hybrid_command(usage="<place> [stars] [note]")
@app_commands.describe(
    place="The place's name",
    stars="Leave out to see your forecast",
    note="Only you see it",
    day="When you went, if not today",
)
@app_commands.autocomplete(place=complete_place)
async def rate(
    ctx: CommandContext,
    *,
    place: str,
    stars: float | None = None,
    note: str | None = None,
    day: str | None = None,
) -> None:
    """See the stars that you would give a place, or say what you gave it."""
    await answer(ctx, read(place, stars, note, day), private=True, secret=may_hold_words(place))


@commands.hybrid_command(usage="<place>")
@app_commands.describe(place="The place's name")
@app_commands.autocomplete(place=complete_place)
async def unrate(ctx: CommandContext, *, place: str) -> None:
    """Remove your visits to a place, with their stars and notes."""
    await answer(ctx, find_to_remove(place), private=True)


COMMANDS: Commands = [rate, unrate]


@action("ratings.read", secret=True)
async def read(
    request: Request, line: str, stars: float | None, note: str | None, when: str | None = None
) -> Card | None:
    catalog = request.context.catalog
    now = request.now.astimezone(catalog.zone)
    said, day = await asyncio.to_thread(read_rating, catalog, line, stars, note, when, now.date())
    words = said.words
    if (given := said.stars) is not None:
        with_note = ", with the rest as your note" if words else ""
        unclear = ["I am not sure how many stars you meant."] if said.stars_unclear else []
        return await with_place(
            request,
            said.name,
            lambda place: record(place, given, words, day),
            match=said.match,
            would=f"save {given:g} ★ for {{}}{on_day(day, now)}{with_note}",
            doubts=unclear,
        )
    if words or day:
        return await with_place(
            request, said.name, lambda place: ask_stars(place, words, day), match=said.match
        )
    return await with_place(request, said.name, place_card.show, match=said.match, sure=Confidence.LIKELY)


@action("ratings.ask_stars", secret=True)
async def ask_stars(request: Request, place_id: int, note: str | None, day: MealDay | None = None) -> Card:
    place = request.context.catalog.place(place_id)
    what = "note" if note else "visit"
    text = f"A {what} goes with stars, so nothing is saved yet. How many for {named(place)}?"
    return Card(text, rows=[star_buttons(lambda stars: record(place.id, stars, note, day))])


@action("ratings.find_to_remove", secret=True)
async def find_to_remove(request: Request, name: str) -> Card | None:
    if listed := await listed_place(request, name):
        return await run_privately(request, remove(listed.value))
    match = await own_ratings.find_rated(request.context, request.member, name)
    if request.private or Private.STARS not in await privacy.held(request.context, request.member):
        missing = f'You have rated no place here like "{name[:80]}".'
        return await with_place(
            request, name, remove, match=match, would="remove your rating of {}", missing=missing
        )
    # Whether they had rated it is private, so the channel gets the same words either way.
    text = "If that names one place that you rated, the rating is gone. **Show** says which, or asks."
    if place := match.only(Confidence.SURE):
        removed = await own_ratings.unrate(request.context, request.member, place)
        request.effects.changed, request.effects.private, request.effects.undo = True, True, put_back(removed)
        return behind_button(text, show_removed(removed))
    return behind_button(text, find_to_remove(name))


@action("ratings.remove", changes=own_rating)
async def remove(request: Request, place_id: int) -> Card | None:
    place = request.context.catalog.place(place_id)
    if not (removed := await own_ratings.unrate(request.context, request.member, place)):
        raise DinecastError(f"You have no rating of {place.name}.")
    return await request.run(show_removed(removed))


@action("ratings.show_removed", secret=True)
async def show_removed(request: Request, removed: list[Rating]) -> Card:
    place = request.context.any_place(removed[0].place)
    if await own_rating(request, place.id):
        return Card(f"I removed your rating of {named(place)}, but by now you have one again.")
    every = f", with all {len(removed):,} visits" if len(removed) > 1 else ""
    return Card(f"Removed your rating of {named(place)}{every}.", rows=[[Button("Undo", put_back(removed))]])


@action("ratings.put_back", secret=True, changes=no_state)  # the store refuses it over a newer rating
async def put_back(request: Request, removed: list[Rating]) -> Card:
    await own_ratings.undo_unrate(request.context, request.member, removed)
    return Card(f"Your rating of {named(request.context.any_place(removed[0].place))} is back.")
