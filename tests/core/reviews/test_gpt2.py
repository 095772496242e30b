"""The real GPT-2 with the starter adapter. The first run downloads and exports it."""

import re

import pytest

from core.places.place import Place
from core.progress import silent
from core.reviews import weights
from core.reviews.brief import Brief
from core.reviews.edition import Edition
from core.reviews.engine import Engine
from core.reviews.examples import Lesson, read_examples
from core.reviews.install import install
from core.reviews.writer import ReviewRequest, Writer
from core.settings import Settings
from core.text.menus import Menus

# Model-written, and not among the examples that the adapter and the calibration saw.
UNSEEN = [
    Lesson(
        Brief("Wharfside", "seafood", 5, ("trout",), (), 40),
        "Took the ferry over just for this and would swim it if I had to. Trout was smoked out back that "
        "morning, and the kid who brought it told us which tree the wood came from.",
    ),
    Lesson(
        Brief("Wharfside", "seafood", 3, ("chowder",), ("parking",), 40),
        "Eh. Chowder's fine, crackers were a nice idea, but we circled the lot for ages and by the time we "
        "sat down half the board had been wiped off.",
    ),
    Lesson(
        Brief("Wharfside", "seafood", 1, (), ("mussels", "service"), 40),
        "Half the mussels never opened. When I showed the guy he said that's just how they come, then "
        "charged us for bread we hadn't asked for. Nope.",
    ),
]


@pytest.fixture(scope="module")
def edition(tmp_path_factory):
    settings = Settings(_env_file=None, data_dir=tmp_path_factory.mktemp("gpt2"))
    install(settings, silent)
    return Edition.on(settings.folder.writer)


def test_the_served_model_is_within_five_percent_of_fp32(edition):
    lessons = [*UNSEEN, *read_examples(seed=99)[7::30]]  # over fewer tokens, rounding does not average out
    exact = weights.perplexity(*weights.load(edition.base_model, edition.weights), lessons)
    assert Engine(edition.folder).perplexity(lessons) == pytest.approx(exact, rel=0.05)


def test_reviews_name_the_places_dishes_and_take_the_side_of_their_stars(edition):
    writer, place = Writer(edition.folder), Place(id=1, name="Little Bangkok", cuisines=("thai",))
    kind = re.compile(
        r"\b(?:best|love\w*|great|perfect\w*|delicious|amazing|excellent|wonderful|superb|fresh)\b"
    )
    harsh = re.compile(r"\b(?:worst|terrible|awful|horrible|rude|cold|bland|waste|disgusting|avoid|never)\b")
    for stars, side in ((5, 1), (1, -1)):
        reviews = [writer.write(ReviewRequest(place, stars, seed=seed), Menus()).lower() for seed in range(3)]
        assert all(any(dish.name in text for dish in Menus().of(place).dishes) for text in reviews)
        assert len(set(reviews)) == 3 and all(len(text.split()) > 20 for text in reviews)
        together = " ".join(reviews)
        assert side * (len(kind.findall(together)) - len(harsh.findall(together))) > 0


def test_a_second_data_folder_gets_a_copy_and_no_second_export(edition, settings):
    steps = []
    install(settings, lambda step, done: steps.append(step))
    assert not steps and Edition.on(settings.folder.writer).serves(settings.base_model)
