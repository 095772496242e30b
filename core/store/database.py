"""Connections, transactions and migrations."""

import asyncio
import sqlite3
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from datetime import UTC, datetime
from importlib.resources import files
from pathlib import Path
from typing import Any

import aiosqlite

from core.errors import DinecastError
from core.files.folder import DataFolder

Transaction = aiosqlite.Connection
AMONG = "IN (SELECT value FROM json_each(?))"  # takes `json.dumps` of a list of any length
BUSY_TIMEOUT_S = 30  # how long a write waits for another process's

# One width and one zone, so that times compare as text.
sqlite3.register_adapter(datetime, lambda time: time.astimezone(UTC).isoformat(timespec="microseconds"))


class Database:
    """The store. Coroutines on one connection would share a transaction, so writers take turns on one
    connection, and readers use another, where they see only what is committed."""

    def __init__(self, reader: aiosqlite.Connection, writer: aiosqlite.Connection) -> None:
        self._reader, self._writer = reader, writer
        self._turn = asyncio.Lock()

    async def all(self, sql: str, *values: Any) -> list[sqlite3.Row]:
        return list(await self._reader.execute_fetchall(sql, values))

    async def named(self, sql: str, values: Mapping[str, Any]) -> list[sqlite3.Row]:
        """Read with parameters such as `:member`, of which the statement need not use all."""
        return list(await self._reader.execute_fetchall(sql, dict(values)))

    async def one(self, sql: str, *values: Any) -> sqlite3.Row | None:
        return next(iter(await self.all(sql, *values)), None)

    async def write(self, sql: str, *values: Any) -> list[sqlite3.Row]:
        """Run one statement as a transaction of its own, and give back its RETURNING rows."""
        async with self._turn:
            return list(await self._writer.execute_fetchall(sql, values))

    @asynccontextmanager
    async def transaction(self) -> AsyncIterator[Transaction]:
        async with self._turn:
            try:
                await self._writer.execute("BEGIN IMMEDIATE")
                yield self._writer
                await self._writer.commit()
            except BaseException:
                await self._writer.rollback()
                raise


@asynccontextmanager
async def open_database(folder: DataFolder) -> AsyncIterator[Database]:
    """Open the folder's store, making it or bringing it up to date first."""
    folder.root.mkdir(mode=0o700, parents=True, exist_ok=True)
    folder.store.touch(mode=0o600)
    async with AsyncExitStack() as stack:
        try:
            writer = await stack.enter_async_context(connect(folder.store))
            await _migrate(writer, folder, migrations())
            reader = await stack.enter_async_context(connect(folder.store))
        except sqlite3.DatabaseError as error:
            raise DinecastError(f"The store at {folder.store} cannot be opened: {error}.") from error
        yield Database(reader, writer)


@asynccontextmanager
async def connect(path: Path) -> AsyncIterator[aiosqlite.Connection]:
    # A cursor that is collected on the loop's thread resets its statement. Were statements cached and so
    # shared, that could be the one which aiosqlite's thread is running.
    opening = aiosqlite.connect(path, isolation_level=None, timeout=BUSY_TIMEOUT_S, cached_statements=0)
    async with opening as connection:
        connection.row_factory = sqlite3.Row
        # secure_delete: what a member takes back does not linger in free pages.
        await connection.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON"
        )
        yield connection


def migrations() -> list[str]:
    """Each migration's SQL. The store's format version is the number of them that it has had."""
    scripts = sorted((file for file in files("migrations").iterdir() if file.name.endswith(".sql")), key=str)
    return [script.read_text("utf-8") for script in scripts]


async def _migrate(connection: aiosqlite.Connection, folder: DataFolder, scripts: Sequence[str]) -> None:
    [(version,)] = await connection.execute_fetchall("PRAGMA user_version")
    if version > len(scripts):
        raise DinecastError(
            f"The store at {folder.store} has format {version}, and this Dinecast reads up to "
            f"{len(scripts)}. Upgrade Dinecast, or restore an older backup."
        )
    if 0 < version < len(scripts):
        folder.backups.mkdir(mode=0o700, exist_ok=True)
        copy = folder.backups / f"before-format-{version + 1}.sqlite3"
        copy.unlink(missing_ok=True)
        await connection.execute("VACUUM INTO ?", (str(copy),))
    for number, script in enumerate(scripts[version:], version + 1):
        await connection.executescript(f"BEGIN IMMEDIATE; {script}; PRAGMA user_version = {number}; COMMIT")
