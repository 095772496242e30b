"""Fetch an area's restaurants and landmarks from the first Overpass server that will give them."""

import asyncio
import logging
from collections import Counter
from collections.abc import AsyncIterator, Sequence
from dataclasses import replace
from urllib.parse import urlsplit

import msgspec

from core.importers.osm.boxes import Box, boxes_around
from core.importers.osm.service import TRIES, BusyError, MapError, Service, TooLargeError
from core.importers.osm.tags import EATERIES, SOMETIMES_EATERIES
from core.places.area import Area

log = logging.getLogger(__name__)

QUERY_TIMEOUT_S = 90
SMALLEST_SPLIT_KM = 12  # if a box of less height fails, the fault is the server's
MOST_BOXES = 40
LARGEST_AREA_BYTES = 128 << 20
STREETS_WITHIN_KM = 8  # farther out, streets would be most of the reply

_PLACES = "city|town|village|borough|suburb|quarter|neighbourhood|hamlet|island|square"
_STREETS = "primary|secondary|tertiary|pedestrian"


class _Envelope(msgspec.Struct):
    elements: msgspec.Raw
    remark: str = ""


async def fetch(servers: Sequence[Service], area: Area) -> AsyncIterator[bytes]:
    """A whole reply for each part of the area. A part that is too much for one reply is quartered."""
    boxes, size = boxes_around(area), 0
    centre = boxes_around(replace(area, radius_km=min(area.radius_km, STREETS_WITHIN_KM)))
    for box in boxes:
        if len(boxes) > MOST_BOXES or size > LARGEST_AREA_BYTES:
            raise MapError("The area is too large for Overpass to give.")
        try:
            reply = await _ask(servers, _query(box, centre), may_split=box.height_km >= SMALLEST_SPLIT_KM)
        except TooLargeError:
            boxes += box.quarters()
        else:
            size += len(reply)
            yield reply


def _query(box: Box, centre: Sequence[Box]) -> str:
    kinds = "|".join(EATERIES + SOMETIMES_EATERIES)
    streets = (
        f'way["highway"~"^({_STREETS})$"]["name"]({part});out tags center 15000;'
        for part in map(box.overlap, centre)
        if part
    )
    return (
        f"[out:json][timeout:{QUERY_TIMEOUT_S}];"
        f'nwr["amenity"~"^({kinds})$"]({box});out center;'
        f'(node["place"~"^({_PLACES})$"]["name"]({box});'
        f'node["railway"~"^(station|halt)$"]["name"]({box}););out 10000;{"".join(streets)}'
    )


async def _ask(servers: Sequence[Service], query: str, *, may_split: bool) -> bytes:
    """Ask each server before a busy one is asked again, starting with those that have failed least lately."""
    tries_left, reasons, empty = Counter(dict.fromkeys(servers, TRIES)), dict[str, None](), None
    while willing := [server for server in servers if tries_left[server]]:
        server = min(willing, key=lambda server: (server.wait_s, server.failures))
        try:
            reply = await server.ask("POST", data={"data": query})
            await asyncio.to_thread(_check, reply)
        except MapError as error:
            if may_split and isinstance(error, TooLargeError):
                raise
            log.info("%s: %s", urlsplit(server.url).hostname, error)
            reasons[str(error)] = None
            tries_left[server] = tries_left[server] - 1 if isinstance(error, BusyError) else 0
            server.failures += 1
        else:
            server.failures = 0
            if b'"amenity"' in reply:
                return reply
            empty, tries_left[server] = reply, 0  # open sea, or a server that has lost its data
    if empty:
        return empty
    raise MapError(" ".join(reasons))


def _check(reply: bytes) -> None:
    """Status 200 proves nothing: a busy server sends a web page, and a query cut short ends in a remark."""
    try:
        remark = msgspec.json.decode(reply, type=_Envelope).remark
    except ValueError as error:
        raise MapError("Overpass sent no map data, and is probably busy.") from error
    if "error" in remark:
        too_large = "timed out" in remark or "out of memory" in remark
        raise (TooLargeError if too_large else MapError)(f"Overpass did not finish ({remark[:120]}).")
