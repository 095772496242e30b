"""Whatever GPT-2 picks, these hold, since they hold for every clause."""

import re

import pytest

from core.food.dishes import Course, form_of
from core.reviews.generation.bank import parse, pool, table
from core.reviews.safety import offence_in
from core.reviews.wordlists import says
from core.text.aspects import ASPECTS

FILES = "dishes", "food", "subjects", "verdicts", "openings"
SLOTS = {"place", "meal", "cuisine", "a_cuisine", "dish", "was", "is", "it", "them", "subject", "said", "the"}
FACTS = {"company", "unmixed", "plural", "dinner", "eaten_elsewhere", "table", "counter", "casual", "fine"}
FACTS |= {"cheap", "moderate", "expensive", "reservations", "romantic", "trendy", "quiet", "loud"}
FACTS |= {"live_music"}


def clauses_in(entry):
    if isinstance(entry, str):
        return list(parse(entry))
    if isinstance(entry, list):
        return [clause for each in entry for clause in clauses_in(each)]
    settings = {"pattern", "opinion"}
    return clauses_in([value for key, value in entry.items() if key not in settings])


@pytest.mark.parametrize("file", FILES)
def test_every_clause_is_well_formed(file):
    for clause in clauses_in(table(file)):
        assert clause.slots <= SLOTS and clause.needs | clause.unless <= FACTS, clause.line
        assert clause.text and not re.search(r"[][()|~]|  | [,.]|^ | $", clause.text), clause.line
        assert not re.search(r"\ba [aeio](?!ne)|\ban [^aeiouh]", clause.text), clause.text


@pytest.mark.parametrize("file", FILES)
def test_no_clause_alleges_anything_or_speaks_of_anyones_origin(file):
    unsafe = re.compile(
        r"\b(raw|pink|undercooked|dirty|filthy|smell(ed|y)|spoiled|stale|lied|he|she|his|her)\b"
    )
    for clause in clauses_in(table(file)):
        assert not offence_in(clause.text) and not unsafe.search(clause.text), clause.text
        assert not says(clause.text, "nationalities", "first_names"), clause.text


def test_every_subject_can_be_praised_and_hygiene_is_never_faulted():
    assert table("subjects").keys() == set(ASPECTS)
    assert all(pool("subjects", subject, "good") for subject in ASPECTS)
    assert table("subjects")["cleanliness"].keys() == {"good"}


def test_a_line_gives_a_clause_for_each_alternative_where_its_facts_hold():
    one, other = parse("[table !cheap] our server (knew|loved) the {dish}")
    assert other.fill({"table", "company"}, {"dish": "pho"}) == "our server loved the pho"
    assert one.fill({"table"}, {"dish": "{pho}"}) == "my server knew the {pho}"
    assert not one.fill({"table", "cheap"}, {"dish": "pho"}) and not one.fill(set(), {"dish": "pho"})
    assert not one.fill({"table"}, {})


@pytest.mark.parametrize(
    ("dish", "kind", "course"),
    [
        ("fish tacos", "tacos", Course.MAIN),
        ("pizza diavola", "pizza", Course.MAIN),
        ("carrot cake", "cake", Course.DESSERT),
        ("crab cakes", "fried_snack", Course.SIDE),
        ("chicken pie", "other", Course.MAIN),
        ("shrimp rolls", "other", Course.MAIN),
        ("khinkali", "other", Course.MAIN),
    ],
)
def test_a_dishs_form_goes_by_its_name(dish, kind, course):
    assert (form_of(dish).name, form_of(dish).course) == (kind, course)
