"""Members: their preferences, blocks and Yelp links, and each one as a `Diner`."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Collection
from datetime import date, datetime

from core.diner import Diner, Preferences
from core.errors import DinecastError
from core.places.landmarks import Landmark
from core.places.place import Diet
from core.store import latest_stars
from core.store.database import AMONG, Database, Transaction


def seen_by_server(table: str) -> str:
    """SQL that holds for a row with `public_in` if the server in the first parameter may see it."""
    return f"""({table}.public_in IS ?1 OR EXISTS (
        SELECT 1 FROM sharing WHERE sharing.member_id = {table}.member_id AND server_id = ?1 AND shared))"""


async def enrol(tx: Transaction, now: datetime, *members: int) -> None:
    """Make sure that these people have a row, before writing anything that hangs from it."""
    await tx.executemany(
        "INSERT OR IGNORE INTO members (id, joined_at) VALUES (?, ?)", [(member, now) for member in members]
    )


async def preferences(db: Database, members: Collection[int]) -> dict[int, Preferences]:
    rows = await db.all(f"SELECT * FROM members WHERE id {AMONG}", json.dumps(list(members)))
    return dict.fromkeys(members, Preferences()) | {
        row["id"]: Preferences(
            diets=frozenset(map(Diet, json.loads(row["diets"]))),
            budget=row["budget"],
            cuisines=frozenset(json.loads(row["cuisines"])),
            within_km=row["within_km"],
            home=row["home"] and Landmark(row["home"], row["home_latitude"], row["home_longitude"]),
            allergies=row["allergies"],
            blocked_chains=frozenset(json.loads(row["blocked_chains"])),
            blocked_cuisines=frozenset(json.loads(row["blocked_cuisines"])),
        )
        for row in rows
    }


async def save_preferences(db: Database, member: int, new: Preferences, now: datetime) -> None:
    sets = new.diets, new.cuisines, new.blocked_chains, new.blocked_cuisines
    home = (new.home.name, *new.home.point) if new.home else (None, None, None)
    async with db.transaction() as tx:
        await enrol(tx, now, member)
        await tx.execute(
            """UPDATE members SET diets = ?, cuisines = ?, blocked_chains = ?, blocked_cuisines = ?,
                   home = ?, home_latitude = ?, home_longitude = ?, budget = ?, within_km = ?, allergies = ?
               WHERE id = ?""",
            (*(json.dumps(sorted(s)) for s in sets), *home, new.budget, new.within_km, new.allergies, member),
        )


async def block(db: Database, member: int, place: int, now: datetime) -> None:
    async with db.transaction() as tx:
        await enrol(tx, now, member)
        await tx.execute("INSERT OR IGNORE INTO blocks VALUES (?, ?)", (member, place))


async def unblock(db: Database, member: int, place: int) -> None:
    await db.write("DELETE FROM blocks WHERE member_id = ? AND place_id = ?", member, place)


async def blocked(db: Database, members: Collection[int]) -> set[int]:
    """The places that any of them has blocked."""
    rows = await db.all(f"SELECT place_id FROM blocks WHERE member_id {AMONG}", json.dumps(list(members)))
    return {place for (place,) in rows}


async def link_yelp(db: Database, member: int, yelp_id: str, now: datetime) -> None:
    try:
        async with db.transaction() as tx:
            await enrol(tx, now, member)
            await tx.execute("UPDATE members SET yelp_id = ? WHERE id = ?", (yelp_id, member))
    except sqlite3.IntegrityError:
        raise DinecastError(
            "Another member has linked that Yelp account. If it is yours, ask the operator to release it."
        ) from None


async def unlink_yelp(db: Database, member: int) -> None:
    await db.write("UPDATE members SET yelp_id = NULL WHERE id = ?", member)


async def release_yelp(db: Database, yelp_id: str) -> bool:
    """Whether anyone held it."""
    return bool(await db.write("UPDATE members SET yelp_id = NULL WHERE yelp_id = ? RETURNING id", yelp_id))


async def diners(db: Database, members: Collection[int], seen_by: int | None = None) -> dict[int, Diner]:
    """These people as they are now. One that the store does not know is a newcomer.

    With `seen_by`, only those of their friends' ratings count that this server may see.
    """
    ids = json.dumps(list(members))
    friends: dict[int, list[int]] = defaultdict(list)
    for member, friend in await db.all(f"SELECT * FROM friendships WHERE member_id {AMONG}", ids):
        friends[member].append(friend)

    stars = await latest_stars.of(db, set().union(*friends.values()), seen_by)
    stars |= await latest_stars.of(db, members)

    notes: dict[int, dict[int, str]] = defaultdict(dict)
    sql = f"""SELECT member_id, place_id, note, max(rated_at) AS at FROM visits
              WHERE member_id {AMONG} AND note IS NOT NULL GROUP BY member_id, place_id ORDER BY at"""
    for member, place, note, _ in await db.all(sql, ids):
        notes[member][place] = note

    return dict.fromkeys(members, Diner()) | {
        member: Diner(
            ratings=stars.get(member, {}),
            friends=tuple(stars.get(friend, {}) for friend in friends[member]),
            alias=yelp_id and f"yelp:{yelp_id}",
            liked_cuisines=frozenset(json.loads(cuisines)),
            notes=notes[member],
        )
        for member, yelp_id, cuisines in await db.all(
            f"SELECT id, yelp_id, cuisines FROM members WHERE id {AMONG}", ids
        )
    }


async def all_diners(db: Database) -> dict[int, Diner]:
    return await diners(db, [member for (member,) in await db.all("SELECT id FROM members")])


async def training_diners(db: Database) -> dict[int, Diner]:
    """Members with nothing but the stars that a model may learn from, and their dates."""
    stars: dict[int, dict[int, float]] = defaultdict(dict)
    days: dict[int, dict[int, date]] = defaultdict(dict)
    for member, place, given, at in await db.all("SELECT * FROM training_ratings ORDER BY rated_at"):
        stars[member][place], days[member][place] = given, datetime.fromisoformat(at).date()
    return {member: Diner(given, rated_on=days[member]) for member, given in stars.items()}


async def all_friendships(db: Database) -> tuple[tuple[int, int], ...]:
    rows = await db.all("SELECT * FROM friendships WHERE member_id < friend_id")
    return tuple((member, friend) for member, friend in rows)
