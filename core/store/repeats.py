"""Repeating picks."""

import json
from dataclasses import replace
from datetime import datetime

from pydantic import TypeAdapter

from core.picks.schedule import Repeat, RepeatStatus, Schedule
from core.picks.state import Pick
from core.store import picks
from core.store.database import AMONG, Database, Transaction
from core.store.members import enrol

_SCHEDULE = TypeAdapter(Schedule)


async def create(db: Database, repeat: Repeat) -> Repeat:
    async with db.transaction() as tx:
        await enrol(tx, repeat.since, *repeat.regulars)
        [(repeat_id,)] = await tx.execute_fetchall(
            """INSERT INTO repeats
                   (server_id, channel_id, organiser_id, schedule, filters, places, since, meal_at, opens_at)
               VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id""",
            (
                *(repeat.server, repeat.channel, repeat.organiser),
                _SCHEDULE.dump_json(repeat.schedule).decode(),
                picks.FILTERS.dump_json(repeat.filters).decode(),
                *(json.dumps(repeat.places), repeat.since, repeat.meal_at, repeat.opens_at),
            ),
        )
        await tx.executemany("INSERT INTO regulars VALUES (?, ?)", [(repeat_id, m) for m in repeat.regulars])
    return replace(repeat, id=repeat_id)


async def save(db: Database, repeat: Repeat) -> None:
    async with db.transaction() as tx:
        await _write(tx, repeat)


async def advance(db: Database, before: Repeat, after: Repeat, posting: Pick | None = None) -> None:
    """Save it with the pick that it posts, so that no meal gets two or none. A member's change wins."""
    async with db.transaction() as tx:
        if await load(db, before.id) == before:
            await _write(tx, after)
            if posting:
                await picks.insert(tx, posting)


async def pause(db: Database, repeat_id: int) -> bool:
    """Pause it, and tell whether it was running."""
    sql = """UPDATE repeats SET status = 'paused', opens_at = NULL
             WHERE id = ? AND status = 'running' RETURNING id"""
    return bool(await db.write(sql, repeat_id))


async def delete_ended(db: Database, server: int, before: datetime) -> None:
    sql = """DELETE FROM repeats WHERE server_id = ?
             AND (status = 'stopped' AND since < ?2 OR status = 'finished' AND meal_at < ?2)"""
    await db.write(sql, server, before)


async def load(db: Database, repeat_id: int) -> Repeat | None:
    return next(iter(await _select(db, "id = ?", repeat_id)), None)


async def of_server(db: Database, server: int) -> list[Repeat]:
    return await _select(db, "server_id = ? ORDER BY id", server)


async def with_status(db: Database, *statuses: RepeatStatus) -> list[Repeat]:
    return await _select(db, f"status {AMONG}", json.dumps(statuses))


async def due(db: Database, now: datetime) -> list[Repeat]:
    return await _select(db, "opens_at <= ?", now)


async def next_due(db: Database, after: datetime) -> datetime | None:
    [(opens_at,)] = await db.all("SELECT min(opens_at) FROM repeats WHERE opens_at > ?", after)
    return datetime.fromisoformat(opens_at) if opens_at else None


async def _write(tx: Transaction, repeat: Repeat) -> None:
    await tx.execute(
        """UPDATE repeats SET schedule = ?, status = ?, since = ?, meal_at = ?, opens_at = ?, last_meal_at = ?
           WHERE id = ?""",
        (
            *(_SCHEDULE.dump_json(repeat.schedule).decode(), repeat.status, repeat.since),
            *(repeat.meal_at, repeat.opens_at, repeat.last_meal_at, repeat.id),
        ),
    )


async def _select(db: Database, where: str, *values: object) -> list[Repeat]:
    sql = f"""SELECT *, (SELECT json_group_array(member_id) FROM regulars WHERE repeat_id = id) AS regulars
              FROM repeats WHERE {where}"""
    return [
        Repeat(
            id=row["id"],
            server=row["server_id"],
            channel=row["channel_id"],
            organiser=row["organiser_id"],
            schedule=_SCHEDULE.validate_json(row["schedule"]),
            filters=picks.FILTERS.validate_json(row["filters"]),
            places=tuple(json.loads(row["places"])),
            regulars=tuple(json.loads(row["regulars"])),
            status=RepeatStatus(row["status"]),
            since=datetime.fromisoformat(row["since"]),
            meal_at=datetime.fromisoformat(row["meal_at"]),
            opens_at=row["opens_at"] and datetime.fromisoformat(row["opens_at"]),
            last_meal_at=row["last_meal_at"] and datetime.fromisoformat(row["last_meal_at"]),
        )
        for row in await db.all(sql, *values)
    ]
