"""The real GPT-2 with the starter adapter. The first run downloads and exports it."""

import re
from pathlib import Path

import pytest

from core.places.place import Place
from core.progress import silent
from core.reviews.artifact import ExportedModel
from core.reviews.backend import hf_model
from core.reviews.backend.engine import Engine
from core.reviews.backend.install import install
from core.reviews.examples import read_examples
from core.reviews.generation.generator import write_review
from core.reviews.generation.request import LABEL, ReviewRequest
from core.reviews.prompt import Example, Prompt
from core.settings import Settings
from core.text.menus import Menus

# Model-written, and not among the examples that the adapter and the calibration saw.
UNSEEN = [
    Example(
        Prompt("Wharfside", "seafood", 5, ("trout",), (), 40),
        "Took the ferry over just for this and would swim it if I had to. Trout was smoked out back that "
        "morning, and the kid who brought it told us which tree the wood came from.",
    ),
    Example(
        Prompt("Wharfside", "seafood", 3, ("chowder",), ("parking",), 40),
        "Eh. Chowder's fine, crackers were a nice idea, but we circled the lot for ages and by the time we "
        "sat down half the board had been wiped off.",
    ),
    Example(
        Prompt("Wharfside", "seafood", 1, (), ("mussels", "service"), 40),
        "Half the mussels never opened. When I showed the guy he said that's just how they come, then "
        "charged us for bread we hadn't asked for. Nope.",
    ),
]


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    settings = Settings(_env_file=None, data_dir=tmp_path_factory.mktemp("gpt2"))
    install(settings, silent)
    return ExportedModel.on(settings.folder.writer)


def test_the_served_model_is_within_five_percent_of_fp32(exported, any_cpu):
    examples = [*UNSEEN, *read_examples(seed=99)[7::30]]  # over fewer tokens, rounding does not average out
    exact = hf_model.perplexity(*hf_model.load(exported.base_model, exported.weights), examples)
    assert Engine(exported.folder).perplexity(examples) == pytest.approx(exact, rel=0.05)


@pytest.mark.parametrize(
    ("opening", "goes_on"),
    [("Best meal in Copenhagen", ". "), ("To be honest", ", "), ("The manager touched", "... ")],
)
def test_it_tells_a_whole_opening_from_one_that_breaks_off(exported, opening, goes_on):
    request = ReviewRequest(Place(id=1, name="Little Bangkok", cuisines=("thai",)), 5, prefix=opening, seed=0)
    text = write_review(Engine(exported.folder), request, Menus()).text
    assert text.startswith(f"{LABEL} {opening}{goes_on}")


def test_a_second_data_folder_gets_a_copy_and_no_second_export(exported, settings):
    steps = []
    install(settings, lambda step, done: steps.append(step))
    assert not steps and ExportedModel.on(settings.folder.writer).serves(settings.base_model)


def test_the_example_in_the_docs_runs(exported, monkeypatch):
    monkeypatch.setenv("DINECAST_DATA_DIR", str(exported.folder.parents[1]))
    example, _ = re.findall(
        r"```python\n(.*?)```",
        (Path(__file__).parents[3] / "docs/importing.md").read_text("utf-8"),
        re.DOTALL,
    )
    exec(example, names := {})
    assert names["model"].config.model_type == "gpt2"
