"""Ranking by meaning. These tests download the sentence encoder."""

from datetime import UTC, datetime

import numpy as np
import pytest

from core.language.requests import parse_request
from core.language.tagger import tag
from core.language.vocabulary import Vocabulary
from core.places.catalog import Catalog
from core.places.place import Diet, Place
from core.places.server_catalog import ServerCatalog
from core.ranking.cravings import Craving
from core.ranking.limits import Limits, fitting
from core.services.language_models import LanguageLoader
from core.settings import Settings
from core.text.embeddings import Embeddings, key_of
from tests.support import sample_places
from tests.support.chat import open_chat

ENCODER = Settings.model_fields["encoder"].default
CUISINES = ("ramen", "salad", "burgers", "french", "ice cream", "thai", "dim sum", "japanese")
STREET = Catalog(
    Place(id=number, name=f"No. {number}", cuisines=(one,)) for number, one in enumerate(CUISINES, 1)
)


@pytest.fixture(scope="module")
def meanings():
    loader = LanguageLoader(ENCODER)
    loader.start(STREET)
    yield loader.get(patience_s=180)
    loader.stop()


@pytest.fixture(scope="module")
def read(meanings):
    vocabulary = Vocabulary(ServerCatalog.of(STREET), None, tag, meanings.encoder.is_word)
    return lambda line: parse_request(line, None, vocabulary, datetime.now(UTC))


def ranked(filters, meanings):
    craving = Craving(STREET, None, filters, meanings)
    return [CUISINES[row] for row in np.argsort(-craving.terms.total(len(STREET))) if craving.allowed[row]]


@pytest.mark.parametrize(
    ("words", "best"),
    [
        ("I'm shivering", "ramen"),
        ("trying to shed some weight", "salad"),
        ("our wedding anniversary", "french"),
        ("something fiery", "thai"),
    ],
)
def test_a_description_orders_every_place_and_rules_none_out(read, meanings, words, best):
    filters = read(words)
    assert filters.parts == ["moods"] and not filters.left_out
    assert ranked(filters, meanings)[0] == best and len(ranked(filters, meanings)) == len(STREET)


@pytest.mark.parametrize("frame", ["Could you find a restaurant for me? {}", "{}, so where do I get dinner?"])
def test_the_words_that_any_request_has_do_not_drown_its_need(meanings, frame):
    for words, best in {"I've made partner at my firm": "french", "I can't stop coughing": "ramen"}.items():
        assert CUISINES[meanings.similarity(STREET, frame.format(words)).argmax()] == best


def test_a_place_that_lists_a_diet_comes_before_one_that_only_suits_the_occasion(read, meanings):
    filters, places = (
        read("halal, for a romantic date"),
        Catalog(
            [
                Place(id=1, name="Chez Paul", cuisines=("french",)),
                Place(id=2, name="Mangal", cuisines=("kebab",), serves=frozenset({Diet.HALAL})),
            ]
        ),
    )
    ids, doubts = fitting(ServerCatalog.of(places), Limits(diets=frozenset(filters.diets)))
    scores = (doubts + Craving(places, None, filters, meanings).terms[places.rows(ids)]).total(2)
    assert ids[scores.argmax()] == 2


def test_a_known_fit_comes_before_a_guess(read, meanings):
    assert ranked(read("dumplings"), meanings)[0] == "dim sum"


def test_what_is_refused_is_no_part_of_the_description(read, meanings):
    assert "ramen" not in read("it's freezing out, but no ramen").description
    assert "burgers" in ranked(read("nothing greasy"), meanings)[-2:]


def test_a_word_that_nothing_recognises_is_kept_for_a_pick_to_ask_about(read):
    assert read("thai, fredag").not_understood == ("fredag",)


def test_an_everyday_word_is_not_taken_for_a_misspelt_food(read):
    assert not read("streak").guesses


def test_a_name_counts_once_its_listing_is_embedded(meanings):
    places = Catalog([Place(id=1, name="Zorblax Tax Advice"), Place(id=2, name="Zorblax Chocolate Factory")])
    list(meanings.embed_listings(places))
    plain, sweet = meanings.similarity(places, "cocoa")
    assert sweet > plain


def test_embeddings_are_kept_in_their_file_and_a_damaged_one_is_replaced(meanings, tmp_path):
    file, keys = tmp_path / "vectors.npz", np.array([key_of("soup"), key_of("cake")], np.uint64)
    file.write_text("damaged")
    first = Embeddings(meanings.encoder, file)
    [soup] = first.embed(["soup"])
    first.save()
    again = Embeddings(meanings.encoder, file)
    assert again.missing(keys).tolist() == [1] and np.array_equal(again.embed(["soup"])[0], soup)
    assert again.cosines(keys, soup).tolist() == [pytest.approx(soup @ soup), 0]
    assert soup @ meanings.encoder.embed(["soup"])[0] == pytest.approx(1, abs=0.01)


def test_a_missing_encoder_is_logged_and_leaves_no_index(tmp_path, caplog):
    loader = LanguageLoader(str(tmp_path))
    loader.start(STREET)
    assert loader.get() is None and "DINECAST_ENCODER" in caplog.text


async def test_a_food_that_no_place_has_gets_the_closest_and_says_so(settings, meanings):
    await sample_places.install(settings)
    async with open_chat(settings.model_copy(update={"encoder": ENCODER})) as chat:
        replies = await chat("ana: !recommend ethiopian")
        assert len(replies.numbered) == 5 and "No listing here mentions ethiopian" in replies
        assert (await chat("ana: !recommend vietnamese")).numbered[0] == "Pho 88"
        assert (await chat("ana: !recommend cuisine:vietnamese")).numbered == ["Pho 88"]


async def test_a_question_about_the_bot_gets_the_command_that_does_it(settings, meanings):
    await sample_places.install(settings)
    async with open_chat(settings.model_copy(update={"encoder": ENCODER})) as chat:
        assert "mydata forget`" in await chat("ana: @Dinecast how do i delete my data")
        assert "!place add <" in await chat("ana: !help a restaurant is missing from your list")
        assert "I forecast the stars" in await chat("ana: @Dinecast what are the commands")
        assert "no command" in await chat("ana: !help dance")
