import pytest

from core.errors import DinecastError
from core.language.blocks import read_block
from core.places.server_catalog import ServerCatalog
from tests.support import sample_places
from tests.support.sample_places import entry

CATALOG = ServerCatalog.of(
    sample_places.catalog(
        [
            *sample_places.SAMPLE_PLACES,
            *(entry("Patty's", "burgers", brand="Patty's", address=f"1 {at} Lane") for at in ("Elm", "Oak")),
            *(entry(f"Madhuset {district}", "danish") for district in ("Nord", "Syd")),
            entry("Salad", "french"),
            entry("All Saints", "pub"),
        ]
    )
)


def described(thing):
    return f"{getattr(thing, 'kind', None) or 'place'}: {thing.name}"


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("iron skillet", "place: Iron Skillet"),
        ("all saints", "place: All Saints"),
        ("Patty's, Oak Lane", "place: Patty's"),
        ("pattys", "chain: Patty's"),
        ("any pronto pie", "chain: Pronto Pie"),
        ("chain:madhuset", "chain: Madhuset"),
        ("pizza again", "cuisine: pizza"),
        ("Thai food", "cuisine: thai"),
        ("steakhouses", "cuisine: steak"),
        ("cuisine: salad", "cuisine: salad"),
    ],
)
def test_what_is_clear_is_not_asked_about(typed, meant):
    assert described(read_block(typed, CATALOG).sure) == meant


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("pronto pie", "chain: Pronto Pie"),
        ("madhuset", "chain: Madhuset"),
        ("salad", "cuisine: salad"),
        ("vietnamse", "cuisine: vietnamese"),
    ],
)
def test_what_is_unclear_is_only_offered(typed, offered):
    meanings = read_block(typed, CATALOG)
    assert meanings.sure is None and list(map(described, meanings.groups)) == [offered]


def test_a_key_with_an_unknown_name_is_refused():
    with pytest.raises(DinecastError, match="no cuisine here"):
        read_block("cuisine:martian", CATALOG)
