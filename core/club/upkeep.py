"""A server looks after its places: it sets its area, and adds, corrects and merges."""

from collections.abc import Mapping
from dataclasses import dataclass

from core.club.club import Table
from core.corpus.openstreetmap import LARGEST_RADIUS_KM
from core.errors import DinecastError
from core.places.area import Area
from core.places.place import Details, Diet, Place
from core.places.scene import Scene
from core.places.search import Fit
from core.places.spelling import fold
from core.store import listings, servers

USUAL_RADIUS_KM = 5
MAX_ADDITIONS = 1000  # for each server
MAX_TEXT = 100  # characters in a name or an address


@dataclass(frozen=True)
class Setup:
    scene: Scene
    trouble: str | None
    """Why OpenStreetMap gave nothing, where the area has places from before."""


async def set_up(table: Table, where: str, radius_km: float | None) -> Setup:
    """Nothing changes unless the area ends up with places in it."""
    club, server = table.club, table.own_server
    if radius_km and radius_km > LARGEST_RADIUS_KM:
        raise DinecastError(f"The radius is {LARGEST_RADIUS_KM} km at most.")
    found = await club.maps.locate(where)
    area, trouble = Area(found.name, found.latitude, found.longitude, radius_km or USUAL_RADIUS_KM), None
    try:
        await club.maps.import_area(area)
    except DinecastError as error:
        if not area.holds(*table.edition.catalog.coordinates).any():
            raise
        trouble = str(error)
    await servers.set_area(club.db, server, area)
    await club.knowledge.latest()
    return Setup((await _redrawn(table)).scene, trouble)


async def add(table: Table, details: Details) -> Place:
    server = table.own_server
    if not 0 < len(details.name) <= MAX_TEXT or len(details.address or "") > MAX_TEXT:
        raise DinecastError(
            f"A place needs a name, and a name or an address has {MAX_TEXT} characters at most."
        )
    if await servers.additions(table.db, server) >= MAX_ADDITIONS:
        raise DinecastError(f"A server can add {MAX_ADDITIONS:,} places, and this one has.")
    match = table.scene.names.find(details.name)
    for known in match.places if match.fit is Fit.EXACT else ():
        if not details.address or fold(details.address) == fold(known.address or ""):
            raise DinecastError(
                f"{known.name} is here already. For another branch, give its address: as well."
            )
    added = await listings.add_member_place(table.db, server, details)
    await table.club.knowledge.latest()
    return added


async def correct(
    table: Table,
    place_id: int,
    *,
    price: int | None = None,
    diets: Mapping[Diet, bool] | None = None,
    closed: bool | None = None,
) -> Table:
    """Gives back the table as it is afterwards."""
    server, place = table.own_server, table.scene.place(place_id)
    await servers.correct(table.db, server, place.id, price=price, diets=diets, closed=closed)
    return await _redrawn(table)


async def merge(table: Table, duplicate_id: int, into_id: int) -> tuple[Place, Place]:
    duplicate, into = table.scene.place(duplicate_id), table.scene.place(into_id)
    if duplicate == into:
        raise DinecastError("Those are one place already.")
    await servers.redirect(table.db, table.own_server, duplicate.id, into.id)
    await _redrawn(table)
    return duplicate, into


async def unmerge(table: Table, place_id: int) -> list[Place]:
    """Give a duplicate its own life again or, for a place that was kept, all that were merged into it."""
    parted = [duplicate for duplicate, into in table.scene.merged.items() if place_id in (duplicate.id, into)]
    if not parted:
        raise DinecastError("Nothing has been merged into that place.")
    for duplicate in parted:
        await servers.redirect(table.db, table.own_server, duplicate.id, None)
    await _redrawn(table)
    return parted


async def _redrawn(table: Table) -> Table:
    """At once, so that the one who made the change waits for it, and not the next to ask."""
    table.club.knowledge.redraw(table.own_server)
    return await table.club.table(table.own_server)
