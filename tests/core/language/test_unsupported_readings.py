"""Requests whose stray words must not be read as wishes, times or locations."""

import pytest

from bot.cards.requests import reading
from core.filters import Filters, Term
from core.language.requests import parse_request
from core.language.tagger import tag
from core.language.vocabulary import Vocabulary
from core.places.landmarks import Landmark, LandmarkKind
from core.places.server_catalog import ServerCatalog
from tests.core.language.test_requests import NOW, TOWN
from tests.support import sample_places

RARE = {"itallian", "lupin", "hotspot", "mimosas"}


def read(line, town=TOWN):
    return parse_request(line, None, Vocabulary(town, tag=tag, is_word=lambda word: word not in RARE), NOW)


def first_line(line):
    return reading(TOWN, read(line)).replace("\xa0", " ")


@pytest.mark.parametrize(
    ("line", "name"),
    [
        ("is Silver Prawn Kitchen any good", "Silver Prawn Kitchen"),
        ("what are the hours for joes crab shack", "joes crab shack"),
        ("how late is burger palace open", "burger palace"),
        ("do they have a pizza hut", "pizza hut"),
        ("is Sapphire Thursday any good", "Sapphire Thursday"),
        ("how expensive is Harbor Fish Company", "Harbor Fish Company"),
    ],
)
def test_a_restaurant_that_the_map_lacks_is_named_and_ranks_by_meaning(line, name):
    assert read(line).parts == ["moods"] and name in read(line).description
    assert first_line(line) == f"**“{name}” is not on my map**, so I looked for something like it"


def test_a_refused_restaurant_that_the_map_lacks_neither_refuses_nor_asks_for_its_food():
    assert read("anywhere but Pizza Barn").parts == []


def test_a_name_and_a_location_that_the_map_lacks_are_both_named():
    filters = read("is Silver Prawn Kitchen in Aarhus any good")
    assert (filters.unmapped, filters.left_out) == ("Silver Prawn Kitchen", ("Aarhus",))


def test_everyday_words_are_a_name_only_where_they_are_meant_as_one():
    city = Landmark("City", 55.7, 12.5, LandmarkKind.DISTRICT)
    town = ServerCatalog.of(
        sample_places.catalog([sample_places.entry("Yo! Sushi", "sushi")]), landmarks=[city]
    )
    assert reading(town, read("yo sushi spots", town)) == "sushi"
    assert read("yo sushi", town).names_restaurants
    assert not read("best ramen in the city", town).near and read("ramen in City", town).near


def test_a_word_of_a_longer_name_is_not_another_restaurant():
    town = ServerCatalog.of(sample_places.catalog([sample_places.entry("Garden", "thai")]))
    assert not read("whats on the menu at bamboo garden", town).wanted


@pytest.mark.parametrize(
    ("line", "shown"),
    [
        ("Chicken Biryani", "chicken biryani"),
        ("find a chinese eatery", "chinese"),
        ("any good burger joints", "burger"),
        ("a place with a kids menu", "good for kids"),
        ("spicy noodles", "spicy noodles"),
        ("cheap eatery", "up to $"),
        ("where can i get a burger 2", "burger"),
        ("is there a diner on my street", "diner"),
        ("where is the closest sushi", "sushi · near home"),
        ("the nearest itallian restaurant", "italian · near home · I read “itallian” as italian"),
        ("italian with reasonable pricing", "italian · up to $$"),
        ("an average priced steakhouse", "steakhouse · up to $$"),
        ("find me a fine dining restaurant", "fine dining · $$$ and up"),
        ("find a jewish bakery", "jewish + bakery"),
        ("a bagel from a proper jewish deli", "bagel + jewish + deli"),
        ("somewhere cheap that does mimosas", "closest to “mimosas” · up to $"),
        ("buffet style indian", "buffet + indian"),
        ("needs to be quiet", "quiet"),
        ("take us somewhere posh", "$$$ and up"),
        ("i just got dumped", "closest to “i just got dumped”"),
        ("not too loud", "not loud"),
        ("no italian", "not italian"),
        ("a deli open on sundays", "deli · **Left out:** “sundays”"),
    ],
)
def test_the_first_line_has_only_what_was_asked_for(line, shown):
    assert first_line(line) == shown


@pytest.mark.parametrize(
    ("line", "clock"),
    [
        ("pasta after 10 p m", "22:00"),
        ("pastries early tmrw", "09:00"),
        ("early dinner tomorrow", "19:00"),
        ("pasta at 8 30 pm", "20:30"),
        ("noodles late at night", "22:00"),
        ("food at 2 in the morning", "02:00"),
    ],
)
def test_a_time_is_read_as_it_is_spoken(line, clock):
    assert f"{read(line).at:%H:%M}" == clock


@pytest.mark.parametrize(
    ("line", "field"),
    [
        ("nearest 5 star restaurant", "unmapped"),
        ("a place where i can eat at the bar", "unmapped"),
        ("does it take american express", "wanted"),
        ("what time does Golden Lotus open", "at"),
        ("payday isn't until friday", "until"),
        ("a cafe with a hotspot", "guesses"),
        ("a cafe that not many people go to", "avoided"),
        ("no kids running around", "features"),
        ("lunch away from my desk", "avoided"),
    ],
)
def test_a_look_alike_sets_nothing(line, field):
    assert not getattr(read(line), field)


def test_a_rare_word_that_is_refused_stays_refused():
    assert read("lupin makes me ill").avoided[0] == Term("lupin")


def test_a_refused_quality_leaves_the_rest_of_its_clause():
    assert "first date" in read("first date without it feeling too serious").description


def test_a_description_keeps_its_food_until_a_follow_up_changes_that():
    first = read("soup to warm me up")
    assert first.description == "soup to warm me up"
    assert "soup" not in first.merged(Filters(wanted=((Term("pizza"),),))).description
