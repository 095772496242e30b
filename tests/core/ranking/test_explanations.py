from collections import Counter

import numpy as np
import pytest

from core.diner import LIKED, Diner
from core.places.area import distance_km
from core.places.catalog import Catalog
from core.places.place import Place
from core.ranking.explanations import Explanation, ExplanationKind
from core.ranking.recommender import Recommender
from tests.support import trained

KINDS = [("sushi", "asian"), ("pizza",), ("indian", "asian"), ("burger",), ("greek",), ("french",)]
DETAILS = {
    4: {"name": "Twins"},
    11: {"name": "Twins"},
    18: {"latitude": 55.0, "longitude": 12.0},
    19: {"latitude": 55.002, "longitude": 12.0},
    20: {"latitude": 55.02, "longitude": 12.0},
    21: {"notable": True},
    22: {"average_stars": 4.6, "rating_count": 90, "average_source": "guide"},
    23: {"average_stars": 3.5, "rating_count": 90, "average_source": "guide"},
}
STREET = Catalog(
    Place(**{"id": n, "name": f"Place {n}", "cuisines": KINDS[n % 6], **DETAILS.get(n, {})})
    for n in range(24)
)
HUNCH = Explanation(ExplanationKind.HUNCH)


@pytest.mark.parametrize(
    ("diner", "place", "reason"),
    [
        (Diner(), 0, HUNCH),
        (Diner({1: 4, 7: 5}), 13, Explanation(ExplanationKind.CUISINE, "pizza", 7, 5)),
        (Diner({1: 2, 7: 5}), 13, HUNCH),
        (Diner({0: 4.5}), 2, Explanation(ExplanationKind.CUISINE, "asian", 0, 4.5)),
        (Diner(liked_cuisines=frozenset({"greek"})), 10, Explanation(ExplanationKind.CUISINE, "greek")),
        (Diner({4: 5}), 11, Explanation(ExplanationKind.CHAIN, place=4, stars=5)),
        (Diner({4: 3}), 11, HUNCH),
        (Diner(friends=({3: 5}, {3: 4.5}, {3: 3})), 3, Explanation(ExplanationKind.FRIENDS, count=2)),
        (Diner(friends=({3: 4}, {3: 1}, {3: 1})), 3, HUNCH),
        (Diner({19: 4}), 18, Explanation(ExplanationKind.NEARBY, place=19, stars=4)),
        (Diner({19: 4}), 20, HUNCH),
        (Diner(), 22, Explanation(ExplanationKind.AVERAGE)),
        (Diner(), 23, HUNCH),
    ],
)
def test_the_reason_is_a_fact_that_speaks_for_the_place(diner, place, reason):
    [found] = Recommender.untrained(STREET).recommend(diner, np.array([place]), 1)

    assert found.reason == reason


def test_places_of_one_cuisine_are_not_all_put_down_to_the_same_rating():
    found = Recommender.untrained(STREET).recommend(Diner({1: 4, 7: 5}), np.array([13, 19]), 2)

    assert [suggestion.reason.place for suggestion in found] == [7, 1]


def test_a_long_list_has_several_kinds_of_reason_and_keeps_those_of_a_short_one():
    members = [Diner(trained.stars_of(f"d{number}")) for number in range(60)]
    regulars = [diner for diner in members if sum(stars >= LIKED for stars in diner.ratings.values()) >= 5]

    assert regulars
    for diner in regulars:
        short, long = (trained.recommender().recommend(diner, trained.CATALOG.ids, size) for size in (5, 15))
        assert max(Counter(found.reason.kind for found in long).values()) <= 10
        assert [found.reason for found in short] == [found.reason for found in long[:5]]


def test_every_reason_of_the_trained_ranker_is_true():
    recommender, catalog, kinds = trained.recommender(), trained.CATALOG, set()
    for diner in [Diner(), *(trained.as_member(f"d{number}") for number in range(0, 200, 5))]:
        for found in recommender.recommend(diner, catalog.ids, 10):
            why, place = found.reason, catalog[found.place]
            given = trained.TRAINING.filter(place=place.id)["stars"]
            kinds.add(why.kind)
            assert why.place is None or why.stars == diner.ratings[why.place] >= LIKED
            match why.kind:
                case ExplanationKind.FRIENDS:
                    assert why.count == sum(friend.get(place.id, 0) >= LIKED for friend in diner.friends) > 0
                case ExplanationKind.CUISINE:
                    assert why.cuisine in place.cuisines
                    assert why.cuisine in catalog[why.place].cuisines
                case ExplanationKind.CHAIN:
                    assert catalog[why.place].name == place.name
                case ExplanationKind.SIMILAR:
                    both = trained.TRAINING.filter(trained.TRAINING["place"].is_in([place.id, why.place]))
                    assert both["diner"].is_duplicated().any()
                case ExplanationKind.NEARBY:
                    other = catalog[why.place]
                    assert (
                        distance_km(place.latitude, place.longitude, other.latitude, other.longitude) < 0.41
                    )
                case ExplanationKind.WELL_RATED:
                    assert why.count == (given >= LIKED).sum() > len(given) / 2
                case ExplanationKind.POPULAR:
                    assert why.count == len(given)

    assert len(kinds) >= 5


def test_no_reason_tells_of_a_linked_account():
    recommender, among = trained.recommender(), trained.CATALOG.ids
    linked, told = (recommender.recommend(d, among, 30) for d in (Diner(alias="d3"), trained.as_member("d3")))
    general = {ExplanationKind.WELL_RATED, ExplanationKind.POPULAR, ExplanationKind.HUNCH}

    assert {found.reason.kind for found in linked} <= general
    assert {found.reason.kind for found in told} - general
