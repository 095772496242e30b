import re

import pytest

from core.diner import Diner
from core.places.place import Diet, Place
from core.reviews.generation.generator import write_review
from core.reviews.generation.request import ReviewRequest
from core.text.menus import Menus, dishes_in
from tests.support import sample_reviews
from tests.support.sample_reviews import BAJA, CATALOG, ROMA, SOGGY


def with_notes(*notes):
    return Diner(dict.fromkeys(range(20, 20 + len(notes)), 4), notes=dict(enumerate(notes, 20)))


@pytest.mark.parametrize("stars", range(1, 6))
@pytest.mark.parametrize("cuisines", [(), ("regional", "international")])
def test_with_nothing_to_go_on_it_is_two_sentences(takes, stars, cuisines):
    for text in takes(Place(id=1, name="Nine", cuisines=cuisines), stars):
        assert text.count(".") == 2 and not dishes_in(text)


def test_a_dish_that_only_the_cuisine_suggests_is_plainly_a_guess(takes):
    for text in takes(count=8):
        [sentence] = [each for each in text.split(". ") if dishes_in(each)]
        assert re.search("(I'd|would) .*(if they have|hop(e|ing) for|look for)", sentence)


def test_two_members_differ_in_what_they_order_and_mind(takes):
    ana = takes(diner=with_notes("great quesadilla, far too loud"))
    ben = takes(diner=with_notes("loved the burrito, tiny portions", "the quesadilla was awful"))
    assert all("quesadilla" in text and "“far too loud”" in text for text in ana)
    assert all(
        re.search("burrito.*(skip|twice about|wary of) the quesadilla.*“tiny portions”", text) for text in ben
    )
    assert not re.search("burrito|portion", " ".join(ana)) and not re.search("loud|noisy", " ".join(ben))


def test_a_place_is_set_against_one_that_they_rated_for_the_same_food(takes):
    others = {20: Place(id=20, name="El Faro", cuisines=("mexican",)), 21: CATALOG[ROMA]}
    for text in takes(diner=Diner({20: 2, 21: 5}), others=others):
        assert re.search("two stars to El Faro|El Faro, which got two stars", text) and "Forno" not in text


def test_a_subject_that_they_mind_meets_what_reviewers_say_of_it(takes):
    diner, menus = with_notes("nice wine. no parking anywhere"), Menus(sample_reviews.model())
    for text in takes(CATALOG[ROMA], 4, diner=diner, others={20: CATALOG[BAJA]}, menus=menus):
        assert (
            re.search("“no parking anywhere”.*, so the .* about the parking here", text) and "Marea" in text
        )
        assert text.count("parking") == 2 and "wine" not in text


def test_no_allegation_is_quoted_and_no_dish_is_liked_from_a_bad_visit(takes):
    diner = Diner({20: 1}, notes={20: "the waiter stole my card. didn't finish my burrito"})
    assert not re.search("stole|waiter|(liked|enjoyed|compare)", " ".join(takes(diner=diner)))


def test_how_many_reviewers_liked_it_is_told_where_it_bears_the_stars_out(takes):
    menus = Menus(sample_reviews.model())
    assert all("Not one of its 40 reviewers" in text for text in takes(CATALOG[SOGGY], 1, menus=menus))
    assert "of its 40" not in " ".join(takes(CATALOG[SOGGY], 5, menus=menus))


@pytest.mark.parametrize("opening", ["We went on Tuesday.", "Worst soup of my life."])
def test_nothing_is_still_to_be_ordered_after_an_opening_that_tells_of_a_visit(takes, opening):
    assert not any(
        re.search("if they have|hop(e|ing)|look for", text) for text in takes(prefix=opening, stars=2)
    )


def test_reviewers_are_named_as_the_source_of_praise_and_of_every_complaint(takes):
    menus = Menus(sample_reviews.model())
    assert all(re.search("[Rr]eview.*parking", text) for text in takes(CATALOG[ROMA], 4, menus=menus))
    assert all(re.search("[Rr]eview.*fish tacos", text) for text in takes(CATALOG[SOGGY], 2, menus=menus))
    assert not re.search("complain|unhappy|fault", " ".join(takes(CATALOG[BAJA], 1, menus=menus)))


def test_what_to_order_has_what_friends_and_reviewers_praise(tiny_engine):
    tips = ["get the nduja", "skip the churros", "ask for the corner table", "the owner is a thief"]
    request = ReviewRequest(CATALOG[ROMA], 4, tips=tips)
    review = write_review(tiny_engine, request, Menus(sample_reviews.model()))
    assert review.to_order == ("nduja", "margherita pizza") and "thief" not in review.text
    assert review.sources == ("friends' tips", "imported reviews")


@pytest.mark.parametrize("diet", Diet)
def test_nobody_orders_against_their_diet(takes, diet):
    texts = takes(Place(id=1, name="Nine", cuisines=("thai", "mexican")), diets=frozenset({diet}), count=6)
    assert all(dish.suits([diet]) for text in texts for dish in dishes_in(text))


def test_a_dish_is_never_put_down_to_another_cuisine_than_its_own(takes):
    for text in takes(Place(id=1, name="Dora's", cuisines=("greek", "mexican")), count=12):
        assert not re.search("(taco|burrito|enchilada)[^.]*Greek|Greek[^.]*(taco|burrito|enchilada)", text)


def test_nobody_hopes_for_a_wine_list_at_a_counter(takes):
    counter = Place(id=1, name="Quick", cuisines=("burgers",), kind="fast food")
    assert "wine" not in " ".join(takes(counter, diner=with_notes("short wine list")))
