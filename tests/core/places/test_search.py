import pytest
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import OSA

from core.places.confidence import Confidence
from core.places.name_table import MAX_FOUND, NameTable
from core.places.search import NameIndex, Spellings, names_of
from tests.support import sample_places


def index(*names, closed=()):
    places = sample_places.catalog([{"name": name, "closed": n in closed} for n, name in enumerate(names, 1)])
    return NameIndex(places, Spellings().extended(names_of(places)))


NAMES = index(
    *("Nørrebro Bryghus", "The Golden Lotus", "McDonald's", "Fish & Chips Co.", "寿司", "🍕"),
    *("Thai Hut", "Casa Maria", "Casa Mario", "Route 66 Diner", "Pane Bianco Central"),
    "Restaurant Noma",
)


@pytest.mark.parametrize(
    ("typed", "confidence", "name"),
    [
        ("NORREBRO  bryghus", Confidence.CERTAIN, "Nørrebro Bryghus"),
        ("golden lotus", Confidence.CERTAIN, "The Golden Lotus"),
        ("mc donalds", Confidence.CERTAIN, "McDonald's"),
        ("fish and chips co", Confidence.CERTAIN, "Fish & Chips Co."),
        ("寿司", Confidence.CERTAIN, "寿司"),
        ("🍕", Confidence.CERTAIN, "🍕"),
        ("Noerrebro Bryghus", Confidence.CERTAIN, "Nørrebro Bryghus"),
        ("mcdonald", Confidence.LIKELY, "McDonald's"),
        ("noma", Confidence.LIKELY, "Restaurant Noma"),
        ("bryg", Confidence.LIKELY, "Nørrebro Bryghus"),
        ("Thai Hat", Confidence.POSSIBLE, "Thai Hut"),
        ("Casa Marie", Confidence.POSSIBLE, "Casa Maria"),
        ("Route 67 Diner", Confidence.POSSIBLE, "Route 66 Diner"),
        ("pane bainco", Confidence.POSSIBLE, "Pane Bianco Central"),
    ],
)
def test_a_match_knows_how_sure_it_is(typed, confidence, name):
    match = NAMES.find(typed)
    assert (match.confidence, match.places[0].name) == (confidence, name)


def test_a_closed_branch_does_not_compete_with_an_open_one():
    assert (
        index("Pronto", "Pronto", closed=[1]).find("pronto").preferring_open().only(Confidence.CERTAIN).id
        == 2
    )


@given(
    st.lists(st.text(min_size=1, max_size=12).filter(str.strip), min_size=1, max_size=40), st.text(max_size=5)
)
def test_every_name_finds_itself_and_completions_are_few(names, typed):
    names_index = index(*names)
    for name in names:
        match = names_index.find(name)
        assert match.confidence is Confidence.CERTAIN and name in [place.name for place in match.places]
    assert len(names_index.complete(typed)) <= MAX_FOUND


KEYS = st.text("ab c", min_size=1, max_size=5).map(str.strip).filter(bool)


@given(st.lists(KEYS, max_size=10), st.lists(KEYS, max_size=10), KEYS)
def test_an_extended_table_finds_every_key_that_is_one_edit_away(first, later, typed):
    base = NameTable(lambda name: [name]).extended((key, 1) for key in first)
    for table, keys in ((base.extended((key, 2) for key in later), first + later), (base, first)):
        assert sorted(table.one_edit_from(typed)) == sorted({k for k in keys if OSA.distance(k, typed) <= 1})


def test_the_english_name_that_a_card_shows_is_as_good_as_the_places_own():
    listed = [("سباي سباي", ("Sabai Sabai", "Thai Place")), ("Kurz", ("Fish & Chips",))]
    places = sample_places.catalog([{"name": name, "other_names": others} for name, others in listed])
    names = NameIndex(places, Spellings().extended(names_of(places)))
    assert names.find("sabai sabai").confidence is Confidence.CERTAIN
    assert max(names.find(other).confidence for other in ("thai place", "fish & chips")) < Confidence.SURE
