import json
import shutil

import numpy as np
import pytest

from core.diner import Diner
from core.errors import DinecastError
from core.ranking.guide import Guide
from core.ranking.model import FORMAT, Model
from tests import trained


@pytest.fixture
def saved(tmp_path):
    trained.model().save(tmp_path)
    return tmp_path


def test_an_opened_model_answers_as_before_even_once_its_files_are_gone(saved):
    guide, diner, places = (
        Guide(Model.open(saved), trained.CATALOG),
        Diner({4: 2}, alias="d3"),
        trained.CATALOG.ids,
    )
    shutil.rmtree(saved)

    assert guide.model == trained.model().info
    assert guide.recommend(diner, places, 20) == trained.guide().recommend(diner, places, 20)


def test_it_is_saved_as_json_and_plain_arrays(saved):
    assert {path.suffix for path in saved.iterdir()} == {".json", ".npy"}
    assert all(np.load(path, allow_pickle=False).dtype.kind in "fiu" for path in saved.glob("*.npy"))


@pytest.mark.parametrize("name", ["model.json", "model.crowd.stars.columns.npy", "model.ranker.hidden.npy"])
@pytest.mark.parametrize(
    "damage",
    [
        None,
        lambda data: b"",
        lambda data: data[: len(data) // 2],
        lambda data: data[:-1] + bytes([data[-1] ^ 64]),
    ],
    ids=["missing", "empty", "half-written", "one bit"],
)
def test_damage_is_found_on_opening(saved, name, damage):
    if damage:
        (saved / name).write_bytes(damage((saved / name).read_bytes()))
    else:
        (saved / name).unlink()

    with pytest.raises(DinecastError, match="damaged"):
        Model.open(saved)


def test_a_newer_format_is_refused(saved):
    (saved / "model.json").write_text(json.dumps({"format": FORMAT + 1}))

    with pytest.raises(DinecastError, match=f"format {FORMAT + 1}.*Upgrade Dinecast"):
        Model.open(saved)
