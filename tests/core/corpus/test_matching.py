import random
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.corpus.matching import reconcile
from core.places.area import Area
from core.places.place import Listing
from core.store.listings import StoredListing


def spot(km):
    return (None, None) if km is None else (50 + km / 111.2, 10.0)


def new(id, name, km=0.0, **more):
    latitude, longitude = spot(km)
    return Listing(outside_id=id, name=name, latitude=latitude, longitude=longitude, **more)


def old(place, id, name, km=0.0, source="osm", **more):
    where = dict(zip(("latitude", "longitude"), spot(km), strict=True))
    return StoredListing(place=place, source=source, outside_id=id, name=name, **where, **more)


def outcome(incoming, known, **options):
    changes = reconcile("osm", incoming, known, **options)
    return {place: listing.outside_id for place, listing in changes.matched.items()}, changes.dropped


def test_an_id_survives_a_new_spelling_and_a_move_across_town():
    known = [old(1, "a", "Cafe Ole"), old(2, "b", "Bruno")]
    assert outcome([new("a", "Café Olé Restaurant"), new("b", "Bruno", 4)], known) == ({1: "a", 2: "b"}, [])


def test_an_id_given_to_another_restaurant_is_a_new_place():
    known = [old(1, "a", "Pizza Roma"), old(2, "b", "Pho 88"), old(3, "c", "Bruno")]
    incoming = [new("a", "Thai Garden"), new("b", "Pho 43"), new("c", "Bruno", 300)]
    assert outcome(incoming, known) == ({}, [1, 2, 3])


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("Pizzeria Roma", "Pizzeria Luca"),
        ("Sushi Hana", "Sushi Nana"),
        ("Trattoria da Maria", "Trattoria da Mario"),
        ("Giovanni's Pizza", "Giovanna's Pizza"),
        ("Dalberto's Mexican Food", "Gilberto's Mexican Food"),
        ("Roma Pizza", "Roma Sushi"),
        ("Pizzeria", "Pizzeria Luca"),
        ("Sushi Bar", "Sushi Restaurant"),
        ("Red Fries Chicken Restaurant", "Red Kitchen"),
        ("Meridian", "Meridian Anand Bhavan Pure Ghee Sweets"),
        ("Le Village", "Jade Village"),
        ("Restauracja Staropolska", "Restauracja Wielkopolska"),
        ("金龍", "金隆"),
        ("ครัวป้าแก้ว", "ครัวป้าแมว"),
        ("Ресторан Волга", "Ресторан Ольга"),
        ("Quán Bà Tư", "Quán Bà Tú"),
        ("🍕", "🍣"),
    ],
)
@pytest.mark.parametrize("km", [0, None])
def test_a_name_that_only_looks_alike_is_another_restaurant(before, after, km):
    for first, second in ((before, after), (after, before)):
        assert outcome([new("a", second, km)], [old(1, "a", first, km)]) == ({}, [1])


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("Pizzeria Roma", "Roma Pizza"),
        ("Ristorante Roma", "Pizzeria Roma"),
        ("Luca", "Pizzeria Lucca"),
        ("Gasthaus Müller", "Mueller's"),
        ("Taj Mahal", "Tajmahal Restaurant"),
        ("Thai Garden", "Thai Garden Restaurant"),
        ("Sangeeta Veg", "Sangeetha Veg"),
        ("Lumi", "Lumi Harbourside"),
        ("金龍", "金龍飯店"),
        ("Волга", "Ресторан «ВОЛГА»"),
    ],
)
def test_a_respelled_name_keeps_its_place(before, after):
    for first, second in ((before, after), (after, before)):
        assert outcome([new("a", second)], [old(1, "a", first)]) == ({1: "a"}, [])


def test_a_name_in_another_language_matches():
    listing = new("a", "青空食堂", other_names=("Blue Sky Diner",))
    assert outcome([listing], [old(1, "7", "Blue Sky", 0.05, "csv")]) == ({1: "a"}, [])


def test_a_former_name_or_a_phone_number_alone_may_be_the_last_tenants():
    known = [old(1, "a", "Pizzeria Roma", phone="555 0100")]
    renamed = new("a", "Luca", other_names=("Pizzeria Roma",), former_names=("Pizzeria Roma",))
    assert outcome([renamed], known) == outcome([new("a", "Luca", phone="555 0100")], known) == ({}, [1])
    assert outcome([replace(renamed, phone="555 0100")], known) == ({1: "a"}, [])
    assert outcome([new("a", "Roma Pasta House", phone="555 0100")], known) == ({1: "a"}, [])


ROWS = st.tuples(
    st.sampled_from(["Pizzeria Roma", "Pizzeria Luca", "Roma", "Pronto"]), st.sampled_from([None, 0, 0.1, 3])
)


@given(st.lists(ROWS, max_size=12), st.data())
def test_a_row_inserted_where_ids_are_row_numbers_moves_no_place(rows, data):
    rows = [*rows, ("Last", None), ("Very Last", None)]
    at = data.draw(st.integers(0, len(rows) - 2))
    known = [old(number, str(number), *row) for number, row in enumerate(rows)]
    incoming = [
        new(str(number), *row) for number, row in enumerate([*rows[:at], ("Roma Bar", 0), *rows[at:]])
    ]
    assert outcome(incoming, known) == ({row: str(row + (row >= at)) for row in range(len(rows))}, [])


def test_a_members_place_on_another_street_is_not_the_maps():
    known = [old(1, "1", "Pronto", None, "member", address="4 Kiln Lane", server_id=7)]
    areas = {7: Area("here", 50, 10, 5)}
    assert outcome([new("a", "Pronto", address="9 Ferry Road")], known, server_areas=areas) == ({}, [])
    assert outcome([new("a", "Pronto", address="Kiln Lane 4")], known, server_areas=areas) == ({1: "a"}, [])


def test_renumbered_branches_are_told_apart_by_distance():
    known = [old(1, "a", "Pronto", 0), old(2, "b", "Pronto", 3)]
    assert outcome([new("a", "Pronto", 3.02), new("b", "Pronto", 0.02)], known) == ({1: "b", 2: "a"}, [])


def test_without_coordinates_only_an_unmistakable_name_matches():
    known = [old(1, "a", "Alba", None), old(2, "b", "Pronto", None), old(3, "c", "Pronto", None)]
    assert outcome([new("x", "Alba", None), new("y", "Pronto", None)], known) == ({1: "x"}, [2, 3])


def test_another_sources_place_matches_by_name_at_the_same_spot():
    names = ("Five Guys", "Alba", "Thai", "Sushi One")
    known = [old(place, "y", name, source="yelp") for place, name in enumerate(names, 1)]
    incoming = [
        new("a", "Five Guys Burgers", 0.05),
        new("b", "Alba", 1),
        new("c", "Thai Garden"),
        new("d", "Sushi Ono Bistro"),
    ]
    assert outcome(incoming, known) == ({1: "a"}, [])


def test_two_listings_of_one_source_stay_two_places():
    changes = reconcile(
        "osm", [new("a", "Alba", 0.05), new("b", "Alba")], [old(1, "y", "Alba", source="yelp")]
    )
    assert (changes.matched[1].outside_id, [listing.outside_id for listing in changes.new]) == ("b", ["a"])


def test_a_members_place_is_found_if_its_name_is_unique_in_their_area():
    known = [
        old(place, "m", name, None, "member", server_id=7) for place, name in ((1, "alba"), (2, "Pronto"))
    ]
    incoming = [new("far", "Alba", 90), new("a", "Alba", 1), new("p", "Pronto", 1), new("q", "Pronto", 2)]
    assert outcome(incoming, known, server_areas={7: Area("here", 50, 10, 5)}) == ({1: "a"}, [])
    assert outcome(incoming, known) == ({}, [])


sketches = st.lists(
    st.tuples(st.sampled_from(["Alba", "Alba Bar", "Bruno", "?"]), st.sampled_from([None, 0, 0.1, 5])),
    max_size=6,
)


@given(sketches, sketches)
def test_every_listing_is_used_once_and_every_place_is_matched_or_dropped(before, after):
    incoming = [new(str(number), *sketch) for number, sketch in enumerate(after)]
    changes = reconcile("osm", incoming, [old(n, str(n), *sketch) for n, sketch in enumerate(before)])
    assert (
        sorted([*changes.new, *changes.matched.values()], key=lambda listing: listing.outside_id) == incoming
    )
    assert sorted([*changes.matched, *changes.dropped]) == list(range(len(before)))
    if before == after:
        assert changes.matched == dict(enumerate(incoming))


SAKURA = {"cuisines": ("sushi",), "address": "1 Mill Road", "phone": "555 0100"}


@pytest.mark.parametrize(
    "listing",
    [
        new("b", "Sakura Kebab", 0.1, cuisines=("kebab",), address="9 Quay Street", phone="555 0199"),
        new("b", "Sakura Kebab"),
        new("a", "Sakura Kebab", **SAKURA),  # the mapper changed only the name
        new("b", "Sakura", 0.1, address="9 Quay Street", phone="555 0199"),
    ],
)
def test_evidence_against_a_match_counts(listing):
    assert outcome([listing], [old(1, "a", "Sakura", **SAKURA)]) == ({}, [1])


@pytest.mark.parametrize(
    ("name", "uncertain"),
    [("Sakura", []), ("Restaurant Sakura", []), ("Sakura Sushi", [1]), ("Sakura Quay", [1])],
)
def test_a_name_that_says_something_new_is_never_certain(name, uncertain):
    changes = reconcile("osm", [new("a", name, **SAKURA)], [old(1, "a", "Sakura", **SAKURA)])
    assert (list(changes.matched), changes.uncertain) == ([1], uncertain)


@pytest.mark.parametrize("seed", range(3))
def test_new_tenants_inherit_nothing_and_renamed_places_keep_their_own(seed):
    dice = random.Random(seed)
    foods = ["sushi", "pizza", "kebab", "tacos", "burgers"]

    def word():
        return "".join(dice.choice("bdgklmnrstv") + dice.choice("aeiou") for _ in range(3)).title()

    before = [
        old(n, str(n), word(), n * 0.02, cuisines=(dice.choice(foods),), phone=f"555 {n:04}")
        for n in range(120)
    ]
    after, renamed = [], {}
    for place in before:
        km, id, [food] = (
            place.place * 0.02,
            dice.choice([place.outside_id, f"new {place.place}"]),
            place.cuisines,
        )
        if dice.random() < 0.5:
            name = dice.choice(
                [f"Café {place.name}", f"{place.name} {food}", f"{place.name}'s", place.name.upper()]
            )
            after.append(new(id, name, km + 0.01, cuisines=place.cuisines, phone=place.phone))
            renamed[place.place] = id
        else:
            other = dice.choice([each for each in foods if each != food])
            name, phone = dice.choice([word(), f"{place.name} {other}"]), dice.choice([None, "555 9999"])
            after.append(new(id, name, km, cuisines=(other,), phone=phone))
    assert outcome(after, before)[0] == renamed
