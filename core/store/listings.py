"""Places, what each source says of them, and which imports are live."""

import asyncio
import json
import sqlite3
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, fields, replace
from datetime import date
from functools import lru_cache
from itertools import groupby
from operator import attrgetter, itemgetter
from typing import Any

from core.food.taxonomy import concept
from core.matching.same_place import compare
from core.places.area import Area
from core.places.catalog import Catalog
from core.places.confidence import Confidence
from core.places.landmarks import Landmark
from core.places.place import OVERTURE, Details, Diet, Listing, Place, Restriction
from core.store import landmarks, servers
from core.store.database import AMONG, Database, Transaction

MEMBER, MAP = "member", "osm"  # the sources of places that members add, and of OpenStreetMap's

_COLUMNS = [column.name for column in fields(Details) if column.name != "average_source"]
_DETAILS = ", ".join(_COLUMNS)
_GET = f"""SELECT place_id, server_id, source, as_of, dropped, {_DETAILS}
           FROM listings JOIN places ON places.id = place_id"""
_PUT = f"""INSERT OR REPLACE INTO listings (place_id, source, outside_id, as_of, {_DETAILS})
           VALUES (?, ?, ?, ?{", ?" * len(_COLUMNS)})"""
_FILLED_IN = ("kind", "brand", "address", "city", "price", "hours", "website", "phone")


@dataclass(frozen=True, slots=True, kw_only=True)
class StoredListing(Details):
    """A stored listing, with only the details that it takes to recognise it."""

    place: int
    source: str
    outside_id: str | None
    server_id: int | None = None
    dropped: bool = False
    used: bool = False
    """Whether anyone has rated, saved, corrected or written of its place, or had it on a ballot."""


@dataclass(frozen=True)
class Changes:
    """What one import does to the places."""

    new: list[Listing] = field(default_factory=list)
    matched: dict[int, Listing] = field(default_factory=dict)
    """By the id of the place that each describes."""
    dropped: list[int] = field(default_factory=list)
    """Places that the source no longer lists."""
    landmarks: list[Landmark] = field(default_factory=list)
    uncertain: list[int] = field(default_factory=list)
    """Matched places that keep their ratings, but not the diets that members marked."""
    replaced: list[int] = field(default_factory=list)
    """Matched places that lose their listing from Overture, since the match is too unsure to join the two."""


async def load_catalog(db: Database, after: int = 0) -> Catalog:
    """Every place there has ever been, or those `after` an id. One that no source lists counts as closed."""
    rows = await db.all(f"{_GET} WHERE place_id > ? ORDER BY place_id", after)
    return await asyncio.to_thread(
        Catalog, (_merge_listings(list(listings)) for _, listings in groupby(rows, itemgetter(0)))
    )


async def imported_since(db: Database, revision: int) -> bool:
    """Whether places may have changed. If not, members' additions are all that is new."""
    return bool(await db.one("SELECT 1 FROM imports WHERE revision > ? AND source != ?", revision, MEMBER))


async def live_corpus_parts(db: Database) -> list[tuple[str, str, dict[str, int]]]:
    """For each source with ratings: its name, its corpus folder, and place ids by its own ids."""
    rows = await db.all(
        """SELECT source, corpus, json_group_object(outside_id, place_id) FROM imports JOIN listings
           USING (source) WHERE corpus IS NOT NULL AND outside_id IS NOT NULL
           GROUP BY source ORDER BY source"""
    )
    return [(source, name, json.loads(ids)) for source, name, ids in rows]


async def live_corpus_folders(db: Database) -> dict[str, str]:
    """Their names, by source."""
    rows = await db.all("SELECT source, corpus FROM imports WHERE corpus IS NOT NULL")
    return {row["source"]: row["corpus"] for row in rows}


async def place_aliases(db: Database) -> dict[str, int]:
    """Place ids by "source:outside id"."""
    rows = await db.all(
        "SELECT source || ':' || outside_id, place_id FROM listings WHERE outside_id IS NOT NULL"
    )
    return {row[0]: row[1] for row in rows}


async def place_listed_as(db: Database, source: str, outside_id: str) -> int | None:
    row = await db.one(
        "SELECT place_id FROM listings WHERE (source, outside_id) = (?, ?)", source, outside_id
    )
    return row["place_id"] if row else None


async def revision(db: Database) -> int:
    """A number that rises with every import and every added place."""
    [(latest,)] = await db.all("SELECT coalesce(max(revision), 0) FROM imports")
    return int(latest)


async def add_member_place(db: Database, server_id: int, details: Details) -> Place:
    details = details.with_diets()
    async with db.transaction() as tx:
        [(place,)] = await tx.execute_fetchall(
            "INSERT INTO places (server_id) VALUES (?) RETURNING id", (server_id,)
        )
        await tx.execute(_PUT, (place, MEMBER, str(place), None, *_columns(details)))
        await _revise(tx, MEMBER, None)
    values = {column.name: getattr(details, column.name) for column in fields(Details)}
    return Place(id=place, sources=(MEMBER,), server_id=server_id, **values)


async def known_listings(db: Database) -> list[StoredListing]:
    rows = await db.all(
        """SELECT id AS place, source, outside_id, server_id, dropped, name, other_names, former_names, kind,
                  cuisines, address, city, latitude, longitude, website, phone,
                  id IN (SELECT place_id FROM visits UNION SELECT place_id FROM wants
                         UNION SELECT place_id FROM tips UNION SELECT place_id FROM options
                         UNION SELECT place_id FROM corrections UNION SELECT merged_into FROM corrections
                  ) IS TRUE AS used
           FROM listings JOIN places ON places.id = place_id ORDER BY id"""
    )
    return [StoredListing(**_read(dict(row))) for row in rows]


async def server_areas(db: Database) -> dict[int, Area]:
    rows = await db.all("SELECT server_id, name, latitude, longitude, radius_km FROM areas")
    return {server: Area(*area) for server, *area in rows}


async def commit_import(
    db: Database, source: str, changes: Changes, as_of: date | None, corpus: str | None
) -> None:
    """Make an import live: its places and its corpus folder, together or not at all."""

    def row(listing: Listing) -> tuple[Any, ...]:
        return source, listing.outside_id, as_of and as_of.isoformat(), *_columns(listing)

    # The bot waits for this transaction, so all that can be is worked out before it.
    new = [row(listing) for listing in changes.new]
    matched = [(place, *row(listing)) for place, listing in changes.matched.items()]
    landmark_rows = landmarks.rows(changes.landmarks)
    outside_ids = json.dumps([listing.outside_id for listing in (*changes.new, *changes.matched.values())])
    async with db.transaction() as tx:
        await tx.execute(
            f"UPDATE listings SET dropped = 1 WHERE source = ? AND place_id {AMONG}",
            (source, json.dumps(changes.dropped)),
        )
        await tx.execute(
            f"DELETE FROM listings WHERE source = ? AND place_id {AMONG}",
            (OVERTURE, json.dumps(changes.replaced)),
        )
        # An id can have passed to another restaurant, so each is taken back before it is given out.
        await tx.execute(
            f"UPDATE listings SET outside_id = NULL, dropped = 1 WHERE source = ? AND outside_id {AMONG}",
            (source, outside_ids),
        )
        for addition in await tx.execute_fetchall(
            f"{_GET} WHERE server_id IS NOT NULL AND place_id {AMONG}", (json.dumps(list(changes.matched)),)
        ):
            await servers.publish_addition(tx, _place(addition))
        await tx.execute(
            f"UPDATE corrections SET diets = '{{}}' WHERE place_id {AMONG}", (json.dumps(changes.uncertain),)
        )
        added = await tx.execute_fetchall(
            "INSERT INTO places (server_id) SELECT NULL FROM json_each(?) RETURNING id",
            (json.dumps([0] * len(new)),),
        )
        ids = sorted(place for (place,) in added)
        await tx.executemany(_PUT, matched + [(place, *rest) for place, rest in zip(ids, new, strict=True)])
        await tx.executemany(landmarks.PUT, landmark_rows)
        await _revise(tx, source, corpus)


async def _revise(tx: Transaction, source: str, corpus: str | None) -> None:
    await tx.execute(
        "INSERT OR REPLACE INTO imports SELECT ?, ?, coalesce(max(revision), 0) + 1 FROM imports",
        (source, corpus),
    )


def _columns(details: Details) -> tuple[Any, ...]:
    def column(value: Any) -> Any:
        if isinstance(value, frozenset):
            return ";".join(sorted(value))
        return ";".join(value) if isinstance(value, tuple) else value

    return tuple(map(column, attrgetter(*_COLUMNS)(details)))


def _merge_listings(listings: Sequence[sqlite3.Row]) -> Place:
    """A current OpenStreetMap listing comes first, then the newest. Each fills the gaps of those before.

    Overture keeps closed places, so it does not overrule even the map's dropping one.
    """
    if len(listings) == 1:
        return _place(listings[0])

    def authority(row: sqlite3.Row) -> tuple[object, ...]:
        current = not row["dropped"]
        return current and row["source"] != OVERTURE, row["source"] == MAP, current, row["as_of"] or ""

    imported = (row for row in listings if row["source"] != MEMBER)  # a member's words are for their server
    places = [_place(row) for row in sorted(imported, key=authority, reverse=True)]
    places[1:] = [_gaps_only(one, places) if one.sources == (OVERTURE,) else one for one in places[1:]]

    def first(detail: str) -> Any:
        return next(filter(None, map(attrgetter(detail), places)), None)

    def every(detail: str) -> tuple[str, ...]:
        return tuple(dict.fromkeys(value for place in places for value in getattr(place, detail)))

    names = dict.fromkeys(name for place in places for name in (place.name, *place.other_names))
    located = next((place for place in places if place.latitude is not None), places[0])
    most_rated = max(places, key=lambda place: (place.average_stars is not None, place.rating_count or 0))
    marked = (place for place in reversed(places[1:]) if place.serves or place.lacks)
    certain = (place for place in marked if compare(places[0], place).confidence is Confidence.CERTAIN)
    return replace(
        places[0],
        **{detail: first(detail) for detail in _FILLED_IN},
        sources=every("sources"),
        cuisines=every("cuisines"),
        features=every("features"),
        other_names=tuple(names)[1:],
        former_names=every("former_names"),
        latitude=located.latitude,
        longitude=located.longitude,
        website_from_overture=next((place.website_from_overture for place in places if place.website), False),
        notable=any(place.notable for place in places),
        average_stars=most_rated.average_stars,
        rating_count=most_rated.rating_count,
        average_source=most_rated.average_source,
    ).with_diets(*(place.diets for place in (*certain, places[0])))


def _gaps_only(overture: Place, places: Sequence[Place]) -> Place:
    """Keep what Overture may add to the other listings. Its categories are too loose to add to theirs."""
    labels = (label for place in places if place is not overture for label in place.cuisines)
    foods = () if any(map(_is_food, labels)) else tuple(filter(_is_food, overture.cuisines))
    return replace(overture, cuisines=foods, kind=None, brand=None, serves=frozenset())


def _is_food(label: str) -> bool:
    return (found := concept(label)) is None or found.is_food


def _place(row: sqlite3.Row) -> Place:
    place, server_id, source, as_of, dropped, *columns = row
    details = _read(dict(zip(_COLUMNS, columns, strict=True)))
    if dropped:
        details.update(closed=True, average_stars=None, rating_count=None)
    if details["average_stars"] or details["rating_count"]:
        details["average_source"] = sys.intern(source)
    details["website_from_overture"] = source == OVERTURE
    if Diet.VEGAN in details["serves"] and Diet.VEGETARIAN in details["lacks"]:  # format 3 allowed this
        details["lacks"] -= {Diet.VEGETARIAN}
    return Place(id=place, server_id=server_id, sources=_split(source), as_of=_day(as_of), **details)


def _read(columns: dict[str, Any]) -> dict[str, Any]:
    for name, read in _READERS.items():
        if (stored := columns.get(name)) is not None:
            columns[name] = read(stored)
    return columns


@lru_cache
def _day(text: str | None) -> date | None:
    return date.fromisoformat(text) if text else None


@lru_cache(maxsize=8192)  # places share these, which saves both time and memory
def _split(joined: str) -> tuple[str, ...]:
    return tuple(joined.split(";")) if joined else ()


@lru_cache
def _diets(joined: str) -> frozenset[Diet]:
    return frozenset(map(Diet, _split(joined)))


_READERS: dict[str, Callable[[Any], Any]] = {
    **dict.fromkeys(("other_names", "former_names", "cuisines", "features"), _split),
    **dict.fromkeys(("serves", "lacks"), _diets),
    **dict.fromkeys(("kind", "brand", "city", "hours"), sys.intern),
    **dict.fromkeys(("closed", "may_have_closed", "notable"), bool),
    "restriction": Restriction,
}
"""For the columns that are not used as they are stored."""
