import asyncio
import sqlite3
import stat
from contextlib import closing

import pytest

from core.errors import DinecastError
from core.store import database, kv
from core.store.database import migrations, open_database


def query(path, sql):
    with closing(sqlite3.connect(path)) as connection:
        return connection.execute(sql).fetchall()


async def test_a_new_store_has_every_migration_and_is_its_owners_alone(settings):
    async with open_database(settings.folder):
        modes = {stat.S_IMODE(file.stat().st_mode) for file in settings.data_dir.iterdir()}
    assert query(settings.folder.store, "PRAGMA user_version") == [(len(migrations()),)]
    assert modes == {0o600}


async def test_every_table_without_rowid_has_its_key_columns_first(settings):
    """With any other order, SQLite 3.40's integrity check calls a healthy store damaged."""
    async with open_database(settings.folder) as db:
        tables = await db.all("SELECT name FROM pragma_table_list WHERE wr")
        assert tables
        for (table,) in tables:
            in_key = [pk for (pk,) in await db.all("SELECT pk FROM pragma_table_info(?) ORDER BY cid", table)]
            assert in_key[: max(in_key)] == list(range(1, max(in_key) + 1)), table


async def test_a_failed_migration_leaves_the_store_as_it_was_and_a_backup_beside_it(settings, monkeypatch):
    async with open_database(settings.folder) as db:
        await kv.write(db, "kept", 1)
    scripts = migrations()
    monkeypatch.setattr(database, "migrations", lambda: [*scripts, "DROP TABLE memos; SELECT nonsense"])
    with pytest.raises(DinecastError, match="nonsense"):
        async with open_database(settings.folder):
            pass
    [backup] = settings.folder.backups.iterdir()
    for store in (settings.folder.store, backup):
        assert query(store, "SELECT * FROM memos") == [("kept", "1")]
        assert query(store, "PRAGMA user_version") == [(len(scripts),)]


async def test_a_store_from_a_newer_release_is_refused(settings):
    async with open_database(settings.folder) as db:
        await db.write("PRAGMA user_version = 999")
    with pytest.raises(DinecastError, match="Upgrade Dinecast"):
        async with open_database(settings.folder):
            pass


async def test_one_coroutines_failure_does_not_undo_anothers_write(settings):
    async def fail(db):
        async with db.transaction() as tx:
            await kv.add(tx, "lost", 1)
            assert await kv.read(db, "lost") is None
            raise ZeroDivisionError

    async with open_database(settings.folder) as db:
        failure, _ = await asyncio.gather(fail(db), kv.write(db, "kept", 1), return_exceptions=True)
        assert isinstance(failure, ZeroDivisionError)
        assert (await kv.read(db, "lost"), await kv.read(db, "kept")) == (None, 1)


async def test_cursors_that_are_dropped_late_do_not_break_the_same_statement(settings):
    sql = "INSERT INTO numbers VALUES (?)"
    async with open_database(settings.folder) as db, db.transaction() as tx:
        await tx.execute("CREATE TABLE numbers (n)")
        for _ in range(30):  # it is a race, which about one round in five would lose
            earlier = [await tx.executemany(sql, [(1,)]) for _ in range(200)]
            writing = asyncio.ensure_future(tx.executemany(sql, [(1,)] * 10_000))
            while earlier:
                await asyncio.sleep(0)
                earlier.pop()
            await writing
        [(written,)] = await tx.execute_fetchall("SELECT count(*) FROM numbers")
        assert written == 30 * 10_200
