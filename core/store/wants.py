"""Members' want-to-try lists."""

import json
from collections.abc import Collection
from datetime import datetime

from core.errors import DinecastError
from core.store.database import AMONG, Database
from core.store.members import enrol, seen_by_server

MAX_WANTS = 5000  # for each member

_SEEN_BY = seen_by_server("wants")


async def of(db: Database, people: Collection[int], seen_by: int | None) -> list[tuple[int, int]]:
    """Member and place, newest first, without the places that they have rated since.

    With `seen_by`, it is the lists as that server knows them, so a private rating takes nothing off.
    """
    rows = await db.all(
        f"""SELECT member_id, place_id FROM wants
            WHERE (?1 IS NULL OR {_SEEN_BY}) AND member_id {AMONG} AND NOT EXISTS (
                SELECT 1 FROM visits
                WHERE (visits.member_id, visits.place_id) = (wants.member_id, wants.place_id)
                AND coalesce(given_at, rated_at) >= added_at
                AND (?1 IS NULL OR {seen_by_server("visits")})
            )
            ORDER BY added_at DESC, place_id""",
        *(seen_by, json.dumps(list(people))),
    )
    return [(member, place) for member, place in rows]


async def add(
    db: Database, member: int, places: Collection[int], now: datetime, public_in: int | None
) -> None:
    async with db.transaction() as tx:
        await enrol(tx, now, member)
        await tx.executemany(
            "INSERT OR REPLACE INTO wants VALUES (?, ?, ?, ?)",
            [(member, place, now, public_in) for place in places],
        )
        [(count,)] = await tx.execute_fetchall("SELECT count(*) FROM wants WHERE member_id = ?", (member,))
        if count > MAX_WANTS:
            raise DinecastError(
                f"A want-to-try list holds {MAX_WANTS:,} places. Remove some with /want first."
            )


async def remove(db: Database, member: int, places: Collection[int]) -> None:
    await db.write(
        f"DELETE FROM wants WHERE member_id = ? AND place_id {AMONG}", member, json.dumps(list(places))
    )
