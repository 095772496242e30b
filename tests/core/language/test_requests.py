import contextlib
from dataclasses import replace
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import TypeAdapter

from core.errors import DinecastError
from core.filters import Filters, Near, Term
from core.language.requests import parse_request
from core.language.unknown_words import Vocabulary
from core.places.landmarks import Landmark, LandmarkKind
from core.places.server_catalog import ServerCatalog
from core.text.meanings import key_of, meanings
from tests.support import sample_places

STATION = Landmark("Søndergård", 55.7, 12.5, LandmarkKind.STATION)
NEAR = Near(STATION.name, *STATION.point)
TOWN = ServerCatalog.of(sample_places.catalog(), landmarks=[STATION])
NOW = datetime(2027, 3, 1, 15, tzinfo=UTC)
FRIDAY = datetime(2027, 3, 5, 18, 30, tzinfo=UTC)


def read(line, **options):
    return parse_request(line, options, Vocabulary(TOWN), NOW)


def foods(line):
    filters = read(line)
    wanted = " | ".join(" ".join(term.name for term in terms) for terms in filters.wanted)
    return wanted, " ".join(term.name for term in filters.avoided)


@given(st.permutations(["Thai food", "$$", "800m", "friday", "19:30"]).map(" ".join))
def test_bare_words_mean_the_same_in_any_order(line):
    assert read(line) == Filters(wanted=((Term("thai"),),), max_price=2, within_km=0.8, at=FRIDAY)


@given(st.permutations(["Cuisine: thai", "budget:2", "distance=0,8 km", "open:fri 7:30pm"]).map(" ".join))
def test_keys_mean_the_same_in_any_order(line):
    assert read(line) == Filters(
        wanted=((Term("thai", strict=True),),), max_price=2, within_km=0.8, at=FRIDAY
    )


def test_options_and_words_after_a_key_are_read_too():
    assert read("vegan near:sondergard no pizza", price="2", when="fri 19:30") == Filters(
        avoided=(Term("pizza"),), diets=("vegan",), max_price=2, near=NEAR, at=FRIDAY
    )


@pytest.mark.parametrize(
    ("line", "wanted", "avoided"),
    [
        ("thai, indian or pho", "thai | indian | pho", ""),
        ("spicy noodles and beer / tacos", "spicy noodles beer | tacos", ""),
        ("fish and chips", "fish and chips", ""),
        ("not pizza again", "", "pizza"),
        ("no pizza, sushi or burgers", "", "pizza sushi burgers"),
        ("no pizza, thai maybe", "thai", "pizza"),
        ("asian but not chinese", "asian", "chinese"),
        ("not too spicy noodles", "noodles", "spicy"),
        ("we had curry for lunch so not that", "", "curry"),
        ("sushi? no thanks", "", "sushi"),
        ("pizza is out", "", "pizza"),
        ("can't endure another kebab", "", "kebab"),
        ("all ramened out, tacos?", "tacos", "ramen"),
        ("haven't had sushi in ages", "sushi", ""),
        ("wouldn't mind a curry", "curry", ""),
        ("non-spicy indian", "indian", "spicy"),
        ("mild curry", "curry", "spicy"),
        ("burgers are off the table", "", "burgers"),
        ("had a craving for pho", "pho", ""),
        ("pizzzza", "pizza", ""),
        ("itallian", "italian", ""),
        ("🌮", "taco", ""),
        ("not five guys", "", "Five Guys"),
        ("something like Golden Lotus", "like Golden Lotus", ""),
    ],
)
def test_foods_are_wanted_or_avoided(line, wanted, avoided):
    assert foods(line) == (wanted, avoided)


@pytest.mark.parametrize(
    ("line", "parts"),
    [
        ("where should we eat?", {}),
        ("she doesn't eat meat", {"diets": ("vegetarian",)}),
        ("won't break the bank", {"max_price": 1}),
        ("cheap or mid-range", {"max_price": 2}),
        ("somewhere posh", {"min_price": 3}),
        ("nothing loud or too fancy", {"moods": ("quiet",), "max_price": 2}),
        ("close to where i live", {"near_home": True}),
        ("don't want to go far", {"near_home": True}),
        ("date night", {"moods": ("romantic",)}),
        ("table for 10 with 2 kids", {"moods": ("good for groups", "good for kids")}),
        ("dog-friendly, with a terrace", {"features": ("dogs allowed", "outdoor seating")}),
        ("near sondergard station", {"near": NEAR}),
        ("Søndergård at 7.30 on friday", {"near": NEAR, "at": FRIDAY}),
        ("a 10 min walk from home", {"near_home": True, "within_km": 0.8}),
        ("open in 30m", {"at": datetime(2027, 3, 1, 15, 30, tzinfo=UTC)}),
        ("what's open?", {"at": NOW}),
    ],
)
def test_the_other_parts_are_read(line, parts):
    assert read(line) == Filters(**parts)


def test_a_restaurant_is_somewhere_to_be_near():
    assert read("close to five guys").near.name == "Five Guys"


def test_brunch_is_a_food_and_with_a_day_a_time_too():
    assert (foods("brunch"), read("brunch").at) == (("brunch", ""), None)
    assert (foods("brunch sunday"), f"{read('brunch sunday').at:%a %H:%M}") == (("brunch", ""), "Sun 11:00")


@pytest.mark.parametrize(
    ("words", "left_out"),
    [
        ("with a juggler", "juggler"),
        ("with italian decor", "italian decor"),
        ("this week", "this week"),
        ("dairy free", "dairy free"),
        ("near the garden", "near the garden"),
        ("near work", "near work"),
        ("not in Søndergård", "not in Søndergård"),
        ("not vegan", "not vegan"),
        ("within 900 km", "within 900 km"),
    ],
)
def test_what_cannot_be_honoured_is_named_and_changes_nothing(words, left_out):
    assert read(f"thai {words}") == replace(
        read("thai"), left_out=(left_out,), landmark_unknown=words.startswith("near")
    )


@pytest.mark.parametrize(
    ("line", "left_out"), [("cheap and posh", "posh"), ("friday or saturday", "saturday")]
)
def test_of_two_that_clash_one_is_named(line, left_out):
    assert read(line).left_out == (left_out,)


def test_a_corrected_spelling_is_shown():
    assert read("chep tacos tomorow").guesses == (("chep", "cheap"),)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("price:2 colour:red", "I do not know"),
        ("price:", "one value"),
        ("price:1 price:2", "one value"),
        ("price:9", "A price is"),
        ("within:9000km", "not a distance"),
        ("near:atlantis", "where"),
        ("today at 9am", "already passed"),
        ("x" * 501, "the most is 500"),
    ],
)
def test_a_bad_filter_names_its_cause(line, cause):
    with pytest.raises(DinecastError, match=cause):
        read(line)


WORDS = "no not had or and , near the in 7 500m $ thai spicy cheap brunch friday home out that zorb 🍕 price:"


@given(st.text(max_size=30) | st.lists(st.sampled_from(WORDS.split()), max_size=8).map(" ".join))
def test_any_line_gives_sound_filters_that_can_be_stored_or_a_clear_error(line):
    with contextlib.suppress(DinecastError):
        filters, codec = read(line), TypeAdapter(Filters)
        assert (filters.min_price or 1) <= (filters.max_price or 4) and (filters.at or NOW) >= NOW
        assert codec.validate_json(codec.dump_json(filters)) == filters


@given(st.lists(st.sampled_from(WORDS.replace(" price:", "").split()), max_size=6), st.integers(0, 6))
def test_an_unknown_word_is_always_named(words, at):
    with contextlib.suppress(DinecastError):
        assert "qwxz" in " ".join(read(" ".join([*words[:at], "qwxz", *words[at:]])).left_out)


def test_no_listed_phrase_has_two_meanings():
    keys = [key for meaning in meanings().values() for key in set(map(key_of, meaning.says))]
    assert len(keys) == len(set(keys))


@pytest.mark.parametrize(
    ("line", "wanted", "avoided", "left_out"),
    [
        ("allergic to nuts, shellfish", "", "shellfish", "allergic to nuts, shellfish"),
        ("im allergic to shellfish, thai or pizza", "thai | pizza", "shellfish", "allergic to shellfish"),
        ("fish and egg allergy, tacos", "tacos", "fish egg", "fish and egg allergy"),
        ("dinner with my gf", "", "", "my gf"),
    ],
)
def test_an_allergen_is_never_asked_for_and_never_passes_as_handled(line, wanted, avoided, left_out):
    assert foods(line) == (wanted, avoided) and read(line).left_out == (left_out,) and not read(line).diets


@pytest.mark.parametrize("line", ["gf", "with my gf friend", "gluten allergy", "allergic to nuts and wheat"])
def test_gluten_is_a_diet(line):
    assert read(line).diets == ("gluten-free",)


def test_part_of_a_restaurants_name_is_no_landmark_when_the_words_go_on():
    assert read("near vesuvio").near.name == "Trattoria Vesuvio"
    assert read("near vesuvio station").near is None and read("near vesuvio station").landmark_unknown


REFUSALS = [
    *(
        "sushi? I'm allergic",
        "I love sushi but I'm allergic to it",
        "sushi makes me sick",
        "sushi is off limits",
    ),
    *(
        "sushi is not my thing",
        "sushi isn't for me",
        "sushi doesn't agree with me",
        "yuck sushi",
        "sushi, ew",
    ),
    *(
        "sushi-free please",
        "w/o sushi",
        "-sushi",
        "👎 sushi",
        "sushi = 🤮",
        "sushi last night so something else",
    ),
    *("I get hives from sushi", "we did sushi last week"),
]


@pytest.mark.parametrize("line", REFUSALS)
def test_a_refusal_never_asks_for_its_food(line):
    assert foods(line) == ("", "sushi")


@pytest.mark.parametrize(
    "line",
    [
        "sushi is never a bad idea",
        "sushi that doesn't suck",
        "sushi that isn't too pricey",
        "sushi free delivery",
    ],
)
def test_what_only_looks_like_a_refusal_is_none(line):
    assert foods(line) == ("sushi", "")


@pytest.mark.parametrize("line", ["allergies: shellfish", "allergy: nuts, shellfish", "epipen for shellfish"])
def test_an_allergy_may_be_given_as_prefs_takes_it(line):
    assert foods(line) == ("", "shellfish") and read(line).left_out


def test_a_place_with_an_everyday_name_is_meant_only_where_it_can_be():
    names = [sample_places.entry(name, "burgers") for name in ("Max", "Mother", "Bæst")]
    vocabulary = Vocabulary(ServerCatalog.of(sample_places.catalog(names)))
    for line in ("max $$", "$$ max", "no more than $$", "with my mother, $$"):
        assert parse_request(line, None, vocabulary, NOW) == Filters(max_price=2)
    avoided = parse_request("anywhere but bæst or mother", None, vocabulary, NOW).avoided
    assert [term.name for term in avoided] == ["Bæst", "Mother"]


def test_a_day_that_is_ruled_out_is_not_the_day():
    assert read("any day but friday").at is None and read("any day but friday").left_out
    assert read("thursday is out, friday 19:30").at == FRIDAY
