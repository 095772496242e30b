"""Fetch an area from Overture and import it, each in a child process."""

import asyncio
import tempfile
from collections.abc import Collection
from dataclasses import asdict
from pathlib import Path
from typing import Any

from core.importers.osm.client import LONGEST_FETCH_S
from core.importers.osm.service import MapError
from core.places.area import Area
from core.runtime.jobs import run_job
from core.settings import Settings

_DOWNLOAD = "core.importers.overture.download:download"
_IMPORT = "core.importers.overture.importer:import_overture"


async def import_area(
    settings: Settings, area: Area, importing: asyncio.Lock, after: Collection[asyncio.Task[Any]] = ()
) -> str:
    """Fetch all of the area, or fail. Returns the import's report.

    The download starts at once. The import waits for the tasks in `after`, and holds the lock `importing`.
    """
    with tempfile.TemporaryDirectory() as folder:
        orders: dict[str, Any] = {"area": asdict(area), "path": str(Path(folder) / "Overture's answer")}
        try:
            async with asyncio.timeout(LONGEST_FETCH_S):
                release = await run_job(_DOWNLOAD, settings, small=True, **orders)
        except TimeoutError as error:
            raise MapError(f"Overture took over {LONGEST_FETCH_S // 60} minutes.") from error
        if after:
            await asyncio.wait(after)
        async with importing:
            return await run_job(_IMPORT, settings, small=True, release=release, **orders)
