import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from core.food.chains import branches
from core.food.odds import diet_chances, price_chances
from core.food.profile import tagged
from core.places.catalog import Catalog
from core.places.columns import Column
from core.places.place import Diet, Place

PLACES = st.lists(
    st.builds(
        Place,
        id=st.integers(1, 12),
        name=st.sampled_from(["Oak", "Oak Corner", "Pizza Elm", "松屋"]),
        brand=st.sampled_from([None, "Oak"]),
        cuisines=st.lists(st.sampled_from(["thai", "sushi", "steak"]), unique=True).map(tuple),
        price=st.sampled_from([None, 1, 3]),
        latitude=st.sampled_from([None, 55.0]),
    ),
    unique_by=lambda place: place.id,
)


def answers(catalog):
    arrays = (
        catalog.ids,
        np.nan_to_num(catalog.latitudes),
        price_chances(catalog),
        diet_chances(catalog, Diet.VEGAN),
        tagged(catalog, ["japanese", "pizza"]),
        branches(catalog, ["oak"]),
    )
    return list(catalog), sorted(catalog.cuisines), [array.tolist() for array in arrays]


@given(PLACES, st.lists(st.tuples(PLACES, st.sets(st.integers(1, 12))), max_size=3))
def test_an_edited_catalog_answers_as_one_built_from_its_places(first, edits):
    catalog, expected = Catalog(first), {place.id: place for place in first}
    for places, dropped in edits:
        catalog = catalog.edited(places, keep=~np.isin(catalog.ids, list(dropped)))
        expected = {id_: place for id_, place in expected.items() if id_ not in dropped}
        expected |= {place.id: place for place in places}
        assert answers(catalog) == answers(Catalog(expected.values()))


def test_an_edit_reads_only_the_places_that_it_changes():
    read = []
    column = Column(lambda place: read.append(place.name))
    catalog = Catalog(Place(id=number, name="Old") for number in range(5))
    catalog.column(column)
    read.clear()

    catalog.edited([Place(id=2, name="Renamed")]).edited([Place(id=9, name="Added")]).column(column)

    assert read == ["Renamed", "Added"]
