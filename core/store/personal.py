"""Everything held on one person: reading it all, and erasing it for good."""

import asyncio
import hashlib
import json
import logging
import re
import sqlite3
from datetime import datetime
from typing import Any

from core.files.folder import DataFolder
from core.files.versioned_dir import fsync
from core.store import kv, latest_stars
from core.store.database import AMONG, Database

log = logging.getLogger(__name__)

# Their other rows go by cascade. Another member's button that names them always carries their id.
ERASE = (
    "DELETE FROM drafts WHERE instr(content, :member)",
    "DELETE FROM members WHERE id = :member",
)
# Even with secure_delete, a deleted row's key can stay in an inner page, and the whole row in the log.
COMPACT = ("VACUUM", "PRAGMA wal_checkpoint(TRUNCATE)")

_NAME = "(SELECT name FROM listings WHERE listings.place_id = {}.place_id) AS place"
_HELD = {
    "members": "SELECT * FROM members WHERE id = ?",
    "ratings": f"""SELECT {_NAME.format("ratings")}, stars, note, rated_at, public_in FROM ratings
                   WHERE member_id = ?""",
    "visits": f"""SELECT {_NAME.format("visits")}, stars, note, rated_at, dated, given_at, public_in, pick_id
                  FROM visits WHERE member_id = ? ORDER BY rated_at""",
    "tips": f"""SELECT {_NAME.format("tips")}, words, written_at, server_id, public_in FROM tips
                WHERE member_id = ?""",
    "blocks": f"SELECT {_NAME.format('blocks')} FROM blocks WHERE member_id = ?",
    "additions": f"SELECT {_NAME.format('additions')} FROM additions WHERE member_id = ?",
    "offers": """SELECT member_id AS offered_by, friend_id AS offered_to FROM offers
                 WHERE ? IN (member_id, friend_id)""",
    "circles": "SELECT circle, joined_at FROM circles WHERE member_id = ?",
    "picks": f"""SELECT id, server_id, meal_at, stage, {_NAME.format("picks")} FROM picks
                 WHERE organiser_id = ?""",
    "attendees": f"""SELECT pick_id, meal_at, {_NAME.format("picks")}, standing, vetoed, best, expected, late,
                         budget_lifted, days, can_make, booked_for
                     FROM attendees JOIN picks ON id = pick_id WHERE member_id = ?""",
    "approvals": f"SELECT pick_id, {_NAME.format('approvals')} FROM approvals WHERE member_id = ?",
    "wants": f"SELECT {_NAME.format('wants')}, added_at, public_in FROM wants WHERE member_id = ?",
    "repeats": "SELECT id, server_id, schedule, filters FROM repeats WHERE organiser_id = ?",
    "regulars": "SELECT repeat_id FROM regulars WHERE member_id = ?",
    "sharing": "SELECT server_id, shared FROM sharing WHERE member_id = ?",
    "drafts": "SELECT content, made_at FROM drafts WHERE member_id = ?",
    "conversations": "SELECT channel_id, kind, content, made_at FROM conversations WHERE member_id = ?",
}
_DISCORD_ID = re.compile(r"\b[0-9]{17,19}\b")
_LEDGER_LINE = re.compile(r"([0-9a-f]{64}) (\S+\+00:00)\n")


async def everything(db: Database, member: int) -> dict[str, list[dict[str, Any]]]:
    """Their rows of every table."""
    return {table: [dict(row) for row in await db.all(sql, member)] for table, sql in _HELD.items()}


async def notes(db: Database, member: int) -> list[str]:
    """Return the words of their notes and tips."""
    rows = await db.all(
        """SELECT note FROM visits WHERE member_id = ?1 AND note IS NOT NULL
           UNION SELECT words FROM tips WHERE member_id = ?1""",
        member,
    )
    return [note for (note,) in rows]


async def erase(db: Database, folder: DataFolder, member: int, now: datetime) -> bool:
    """Remove them from the store. False if its files could not then be compacted.

    The ledger is written first. It holds a hash and a time, and undoes the return of any older copy.
    """

    def write_ledger() -> None:
        with folder.forgotten.open("a", encoding="ascii") as ledger:
            ledger.write(f"{_hashed(member)} {now.isoformat()}\n")
        fsync(folder.forgotten)

    await asyncio.to_thread(write_ledger)
    await _delete(db, [member])
    return await _compact(db)


async def erase_forgotten(db: Database, folder: DataFolder) -> None:
    """Erase again whoever a restored store has brought back. Someone who joined anew afterwards stays."""
    if not folder.forgotten.exists():
        return
    lines = _LEDGER_LINE.findall(await asyncio.to_thread(folder.forgotten.read_text, "ascii"))
    forgotten = {hashed: datetime.fromisoformat(time) for hashed, time in lines}

    def forgotten_since(member: int, written_at: str) -> bool:
        time = forgotten.get(_hashed(member))
        return time is not None and datetime.fromisoformat(written_at) <= time

    members = await db.all("SELECT id, joined_at FROM members")
    returned = [member for member, joined_at in members if forgotten_since(member, joined_at)]
    # A button can name someone who never became a member.
    stale = [
        draft
        for draft, content, made_at in await db.all("SELECT id, content, made_at FROM drafts")
        if any(forgotten_since(int(named), made_at) for named in _DISCORD_ID.findall(content))
    ]
    if returned or stale:
        await db.write(f"DELETE FROM drafts WHERE id {AMONG}", json.dumps(stale))
        await _delete(db, returned)
        await _compact(db)


async def _delete(db: Database, members: list[int]) -> None:
    async with db.transaction() as tx:
        for statement in ERASE:
            await tx.executemany(statement, [{"member": member} for member in members])
        await kv.add(tx, kv.MEMBERS_FORGOTTEN, len(members))
    latest_stars.clear(db)


async def _compact(db: Database) -> bool:
    rebuild, empty_log = COMPACT
    try:
        await db.write(rebuild)
        [(busy, _, _)] = await db.write(empty_log)
    except sqlite3.OperationalError as error:
        log.warning("Could not compact the store: %s", error)
        return False
    return not busy


def _hashed(member: int) -> str:
    return hashlib.sha256(f"dinecast member {member}".encode()).hexdigest()
