"""The districts, towns and stations of one server's map, for saying where a place is."""

from collections.abc import Iterable

import numpy as np

from core.places.area import distance_km
from core.places.hours import Point
from core.places.landmarks import Landmark, LandmarkKind

# The map gives each as a point, with no outline. The first kind that is within its reach names a spot.
REACH_KM = {LandmarkKind.STATION: 0.3, LandmarkKind.DISTRICT: 1.5, LandmarkKind.TOWN: 1.5}


class Surroundings:
    def __init__(self, mapped: Iterable[Landmark]) -> None:
        self.landmarks = [landmark for landmark in mapped if landmark.kind in REACH_KM]
        self._points = np.array([landmark.point for landmark in self.landmarks]).reshape(-1, 2).T
        self._reach = np.array([REACH_KM[landmark.kind] for landmark in self.landmarks])
        self._rank = np.array([list(REACH_KM).index(landmark.kind) for landmark in self.landmarks])

    def nearest(self, point: Point) -> Landmark | None:
        """Return the station beside a point, or else the district or town that it is probably in."""
        km = distance_km(*point, *self._points)
        close = np.flatnonzero(km <= self._reach)
        return self.landmarks[close[np.lexsort((km[close], self._rank[close]))[0]]] if len(close) else None
