"""The map's districts, towns, stations and streets."""

import asyncio
from collections.abc import Iterable
from typing import Any

from core.places.landmarks import Landmark, LandmarkKind
from core.store.database import Database

PUT = """INSERT OR REPLACE INTO landmarks (kind, name, other_names, latitude, longitude, cell)
         VALUES (?, ?, ?, ?, ?, ?)"""


def rows(landmarks: Iterable[Landmark]) -> list[tuple[Any, ...]]:
    """For `PUT`. Those of one name and kind in one cell of the map, as a street's pieces are, become one."""
    return [
        (one.kind, one.name, ";".join(one.other_names), *one.point, f"{one.latitude:.2f} {one.longitude:.2f}")
        for one in landmarks
    ]


async def load_landmarks(db: Database) -> list[Landmark]:
    stored = await db.all("SELECT name, latitude, longitude, kind, other_names FROM landmarks")
    return await asyncio.to_thread(
        list,
        (
            Landmark(name, latitude, longitude, LandmarkKind(kind), tuple(filter(None, others.split(";"))))
            for name, latitude, longitude, kind, others in stored
        ),
    )
