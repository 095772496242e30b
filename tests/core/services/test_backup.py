import asyncio
import sqlite3
from contextlib import closing
from datetime import UTC, datetime

import pytest

from core.errors import DinecastError
from core.places.landmarks import Landmark
from core.places.place import Details
from core.services.app import open_app
from core.services.backup import back_up, restore
from core.snapshot import take_snapshot
from core.store import backups, landmarks, listings, ratings
from core.store.database import migrations, open_database
from tests.support import sample_places
from tests.support.tiny_gpt import install_tiny_writer

NOW = datetime(2027, 3, 1, tzinfo=UTC)


def rate(settings, place):
    async def write():
        async with open_database(settings.folder) as db:
            await ratings.record(db, 7, ratings.Rating(place, 4, NOW))

    asyncio.run(write())


def rated(settings):
    return set(take_snapshot(settings.folder).whole_members[7].ratings)


@pytest.fixture
def backup(settings):
    asyncio.run(sample_places.install(settings))
    rate(settings, 1)
    backup = back_up(settings.folder)
    rate(settings, 2)
    return backup


def test_a_restore_can_itself_be_undone(settings, backup):
    restore(settings.folder, backup)
    assert rated(settings) == {1}
    restore(settings.folder, max(settings.folder.backups.glob("*.sqlite3")))
    assert rated(settings) == {1, 2}


def test_an_id_that_was_given_out_before_a_restore_is_not_given_again(settings, backup):
    async def add(name):
        async with open_database(settings.folder) as db:
            return (await listings.add_member_place(db, 1, Details(name=name))).id

    lost = asyncio.run(add("Lost"))
    restore(settings.folder, backup)
    assert asyncio.run(add("New")) > lost


def test_a_ruined_store_is_set_aside_and_restored_over(settings, backup):
    settings.folder.store.write_bytes(b"ruin" * 2000)
    assert "could not be read" in restore(settings.folder, backup)
    assert rated(settings) == {1}


def test_a_store_of_format_9_with_landmarks_is_backed_up_restored_and_migrated_whole(settings):
    square = Landmark("Old Square", 55.6, 12.5, other_names=("Gammeltorv",))
    settings.data_dir.mkdir()
    with closing(sqlite3.connect(settings.folder.store)) as old, old:
        old.executescript(";".join([*migrations()[:9], "PRAGMA user_version = 9"]))
        old.executemany(landmarks.PUT, landmarks.rows([square]))

    async def stored():
        async with open_database(settings.folder) as db:
            return await landmarks.load_landmarks(db), [row[0] for row in await db.all("PRAGMA quick_check")]

    assert "could not be read" not in restore(settings.folder, back_up(settings.folder))
    assert asyncio.run(stored()) == ([square], ["ok"])


def test_a_newer_store_is_kept_as_a_backup_which_only_a_newer_dinecast_restores(settings, backup):
    with closing(sqlite3.connect(settings.folder.store)) as store:
        store.execute("PRAGMA user_version = 999")
    assert "could not be read" not in restore(settings.folder, backup)
    with pytest.raises(DinecastError, match="Upgrade first"):
        restore(settings.folder, max(settings.folder.backups.glob("*.sqlite3")))
    assert rated(settings) == {1}


def test_a_store_that_is_only_locked_is_left_where_it_is(settings, backup, monkeypatch):
    monkeypatch.setattr(backups, "BUSY_TIMEOUT_S", 0)
    with closing(sqlite3.connect(settings.folder.store)) as other:
        other.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE")
        with pytest.raises(DinecastError, match="locked"):
            restore(settings.folder, backup)
    assert rated(settings) == {1, 2}


def test_a_file_that_is_no_backup_changes_nothing(settings, backup, tmp_path):
    (cut := tmp_path / "cut.sqlite3").write_bytes(backup.read_bytes()[:20_000])
    with pytest.raises(DinecastError, match="not a whole Dinecast store"):
        restore(settings.folder, cut)
    with pytest.raises(DinecastError, match="exists already"):
        back_up(settings.folder, cut)
    assert rated(settings) == {1, 2}


async def test_while_the_bot_runs_backup_works_and_restore_and_a_second_bot_say_why_not(settings):
    install_tiny_writer(settings)
    async with open_app(settings, lambda: NOW):
        backup = back_up(settings.folder)
        with pytest.raises(DinecastError, match="Stop it"):
            restore(settings.folder, backup)
        with pytest.raises(DinecastError, match="already running"):
            async with open_app(settings, lambda: NOW):
                pass
