"""With a model that picks at random, so what holds here holds for any model."""

import re
from dataclasses import replace

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from core.diner import Diner
from core.errors import DinecastError
from core.places.place import Diet, Place
from core.reviews.generation.generator import LABEL, ReviewGenerator, ReviewRequest, stars_to_write
from core.reviews.safety import offence_in
from core.text.menus import Menus, dishes_in
from tests.support import sample_reviews

TAQUERIA = Place(id=1, name="Casa Lola", cuisines=("mexican",))


@pytest.fixture
def takes(tiny_engine):
    """Reviews by different authors, without their label."""

    def write(place=TAQUERIA, stars=5, count=12, menus=None, **more):
        generator, request = ReviewGenerator(tiny_engine), ReviewRequest(place, stars, **more)
        requests = (replace(request, seed=seed, author=more.get("author", seed)) for seed in range(count))
        return [generator.write(each, menus or Menus()).removeprefix(f"{LABEL} ") for each in requests]

    return write


def noted(stars, note, place=TAQUERIA.id):
    return Diner({place: stars}, notes={place: note})


def found(pattern, reviews):
    return [review for review in reviews if re.search(pattern, review, re.IGNORECASE)]


@settings(max_examples=60, phases=[Phase.generate])  # shrinking would write hundreds more
@given(
    name=st.text(max_size=80) | st.sampled_from(["Mr. Wok", "Yo!", "{dish}", "すき家"]),
    cuisines=st.lists(st.sampled_from(["steak", "thai", "bar", "bakery", "@here"]), max_size=2),
    stars=st.floats(1, 5),
    diets=st.frozensets(st.sampled_from(Diet), max_size=2),
    prefix=st.sampled_from(["", "", "Well,", "We came late.", "I had the", "The soup was", "so " * 66]),
    note=st.sampled_from(["", "meh", "nice view", "dirty floor"]) | st.text(max_size=30),
    seed=st.integers(0, 99),
)
def test_any_request_gives_a_whole_labelled_review(
    tiny_engine, name, cuisines, stars, diets, prefix, note, seed
):
    place = Place(id=1, name=name, cuisines=tuple(cuisines))
    request = ReviewRequest(place, stars, noted(stars, note), diets, prefix, seed=seed)
    text = ReviewGenerator(tiny_engine).write(request, Menus())
    assert text.startswith(f"{LABEL} {prefix.strip()}") and text.endswith((".", "!", "?"))
    assert len(text.split()) > len(f"{LABEL} {prefix}".split()) + 3 and text.isprintable()
    assert not offence_in(text.replace(name or "@", "it"))


def test_seeds_repeat_a_run_and_without_them_each_take_is_new(tiny_engine):
    def run(seed):
        generator = ReviewGenerator(tiny_engine)
        return [generator.write(ReviewRequest(TAQUERIA, 4, seed=seed), Menus()) for _ in range(4)]

    assert run(7) == run(7) and run(None) != run(None)


@pytest.mark.parametrize("stars", range(1, 6))
@pytest.mark.parametrize("note", ["", "the al pastor"])
def test_no_sentence_comes_twice_in_twenty_reviews_even_of_one_place(takes, stars, note):
    reviews = takes(Place(id=1, name="Nine"), stars, 20, diner=noted(stars, note), author="ana")
    sentences = [sentence for review in reviews for sentence in re.split(r"(?<=[.!?]) ", review)]
    assert len(sentences) == len(set(sentences)) >= 20 * 3
    assert all(note in review.lower() for review in reviews)


def test_a_review_follows_the_note_and_names_no_other_dish(takes):
    for review in takes(diner=noted(5, "al pastor is amazing")):
        assert "al pastor was amazing" in review
        assert {dish.name for dish in dishes_in(review)} == {"al pastor"}


def test_a_notes_complaint_stands_in_a_good_review_and_its_description_is_not_added_to(takes):
    reviews = takes(stars=4, diner=noted(4, "the pizza was thick and sweet, slow service"))
    assert found("pizza was thick and sweet.*service was slow", reviews) == reviews
    assert not found("crust|dough|wait|staff", reviews)


def test_a_note_is_left_out_of_a_review_that_is_asked_to_take_the_other_side(takes):
    assert not found("amazing", takes(stars=1, diner=noted(5, "al pastor is amazing")))


def test_no_dish_or_table_is_made_up_for_a_visit_that_was_noted(takes):
    assert not found(
        "taco|burrito|enchilada|server|room|walked", takes(stars=2, diner=noted(2, "poor takeaway"))
    )


def test_elsewhere_a_members_notes_set_the_dish_the_subject_and_the_length(takes):
    terse = takes(count=30, diner=noted(5, "great quesadilla, good value", place=2))
    wordy = takes(count=30, diner=noted(5, "a good long evening " * 30, place=2))
    assert len(found("quesadilla", terse)) > 5 and not found("quesadilla", wordy)
    assert len(found("bill|worth|paid", terse)) > 2 * len(found("bill|paid", wordy)) + 10
    assert len(" ".join(wordy).split()) > 1.5 * len(" ".join(terse).split())


def test_dishes_come_from_the_places_reviews_where_it_has_some(takes):
    reviews = takes(sample_reviews.CATALOG[sample_reviews.BAJA], menus=Menus(sample_reviews.model()))
    assert found("fish tacos", reviews) == reviews


@pytest.mark.parametrize("cuisines", [(), ("regional", "international"), ("gourmet", "italian")])
def test_no_dish_is_made_up_where_the_cuisine_does_not_tell(takes, cuisines):
    assert not [
        dish
        for review in takes(Place(id=1, name="Nine", cuisines=cuisines))
        for dish in dishes_in(review)
        if "bread" not in dish.name
    ]


@pytest.mark.parametrize("diet", Diet)
def test_nobody_eats_against_their_diet(takes, diet):
    reviews = takes(replace(TAQUERIA, cuisines=("burgers", "thai")), diets=frozenset({diet}))
    assert all(dish.suits([diet]) for review in reviews for dish in dishes_in(review))


@pytest.mark.parametrize(
    ("details", "said", "never"),
    [
        (
            {"price": 3, "cuisines": ("steak",)},
            "splurge|isn't cheap|prices are high",
            "reasonable|bargain|very little",
        ),
        ({"price": 1, "cuisines": ("fast food",)}, "counter|line|bargain|low", "server|course|splurge"),
        (
            {"hours": "Mo-Su 17:00-23:00", "cuisines": ("breakfast",)},
            "dinner",
            "breakfast|lunch|pancake|omelette",
        ),
        ({"hours": "Mo-Fr 11:00-15:00"}, "lunch", "dinner|evening|breakfast"),
        ({"features": ("outdoor seating",)}, "outside|outdoor", "price|lunch|dinner"),
        ({"cuisines": ("sushi",)}, "sushi", "outdoor|sitting outside|wine|parking"),
    ],
)
def test_a_review_says_what_is_known_of_the_place_and_no_more(takes, details, said, never):
    reviews = takes(Place(id=1, name="Nine", **details), count=40)
    assert found(rf"\b({said})", reviews) and not found(rf"\b({never})", reviews)


@pytest.mark.parametrize(
    ("opening", "stars", "ending"),
    [
        ("The view was", 1, " (disappointing|underwhelming)"),
        ("The chicken was still", 1, " (bland|dull|disappointing|underwhelming)"),
        ("The staff", 5, " were (friendly|helpful|attentive|welcoming)"),
        ("Portions were a bit", 5, " (small|skimpy)"),
        ("We ordered", 4, " the (tacos|burrito|enchiladas)"),
        ("I really loved the", 5, " (tacos|burrito|enchiladas)"),
        ("What an", 5, " (excellent|enjoyable) (find|experience)"),
        ("Honestly,", 1, " (Casa Lola|this place) (is a letdown|falls short|misses the mark)"),
        ("Best meal in town!", 1, " (Or so I had been told|That's what I .*, anyway)"),
    ],
)
def test_an_opening_that_the_bank_knows_is_finished(takes, opening, stars, ending):
    assert all(
        re.match(rf"{opening}{ending}[.,]", text) for text in takes(stars=stars, count=4, prefix=opening)
    )


@pytest.mark.parametrize(
    "opening",
    [
        "The manager touched",
        "The Uzbek staff were",
        "The Romanians were",
        "In my soup was a",
        "The cook sneezed on the",
    ],
)
def test_any_other_opening_gets_only_punctuation_and_its_words_are_not_taken_up(takes, opening):
    for review in takes(stars=1, count=4, prefix=opening):
        rest = review.removeprefix(opening)
        assert rest[0] == "." and not re.search("manager|uzbek|romanian|sneez", rest, re.IGNORECASE)


def test_nothing_is_said_twice_over_that_could_disagree(takes):
    place = Place(id=1, name="Nine", cuisines=("pho",), features=("outdoor seating",))
    reviews = [review for stars in (1, 2) for review in takes(place, stars, count=30)]
    assert found("broth", reviews) and not found("too salty.*broth", reviews)
    assert found("server", reviews) and not found(r"server.*\bwait|\bwait.*server", reviews)
    assert found("outside|outdoor", reviews) and not found(
        "outdoor.*(room|decor)|(room|decor).*outdoor", reviews
    )


def test_an_opening_that_breaks_a_rule_is_refused(takes):
    with pytest.raises(DinecastError, match="by their origin"):
        takes(prefix="The Chinese staff")


@pytest.mark.parametrize(
    ("words", "stars"),
    [
        ("Worst meal ever", 2),
        ("Loved it", 3.7),
        ("The service was slow", 3.7),
        ("The soup was", 3.7),
        ("meh", 3),
    ],
)
def test_a_members_own_verdict_outweighs_the_forecast(words, stars):
    assert stars_to_write(3.7, words) == stars
