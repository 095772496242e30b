import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.places.area import Area
from core.places.landmarks import Landmark, LandmarkKind
from core.places.server_catalog import Listed, ServerCatalog
from tests.support import sample_places
from tests.support.fake_osm import CENTRE
from tests.support.sample_places import at, entry


def mapped(name, kind, km, *other_names):
    return Landmark(name, *at(km).values(), LandmarkKind(kind), other_names)


MAPPED = [
    mapped("Søport", "station", 1),
    mapped("Østerby", "station", 2.5),
    mapped("Østerby", "district", 2),
    mapped("Hovedbanen", "station", -1, "Inventon Central Station"),
    mapped("Ålby", "town", 8),
    mapped("Nyby", "town", -40),
    mapped("Nyby", "district", 60),
    mapped("Nyby", "spot", 5),
    mapped("Fjernby", "town", 70),
    mapped("Kirkestræde", "street", 0.5),
    mapped("Kirkestræde", "street", 8.2),
    mapped("Hauptstraße", "street", -3),
    mapped("West 41st Street", "street", -4),
    mapped("Solby", "district", -5),
    mapped("Selby", "district", -6),
    mapped("渋谷", "district", -7, "Shibuya"),
]
PLACES = [
    *(
        entry(f"Stall {n}", "thai", km=3 + n / 10, address=f"{n} Mill Road", city="Havneby SV")
        for n in (1, 2, 3)
    ),
    entry("Golden Lotus", "thai", km=4, address="Åboulevard 12B"),
    *(entry(f"{name} Bryggen", "thai", km=km) for name, km in (("Wok", 6), ("Grill", 6.2))),
    entry("Stall 4", "thai", km=-8),
    entry("Østerby", "danish", km=-2),
]
LANDMARKS = ServerCatalog(
    Listed(sample_places.catalog(PLACES), Area("Inventon", *CENTRE, 10)), landmarks=MAPPED
).landmarks


@pytest.mark.parametrize(
    ("name", "km", "spellings"),
    [
        ("Søport", 1, ["søport", "SOPORT", "soeport", "soprot", "Søport St.", "soport metro station"]),
        ("Østerby", 2, ["østerby", "oesterby", "øster by"]),
        ("Østerby", 2.5, ["osterby station", "ostreby station"]),
        ("Hovedbanen", -1, ["inventon central station", "the central station", "invnton centrl station"]),
        ("Ålby", 8, ["aalby", "alby"]),
        ("Nyby", 5, ["nyby"]),
        ("Kirkestræde", 0.5, ["kirkestraede", "Kirkestræde 7", "kirkestrade 7, 2. tv"]),
        ("Kirkestræde", 8.2, ["Kirkestræde, Ålby", "kirkestraede 7, aalby"]),
        ("Hauptstraße", -3, ["hauptstrasse", "Hauptstr. 5"]),
        ("West 41st Street", -4, ["w 41st st", "120 West 41st Street"]),
        ("渋谷", -7, ["渋谷", "shibuya"]),
        ("Mill Road", 3.2, ["mill rd", "99 Mill Road"]),
        ("Åboulevard", 4, ["aaboulevard"]),
        ("Havneby", 3.2, ["havneby"]),
        ("Golden Lotus", 4, ["golden lotus", "goldn lotus", "lotus"]),
        ("Wok Bryggen", 6, ["bryggen"]),
        ("the centre", 0, ["downtown", "the city centre"]),
    ],
)
def test_a_landmark_is_found_as_people_type_it(name, km, spellings):
    for typed in spellings:
        found = LANDMARKS.find(typed)
        assert found and (found.name, found.point) == (name, pytest.approx(tuple(at(km).values()))), typed


@pytest.mark.parametrize(
    "typed",
    ["", "me", "the", "Fjernby", "salby", "west 51st street", "stall", "søport tonight", "95.0, 12.5"],
)
def test_what_is_unknown_outside_the_area_or_could_be_two_names_is_not_found(typed):
    assert LANDMARKS.find(typed) is None


def test_coordinates_stand_for_themselves():
    assert LANDMARKS.find("55.68, -12.57").point == (55.68, -12.57)


@given(st.text(max_size=40))
def test_any_text_gives_a_point_on_the_globe_or_nothing(typed):
    found = LANDMARKS.find(typed)
    assert found is None or (abs(found.latitude) <= 90 and abs(found.longitude) <= 180)


def among(*landmarks):
    return ServerCatalog(
        Listed(sample_places.catalog(PLACES), Area("Inventon", *CENTRE, 10)), landmarks=landmarks
    ).landmarks


@pytest.mark.parametrize("typed", ["Linden Street", "linden st", "9 Linden Street"])
def test_a_street_is_found_without_its_direction(typed):
    streets = mapped("Linden Street West", "street", 1), mapped("Linden Street East", "street", 7)
    landmarks = among(*streets, mapped("Linden", "district", 4))
    assert landmarks.find(typed).name == "Linden Street West"
    assert landmarks.find("linden st e").name == "Linden Street East"


@pytest.mark.parametrize(
    "name", ["Inventon H", "Inventon Hauptbahnhof", "Inventon Centraal", "Inventon Główny", "Havneby"]
)
@pytest.mark.parametrize("typed", ["the main station", "central station", "the train station"])
def test_the_main_station_is_known_by_its_name_and_not_by_being_closest(name, typed):
    others = mapped("Søport", "station", 0.1), mapped("Station Road", "street", 0.2)
    assert among(mapped(name, "station", 2), *others).find(typed).name == name
    assert among(mapped("Nørby", "station", 2), *others).find(typed) is None
    assert among(*others).find(typed).name == "Søport"
