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
from core.language.tagger import tag
from core.language.vocabulary import Vocabulary
from core.places.landmarks import Landmark, LandmarkKind
from core.places.server_catalog import ServerCatalog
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
        ("noodles and dumplings / tacos", "noodles dumplings | tacos", ""),
        ("fish and chips", "fish and chips", ""),
        ("asian but not chinese", "asian", "chinese"),
        ("pizzzza", "pizza", ""),
        ("itallian", "italian", ""),
        ("🌮", "taco", ""),
        ("-sushi", "", "sushi"),
        ("not five guys", "", "Five Guys"),
        ("five guys", "Five Guys", ""),
    ],
)
def test_plain_foods_are_read_with_no_model(line, wanted, avoided):
    assert foods(line) == (wanted, avoided)


@pytest.mark.parametrize(
    ("line", "wanted", "avoided"),
    [
        ("no pizza. pizza please", "pizza", ""),
        ("pizza please. no pizza", "", "pizza"),
        ("allergic to fish. fish please", "", "fish"),
    ],
)
def test_the_later_of_two_stances_holds_except_near_health(line, wanted, avoided):
    assert foods(line) == (wanted, avoided)


@pytest.mark.parametrize(
    ("line", "parts"),
    [
        ("where should we eat?", {}),
        ("I am hungry", {}),
        ("no meat", {"diets": ("vegetarian",)}),
        ("gf", {"diets": ("gluten-free",)}),
        ("cheap or mid-range", {"max_price": 2}),
        ("somewhere posh", {"min_price": 3}),
        ("under 150 kr", {"max_price": 1, "price_words": "under 150 kr"}),
        ("close to where i live", {"near_home": True}),
        ("don't want to go far", {"near_home": True}),
        ("table for 10", {"features": ("good for groups",)}),
        ("dog-friendly, with a terrace", {"features": ("dogs allowed", "outdoor seating")}),
        ("near sondergard station", {"near": NEAR}),
        ("the closest place to Søndergård", {"near": NEAR}),
        ("the closest place to my work", {"unmapped": "my work"}),
        ("Søndergård at 7.30 on friday", {"near": NEAR, "at": FRIDAY}),
        ("a 10 min walk from home", {"near_home": True, "within_km": 0.8}),
        ("500m from Søndergård", {"near": NEAR, "within_km": 0.5}),
        ("open in 30m", {"at": datetime(2027, 3, 1, 15, 30, tzinfo=UTC)}),
        ("before 9pm", {"at": datetime(2027, 3, 1, 19, 30, tzinfo=UTC)}),
        ("what's open?", {"at": NOW}),
        ("open until midnight", {"until": datetime(2027, 3, 1, 23, tzinfo=UTC)}),
        ("in Aarhus", {"unmapped": "Aarhus"}),
        ("near work", {"unmapped": "work"}),
    ],
)
def test_the_exact_parts_are_read(line, parts):
    assert read(line) == Filters(**parts)


def test_a_restaurant_is_somewhere_to_be_near():
    assert read("close to five guys").near.name == "Five Guys"
    assert read("near vesuvio").near.name == "Trattoria Vesuvio"
    assert read("near vesuvio station").unmapped == "vesuvio station"


def test_a_street_is_found_without_its_direction():
    town = ServerCatalog.of(
        sample_places.catalog([sample_places.entry("Alder", "thai", address="1 Linden Street West")])
    )
    filters = parse_request("near Linden Street", None, Vocabulary(town), NOW)
    assert (filters.parts, filters.near.name) == (["where"], "Linden Street West")


def test_a_comparison_asks_for_other_places_than_the_one_named():
    assert read("something like Golden Lotus") == Filters(
        wanted=((Term("like Golden Lotus", like=("thai",)),),), besides=("Golden Lotus",)
    )
    cheaper = read("steak, cheaper than Iron Skillet")
    assert (cheaper.wanted, cheaper.max_price, cheaper.besides) == (((Term("steak"),),), 3, ("Iron Skillet",))
    assert read("I'd like Golden Lotus").wanted == ((Term("Golden Lotus", restaurant=True),),)


def test_brunch_is_a_food_and_with_a_day_a_time_too():
    assert (foods("brunch"), read("brunch").at) == (("brunch", ""), None)
    assert (foods("brunch sunday"), f"{read('brunch sunday').at:%a %H:%M}") == (("brunch", ""), "Sun 11:00")


@pytest.mark.parametrize("words", ["this week", "not in Søndergård", "not vegan", "within 900 km"])
def test_what_cannot_be_honoured_is_named_and_changes_nothing(words):
    assert read(f"cuisine:thai {words}") == replace(read("cuisine:thai"), left_out=(words,))


@pytest.mark.parametrize(
    ("line", "left_out"), [("cheap and posh", "posh"), ("friday or saturday", "saturday")]
)
def test_of_two_that_clash_one_is_named(line, left_out):
    assert read(line).left_out == (left_out,)


def test_a_corrected_spelling_is_shown():
    assert read("chep tacos tomorow").guesses == (("chep", "cheap"),) and not read("dont").guesses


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
        assert "qwxz" in " ".join(read(" ".join([*words[:at], "qwxz", *words[at:]])).not_understood)


def test_a_place_with_an_everyday_name_is_meant_only_where_it_can_be():
    names = [sample_places.entry(name, "burgers") for name in ("Max", "Mother", "Bæst")]
    vocabulary = Vocabulary(ServerCatalog.of(sample_places.catalog(names)))
    for line in ("max $$", "$$ max", "no more than $$", "with my mother, $$"):
        assert parse_request(line, None, vocabulary, NOW).parts == ["price"]
    avoided = parse_request("anywhere but bæst or mother", None, vocabulary, NOW).avoided
    assert [term.name for term in avoided] == ["Bæst", "Mother"]


def test_a_day_that_is_ruled_out_is_not_the_day():
    assert read("any day but friday").at is None and read("any day but friday").left_out
    assert read("thursday is out, friday 19:30").at == FRIDAY


@pytest.mark.parametrize(
    ("first", "later", "whole"),
    [
        ("cheap thai friday 7pm", "vegan", "cheap vegan thai friday 7pm"),
        ("cheap thai near Søndergård", "posh", "posh thai near Søndergård"),
        ("thai, 800m", "pizza", "pizza, 800m"),
        ("thai or sushi", "without sushi", "thai but no sushi"),
        ("no sushi", "sushi", "sushi"),
        ("no sushi", "no pizza", "no sushi and no pizza"),
    ],
)
def test_a_follow_up_gives_what_the_whole_request_would(first, later, whole):
    assert read(first).merged(read(later)) == read(whole)


def test_filters_that_an_earlier_release_stored_still_load():
    stored = '{"wanted": [[{"name": "spicy", "typed": "hot"}]], "moods": ["cosy"], "landmark_unknown": false}'
    assert TypeAdapter(Filters).validate_json(stored) == Filters(wanted=((Term("spicy"),),), moods=("cosy",))


@pytest.mark.parametrize(
    ("line", "food"), [("寿司", "sushi"), ("oyster", "oysters"), ("english food", "english food")]
)
def test_a_food_is_known_in_another_script_and_number(line, food):
    assert foods(line) == (food, "")


@pytest.mark.parametrize("line", ["date night", "burgers in the sun", "2 kids", "keep your eyes open"])
def test_what_only_looks_like_a_time_is_none(line):
    assert read(line).at is None


def test_a_thumb_after_each_food_judges_that_food():
    filters = parse_request("sushi 👎 tacos 👍", None, Vocabulary(TOWN, tag=tag), NOW)
    assert filters.wanted == ((Term("tacos"),),) and filters.avoided == (Term("sushi"),)
