"""Distances on the globe, and the circle that a server eats in."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

EARTH_RADIUS_KM = 6371.0


def distance_km(lat1: ArrayLike, lon1: ArrayLike, lat2: ArrayLike, lon2: ArrayLike) -> NDArray[np.float64]:
    """The haversine distance. It broadcasts, and is NaN where a coordinate is."""
    lat1, lon1, lat2, lon2 = (np.radians(degrees) for degrees in (lat1, lon1, lat2, lon2))
    chord = np.sin((lat2 - lat1) / 2) ** 2 + np.cos(lat1) * np.cos(lat2) * np.sin((lon2 - lon1) / 2) ** 2
    return np.asarray(2 * EARTH_RADIUS_KM * np.arcsin(np.sqrt(np.minimum(chord, 1))))


@dataclass(frozen=True)
class Area:
    name: str
    latitude: float
    longitude: float
    radius_km: float

    def distance_km(self, latitude: ArrayLike, longitude: ArrayLike) -> NDArray[np.float64]:
        return distance_km(self.latitude, self.longitude, latitude, longitude)

    def holds(self, latitude: ArrayLike, longitude: ArrayLike) -> NDArray[np.bool_]:
        return self.distance_km(latitude, longitude) <= self.radius_km
