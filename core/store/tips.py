"""Members' tips for their friends."""

import json
import sqlite3
from collections.abc import Collection, Sequence
from datetime import datetime

from core.diner import Tip
from core.store.database import AMONG, Database
from core.store.members import enrol, seen_by_server


async def seen_by(
    db: Database, readers: Collection[int], server: int | None, places: Collection[int] | None, private: bool
) -> list[Tip]:
    """Return the tips of these members and of their friends, newest first.

    A server shows no tip that was written in another, and its channels only those that it may see.
    """
    return list(map(_tip, await _seen(db, "*", readers, server, places, private)))


async def words_seen_by(
    db: Database, reader: int, server: int | None, private: bool
) -> list[tuple[int, str, int]]:
    """As `seen_by`, with only the place, the words and the writer, which is quicker for a search of all."""
    rows = await _seen(db, "place_id, words, member_id", [reader], server, None, private)
    return [(place, words, writer) for place, words, writer in rows]


async def _seen(
    db: Database,
    columns: str,
    readers: Collection[int],
    server: int | None,
    places: Collection[int] | None,
    private: bool,
) -> list[sqlite3.Row]:
    return await db.all(
        f"""WITH readers AS (SELECT value FROM json_each(?2))
            SELECT {columns} FROM tips
            WHERE member_id IN (
                    SELECT value FROM readers
                    UNION SELECT friend_id FROM friendships WHERE member_id IN readers
                )
                AND coalesce(server_id = ?1, TRUE)
                AND (?3 OR (?1 IS NOT NULL AND {seen_by_server("tips")}))
                AND (?4 IS NULL OR place_id IN (SELECT value FROM json_each(?4)))
            ORDER BY written_at DESC, member_id""",
        *(server, json.dumps(list(readers)), private, None if places is None else json.dumps(list(places))),
    )


async def of(db: Database, member: int) -> list[Tip]:
    """Return the member's own tips, wherever they were written, newest first."""
    rows = await db.all("SELECT * FROM tips WHERE member_id = ? ORDER BY written_at DESC", member)
    return list(map(_tip, rows))


async def any_unseen(db: Database, member: int, server: int) -> bool:
    """Say whether the member's friends have tips for this server that its channels may not see."""
    sql = f"""SELECT 1 FROM friendships JOIN tips ON tips.member_id = friend_id
              WHERE friendships.member_id = ?2 AND coalesce(server_id = ?1, TRUE)
                  AND NOT {seen_by_server("tips")} LIMIT 1"""
    return bool(await db.all(sql, server, member))


async def save(db: Database, member: int, places: Collection[int], tip: Tip | None, now: datetime) -> None:
    """Replace the member's tips on these entries of one place with this tip, or with none."""
    await save_all(db, member, places, [tip] if tip else [], now)


async def save_all(
    db: Database, member: int, places: Collection[int], tips: Sequence[Tip], now: datetime
) -> None:
    """Replace the member's tips on these places with the given ones."""
    async with db.transaction() as tx:
        await enrol(tx, now, member)
        sql = f"DELETE FROM tips WHERE member_id = ? AND place_id {AMONG}"
        await tx.execute(sql, (member, json.dumps(list(places))))
        await tx.executemany(
            "INSERT OR REPLACE INTO tips VALUES (?, ?, ?, ?, ?, ?)",
            [(member, tip.place, tip.words, tip.written_at, tip.server, tip.public_in) for tip in tips],
        )


def _tip(row: sqlite3.Row) -> Tip:
    member, place, words, written_at, server, public_in = row
    return Tip(member, place, words, datetime.fromisoformat(written_at), server, public_in)
