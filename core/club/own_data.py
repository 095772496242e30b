"""A member's own data: bringing it in, taking it out, and erasing it."""

import asyncio
import csv
import io
import json
from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime, time

from core.club.club import Table
from core.corpus.own_ratings import read_own_ratings
from core.phrases.stars import MAX_NAME, MAX_WORDS
from core.places.place import Place
from core.places.scene import Scene
from core.places.search import Fit
from core.store import personal, ratings
from core.store.ratings import Rating


@dataclass(frozen=True)
class Row:
    """A row of their spreadsheet that names a place."""

    line: int
    typed: str
    place: Place
    rating: Rating


@dataclass(frozen=True)
class Preview:
    sure: list[Row]
    guessed: list[Row]
    """Saved only if they say so."""
    left_out: list[tuple[int, str]]
    """Each line, and why."""
    warning: str | None


async def preview_import(table: Table, sheet: bytes) -> Preview:
    return await asyncio.to_thread(_preview, table.scene, sheet, table.club.now())


async def export(table: Table, member: int) -> dict[str, bytes]:
    """Files by name: all that is held, and their ratings as a sheet that `preview_import` reads back."""
    held = await personal.everything(table.db, member)
    sheet = io.StringIO()
    writer = csv.writer(sheet)
    writer.writerow(["place", "stars", "note", "date", "address"])
    for rating in await ratings.history(table.db, member):
        place, day = table.recall(rating.place), rating.rated_at.astimezone(table.scene.zone).date()
        writer.writerow(
            [_text(place.name), f"{rating.stars:g}", _text(rating.note), day, _text(place.address)]
        )
    return {
        "dinecast.json": json.dumps(held, indent=2, ensure_ascii=False).encode(),
        "ratings.csv": sheet.getvalue().encode("utf-8-sig"),  # Excel needs the mark to read accents
    }


async def forget(table: Table, member: int) -> None:
    club = table.club
    await personal.erase(club.db, club.settings.folder, member, club.now())
    await club.trainer.start_over()


def _text(cell: str | None) -> str:
    """Spreadsheets run a cell that starts like a formula, unless an apostrophe comes first."""
    return f"'{cell}" if cell and cell[0] in "=+-@\t\r" else cell or ""


def _preview(scene: Scene, sheet: bytes, now: datetime) -> Preview:
    read = read_own_ratings(sheet)
    left_out = [(skipped.line, skipped.reason) for skipped in read.skipped]
    found: dict[int, list[tuple[bool, bool, Row]]] = defaultdict(list)
    for row in read.rows:
        typed = row.place[:MAX_NAME]
        match = scene.names.find(typed)
        if len(match.places) > 1 and row.address:
            match = max(scene.names.find(f"{typed} @ {row.address[:MAX_NAME]}"), match, key=lambda m: m.fit)
        if not match.places:
            left_out.append((row.line, f'no place here is like "{typed}"'))
        elif match.fit >= Fit.TYPO and len(match.places) > 1:
            left_out.append(
                (row.line, f'"{typed}" has {len(match.places)} branches: add a comma and the street')
            )
        elif len(row.note or "") > MAX_WORDS:
            left_out.append((row.line, f"its note is over {MAX_WORDS} characters"))
        else:
            place = match.places[0]
            at = min(datetime.combine(row.date, time(12), scene.zone), now) if row.date else now
            matched = Row(row.line, typed, place, Rating(place.id, row.stars, at, row.note))
            found[place.id].append((match.fit >= Fit.TYPO, row.date is not None, matched))

    sure: list[Row] = []
    guessed: list[Row] = []
    for rows in found.values():
        *earlier, (certain, _, kept) = sorted(
            rows, key=lambda r: (r[0], r[1], r[2].rating.rated_at, r[2].line)
        )
        (sure if certain else guessed).append(kept)
        left_out += [(row.line, f"line {kept.line} rates the same place") for _, _, row in earlier]
    return Preview(sure, guessed, sorted(left_out), read.warning)
