"""Read the spreadsheet in which a member kept their own ratings."""

import datetime
from dataclasses import dataclass

import polars as pl

from core.corpus import cells
from core.corpus.fields import tidy
from core.corpus.sheets import Skipped, read_sheet
from core.errors import DinecastError

LARGEST_BYTES = 2 << 20
MOST_ROWS = 5000

_SYNONYMS = {
    "place": ("place name", "restaurant", "restaurant name", "venue", "where", "name", "title"),
    "stars": ("my stars", "my rating", "rating", "star rating", "score"),
    "note": ("notes", "comment", "comments", "review", "text"),
    "address": ("street", "branch", "location"),
    "date": ("date visited", "visited", "when", "rated at", "rated on"),
}


@dataclass(frozen=True)
class OwnRating:
    line: int
    place: str
    stars: float  # whole or half
    note: str | None
    date: datetime.date | None
    address: str | None  # which tells a chain's branches apart


@dataclass(frozen=True)
class OwnRatings:
    rows: tuple[OwnRating, ...]
    """In the file's order. A place can come more than once."""
    skipped: tuple[Skipped, ...]
    warning: str | None
    """Why some rows lost their date."""


def read_own_ratings(data: bytes) -> OwnRatings:
    """Reasons and warnings quote the member's cells, so they need escaping like any of their text."""
    if len(data) > LARGEST_BYTES:
        raise DinecastError(f"The file is over {LARGEST_BYTES >> 20} MB. Split it.")
    sheet = read_sheet(data, ("place", "stars"), ("note", "date", "address"), _SYNONYMS)
    if len(sheet.rows) > MOST_ROWS:
        raise DinecastError(
            f"The file has {len(sheet.rows):,} rows, and the most is {MOST_ROWS:,}. Split it."
        )
    cells.refuse_other_scale(sheet.rows, sheet.name)
    times, warning = cells.times(sheet.rows, "date")
    table = sheet.rows.with_columns(
        # An export puts an apostrophe before text that a spreadsheet would take for a formula.
        pl.col("place", "note", "address").str.replace(r"^'([=+@-])", "$1"),
        date=times.dt.date(),
        value=cells.stars(pl.col("stars")),
    )
    rows, skipped = [], list(sheet.skipped)
    for line, place, written, note, day, address, stars in table.iter_rows():
        if not (name := tidy(place)):
            skipped.append(Skipped(line, "no place"))
        elif written is None:
            skipped.append(Skipped(line, "no stars"))
        elif stars is None or stars % 0.5:
            skipped.append(Skipped(line, f"{written[:20]!r} is not whole or half stars from 1 to 5"))
        else:
            rows.append(OwnRating(line, name, stars, tidy(note, longest=None), day, tidy(address)))
    return OwnRatings(tuple(rows), tuple(sorted(skipped, key=lambda row: row.line)), warning)
