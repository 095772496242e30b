"""A map of some numbered places as PNG bytes, drawn from points alone. Any thread may call it."""

import io
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import count, takewhile

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image, ImageDraw

from core.charts import BLUE, GOLD, INK, PAPER, font, legible
from core.places.area import EARTH_RADIUS_KM
from core.places.hours import Point
from core.places.landmarks import Landmark, LandmarkKind
from core.places.place import Place
from core.places.server_catalog import ServerCatalog
from core.places.surroundings import REACH_KM

Pixel = tuple[float, float]
Box = tuple[float, float, float, float]  # left, top, right, bottom

# In pixels. A phone shows the picture at 270, and the reduction smooths its edges.
SIZE = 900
_EDGE, _MARGIN, _PIN, _STATION, _DOT, _GAP = 16, 130, 34, 10, 4, 8
_LETTERS = 35
_LEAST_SPAN_KM, _DISTRICT_KM = 0.5, 0.8
_MOST_LABELS = 6  # of each kind
_DOTS, _MUTED = "#565963", "#a3a8b1"
_KM_PER_DEGREE = math.radians(EARTH_RADIUS_KM)


def map_picture(catalog: ServerCatalog, places: Mapping[int, Place]) -> bytes:
    """Draw places by their numbers, among the others as dots. At least one must have coordinates."""
    return MapDrawing(catalog, places).png()


class MapDrawing:
    """The frame depends on the numbered places alone, so it says nothing of where anyone sets out from."""

    def __init__(self, catalog: ServerCatalog, places: Mapping[int, Place]) -> None:
        points = {number: place.point for number, place in places.items() if place.point}
        self._frame = _Frame(list(points.values()))
        self._image = Image.new("RGB", (SIZE, SIZE), PAPER)
        self._pen = ImageDraw.Draw(self._image)
        self.taken: list[Box] = []
        """The room of each pin, mark and label. No two overlap."""
        self.labels: list[str] = []

        self._draw_dots(catalog)
        self._draw_scale()
        pins = self._draw_pins({number: self._frame.pixel(point) for number, point in points.items()})
        self._pins = list(pins.values())
        if self._draw_landmarks(catalog.surroundings.landmarks):
            return
        if catalog.centre and catalog.single_area:
            self._draw_district("Centre", self._frame.pixel(catalog.centre))
        for number, pin in pins.items():  # with landmarks, these would crowd them out
            self._label(legible(places[number].latin_name), pin, _PIN, INK)

    def png(self) -> bytes:
        file = io.BytesIO()
        self._image.save(file, "PNG", compress_level=3)
        return file.getvalue()

    def _draw_dots(self, catalog: ServerCatalog) -> None:
        """Restaurants line the streets, so their dots show the shape of the town."""
        pixels = self._frame.pixels(*catalog.places.coordinates)
        inside = pixels[((pixels >= 0) & (pixels < SIZE)).all(axis=1) & catalog.places.suggestible]
        for x, y in (np.unique(inside // _DOT, axis=0) * _DOT).tolist():
            self._pen.circle((x, y), _DOT, _DOTS)

    def _draw_scale(self) -> None:
        most_km = SIZE / 4 / self._frame.pixels_per_km
        power = 10 ** math.floor(math.log10(most_km))
        km = max(step * power for step in (1, 2, 5) if step * power <= most_km)
        left, y = 2 * _EDGE, SIZE - 2 * _EDGE
        right = left + km * self._frame.pixels_per_km
        self._pen.line([(left, y - 12), (left, y), (right, y), (right, y - 12)], INK, 4)
        self.taken.append((left, y - 12, right, y))
        self._label(f"{km:g} km" if km >= 1 else f"{km * 1000:g} m", (right, y - 6), _GAP, INK)
        self._label("↑ N", (SIZE - _EDGE, 2.5 * _EDGE), _GAP, _MUTED)

    def _draw_pins(self, spots: Mapping[int, Pixel]) -> dict[int, Pixel]:
        """A pin that would cover another stands aside, with a line to its spot."""
        pins = {}
        for number, spot in spots.items():
            pins[number] = pin = next(at for at in _outwards(spot) if self._take(_around(at, _PIN)))
            self._pen.line([spot, pin], GOLD, 4)
            self._pen.circle(spot, 6, GOLD)
        for number, pin in pins.items():
            self._pen.circle(pin, _PIN, GOLD, PAPER, 3)
            self._pen.text(pin, str(number), PAPER, font(42), "mm", stroke_width=1)
        return pins

    def _draw_landmarks(self, landmarks: Iterable[Landmark]) -> bool:
        """Say whether any was drawn. Those closest to a pin have the first choice of room."""
        spots = {landmark: self._frame.pixel(landmark.point) for landmark in landmarks}
        inside = [landmark for landmark, spot in spots.items() if 0 < min(spot) <= max(spot) < SIZE]
        inside.sort(key=lambda landmark: min(math.dist(spots[landmark], pin) for pin in self._pins))
        stations: set[str] = set()
        districts: set[str] = set()
        for landmark in inside:
            is_station = landmark.kind is LandmarkKind.STATION
            draw, drawn = (self._draw_station, stations) if is_station else (self._draw_district, districts)
            if (
                len(drawn) < _MOST_LABELS
                and landmark.name not in drawn
                and draw(legible(landmark.latin_name), spots[landmark])
            ):
                drawn.add(landmark.name)
        return bool(stations or districts)

    def _draw_station(self, name: str, spot: Pixel) -> bool:
        mark = _around(spot, _STATION)
        if not self._is_free(mark):
            return self._label_by_pin(name, spot, LandmarkKind.STATION, BLUE)
        if labelled := self._label(name, spot, _STATION, BLUE):
            self._pen.rounded_rectangle(mark, 4, BLUE)
            self.taken.append(mark)
        return labelled

    def _draw_district(self, name: str, spot: Pixel) -> bool:
        """A district is wide, so its name may move a little way to find room."""
        reach = min(3 * _PIN, _DISTRICT_KM * self._frame.pixels_per_km)
        nearby = takewhile(lambda at: math.dist(at, spot) <= reach, _outwards(spot))
        in_place = any(self._label(name.upper(), at, None, _MUTED) for at in nearby)
        return in_place or self._label_by_pin(name.upper(), spot, LandmarkKind.DISTRICT, _MUTED)

    def _label_by_pin(self, name: str, spot: Pixel, kind: LandmarkKind, colour: str) -> bool:
        """Name a landmark beside the pin that hides it, if that place is truly next to it."""
        pin = min(self._pins, key=lambda pin: math.dist(pin, spot))
        next_to = math.dist(pin, spot) <= min(2 * _PIN, REACH_KM[kind] * self._frame.pixels_per_km)
        return next_to and self._label(name, pin, _PIN, colour)

    def _label(self, text: str, at: Pixel, clear: float | None, colour: str) -> bool:
        """Write on the first side that has room, `clear` pixels away, or on the spot if that is None."""
        half_width, half_height = font(_LETTERS).getlength(text) / 2, _LETTERS * 0.6
        shifts: Iterable[Pixel] = [(0, 0)]
        if clear is not None:
            across, down = clear + 1.5 * _GAP + half_width, clear + 1.5 * _GAP + half_height
            shifts = [(across, 0), (-across, 0), (0, -down), (0, down)]
        for x, y in np.add(at, list(shifts)).tolist():
            if text and self._take((x - half_width, y - half_height, x + half_width, y + half_height)):
                self._pen.text((x, y), text, colour, font(_LETTERS), "mm", stroke_width=4, stroke_fill=PAPER)
                self.labels.append(text)
                return True
        return False

    def _take(self, box: Box) -> bool:
        if free := self._is_free(box):
            self.taken.append(box)
        return free

    def _is_free(self, box: Box) -> bool:
        inside = min(box) >= _EDGE and max(box) <= SIZE - _EDGE
        return inside and not any(overlap(box, other, _GAP) for other in self.taken)


class _Frame:
    """A square of ground, with north up, that holds some points with a margin."""

    def __init__(self, points: Sequence[Point]) -> None:
        self._first = points[0]
        km = self._km(*np.array(points).T)
        self._middle = (km.min(axis=0) + km.max(axis=0)) / 2
        self.pixels_per_km = (SIZE - 2 * _MARGIN) / max(float(np.ptp(km, axis=0).max()), _LEAST_SPAN_KM)

    def pixels(self, latitudes: ArrayLike, longitudes: ArrayLike) -> np.ndarray:
        return np.asarray((self._km(latitudes, longitudes) - self._middle) * self.pixels_per_km + SIZE / 2)

    def pixel(self, point: Point) -> Pixel:
        x, y = self.pixels(*point).tolist()
        return x, y

    def _km(self, latitudes: ArrayLike, longitudes: ArrayLike) -> np.ndarray:
        """Measure east and south from the first point, the short way round the globe."""
        latitude, longitude = self._first
        east = ((np.subtract(longitudes, longitude) + 180) % 360 - 180) * math.cos(math.radians(latitude))
        return np.asarray(np.stack([east, np.subtract(latitude, latitudes)], axis=-1) * _KM_PER_DEGREE)


def overlap(one: Box, other: Box, gap: float = 0) -> bool:
    return all(one[side] < other[side + 2] + gap and other[side] < one[side + 2] + gap for side in (0, 1))


def _around(at: Pixel, radius: float) -> Box:
    return at[0] - radius, at[1] - radius, at[0] + radius, at[1] + radius


def _outwards(spot: Pixel) -> Iterator[Pixel]:
    """Yield the spot, and then points on ever wider rings round it."""
    yield spot
    for radius in count(1.5 * _PIN, _PIN):
        for angle in np.linspace(0, math.tau, 12, endpoint=False):
            yield spot[0] + radius * math.sin(angle), spot[1] - radius * math.cos(angle)
