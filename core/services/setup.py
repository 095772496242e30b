"""Set a server's area, and load its restaurants from OpenStreetMap and Overture."""

from dataclasses import dataclass

from core.errors import DinecastError
from core.importers.osm.client import LARGEST_RADIUS_KM
from core.importers.osm.nominatim import Location
from core.places.area import Area
from core.places.server_catalog import ServerCatalog
from core.services.app import App, ServerContext
from core.services.map_refresh import Fetched, Source
from core.store import kv, servers

USUAL_RADIUS_KM = 5


@dataclass(frozen=True)
class Setup:
    catalog: ServerCatalog
    fetched: Fetched


async def locate(
    context: ServerContext, where: str, radius_km: float | None, language: str
) -> list[Location]:
    if radius_km and radius_km > LARGEST_RADIUS_KM:
        raise DinecastError(f"The radius is {LARGEST_RADIUS_KM} km at most.")
    return await context.app.maps.locate(where, language)


def area_around(location: Location, radius_km: float | None) -> Area:
    return Area(location.name, location.latitude, location.longitude, radius_km or USUAL_RADIUS_KM)


async def set_up(context: ServerContext, area: Area) -> Setup:
    """Nothing changes unless the area ends up with places in it."""
    app, server = context.app, context.required_server
    # With both switched off, the map's client says how to switch them on.
    fetched = await app.map_refresh.fetch(area, app.map_refresh.sources or [Source.MAP])
    if not (fetched.reports or area.holds(*context.loaded.catalog.coordinates).any()):
        first, *others = fetched.errors.values()
        raise type(first)(" ".join(map(str, [first, *others])))
    await servers.set_area(app.db, server, area)
    await app.models.latest()
    return Setup((await context.reloaded()).catalog, fetched)


async def needs_greeting(app: App, server: int) -> bool:
    return not (await kv.read(app.db, _greeted(server)) or await servers.area(app.db, server))


async def note_greeted(app: App, server: int) -> None:
    await kv.write(app.db, _greeted(server), True)


def _greeted(server: int) -> str:
    return f"greeted server {server}"
