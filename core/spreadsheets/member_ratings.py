"""Read the spreadsheet in which a member kept their own ratings."""

import datetime
from typing import Any

import polars as pl

from core.errors import DinecastError
from core.places.fields import coordinates, tidy
from core.places.map_links import Description, read_url
from core.runtime.background import paced
from core.spreadsheets import cells
from core.spreadsheets.own_history import MOST_ROWS, OwnHistory, OwnPlace, Unread
from core.spreadsheets.reader import Skipped, read_sheet

LARGEST_BYTES = 2 << 20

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
    """`top_mark` is the scale, if the member has stated it apart from the file."""
    if len(data) > LARGEST_BYTES:
        raise DinecastError(f"The file is over {LARGEST_BYTES >> 20} MB. Split it.")
    optional = ("note", "date", "address", "city", "latitude", "longitude", "link", "reference")
    sheet = read_sheet(data, ("place", "stars"), optional, _SYNONYMS)
    if len(sheet.rows) > MOST_ROWS:
        raise DinecastError(
            f"The file has {len(sheet.rows):,} rows, and the most is {MOST_ROWS:,}. Split it."
        )
    top, converted = top_mark or cells.top_mark(sheet), None
    if top == 5:
        cells.refuse_other_scale(sheet.rows, sheet.name, " Or add out_of:10 to the command.")
    else:
        converted = f"Your marks are out of {top}, so {top * 7 // 10} became 3.5 stars. The least is 1 star."
    times, lost_dates = cells.times(sheet.rows, "date")
    table = sheet.rows.with_columns(
        # An export puts an apostrophe before text that a spreadsheet would take for a formula.
        pl.col("place", "note", "address", "city").str.replace(r"^'('*[=+@-])", "$1"),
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
        if not tidy(row["place"]):
            skipped.append(Skipped(row["line"], "no place"))
        elif row["stars"] is None:
            skipped.append(Skipped(row["line"], "no stars"))
        elif row["value"] is None or row["value"] % 0.5:
            skipped.append(Skipped(row["line"], f"{row['stars'][:20]!r} is not {scale}"))
        else:
            rows.append(_rating(row))
    warning = " ".join(filter(None, (converted, lost_dates))) or None
    unread = (Unread(f"Line {row.line}", row.reason) for row in sorted(skipped, key=lambda row: row.line))
    return OwnHistory(tuple(rows), tuple(unread), warning)


def _rating(row: dict[str, Any]) -> OwnPlace:
    point = coordinates(row["latitude"], row["longitude"])
    link = read_url(row["link"] or "") or Description()
    return OwnPlace(
        where=f"Line {row['line']}",
        name=tidy(row["place"]) or "",
        stars=row["value"],
        note=tidy(row["note"], longest=None),
        date=row["date"],
        date_unread=row["date_unread"],
        time=None if row["time"] == datetime.time() else row["time"],
        address=tidy(row["address"]),
        city=tidy(row["city"]),
        point=link.point if point[0] is None else point,
        near=link.near,
        serves_food=True,
        reference=row["reference"],
    )
