"""The operator's commands, on a store in which members have filled every table."""

import json
import sqlite3
from contextlib import chdir, closing
from unittest.mock import ANY

from typer.testing import CliRunner

from bot.cli import app
from tests.support.chat import open_chat
from tests.support.fake_osm import node, serve_maps

NAMES = "Alder", "Birch", "Cedar", "Damson", "Elder", "Fig", "Ginkgo", "Hazel"
MAP = [
    *(node(number, name, number / 10) for number, name in enumerate(NAMES, 1)),
    node(99, "") | {"tags": {"name": "Old Town", "place": "suburb"}},
]
A_FIRST_WEEK = (
    "ana: /setup Copenhagen",
    "ana: !friend circle",
    "ben: [Count me in]",
    "ben: /rate Alder 4.5 | zanzibar on toast",
    "ben: /tip Alder | ask for the zanzibar table",
    "ben: /want Birch",
    "ben: /never Cedar",
    "ben: /prefs home:Old Town",
    "ben: /prefs",
    "ben: [Keep private]",
    "ben: !place add Juniper",
    "ana: !place fix Damson price:2",
    "ben: !pick every sunday 19:00",
    "ben: !pick @ana tonight",
    "ben: [1.]",
    "ben: [Close the vote]",
)


def contents(store):
    """Every row of every table."""
    with closing(sqlite3.connect(store)) as db:
        tables = [name for (name,) in db.execute("SELECT name FROM sqlite_schema WHERE type = 'table'")]
        return {table: set(db.execute(f"SELECT * FROM {table}")) for table in tables}


def tables_naming(member, store):
    return {table for table, rows in contents(store).items() if any(member in row for row in rows)}


def dinecast(settings, *arguments):
    env = {"DINECAST_DATA_DIR": str(settings.data_dir), "DISCORD_TOKEN": None}
    with chdir(settings.data_dir):  # away from any .env
        return CliRunner().invoke(app, list(arguments), env=env).stdout


async def test_a_lived_in_store_survives_doctor_backup_restore_export_and_forget(settings):
    store, backup = settings.folder.store, settings.data_dir.parent / "backup.sqlite3"

    def examine_and_back_up():
        held = contents(store)
        # A notice's row lasts only until it is sent, so the id that it used up is what shows it.
        sent = {table for table, last_id in held["sqlite_sequence"] if last_id} & {"notices"}
        assert {table for table, rows in held.items() if not rows} <= sent, "Add a line that fills it."
        failed = [line for line in dinecast(settings, "doctor").splitlines() if line.startswith("FAIL")]
        assert len(failed) == 1 and "DISCORD_TOKEN is not set" in failed[0]
        dinecast(settings, "backup", str(backup))
        assert contents(backup) == held

    def restore():
        assert contents(store)["visits"] > contents(backup)["visits"]
        assert "it replaces is now" in dinecast(settings, "restore", str(backup))
        assert contents(store) == contents(backup) | {"sqlite_sequence": ANY}  # used ids stay used

    async with serve_maps(elements=MAP) as maps, open_chat(maps.pointed_at(settings)) as chat:
        await chat(*A_FIRST_WEEK)
        await chat.sim.restart(meanwhile=examine_and_back_up)
        await chat("ana: !rate Hazel 1")
        await chat.sim.restart(meanwhile=restore)

        await chat("ben: /mydata export")
        ben = chat.sim.person("ben").id
        files = {file["filename"]: file for file in chat.sim.messages()[-1].attachments}
        exported = json.loads(chat.sim.download(files["dinecast.json"]))
        assert {table for table, rows in exported.items() if rows} == tables_naming(ben, store) | {"ratings"}
        assert "Done" in await chat("ben: /mydata forget", "ben: [Forget me]")
    for copy in (store, backup, *settings.folder.backups.glob("*.sqlite3")):
        assert not tables_naming(ben, copy) and b"zanzibar" not in copy.read_bytes()
