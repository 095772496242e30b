from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.diner import Diner
from core.food.chains import Chains, chain_of
from core.places.catalog import Catalog
from core.places.place import Place
from core.ranking.recommender import Recommender
from core.ratings.biases import USUAL_STARS
from core.ratings.listing_prior import read_signals, shipped_table

PLAIN = Place(id=0, name="Oleander")


def first_day(*places):
    """A newcomer's forecast for the first of these, with no model."""
    catalog = Catalog(replace(place, id=number) for number, place in enumerate(places))
    return Recommender.untrained(catalog).forecast(Diner(), catalog.ids).stars[0]


@pytest.mark.parametrize(
    ("better", "worse"),
    [
        ({"notable": True}, {}),
        ({"price": 4}, {"price": 2}),
        ({}, {"brand": "Oleander"}),
        ({"brand": "Oleander"}, {"name": "McDonald's Harbour Street"}),
        ({}, {"kind": "fast food"}),
        ({"cuisines": ("wine bar",)}, {"cuisines": ("buffet",)}),
        ({}, {"name": "Oleander Buffet"}),
        ({"hours": "We-Su 17:00-23:00"}, {"hours": "24/7"}),
    ],
)
def test_a_listing_alone_orders_places(better, worse):
    assert first_day(replace(PLAIN, **better)) > first_day(replace(PLAIN, **worse)) + 0.05


def test_branches_and_a_crowded_street_count_against_a_place():
    here = replace(PLAIN, latitude=-33.9, longitude=151.2)
    street = [replace(here, name=f"Other {n}", latitude=-33.9 + n * 1e-5) for n in range(60)]
    elsewhere = [replace(place, longitude=151.21) for place in street]

    assert first_day(*[PLAIN] * 4) < first_day(PLAIN) - 0.1
    assert first_day(here, *street) < first_day(here) - 0.1
    assert (
        first_day(here, *elsewhere)
        == first_day(here, *(replace(p, closed=True) for p in street))
        == first_day(here)
    )


def test_a_famous_place_has_the_higher_forecast_but_leaves_room_for_good_everyday_ones():
    catalog = Catalog(
        [
            replace(PLAIN, notable=True),
            replace(PLAIN, id=1, name="Vine", cuisines=("wine bar",), website="https://vine.example"),
        ]
    )
    first, second = Recommender.untrained(catalog).recommend(Diner(), catalog.ids, 2)

    assert first.place == 1
    assert first.stars < second.stars


@pytest.mark.parametrize("hours", ["when the cook is in", "Mo-Su 10:00-12:00", "Mo-Su 00:00-03:30"])
def test_hours_that_cannot_be_read_or_take_in_no_meal_say_nothing(hours):
    assert first_day(replace(PLAIN, hours=hours)) == pytest.approx(USUAL_STARS)


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ({"name": "Café Lune"}, {"name": "CAFE LUNE"}, True),
        ({"name": "Lune North", "brand": "Lune"}, {"name": "Lune"}, True),
        ({"name": "Lune North", "website": "https://www.lune.example/north"}, {"name": "Lune"}, True),
        (
            {"name": "Lune", "website": "https://pages.example/a"},
            {"name": "Sol", "website": "https://pages.example/b"},
            False,
        ),
    ],
)
def test_branches_share_a_name_a_brand_or_their_own_website(one, other, same):
    assert (chain_of(Place(id=0, **one)) == chain_of(Place(id=1, **other))) == same


def test_the_table_has_a_figure_for_each_signal():
    catalog = Catalog([PLAIN])
    assert shipped_table().signals.keys() == read_signals(catalog, Chains.of(catalog)).keys()


@settings(max_examples=40, derandomize=True)
@given(
    st.lists(
        st.builds(
            Place,
            id=st.integers(0, 9),
            name=st.text(max_size=12),
            hours=st.none() | st.text("MoSu0123456789:-,; /offPHsunet+", max_size=24),
            website=st.none() | st.text(max_size=12).map("https://{}".format),
            latitude=st.none() | st.floats(-90, 90),
            longitude=st.none() | st.floats(-180, 180),
        ),
        max_size=5,
    )
)
def test_any_listing_gets_a_modest_prior(places):
    biases = shipped_table().biases(catalog := Catalog(places), Chains.of(catalog))

    assert np.all(np.abs(biases) < 1.5)
