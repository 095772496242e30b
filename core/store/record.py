"""Counting and listing the meals of some members: their own visits, and the outings that they came to."""

import json
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any, Literal, NamedTuple

from core.question import Company
from core.store.database import Database

_MANY = 30_000  # visits, from which reading everyone's in the order of places beats sorting these members'


@dataclass(frozen=True, kw_only=True)
class Scope:
    """Which meals count, and who is reading."""

    reader: int
    server: int | None
    channel: int
    private: bool
    """Only the reader sees the answer, so their outings from other channels count too."""
    visible: Collection[int]
    """The reader and their friends. Nobody else's stars are read."""
    unshared: Collection[int] = ()
    """Those of them of whom only the stars count that they typed in the server's channels."""

    people: Collection[int]
    places: Collection[int] | None = None
    or_noted: Collection[str] = ()
    """A visit of the reader's with one of these notes counts, wherever it was."""
    between: tuple[datetime, datetime] | None = None
    stars: tuple[float, float] | None = None
    only_latest: bool = False
    """Of someone's visits to a place that count, only the last. `stars` then tests that one."""
    company: Company = Company.ANY
    came: Collection[int] = ()
    missed: Collection[int] = ()
    """An outing counts only if all of `came` did, and none of these."""


class Tally(NamedTuple):
    """Sums over some meals. A field that was not asked for keeps its default."""

    meals: int = 0
    ratings: int = 0
    stars: float = 0
    lowest: float = 5
    highest: float = 1
    first: str = "~"  # the times as they are stored, which sort as text
    last: str = ""
    others: str = ""  # the ids of a place's people, or of a person's places, with commas and repeats

    def plus(self, other: "Tally") -> "Tally":
        return Tally(
            self.meals + other.meals,
            self.ratings + other.ratings,
            self.stars + other.stars,
            min(self.lowest, other.lowest),
            max(self.highest, other.highest),
            min(self.first, other.first),
            max(self.last, other.last),
            f"{self.others},{other.others}".strip(","),
        )


@dataclass(frozen=True)
class Meal:
    place: int
    at: datetime
    dated: bool
    is_outing: bool
    stars: dict[int, float | None] = field(default_factory=dict)
    """Of each who came. None if they gave none that the reader may see."""
    note: str | None = None  # the reader's


_SUMS = {
    "ratings": "count(stars)",
    "stars": "total(stars)",
    "lowest": "coalesce(min(stars), 5)",
    "highest": "coalesce(max(stars), 1)",
    "first": "coalesce(min(rated_at) FILTER (WHERE dated), '~')",
    "last": "coalesce(max(rated_at) FILTER (WHERE dated), '')",
    "others": "group_concat({other})",
}


def _among(name: str) -> str:
    return f"IN (SELECT value FROM json_each(:{name}))"


_SEEN = f"(visits.member_id NOT {_among('unshared')} OR visits.public_in = :server)"
# A later visit that the server may not see must not show by taking an earlier one's place.
_LATEST_SEEN = f"""iif(member_id {_among("unshared")}, NOT EXISTS (
    SELECT 1 FROM visits AS later WHERE (later.member_id, later.place_id) = (meal.member_id, meal.place_id)
    AND later.rated_at > meal.rated_at AND later.public_in = :server), latest)"""
_CAME = "FROM attendees WHERE pick_id = picks.id AND standing = 'going' AND member_id"
_OUTINGS = f"""SELECT id FROM picks WHERE stage = 'eaten' AND coalesce(server_id = :server, TRUE)
    AND (channel_id = :channel OR :private AND EXISTS (SELECT 1 {_CAME} = :reader))"""
_ATTENDANCE = f"""(
    SELECT attendees.member_id, picks.place_id, coalesce(rated_at, meal_at) AS rated_at, meal_at, stars,
        TRUE AS dated, coalesce(latest, TRUE) AS latest, note, picks.id AS pick_id
    FROM picks CROSS JOIN attendees ON attendees.pick_id = picks.id AND standing = 'going'
    LEFT JOIN visits ON visits.pick_id = picks.id AND +visits.member_id = attendees.member_id
        AND +visits.member_id {_among("visible")} AND {_SEEN}
    WHERE picks.id IN ({_OUTINGS}
        AND (SELECT count(*) {_CAME} {_among("came")}) = json_array_length(:came)
        AND NOT EXISTS (SELECT 1 {_CAME} {_among("missed")}))
) AS meal"""


async def tally(
    db: Database, scope: Scope, by: Literal["place_id", "member_id"], fields: Collection[str] = ()
) -> list[tuple[int, Tally]]:
    """Count the meals of each place or member, with these other `fields`. One may have two tallies."""
    values, found = _values(scope), []
    sums = ", ".join(_SUMS[name] if name in fields else repr(Tally._field_defaults[name]) for name in _SUMS)
    sums = sums.format(other="member_id" if by == "place_id" else "place_id")
    if scope.only_latest and (scope.between or scope.company is not Company.ANY):
        each = replace(scope, only_latest=False, stars=None)
        tables = {Company.OUTINGS: _apart(each), Company.APART: f"{_ATTENDANCE} {_where(each)}"}
        meals = " UNION ALL ".join(
            f"SELECT member_id, place_id, stars, rated_at FROM {table}"
            for unless, table in tables.items()
            if scope.company is not unless
        )
        sql = f"""SELECT {by}, count(*), {sums} FROM (
                      SELECT *, max(iif(stars, rated_at, '')) FROM ({meals}) GROUP BY member_id, place_id
                  ) {"WHERE stars BETWEEN :least AND :most" * bool(scope.stars)} GROUP BY 1"""
        return [(key, Tally(*row)) for key, *row in await db.named(sql, values)]
    if scope.company is not Company.OUTINGS:
        in_order = by == "place_id" and scope.places is None and await _has_many(db, scope)
        sql = f"SELECT {by}, count(*), {sums} FROM {_apart(scope, by_place=in_order)} GROUP BY 1"
        found += await db.named(sql, values)
    if scope.company is not Company.APART:
        sql = f"SELECT {by}, count(DISTINCT pick_id), {sums} FROM {_ATTENDANCE} {_where(scope)} GROUP BY 1"
        found += await db.named(sql, values)
    return [(key, Tally(*row)) for key, *row in found]


async def meals(db: Database, scope: Scope, *, newest: bool = True, limit: int = -1) -> list[Meal]:
    """List the newest meals or the oldest, and then those with no date. An outing has all who came."""
    values, found = _values(scope) | {"limit": limit}, []
    order = f"ORDER BY dated DESC, rated_at {'DESC' if newest else 'ASC'} LIMIT :limit"
    note = "iif(member_id = :reader, note, NULL)"
    if scope.company is not Company.OUTINGS:
        sql = f"SELECT place_id, rated_at, dated, member_id, stars, {note} FROM {_apart(scope)} {order}"
        found += [
            Meal(place, datetime.fromisoformat(at), bool(dated), False, {member: stars}, words)
            for place, at, dated, member, stars, words in await db.named(sql, values)
        ]
    if scope.company is not Company.APART:
        sql = f"""SELECT place_id, meal_at, json_group_array(json_array(member_id, stars)), max({note})
                  FROM {_ATTENDANCE}
                  WHERE pick_id IN (SELECT pick_id FROM {_ATTENDANCE} {_where(scope)} GROUP BY 1 {order})
                  GROUP BY pick_id"""
        found += [
            Meal(place, datetime.fromisoformat(at), True, True, dict(json.loads(stars)), words)
            for place, at, stars, words in await db.named(sql, values)
        ]
    found.sort(key=lambda meal: (not meal.dated, meal.at.timestamp() * (-1 if newest else 1)))
    return found[:limit] if limit >= 0 else found


async def eaten_at(db: Database) -> list[int]:
    """Return every place of anyone's visit or outing. It takes one step in the index for each place."""
    sql = """WITH RECURSIVE seen(id) AS (
                 SELECT min(place_id) FROM visits
                 UNION ALL SELECT (SELECT min(place_id) FROM visits WHERE place_id > seen.id)
                 FROM seen WHERE id
             ) SELECT id FROM seen WHERE id UNION SELECT place_id FROM picks WHERE stage = 'eaten'"""
    return [place for (place,) in await db.all(sql) if place]


async def notes(db: Database, member: int) -> list[tuple[int, str]]:
    """Return the place and the words of each of a member's notes, newest first."""
    sql = "SELECT place_id, note FROM visits WHERE member_id = ? AND note IS NOT NULL ORDER BY +rated_at DESC"
    return [(place, note) for place, note in await db.all(sql, member)]


async def _has_many(db: Database, scope: Scope) -> bool:
    sql = f"SELECT 1 FROM {_apart(replace(scope, stars=None, only_latest=False))} LIMIT 1 OFFSET {_MANY}"
    return bool(await db.named(sql, _values(scope)))


def _apart(scope: Scope, *, by_place: bool = False) -> str:
    """Give the SQL, from the table on, for the visits that are part of no outing which the reader may see."""
    seen = f"AND {_SEEN.replace('visits.', 'meal.')}" if scope.unshared else ""
    where = _where(scope).replace("WHERE ", "WHERE +", by_place)
    index = "latest_by_place" if scope.only_latest and not scope.unshared else "visits_by_place"
    return f"""visits AS meal {f"INDEXED BY {index}" * by_place} {where} {seen}
               AND (pick_id IS NULL OR pick_id NOT IN ({_OUTINGS}))"""


def _where(scope: Scope) -> str:
    noted = f" OR member_id = :reader AND note {_among('or_noted')}" if scope.or_noted else ""
    tests = {
        f"member_id {_among('people')}": True,
        f"(place_id {_among('places')}{noted})": scope.places is not None,
        "dated AND rated_at >= :since AND rated_at < :until": scope.between,
        "stars BETWEEN :least AND :most": scope.stars,
        _LATEST_SEEN if scope.unshared else "latest": scope.only_latest,
    }
    return "WHERE " + " AND ".join(test for test, applies in tests.items() if applies)


def _values(scope: Scope) -> dict[str, Any]:
    lists = ("visible", "unshared", "people", "places", "or_noted", "came", "missed")
    return {
        **vars(scope),
        **{name: json.dumps(list(getattr(scope, name) or ())) for name in lists},
        **dict(zip(("since", "until"), scope.between or (), strict=False)),
        **dict(zip(("least", "most"), scope.stars or (), strict=False)),
    }
