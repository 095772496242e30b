"""What each member's next line in a channel may refer to."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum, auto

from core.store.database import Database
from core.store.members import enrol


class Kind(StrEnum):
    LIST = auto()
    PLACE = auto()
    QUESTION = auto()
    TOPIC = auto()
    UNDO = auto()  # a member has one in all channels together


@dataclass(frozen=True)
class Row:
    channel: int
    content: str
    private: bool
    made_at: datetime


async def update(
    db: Database, member: int, channel: int, contents: Mapping[Kind, str | None], private: bool, now: datetime
) -> None:
    """Replace the member's rows of these kinds. A content of None only deletes."""
    async with db.transaction() as tx:
        await tx.executemany(
            "DELETE FROM conversations WHERE member_id = ? AND kind = ? AND (channel_id = ? OR ?)",
            [(member, kind, channel, kind is Kind.UNDO) for kind in contents],
        )
        if rows := [(member, channel, kind, text, private, now) for kind, text in contents.items() if text]:
            await enrol(tx, now, member)
            await tx.executemany("INSERT INTO conversations VALUES (?, ?, ?, ?, ?, ?)", rows)


async def own(db: Database, member: int, channel: int | None, kind: Kind, since: datetime) -> Row | None:
    """Return the member's row in a channel, or with None in any."""
    return await _newest(
        db, "member_id = ? AND channel_id = coalesce(?, channel_id)", kind, since, member, channel
    )


async def public(db: Database, channel: int, kind: Kind, since: datetime) -> Row | None:
    """Return anyone's newest row of something that the channel saw."""
    return await _newest(db, "channel_id = ? AND NOT private", kind, since, channel)


async def sweep(db: Database, before: datetime) -> None:
    await db.write("DELETE FROM conversations WHERE made_at < ?", before)


async def _newest(db: Database, where: str, kind: Kind, since: datetime, *values: int | None) -> Row | None:
    row = await db.one(
        f"""SELECT channel_id, content, private, made_at FROM conversations
            WHERE kind = ? AND made_at >= ? AND {where} ORDER BY made_at DESC LIMIT 1""",
        *(kind, since, *values),
    )
    return Row(row[0], row[1], bool(row[2]), datetime.fromisoformat(row[3])) if row else None
