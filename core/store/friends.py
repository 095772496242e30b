"""Friendship, which is an offer from each side."""

from datetime import datetime, timedelta

from core.diner import Friends
from core.errors import DinecastError
from core.store.database import Database
from core.store.members import enrol

MAX_OFFERS = 500
MAX_CIRCLE = 50
CIRCLE_LASTS = timedelta(hours=24)


async def of(db: Database, member: int) -> Friends:
    offers = await db.all("SELECT * FROM offers WHERE member_id = ? OR friend_id = ?", member, member)
    made = frozenset(to for by, to in offers if by == member)
    received = frozenset(by for by, to in offers if to == member)
    return Friends(accepted=made & received, asked=made - received, asking=received - made)


async def offer(db: Database, member: int, friend: int, now: datetime) -> None:
    async with db.transaction() as tx:
        await enrol(tx, now, member, friend)
        await tx.execute("INSERT OR IGNORE INTO offers VALUES (?, ?)", (member, friend))
        [(made,)] = await tx.execute_fetchall("SELECT count(*) FROM offers WHERE member_id = ?", (member,))
        if made > MAX_OFFERS:
            raise DinecastError(f"You can have {MAX_OFFERS} friends and open requests. Remove some first.")


async def accept(db: Database, member: int, asker: int) -> bool:
    """Whether the request still stood."""
    sql = """INSERT OR REPLACE INTO offers SELECT friend_id, member_id FROM offers
             WHERE member_id = ? AND friend_id = ? RETURNING 1"""
    return bool(await db.write(sql, asker, member))


async def take_back(db: Database, member: int, friend: int) -> None:
    await db.write("DELETE FROM offers WHERE member_id = ? AND friend_id = ?", member, friend)


async def part(db: Database, member: int, other: int) -> None:
    """End a friendship, or a request in either direction."""
    sql = "DELETE FROM offers WHERE (member_id, friend_id) IN (VALUES (?, ?), (?, ?))"
    await db.write(sql, member, other, other, member)


async def join_circle(db: Database, circle: str, member: int, now: datetime) -> list[int]:
    """Befriend everyone who joined before, and give back who is in.

    Joining twice does nothing, so it cannot undo another's `friend remove`.
    """
    async with db.transaction() as tx:
        rows = await tx.execute_fetchall(
            "SELECT member_id FROM circles WHERE circle = ? ORDER BY rowid", (circle,)
        )
        earlier = [other for (other,) in rows]
        if member in earlier:
            return earlier
        if len(earlier) >= MAX_CIRCLE:
            raise DinecastError(f"A circle holds {MAX_CIRCLE} people, and this one is full.")
        await enrol(tx, now, member)
        await tx.execute("INSERT INTO circles VALUES (?, ?, ?)", (circle, member, now))
        pairs = [pair for other in earlier for pair in ((member, other), (other, member))]
        await tx.executemany("INSERT OR IGNORE INTO offers VALUES (?, ?)", pairs)
    return [*earlier, member]


async def sweep_circles(db: Database, before: datetime) -> None:
    await db.write("DELETE FROM circles WHERE joined_at < ?", before)
