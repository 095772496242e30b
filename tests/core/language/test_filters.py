import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.language.filters import read_area, read_order, read_yelp_id


@pytest.mark.parametrize(
    ("line", "by", "order"),
    [
        ("thai", None, "taste"),
        ("hidden gems thai", None, "gems"),
        ("By: text thai", None, "text"),
        ("thai", "gems", "gems"),
    ],
)
def test_the_order_comes_off_the_line(line, by, order):
    rest, found = read_order(line, by)
    assert (rest.strip(), found) == ("thai", order)


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("Copenhagen", ("Copenhagen", None)),
        ("Copenhagen 3", ("Copenhagen", 3)),
        ("Vestergade 12, Aarhus 1500m", ("Vestergade 12, Aarhus", 1.5)),
        ("Vestergade 12 radius:2", ("Vestergade 12", 2)),
        ("Phoenix 85004", ("Phoenix 85004", None)),
    ],
)
def test_an_area_is_a_name_and_perhaps_a_radius(line, expected):
    assert read_area(line, 50) == expected


@given(
    st.from_regex(r"[A-Za-z0-9_-]{22}", fullmatch=True),
    st.sampled_from(["{}", "<https://yelp.dk/u?a=1&userid={}>"]),
)
def test_a_yelp_id_keeps_its_case_and_dashes(yelp_id, form):
    assert read_yelp_id(form.format(yelp_id)) == yelp_id
