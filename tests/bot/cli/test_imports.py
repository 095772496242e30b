import pytest
from typer.testing import CliRunner

from bot.cli import app
from bot.cli.ids import Ids, read_rows
from core.diner import Diner
from core.errors import DinecastError
from core.snapshot import take_snapshot


@pytest.fixture
def dinecast(settings):
    def run(*arguments):
        env = {"DINECAST_DATA_DIR": str(settings.data_dir)}
        return CliRunner().invoke(app, list(map(str, arguments)), env=env, catch_exceptions=False).stdout

    return run


def test_a_generated_dump_is_imported_within_an_area(dinecast, tmp_path):
    assert "All are invented" in dinecast("generate", tmp_path / "dump", "--scale", 0.001)
    report = dinecast("import", "yelp", tmp_path / "dump", "--near", "47,-7", "--radius", 1)
    assert "outside the area" in report
    assert "Yelp's terms" in report
    with pytest.raises(DinecastError, match="--near takes"):
        dinecast("import", "yelp", tmp_path / "dump", "--near", "Phoenix")


def test_a_files_id_needs_its_source_only_where_two_imports_share_it(dinecast, settings, tmp_path):
    for name in ("north", "south"):
        (tmp_path / "places.csv").write_text(f"place_id,name\n1,{name} one\n{name},{name} two\n")
        (tmp_path / "ratings.csv").write_text(f"user_id,place_id,stars\nann,1,4\n{name}er,1,3\n")
        dinecast("import", "csv", tmp_path, "--name", name)
    ids = Ids(take_snapshot(settings.folder))
    assert [ids.place_id(place) for place in (1, 2, 3, 4)] == ["north:1", "north", "south:1", "south"]
    assert [ids.place(given) for given in ("north:1", "north", "south:south")] == [1, 2, 4]
    assert [ids.diner(given).alias for given in ("souther", "north:ann")] == ["south:souther", "north:ann"]
    assert ids.diner("nobody") == ids.diner("discord:5") == Diner()
    with pytest.raises(DinecastError, match="Write north:ann or south:ann"):
        ids.diner("ann")
    with pytest.raises(DinecastError, match="No import has"):
        ids.place("9")


def test_a_row_without_a_required_cell_is_an_error(tmp_path):
    (tmp_path / "pairs.csv").write_text("User ID;place_id\n007;a\n")
    rows = read_rows(tmp_path / "pairs.csv", ["user_id", "place_id"], ["stars"])
    assert rows == [{"line": 2, "user_id": "007", "place_id": "a", "stars": None}]
    (tmp_path / "pairs.csv").write_text("user_id,place_id\n7,a\n8,\n")
    with pytest.raises(DinecastError, match="line 3: there is no place_id"):
        read_rows(tmp_path / "pairs.csv", ["user_id", "place_id"])
