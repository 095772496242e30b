"""Copies of the store. It alone cannot be rebuilt: a corpus is imported again, and a model retrained."""

import os
import sqlite3
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

from core.errors import DinecastError
from core.files.folder import DataFolder
from core.files.versioned_dir import fsync
from core.store.database import BUSY_TIMEOUT_S, Database

# Formats 7 to 9 have this table's key columns last, so SQLite 3.40 reports NULLs in it that are not there.
_FALSE_ALARM, _FALSE_ALARM_FORMATS = "NULL value in landmarks.", range(7, 10)
_EVERY_PROBLEM = 2**31 - 1
# Any other error, such as a lock or a full disk, says nothing about the file's content.
_BAD_CONTENT = {sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR}


class DamagedStoreError(DinecastError):
    """The file is corrupt, or is not a Dinecast store."""


@dataclass(frozen=True)
class CarryOver:
    """What a store hands on to the backup that replaces it."""

    corpus_folders: dict[str, str] = field(default_factory=dict)
    """By source."""
    last_ids: dict[str, int] = field(default_factory=dict)
    """The highest id that each table has given out."""


def copy_store(source: Path, target: Path) -> None:
    """Copy a store consistently, even while the bot writes. `target` is replaced in one transaction."""
    target.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    target.touch(mode=0o600)
    with closing(_open(source)) as original, closing(_open(target)) as copy:
        original.backup(copy)
    fsync(target)


def with_journals(store: Path) -> list[Path]:
    """The store, and then the files that SQLite may keep beside it."""
    return [store.with_name(store.name + suffix) for suffix in ("", "-wal", "-shm", "-journal")]


def note_written_elsewhere(folder: DataFolder, backup: Path) -> None:
    """List a backup that lies outside the data folder, so that a member can be erased from it."""
    folder.backups_elsewhere.touch(mode=0o600)
    with folder.backups_elsewhere.open("ab") as listed:
        listed.write(os.fsencode(backup.resolve()) + b"\n")
    fsync(folder.backups_elsewhere)


def written_elsewhere(folder: DataFolder) -> list[Path]:
    if not folder.backups_elsewhere.exists():
        return []
    return [Path(os.fsdecode(line)) for line in folder.backups_elsewhere.read_bytes().splitlines() if line]


def check(store: Path) -> int:
    """Return a store's format, or raise `DamagedStoreError` if the file is not a whole store."""
    if not store.is_file():
        raise DinecastError(f"There is no store at {store}.")
    try:
        with closing(_open(store)) as connection:
            [(version,)] = connection.execute("PRAGMA user_version")
            for (problem,) in connection.execute(f"PRAGMA quick_check({_EVERY_PROBLEM})"):
                false_alarm = version in _FALSE_ALARM_FORMATS and problem.startswith(_FALSE_ALARM)
                if problem != "ok" and not false_alarm:
                    raise DamagedStoreError(f"{store} is damaged: {problem[:300]}")
            connection.execute("SELECT 1 FROM places, listings, imports LIMIT 0")
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorcode & 0xFF in _BAD_CONTENT:  # the upper bits only refine the code
            raise DamagedStoreError(f"{store} is not a whole Dinecast store: {error}.") from error
        raise DinecastError(f"{store} cannot be read just now: {error}.") from error
    return int(version)


def read_carry_over(store: Path) -> CarryOver:
    """Read it from a store of any format, without migrating that store."""
    with closing(_open(store)) as connection:
        return CarryOver(
            dict(connection.execute("SELECT source, corpus FROM imports WHERE corpus IS NOT NULL")),
            dict(connection.execute("SELECT name, seq FROM sqlite_sequence")),
        )


async def point_at_corpus(db: Database, folder: DataFolder, latest: dict[str, str]) -> list[str]:
    """After a restore, replace each corpus folder that is gone with that source's latest.

    Gives back the sources that have none, and so need importing again.
    """
    lost = []
    for source, name in await db.all("SELECT source, corpus FROM imports WHERE corpus IS NOT NULL"):
        if not (folder.corpus / name).is_dir():
            await db.write("UPDATE imports SET corpus = ? WHERE source = ?", latest.get(source), source)
            lost += [] if source in latest else [source]
    return lost


async def skip_ids(db: Database, used: dict[str, int]) -> None:
    """Make each table's next id higher than any in `used`.

    Buttons in Discord outlive a restore, and must never come to mean another place, pick or draft.
    """
    own = {row["name"]: row["seq"] for row in await db.all("SELECT name, seq FROM sqlite_sequence")}
    async with db.transaction() as tx:
        for table, last in used.items():
            await tx.execute("DELETE FROM sqlite_sequence WHERE name = ?", (table,))
            await tx.execute(
                "INSERT INTO sqlite_sequence VALUES (?, ?)", (table, max(last, own.get(table, 0)))
            )


def _open(path: Path) -> sqlite3.Connection:
    return sqlite3.connect(path, timeout=BUSY_TIMEOUT_S)
