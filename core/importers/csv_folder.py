"""Import a folder of places.csv and, optionally, ratings.csv and friends.csv."""

import dataclasses
import re
from pathlib import Path

import polars as pl

from core.corpus.report import ImportReport
from core.corpus.staging import staging
from core.errors import DinecastError
from core.food.taxonomy import kind_among, spell_cuisines
from core.places.fields import coordinates, diets_named, tidy
from core.places.place import Listing
from core.progress import Progress
from core.settings import Settings
from core.spreadsheets import cells
from core.spreadsheets.reader import Sheet, read_sheet

RESERVED = ("yelp", "osm", "overture", "town", "member", "discord")


def import_csv(
    settings: Settings, progress: Progress, path: str | Path, name: str = "csv", replace: bool = False
) -> ImportReport:
    """Replace the source called `name`. If that holds mostly other data, it takes `replace` to do so."""
    folder = Path(path)
    if not re.fullmatch(r"[a-z][a-z0-9-]{0,29}", name) or name in RESERVED:
        raise DinecastError(
            "An import's name is up to 30 lower-case letters, digits and hyphens, starts with a letter, "
            f"and is none of: {', '.join(RESERVED)}."
        )
    if not folder.is_dir():
        raise DinecastError(f"{folder} is not a folder. Give the one that holds places.csv and ratings.csv.")
    with staging(settings.folder, name) as stage:
        progress("Reading places", 0)
        places = _read_places(folder / "places.csv", stage.report)
        changes = stage.check(places)
        if len(changes.dropped) > len(changes.matched) and not replace:
            raise _other_data(name, "places")
        if adrift := sum(place.latitude is None and place.average_stars is not None for place in places):
            stage.report.notes.append(
                f"Places with an average but no coordinates: {adrift:,}. "
                "Add latitude and longitude, so that they can be matched with the map's."
            )
        progress("Reading ratings", 0.1)
        if (folder / "ratings.csv").exists():
            stage.add_ratings(_read_ratings(folder / "ratings.csv", places, stage.report))
        else:
            stage.report.notes.append("There is no ratings.csv, so only places were imported.")
        diners = stage.settle_ratings()
        if not replace and stage.share_of_raters_lost(diners) > 0.5:
            raise _other_data(name, "diners")
        if (folder / "friends.csv").exists():
            progress("Reading friendships", 0.7)
            friends = _read_friends(folder / "friends.csv", diners.ids, stage.report)
            stage.add_friendships(diners.enrol(friends["user_id"]), diners.enrol(friends["friend_id"]))
        progress("Saving", 0.9)
        return stage.commit(changes, stage.latest, diners)


def _other_data(name: str, what: str) -> DinecastError:
    return DinecastError(
        f'These files lack most of the {what} imported as "{name}", so they look like other data. '
        "Add --name NAME to keep both, or --replace to replace the earlier import."
    )


class _RowFilter:
    """Takes a sheet's bad rows out, and reports each kind with its first case."""

    def __init__(self, sheet: Sheet, report: ImportReport) -> None:
        self.rows, self._sheet, self._report = sheet.rows, sheet, report
        for row in sheet.skipped:
            report.skip(f"rows of {sheet.name}: {row.reason}", example=f"line {row.line}")

    def drop(self, bad: pl.Expr, reason: str, column: str | None = None) -> None:
        self._count(bad, f"rows of {self._sheet.name}: {reason}", column)
        self.rows = self.rows.filter(~bad)

    def require(self, *columns: str) -> None:
        for column in columns:
            self.drop(pl.col(column).is_null(), f"no {column}")

    def convert(self, column: str, value: pl.Expr, wanted: str) -> None:
        """A bad cell in an optional column costs only that cell."""
        bad = pl.col(column).is_not_null() & value.is_null()
        self._count(bad, f"cells of {self._sheet.name}: {column} is not {wanted}", column)
        self.rows = self.rows.with_columns(value.alias(column))

    def top_mark(self, column: str) -> int:
        """Of the scale that a column's heading states. Marks on one that it does not state are refused."""
        marks = self.rows.select("line", stars=column).drop_nulls()
        headings = {"stars": self._sheet.headings.get(column, "")}
        top = cells.top_mark(dataclasses.replace(self._sheet, rows=marks, headings=headings))
        if top == 5:
            cells.refuse_other_scale(marks, self._sheet.name)
        else:
            self._report.notes.append(f"{self._sheet.name}: marks out of {top} became stars from 1 to 5.")
        return top

    def refuse_if_all_bad(self) -> None:
        if self.rows.is_empty() and (len(self._sheet.rows) or self._sheet.skipped):
            reasons = (
                f"{reason.partition(': ')[2]} ({example})"
                for reason, example in self._report.examples.items()
                if reason.startswith(f"rows of {self._sheet.name}")
            )
            raise DinecastError(f"No row of {self._sheet.name} can be used: {'; '.join(reasons)}.")

    def _count(self, bad: pl.Expr, reason: str, column: str | None) -> None:
        if len(rows := self.rows.filter(bad)):
            cell = f", {rows[column][0][:40]!r}" if column else ""
            self._report.skip(reason, len(rows), f"line {rows['line'][0]}{cell}")


def _read_places(path: Path, report: ImportReport) -> list[Listing]:
    optional = ("categories", "city", "latitude", "longitude", "price", "average_stars", "rating_count")
    synonyms = {
        "categories": ("category", "cuisines", "cuisine"),
        "latitude": ("lat",),
        "longitude": ("lon", "lng", "long"),
    }
    sieve = _RowFilter(read_sheet(path, ("place_id", "name"), optional, synonyms), report)
    sieve.require("place_id", "name")
    sieve.drop(~pl.col("place_id").is_first_distinct(), "the place_id is repeated", "place_id")
    sieve.refuse_if_all_bad()
    if sieve.rows.is_empty():
        raise DinecastError(f"{path.name} has no places.")
    for column, limit in (("latitude", 90), ("longitude", 180)):
        sieve.convert(column, cells.degrees(pl.col(column), limit), f"from -{limit} to {limit}")
    sieve.convert("price", cells.price(pl.col("price")), "from 1 to 4")
    average, top = pl.col("average_stars"), sieve.top_mark("average_stars")
    # An average is not rounded to a half star, as one diner's mark is.
    scaled = pl.when(cells.number(average).is_between(0, top)).then((cells.number(average) * 5 / top).clip(1))
    sieve.convert("average_stars", cells.stars(average) if top == 5 else scaled, f"from 1 to {top}")
    sieve.convert("rating_count", _count(pl.col("rating_count")), "a whole number")
    listings = []
    for _, outside_id, name, categories, city, *spot, price, stars, count in sieve.rows.iter_rows():
        cuisines = spell_cuisines(tidy(label) or "" for label in (categories or "").split(";"))
        latitude, longitude = coordinates(*spot)
        listings.append(
            Listing(
                outside_id=outside_id,
                name=tidy(name) or outside_id,
                kind=kind_among(cuisines),
                cuisines=cuisines,
                city=tidy(city),
                latitude=latitude,
                longitude=longitude,
                price=price,
                serves=diets_named(cuisines),
                average_stars=None if count == 0 else stars,
                rating_count=count or None,
            )
        )
    return listings


def _count(cell: pl.Expr) -> pl.Expr:
    """From "1253", "1253.0", or with a mark between the thousands: "1,253", "1.253", "1 253"."""
    cell = cell.str.normalize("NFKC").str.strip_prefix("'").str.replace(r"[.,]00?$", "")
    whole = cell.str.contains(r"^(\d+|\d{1,3}([,.'’ ]\d{3})+)$")
    return pl.when(whole).then(cell.str.replace_all(r"\D", "").cast(pl.Int32, strict=False))


def _read_ratings(path: Path, places: list[Listing], report: ImportReport) -> pl.DataFrame:
    required = ("user_id", "place_id", "stars")
    sieve = _RowFilter(read_sheet(path, required, ("text", "date"), {"stars": ("rating",)}), report)
    sieve.require(*required)
    top = sieve.top_mark("stars")
    sieve.rows = sieve.rows.with_columns(value=cells.stars(pl.col("stars"), top))
    sieve.drop(pl.col("value").is_null(), f"stars are not from 1 to {top}", "stars")
    listed = pl.Series([place.outside_id for place in places])
    sieve.rows = sieve.rows.with_columns(place_id=cells.reference(pl.col("place_id"), listed))
    sieve.drop(~pl.col("place_id").is_in(listed.implode()), "the place is not in places.csv", "place_id")
    sieve.refuse_if_all_bad()
    times, warning = cells.times(sieve.rows, "date")
    if warning:
        report.notes.append(f"{path.name}: {warning}")
    return sieve.rows.select("text", diner="user_id", place="place_id", stars="value", time=times)


def _read_friends(path: Path, raters: pl.Series, report: ImportReport) -> pl.DataFrame:
    sieve = _RowFilter(read_sheet(path, ("user_id", "friend_id")), report)
    sieve.require("user_id", "friend_id")
    sieve.drop(pl.col("user_id") == pl.col("friend_id"), "the user is their own friend", "user_id")
    friends = sieve.rows.select(
        cells.reference(pl.col(column), raters) for column in ("user_id", "friend_id")
    )
    if len(friends) and not any(column.is_in(raters.implode()).any() for column in friends):
        report.notes.append(f"Nobody in {path.name} has a rating. Do both files use the same ids?")
    return friends
