import asyncio
import gzip
import os
import shutil
import sqlite3
from contextlib import closing
from datetime import UTC, datetime

import pytest

from core.services.backup import back_up, restore
from core.store import button_state, copies, personal
from core.store.copies import LeftoverCause
from core.store.database import migrations, open_database

BEN, ANA = 1187654321098765432, 1187654321098760001
NOTE = "the zanzibar special"
NOW = datetime(2027, 3, 1, tzinfo=UTC)


def make_store(path, version=None):
    """Written without secure_delete, as another tool might, and left open."""
    path.parent.mkdir(parents=True, exist_ok=True)
    store = sqlite3.connect(path, isolation_level=None)
    scripts = migrations()[:version]
    store.executescript(f"PRAGMA secure_delete = OFF; BEGIN; {';'.join(scripts)}; COMMIT")
    store.execute(f"PRAGMA user_version = {len(scripts)}")
    for member, note in ((BEN, NOTE), (ANA, "her own note")):
        store.execute("INSERT INTO members (id, joined_at) VALUES (?, ?)", (member, NOW))
        table = "ratings" if version else "visits"
        store.execute(
            f"INSERT INTO {table} (member_id, place_id, stars, note, rated_at) VALUES (?, 1, 4, ?, ?)",
            (member, note, NOW),
        )
    store.execute("INSERT INTO drafts VALUES (1, ?, ?, ?)", (ANA, f'match:[{BEN},"Benedikt"]', NOW))
    return store


def holding(root):
    traces = (NOTE.encode(), b"Benedikt", str(BEN).encode(), BEN.to_bytes(8))
    files = filter(os.path.isfile, root.rglob("*"))
    return {file.name for file in files if any(trace in file.read_bytes() for trace in traces)}


def erase(folder):
    return {leftover.file.name: leftover.reason for leftover in copies.erase(folder, BEN, [NOTE, "ok"])}


@pytest.mark.parametrize("version", [2, 3, None])
@pytest.mark.parametrize("name", ["backups/monday.db", "backups/2027-03/mon", "old.bak", "corpus/x/copy"])
def test_a_copy_is_cleaned_whatever_its_name_and_format_and_keeps_the_others(settings, name, version):
    make_store(copy := settings.data_dir / name, version).close()
    assert erase(settings.folder) == {} and holding(settings.data_dir) == set()
    with closing(sqlite3.connect(copy)) as store:
        assert store.execute("SELECT member_id, note FROM ratings").fetchall() == [(ANA, "her own note")]


def test_free_pages_and_journals_are_cleaned(settings, tmp_path_factory):
    root = settings.data_dir
    with closing(make_store(root / "freed")) as store:
        store.executescript("DELETE FROM visits; DELETE FROM members; DELETE FROM drafts")
    with closing(make_store(root / "kept")) as store:
        store.executescript("PRAGMA journal_mode = PERSIST; UPDATE visits SET stars = 2")
    with closing(make_store(live := tmp_path_factory.mktemp("live") / "copied")) as store:
        store.executescript("PRAGMA journal_mode = WAL; UPDATE visits SET stars = 2")
        shutil.copytree(live.parent, root, dirs_exist_ok=True)
    assert holding(root) == {"freed", "kept", "kept-journal", "copied", "copied-wal"}
    assert erase(settings.folder) == {} and holding(root) == set()


def test_what_cannot_be_cleaned_is_named_and_does_not_stop_the_rest(settings):
    root = settings.data_dir
    make_store(root / "z-whole").close()
    whole = (root / "z-whole").read_bytes()
    (root / "damaged").write_bytes(whole[:100] + b"\xff" * 3000 + whole[3100:])
    (root / "headless").write_bytes(bytes(100) + whole[100:])
    (root / "read-only").write_bytes(whole[:18] + b"\3" + whole[19:])  # a flag that binds root too
    (root / "packed").write_bytes(gzip.compress(whole))
    (root / "sheet.csv").write_bytes(bytes((1 << 20) - 5) + NOTE.encode())
    (root / "cut-before-any-member").write_bytes(whole[:2000])
    (root / "readme").write_text("All is ok.")
    os.mkfifo(root / "pipe")
    (root / "loop").symlink_to(root)
    assert erase(settings.folder) == {
        "damaged": LeftoverCause.NOT_ERASABLE,
        "read-only": LeftoverCause.NOT_ERASABLE,
        "headless": LeftoverCause.OTHER_FILE,
        "sheet.csv": LeftoverCause.OTHER_FILE,
        "packed": LeftoverCause.COMPRESSED,
    }
    assert "z-whole" not in holding(root)


def test_an_id_that_is_only_a_rows_key_is_found_in_a_database_that_is_not_ours(settings):
    settings.data_dir.mkdir(exist_ok=True)
    with closing(sqlite3.connect(settings.data_dir / "other")) as other:
        other.executescript(
            f"CREATE TABLE members (id INTEGER PRIMARY KEY); INSERT INTO members VALUES ({BEN})"
        )
    assert erase(settings.folder).keys() == {"other"}


def test_large_files_are_not_read_and_only_unknown_ones_are_named(settings):
    settings.folder.corpus.mkdir(parents=True)
    for file in (settings.folder.corpus / "ratings.parquet", settings.data_dir / "all.tar"):
        file.touch()
        os.truncate(file, copies.MAX_SEARCH_BYTES + 1)
    assert erase(settings.folder) == {"all.tar": LeftoverCause.TOO_LARGE}


def test_backups_written_elsewhere_are_cleaned_or_owned_up_to(settings, tmp_path_factory):
    make_store(settings.folder.store).close()
    elsewhere = tmp_path_factory.mktemp("elsewhere")
    (elsewhere / "linked").mkdir()
    settings.folder.backups.symlink_to(elsewhere / "linked")
    back_up(settings.folder)
    back_up(settings.folder, elsewhere / "stays.db")
    back_up(settings.folder, elsewhere / "goes.db").unlink()
    assert len(holding(elsewhere)) == 2
    assert erase(settings.folder) == {"goes.db": LeftoverCause.MOVED} and holding(elsewhere) == set()


def test_a_restore_does_not_bring_back_a_button_that_names_someone_who_was_no_member(settings):
    async def on_store(work):
        async with open_database(settings.folder) as db:
            return await work(db)

    asyncio.run(on_store(lambda db: button_state.keep(db, ANA, f'match:[{BEN},"Benedikt"]', NOW)))
    backup = back_up(settings.folder)
    assert asyncio.run(on_store(lambda db: personal.erase(db, settings.folder, BEN, NOW)))
    restore(settings.folder, backup)
    assert holding(settings.data_dir) == {backup.name}
