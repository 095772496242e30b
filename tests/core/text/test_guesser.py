"""The only tests that download the sentence encoder."""

from datetime import UTC, datetime

import pytest

from core.language.requests import parse_request
from core.language.unknown_words import Vocabulary
from core.places.catalog import Catalog
from core.places.place import Place
from core.places.server_catalog import ServerCatalog
from core.services.guesser_loader import GuesserLoader
from core.settings import Settings
from core.text.meanings import key_of, phrase_table
from tests.support import sample_places


@pytest.fixture(scope="module")
def loader():
    loader = GuesserLoader(Settings.model_fields["encoder"].default)
    loader.start()
    assert loader.get(patience_s=180)
    return loader


@pytest.fixture(scope="module")
def read(loader):
    vocabulary = Vocabulary(ServerCatalog.of(sample_places.catalog()), None, loader.get)
    return lambda line: parse_request(line, None, vocabulary, datetime.now(UTC))


@pytest.mark.parametrize(
    ("words", "meaning"),
    [("fiery", "spicy"), ("glamorous", "fancy"), ("serene", "quiet"), ("golden retriever", "dogs allowed")],
)
def test_a_word_that_no_list_holds_is_guessed_at_and_the_guess_is_shown(read, words, meaning):
    assert key_of(words) not in phrase_table()
    filters = read(f"somewhere {words}")
    assert filters.guesses == ((words, meaning),) and len(filters.parts) == 1


def test_an_unlisted_food_leads_to_the_cuisines_here_that_are_closest(read):
    [[term]] = read("provolone").wanted
    assert term.like[0] == "pizza"


@pytest.mark.parametrize("words", ["purple wallpaper", "a magician", "nut allergy"])
def test_what_is_like_nothing_that_can_be_answered_is_left_out(read, words):
    filters = read(f"pizza with {words}")
    assert filters.left_out and filters.parts == ["wanted"] and len(filters.wanted[0]) == 1


@pytest.mark.parametrize(("food", "cuisine"), [("كشري", "lebanese"), ("おまかせ", "japanese")])
def test_a_food_in_another_script_is_looked_for_as_typed(loader, food, cuisine):
    places = Catalog([Place(id=1, name=f"{food} 21"), Place(id=2, name="Cedar", cuisines=(cuisine,))])
    vocabulary = Vocabulary(ServerCatalog.of(places), None, loader.get)
    filters = parse_request(food, None, vocabulary, datetime.now(UTC))
    [[term]] = filters.wanted
    assert (term.name, term.like, filters.guesses) == (food, (), ())


def test_a_word_before_a_dish_is_not_taken_for_a_mood(read):
    assert read("pillowy gnocchi").moods == ()


def test_an_everyday_word_is_not_taken_for_a_misspelt_food(read):
    assert ("streak", "steak") not in read("streak").guesses


def test_a_missing_encoder_is_logged_and_leaves_no_guesser(tmp_path, caplog):
    loader = GuesserLoader(str(tmp_path))
    loader.start()
    assert loader.get() is None and "DINECAST_ENCODER" in caplog.text


@pytest.mark.parametrize("dish", ["tlacoyo", "kapustnica", "waakye"])
def test_a_dish_that_the_encoder_does_not_know_is_left_out(read, dish):
    assert read(dish).left_out == (dish,) and not read(dish).parts


def test_a_guessed_word_does_not_turn_a_refusal_into_a_wish(read):
    for line in ("my kid won't touch fish", "fish doesn't agree with me", "fish is a dealbreaker"):
        assert not read(line).wanted and [term.name for term in read(line).avoided] == ["fish"]
    assert read("can't eat wheat").diets == ("gluten-free",)
