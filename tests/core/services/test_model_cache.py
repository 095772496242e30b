import asyncio
import threading

import pytest

from core.places.place import Correction, Details
from core.services.model_cache import ModelCache
from core.store import listings, servers
from core.store.database import open_database
from tests.support import sample_places

SERVER = 1


@pytest.fixture
async def db(settings):
    await sample_places.install(settings)
    async with open_database(settings.folder) as db:
        yield db


async def test_while_one_caller_waits_for_new_places_the_others_are_served(settings, db, monkeypatch):
    models, may_load, load = ModelCache(db, settings.folder), threading.Event(), ModelCache._open
    old = await models.loaded()
    monkeypatch.setattr(ModelCache, "_open", lambda *args: may_load.wait(10) and load(*args))
    added = await listings.add_member_place(db, SERVER, Details(name="New"))
    waiting = asyncio.create_task(models.latest())
    assert await models.loaded() is old
    may_load.set()
    assert added.id in (await waiting).catalog and await models.loaded() is waiting.result()


async def test_a_scene_keeps_its_name_tables_until_a_name_changes(settings, db):
    models = ModelCache(db, settings.folder)
    await models.loaded()
    first = await models.catalog(SERVER)
    await servers.correct(db, SERVER, sample_places.place_id("Pho 88"), Correction(price=4))
    models.invalidate(SERVER)
    corrected = await models.catalog(SERVER)
    assert corrected.names.spellings.written is first.names.spellings.written
    assert corrected.find("pho 88").places[0].price == 4


async def test_an_added_place_redraws_its_own_server_alone_and_an_import_all(settings, db):
    models = ModelCache(db, settings.folder)
    await models.view(SERVER)
    _, elsewhere = await models.view(2)
    added = await listings.add_member_place(db, SERVER, Details(name="Brand New"))
    loaded, catalog = await models.view(SERVER)
    assert catalog.find("brand new").places == (loaded.catalog[added.id],)
    assert loaded.catalog.folded_names[-1] == "brand new" and await models.catalog(2) is elsewhere
    await sample_places.install(settings, [sample_places.entry("Imported", "thai")], source="list")
    assert (await models.view(2))[1].find("imported").places
