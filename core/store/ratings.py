"""Members' stars and notes."""

import json
import sqlite3
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from core.store import memos
from core.store.database import AMONG, Database, Transaction
from core.store.members import enrol


@dataclass(frozen=True)
class Rating:
    place: int
    stars: float
    rated_at: datetime
    note: str | None = None


async def record(db: Database, member: int, rating: Rating) -> Rating | None:
    """Give back the rating that this one replaces."""
    async with db.transaction() as tx:
        await enrol(tx, rating.rated_at, member)
        before = await tx.execute_fetchall(
            "SELECT * FROM ratings WHERE member_id = ? AND place_id = ?", (member, rating.place)
        )
        await _save(tx, member, [rating])
    return next(map(_rating, before), None)


async def record_all(db: Database, member: int, ratings: Sequence[Rating], now: datetime) -> None:
    async with db.transaction() as tx:
        await enrol(tx, now, member)
        await _save(tx, member, ratings)


async def undo(db: Database, member: int, rating: Rating, before: Rating | None) -> bool:
    """Put back what `rating` replaced, unless it has been replaced in its turn."""
    async with db.transaction() as tx:
        removed = await tx.execute_fetchall(
            "DELETE FROM ratings WHERE (member_id, place_id, stars, rated_at) = (?, ?, ?, ?) RETURNING 1",
            (member, rating.place, rating.stars, rating.rated_at),
        )
        if removed and before:
            await _save(tx, member, [before])
    return bool(removed)


async def remove(db: Database, member: int, place: int) -> None:
    await db.write("DELETE FROM ratings WHERE member_id = ? AND place_id = ?", member, place)


async def history(db: Database, member: int) -> list[Rating]:
    """Newest first."""
    rows = await db.all("SELECT * FROM ratings WHERE member_id = ? ORDER BY rated_at DESC, place_id", member)
    return [_rating(row) for row in rows]


async def by_friends(db: Database, member: int) -> dict[int, dict[int, float]]:
    """Stars by place id, oldest first, for each accepted friend who has given any."""
    given: dict[int, dict[int, float]] = {}
    for friend, place, stars in await db.all(
        """SELECT friend_id, place_id, stars FROM friendships JOIN ratings ON ratings.member_id = friend_id
           WHERE friendships.member_id = ? ORDER BY rated_at""",
        member,
    ):
        given.setdefault(friend, {})[place] = stars
    return given


async def of_places(db: Database, places: Sequence[int]) -> list[float]:
    """Members' stars, with no word of whose they are."""
    rows = await db.all(f"SELECT stars FROM ratings WHERE place_id {AMONG}", json.dumps(places))
    return [stars for (stars,) in rows]


async def _save(tx: Transaction, member: int, ratings: Sequence[Rating]) -> None:
    await tx.executemany(
        """INSERT INTO ratings VALUES (?, ?, ?, ?, ?) ON CONFLICT DO UPDATE
           SET stars = excluded.stars, note = coalesce(excluded.note, note), rated_at = excluded.rated_at""",
        [(member, rating.place, rating.stars, rating.note, rating.rated_at) for rating in ratings],
    )
    await memos.add(tx, memos.RATINGS_GIVEN, len(ratings))


def _rating(row: sqlite3.Row) -> Rating:
    return Rating(row["place_id"], row["stars"], datetime.fromisoformat(row["rated_at"]), row["note"])
