"""The steps of a file or a pasted list: a preview, saving what is sure, choosing branches, adding places.

`upload` is the number of the member's draft, so that no button has to carry thousands of rows.
"""

from dataclasses import replace

from discord import Attachment, ButtonStyle

from bot.cards import imports
from bot.commands.place_lookup import MAX_BRANCHES, MAX_GUESSES, choice_rows, require_places
from bot.framework.actions import Request, action, no_state
from bot.framework.card import Button, Card, Choice, SelectMenu
from bot.framework.confirming import dismiss
from bot.framework.replies import CommandContext, acknowledge, answer, delete_command_message
from bot.framework.text import counted, escape, listed
from core.diner import Rating
from core.errors import DinecastError
from core.runtime.background import in_background
from core.services import own_ratings, place_edits, uploads
from core.services.place_matching import Outcome
from core.services.privacy import Private
from core.services.uploads import LARGEST_BYTES, Row, Upload
from core.spreadsheets.cells import read_top_mark

MISSING_A_PAGE = 25  # a menu's limit
_DOUBTFUL = (Outcome.GUESS, Outcome.BRANCHES)


async def answer_file(ctx: CommandContext, file: Attachment, out_of: str | None = None) -> None:
    """Answer a command that came with a file, which may hold notes and so leaves the channel."""
    await acknowledge(ctx, private=True, slow=True)
    try:
        if file.size > LARGEST_BYTES:
            raise DinecastError(
                f"That file is over {LARGEST_BYTES >> 20} MB. Send a zip's files one at a time."
            )
        top_mark = read_top_mark(out_of) if out_of else None
    except DinecastError:
        await delete_command_message(ctx)
        raise
    await answer(ctx, receive(await file.read(), top_mark), secret=True)


@action("mydata.preview", secret=True)
async def receive(request: Request, sheet: bytes, top_mark: int | None = None) -> Card | None:
    require_places(request)
    return await request.run(preview(await uploads.receive(request.context, request.member, sheet, top_mark)))


@action("uploads.paste", secret=True, draws_on=Private.STARS)  # its preview leaves out what they have rated
async def paste(request: Request, sheet: bytes) -> Card:
    require_places(request)
    upload = await uploads.receive(request.context, request.member, sheet, public=not request.private)
    return await _preview(request, upload)


@action("uploads.preview", private=True)
async def preview(request: Request, upload: int) -> Card:
    return await _preview(request, upload)


async def _preview(request: Request, upload: int) -> Card:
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
        shown, buttons = (
            replace(shown, footer=imports.WHO_SEES_ADDED if _eateries(request, found) else ""),
            buttons + steps,
        )
    return Card(
        panel=shown,
        rows=[[*buttons, Button("Cancel", dismiss())]] if buttons else [],
        files=[("every-row.txt", report.encode())] if report else [],
    )


async def _at_stake(request: Request, upload: int, guesses: bool) -> object:
    return await uploads.ratings_at_stake(request.context, request.member, upload)


@action("uploads.save", draws_on=Private.STARS, changes=_at_stake)
async def save(request: Request, upload: int, guesses: bool) -> Card:
    found = await uploads.kept(request.context, request.member, upload)
    guessed = found.of(Outcome.GUESS) if guesses else []
    chosen = [(row.entry, row.places[0]) for row in found.of(Outcome.SURE) + guessed]
    saved = await uploads.save(request.context, request.member, chosen)
    shaped = "forecasts and lists" if any(entry.stars for entry, _ in chosen) else "lists and picks"
    text = f"Saved {imports.amounts(saved)}. They shape your {shaped} from now on."
    return _with_next_steps(request, upload, found, len(guessed), text)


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


@action("uploads.add_eateries", private=True, changes=no_state)
async def add_eateries(request: Request, upload: int, settled: int) -> Card:
    """Add every missing place that serves food, and save its row."""
    found = await uploads.kept(request.context, request.member, upload)
    request, text = await _add(request, _eateries(request, found))
    return _with_next_steps(request, upload, found, settled, text)


@action("uploads.offer_missing", private=True)
async def offer_missing(request: Request, upload: int, position: int) -> Card:
    return _offer(request, upload, await uploads.kept(request.context, request.member, upload), position)


@action("uploads.add_missing", private=True, changes=no_state)
async def add_missing(request: Request, upload: int, position: int, from_menu: bool) -> Card:
    """Add the places chosen in the menu, or else every one that serves food."""
    found = await uploads.kept(request.context, request.member, upload)
    chosen = [row for at, row in _missing(request, found).items() if str(at) in request.chosen]
    request, text = await _add(request, chosen if from_menu else _eateries(request, found))
    return replace(_offer(request, upload, found, position), text=text)


async def _add(request: Request, rows: list[Row]) -> tuple[Request, str]:
    """Return the request with a catalog that has the new places, and what to tell the member."""
    saved = await uploads.add_and_save(request.context, request.member, [row.entry for row in rows])
    request = replace(request, context=await request.context.app.context(request.context.server))
    return request, f"Added {counted(len(rows), 'place')}, and saved {imports.amounts(saved)}."


@action("uploads.finish")
async def finish(request: Request) -> Card:
    return Card(
        f"That is all. `{request.prefix}history` and `{request.prefix}want` list what you have saved."
    )


def _next_steps(request: Request, upload: int, found: Upload, settled: int) -> list[Button]:
    """`settled` is how many of the doubtful rows are behind them."""
    doubtful, missing = len(found.of(*_DOUBTFUL)) - settled, _missing(request, found).values()
    steps = [Button(f"Choose for {counted(doubtful, 'row')}", ask(upload, settled))] if doubtful > 0 else []
    if eateries := sum(row.is_eatery for row in missing):
        label = f"Add {counted(eateries, 'place')} to eat"
        steps.append(Button(label, add_eateries(upload, settled), ButtonStyle.success))
    if missing:
        steps.append(Button(f"See {counted(len(missing), 'missing place')}", offer_missing(upload, 0)))
    return steps


def _with_next_steps(request: Request, upload: int, found: Upload, settled: int, text: str) -> Card:
    if names := [escape(row.entry.name, 30) for row in _eateries(request, found)]:
        text += f"\nMy map lacks these places to eat: {listed(names, 20)}.\n-# {imports.WHO_SEES_ADDED}"
    return Card(text, rows=[_next_steps(request, upload, found, settled)])


def _question(request: Request, upload: int, found: Upload, position: int) -> Card:
    doubtful, catalog = found.of(*_DOUBTFUL), request.context.catalog
    if position >= len(doubtful):
        return _with_next_steps(request, upload, found, position, "That was the last to choose.")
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


def _missing(request: Request, found: Upload) -> dict[int, Row]:
    """Return the places that the server could add, by position, less those that are here by now."""
    rows = enumerate(found.of(Outcome.MISSING) if request.context.server else [])
    catalog = request.context.catalog
    return {at: row for at, row in rows if not place_edits.twin(catalog, place_edits.details_of(row.entry))}


def _eateries(request: Request, found: Upload) -> list[Row]:
    return [row for row in _missing(request, found).values() if row.is_eatery]


def _offer(request: Request, upload: int, found: Upload, position: int) -> Card:
    rest = [(at, row) for at, row in _missing(request, found).items() if at >= position]
    page, later = dict(rest[:MISSING_A_PAGE]), rest[MISSING_A_PAGE:]
    if not page:
        return Card("No more places are missing.")
    eateries, adding = len(_eateries(request, found)), add_missing(upload, position, False)
    buttons = (
        [Button(f"Add {counted(eateries, 'place')} to eat", adding, ButtonStyle.success)] if eateries else []
    )
    buttons.append(Button("Next", offer_missing(upload, later[0][0])) if later else Button("Done", finish()))
    choices = [
        Choice(str(at), " · ".join(filter(None, [imports.given(row), row.entry.address])))
        for at, row in page.items()
    ]
    menu = SelectMenu("Choose which to add", choices, add_missing(upload, position, True), several=True)
    return Card(panel=imports.missing(list(page.values()), len(later)), rows=[menu, buttons])
