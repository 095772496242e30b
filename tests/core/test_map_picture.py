import io
from itertools import combinations

import numpy as np
import pytest
from PIL import Image, ImageColor

from core.charts import GOLD
from core.map_picture import SIZE, MapDrawing, map_picture, overlap
from core.places.catalog import Catalog
from core.places.landmarks import Landmark, LandmarkKind
from core.places.place import Place
from core.places.server_catalog import ServerCatalog


def pinned(*points):
    return {
        number: Place(id=number, name=f"Inn {number}", latitude=point[0], longitude=point[1])
        for number, point in enumerate(points, 1)
    }


def catalog_of(places, landmarks=()):
    return ServerCatalog.of(Catalog(places.values()), landmarks)


@pytest.mark.parametrize("spread", [0, 0.0005, 0.02, 5])
def test_pins_and_labels_stay_inside_and_never_overlap(spread):
    points = np.random.default_rng(0).normal((55.7, 12.6), spread, (68, 2)).tolist()
    kinds = LandmarkKind.STATION, LandmarkKind.DISTRICT
    landmarks = [Landmark(f"Landmark {at}", *point, kinds[at % 2]) for at, point in enumerate(points[8:])]
    places = pinned(*points[:8])
    drawing = MapDrawing(catalog_of(places, landmarks), places)
    assert len(drawing.taken) >= len(places) + len(drawing.labels)
    assert 0 < np.min(drawing.taken) < np.max(drawing.taken) < SIZE
    assert not any(overlap(*pair) for pair in combinations(drawing.taken, 2))


def test_it_names_stations_districts_and_a_scale_in_letters_that_the_font_has():
    places = pinned((35.68, 139.70), (35.70, 139.73))
    station = Landmark("新宿", 35.69, 139.70, LandmarkKind.STATION, ("Shinjuku",))
    district = Landmark("四谷", 35.685, 139.725, LandmarkKind.DISTRICT)
    labels = MapDrawing(catalog_of(places, [station, district]), places).labels
    assert set(labels) == {"500 m", "↑ N", "Shinjuku", "SIGU"}


def test_with_no_landmarks_the_pins_are_named():
    places = pinned((55.6, 12.5), (55.7, 12.6))
    assert {"CENTRE", "Inn 1", "Inn 2"} <= set(MapDrawing(catalog_of(places), places).labels)


@pytest.mark.parametrize(("west", "east"), [(12.50, 12.52), (179.99, -179.99)])
def test_north_is_up_and_east_is_right_even_across_the_date_line(west, east):
    places = pinned((-16.82, west), (-16.80, east), (None, None))
    picture = Image.open(io.BytesIO(map_picture(catalog_of(places), places)))
    rows, columns = np.nonzero((np.asarray(picture) == ImageColor.getrgb(GOLD)).all(axis=2))
    assert np.corrcoef(rows, columns)[0, 1] < -0.9
