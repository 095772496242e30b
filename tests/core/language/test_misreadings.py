"""Lines that the reader and the tagger must get right together."""

import pytest

from core.errors import DinecastError
from core.language.entities import Vocabulary
from core.language.requests import parse_request
from core.language.tagger import tag
from tests.core.language.test_requests import NOW, TOWN


def read(line):
    return parse_request(line, None, Vocabulary(TOWN, tag=tag), NOW)


def foods(line):
    filters = read(line)
    return [term.name for terms in filters.wanted for term in terms], [term.name for term in filters.avoided]


@pytest.mark.parametrize(
    ("line", "wanted", "avoided"),
    [
        ("nothing with fish in it", [], ["fish"]),
        ("allergic to shellfish and also fish", [], ["shellfish", "fish"]),
        ("chicken allergy", [], ["chicken"]),
        ("pork is haram", [], ["pork"]),
        ("nobody wants sushi", [], ["sushi"]),
        ("unable to eat shellfish", [], ["shellfish"]),
        ("no pizza, sushi or burgers", [], ["pizza", "sushi", "burgers"]),
        ("no pizza, thai maybe", ["thai"], ["pizza"]),
        ("serves alcohol", ["alcohol"], []),
        ("Any ideas? Crab, sadly, puts me in hospital.", [], ["crab"]),
        ("egg allergy these days, so farewell omelette", [], ["egg", "omelette"]),
        ("noodles, im allergic to peanuts", ["noodles"], ["peanuts"]),
        ("im allergic to shellfish, thai or pizza", ["thai", "pizza"], ["shellfish"]),
        ("allergic to shellfish, eggs or peanuts", [], ["shellfish", "eggs", "peanuts"]),
        ("korean or maybe shrimp", ["korean", "shrimp"], []),
        ("we had curry for lunch so not that", [], ["curry"]),
        ("haven't had sushi in ages", ["sushi"], []),
        ("wouldn't mind a curry", ["curry"], []),
        ("dairy free ice cream", ["ice cream"], ["dairy"]),
        ("sushi is never a bad idea", ["sushi"], []),
        ("sushi that isn't too pricey", ["sushi"], []),
    ],
)
def test_foods_are_wanted_or_avoided(line, wanted, avoided):
    assert foods(line) == (wanted, avoided)


REFUSALS = """sushi? I'm allergic | I love sushi but I'm allergic to it | sushi makes me sick | sushi, ew
    | sushi is off limits | sushi is not my thing | sushi isn't for me | sushi doesn't agree with me
    | sushi-free please | w/o sushi | 👎 sushi | sushi = 🤮 | sushi last night so something else
    | I get hives from sushi | we did sushi last week | sushi? no thanks | allergies: sushi
    | yuck sushi | sushi is out"""


@pytest.mark.parametrize("line", [line.strip() for line in REFUSALS.split("|")])
def test_a_refusal_never_asks_for_its_food_with_the_model_or_without(line):
    assert not read(line).wanted and not parse_request(line, None, Vocabulary(TOWN), NOW).wanted


@pytest.mark.parametrize(
    ("line", "parts"),
    [
        ("unable to eat shellfish", ["avoided"]),
        ("open until midnight", ["when"]),
        ("lunch between classes", ["when"]),
        ("I don't mind waiting", []),
        ("we had curry for lunch", ["avoided"]),
        ("she doesn't eat meat", ["diets"]),
    ],
)
def test_nothing_is_read_that_the_line_does_not_say(line, parts):
    assert read(line).parts == parts


@pytest.mark.parametrize(
    "line",
    [
        "allergic to peanuts, so no indian, thai or chinese",
        "my allergy means i can't have sushi, thai or pizza",
        "allergic to peanuts, thai or chinese would put me in hospital",
        "as a muslim pork is a problem",
        "the koran rules out pork",
    ],
)
def test_a_list_or_a_faith_that_refuses_asks_for_nothing(line):
    assert not read(line).wanted and not parse_request(line, None, Vocabulary(TOWN), NOW).wanted


@pytest.mark.parametrize(
    "line", ["nothing that isn't halal", "if it's not halal, forget it", "no non-halal", "non halal is out"]
)
def test_a_diet_that_is_negated_twice_holds(line):
    assert read(line).diets == ("halal",)


def test_a_price_that_only_the_tagger_reads_is_a_guess():
    assert (read("we're broke").max_price, read("we're broke").price_guessed) == (1, True)
    assert not read("cheap").price_guessed
    assert (read("I don't want anything fancy").min_price, read("I don't want anything fancy").max_price) == (
        None,
        2,
    )


def test_a_greeting_is_no_time():
    assert read("Good afternoon. Any thai?").at is None
    assert read("a good dinner").at


def test_a_line_of_too_many_things_is_refused():
    with pytest.raises(DinecastError, match="the most is 40"):
        read("🍕" * 200)
    assert foods("🍕" * 40) == (["pizza"], [])
