import csv
import io

import pytest
from typer.testing import CliRunner

from bot.cli import app
from core.errors import DinecastError

PLACES = [(f"p{n}", f"Place {n}", ["thai", "pizza", "greek"][n % 3]) for n in range(12)]
RATINGS = [
    (f"u{user}", f"p{n}", *((5, f"Great {PLACES[n][2]}") if n % 3 == user % 3 else (2, "Slow and bland")))
    for user in range(30)
    for n in range(12)
    if (user // 3 + n // 3) % 4
]


def write(path, *rows):
    with path.open("w", newline="") as file:
        csv.writer(file).writerows(rows)
    return path


@pytest.fixture(scope="module")
def dinecast(tmp_path_factory):
    folder = tmp_path_factory.mktemp("forecasts")

    def run(*arguments):
        env = {"DINECAST_DATA_DIR": str(folder / "data")}
        return CliRunner().invoke(app, list(map(str, arguments)), env=env, catch_exceptions=False)

    write(folder / "places.csv", ("place_id", "name", "categories"), *PLACES)
    write(folder / "ratings.csv", ("user_id", "place_id", "stars", "text"), *RATINGS)
    run("import", "csv", folder)
    assert "guesses" in run("recommend", write(folder / "users.csv", ["user_id"], ["u0"])).stderr
    assert f"Trained on {len(RATINGS)} ratings" in run("train").stdout
    return run


def rows(result):
    header, *body = csv.reader(io.StringIO(result.stdout))
    assert header == ["user_id", "place_id", "stars"]
    return [(user, place, float(stars)) for user, place, stars in body]


def test_forecasts_come_in_the_order_asked_and_a_stranger_is_a_newcomer(dinecast, tmp_path):
    pairs = [("u0", "p0"), ("u1", "p0"), ("u0", "p1"), ("who, me?", "p0"), ("u0", "p0")]
    found = rows(dinecast("forecast", write(tmp_path / "pairs.csv", ("user_id", "place_id"), *pairs)))
    loves, dislikes, other_cuisine, newcomer, again = (stars for *_, stars in found)

    assert [row[:2] for row in found] == pairs
    assert loves == again > newcomer > max(dislikes, other_cuisine)


@pytest.mark.parametrize("options", [[], ["--gems"], ["--by", "text"]])
def test_each_user_gets_their_best_unrated_places_first(dinecast, tmp_path, options):
    users = write(tmp_path / "users.csv", ["user_id"], ["u1"], ["stranger"], ["u1"])
    found = rows(dinecast("recommend", users, "--top", 2, *options))

    assert [user for user, *_ in found] == ["u1", "u1", "stranger", "stranger"]
    assert found[0][1] == "p1"
    assert found[1][1] in ("p0", "p2")


def test_a_file_with_no_rows_gives_only_the_header(dinecast, tmp_path):
    empty = write(tmp_path / "pairs.csv", ("user_id", "place_id"))

    assert rows(dinecast("forecast", empty)) == rows(dinecast("recommend", empty)) == []


def test_bad_requests_name_their_cause(dinecast, tmp_path):
    pairs = write(tmp_path / "pairs.csv", ("user_id", "place_id"), ("u0", "nowhere"))

    with pytest.raises(DinecastError, match="'nowhere'"):
        dinecast("forecast", pairs)
    with pytest.raises(DinecastError, match="cannot be combined"):
        dinecast("recommend", pairs, "--gems", "--by", "text")
