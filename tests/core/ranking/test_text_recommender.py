import numpy as np
import pytest

from core.diner import Diner
from core.errors import DinecastError
from core.places.catalog import Catalog
from core.places.place import Place
from core.ranking.terms import Terms
from core.ranking.text_recommender import TextRecommender
from tests.support import sample_reviews
from tests.support.sample_reviews import BAJA, BANGKOK, CATALOG, MILD, NAMELESS, ROMA, SIAM, SOGGY, UNREVIEWED


def recommend(diner, count=3, among=CATALOG.ids):
    return TextRecommender(CATALOG, sample_reviews.model()).recommend(diner, np.array(among, np.int64), count)


def test_a_corpus_diner_is_sent_where_people_who_write_like_them_are_happy():
    listed = recommend(Diner(alias="street:thai0"), 8)
    assert listed[0] == BANGKOK
    assert not {MILD, SIAM} & set(listed)
    assert recommend(Diner(alias="street:taco0"))[0] == BAJA


def test_a_members_list_follows_their_words():
    def top(note):
        return recommend(Diner({NAMELESS: 5}, notes={NAMELESS: note}), 1)[0]

    assert top("Spicy noodles and pad thai!") in {BANGKOK, MILD, SIAM}
    assert top("Margherita pizza, sweet potato fries") in {BAJA, ROMA}


def test_a_list_keeps_within_its_limits_and_off_rated_places():
    diner = Diner({BANGKOK: 5, MILD: 2}, notes={BANGKOK: "noodles"})
    assert recommend(diner, 9, [SOGGY, BANGKOK, MILD, SIAM]) == [SIAM, SOGGY]
    assert recommend(diner, among=[]) == []


def test_someone_who_has_written_nothing_gets_what_reviews_like():
    assert not TextRecommender(CATALOG, sample_reviews.model()).has_text(
        Diner({BAJA: 5}, alias="street:nobody")
    )
    assert recommend(Diner(), 8)[-1] == SOGGY


@pytest.mark.parametrize("trained", [True, False])
def test_where_no_place_has_reviews_notes_are_matched_with_listings(trained):
    recommender = TextRecommender(CATALOG, sample_reviews.model() if trained else None)
    diner = Diner({BAJA: 4, ROMA: 1}, notes={BAJA: "Surprisingly good sashimi"})
    assert recommender.recommend(diner, np.array([UNREVIEWED, NAMELESS]), 5) == [UNREVIEWED]


def test_with_nothing_to_go_on_it_says_what_to_do():
    with pytest.raises(DinecastError, match="no text to go on"):
        TextRecommender(CATALOG).recommend(Diner(), CATALOG.ids, 5)
    with pytest.raises(DinecastError, match="Name a dish"):
        TextRecommender(CATALOG).recommend(Diner({BAJA: 1}, notes={BAJA: "Awful tacos"}), CATALOG.ids, 5)


def test_a_boost_counts_beside_the_words():
    catalog = Catalog(Place(id=at, name=name, cuisines=("pizza",)) for at, name in enumerate("ABC"))
    diner, boost = Diner({0: 5}, notes={0: "pizza"}), Terms.of(distance=[0, -1, 0])
    assert TextRecommender(catalog).recommend(diner, catalog.ids, 2, boost) == [2, 1]


def test_a_chain_is_listed_once_while_other_places_remain():
    names = ["Pronto", "Pronto", "Pronto", "Forno", "Home"]
    catalog = Catalog(Place(id=at, name=name, cuisines=("pizza",)) for at, name in enumerate(names))
    assert TextRecommender(catalog).recommend(Diner({4: 5}, notes={4: "pizza"}), catalog.ids, 3) == [0, 3, 1]
