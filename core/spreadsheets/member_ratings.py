"""Read the spreadsheet in which a member kept their own ratings, or the places that they want to try."""

import datetime
import re
from dataclasses import replace
from typing import Any

import polars as pl

from core.errors import DinecastError
from core.places.fields import coordinates, tidy
from core.places.map_links import Description, read_url
from core.runtime.background import paced
from core.spreadsheets import cells
from core.spreadsheets.own_history import (
    LARGEST_TEXT_BYTES,
    LONGEST_NOTE,
    MOST_ROWS,
    OwnHistory,
    OwnPlace,
    Unread,
)
from core.spreadsheets.reader import NoHeaderError, Sheet, Skipped, read_sheet

_LONGEST_VALUE = 60  # bytes of a number or a date
_TABLE_RULE = re.compile(r":?-{2,}:?")  # under the header of a Markdown table
_NO_STARS = "I found no stars under a heading such as stars or rating, so these are places to try."

_SYNONYMS = {
    "place": (
        *("place name", "restaurant", "restaurant name", "venue", "venue name", "business", "business name"),
        *(
            "eatery",
            "where",
            "name",
            "title",
            "spot",
            "navn",
            "namn",
            "sted",
            "naam",
            "nom",
            "nombre",
            "nome",
        ),
        *("restaurante", "ristorante", "restaurang", "lokal", "المطعم", "مطعم", "ресторан"),
    ),
    "stars": (
        *("my stars", "my rating", "your rating", "overall rating", "rating", "star rating", "my score"),
        *("your score", "overall score", "score", "overall", "mark", "%", "/10", "out of 10", "stjerner"),
        *("bedømmelse", "betyg", "sterne", "bewertung", "sterren", "étoiles", "estrellas", "puntuación"),
        *("التقييم", "تقييم", "оценка"),
    ),
    "note": (
        *("notes", "my notes", "comment", "comments", "review", "text", "thoughts", "remarks", "kommentar"),
    ),
    "address": ("street", "street address", "full address", "branch", "location", "adresse", "dirección"),
    "city": ("town", "stadt", "ville", "ciudad"),
    "latitude": ("lat",),
    "longitude": ("lon", "lng", "long"),
    "link": ("url", "map", "maps", "map link", "google maps", "google maps link", "google maps url"),
    "reference": (),
    "tip for friends": (),  # an export's own heading, since other sheets' "tips" are private notes
    "date": (
        *(
            "date visited",
            "visit date",
            "visited",
            "visited on",
            "last visit",
            "when",
            "rated at",
            "rated on",
        ),
        *("dato", "datum", "fecha"),
    ),
}


def read_own_ratings(data: bytes, top_mark: int | None = None) -> OwnHistory:
    """Read a sheet with a column of places. `top_mark` is the scale, if the member has stated it."""
    sheet = _read(data)
    # A column for stars that is yet to be filled in makes no sheet of ratings.
    is_blank = not sheet.skipped and all(sheet.rows[c].is_null().all() for c in ("stars", "tip for friends"))
    rated = "stars" in sheet.headings and not is_blank
    top, remark = (top_mark or cells.top_mark(sheet), None) if rated else (5, _NO_STARS)
    if top == 5:
        cells.refuse_other_scale(sheet.rows, sheet.name, " Or add out_of:10 to the command.")
    else:
        remark = f"Your marks are out of {top}, so {top * 7 // 10} became 3.5 stars. The least is 1 star."
    times, lost_dates = cells.times(sheet.rows, "date")
    table = sheet.rows.with_columns(
        # An export puts an apostrophe before text that a spreadsheet would take for a formula.
        pl.col("place", "note", "address", "city", "tip for friends").str.replace(r"^'('*[=+@-])", "$1"),
        date=times.dt.date(),
        date_unread=pl.col("date").is_not_null() & times.is_null(),
        time=times.dt.time(),
        latitude=cells.degrees(pl.col("latitude"), 90),
        longitude=cells.degrees(pl.col("longitude"), 180),
        value=cells.stars(pl.col("stars"), top),
    )
    scale = "whole or half stars from 1 to 5" if top == 5 else f"a mark out of {top}"
    rows, skipped = [], list(sheet.skipped)
    for row in paced(table.iter_rows(named=True)):
        if _TABLE_RULE.fullmatch(row["place"] or ""):
            continue
        if not tidy(row["place"]):
            skipped.append(Skipped(row["line"], "no place"))
        elif row["stars"] is None and row["tip for friends"]:
            rows.append(_own_place(row))
        elif rated and row["stars"] is None:
            skipped.append(Skipped(row["line"], "no stars"))
        elif rated and (row["value"] is None or row["value"] % 0.5):
            skipped.append(Skipped(row["line"], f"{row['stars'][:20]!r} is not {scale}"))
        else:
            rows.append(_own_place(row))
    warning = " ".join(filter(None, (remark, lost_dates))) or None
    unread = (Unread(f"Line {row.line}", row.reason) for row in sorted(skipped, key=lambda row: row.line))
    return OwnHistory(tuple(rows), tuple(unread), warning)


def _read(data: bytes) -> Sheet:
    """Find a header with places and stars or, failing that, one with places."""
    if len(data) > LARGEST_TEXT_BYTES:
        raise DinecastError(f"The file is over {LARGEST_TEXT_BYTES >> 20} MB. Split it.")
    try:
        sheet = read_sheet(data, ("place", "stars"), list(_SYNONYMS), _SYNONYMS, MOST_ROWS)
    except NoHeaderError as error:
        try:
            sheet = read_sheet(data, ("place",), list(_SYNONYMS), _SYNONYMS, MOST_ROWS)
        except NoHeaderError:
            raise error from None
    values = map(_shortened, ("stars", "date", "latitude", "longitude", "reference"))
    return replace(sheet, rows=sheet.rows.with_columns(values))


def _shortened(column: str) -> pl.Expr:
    """Cut a cell that is too long to be a number or a date, since reading those copies it many times."""
    cell = pl.col(column)
    return pl.when(cell.str.len_bytes() > _LONGEST_VALUE).then(cell.str.head(10) + "…").otherwise(cell)


def _own_place(row: dict[str, Any]) -> OwnPlace:
    point = coordinates(row["latitude"], row["longitude"])
    link = read_url(row["link"] or "") or Description()
    return OwnPlace(
        where=f"Line {row['line']}",
        name=tidy(row["place"]) or "",
        stars=row["value"],
        note=tidy(row["note"], LONGEST_NOTE),
        date=row["date"],
        date_unread=row["date_unread"],
        time=None if row["time"] == datetime.time() else row["time"],
        address=tidy(row["address"]) or link.address,
        city=tidy(row["city"]),
        point=link.point if point[0] is None else point,
        near=link.near,
        serves_food=True,
        tip=tidy(row["tip for friends"], LONGEST_NOTE),
        reference=row["reference"],
    )
