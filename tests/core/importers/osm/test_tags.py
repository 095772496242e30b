from datetime import UTC, datetime
from urllib.parse import urlsplit

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.importers.osm.tags import is_restaurant, to_listing
from core.places.fields import website
from core.places.hours import opening
from core.places.place import Diet, Restriction

COPENHAGEN, IRVINE, PARIS, HANOI = (55.68, 12.57), (33.68, -117.82), (48.86, 2.35), (21.03, 105.85)


def tags(text):
    return dict(pair.split("=", 1) for pair in text.split("|"))


def read(text, spot=COPENHAGEN):
    return to_listing("node/1", {"amenity": "restaurant", **tags(text)}, *spot)


def test_other_names_are_kept_with_the_english_one_first():
    listing = read(
        "name=青空|alt_name=Ao;Sora|old_name=Umi|name:fr=Ciel|name:en=Sky|name:ja=青空|name:etymology=x"
    )
    assert (listing.other_names, listing.former_names) == (("Sky", "Ciel", "Ao", "Sora", "Umi"), ("Umi",))


def test_any_current_name_stands_in_for_a_missing_one():
    assert (read("name:vi=Sen").name, read("official_name=Sen").name) == ("Sen", "Sen")
    assert read("old_name=Sen").name == ""


def test_contacts_chain_and_features_are_read():
    listing = read(
        "name=Pronto|amenity=fast_food|brand:wikidata=Q1|wikipedia=en:Pronto|contact:website=pronto.example|"
        "contact:phone=+45 1234 5678;+45 1|internet_access=wlan|wheelchair=limited|breakfast=yes|dog=leashed"
    )
    assert (listing.kind, listing.brand, listing.notable) == ("fast food", "Pronto", False)
    assert (listing.website, listing.phone) == ("http://pronto.example", "+45 1234 5678")
    assert listing.features == ("dogs allowed", "wifi", "breakfast")
    assert read("name=Alba|wikidata=Q2").notable


@pytest.mark.parametrize(
    "text", ["javascript:alert(1)", "ftp://a.example", "https://me:pw@a.example", "see our page", "yes"]
)
def test_a_website_that_is_no_plain_web_address_is_left_out(text):
    assert website(text) is None


@given(st.text())
def test_a_website_stays_on_its_host_and_inside_a_markdown_link(path):
    if url := website(f"https://a.example/{path}"):
        assert urlsplit(url).netloc == "a.example" and not set(url) & set("()[]<> \n")


@pytest.mark.parametrize(
    ("spot", "country", "address"),
    [
        (IRVINE, "US", "12 Kiln"),
        (IRVINE, "", "12 Kiln"),
        (IRVINE, "USA", "12 Kiln"),
        (PARIS, "", "12 Kiln"),
        (HANOI, "", "12 Kiln"),
        (COPENHAGEN, "", "Kiln 12"),
        (PARIS, "de", "Kiln 12"),
    ],
)
def test_a_house_number_stands_where_its_country_writes_it(spot, country, address):
    assert read(f"addr:street=Kiln|addr:housenumber=12|addr:country={country}", spot).address == address


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("amenity=cafe|diet:vegan=only", True),
        ("amenity=cafe|diet:vegan=only|cuisine=coffee_shop", True),
        ("amenity=pub|diet:halal=yes", True),
        ("amenity=bar|lunch=yes", True),
        ("amenity=pub|opening_hours:kitchen=17:00-21:00", True),
        ("amenity=cafe|diet:vegan=yes|cuisine=coffee_shop", False),
        ("amenity=cafe|diet:vegan=only|cuisine=ice_cream", False),
        ("amenity=cafe|diet:vegan=no", False),
        ("amenity=bar|diet:vegan=yes|food=no", False),
        ("disused:amenity=restaurant", False),
    ],
)
def test_a_cafe_or_a_pub_is_kept_on_any_sign_of_meals(text, kept):
    assert is_restaurant(tags(text)) is kept


@pytest.mark.parametrize(
    ("text", "restriction", "suggestible"),
    [
        ("access=private", Restriction.PRIVATE, False),
        ("access=no", Restriction.PRIVATE, False),
        ("fast_food=cafeteria", Restriction.CANTEEN, False),
        ("takeaway=only", Restriction.TAKEAWAY_ONLY, False),
        ("disused=yes", None, False),
        ("end_date=2014-12", None, False),
        ("end_date=2999", None, True),
        ("access=customers", None, True),
        ("fast_food=cafeteria|access=yes", None, True),
    ],
)
def test_a_place_where_a_group_cannot_eat_is_not_for_suggesting(text, restriction, suggestible):
    assert (read(text).restriction, read(text).suggestible) == (restriction, suggestible)


def test_contradicting_diet_tags_give_one_answer():
    listing = read("diet:vegetarian=no|diet:vegan=yes")
    assert (listing.serves, listing.lacks) == ({Diet.VEGAN, Diet.VEGETARIAN}, set())
    assert read("cuisine=vegan|diet:vegetarian=no").lacks == {Diet.VEGAN, Diet.VEGETARIAN}


@pytest.mark.parametrize(
    ("moment", "is_open"),
    [
        ("2026-03-07 21:00", True),
        ("2026-03-07 23:00", False),  # the kitchen has closed
        ("2026-03-08 19:00", False),  # a Sunday
        ("2026-07-04 19:00", False),
        ("2026-12-24 19:00", False),
    ],
)
def test_meals_need_both_the_kitchen_and_the_doors(moment, is_open):
    listing = read("opening_hours=Mo-Sa 12:00-02:00; Jul off; Dec 24 off|opening_hours:kitchen=17:00-22:00")
    assert opening(listing.hours, None, datetime.fromisoformat(moment).replace(tzinfo=UTC)).open is is_open


def test_doors_that_name_only_a_closure_close_the_kitchen_on_that_day():
    assert read("opening_hours=Su off|opening_hours:kitchen=17:00-22:00").hours == "17:00-22:00; Su off"


def test_kitchen_hours_that_cannot_be_read_leave_the_doors():
    assert read('opening_hours=12:00-22:00|opening_hours:kitchen="ask us"').hours == "12:00-22:00"
