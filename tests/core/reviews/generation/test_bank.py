"""Whatever GPT-2 picks, these hold, since they hold for every clause."""

import re

import pytest

from core.reviews.generation.bank import noun_slots, pool, stars_in_words, table
from core.reviews.safety import offence_in
from core.reviews.wordlists import says
from core.text.aspects import ASPECTS


def clauses_in(entry):
    if isinstance(entry, str):
        return list(pool(entry, **dict.fromkeys(re.findall(r"\{(\w+)\}", entry), "x")))
    if isinstance(entry, dict):
        entry = [value for key, value in entry.items() if key not in ("pattern", "opinion", "words", "joins")]
    return [clause for each in entry for clause in clauses_in(each)]


@pytest.mark.parametrize("file", ["forecast", "verdicts", "openings"])
def test_every_clause_is_well_formed_and_alleges_nothing(file):
    for clause in clauses_in(table(file)):
        assert clause and not re.search(r"[][()|{}]|  | [,.]|^ | $|\ba [aeio](?!ne)|\ban [^aeiouh]", clause)
        assert not offence_in(clause) and not says(clause, "nationalities", "first_names"), clause


def test_a_member_can_mind_any_subject_that_reviews_speak_of():
    assert table("forecast")["subjects"].keys() >= set(ASPECTS)


def test_a_line_gives_a_clause_for_each_alternative_where_its_slots_have_values():
    lines = "I'd (try|get) the {noun}\nI like {place}"
    assert pool(lines, noun="{pho}", place=None) == {"I'd try the {pho}": 0.5, "I'd get the {pho}": 0.5}


def test_a_verb_agrees_with_its_noun():
    plural, singular = ["tacos al pastor", "staff", "rice and naan"], ["hummus", "fish and chips", "pho"]
    assert [noun_slots(noun)["was"] for noun in plural + singular] == ["were"] * 3 + ["was"] * 3


def test_stars_are_stated_to_the_nearest_half():
    assert list(map(stars_in_words, (1, 1.5, 3.9))) == ["one star", "one and a half stars", "four stars"]
