import json

import pytest
from typer.testing import CliRunner

from bot.cli import app
from core.errors import DinecastError
from core.importers.csv_folder import import_csv
from core.progress import silent
from core.reviews.generation.request import LABEL
from tests.support.tiny_gpt import install_tiny_writer


@pytest.fixture
def review(settings, tmp_path):
    (tmp_path / "places.csv").write_text("place_id,name,categories\n007,Chez Théo,French\n", "utf-8")
    (tmp_path / "ratings.csv").write_text("user_id,place_id,stars\nann,007,4\n")
    import_csv(settings, silent, str(tmp_path))
    install_tiny_writer(settings)

    def run(rows, *options, last="prefix"):
        (tmp_path / "pairs.csv").write_text(f"user_id,place_id,stars,{last}\n{rows}", "utf-8")
        arguments = ["review", str(tmp_path / "pairs.csv"), *options]
        env = {"DINECAST_DATA_DIR": str(settings.data_dir)}
        output = CliRunner().invoke(app, arguments, env=env, catch_exceptions=False).stdout
        return [json.loads(line) for line in output.splitlines()]

    return run


def test_each_pair_gets_a_line_with_the_forecast_or_the_stars_asked_for(review):
    rows = "stranger,007,,\nann,007,1.5,To be honest\n"
    forecast, forced = review(rows, "--seed", "1")
    assert list(forecast) == ["user_id", "place_id", "stars", "text"]
    assert (forecast["user_id"], forecast["place_id"]) == ("stranger", "007") and 3 < forecast["stars"] < 5
    assert forced["stars"] == 1.5 and forced["text"].startswith(f"{LABEL} To be honest")
    assert review(rows, "--seed", "1") == [forecast, forced]


def test_a_note_is_followed_and_outweighs_the_forecast(review):
    liked, disliked = review("ann,007,5,the tartare is amazing\nbob,007,,awful quiche\n", last="note")
    assert "tartare is amazing" in liked["text"]
    assert "quiche was awful" in disliked["text"] and disliked["stars"] == 2


def test_a_point_that_is_left_out_is_named(review):
    [row] = review('ann,007,1,"good quiche, threw up after"\n', last="note")
    assert list(row) == ["user_id", "place_id", "stars", "text"] and "threw" not in row["text"]
    assert (
        "quiche was good" in row["text"] and "left out, since a review cannot speak of illness" in row["text"]
    )


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("ann,8,,", "No import has"),
        ("ann,007,6,", "from 1 to 5"),
        ("ann,007,nan,", "from 1 to 5"),
        ("ann,007,,I got sick", "illness"),
    ],
)
def test_a_bad_row_is_named_before_anything_is_written(review, row, cause):
    with pytest.raises(DinecastError, match=f"line 3: .*{cause}"):
        review(f"ann,007,4,\n{row}\n")
