from dataclasses import replace
from datetime import UTC, date, datetime

import pytest

from bot.cards.hours import week
from bot.cards.lists import Item, entries
from bot.cards.places import name, whereabouts
from bot.framework.text import phone_lines
from core.places.area import Area
from core.places.catalog import Catalog
from core.places.landmarks import Landmark, LandmarkKind
from core.places.place import Place
from core.places.server_catalog import Listed, ServerCatalog
from tests.support.fake_osm import CENTRE
from tests.support.sample_places import at, entry

MONDAY_AFTERNOON = datetime(2027, 3, 1, 15, tzinfo=UTC)
STATION = Landmark("Søport", kind=LandmarkKind.STATION, **at(1))
LANDMARKS = [
    STATION,
    Landmark("الزمالك", kind=LandmarkKind.DISTRICT, other_names=("Zamalek",), **at(1.5)),
    Landmark("Airfield", kind=LandmarkKind.TOWN, **at(9)),
]
CATALOG = ServerCatalog(Listed(Catalog([]), Area("Inventon", *CENTRE, 20)), landmarks=LANDMARKS)


def place(called="Golden Lotus", km=2, **more):
    return Place(id=1, **entry(called, "thai", km=km, **more))


def worded(*items, **options):
    return entries(CATALOG, items, at=MONDAY_AFTERNOON, **options)


@pytest.mark.parametrize(
    ("km", "address", "origin", "said"),
    [
        (1.2, "2 Mill Road", None, ["Søport station"]),
        (2, "2 Mill Road", None, ["Zamalek"]),
        (2, None, CENTRE, ["Zamalek", "2 km"]),
        (1.2, "2 Mill Road", STATION.point, ["Mill Road", "200 m"]),
        (9, None, None, ["Airfield", "9 km N of centre"]),
        (-3, "2 Mill Road", None, ["Mill Road", "3 km S of centre"]),
        (-3, None, None, ["3 km S of centre"]),
        (-3, None, STATION.point, ["4 km S"]),
    ],
)
def test_every_place_with_coordinates_is_said_to_be_somewhere(km, address, origin, said):
    listed = place(km=km, address=address)
    catalog = ServerCatalog(Listed(Catalog([listed]), CATALOG.area), landmarks=LANDMARKS)
    assert whereabouts(catalog, listed, origin) == said


def test_only_a_name_in_another_script_gets_its_english_one_and_never_a_former_tenants():
    assert name(place("松屋", other_names=("まつや", "Matsuya"))) == "松屋 (Matsuya)"
    assert name(place("松屋", other_names=("Joe's",), former_names=("Joe's",))) == "松屋"
    assert name(place("Bếp Sen", other_names=("Lotus Kitchen",))) == "Bếp Sen"


def test_short_of_room_an_entry_drops_its_reason_before_its_cuisine_and_never_a_warning():
    item = Item(place(), why="A favourite", mark="👍 2", warning="⚠️ Shut then", number=7)
    full, no_reason, one_line, bare = (worded(item, lines=lines)[0] for lines in (5, 4, 3, 1))
    assert full.splitlines() == [
        "**7. Golden Lotus**  👍\xa02",
        "Thai · $$",
        "-# Zamalek",
        "-# A favourite",
        "⚠️ Shut then",
    ]
    assert no_reason == full.replace("-# A favourite\n", "")
    assert one_line.splitlines()[1:] == ["-# Thai · $$ · Zamalek", "⚠️ Shut then"]
    assert bare.splitlines()[1:] == ["⚠️ Shut then"]


@pytest.mark.parametrize("letters", range(1, 41))
def test_stars_never_take_a_line_to_themselves(letters):
    called = ("Lotus " * 7)[:letters].strip()
    assert phone_lines(*worded(Item(place(called), 4.2))) == phone_lines(*worded(Item(place(called))))


@pytest.mark.parametrize(
    ("stars", "rough", "shown"),
    [
        ((4.21, 4.24), False, False),
        ((4.2, 4.3), False, True),
        ((3.74, 3.76), True, False),
        ((3.5, 4), True, True),
    ],
)
def test_forecasts_are_shown_only_where_they_tell_the_rows_apart(stars, rough, shown):
    assert all(("★" in text) == shown for text in worded(*(Item(place(), one, rough) for one in stars)))


def test_being_shut_today_is_said_even_where_a_reason_takes_the_room_of_other_hours():
    near_station = place(km=1.2, hours="Mo-Su 18:00-22:00")
    later, shut = worded(
        Item(near_station, why="Liked"),
        Item(replace(near_station, hours="Tu-Su 18:00-22:00"), why="Liked"),
        origin=CENTRE,
    )
    assert "18:00" not in later and "Closed until Tue 18:00" in shut


@pytest.mark.parametrize(
    ("hours", "words"),
    [
        ("Mo-Su 12:00-22:00", "Every day 12:00–22:00"),
        ("24/7", "Every day all day"),
        ("12:00-24:00; We off", "Mon and Tue 12:00–midnight · Wed closed · Thu to Sun 12:00–midnight"),
        ("Mo-Sa 12:00-15:00,18:00-02:00; Su off", "Mon to Sat 12:00–15:00 and 18:00–02:00 · Sun closed"),
        ("Mo-Su 04:00-12:00; PH off", "Every day 04:00–12:00 · Some dates differ"),
        ("Su off", "Mon to Sat not known · Sun closed"),
        ('"by appointment"', "by appointment"),
        ("ask the owner", "ask the owner"),
    ],
)
def test_hours_are_in_words_whichever_day_it_is(hours, words):
    assert {week(hours, date(2027, 3, day)) for day in range(1, 8)} == {words}
