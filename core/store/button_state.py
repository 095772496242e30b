"""What a member's button will do, kept here where it is private or too long for the button."""

from datetime import datetime

from core.store.database import Database
from core.store.members import enrol


async def keep(db: Database, member: int, content: str, now: datetime) -> int:
    async with db.transaction() as tx:
        await enrol(tx, now, member)
        [(key,)] = await tx.execute_fetchall(
            "INSERT INTO drafts (member_id, content, made_at) VALUES (?, ?, ?) RETURNING id",
            (member, content, now),
        )
    return int(key)


async def read(db: Database, key: int, member: int) -> str | None:
    row = await db.one("SELECT content FROM drafts WHERE id = ? AND member_id = ?", key, member)
    return row["content"] if row else None


async def discard(db: Database, key: int) -> None:
    await db.write("DELETE FROM drafts WHERE id = ?", key)


async def sweep(db: Database, before: datetime) -> None:
    await db.write("DELETE FROM drafts WHERE made_at < ?", before)
