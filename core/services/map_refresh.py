"""Fetch an area from the map and from Overture, and again now and then, since restaurants open and close."""

import asyncio
import logging
from collections.abc import Callable, Collection
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum

from core.errors import DinecastError
from core.importers.osm.client import OpenStreetMap
from core.importers.overture import client as overture
from core.places.area import Area
from core.services.model_cache import ModelCache
from core.settings import OFF, Settings
from core.store import kv, listings
from core.store.database import Database

log = logging.getLogger(__name__)

GAP = timedelta(hours=12)  # between any two refreshes: the public servers ask little of regular users
RETRY = timedelta(days=7)  # after a failure

_LAST = "last map refresh"


class Source(StrEnum):
    MAP = "OpenStreetMap"
    OVERTURE = "Overture"


@dataclass(frozen=True)
class Fetched:
    reports: dict[Source, str]
    """Of the imports from the sources that answered."""
    errors: dict[Source, DinecastError]


class MapRefresh:
    def __init__(
        self,
        settings: Settings,
        db: Database,
        maps: OpenStreetMap,
        models: ModelCache,
        clock: Callable[[], datetime],
    ) -> None:
        switched_on = {Source.MAP: settings.overpass_urls, Source.OVERTURE: settings.overture_url != OFF}
        self.sources = [source for source in Source if switched_on[source]]
        self._every = timedelta(days=settings.map_refresh_days)
        self._settings, self._db, self._maps, self._models, self._now = settings, db, maps, models, clock
        self._task: asyncio.Task[None] | None = None

    async def fetch(self, area: Area, sources: Collection[Source], *, unattended: bool = False) -> Fetched:
        """Ask the sources side by side. Each is imported whole or not at all, the map first."""
        tasks: dict[Source, asyncio.Task[str]] = {}
        for source in sources:
            await kv.write_time(self._db, _tried(area, source), self._now())
        if Source.MAP in sources:
            tasks[Source.MAP] = asyncio.create_task(self._maps.import_area(area, unattended=unattended))
        if Source.OVERTURE in sources:
            fetching = overture.import_area(self._settings, area, self._maps.importing, [*tasks.values()])
            tasks[Source.OVERTURE] = asyncio.create_task(fetching)
        await asyncio.gather(*tasks.values(), return_exceptions=True)
        fetched = Fetched({}, {})
        for source, task in tasks.items():
            try:
                fetched.reports[source] = task.result()
                await kv.write_time(self._db, _key(area, source), self._now())
            except DinecastError as error:
                fetched.errors[source] = error
            except OSError as error:
                fetched.errors[source] = DinecastError(f"{source}'s answer could not be saved: {error}")
        return fetched

    async def start_if_due(self) -> None:
        """One area at most. Servers with the same area share a refresh."""
        if not (self._every and self.sources) or await self._within(GAP, _LAST):
            return
        for area in (await listings.server_areas(self._db)).values():
            if due := [source for source in self.sources if await self._is_due(area, source)]:
                await kv.write_time(self._db, _LAST, self._now())
                self._task = asyncio.create_task(self._refresh(area, due))
                return

    async def stop(self) -> None:
        if self._task:
            self._task.cancel()
            await asyncio.wait([self._task])

    async def _refresh(self, area: Area, sources: Collection[Source]) -> None:
        fetched = await self.fetch(area, sources, unattended=True)
        await self._models.latest()
        for source, report in fetched.reports.items():
            log.info("Refreshed %s from %s. %s", area.name, source, report)
        for source, error in fetched.errors.items():
            log.warning(
                "%s's places in %s stay as they were, until a try in a week. %s", source, area.name, error
            )

    async def _is_due(self, area: Area, source: Source) -> bool:
        fresh = await self._within(self._every, _key(area, source))
        return not (fresh or await self._within(RETRY, _tried(area, source)))

    async def _within(self, span: timedelta, key: str) -> bool:
        then = await kv.read_time(self._db, key)
        return then is not None and self._now() - then < span


def _key(area: Area, source: Source) -> str:
    what = "map" if source is Source.MAP else source
    return f"{what} fetched for {area.latitude},{area.longitude},{area.radius_km:g}"


def _tried(area: Area, source: Source) -> str:
    return f"{_key(area, source)}: last try"
