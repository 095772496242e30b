"""The table of needs. What requests make of it is in `test_meaning.py`."""

import tomllib
from importlib.resources import files

from core.food.taxonomy import concepts, items
from core.ranking.needs import needs
from core.ranking.weights import NEED_GRADES


def test_each_need_has_examples_and_grades_known_tags_once():
    for name, table in tomllib.loads(files("core.ranking").joinpath("needs.toml").read_text("utf-8")).items():
        tags = [tag for grade in NEED_GRADES for tag in items(table.get(grade, ""))]
        assert table["examples"] and table.keys() <= {"examples", *NEED_GRADES}, name
        assert set(tags) <= concepts().keys() and len(tags) == len(set(tags)), name


def test_a_tag_takes_most_of_the_grade_of_its_nearest_graded_ancestor():
    grade = needs()["business"].grade
    assert grade("italian") > grade("tuscan") > grade("ethiopian") == 0 > grade("pizza")
