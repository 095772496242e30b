"""Download the places of one area from Overture's latest release, as a job.

A STAC catalogue names the release, and lists its Parquet files with their bounds. Each row group of a file
has bounds too, so only a few byte ranges of the planet are read.
"""

import asyncio
import logging
import re
from collections.abc import Mapping, Sequence
from typing import Any

import msgspec
import polars as pl

from core.importers.osm.boxes import Box, boxes_around
from core.importers.osm.service import MapError, Service, user_agent
from core.importers.overture.records import MOST_PLACES, UNREADABLE, check_size, food_and_drink
from core.places.area import Area
from core.progress import Progress
from core.settings import OVERTURE_URL, Settings

log = logging.getLogger(__name__)

BUCKET_URL = "https://overturemaps-us-west-2.s3.us-west-2.amazonaws.com"

_RELEASE = re.compile(r"\d{4}-\d\d-\d\d[\w.-]{0,20}", re.ASCII)
_FILE = re.compile(r"s3://[\w.-]+/((?:\w[\w.=-]*/)*\w[\w.=-]*)", re.ASCII)
_PLACES = "/theme=places/type=place/"
_TIMEOUT_S = 60


class _Catalogue(msgspec.Struct):
    latest: str


def download(settings: Settings, progress: Progress, area: Mapping[str, Any], path: str) -> str:
    """Write the area's places to eat or drink at to a Parquet file, and return the release's name."""
    boxes = boxes_around(Area(**area))
    release, urls = asyncio.run(_find_files(settings, boxes))
    parts: list[pl.DataFrame] = []
    try:
        for number, url in enumerate(urls):
            progress("Reading Overture's places", number / len(urls))
            parts += _read(url, boxes)
            check_size(sum(map(len, parts)))
        pl.concat(parts, how="vertical_relaxed").write_parquet(path)
    except (OSError, *UNREADABLE) as error:
        log.warning("Reading Overture failed: %s", error)
        raise MapError(
            f"Overture's release {release} is cut short, or in a form that is unknown here."
        ) from error
    return release


def files_url(settings: Settings) -> str:
    """Only the settings say which host has the files. The catalogue gives their paths, and no more."""
    catalogue = settings.overture_url.rstrip("/")
    return BUCKET_URL if catalogue == OVERTURE_URL else catalogue


async def _find_files(settings: Settings, boxes: Sequence[Box]) -> tuple[str, list[str]]:
    """Give the latest release, and the addresses of those of its files that reach into the boxes."""

    async def ask(method: str, url: str, name: str) -> bytes:
        service = Service(name, url, user_agent(settings), asyncio.sleep, gap_s=0, timeout_s=_TIMEOUT_S)
        return await service.ask(method, allow_redirects=False)

    catalogue = settings.overture_url.rstrip("/")
    try:
        listed = await ask("GET", f"{catalogue}/catalog.json", "Overture")
        release = msgspec.json.decode(listed, type=_Catalogue).latest
        if not _RELEASE.fullmatch(release):
            raise ValueError(release)
        name = f"Overture's release {release}"
        paths = _paths(await ask("GET", f"{catalogue}/{release}/collections.parquet", name), boxes)
    except (ValueError, *UNREADABLE) as error:
        raise MapError("Overture's catalogue is cut short, or in a form that is unknown here.") from error
    if not paths:
        raise MapError(f"{name} lists no places for this area.")
    urls = [f"{files_url(settings)}/{path}" for path in paths]
    for url in urls:  # Polars would follow a redirect, and does not say plainly that a file has gone
        await ask("HEAD", url, name)
    return release, urls


def _paths(index: bytes, boxes: Sequence[Box]) -> list[str]:
    bounds = (pl.col("bbox").struct.field(name) for name in ("ymin", "xmin", "ymax", "xmax"))
    link = pl.col("assets")
    for name in ("aws", "alternate", "s3", "href"):
        link = link.struct.field(name)
    # By their folder, since some of Overture's indexes have left the column `collection` empty.
    files = pl.scan_parquet(index).filter(link.str.contains(_PLACES, literal=True)).select(link, *bounds)
    paths = []
    for href, south, west, north, east in files.drop_nulls().collect().rows():
        if any(
            south < box.north and north > box.south and west < box.east and east > box.west for box in boxes
        ):
            if not (found := _FILE.fullmatch(href)):
                raise ValueError(href)
            paths.append(found[1])
    return paths


def _read(url: str, boxes: Sequence[Box]) -> list[pl.DataFrame]:
    file = pl.scan_parquet(url, glob=False, hive_partitioning=False, credential_provider=None)
    places = food_and_drink(file, required=("confidence",))
    corner = pl.col("bbox").struct.field
    # Polars skips row groups for `is_between`, but not for `>`, which a NaN would pass.
    return [
        places.filter(
            corner("xmin").is_between(box.west, box.east), corner("ymin").is_between(box.south, box.north)
        )
        .head(MOST_PLACES + 1)
        .collect(engine="streaming")
        for box in boxes
    ]
