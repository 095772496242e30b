"""Members' visits, with their stars and notes, and the ratings that their latest visits amount to."""

import json
import sqlite3
from collections.abc import Collection, Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from core.diner import Rating, Ratings, Visit
from core.store import kv, latest_stars
from core.store.database import AMONG, Database, Transaction
from core.store.members import enrol, seen_by_server


async def record(db: Database, member: int, rating: Rating) -> None:
    await record_all(db, member, [rating], rating.rated_at)


async def record_all(db: Database, member: int, ratings: Sequence[Rating], now: datetime) -> None:
    """Add a visit for each rating."""
    await exchange(db, member, [], ratings, now)


async def exchange(
    db: Database, member: int, old: Sequence[Rating], new: Sequence[Rating], now: datetime
) -> bool:
    """Replace the `old` visits with the `new` ones. Change nothing, and say so, if an old one has changed."""
    async with db.transaction() as tx:
        await enrol(tx, now, member)
        keys = [(member, rating.place, rating.rated_at, rating.stars) for rating in old]
        where = "FROM visits WHERE (member_id, place_id, rated_at, stars) = (?, ?, ?, ?)"
        for key in keys:
            if not await tx.execute_fetchall(f"SELECT 1 {where}", key):
                return False
        await tx.executemany(f"DELETE {where}", keys)
        await _insert(tx, member, new)
    return True


async def remove(db: Database, member: int, places: Sequence[int]) -> list[Rating]:
    """Remove every visit to these places, and give back what was removed."""
    sql = f"DELETE FROM visits WHERE member_id = ? AND place_id {AMONG} RETURNING *"
    return [_rating(row) for row in await db.write(sql, member, json.dumps(places))]


async def put_back(db: Database, member: int, removed: Sequence[Rating]) -> bool:
    """Undo `remove`, unless they have rated one of those places again."""
    async with db.transaction() as tx:
        sql = f"SELECT 1 FROM visits WHERE member_id = ? AND place_id {AMONG}"
        if await tx.execute_fetchall(sql, (member, json.dumps([rating.place for rating in removed]))):
            return False
        await _insert(tx, member, removed)
    return True


async def history(db: Database, member: int) -> list[Rating]:
    """Return the member's latest visit to each place, newest first."""
    sql = "SELECT * FROM visits WHERE member_id = ? AND latest ORDER BY rated_at DESC, place_id"
    return [_rating(row) for row in await db.all(sql, member)]


async def visits(db: Database, member: int, places: Collection[int] | None = None) -> list[Visit]:
    """Return the member's visits to these places, or to any, newest first."""
    rows = await db.all(
        f"""SELECT *, iif(pick_id, (
                SELECT json_group_array(came.member_id) FROM attendees AS came
                WHERE came.pick_id = visits.pick_id AND standing = 'going' AND came.member_id != ?1
            ), NULL) AS company
            FROM visits WHERE member_id = ?1 AND {"?2 IS NULL" if places is None else f"place_id {AMONG}"}
            ORDER BY +rated_at DESC, place_id""",
        member,
        None if places is None else json.dumps(list(places)),
    )
    return [Visit(_rating(row), tuple(json.loads(row["company"])) if row["company"] else ()) for row in rows]


async def friends_stars(
    db: Database, member: int, places: Collection[int], seen_by: int | None
) -> dict[int, float]:
    """Return the stars that each friend last gave these entries of one place, as this server knows them."""
    rows = await db.all(
        f"""SELECT friend_id, stars, max(rated_at)
            FROM friendships CROSS JOIN visits ON visits.member_id = friend_id
            WHERE (?1 IS NULL OR {seen_by_server("visits")})
                AND friendships.member_id = ?2 AND place_id {AMONG}
            GROUP BY friend_id""",
        *(seen_by, member, json.dumps(list(places))),
    )
    return {friend: stars for friend, stars, _ in rows}


async def by_friends(db: Database, member: int, seen_by: int | None = None) -> dict[int, Ratings]:
    """Return the ratings of each accepted friend who has given any that `seen_by` may see."""
    friends = await db.all("SELECT friend_id FROM friendships WHERE member_id = ?", member)
    given = await latest_stars.of(db, [friend for (friend,) in friends], seen_by)
    return {friend: stars for friend, stars in given.items() if stars}


async def of_places(db: Database, places: Sequence[int], seen_by: int | None) -> list[float]:
    """Return the last stars that this server has seen each member give these entries of one place."""
    sql = f"""SELECT stars, max(rated_at) FROM visits
              WHERE ?1 IS NOT NULL AND {seen_by_server("visits")} AND place_id {AMONG} GROUP BY member_id"""
    return [stars for stars, _ in await db.all(sql, seen_by, json.dumps(places))]


async def _insert(tx: Transaction, member: int, ratings: Sequence[Rating]) -> None:
    places = json.dumps([rating.place for rating in ratings])
    sql = f"SELECT place_id, rated_at FROM visits WHERE member_id = ? AND place_id {AMONG}"
    taken = {
        (place, datetime.fromisoformat(at)) for place, at in await tx.execute_fetchall(sql, (member, places))
    }
    rows = []
    for r in ratings:
        while (r.place, r.rated_at) in taken:  # such as lunch and dinner, in a sheet that has only the day
            r = replace(r, rated_at=r.rated_at + timedelta(microseconds=1))
        taken.add((r.place, r.rated_at))
        rows.append((member, r.place, r.rated_at, r.stars, r.public_in, r.dated, r.given_at, r.pick, r.note))
    await tx.executemany(
        """INSERT INTO visits (
               member_id, place_id, rated_at, stars, public_in, dated, given_at, pick_id, note
           ) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)""",
        rows,
    )
    [(shares,)] = await tx.execute_fetchall("SELECT min(shared) FROM sharing WHERE member_id = ?", (member,))
    await kv.add(tx, kv.RATINGS_GIVEN, sum(bool(shares or rating.public_in) for rating in ratings))


def _rating(row: sqlite3.Row) -> Rating:
    return Rating(
        row["place_id"],
        row["stars"],
        datetime.fromisoformat(row["rated_at"]),
        row["note"],
        row["public_in"],
        bool(row["dated"]),
        row["given_at"] and datetime.fromisoformat(row["given_at"]),
        row["pick_id"],
    )
