"""One contract for the untrained guide and the trained one, and then what only each of them does."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.diner import Diner
from core.errors import DinecastError
from core.places.catalog import Catalog
from core.places.place import Place
from core.ranking.candidates import N_CANDIDATES
from core.ranking.explanations import ExplanationKind
from core.ranking.recommender import Recommender
from core.ranking.terms import Terms
from core.ratings.features import build_features
from core.ratings.forecaster import to_matrix
from core.training.fit_forecaster import held_out_examples
from core.training.folds import Fold
from tests.support import trained
from tests.support.trained import CATALOG, PLACES

EVERYWHERE = CATALOG.ids
COMMON, SECOND = (
    name for name, _ in Counter(place.cuisines[0] for place in PLACES if place.cuisines).most_common(2)
)
ratings = st.dictionaries(st.integers(0, len(PLACES) + 3), st.sampled_from([1, 2.5, 4, 5]), max_size=12)
diners = st.builds(
    Diner,
    ratings,
    st.lists(ratings, max_size=3).map(tuple),
    st.sampled_from([None, "d3", "stranger"]),
    st.frozensets(st.sampled_from([COMMON, SECOND, "martian"])),
)


@pytest.fixture(scope="module", params=["untrained", "trained"])
def recommender(request):
    return trained.recommender() if request.param == "trained" else Recommender.untrained(CATALOG)


def serving(cuisine):
    """One place of each name."""
    return list({place.name: place.id for place in PLACES if cuisine in place.cuisines}.values())


def listed(recommender, diner, count=5, among=EVERYWHERE, **options):
    return [found.place for found in recommender.recommend(diner, among, count, **options)]


def stars(recommender, diner, place):
    return recommender.forecast(diner, np.array([place])).stars[0]


@settings(max_examples=20)
@given(diners, st.sets(st.integers(0, len(PLACES) - 1), max_size=40), st.booleans())
def test_any_diner_gets_sound_forecasts_and_lists(recommender, diner, among, gems):
    among = np.array(list(among), np.int64)
    found, long = recommender.forecast(diner, among), recommender.recommend(diner, among, 50, gems=gems)
    places = [suggestion.place for suggestion in long]
    unrated = (
        set(among) - set(diner.ratings) - set(trained.stars_of(diner.alias or "") if recommender.info else ())
    )

    assert np.all((found.stars >= 1) & (found.stars <= 5) & (found.chance > 0) & (found.chance < 1))
    assert len(set(places)) == len(places)
    assert set(places) <= unrated if gems else set(places) == unrated
    assert listed(recommender, diner, 4, among, gems=gems) == places[:4]
    by_place = dict(zip(among, found.stars, strict=True))
    assert [suggestion.stars for suggestion in long] == pytest.approx([by_place[p] for p in places], abs=1e-4)


def test_many_diners_at_once_get_what_each_would_alone(recommender):
    group = [
        Diner(),
        trained.as_member("d5"),
        Diner({3: 1}, alias="d9"),
        Diner(liked_cuisines=frozenset({COMMON})),
    ]
    wanted = [EVERYWHERE[:9], EVERYWHERE[:0], EVERYWHERE[5:7], EVERYWHERE]
    together = zip(
        recommender.forecast_many(group, wanted),
        recommender.recommend_many(group, EVERYWHERE, 6),
        strict=True,
    )

    for diner, places, (found, (ids, _)) in zip(group, wanted, together, strict=True):
        np.testing.assert_allclose(found.stars, recommender.forecast(diner, places).stars, atol=1e-4)
        assert list(ids) == listed(recommender, diner, 6)


def test_three_ratings_turn_the_list_towards_a_cuisine(recommender):
    one, other = serving(COMMON), serving(SECOND)
    fan, foe = Diner({one[0]: 5, one[1]: 5, other[0]: 1}), Diner({one[0]: 1, one[1]: 1, other[0]: 5})

    assert sum(COMMON in CATALOG[place].cuisines for place in listed(recommender, fan)) >= 2
    assert not any(COMMON in CATALOG[place].cuisines for place in listed(recommender, foe))
    assert stars(recommender, fan, one[2]) > stars(recommender, foe, one[2]) + 0.5


def test_a_liked_cuisine_counts_until_ratings_say_otherwise(recommender):
    keen, (*tried, new) = Diner(liked_cuisines=frozenset({COMMON})), serving(COMMON)
    let_down = replace(keen, ratings=dict.fromkeys(tried[:4], 2))

    assert stars(recommender, keen, new) == pytest.approx(
        min(stars(recommender, Diner(), new) + 0.5, 5), abs=1e-4
    )
    assert stars(recommender, let_down, new) < stars(recommender, Diner(), new)
    assert any(COMMON in CATALOG[place].cuisines for place in listed(recommender, keen))


def test_a_friends_opinion_moves_the_forecast_their_way(recommender):
    panned, unseen, praised = (
        stars(recommender, Diner(friends=({1: 3, **live},)), 8) for live in ({8: 1}, {}, {8: 5})
    )

    assert panned < unseen < praised


def test_hidden_gems_have_few_ratings_and_the_highest_forecasts_of_those():
    recommender, diner = trained.recommender(), Diner(alias="d3")
    found, gems = (
        recommender.forecast(diner, EVERYWHERE),
        recommender.recommend(diner, EVERYWHERE, 5, gems=True),
    )
    few = found.counts <= np.median(found.counts[found.counts > 0])

    assert all(
        gem.reason.kind == ExplanationKind.GEM and gem.reason.count == found.counts[gem.place] for gem in gems
    )
    assert all(few[gem.place] for gem in gems)
    assert min(gem.stars for gem in gems) > np.quantile(found.stars[few], 0.8)


def test_with_nothing_to_go_on_the_order_given_stands():
    catalog = Catalog(Place(id=number, name=f"Place {number}") for number in range(40))
    recommender, nearest_first = Recommender.untrained(catalog), catalog.ids[::-1]

    assert listed(recommender, Diner(), 3, nearest_first) == [39, 38, 37]
    assert recommender.forecast(Diner(), catalog.ids).rough.all()


def test_a_list_goes_on_past_the_candidates():
    grown = Catalog(
        [*PLACES, *(Place(id=1000 + number, name=f"New {number}") for number in range(N_CANDIDATES))]
    )
    recommender = Recommender(trained.model(), grown)
    whole = listed(recommender, Diner({0: 5}), 1000, grown.ids)

    assert sorted(whole) == list(grown.ids[1:])
    assert whole[:20] == listed(recommender, Diner({0: 5}), 20, grown.ids)


def test_training_and_requests_give_the_same_features():
    model, recommender, training_set = trained.model(), trained.recommender(), trained.training_set()
    held = training_set.stars.keep(training_set.stars.rows < 40)
    in_training = held_out_examples([Fold(training_set, model.place_model, model.training_diners, held)])

    profiles = recommender._fold_in([Diner(alias=alias) for alias in training_set.aliases[:40]])
    np.testing.assert_allclose(
        to_matrix(build_features(recommender._linear_model, profiles, held.pairs)),
        in_training.features,
        atol=1e-5,
    )


def test_a_members_own_rating_replaces_their_linked_accounts():
    recommender, imported = trained.recommender(), trained.stars_of("d3")
    place = next(iter(imported))
    others = np.setdiff1d(EVERYWHERE, list(imported))
    linked, agrees, objects = (
        recommender.forecast(Diner(live, alias="d3"), others).stars
        for live in ({}, {place: imported[place]}, {place: 1})
    )

    assert recommender.knows("d3")
    assert not recommender.knows("stranger")
    assert imported[place] > 2
    assert np.abs(agrees - linked).mean() < np.abs(objects - linked).mean() / 5


def test_a_place_added_after_training_is_served_from_its_traits():
    recommender = trained.recommender()
    quality = recommender.forecast(Diner(), EVERYWHERE).stars
    best, worst = (
        replace(PLACES[at], id=1000 + n) for n, at in enumerate([quality.argmax(), quality.argmin()])
    )
    grown = Recommender(
        trained.model(), Catalog([*PLACES, best, worst, Place(id=1002, name="New", cuisines=(COMMON,))])
    )
    fan, foe = (Diner(dict.fromkeys(serving(COMMON)[:3], given)) for given in (5, 1))

    assert stars(grown, Diner(), 1000) > stars(grown, Diner(), 1001) + 0.3
    assert stars(grown, fan, 1002) > stars(grown, foe, 1002) + 1
    assert grown.forecast(fan, np.array([1002])).counts[0] == 0


def test_lists_follow_taste_in_a_town_that_the_model_never_saw():
    kinds = ["smørrebrød", "sushi", "pizza", "curry"]
    town = [Place(id=1000 + n, name=f"New {n}", cuisines=(kinds[n % 4],)) for n in range(40)]
    recommender, among = Recommender(trained.model(), Catalog([*PLACES, *town])), np.arange(1000, 1040)

    assert [place % 4 for place in listed(recommender, Diner({1000: 5, 1004: 5, 1001: 2}), 3, among)] == [
        0,
        0,
        0,
    ]


def test_a_model_outlives_a_removed_place_but_not_another_store():
    without = Recommender(trained.model(), Catalog(PLACES[1:]))

    assert stars(without, Diner(), 50) == pytest.approx(stars(trained.recommender(), Diner(), 50), abs=0.02)
    with pytest.raises(DinecastError, match="another store"):
        Recommender(trained.model(), Catalog([Place(id=-5, name="Older"), *PLACES]))


def test_a_term_moves_a_place_but_not_its_forecast(recommender):
    plain = recommender.recommend(Diner(), EVERYWHERE, 40)
    first, later = plain[0], plain[-1]
    among = EVERYWHERE[::-1]
    boost = Terms.of(boost=(among == later.place) * 1.0 - (among == first.place))
    boosted = {found.place: found.stars for found in recommender.recommend(Diner(), among, 5, boost=boost)}

    assert first.place not in boosted
    assert boosted[later.place] == pytest.approx(later.stars, abs=1e-4)
