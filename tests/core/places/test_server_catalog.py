from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.places.place import Correction, Place
from core.places.server_catalog import Listed, ServerCatalog
from core.ranking.limits import Limits, fitting
from tests.support import sample_places

SCENE = ServerCatalog.of(sample_places.catalog())
FRIDAY_NIGHT = datetime(2027, 3, 5, 23, 30, tzinfo=UTC)  # half past midnight there


@pytest.mark.parametrize(
    ("hours", "is_open"),
    [
        ("Fr 18:00-02:00", True),
        ("Fr 18:00-24:00", False),
        ("Mo-Sa 11:30-05:00,Su 17:00-05:00", True),
        ('"call ahead"', None),
        ("whenever we like", None),
        (None, None),
    ],
)
def test_hours_are_read_in_local_time_and_doubt_is_unknown(hours, is_open):
    state = SCENE.opening(Place(id=1, name="A", hours=hours), FRIDAY_NIGHT)
    assert (state and state.open) == is_open


def test_public_holidays_are_those_of_the_country():
    assert not SCENE.opening(
        Place(id=1, name="A", hours="10:00-22:00; PH off"), datetime(2027, 12, 25, 12, tzinfo=UTC)
    ).open


def test_places_in_many_cities_have_no_centre_to_measure_from_and_keep_their_own_clocks():
    phoenix = sample_places.entry("B", "thai") | {"latitude": 33.45, "longitude": -112.07}
    catalog = ServerCatalog.of(sample_places.catalog([sample_places.entry("A", "thai"), phoenix]))
    assert fitting(catalog, Limits(open_at=FRIDAY_NIGHT))[0].tolist() == [2]
    assert not catalog.single_area and catalog.distance_km(catalog.place(1)) is None


@given(st.dictionaries(st.integers(1, 6), st.integers(1, 6)))
def test_any_merges_lead_every_place_to_one_that_is_listed(merges):
    corrections = {id_: Correction(merged_into=to) for id_, to in merges.items()}
    catalog = ServerCatalog(Listed(sample_places.catalog(), None), corrections=corrections)
    assert all(catalog.place(id_).id in catalog.places for id_ in range(1, 7))
