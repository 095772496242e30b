from datetime import UTC, datetime, timedelta

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.places.place import Diet
from core.places.server_catalog import ServerCatalog
from core.ranking.limits import Home, Limits, fitting
from tests.support import sample_places
from tests.support.sample_places import at, entry

SAMPLE = ServerCatalog.of(sample_places.catalog())


def boosts(entries, **limits):
    """By name, the best first."""
    catalog = ServerCatalog.of(sample_places.catalog(entries))
    ids, terms = fitting(catalog, Limits(**limits))
    boost = terms.total(len(ids))
    return {catalog.place(ids[row]).name: boost[row] for row in np.argsort(-boost, kind="stable")}


def point(north_km):
    return tuple(at(north_km).values())


@given(
    st.frozensets(st.sampled_from(Diet), max_size=2),
    st.none() | st.integers(1, 4),
    st.none() | st.integers(1, 4),
    st.frozensets(st.integers(1, 16)),
)
def test_only_known_misfits_are_dropped_and_only_doubt_costs_stars(diets, least, most, excluded):
    ids, terms = fitting(SAMPLE, Limits(diets=diets, min_price=least, max_price=most, excluded=excluded))
    bands = range(least or 1, (most or 4) + 1)
    assert set(ids) == {
        place.id
        for place in SAMPLE.places
        if not place.closed
        and place.id not in excluded
        and (place.price in bands if place.price else bands)
        and False not in map(place.suits, diets)
    }
    for place, stars in zip(map(SAMPLE.place, ids), terms.total(len(ids)), strict=True):
        doubt = None in map(place.suits, diets) or (place.price is None and len(bands) < 4)
        assert (stars < -1e-6) == doubt


def test_a_likely_fit_costs_next_to_nothing_and_a_likely_misfit_sinks():
    places = [
        entry("Priced", "thai", 1),
        entry("Kebab", "kebab", None),
        entry("Famous", "nordic", None, notable=True),
    ]
    cheap = boosts(places, max_price=1)
    assert cheap["Priced"] == 0 and cheap["Kebab"] > -0.2 and cheap["Famous"] < -2
    assert boosts([entry("Favourite", "italian", None)], max_price=2)["Favourite"] > -0.05
    veggie = boosts([entry("Curry", "indian"), entry("Ribeye", "steak")], diets={Diet.VEGETARIAN})
    assert veggie["Curry"] > -0.05 and veggie["Ribeye"] < -1


def test_for_the_gluten_free_known_places_come_clearly_first_and_pizza_and_ramen_last():
    known = entry("Known", "pizza", serves=frozenset({Diet.GLUTEN_FREE}))
    places = [entry("Slice", "pizza"), entry("Bowl", "ramen"), entry("Leaf", "thai"), known]
    found = boosts(places, diets={Diet.GLUTEN_FREE})
    assert found["Known"] == 0 and found["Leaf"] < -2.5
    assert max(found["Slice"], found["Bowl"]) < found["Leaf"] - 1


def test_a_diet_that_is_asked_for_puts_listed_places_before_likely_ones():
    places = [entry("Curry", "indian"), entry("Known", "burgers", serves=frozenset({Diet.VEGETARIAN}))]
    found = boosts(places, diets={Diet.VEGETARIAN}, asked_diets={Diet.VEGETARIAN})
    assert found["Known"] == 0 and found["Curry"] <= -1


@pytest.mark.parametrize("firm", [False, True])
def test_doubt_about_price_is_one_term(firm):
    _, terms = fitting(SAMPLE, Limits(max_price=1, firm_price=firm))
    assert list(terms.stars) == ["firm_price_doubt" if firm else "price_doubt"]


def test_a_guessed_price_drops_nothing_and_shares_the_budgets_term():
    places = [entry("Dear", "thai", 3), entry("Middling", "thai", 2), entry("Cheap", "thai", 1)]
    found = boosts(places, max_price=2, guessed_price=(None, 1), firm_price=True)
    assert list(found) == ["Cheap", "Middling"] and found["Cheap"] == 0


def test_cuisines_are_known_by_their_kinds_and_by_name():
    untagged = entry("Pizzeria Sole", "") | {"cuisines": ()}
    places = [entry("A", "sushi"), entry("B", "thai"), entry("C", "pizza"), untagged]
    assert set(boosts(places)) - set(boosts(places, avoided_cuisines={"japanese", "pizza"})) == {
        "A",
        "C",
        "Pizzeria Sole",
    }
    assert set(boosts(places, avoided_cuisines={"pizza"})) == {"A", "B"}


def test_a_chain_is_its_brand_or_else_the_names_that_begin_alike():
    names = ["Max", "Max Wok", "Grill Bros", "Grill Bros Valby", "GrillBros", "Grill Brostrom"]
    places = [entry(name, "burgers") for name in names] + [entry("MAX Drive-in", "burgers", brand="Max")]
    assert set(boosts(places, avoided_chains={"max", "Grill Bros"})) == {"Max Wok", "Grill Brostrom"}


def test_a_listed_feature_comes_first_but_the_rest_may_have_it_too():
    places = [entry("Unsaid", "thai"), entry("Terrace", "thai", features=("outdoor seating",))]
    assert list(boosts(places, features={"outdoor seating"})) == ["Terrace", "Unsaid"]


def test_a_place_about_to_close_does_not_suit_a_meal():
    late, places = {"open_at": datetime(2027, 3, 5, 21, 45, tzinfo=UTC)}, sample_places.SAMPLE_PLACES
    assert "Ember Grill" in boosts(places, **late)
    assert "Ember Grill" not in boosts(places, **late, stay=timedelta(minutes=45))


@given(st.lists(st.integers(0, 8 * 24 * 4), max_size=12))
def test_hours_kept_from_earlier_requests_give_the_same_answer(quarter_hours):
    for time in (datetime(2027, 3, 24, tzinfo=UTC) + timedelta(minutes=15 * n) for n in quarter_hours):
        states = {place.id: SAMPLE.opening(place, time) for place in SAMPLE.places if not place.closed}
        ids, _ = fitting(SAMPLE, Limits(open_at=time))
        assert set(ids) == {id_ for id_, state in states.items() if state is None or state.open}


def test_unknown_hours_count_for_less_when_most_places_are_shut():
    places = [entry("Unsaid", "thai", hours=None), *(entry(str(n), "thai") for n in range(20))]
    evening, night = (boosts(places, open_at=datetime(2027, 3, 5, h, tzinfo=UTC))["Unsaid"] for h in (18, 3))
    assert night < -1 and -0.2 < evening < 0


@pytest.mark.parametrize(("gap_km", "cost_at_2_km"), [(0.02, (-3, -2)), (0.5, (-0.2, 0))])
def test_near_means_closer_where_places_stand_closer(gap_km, cost_at_2_km):
    places = [entry(str(n), "thai", km=n * gap_km) for n in range(12)] + [entry("Off", "thai", km=-2)]
    found = boosts(places, near=point(0))
    assert next(iter(found)) == "0" and cost_at_2_km[0] < found["Off"] < cost_at_2_km[1]


def test_a_radius_is_from_near_or_else_from_home_or_else_from_the_centre():
    places = [entry(str(km), "thai", km=km) for km in (-6, -3, 0, 3, 6)]
    homes = (Home(point(3), 4),)
    assert list(boosts(places, within_km=1)) == list(boosts(places, homes=(Home(None, 1),))) == ["0"]
    assert set(boosts(places, homes=homes)) == {"0", "3", "6"}
    assert list(boosts(places, homes=homes, within_km=1)) == ["3"]
    assert list(boosts(places, homes=homes, within_km=1, near=point(-6))) == ["-6"]
    assert next(iter(boosts(places, homes=homes, near=point(-6)))) == "-6"
    assert list(boosts(places, homes=(*homes, Home(point(-3), 4)))) == ["0"]
    assert set(boosts(places).values()) == {0}


def test_no_places_fit_nothing():
    limits = {"diets": {Diet.VEGAN}, "max_price": 2, "avoided_cuisines": {"thai"}, "near": point(0)}
    assert boosts([], **limits, open_at=datetime(2027, 3, 5, tzinfo=UTC)) == {}
