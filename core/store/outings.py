"""Where people have been, and how they fared."""

import json
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime

from core.store import latest_stars
from core.store.database import AMONG, Database

Fared = tuple[float, float, float | None]
"""At one outing: their best forecast, the chosen place's, and their rating of it."""

_WENT = """attendees JOIN picks ON picks.id = pick_id
           WHERE standing = 'going' AND stage IN ('decided', 'eaten')"""


@dataclass(frozen=True)
class Meal:
    pick: int
    place: int
    at: datetime


async def meals(db: Database, member: int, places: Collection[int], until: datetime) -> list[Meal]:
    """Return the picks that have taken the member to these places, newest first."""
    sql = f"""SELECT picks.id, place_id, meal_at FROM {_WENT}
              AND member_id = ? AND place_id {AMONG} AND meal_at <= ? ORDER BY meal_at DESC"""
    rows = await db.all(sql, member, json.dumps(list(places)), until)
    return [Meal(pick, place, datetime.fromisoformat(at)) for pick, place, at in rows]


_THEIRS_THERE = "(visits.member_id, visits.place_id) = (attendees.member_id, picks.place_id)"


async def visited(db: Database, people: Collection[int], since: datetime) -> set[int]:
    """Return where any of them has been, or is about to go."""
    sql = f"SELECT place_id FROM {_WENT} AND member_id {AMONG} AND meal_at >= ?"
    return {place for (place,) in await db.all(sql, json.dumps(list(people)), since)}


async def fared(db: Database, people: Collection[int], server: int) -> dict[int, list[Fared]]:
    """Return how each of them fared at this server's outings, oldest first."""
    found: dict[int, list[Fared]] = {member: [] for member in people}
    for member, best, expected, given in await db.all(
        f"""SELECT member_id, best, expected, coalesce(
                (SELECT stars FROM visits WHERE {_THEIRS_THERE} AND visits.pick_id = picks.id),
                (SELECT stars FROM visits WHERE {_THEIRS_THERE} AND latest)
            )
            FROM {_WENT} AND expected IS NOT NULL AND member_id {AMONG} AND server_id = ? ORDER BY meal_at""",
        json.dumps(list(people)),
        server,
    ):
        found[member].append((best, expected, given))
    return found


async def public_stars(db: Database, people: Collection[int], server: int) -> list[tuple[int, float]]:
    """Return the place and the stars of each of their ratings that this server may see."""
    seen = await latest_stars.of(db, people, server)
    return sorted(rating for given in seen.values() for rating in given.items())


async def last_visits(db: Database, server: int, channel: int) -> dict[int, datetime]:
    """Return when this channel's picks last ate at each place."""
    sql = f"""SELECT place_id, max(meal_at) FROM {_WENT} AND stage = 'eaten'
              AND server_id = ? AND channel_id = ? GROUP BY place_id"""
    return {place: datetime.fromisoformat(at) for place, at in await db.all(sql, server, channel)}
