"""What a server owns: its area, and its corrections to places."""

import json
from collections.abc import Mapping

from core.places.area import Area
from core.places.place import Correction, Diet
from core.store.database import Database


async def area(db: Database, server: int) -> Area | None:
    row = await db.one("SELECT name, latitude, longitude, radius_km FROM areas WHERE server_id = ?", server)
    return Area(*row) if row else None


async def set_area(db: Database, server: int, new: Area) -> None:
    sql = "INSERT OR REPLACE INTO areas VALUES (?, ?, ?, ?, ?)"
    await db.write(sql, server, new.name, new.latitude, new.longitude, new.radius_km)


async def corrections(db: Database, server: int) -> dict[int, Correction]:
    return {
        row["place_id"]: Correction(
            price=row["price"],
            diets={Diet(diet): served for diet, served in json.loads(row["diets"]).items()},
            closed=None if row["closed"] is None else bool(row["closed"]),
            merged_into=row["merged_into"],
        )
        for row in await db.all("SELECT * FROM corrections WHERE server_id = ?", server)
    }


async def correct(
    db: Database,
    server: int,
    place: int,
    *,
    price: int | None = None,
    diets: Mapping[Diet, bool] | None = None,
    closed: bool | None = None,
) -> None:
    """Add to the server's earlier corrections of this place."""
    await db.write(
        """INSERT INTO corrections (server_id, place_id, price, diets, closed) VALUES (?, ?, ?, ?, ?)
           ON CONFLICT DO UPDATE SET price = coalesce(excluded.price, price),
               diets = json_patch(diets, excluded.diets), closed = coalesce(excluded.closed, closed)""",
        *(server, place, price, json.dumps(diets or {}), closed),
    )


async def redirect(db: Database, server: int, duplicate: int, into: int | None) -> None:
    """Merge a place into another for this server, or with None part them again."""
    await db.write(
        """INSERT INTO corrections (server_id, place_id, merged_into) VALUES (?, ?, ?)
           ON CONFLICT DO UPDATE SET merged_into = excluded.merged_into""",
        *(server, duplicate, into),
    )


async def additions(db: Database, server: int) -> int:
    """How many places its members have added."""
    [(count,)] = await db.all("SELECT count(*) FROM places WHERE server_id = ?", server)
    return int(count)
