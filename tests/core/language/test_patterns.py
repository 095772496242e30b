from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.diner import Preferences
from core.errors import DinecastError
from core.language.patterns import read_distance, read_price
from core.language.preferences import read_preferences
from core.language.requests import parse_request
from core.language.vocabulary import Vocabulary
from core.places.server_catalog import ServerCatalog
from tests.support import sample_places

TOWN = ServerCatalog.of(sample_places.catalog())
NOW = datetime(2027, 3, 1, 15, tzinfo=UTC)


def read(line, **options):
    return parse_request(line, options, Vocabulary(TOWN), NOW)


def phrases(*choices):
    return st.tuples(*map(st.sampled_from, choices)).map("".join)


DISTANCES = phrases(
    ["", "under ", "max ", "less than "],
    ["1", "2.5", "0,8", "10", "ten"],
    [" km", " miles", " min walk", " minutes on foot", " min by bike", " min drive"],
) | phrases(["100", "800", "1500"], ["m", " m", " metres"])
PRICES = (
    phrases(["", "not ", "not too ", "nothing "], ["cheap", "expensive", "posh", "pricey", "mid-range"])
    | phrases(["", "max ", "up to ", "at least "], ["$", "$$", "€€€", "££££"])
    | phrases(["", "under ", "over ", "max "], ["150 kr", "€20", "$45", "10 quid", "30 euros each"])
)
TIMES = phrases(["friday ", "tomorrow ", "5 march ", "next sat "], ["7pm", "19:30", "at 8", "evening"])


@given(PRICES, DISTANCES, TIMES, st.permutations(range(3)))
def test_keys_options_and_plain_words_are_read_alike(price, distance, time, order):
    values = [("price", price), ("within", distance), ("when", time)]
    values = [values[at] for at in order]
    plain = read(", ".join(value for _, value in values))
    assert plain.parts == ["price", "radius", "when"]
    assert plain == read(" ".join(f"{key}:{value}" for key, value in values)) == read("", **dict(values))


@given(PRICES, DISTANCES)
def test_preferences_are_read_as_a_request_is(price, distance):
    own = read_preferences(f"budget:{price} within:{distance}", Preferences(), TOWN).preferences
    asked = read(f"{price}, {distance}")
    assert (own.budget, own.within_km) == (asked.max_price, asked.within_km)


@pytest.mark.parametrize(("typed", "km"), [("10 min walk", 0.8), ("2", 2), ("800m", 0.8), ("half a km", 0.5)])
def test_a_distance_is_in_km(typed, km):
    assert read_distance(typed) == pytest.approx(km)


@pytest.mark.parametrize(
    ("typed", "zone", "least", "most"),
    [
        ("expensive", "UTC", 3, None),
        ("posh", "UTC", 3, None),
        ("treat ourselves", "UTC", 3, None),
        ("budget of about €25", "Europe/Copenhagen", None, 2),
        ("not too expensive", "UTC", None, 2),
        ("2", "UTC", None, 2),
        ("under 150 kr", "Europe/Copenhagen", None, 1),
        ("250", "Europe/Copenhagen", None, 2),
        ("2500 kr", "Europe/Copenhagen", None, 4),
        ("2.500 kr", "Atlantic/Reykjavik", None, 1),
        ("$150", "America/Chicago", None, 4),
        ("$150", "America/Mexico_City", None, 1),
        ("$20-30", "America/Chicago", None, 2),
        ("over 50 euros", "Europe/Copenhagen", 3, None),
        ("200 pounds", "Africa/Cairo", None, 1),
    ],
)
def test_a_price_is_a_range_of_bands_and_money_goes_by_the_local_currency(typed, zone, least, most):
    price = read_price(typed, ZoneInfo(zone))
    assert (price.least, price.most) == (least, most)


@pytest.mark.parametrize("typed", ["9", "0", "blue", "$$$$$", ""])
def test_what_is_no_price_is_refused(typed):
    with pytest.raises(DinecastError, match="A price is"):
        read_price(typed)


@pytest.mark.parametrize("line", ["can't do more than 200kr", "I never spend over 200 kr"])
def test_a_denied_least_is_a_most(line):
    assert (read(line).min_price, read(line).max_price) == (None, read("under 200 kr").max_price)
    assert read("I don't mind over 200 kr").max_price is None


def test_how_many_we_are_now_is_no_time():
    assert read("we're 7 now").parts == ["features"]


def test_a_word_is_not_corrected_to_a_very_short_one():
    assert not read("lmao").guesses
