"""Everything held on one person: reading it all, and erasing it for good."""

import asyncio
import hashlib
import re
from datetime import datetime
from typing import Any

from core.folder import DataFolder
from core.shelf import flush
from core.store import memos
from core.store.database import Database, connect

_NAME = "(SELECT name FROM listings WHERE listings.place_id = {}.place_id) AS place"
_HELD = {
    "members": "SELECT id, joined_at, diets, budget, cuisines, within_km, yelp_id FROM members WHERE id = ?",
    "ratings": f"SELECT {_NAME.format('r')}, stars, note, rated_at FROM ratings AS r WHERE member_id = ?",
    "blocks": f"SELECT {_NAME.format('blocks')} FROM blocks WHERE member_id = ?",
    "offers": """SELECT member_id AS offered_by, friend_id AS offered_to FROM offers
                 WHERE ? IN (member_id, friend_id)""",
    "circles": "SELECT circle, joined_at FROM circles WHERE member_id = ?",
    "picks": f"""SELECT id, server_id, meal_at, stage, {_NAME.format("picks")} FROM picks
                 WHERE organiser_id = ?""",
    "attendees": f"""SELECT pick_id, meal_at, {_NAME.format("picks")}, standing, vetoed, best, expected
                     FROM attendees JOIN picks ON id = pick_id WHERE member_id = ?""",
    "approvals": f"SELECT pick_id, {_NAME.format('approvals')} FROM approvals WHERE member_id = ?",
    "drafts": "SELECT content, made_at FROM drafts WHERE member_id = ?",
}
_LEDGER_LINE = re.compile(r"([0-9a-f]{64}) (\S+\+00:00)\n")


async def everything(db: Database, member: int) -> dict[str, list[dict[str, Any]]]:
    """Their rows of every table."""
    return {table: [dict(row) for row in await db.all(sql, member)] for table, sql in _HELD.items()}


async def erase(db: Database, folder: DataFolder, member: int, now: datetime) -> None:
    """Remove them from the store and from the backups in the data folder.

    The ledger is written first. It holds a hash and a time, and undoes the return of any older copy.
    """

    def write_ledger() -> None:
        with folder.forgotten.open("a", encoding="ascii") as ledger:
            ledger.write(f"{_hashed(member)} {now.isoformat()}\n")
        flush(folder.forgotten)

    await asyncio.to_thread(write_ledger)
    await _delete(db, [member])
    for backup in await asyncio.to_thread(sorted, folder.backups.glob("*.sqlite3")):
        async with connect(backup) as copy:
            if await copy.execute_fetchall("SELECT 1 FROM sqlite_schema WHERE name = 'members'"):
                await copy.execute("DELETE FROM members WHERE id = ?", (member,))


async def honour_ledger(db: Database, folder: DataFolder) -> None:
    """Erase again whoever a restored store has brought back. Someone who joined anew afterwards stays."""
    if not folder.forgotten.exists():
        return
    lines = _LEDGER_LINE.findall(await asyncio.to_thread(folder.forgotten.read_text, "ascii"))
    forgotten = {hashed: datetime.fromisoformat(time) for hashed, time in lines}
    returned = [
        member
        for member, joined_at in await db.all("SELECT id, joined_at FROM members")
        if (time := forgotten.get(_hashed(member))) and datetime.fromisoformat(joined_at) <= time
    ]
    if returned:
        await _delete(db, returned)


async def _delete(db: Database, members: list[int]) -> None:
    async with db.transaction() as tx:
        await tx.executemany("DELETE FROM members WHERE id = ?", [(member,) for member in members])
        await memos.add(tx, memos.MEMBERS_FORGOTTEN, len(members))
    await db.write("PRAGMA wal_checkpoint(TRUNCATE)")  # or their rows would linger in the log


def _hashed(member: int) -> str:
    return hashlib.sha256(f"dinecast member {member}".encode()).hexdigest()
