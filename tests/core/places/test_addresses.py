import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.places.addresses import address_evidence, closest
from core.places.confidence import Evidence
from core.places.place import Place


def place(address, city="Sampleton"):
    return Place(id=1, name="A", address=address, city=city)


@pytest.mark.parametrize(
    ("written", "listed", "expected"),
    [
        ("18 Larch Road, Sampleton, OR 97000, USA", "18 Larch Road", Evidence.SAME_HOUSE),
        ("18 Larch Rd Sampleton OR 97000", "Larch Road 18", Evidence.SAME_HOUSE),
        ("7 S. Maple Ave.", "7 South Maple Avenue", Evidence.SAME_HOUSE),
        ("7 S Maple Ave Suite 200", "7 S Maple Ave, Ste 4", Evidence.SAME_HOUSE),
        ("Lindenstr. 4", "Lindenstraße 4", Evidence.SAME_HOUSE),
        ("Calle Mayor, 12", "Calle Mayor 12", Evidence.SAME_HOUSE),
        ("maple", "7 South Maple Avenue", Evidence.SAME_TOWN),
        ("Larch Road, Sampleton 97000", "18 Larch Road", Evidence.SAME_STREET),
        ("Sampleton, OR", "18 Larch Road", Evidence.SAME_TOWN),
        ("18 Larch Road, Elsewhere", "18 Larch Road", Evidence.UNCLEAR_ADDRESS),
        ("18 Larch Creek Road", "18 Larch Road", Evidence.UNCLEAR_ADDRESS),
        ("18 Larch Road, Sampleton", None, Evidence.UNCLEAR_ADDRESS),
        ("Berlin", "18 Larch Road", Evidence.OTHER_TOWN),
        ("Torweg 9, Berlin", None, Evidence.OTHER_TOWN),
        ("Torweg 9, Sampleton", "18 Larch Road", Evidence.OTHER_STREET),
        ("1 Larch Road", "18 Larch Road", Evidence.OTHER_STREET),
        ("7 N Maple Ave", "7 South Maple Avenue", Evidence.OTHER_STREET),
        ("40 N 7th St", "40 N 7th Ave", Evidence.OTHER_STREET),
    ],
)
def test_an_address_agrees_as_far_as_it_says_the_same(written, listed, expected):
    assert address_evidence(written, place(listed)) is expected


def test_a_bare_name_may_be_a_town_or_a_street():
    branches = [place("3 Mesa Drive", "Tempe"), place("9 Oak Road", "Mesa"), place("1 Elm Road", "Tempe")]
    assert closest("Mesa", branches) == branches[:2]
    assert closest("Mesa Dr", branches) == branches[:1]


@given(st.text("ab 12,.#NSt東", min_size=1, max_size=14), st.text("ab 12,.#NSt東", max_size=14))
def test_any_address_agrees_with_itself_and_any_other_gets_an_answer(address, other):
    assert address_evidence(address, place(address)) is Evidence.SAME_HOUSE
    assert address_evidence(other, place(address)).field == "address"
