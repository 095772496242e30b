import json
import subprocess
import sys

import numpy as np
import polars as pl
import pytest

from core.corpus.corpus import Corpus
from core.diner import Diner
from core.errors import DinecastError
from core.files.array_store import OutdatedModelError
from core.ranking.text_recommender import TextRecommender
from core.text.menus import Menus
from core.text.model import SUBFOLDER, TextModel
from core.training.text import counts
from core.training.text.fit import fit_text, learn_text
from tests.support import sample_reviews


@pytest.fixture
def saved(settings):
    with settings.folder.model.stage() as staged:
        sample_reviews.model().save(staged / SUBFOLDER)
    return settings.folder.model.current() / SUBFOLDER


def test_an_open_model_outlives_its_folder_and_answers_as_it_did(settings, saved):
    opened = TextModel.open(settings.folder)
    with settings.folder.model.stage() as staged:
        learn_text(Corpus(), None, staged / SUBFOLDER)
    assert not saved.exists()
    diner = Diner(notes={sample_reviews.NAMELESS: "green curry"})
    answers = [
        (
            Menus(model).of(sample_reviews.CATALOG[1]),
            TextRecommender(sample_reviews.CATALOG, model).recommend(diner, sample_reviews.CATALOG.ids, 5),
        )
        for model in (opened, sample_reviews.model())
    ]
    assert answers[0] == answers[1]
    assert not Menus.open(settings.folder).of(sample_reviews.CATALOG[1]).dishes


def test_ratings_without_text_still_give_star_charts():
    model = fit_text(sample_reviews.RATINGS.with_columns(text=pl.lit(None, pl.String)).lazy(), None)
    assert Menus(model).stars(sample_reviews.BAJA) == (0, 0, 0, 0, 40)
    diner = Diner(notes={sample_reviews.BAJA: "I wish they had sushi"})
    assert sample_reviews.UNREVIEWED in TextRecommender(sample_reviews.CATALOG, model).recommend(
        diner, sample_reviews.CATALOG.ids, 3
    )


def test_the_size_of_a_block_changes_nothing(monkeypatch):
    whole = sample_reviews.model()
    monkeypatch.setattr(counts, "BLOCK", 13)
    blocked = fit_text(sample_reviews.RATINGS.lazy(), sample_reviews.terms())
    for part in ("places", "index", "diners"):
        np.testing.assert_equal(vars(getattr(blocked, part)), vars(getattr(whole, part)))


def test_a_newer_format_is_refused(settings, saved):
    (saved / "words.json").write_text(json.dumps({"format": 99}))
    with pytest.raises(DinecastError, match="format 99"):
        TextModel.open(settings.folder)


def test_an_older_format_is_outdated(settings, saved):
    (saved / "words.json").write_text(json.dumps({"format": 1}))
    with pytest.raises(OutdatedModelError):
        TextModel.open(settings.folder)


@pytest.mark.parametrize("name", ["words.json", "model.topics.weights.npy"])
@pytest.mark.parametrize("share", [0, 0.9])
def test_a_half_written_file_is_named_as_damage(settings, saved, name, share):
    content = (saved / name).read_bytes()
    (saved / name).write_bytes(content[: int(share * len(content))])
    with pytest.raises(DinecastError, match="damaged"):
        TextModel.open(settings.folder)


def test_serving_loads_no_training_library():
    code = "import sys, core.ranking.text_recommender, core.text.menus; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {"spacy", "torch", "sklearn"}.isdisjoint(loaded)
