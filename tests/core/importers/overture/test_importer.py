import asyncio
import json
from datetime import UTC, datetime, timedelta

import polars as pl
import pytest

from core.diner import Diner, Rating
from core.errors import DinecastError
from core.importers.osm.importer import import_osm
from core.importers.overture.importer import import_overture
from core.importers.overture.listing import unknown_category
from core.importers.overture.records import Record, Taxonomy
from core.places.area import Area
from core.places.place import Details, Restriction
from core.progress import silent
from core.ranking.recommender import Recommender
from core.snapshot import take_snapshot
from core.store import listings, ratings, servers
from core.store.database import open_database
from tests.support.fake_osm import CENTRE, node, overpass
from tests.support.fake_overture import THAI, parquet, record

NOW = datetime(2027, 3, 1, tzinfo=UTC)
HERE = {"name": "Copenhagen", "latitude": CENTRE[0], "longitude": CENTRE[1], "radius_km": 5}
CONTACT = {
    "websites": ["https://alba.example"],
    "phones": ["+4511223344"],
    "addresses": [{"freeform": "Torvet 9"}],
}
TOWN = [record(number, f"Kitchen {number}", number / 4) for number in range(10)]


def in_store(settings, query):
    async def run():
        async with open_database(settings.folder) as db:
            return await query(db)

    return asyncio.run(run())


def features(rows):
    """As Overture's tool writes them."""
    return [
        {
            "id": row["id"],
            "type": "Feature",
            "geometry": {"type": "Point", "coordinates": [row["bbox"]["xmin"], row["bbox"]["ymin"]]},
            "properties": {name: value for name, value in row.items() if name not in ("id", "bbox")},
        }
        for row in rows
    ]


def geojson(rows):
    return json.dumps({"type": "FeatureCollection", "features": features(rows)}, indent=1).encode()


def geojson_lines(rows):
    return "".join(f"{json.dumps(feature)}\n" for feature in features(rows)).encode()


@pytest.fixture
def load(settings, tmp_path):
    def load(rows, area=None):
        (file := tmp_path / "places").write_bytes(rows if isinstance(rows, bytes) else geojson(rows))
        return str(import_overture(settings, silent, file, area))

    return load


@pytest.fixture
def load_map(settings, tmp_path):
    def load_map(*elements):
        (file := tmp_path / "map").write_text(json.dumps(overpass(list(elements))))
        import_osm(settings, silent, file, HERE)

    return load_map


@pytest.fixture
def places(settings):
    return lambda: {place.name: place for place in take_snapshot(settings.folder).catalog}


@pytest.mark.parametrize("write", [parquet, geojson, geojson_lines])
def test_each_format_of_overtures_tool_gives_the_same_place(load, places, write):
    names = {
        "primary": "ร้านอัลบา",
        "common": [{"key": "da", "value": "Albas"}, {"key": "en", "value": "Alba"}],
    }
    dentist = record(2, "Dentist", taxonomy={"primary": "dentist", "hierarchy": ["health_care", "dentist"]})
    load(write([record(1, "", category=THAI, names=names, **CONTACT), dentist]))
    [place] = places().values()
    assert (place.other_names, place.cuisines, place.address) == (("Alba", "Albas"), ("thai",), "Torvet 9")
    assert (place.website, place.phone, place.suggestible) == ("https://alba.example", "+4511223344", True)
    assert place.point == pytest.approx(CENTRE, abs=1e-5)


def test_only_a_place_for_a_meal_that_is_likely_open_may_be_suggested(load, places):
    report = load(
        [
            record(1, "Sure"),
            record(2, "Unsure", 1, confidence=0.9),
            record(3, "Unscored", 2, confidence=None),
            record(4, "Resting", 3, operating_status="temporarily_closed"),
            record(5, "Gone", 4, operating_status="permanently_closed"),
            record(6, "Vineyard", 5, category="alcoholic_beverage_venue/winery"),
            record(7, "Fudge", 6, category="casual_eatery/candy_store"),
        ]
    )
    found = places()
    assert [name for name, place in found.items() if place.suggestible] == ["Sure"]
    assert found["Gone"].closed and found["Vineyard"].restriction is Restriction.NO_MEALS
    assert "may have closed: 3. The file gives no confidence for 1 " in report


@pytest.mark.parametrize("map_first", [True, False])
def test_the_map_wins_a_conflict_and_overture_fills_its_gaps(load, load_map, places, map_first):
    mapped = [node(1, "Alba"), node(2, "Bruno", 1, cuisine="pizza", phone="+45 99887766")]
    listed = [
        record(1, "Alba Restaurant", 0.01, category=THAI, confidence=0.3, **CONTACT),
        record(
            2,
            "Bruno",
            1,
            category="restaurant/burger_restaurant",
            operating_status="permanently_closed",
            **CONTACT,
        ),
    ]
    for step in [lambda: load_map(*mapped), lambda: load(listed)][:: 1 if map_first else -1]:
        step()
    alba, bruno = (found := places())["Alba"], found["Bruno"]
    assert len(found) == 2 and alba.sources == ("osm", "overture") and alba.point == CENTRE
    assert (alba.cuisines, alba.address, alba.phone) == (("thai",), "Torvet 9", "+4511223344")
    assert (bruno.cuisines, bruno.phone) == (("pizza",), "+45 99887766")
    assert alba.suggestible and bruno.suggestible

    load_map(mapped[1])
    assert places()["Alba"].closed


def test_a_repeat_is_left_out_and_a_neighbour_is_not(load, load_map, places):
    load_map(node(1, "Sandbar"), node(2, "Harbour Town Market", 1))
    rows = [
        record(1, "Sandbar Cocina y Tequila - Harbour Town", category="restaurant/mexican_restaurant"),
        record(2, "Wabi Harbour Town", 1),
        record(3, "Lumi Cafe", 2.01, confidence=0.5),
        record(4, "Lumi", 2),
        record(5, "Lumi", 3),
    ]
    assert "3 places (3 new)" in load(rows) and "3 places (0 new)" in load(rows)
    assert list(places()) == ["Sandbar", "Harbour Town Market", "Wabi Harbour Town", "Lumi"]


@pytest.mark.parametrize(
    ("name", "other", "km", "address", "repeats"),
    [
        ("Saint Ottilia", "St. Ottilia", 0.02, "Torvet 9", True),
        ("Alba Waterfront", "Bruno's Waterfront Grill", 0.03, "Torvet 15", False),
        ("Anchor Yard", "Harbour Town AnchorYard", 0, None, True),
        ("Saint Ottilia", "Ottilia Wine Room", 0.3, None, False),
        ("Seoul Korean Grill", "Kimchi Korean House", 0, None, False),
        ("Lumi", "Lumi", 2, "Torvet 9", True),
        ("Lumi", "Lumi", 2, "Havnegade 9", False),
        ("Lumi", "Lumi", 20, "Torvet 9", False),
    ],
)
def test_what_counts_as_a_repeat(load, name, other, km, address, repeats):
    second = record(2, other, km, addresses=[{"freeform": address}])
    assert (
        "listed already" in load([record(1, name, addresses=[{"freeform": "Torvet 9"}]), second])
    ) == repeats


def test_a_map_that_comes_second_replaces_a_repeat_unless_it_has_been_rated(load, load_map, places, settings):
    rows = [
        record(1, "Sandbar Cocina y Tequila - Harbour Town", **CONTACT),
        record(2, "Wabi Sabi by the Old Harbour Steps", 1),
    ]
    load(rows)
    sandbar, wabi = places().values()
    in_store(settings, lambda db: ratings.record(db, 1, Rating(wabi.id, 5, NOW)))
    load_map(node(1, "Sandbar"), node(2, "Wabi Sabi", 1))
    load(rows)
    found = places()
    assert list(found) == ["Sandbar", wabi.name, "Wabi Sabi"]
    assert (found["Sandbar"].id, found["Sandbar"].website, found[wabi.name]) == (sandbar.id, None, wabi)


@pytest.mark.parametrize(
    ("rows", "joins"),
    [
        ([record(1, "Gaucho"), record(2, "Gaucho Restaurant", 0.02)], True),
        ([record(1, "Gaucho"), record(2, "Gaucho", 2)], False),
        ([record(1, "Gaucho", operating_status="permanently_closed")], False),
    ],
    ids=["listed twice", "two branches", "closed"],
)
def test_a_members_addition_joins_its_one_open_listing(load, settings, rows, joins):
    in_store(settings, lambda db: servers.set_area(db, 1, Area(**HERE)))
    added = in_store(settings, lambda db: listings.add_member_place(db, 1, Details(name="Gaucho")))
    load(rows)
    catalog = in_store(settings, listings.load_catalog)
    assert (catalog[added.id].sources == ("overture",), len(catalog) == 1) == (joins, joins)


def test_a_meal_of_years_ago_does_not_vouch(load, places, settings):
    load([record(1, "Lately", confidence=0.5), record(2, "Long Ago", 1, confidence=0.5)])
    lately, long_ago = places().values()
    meals = [
        Rating(place.id, 5, NOW - timedelta(days), public_in=1)
        for place, days in ((lately, 300), (long_ago, 2000))
    ]
    in_store(settings, lambda db: ratings.record_all(db, 1, meals, NOW))
    assert in_store(settings, lambda db: servers.vouched(db, 1, NOW)) == {lately.id}


def test_overture_does_not_move_the_first_days_forecasts_of_the_maps_places(load, load_map, settings):
    def forecasts():
        catalog = take_snapshot(settings.folder).catalog
        return Recommender.untrained(catalog).forecast(Diner({}), catalog.ids[:2]).stars.tolist()

    load_map(node(1, "Alba"), node(2, "Bruno", 2))
    before = forecasts()
    neighbours = [record(number, f"Kitchen {number}", 0.05) for number in range(10, 20)]
    load([record(1, "Alba", **CONTACT), record(2, "Alba", 3), *neighbours])
    assert forecasts() == pytest.approx(before)


def test_a_new_category_counts_as_the_one_above_it(load, places):
    report = load([*TOWN, record(99, "Alba", -1, category=f"{THAI}/moon_restaurant")])
    assert "unknown category" in report and "moon_restaurant" in report
    assert places()["Alba"].cuisines == ("thai",)


def test_every_category_of_today_is_known(shared_data):
    tree = pl.read_csv(shared_data / "overture/food-categories.csv")["hierarchy"].str.split(" > ").to_list()
    assert {unknown_category(Record(taxonomy=Taxonomy(path))) for path in tree} == {None}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (parquet(pl.DataFrame(TOWN).rename({"taxonomy": "kinds"})), "no field taxonomy.hierarchy"),
        (geojson([row | {"taxonomy": None} for row in TOWN]), "taxonomy.hierarchy"),
        (geojson([row | {"names": "Alba"} for row in TOWN]), "changed its format"),
        (parquet([row | {"confidence": "high"} for row in TOWN]), "changed its format"),
        (
            geojson([record(n, f"Kitchen {n}", n / 4, category="eating_house") for n in range(10)]),
            "eating_house",
        ),
        (geojson(TOWN)[:-300], "not a whole"),
        (parquet(TOWN)[:-300], "not a whole"),
        (geojson(TOWN[:5]), "lacks 5 of the 10"),
        (geojson([record(1, "Far", 90)]), "no named place to eat within 5 km"),
        (b"", "taxonomy.hierarchy"),
        (b"name,city", "not a whole"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_answer_is_explained_and_changes_nothing(load, places, content, message):
    load(TOWN, HERE)
    before = places()
    with pytest.raises(DinecastError, match=message):
        load(content, HERE)
    assert places() == before


def test_a_place_that_a_later_release_lacks_has_closed(load, places):
    load(TOWN, HERE)
    load(TOWN[1:], HERE)
    assert [name for name, place in places().items() if place.closed] == ["Kitchen 0"]
