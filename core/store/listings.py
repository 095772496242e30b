"""Places, what each source says of them, and which imports are live."""

import asyncio
import json
import sqlite3
from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace
from datetime import date
from functools import lru_cache
from itertools import groupby
from operator import itemgetter
from typing import TYPE_CHECKING, Any

from core.folder import DataFolder
from core.places.area import Area
from core.places.catalog import Catalog
from core.places.place import Details, Diet, Listing, Place
from core.store.database import AMONG, Database, Transaction

if TYPE_CHECKING:
    from core.corpus.corpus import Corpus

MEMBER = "member"  # the source of places that members add

_DETAILS = "name, cuisines, features, address, city, latitude, longitude, price, hours, serves, lacks, closed"
_PUT = f"""INSERT OR REPLACE INTO listings (place_id, source, outside_id, as_of, {_DETAILS})
           VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"""


@dataclass(frozen=True, slots=True)
class Known:
    """As much of a stored listing as it takes to recognise it."""

    place: int
    source: str
    outside_id: str | None
    name: str
    address: str | None
    city: str | None
    latitude: float | None
    longitude: float | None
    server_id: int | None = None
    dropped: bool = False


@dataclass(frozen=True)
class Changes:
    """What one import does to the places."""

    new: list[Listing] = field(default_factory=list)
    matched: dict[int, Listing] = field(default_factory=dict)
    """By the id of the place that each describes."""
    dropped: list[int] = field(default_factory=list)
    """Places that the source no longer lists."""


async def load_catalog(db: Database, after: int = 0) -> Catalog:
    """Every place there has ever been, or those `after` an id. One that no source lists counts as closed."""
    rows = await db.all(
        f"""SELECT place_id, server_id, source, as_of, dropped, {_DETAILS}
            FROM listings JOIN places ON places.id = place_id WHERE place_id > ? ORDER BY place_id""",
        after,
    )
    return await asyncio.to_thread(
        Catalog, (_read_as_one(list(listings)) for _, listings in groupby(rows, itemgetter(0)))
    )


async def imported_since(db: Database, revision: int) -> bool:
    """Whether places may have changed. If not, members' additions are all that is new."""
    return bool(await db.one("SELECT 1 FROM imports WHERE revision > ? AND source != ?", revision, MEMBER))


async def load_corpus(db: Database, folder: DataFolder) -> "Corpus":
    from core.corpus.corpus import Corpus, Part  # polars is slow to import, and the bot seldom needs it

    rows = await db.all(
        """SELECT source, corpus, json_group_object(outside_id, place_id) FROM imports JOIN listings
           USING (source) WHERE corpus IS NOT NULL AND outside_id IS NOT NULL
           GROUP BY source ORDER BY source"""
    )
    return Corpus(tuple(Part(source, folder.corpus / name, json.loads(ids)) for source, name, ids in rows))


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


async def revision(db: Database) -> int:
    """A number that rises with every import and every added place."""
    [(latest,)] = await db.all("SELECT coalesce(max(revision), 0) FROM imports")
    return int(latest)


async def add_member_place(db: Database, server_id: int, details: Details) -> Place:
    async with db.transaction() as tx:
        [(place,)] = await tx.execute_fetchall(
            "INSERT INTO places (server_id) VALUES (?) RETURNING id", (server_id,)
        )
        await tx.execute(_PUT, (place, MEMBER, str(place), None, *_columns(details)))
        await _revise(tx, MEMBER, None)
    values = {column.name: getattr(details, column.name) for column in fields(Details)}
    return Place(id=place, sources=(MEMBER,), server_id=server_id, **values)


async def known_listings(db: Database) -> list[Known]:
    rows = await db.all(
        """SELECT place_id, source, outside_id, name, address, city, latitude, longitude, server_id, dropped
           FROM listings JOIN places ON places.id = place_id ORDER BY place_id"""
    )
    return [Known(*row) for row in rows]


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
    outside_ids = json.dumps([listing.outside_id for listing in (*changes.new, *changes.matched.values())])
    async with db.transaction() as tx:
        await tx.execute(
            f"UPDATE listings SET dropped = 1 WHERE source = ? AND place_id {AMONG}",
            (source, json.dumps(changes.dropped)),
        )
        # An id can have passed to another restaurant, so each is taken back before it is given out.
        await tx.execute(
            f"UPDATE listings SET outside_id = NULL, dropped = 1 WHERE source = ? AND outside_id {AMONG}",
            (source, outside_ids),
        )
        await tx.execute(
            f"UPDATE places SET server_id = NULL WHERE server_id IS NOT NULL AND id {AMONG}",
            (json.dumps(list(changes.matched)),),
        )
        added = await tx.execute_fetchall(
            "INSERT INTO places (server_id) SELECT NULL FROM json_each(?) RETURNING id",
            (json.dumps([0] * len(new)),),
        )
        ids = sorted(place for (place,) in added)
        await tx.executemany(_PUT, matched + [(place, *rest) for place, rest in zip(ids, new, strict=True)])
        await _revise(tx, source, corpus)


async def _revise(tx: Transaction, source: str, corpus: str | None) -> None:
    await tx.execute(
        "INSERT OR REPLACE INTO imports SELECT ?, ?, coalesce(max(revision), 0) + 1 FROM imports",
        (source, corpus),
    )


def _columns(details: Details) -> tuple[Any, ...]:
    return (
        *(details.name, ";".join(details.cuisines), ";".join(details.features)),
        *(details.address, details.city, details.latitude, details.longitude, details.price, details.hours),
        *(";".join(sorted(details.serves)), ";".join(sorted(details.lacks)), details.closed),
    )


def _read_as_one(listings: Sequence[sqlite3.Row]) -> Place:
    """The living map speaks first, then the newest data, and each fills the gaps of those before it."""
    if len(listings) == 1:
        return _place(listings[0])

    def authority(row: sqlite3.Row) -> tuple[object, ...]:
        return row["source"] != MEMBER, not row["dropped"], row["source"] == "osm", row["as_of"] or ""

    place, *others = map(_place, sorted(listings, key=authority, reverse=True))
    for other in others:
        if other.sources != (MEMBER,):  # a member's words were meant for their own server alone
            place = replace(
                place,
                sources=place.sources + other.sources,
                cuisines=tuple(dict.fromkeys(place.cuisines + other.cuisines)),
                features=tuple(dict.fromkeys(place.features + other.features)),
                address=place.address or other.address,
                city=place.city or other.city,
                hours=place.hours or other.hours,
            )
        place = replace(
            place,
            price=place.price or other.price,
            serves=place.serves | (other.serves - place.lacks),
            lacks=place.lacks | (other.lacks - place.serves),
        )
    return place


def _place(row: sqlite3.Row) -> Place:
    place, server_id, source, as_of, dropped, name, cuisines, features, address, city, *rest = row
    latitude, longitude, price, hours, serves, lacks, closed = rest
    return Place(
        id=place,
        server_id=server_id,
        sources=_split(source),
        as_of=as_of and date.fromisoformat(as_of),
        name=name,
        cuisines=_split(cuisines),
        features=_split(features),
        address=address,
        city=city,
        latitude=latitude,
        longitude=longitude,
        price=price,
        hours=hours,
        serves=_diets(serves),
        lacks=_diets(lacks),
        closed=bool(closed or dropped),
    )


@lru_cache(maxsize=8192)  # places share these, which saves both time and memory
def _split(joined: str) -> tuple[str, ...]:
    return tuple(joined.split(";")) if joined else ()


@lru_cache
def _diets(joined: str) -> frozenset[Diet]:
    return frozenset(map(Diet, _split(joined)))
