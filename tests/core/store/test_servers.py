import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.corpus.matching import reconcile
from core.places.area import Area
from core.places.place import Correction, Details, Diet, Listing
from core.store import listings, servers
from core.store.database import migrations, open_database
from core.store.listings import Changes

VEGAN, VEGETARIAN, HALAL = Diet.VEGAN, Diet.VEGETARIAN, Diet.HALAL


async def seen_by(db, server, place_id=1):
    place = (await listings.load_catalog(db))[place_id]
    correction = (await servers.corrections(db, server)).get(place_id)
    place = correction.apply(place) if correction else place
    return place.price, place.diets


@given(st.lists(st.dictionaries(st.sampled_from(Diet), st.booleans(), min_size=1), min_size=1))
def test_the_last_word_on_a_diet_holds_and_no_place_is_vegan_but_not_vegetarian(statements):
    place = Details(name="Alba").with_diets(*statements)
    diet, served = list(statements[-1].items())[-1]
    assert place.suits(diet) is served
    assert not (place.suits(VEGAN) and not place.suits(VEGETARIAN))


async def test_each_correction_overrules_those_before_it(settings):
    async with open_database(settings.folder) as db:
        await listings.add_member_place(db, 7, Details(name="Alba", serves=frozenset({VEGAN})))
        for diet, served in [(VEGETARIAN, False), (VEGAN, True)] * 2:
            await servers.correct(db, 7, 1, Correction(diets={diet: served}))
            assert await seen_by(db, 7) == (None, {VEGAN: served, VEGETARIAN: served})


async def test_an_additions_price_and_diets_stay_with_its_server_once_the_map_lists_it(settings):
    async with open_database(settings.folder) as db:
        await listings.add_member_place(
            db, 7, Details(name="Alba", price=3, serves=frozenset({HALAL, VEGAN}))
        )
        await servers.correct(db, 7, 1, Correction(diets={VEGETARIAN: False}))
        before = await seen_by(db, 7)
        listed = Changes(matched={1: Listing(outside_id="node/1", name="Alba")})
        await listings.commit_import(db, "osm", listed, None, None)
        assert await seen_by(db, 7) == before == (3, {VEGETARIAN: False, VEGAN: False, HALAL: True})
        assert await seen_by(db, 8) == (None, {})


@pytest.mark.parametrize(
    ("other_area", "kept"),
    [
        (Area("next town", 60, 10.2, 5), (3, {HALAL: True, Diet.KOSHER: False, Diet.GLUTEN_FREE: True})),
        (Area("same town", 60, 10, 5), (None, {Diet.GLUTEN_FREE: True})),
    ],
)
async def test_an_addition_listed_in_format_3_goes_back_to_the_one_server_that_can_have_made_it(
    settings, other_area, kept
):
    settings.data_dir.mkdir(exist_ok=True)
    with closing(sqlite3.connect(settings.folder.store)) as old:
        old.executescript(
            f"""{";".join(migrations()[:3])}; PRAGMA user_version = 3;
            INSERT INTO places VALUES (1, NULL);
            INSERT INTO listings (place_id, source, name, cuisines, features, latitude, longitude,
                                  price, serves, lacks, closed)
            VALUES (1, 'member', 'Alba', '', '', NULL, NULL, 3, 'halal', 'gluten-free;kosher', 0),
                   (1, 'osm', 'Alba', '', '', 60, 10.08, NULL, '', '', 0);
            INSERT INTO areas VALUES (7, 'town', 60, 10, 5), (8, '', 60, {other_area.longitude}, 5);
            INSERT INTO corrections (server_id, place_id, diets) VALUES (7, 1, '{{"gluten-free": true}}')"""
        )
    async with open_database(settings.folder) as db:
        assert (await seen_by(db, 7), await seen_by(db, 8)) == (kept, (None, {}))


@pytest.mark.parametrize(("name", "diets"), [("Restaurant Alba", {HALAL: True}), ("Alba Pizza", {})])
async def test_a_diet_mark_outlasts_a_refresh_only_if_the_match_is_certain(settings, name, diets):
    before = Listing(outside_id="node/1", name="Alba", latitude=50, longitude=10)
    async with open_database(settings.folder) as db:
        await listings.commit_import(db, "osm", Changes(new=[before]), None, None)
        await servers.correct(db, 7, 1, Correction(price=2, diets={HALAL: True}))
        changes = reconcile("osm", [replace(before, name=name)], await listings.known_listings(db))
        await listings.commit_import(db, "osm", changes, None, None)
        assert (list(changes.matched), await seen_by(db, 7)) == ([1], (2, diets))


@pytest.mark.parametrize(("name", "diets"), [("Restaurant Alba", {HALAL: True}), ("Alba Pizza", {})])
async def test_another_source_lends_its_diets_only_if_the_match_is_certain(settings, name, diets):
    mapped = Listing(outside_id="1", name="Alba", latitude=50, longitude=10)
    async with open_database(settings.folder) as db:
        for source, listing in (
            ("osm", mapped),
            ("csv", replace(mapped, name=name, serves=frozenset({HALAL}))),
        ):
            changes = reconcile(source, [listing], await listings.known_listings(db))
            await listings.commit_import(db, source, changes, None, None)
        assert (list(changes.matched), await seen_by(db, 7)) == ([1], (None, diets))
