"""Ask Nominatim where a city is and Overpass for its restaurants, within both services' rules."""

import asyncio
import tempfile
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

from core.errors import DinecastError
from core.importers.osm import overpass
from core.importers.osm.nominatim import Location, read_locations
from core.importers.osm.service import TRIES, BusyError, MapError, Service, Sleep, user_agent
from core.places.area import Area
from core.runtime.jobs import run_job
from core.settings import OFF, Settings

LARGEST_RADIUS_KM = 50
LONGEST_QUERY = 200  # characters
LONGEST_FETCH_S = 10 * 60  # a slash command can be answered for 15 minutes

_SWITCHED_OFF = (
    "The map services are off here. The operator can set DINECAST_NOMINATIM_URL and DINECAST_OVERPASS_URL, "
    "as .env.example shows, or load a file with: dinecast import osm FILE"
)


class OpenStreetMap:
    """Make one for the whole host, since the services' limits count by address."""

    def __init__(
        self,
        settings: Settings,
        *,
        sleep: Sleep = asyncio.sleep,
        timeout_s: float = overpass.QUERY_TIMEOUT_S + 30,
    ) -> None:
        self._settings = settings
        agent = user_agent(settings)
        search = f"{settings.nominatim_url.rstrip('/')}/search"
        self._nominatim = Service("Nominatim", search, agent, sleep, gap_s=1, timeout_s=min(timeout_s, 20))
        self._overpass = [
            Service("Overpass", url, agent, sleep, gap_s=0, timeout_s=timeout_s)
            for url in settings.overpass_urls
        ]
        self._located: dict[tuple[str, str], list[Location]] = {}  # Nominatim's policy asks for a cache
        self.importing = asyncio.Lock()
        """Held by each import of an area, since a second one would be refused."""

    async def locate(self, query: str, language: str = "en") -> list[Location]:
        """What a city or an address may mean, the likeliest first, named in `language` where it can be."""
        query = " ".join(query.split())
        if not 0 < len(query) <= LONGEST_QUERY:
            raise DinecastError(f"Give a city or an address of up to {LONGEST_QUERY} characters.")
        if self._settings.nominatim_url == OFF:
            raise DinecastError(_SWITCHED_OFF)
        key = query.casefold(), language
        if key not in self._located:
            self._located[key] = read_locations(await self._search(query, language))
        return self._located[key]

    async def import_area(self, area: Area, *, unattended: bool = False) -> str:
        """Fetch all of the area, or fail, and import it in a child process. Returns the import's report."""
        if not 0 < area.radius_km <= LARGEST_RADIUS_KM:
            raise DinecastError(f"The radius must be over 0 and at most {LARGEST_RADIUS_KM} km.")
        if not self._overpass:
            raise DinecastError(_SWITCHED_OFF)
        with tempfile.TemporaryDirectory() as folder:
            await self._download(area, Path(folder))
            async with self.importing:
                task = "core.importers.osm.replies:import_replies"
                return await run_job(
                    task, self._settings, small=True, folder=folder, area=asdict(area), unattended=unattended
                )

    async def _search(self, query: str, language: str) -> bytes:
        asked = {"q": query, "format": "jsonv2", "limit": "10", "accept-language": language}
        for _ in range(TRIES - 1):
            with suppress(BusyError):
                return await self._nominatim.ask("GET", params=asked)
        return await self._nominatim.ask("GET", params=asked)

    async def _download(self, area: Area, folder: Path) -> None:
        parts = 0
        try:
            async with asyncio.timeout(LONGEST_FETCH_S):
                async for reply in overpass.fetch(self._overpass, area):
                    parts += 1
                    await asyncio.to_thread((folder / f"{parts}.json").write_bytes, reply)
        except TimeoutError as error:
            raise MapError(f"Overpass took over {LONGEST_FETCH_S // 60} minutes.") from error
