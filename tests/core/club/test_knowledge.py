import asyncio
import threading

import pytest

from core.club.knowledge import Knowledge
from core.places.place import Details
from core.store import listings, servers
from core.store.database import open_database
from tests import village

SERVER = 1


@pytest.fixture
async def db(settings):
    await village.install(settings)
    async with open_database(settings.folder) as db:
        yield db


async def test_while_one_caller_waits_for_new_places_the_others_are_served(settings, db, monkeypatch):
    knowledge, may_load, load = Knowledge(db, settings.folder), threading.Event(), Knowledge._open
    old = await knowledge.edition()
    monkeypatch.setattr(Knowledge, "_open", lambda *args: may_load.wait(10) and load(*args))
    added = await listings.add_member_place(db, SERVER, Details(name="New"))
    waiting = asyncio.create_task(knowledge.latest())
    assert await knowledge.edition() is old
    may_load.set()
    assert added.id in (await waiting).catalog and await knowledge.edition() is waiting.result()


async def test_a_scene_keeps_its_name_tables_until_a_name_changes(settings, db):
    knowledge = Knowledge(db, settings.folder)
    await knowledge.edition()
    first = await knowledge.scene(SERVER)
    await servers.correct(db, SERVER, village.place_id("Pho 88"), price=4)
    knowledge.redraw(SERVER)
    corrected = await knowledge.scene(SERVER)
    assert corrected.names.spellings is first.names.spellings
    assert corrected.find("pho 88").places[0].price == 4


async def test_an_added_place_redraws_its_own_server_alone_and_an_import_all(settings, db):
    knowledge = Knowledge(db, settings.folder)
    await knowledge.view(SERVER)
    _, elsewhere = await knowledge.view(2)
    added = await listings.add_member_place(db, SERVER, Details(name="Brand New"))
    edition, scene = await knowledge.view(SERVER)
    assert scene.find("brand new").places == (edition.catalog[added.id],)
    assert edition.catalog.folded_names[-1] == "brand new" and await knowledge.scene(2) is elsewhere
    await village.install(settings, [village.entry("Imported", "thai")], source="list")
    assert (await knowledge.view(2))[1].find("imported").places
