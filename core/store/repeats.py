"""Repeating picks."""

import json
from dataclasses import replace
from datetime import datetime

from pydantic import TypeAdapter

from core.picks.schedule import Repeat, Schedule
from core.picks.state import Pick
from core.store import picks
from core.store.database import Database
from core.store.members import enrol

_SCHEDULE = TypeAdapter(Schedule)


async def create(db: Database, repeat: Repeat) -> Repeat:
    async with db.transaction() as tx:
        await enrol(tx, repeat.since, *repeat.regulars)
        [(repeat_id,)] = await tx.execute_fetchall(
            "INSERT INTO repeats VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id",
            (
                *(repeat.server, repeat.channel, repeat.organiser),
                _SCHEDULE.dump_json(repeat.schedule).decode(),
                picks.FILTERS.dump_json(repeat.filters).decode(),
                *(json.dumps(repeat.places), repeat.since, repeat.meal_at, repeat.opens_at),
            ),
        )
        await tx.executemany("INSERT INTO regulars VALUES (?, ?)", [(repeat_id, m) for m in repeat.regulars])
    return replace(repeat, id=repeat_id)


async def reschedule(db: Database, repeat: Repeat, posting: Pick | None = None) -> None:
    """In one transaction with the pick that it posts, so that no meal gets two picks, or none."""
    async with db.transaction() as tx:
        moved = await tx.execute_fetchall(
            "UPDATE repeats SET since = ?, meal_at = ?, opens_at = ? WHERE id = ? RETURNING id",
            (repeat.since, repeat.meal_at, repeat.opens_at, repeat.id),
        )
        if moved and posting:
            await picks.insert(tx, posting)


async def pause(db: Database, repeat_id: int) -> None:
    await db.write("UPDATE repeats SET opens_at = NULL WHERE id = ?", repeat_id)


async def delete(db: Database, repeat_id: int) -> None:
    await db.write("DELETE FROM repeats WHERE id = ?", repeat_id)


async def load(db: Database, repeat_id: int) -> Repeat | None:
    return next(iter(await _select(db, "id = ?", repeat_id)), None)


async def of_server(db: Database, server: int) -> list[Repeat]:
    return await _select(db, "server_id = ? ORDER BY id", server)


async def due(db: Database, now: datetime) -> list[Repeat]:
    return await _select(db, "opens_at <= ?", now)


async def next_due(db: Database, after: datetime) -> datetime | None:
    [(opens_at,)] = await db.all("SELECT min(opens_at) FROM repeats WHERE opens_at > ?", after)
    return datetime.fromisoformat(opens_at) if opens_at else None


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
            since=datetime.fromisoformat(row["since"]),
            meal_at=datetime.fromisoformat(row["meal_at"]),
            opens_at=row["opens_at"] and datetime.fromisoformat(row["opens_at"]),
        )
        for row in await db.all(sql, *values)
    ]
