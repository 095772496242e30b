"""`place`: adding, correcting and merging a server's places."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from datetime import date

from discord import app_commands
from discord.ext import commands

from bot.cards.hours import week
from bot.cards.places import facts, known_diets, labels, named
from bot.commands import place_card
from bot.commands.place_lookup import MAX_GUESSES, complete_cuisine, complete_place, with_place
from bot.framework.actions import Request, action, no_state
from bot.framework.card import ANYONE, ActionCall, Button, Card, panel
from bot.framework.confirming import Proposal, act_or_ask, not_understood
from bot.framework.options import Options, given
from bot.framework.replies import CommandContext, Commands, answer
from bot.framework.text import escape, listed
from core.errors import DinecastError
from core.food.odds import likely_price
from core.language.place_details import read_addition, read_correction, unknown_cuisines, unknown_keys
from core.places.place import Correction, Details, Diet, Place
from core.services import place_edits

_NAME = "The place's name"
_DETAILS = {
    "cuisine": "With commas between",
    "price": "1 to 4, or $ to $$$$",
    "diet": "What it serves or not, such as: vegetarian, no halal",
    "address": "Its street",
    "hours": "The whole week, such as: mon-fri 11-22, sat 5pm-1am, closed sun",
}


@commands.hybrid_group(fallback="show", case_insensitive=True, invoke_without_command=True, usage="<place>")
@app_commands.describe(name=_NAME)
@app_commands.autocomplete(name=complete_place)
async def place(ctx: CommandContext, *, name: str) -> None:
    """See a place: your forecast, its hours, and how to get there."""
    await answer(ctx, place_card.find(name), private=True)


@place.command("add", usage="<name or map link> [cuisine:…] [price:…] [diet:…] [address:…] [hours:…]")
@app_commands.describe(name="Its name, or a map link", **_DETAILS)
@app_commands.autocomplete(cuisine=complete_cuisine)
async def place_add(
    ctx: CommandContext,
    *,
    name: str,
    cuisine: str | None = None,
    price: str | None = None,
    diet: str | None = None,
    address: str | None = None,
    hours: str | None = None,
) -> None:
    """Add a restaurant that is missing from my map, for this server."""
    await answer(ctx, add(name, given(cuisine=cuisine, price=price, diet=diet, address=address, hours=hours)))


@place.command("fix", usage="<place> [name:…] [cuisine:…] [address:…] [hours:…] [price:…] [diet:…]")
@app_commands.describe(name=_NAME, rename="Its right name", **_DETAILS)
@app_commands.autocomplete(name=complete_place, cuisine=complete_cuisine)
async def place_fix(
    ctx: CommandContext,
    *,
    name: str,
    price: str | None = None,
    diet: str | None = None,
    rename: str | None = None,
    cuisine: str | None = None,
    address: str | None = None,
    hours: str | None = None,
) -> None:
    """Correct a place's name, cuisine, address, hours, price or diets, for this server."""
    said = given(price=price, diet=diet, rename=rename, cuisine=cuisine, address=address, hours=hours)
    await answer(ctx, find_to_fix(name, said))


@place.command("remove", usage="<place>")
@app_commands.describe(name=_NAME)
@app_commands.autocomplete(name=complete_place)
async def place_remove(ctx: CommandContext, *, name: str) -> None:
    """Take back a place that you added. Everyone keeps their ratings of it."""
    await answer(ctx, find_to_remove(name))


@place.command("merge", usage="<duplicate> | <place to keep>")
@app_commands.describe(duplicate="The entry to hide", into="The entry to keep")
@app_commands.autocomplete(duplicate=complete_place, into=complete_place)
async def place_merge(ctx: CommandContext, *, duplicate: str, into: str | None = None) -> None:
    """Admins: make two entries one place, for this server."""
    if into is None:
        duplicate, _, into = duplicate.partition("|")
    await answer(ctx, find_duplicate(duplicate.strip(), into.strip()))


@place.command("unmerge", usage="<place>")
@app_commands.describe(name=_NAME)
@app_commands.autocomplete(name=complete_place)
async def place_unmerge(ctx: CommandContext, *, name: str) -> None:
    """Admins: part what was merged into a place."""
    await answer(ctx, find_to_unmerge(name))


COMMANDS: Commands = [place]


@action("places.add")
async def add(request: Request, line: str, options: Options = None) -> Card | None:
    catalog, details = request.context.catalog, read_addition(line, options)
    alike = (await place_edits.look_alikes(request.context, details))[:MAX_GUESSES]
    unknown = unknown_cuisines(details.cuisines, catalog)
    cuisines = _respelt(details.cuisines, unknown)
    doubts = [*not_understood(unknown_keys(details.name)), *_cuisine_doubts(unknown)]
    if alike:
        doubts.append(f"I may know **{escape(details.name)}** already. If it is one of these, press that.")
    known = [
        Button(text, place_card.show(place.id))
        for text, place in zip(labels(catalog, alike), alike, strict=True)
    ]
    serving = f" ({escape(', '.join(cuisines), 200)})" if cuisines else ""
    would = f"add **{escape(details.name)}**{serving} for this server"
    call = add_anyway(replace(details, cuisines=cuisines))
    return await act_or_ask(request, Proposal(call, would, doubts, known, "Yes, add it"))


def _cuisine_doubts(unknown: Iterable[str]) -> list[str]:
    return [f"I know no cuisine called **{escape(cuisine)}**." for cuisine in unknown]


def _respelt(typed: Iterable[str], unknown: Mapping[str, str | None]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(unknown.get(cuisine) or cuisine for cuisine in typed))


async def _as_listed(request: Request, place_id: int, *_: object) -> object:
    return request.context.catalog.place(place_id)


@action("places.add_anyway", changes=no_state)
async def add_anyway(request: Request, details: Details) -> Card:
    [place_id] = await place_edits.add(request.context, request.member, [details])
    catalog = (await request.context.app.context(request.context.server)).catalog
    added = catalog.place(place_id)
    hours = added.hours and f"Hours: {escape(week(added.hours, request.now.date()), 200)}"
    buttons = [
        Button("Open", place_card.show(place_id), owner=ANYONE, ephemeral=True),
        Button("Undo", set_removed(place_id, True)),
    ]
    shown = panel(
        f"Added {escape(added.name)}", facts(catalog, added, request.now), known_diets(added), hours
    )
    return Card(panel=shown, rows=[buttons])


@action("places.find_to_remove")
async def find_to_remove(request: Request, name: str) -> Card | None:
    return await with_place(
        request, name, lambda place_id: set_removed(place_id, True), would="remove {}", may_add=False
    )


@action("places.set_removed", changes=_as_listed)
async def set_removed(request: Request, place_id: int, hidden: bool) -> Card:
    place = await place_edits.set_removed(
        request.context, request.member, place_id, hidden, is_admin=request.is_admin
    )
    text = f"Removed {named(place)}. Whoever rated it keeps their rating and note."
    undo = Button("Undo", set_removed(place_id, not hidden))
    return Card(text if hidden else f"{named(place)} is back.", rows=[[undo]])


@action("places.find_to_fix")
async def find_to_fix(request: Request, line: str, options: Options = None) -> Card | None:
    name, said = read_correction(line, options)
    doubts = not_understood([key for new_name in said.names for key in unknown_keys(new_name)])
    if said.cuisines:
        unknown = unknown_cuisines(said.cuisines, request.context.catalog)
        doubts += _cuisine_doubts(unknown)
        said = replace(said, cuisines=_respelt(said.cuisines, unknown))
    would = f"correct {{}} ({escape(_summary(said, request.now.date()), 400)})"
    return await with_place(
        request, name, lambda place_id: correct(place_id, said), would=would, doubts=doubts
    )


@action("places.correct", changes=_as_listed)
async def correct(request: Request, place_id: int, said: Correction) -> Card:
    before, undo = request.context.catalog.place(place_id), await _undo_button(request, place_id)
    catalog = (await place_edits.correct(request.context, place_id, said)).catalog
    after = catalog.place(place_id)
    lines = [facts(catalog, after, request.now), *_changes(before, after, request.now.date())]
    return Card(panel=panel(f"Corrected {escape(after.name)}", *lines), rows=[[undo]])


async def _undo_button(request: Request, place_id: int) -> Button:
    return Button("Undo", restore(place_id, await place_edits.corrected_so_far(request.context, place_id)))


@action("places.restore", changes=_as_listed)
async def restore(request: Request, place_id: int, said: Correction) -> Card:
    catalog = (await place_edits.restore(request.context, place_id, said)).catalog
    return Card(f"Undone: {named(catalog.place(place_id))} is as it was before.")


def _summary(said: Correction, today: date) -> str:
    told = {
        "name": said.names[-1] if said.names else None,
        "cuisine": None if said.cuisines is None else ", ".join(said.cuisines),
        "address": said.address,
        "hours": said.hours and week(said.hours, today),
        "price": "$" * said.price if said.price else None,
        "diets": _diets(said.diets) or None,
    }
    return "; ".join(f"{what}: {value or 'unknown'}" for what, value in told.items() if value is not None)


def _diets(diets: Mapping[Diet, bool]) -> str:
    return ", ".join(diet if served else f"not {diet}" for diet, served in diets.items())


def _changes(before: Place, after: Place, today: date) -> list[str]:
    """With what each was, so that anyone can put a mistake right."""
    old, new = (
        {
            "Name": place.name,
            "Cuisine": ", ".join(place.cuisines),
            "Address": place.address,
            "Hours": place.hours and week(place.hours, today),
            "Price": "$" * (place.price or 0),
            "Diets": _diets(place.diets),
        }
        for place in (before, after)
    )
    return [
        f"{what}: {escape(now or 'unknown', 200)}" + (f" (was {escape(was, 200)})" if was else "")
        for what, now in new.items()
        if now != (was := old[what])
    ]


def confirm_facts(place: Place) -> list[Button]:
    """One row for those who have just eaten there: its price and the next diet, as far as they are unknown.

    It depends on the place alone, so it tells the channel nothing of anyone's own diet or budget.
    """
    answers: dict[str, ActionCall] = {}
    if not place.price:
        likely = likely_price(place)
        bands = (2, 3, 4) if likely and likely.price >= 3 else (1, 2, 3)
        answers = {"$" * band: fix(place.id, band, {}) for band in bands}
    for diet in [diet for diet in Diet if place.suits(diet) is None][:1]:
        answers[f"{diet.capitalize()} food"] = fix(place.id, None, {diet: True})
        answers[f"No {diet} food"] = fix(place.id, None, {diet: False})
    return [Button(label, call, owner=ANYONE, ephemeral=True) for label, call in answers.items()]


@action("places.fix", changes=_as_listed)
async def fix(request: Request, place_id: int, price: int | None, diets: dict[Diet, bool]) -> Card:
    before, undo = request.context.catalog.place(place_id), await _undo_button(request, place_id)
    if (price and before.price) or any(before.suits(diet) is not None for diet in diets):
        raise DinecastError(f"That has been answered since. {request.prefix}place fix corrects it.")
    context = await place_edits.correct(request.context, place_id, Correction(price, diets))
    after = context.catalog.place(place_id)
    lines = [f"Thanks, that is noted for {named(after)}.", *_changes(before, after, request.now.date())]
    lines.append(f"-# Press only what you know. `{request.prefix}place fix` corrects anything else.")
    return Card("\n".join(lines), rows=[confirm_facts(after), [undo]])


@action("places.find_duplicate")
async def find_duplicate(request: Request, duplicate: str, into: str) -> Card | None:
    request.require_admin()
    if not into:
        raise DinecastError("Name both: the duplicate, then a |, then the place to keep.")
    return await with_place(
        request, duplicate, lambda place_id: find_keeper(place_id, into), would="hide {}", may_add=False
    )


@action("places.find_keeper")
async def find_keeper(request: Request, duplicate: int, into: str) -> Card | None:
    would = f"merge {named(request.context.catalog.place(duplicate))} into {{}}"
    return await with_place(request, into, lambda place_id: merge(duplicate, place_id), would=would)


async def _merges(request: Request, *places: int) -> object:
    return [
        (duplicate.id, into)
        for duplicate, into in request.context.catalog.merged.items()
        if {duplicate.id, into} & set(places)
    ]


@action("places.merge", changes=_merges)
async def merge(request: Request, duplicate_id: int, into_id: int) -> Card:
    request.require_admin()
    duplicate, into = await place_edits.merge(request.context, duplicate_id, into_id)
    text = f"In this server **{escape(duplicate.name)}** is now **{escape(into.name)}**, ratings and all."
    return Card(text, rows=[[Button("Undo", unmerge(duplicate.id))]])


@action("places.find_to_unmerge")
async def find_to_unmerge(request: Request, name: str) -> Card | None:
    request.require_admin()
    return await with_place(request, name, unmerge, would="unmerge {}", may_add=False)


@action("places.unmerge", changes=_merges)
async def unmerge(request: Request, place_id: int) -> Card:
    request.require_admin()
    parted = await place_edits.unmerge(request.context, place_id)
    return Card(f"Listed separately again: {listed([f'**{escape(place.name)}**' for place in parted], 10)}.")
