"""The steps of `mydata import`: a preview, saving what is sure, choosing branches, and adding places.

`upload` is the number of the member's draft, so that no button has to carry thousands of rows.
"""

from dataclasses import replace

from discord import ButtonStyle

from bot.cards import imports
from bot.commands.place_lookup import MAX_BRANCHES, MAX_GUESSES, choice_rows, require_places
from bot.framework.actions import Request, action, no_state
from bot.framework.card import Audience, Button, Card, Choice, SelectMenu
from bot.framework.confirming import dismiss
from bot.framework.text import counted, escape
from core.diner import Rating
from core.runtime.background import in_background
from core.services import own_ratings, place_edits, uploads
from core.services.place_matching import Outcome
from core.services.uploads import Row, Upload

MISSING_A_PAGE = 25  # a menu's limit
_DOUBTFUL = (Outcome.GUESS, Outcome.BRANCHES)


@action("mydata.preview", secret=True)
async def receive(request: Request, sheet: bytes, top_mark: int | None = None) -> Card | None:
    require_places(request)
    return await request.run(preview(await uploads.receive(request.context, request.member, sheet, top_mark)))


@action("uploads.preview", private=True)
async def preview(request: Request, upload: int) -> Card:
    context = request.context
    found, diner = await uploads.kept(context, request.member, upload), await context.diner(request.member)
    shown, report = await in_background(lambda: imports.preview(context, found, diner.ratings))
    sure, guesses = found.of(Outcome.SURE), len(found.of(Outcome.GUESS))
    label = f"Save {imports.amounts(found.sure)}"
    buttons = [Button(label, save(upload, False), ButtonStyle.success)] if sure else []
    if guesses:
        buttons.append(Button(f"Save with {counted(guesses, 'guess', 'guesses')}", save(upload, True)))
    if steps := _next_steps(request, upload, found, 0):
        shown = replace(shown, footer="After saving, you can choose branches and add what is missing.")
    if steps and not sure:
        shown, buttons = replace(shown, footer=""), buttons + steps
    return Card(
        panel=shown,
        rows=[[*buttons, Button("Cancel", dismiss())]] if buttons else [],
        files=[("every-row.txt", report.encode())],
        audience=Audience.PRIVATE,
    )


async def _at_stake(request: Request, upload: int, guesses: bool) -> object:
    return await uploads.ratings_at_stake(request.context, request.member, upload)


@action("uploads.save", private=True, changes=_at_stake)
async def save(request: Request, upload: int, guesses: bool) -> Card:
    found = await uploads.kept(request.context, request.member, upload)
    guessed = found.of(Outcome.GUESS) if guesses else []
    chosen = [(row.entry, row.places[0]) for row in found.of(Outcome.SURE) + guessed]
    saved = await uploads.save(request.context, request.member, chosen)
    text = f"Saved {imports.amounts(saved)}. They shape your forecasts and lists from now on."
    return Card(text, rows=[_next_steps(request, upload, found, len(guessed))])


@action("mydata.save", secret=True, changes=no_state)
async def save_ratings(request: Request, chosen: list[Rating]) -> Card:
    """For a preview that an earlier release posted."""
    await own_ratings.rate_all(request.context, request.member, chosen)
    return Card(f"Saved {counted(len(chosen), 'rating')}. They shape your forecasts from now on.")


@action("uploads.ask", private=True)
async def ask(request: Request, upload: int, position: int) -> Card:
    return _question(request, upload, await uploads.kept(request.context, request.member, upload), position)


async def _rating_of(request: Request, upload: int, position: int, place_id: int | None) -> object:
    return place_id and (await request.context.diner(request.member)).ratings.get(place_id)


@action("uploads.choose", private=True, changes=_rating_of)
async def choose(request: Request, upload: int, position: int, place_id: int | None) -> Card:
    """With no `place_id`, the row is of a place that I lack, and it is added."""
    context, found = request.context, await uploads.kept(request.context, request.member, upload)
    entry = found.of(*_DOUBTFUL)[position].entry
    before = place_id and entry.stars and (await context.diner(request.member)).ratings.get(place_id)
    if place_id is None:
        saved = await uploads.add_and_save(context, request.member, [entry])
    else:
        saved = await uploads.save(context, request.member, [(entry, context.catalog.place(place_id).id)])
    card = _question(request, upload, found, position + 1)
    after = (await context.diner(request.member)).ratings.get(place_id or 0)
    was = f", in place of your {before:g}" if before and after != before else ""
    return replace(
        card,
        text=f"-# {escape(imports.name_of(entry), 40)}: saved {imports.amounts(saved)}{was}.\n{card.text}",
    )


@action("uploads.offer_missing", private=True)
async def offer_missing(request: Request, upload: int, position: int) -> Card:
    return _offer(request, upload, await uploads.kept(request.context, request.member, upload), position)


@action("uploads.add_missing", private=True, changes=no_state)
async def add_missing(request: Request, upload: int, position: int, from_menu: bool) -> Card:
    """The places chosen in the menu, or else the page's eateries."""
    found = await uploads.kept(request.context, request.member, upload)
    page = _missing(request, found, position).items()
    entries = [row.entry for at, row in page if (str(at) in request.chosen if from_menu else row.is_eatery)]
    saved = await uploads.add_and_save(request.context, request.member, entries)
    request = replace(request, context=await request.context.app.context(request.context.server))
    text = f"Added {counted(len(entries), 'place')}, and saved {imports.amounts(saved)}."
    return replace(_offer(request, upload, found, position), text=text)


@action("uploads.finish")
async def finish(request: Request) -> Card:
    return Card(
        f"That is all. `{request.prefix}history` and `{request.prefix}want` list what you have saved."
    )


def _next_steps(request: Request, upload: int, found: Upload, settled: int) -> list[Button]:
    """`settled` is how many of the doubtful rows are behind them."""
    doubtful, missing = len(found.of(*_DOUBTFUL)) - settled, len(found.of(Outcome.MISSING))
    steps = [Button(f"Choose for {counted(doubtful, 'row')}", ask(upload, settled))] if doubtful > 0 else []
    if missing and request.context.server:
        steps.append(Button(f"See {counted(missing, 'missing place')}", offer_missing(upload, 0)))
    return steps


def _question(request: Request, upload: int, found: Upload, position: int) -> Card:
    doubtful, catalog = found.of(*_DOUBTFUL), request.context.catalog
    if position >= len(doubtful):
        return Card("That was the last to choose.", rows=[_next_steps(request, upload, found, position)])
    row = doubtful[position]
    places = [catalog.places[id_] for id_ in row.places if id_ in catalog.places]
    places = places[: MAX_BRANCHES if row.outcome is Outcome.BRANCHES else MAX_GUESSES]
    others = [Button("Skip", ask(upload, position + 1))]
    details = place_edits.details_of(row.entry)
    if request.context.server and details.name and not place_edits.twin(catalog, details):
        others.append(Button("None: add it", choose(upload, position, None)))
    if position + 1 < len(doubtful):
        others.append(Button("Skip the rest", ask(upload, len(doubtful))))
    where = ", ".join(filter(None, [row.entry.address, row.entry.city]))
    text = f"Which is **{escape(imports.given(row))}**{f' at {escape(where)}' if where else ''}?"
    return Card(
        f"{text}\n-# {position + 1} of {len(doubtful)}",
        rows=choice_rows(request, places, lambda place_id: choose(upload, position, place_id), *others),
    )


def _missing(request: Request, found: Upload, position: int) -> dict[int, Row]:
    """A page of the missing places, by position, less those that are here by now."""
    page = list(enumerate(found.of(Outcome.MISSING)))[position : position + MISSING_A_PAGE]
    catalog = request.context.catalog
    return {at: row for at, row in page if not place_edits.twin(catalog, place_edits.details_of(row.entry))}


def _offer(request: Request, upload: int, found: Upload, position: int) -> Card:
    page, onward = _missing(request, found, position), position + MISSING_A_PAGE
    later = max(len(found.of(Outcome.MISSING)) - onward, 0)
    if not page:
        return _offer(request, upload, found, onward) if later else Card("No more places are missing.")
    eateries, adding = sum(row.is_eatery for row in page.values()), add_missing(upload, position, False)
    buttons = [Button(f"Add {counted(eateries, 'place')} to eat", adding, ButtonStyle.success)] * bool(
        eateries
    )
    buttons.append(Button("Next", offer_missing(upload, onward)) if later else Button("Done", finish()))
    choices = [
        Choice(str(at), " · ".join(filter(None, [imports.given(row), row.entry.address])))
        for at, row in page.items()
    ]
    menu = SelectMenu("Choose which to add", choices, add_missing(upload, position, True), several=True)
    return Card(panel=imports.missing(list(page.values()), later), rows=[menu, buttons])
