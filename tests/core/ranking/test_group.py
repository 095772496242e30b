import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from core.diner import Diner
from core.places.catalog import Catalog
from core.places.place import Place
from core.ranking import group
from core.ranking.group import History, Outing, expected_stars, weights, winner
from core.ranking.recommender import Recommender
from core.ranking.weights import MAX_ATTENDEE_WEIGHT


def places(*kinds):
    return [
        Place(id=n, name=kind.split("/")[0], cuisines=tuple(kind.split("/")[1:]))
        for n, kind in enumerate(kinds, 1)
    ]


def shortlist(stars, weights, options, size, **how):
    catalog = Catalog(options)
    return group.shortlist(catalog, catalog.ids, stars, weights, size, **how)


def test_a_bad_rating_is_taken_at_its_word_and_a_good_one_lifts_the_forecast():
    recommender, ids = (
        Recommender.untrained(Catalog(places("A/thai", "B/thai", "C/pizza"))),
        np.array([3, 1, 2]),
    )
    rater, newcomer = expected_stars(recommender, [Diner({1: 5.0, 3: 2.0, 99: 1.0}), Diner()], ids)
    assert 5 > rater[1] > rater[2] > rater[0] == 2
    assert np.allclose(newcomer, recommender.forecast(Diner(), ids).stars)


def test_the_best_average_comes_first_unless_someone_would_hate_it():
    stars = [[5, 4, 3], [5, 4, 3], [5, 4, 3], [2, 3.5, 3]]
    assert shortlist(stars, np.ones(4), places("A", "B", "C"), 3) == [1, 2, 0]


def test_a_list_has_one_branch_of_a_chain_and_prefers_another_cuisine():
    options = places("Pronto/pizza", "PRONTO/pizza", "Nino/pizza", "Mali/thai", "Dull/greek")
    assert shortlist([[4.5, 4.45, 4.4, 4.3, 3]], [1], options, 5) == [0, 3, 2, 4]
    assert shortlist(np.empty((2, 0)), [1, 1], [], 5) == []


@given(st.lists(st.tuples(st.sampled_from("ABCD"), st.floats(1, 5)), min_size=1, max_size=12), st.booleans())
def test_no_ballot_has_two_branches_of_one_chain(entries, mixed):
    names, stars = zip(*entries, strict=True)
    chosen = shortlist([stars], [1], places(*names), 8, listed=places("A"), mixed=mixed)
    assert sorted(names[at] for at in chosen) == sorted(set(names) - {"A"})


def test_each_entry_is_logged_with_its_terms(caplog):
    caplog.set_level("DEBUG", "core.ranking.terms")
    shortlist([[4.5, 4.4]], [1], places("Nino/pizza", "Sole/pizza"), 2)
    assert caplog.messages == ["Nino: 4.50 = +4.50 forecast", "Sole: 4.20 = +4.40 forecast -0.20 same_food"]


def test_a_third_place_of_one_cuisine_gives_way_unless_that_food_was_asked_for():
    options = places("A/kebab", "Safir Kebab/turkish", "The Kebab", "Mali/thai")
    assert shortlist([[4.5, 4.5, 4.5, 3.5]], [1], options, 3) == [0, 1, 3]
    assert shortlist([[4.5, 4.5, 4.5, 3.5]], [1], options, 3, mixed=False) == [0, 1, 2]


def test_someone_who_is_always_outnumbered_gets_a_turn_now_and_then():
    stars, options = np.array([[4.5, 3.2], [4.5, 3.2], [3.0, 4.5]]), places("Theirs", "Hers")
    histories, chosen = [[], [], []], []
    for _ in range(20):
        chosen += shortlist(stars, weights(histories), options, 1)
        for history, own in zip(histories, stars, strict=True):
            history.append(Outing(own.max(), own[chosen[-1]]))
    assert chosen[0] == 0
    assert 4 <= chosen.count(1) <= 10


def test_one_meal_counts_for_less_than_a_taste_that_the_forecast_knows_of():
    outnumbered, unlucky, served = weights([[Outing(4.5, 3, 3)], [Outing(4.5, 4.5, 3)], [Outing(4.5, 4.5)]])
    assert outnumbered > unlucky > served


def test_a_cuisine_that_someone_named_leads_unless_the_group_asked_for_some_food():
    options, stars = places("Nino/pizza", "Mali/thai"), [[4.1, 4.0], [4.1, 4.0]]
    history = History.of([Diner(liked_cuisines=frozenset({"thai"})), Diner()], options, [0, 0], [])
    assert shortlist(stars, [1, 1], options, 1, history=history) == [1]
    assert shortlist(stars, [1, 1], options, 1, history=history, mixed=False) == [0]


def test_a_newcomer_is_neither_owed_nor_in_debt():
    loser, newcomer, lucky = weights([[Outing(4.5, 3)] * 8, [], [Outing(4.5, 4)] * 8])
    assert loser > newcomer > lucky


stars = st.floats(1, 5)


@given(st.lists(st.lists(st.builds(Outing, stars, stars), max_size=30), max_size=6))
def test_weights_are_bounded(histories):
    found = weights(histories)
    assert len(found) == len(histories)
    assert ((found >= 1 - 1e-9) & (found <= MAX_ATTENDEE_WEIGHT + 1e-9)).all()


def test_votes_count_the_same_and_weights_only_break_ties():
    assert winner([{0}, {0}, {1}], [1, 1, 3], range(3)) == 0
    assert winner([{0}, {1}], [1, 1.5], range(3)) == 1
    assert winner([{2}, {1}], [1, 1], range(3)) == 1
    assert winner([set(), set()], [1, 2], range(3)) == 0
