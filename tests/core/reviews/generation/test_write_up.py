import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.diner import Diner
from core.places.place import Place
from core.reviews.generation import write_up
from core.reviews.generation.points import points_in
from core.reviews.generation.repairs import Repair
from core.reviews.generation.request import ReviewRequest
from core.reviews.safety import Fault

PLACE = Place(id=1, name="Nine")
PARTS = [
    "great pho",
    "not cheap",
    "never again",
    "the dal",
    "we waited 40 minutes",
    "if it's busy",
    "no wine",
]


@pytest.mark.parametrize(
    ("note", "points"),
    [
        ("great dim sum, not expensive", ["the dim sum was great", "it was not expensive"]),
        (
            "best pizza in town but very loud and we waited 40 minutes",
            ["it was the best pizza in town", "it was very loud", "we waited 40 minutes"],
        ),
        ("only two veggie mains, waited ages", ["there were only two veggie mains", "I waited ages"]),
        (
            "decent tacos, nothing to write home about otherwise",
            ["the tacos were decent", "it was nothing to write home about otherwise"],
        ),
        ("nice salad. the burger was unexciting", ["the salad was nice", "the burger was unexciting"]),
        ("naan a bit thick. Cash only", ["the naan was a bit thick", "it's cash only"]),
        ("great smørrebrød", ["the smørrebrød was great"]),
        ("dry pancakes + weak coffee", ["the pancakes were dry", "the coffee was weak"]),
        ("staff a bit slow but nice", ["the staff were a bit slow but nice"]),
        ("mains good, refills free, cake dry", ["the mains were good", "refills free", "the cake was dry"]),
        ("not impressed with the food", ["I was not impressed with the food"]),
        ("short ribs", ["I had the short ribs"]),
        ("cold fries warm beer", ["the fries were cold", "the beer was warm"]),
        ("overhyped. 180kr for 3 tacos", ["it was overhyped", "it was 180kr for 3 tacos"]),
        ("took the kids, highchairs available", ["I took the kids", "highchairs are available"]),
        ("we waited ages. not going back", ["we waited ages", "we're not going back"]),
        ("good reviews but disappointing", ["the reviews were good", "it was disappointing"]),
        ("the rolls were greasy and overpriced", ["the rolls were greasy and overpriced"]),
    ],
)
def test_a_terse_note_becomes_sentences(note, points):
    assert [next(iter(point.wordings)) for point in points_in(note, PLACE)] == points


@pytest.mark.parametrize(
    "note",
    [
        "stone cold",
        "I have nothing but good things to say",
        "great food at a fair price brings me back",
        "not too crazy about the martini",
        "first of all, it is not romantic",
        "the soup is good and the pasta with clams and shrimp is great",
        "Noma is better",
        "small plates",
        "not great pizza, not bad either",
        "don't expect great food, good service",
        "if you want good pizza, cheap beer, go elsewhere",
        "we had the steak and cold noodles",
        "I liked the rice, but the dal and the naan were cold",
        "good food, great service, and a nice room make this a treat",
    ],
)
def test_a_clause_that_could_change_its_meaning_stays_as_it_was_typed(note):
    assert [list(point.wordings) for point in points_in(note, PLACE)] == [[note]]


@settings(max_examples=25)
@given(
    st.lists(st.tuples(st.sampled_from(PARTS), st.sampled_from([", ", " but ", " and ", ". "])), max_size=4)
)
def test_every_word_but_the_links_comes_through_and_only_grammar_is_added(parts):
    note = "".join(part + link for part, link in parts) + "good tea"
    written = " ".join(next(iter(point.wordings)) for point in points_in(note, PLACE))
    grammar = {"and", "but", "the", "was", "were", "it", "there", "I", "had"}
    kept = [
        sorted(word for word in re.findall(r"\w+", text) if word not in grammar) for text in (note, written)
    ]
    assert kept[0] == kept[1]


def test_a_write_up_has_each_point_the_name_and_the_stars(takes):
    for text in takes(stars=3.5, note="great tacos but slow service"):
        assert re.search(r"The tacos were great(, but|. However,|. That said,) the service was slow", text)
        assert text.count("Casa Lola") == 1 and "three and a half stars" in text


def test_advice_has_a_sentence_of_its_own_and_the_notes_but_stays_in_one(takes):
    for text in takes(stars=4, note="great tacos. bit of a queue but worth it. book ahead"):
        assert "There was a bit of a queue, but it was worth it. Book ahead." in text


def test_points_that_stand_anywhere_are_put_in_several_orders(takes):
    texts = takes(note="great tacos, lovely staff, excellent coffee", count=12)
    assert {text.index("staff") < text.index("coffee") for text in texts} == {True, False}


def test_no_praise_leads_to_a_note_that_only_complains(takes):
    assert all(text.startswith("The fries were soggy") for text in takes(stars=5, note="soggy fries"))


def test_a_note_is_not_used_for_stars_that_take_the_other_side(takes):
    assert "pastor" not in takes(stars=1, diner=Diner({1: 5}, notes={1: "al pastor is amazing"}))[0]


def test_what_a_review_may_not_say_is_named_and_the_rest_is_kept(tiny_engine):
    diner = Diner({1: 2}, notes={1: "great tacos, got food poisoning. Our waiter Jennifer was rude"})
    review = write_up.write_up(tiny_engine, ReviewRequest(PLACE, 2, diner))
    assert review.left_out == (Fault.ILLNESS, Fault.NAME)
    assert "tacos were great" in review.text and not re.search("poison|Jennifer", review.text)


def test_a_repair_that_changes_an_opinion_is_taken_back(takes, monkeypatch):
    inverted = Repair("judgement", {"the soup was wonderful": 1}, {})
    monkeypatch.setattr("core.reviews.generation.points.repair", lambda *_: inverted)
    assert all("Awful soup." in text for text in takes(stars=2, note="awful soup"))


def test_a_scrap_goes_with_the_point_that_is_left_out_and_a_suffix_is_no_name():
    place = Place(id=1, name="Nine")
    assert all(point.fault for point in points_in("The well mannered, pleasant staff that Tony has.", place))
    assert not any(point.fault for point in points_in("half of it was BBQ-ed", place))
