from datetime import UTC, datetime

import pytest

from core.diner import Diner
from core.language.requests import parse_request
from core.language.tagger import tag
from core.language.vocabulary import Vocabulary
from core.places.catalog import Catalog
from core.places.place import Place
from core.places.server_catalog import ServerCatalog
from core.ranking.cravings import Craving, CravingEvidence
from core.ranking.recommender import Recommender
from tests.support import sample_reviews
from tests.support.sample_reviews import BAJA, BANGKOK, CATALOG, MILD, ROMA, SIAM, SOGGY, UNREVIEWED


def craving(words, catalog=CATALOG, trained=True):
    model = sample_reviews.model() if trained else None
    filters = parse_request(words, None, Vocabulary(ServerCatalog.of(catalog), model, tag), datetime.now(UTC))
    return Craving(catalog, model, filters)


def places(words, diner=None, catalog=CATALOG, trained=True):
    found = craving(words, catalog, trained)
    among, recommender = found.allowed & found.fits, Recommender.untrained(catalog)
    return [
        one.place for one in recommender.crave(diner or Diner(), catalog.ids[among], 5, found.terms[among])
    ]


def test_praise_counts_and_a_name_or_a_complaint_does_not():
    assert places("fish tacos")[0] == BAJA
    assert SOGGY not in places("fish tacos")


def test_the_place_with_every_wish_comes_first_and_says_why():
    words = "spicy noodles and a quiet patio"
    assert places(words)[0] == BANGKOK
    assert craving(words).why(CATALOG[BANGKOK]) == CravingEvidence(
        praised=("spicy noodles", "quiet", "outdoor seating")
    )


def test_a_review_that_denies_a_thing_is_no_praise_of_it():
    assert {place.id for place in CATALOG if craving("spicy").why(place).praised} == {BANGKOK}


def test_an_unwanted_thing_counts_against_a_place():
    assert places("noodles, not spicy")[0] == MILD
    assert places("thai without noodles")[0] == SIAM
    assert ROMA not in places("anything but pizza")


def test_taste_orders_the_places_that_fit_and_admits_no_other():
    assert places("pad thai", Diner({BANGKOK: 5, MILD: 2, ROMA: 5}))[:2] == [BANGKOK, MILD]
    assert places("pad thai", Diner({BANGKOK: 2, MILD: 5, ROMA: 5}))[:2] == [MILD, BANGKOK]
    assert ROMA not in places("pad thai", Diner({ROMA: 5}))


@pytest.mark.parametrize("trained", [True, False])
@pytest.mark.parametrize(
    ("words", "why"),
    [
        ("sushi", CravingEvidence(listed=("sushi",))),
        ("Japanese", CravingEvidence(listed=("sushi",))),
        ("sashmi", CravingEvidence(may_have=("sashimi",))),
        ("kaze", CravingEvidence()),
    ],
)
def test_a_place_without_reviews_is_found_by_its_listing_and_the_reason_is_true(words, why, trained):
    assert places(words, trained=trained)[0] == UNREVIEWED
    assert craving(words, trained=trained).why(CATALOG[UNREVIEWED]) == why


STREET = Catalog(
    [
        Place(id=1, name="Oven", cuisines=("pizza",)),
        Place(id=2, name="Pizzeria Luna"),
        Place(id=3, name="Nonna", cuisines=("italian",)),
        Place(id=4, name="Le Coin", cuisines=("french",)),
        Place(id=5, name="Chang", cuisines=("thai",)),
    ]
)


def test_what_is_listed_comes_before_what_is_named_and_what_is_only_typical():
    assert places("pizza", catalog=STREET, trained=False) == [1, 2, 3]
    assert places("cuisine:pizza", catalog=STREET, trained=False) == [1, 2]
    assert places("cuisine:thai pizza", catalog=STREET, trained=False) == [5]


def test_what_is_avoided_is_out_where_listed_or_named_and_sinks_where_typical():
    assert places("not pizza again", catalog=STREET, trained=False) == [4, 5, 3]
