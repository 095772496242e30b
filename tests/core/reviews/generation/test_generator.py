from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from core.diner import Diner
from core.places.place import Diet, Place
from core.reviews.generation.generator import write_review
from core.reviews.generation.request import ReviewRequest
from core.reviews.safety import offence_in
from core.text.menus import Menus

WORDS = st.sampled_from(["", "meh", "nice view", "{noun}", "but", ", and (", "got sick"]) | st.text(
    max_size=30
)


@settings(max_examples=50, phases=[Phase.generate])  # shrinking would write hundreds more
@given(
    name=st.text(max_size=80) | st.sampled_from(["Mr. Wok", "Yo!", "{noun}", "すき家"]),
    cuisines=st.lists(st.sampled_from(["steak", "thai", "bar", "bakery", "@here"]), max_size=2),
    stars=st.floats(1, 5),
    diets=st.frozensets(st.sampled_from(Diet), max_size=2),
    prefix=st.sampled_from(["", "", "Well,", "We came late.", "I had the", "The soup was", "so " * 66]),
    note=WORDS,
    noted=st.sampled_from([1, 2]),
    tip=WORDS,
)
def test_any_request_gives_a_whole_labelled_review(
    tiny_engine, name, cuisines, stars, diets, prefix, note, noted, tip
):
    place, diner = (
        Place(id=1, name=name, cuisines=tuple(cuisines)),
        Diner({noted: stars}, notes={noted: note}),
    )
    review = write_review(
        tiny_engine, ReviewRequest(place, stars, diner, diets, prefix, [tip], seed=0), Menus()
    )
    label, _, text = review.text.partition("] ")
    assert label.startswith("[AI-written") and text.startswith(prefix.strip()) and text[-1] in ".!?"
    assert " star" in text and text.isprintable() and not offence_in(text.replace(name or "@", "it"))


def test_a_seed_repeats_a_take_and_other_seeds_give_others(takes):
    assert takes() == takes() and len(set(takes())) > 1
