import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from core.errors import DinecastError
from core.places.place import Diet, Place
from core.reviews.checks import Rules, presentable
from core.reviews.writer import LABEL, ReviewRequest, Writer
from core.text.menus import Menus

PLACE = Place(id=1, name="Mr. Wok", cuisines=("chinese",))


@pytest.fixture(scope="module")
def writer(tiny_edition):
    return Writer(tiny_edition.folder)


@settings(max_examples=30, phases=[Phase.generate])  # shrinking would write hundreds more
@given(
    name=st.text(max_size=80) | st.just(PLACE.name),
    cuisines=st.lists(st.sampled_from(["steak", "thai", "bar", "@here"]), max_size=2),
    stars=st.floats(1, 5),
    diets=st.frozensets(st.sampled_from(Diet), max_size=2),
    prefix=st.sampled_from(["", "Well,", "We came late.", "so " * 66]),
    seed=st.integers(0, 99),
)
def test_even_a_babbling_model_gives_a_whole_labelled_review_within_the_rules(
    writer, name, cuisines, stars, diets, prefix, seed
):
    place = Place(id=1, name=name, cuisines=tuple(cuisines))
    text = writer.write(ReviewRequest(place, stars, diets=diets, prefix=prefix, seed=seed), Menus())
    review = text.removesuffix(f" {LABEL}")
    assert review != text and review.endswith((".", "!", "?")) and len(review) > len(prefix)
    assert review.startswith(prefix.strip(" ,"))
    assert Rules(presentable(place), diets).fault_in(review) is None


def test_seeds_repeat_a_run_and_without_them_each_take_is_new(tiny_edition):
    def run(seed):
        writer = Writer(tiny_edition.folder)
        return [writer.write(ReviewRequest(PLACE, 4, seed=seed), Menus()) for _ in range(4)]

    assert run(7) == run(7) and run(None) != run(None)


def test_an_opening_is_held_to_the_diners_diet(writer):
    request = ReviewRequest(PLACE, 4, diets=frozenset({Diet.VEGAN}), prefix="The pork was")
    with pytest.raises(DinecastError, match="your diet"):
        writer.write(request, Menus())
