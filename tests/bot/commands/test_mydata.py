import csv
import gzip
import io
import json

from core.services import backup
from tests.support import sample_places
from tests.support.chat import open_chat

SHEET = """My restaurants;;
Restaurant;Rating;Notes
joes cafe;4,5;good coffee
Five Guys;2;
Five Guys;3;
Bankok Cornr;5;
Pronto Pie;4;
Nowhere At All;3;
Pho 88;eleven;
"""


def files(chat):
    return {file["filename"]: chat.sim.download(file) for file in chat.sim.messages()[-1].attachments}


async def test_an_import_previews_its_matches_and_saves_only_when_told(chat, tmp_path):
    (sheet := tmp_path / "mine.csv").write_text(SHEET, "utf-8-sig")
    preview = await chat.privately(f"ana: %mydata import file:{sheet}")
    for words in ("Matched: 2", "Only guessed: 1", "Which branch? 1", "Nowhere At All", "Line 9", "eleven"):
        assert words in preview
    assert await chat.stars("ana") == {}
    await chat("ana: [Save 2 ratings]")
    assert await chat.stars("ana") == {"Joe’s Café": 4.5, "Five Guys": 3}
    await chat(f"ana: /mydata import file:{sheet}", "ana: [Save with 1 guess]")
    assert (await chat.stars("ana"))["Bangkok Corner"] == 5


async def test_a_file_that_is_too_large_or_no_sheet_is_refused(chat, tmp_path):
    (large := tmp_path / "large.csv").write_bytes(b"place,stars\n" * 200_000)
    assert "over 2 MB" in await chat.shown(f"ana: %mydata import file:{large}")
    (other := tmp_path / "other.csv").write_text("a,b\n1,2\n")
    assert "stars" in await chat.shown(f"ana: %mydata import file:{other}")


async def fill(chat):
    await chat.befriend("ana", "ben")
    await chat("ben: /rate Pronto Pie, harbour 4.5 | =1+1 zanzibar", "ben: /never Five Guys")
    await chat("ben: /prefs diet:vegetarian", "ben: /yelp link aaaaaaaaaaaaaaaaaaaaaa")
    await chat(
        "ben: !pick every sunday",
        "ben: !pick @ana tonight",
        "ben: [1.]",
        "ben: /prefs",
        "ben: [Keep private]",
    )


async def tables_that_mention(chat, name):
    db, member = chat.sim.app.db, chat.sim.person(name).id
    tables = [table for (table,) in await db.all("SELECT name FROM sqlite_schema WHERE type = 'table'")]
    return {
        table for table in tables for row in await db.all(f"SELECT * FROM {table}") if member in tuple(row)
    }


async def test_an_export_holds_every_table_that_mentions_them_and_reads_back(chat, tmp_path):
    await fill(chat)
    await chat.privately("ben: %mydata export")
    exported = files(chat)
    held = json.loads(exported["dinecast.json"])
    assert {table for table, rows in held.items() if rows} == {
        "ratings",
        *await tables_that_mention(chat, "ben"),
    }
    [row] = csv.DictReader(io.StringIO(exported["ratings.csv"].decode("utf-8-sig")))
    assert row["note"] == "'=1+1 zanzibar"
    (sheet := tmp_path / "back.csv").write_bytes(exported["ratings.csv"])
    await chat(f"cho: /mydata import file:{sheet}")
    assert b"90 Harbour Way" in files(chat)["every-row.txt"]
    assert "\n  > =1+1 zanzibar" in await chat("cho: [Save 1 rating]", "cho: /history")


async def test_forget_asks_first_and_then_leaves_no_trace_on_disk(chat, settings):
    await fill(chat)
    await chat("ana: !taste @ben")
    backup.back_up(settings.folder, settings.folder.backups / "2027-03" / "monday.db")
    await chat("ben: %mydata forget", "ben: [No]")
    assert await chat.stars("ben")
    await chat("ben: %mydata forget")
    if chat.form == "!":
        assert "someone else's" in await chat("ana: [Forget me]")
    assert "Done" in await chat("ben: [Forget me]")
    assert await tables_that_mention(chat, "ben") == set()
    on_disk = b"".join(file.read_bytes() for file in settings.data_dir.rglob("*") if file.is_file())
    ben = chat.sim.person("ben").id
    for trace in (b"zanzibar", b"a" * 22, b'"ben"]', str(ben).encode(), ben.to_bytes(8)):
        assert trace not in on_disk
    assert "Locked in" in await chat("ana: [Close the vote]")


async def test_forget_names_every_file_that_it_could_not_clear(chat, settings):
    chat.expected_errors += [f"day{day}.gz is compressed" for day in range(8)]
    await chat("ben: /rate Pho 88 4 | zanzibar")
    packed = gzip.compress(backup.back_up(settings.folder).read_bytes())
    for day in range(8):
        (settings.folder.backups / f"day{day}.gz").write_bytes(packed)
    reply = await chat("ben: %mydata forget", "ben: [Forget me]")
    assert "could not clear 8 files" in reply and "backups/day0.gz is compressed" in reply
    assert "Done" not in reply and str(settings.data_dir) not in reply
    assert "not-erased.txt" in reply


async def test_restoring_an_older_backup_does_not_bring_the_person_back(settings, tmp_path):
    await sample_places.install(settings)
    async with open_chat(settings) as chat:
        await chat("ana: !rate Pho 88 4", "ben: !rate Pho 88 5")
        copy = backup.back_up(settings.folder, tmp_path / "offsite.sqlite3")
        await chat("ben: !mydata forget", "ben: [Forget me]")
        await chat.sim.restart(meanwhile=lambda: backup.restore(settings.folder, copy))
        assert (await chat.stars("ana"), await chat.stars("ben")) == ({"Pho 88": 4}, {})
        await chat("ben: !rate Five Guys 3", "restart")
        assert await chat.stars("ben") == {"Five Guys": 3}
