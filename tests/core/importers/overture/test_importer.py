import json

import polars as pl
import pytest

from core.diner import Diner
from core.errors import DinecastError
from core.importers.osm.importer import import_osm
from core.importers.overture.importer import import_overture
from core.importers.overture.listing import unknown_category
from core.importers.overture.records import Record, Taxonomy
from core.places.place import Restriction
from core.progress import silent
from core.ranking.recommender import Recommender
from core.snapshot import take_snapshot
from tests.support.fake_osm import CENTRE, node, overpass
from tests.support.fake_overture import THAI, parquet, record

HERE = {"name": "Copenhagen", "latitude": CENTRE[0], "longitude": CENTRE[1], "radius_km": 5}
CONTACT = {
    "websites": ["https://alba.example"],
    "phones": ["+4511223344"],
    "addresses": [{"freeform": "Torvet 9"}],
}
TOWN = [record(number, f"Kitchen {number}", number / 4) for number in range(10)]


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
