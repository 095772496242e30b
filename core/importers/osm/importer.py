"""Import restaurants and landmarks from OpenStreetMap, as Overpass JSON or as GeoJSON."""

import hashlib
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from core.corpus.report import ImportReport
from core.corpus.staging import staging
from core.errors import DinecastError
from core.importers.osm.landmarks import landmark_kind, to_landmark
from core.importers.osm.tags import is_restaurant, to_listing
from core.places.area import Area
from core.places.fields import coordinates
from core.places.landmarks import Landmark
from core.places.place import Listing
from core.progress import Progress
from core.settings import Settings
from core.store.listings import Changes

LARGEST_FILE_BYTES = 256 << 20  # some 400,000 restaurants
CREDIT = "Places © OpenStreetMap contributors, under the Open Database License."


class LatLon(msgspec.Struct):
    lat: float | None = None
    lon: float | None = None


class Element(LatLon):
    type: str = "node"
    id: int | None = None
    tags: dict[str, Any] = {}
    center: LatLon | None = None
    geometry: list[LatLon | None] = []
    bounds: dict[str, float] = {}
    nodes: list[int] = []


class Geometry(msgspec.Struct):
    coordinates: list[Any] = []


class Feature(msgspec.Struct):
    id: str | int | None = None
    properties: dict[str, Any] | None = None
    geometry: Geometry | None = None


class Export(msgspec.Struct):
    """Either format: Overpass gives `elements`, and GeoJSON `features`."""

    elements: list[Element] | None = None
    features: list[Feature] | None = None
    osm3s: dict[str, Any] = {}
    timestamp: str | None = None
    remark: str | None = None


@dataclass(frozen=True)
class _Thing:
    """Something on the map."""

    id: str | None
    tags: dict[str, str]
    outline: Sequence[tuple[float | None, float | None]]  # latitudes and longitudes

    @property
    def centre(self) -> tuple[float, float] | None:
        spots = [spot for point in self.outline if (spot := coordinates(*point))[0] is not None]
        if not spots:
            return None
        latitude, longitude = ((np.min(spots, axis=0) + np.max(spots, axis=0)) / 2).round(7).tolist()
        return latitude, longitude


def import_osm(
    settings: Settings, progress: Progress, path: str | Path, area: Area | Mapping[str, Any] | None = None
) -> ImportReport:
    """Add or refresh the file's places. `area` is where it claims to hold every restaurant.

    Places imported earlier for anywhere else are left as they are.
    """
    progress("Reading the map", 0)
    export = _read(Path(path))
    things = list(_elements(export.elements) if export.elements else _features(export.features or []))
    area = Area(**area) if isinstance(area, Mapping) else area
    with staging(settings.folder, "osm") as stage:
        places, landmarks = _listings(things, stage.report), _landmarks(things)
        if not places and (area or not landmarks):
            where = f"within {area.radius_km:g} km of {area.name}" if area else f"in {Path(path).name}"
            raise DinecastError(f"There are no named restaurants with coordinates {where}. Nothing changed.")
        progress("Matching places", 0.5)
        changes = stage.check_area(places, area) if places else Changes()
        if named := len({(landmark.kind, landmark.name) for landmark in landmarks}):
            stage.report.notes.append(f"Districts, towns, stations and streets to be near: {named:,}.")
        stage.report.notes.append(CREDIT)
        return stage.commit(replace(changes, landmarks=landmarks), _age(export, things))


def _read(path: Path) -> Export:
    if not path.is_file():
        raise DinecastError(f"There is no file at {path}.")
    if path.stat().st_size > LARGEST_FILE_BYTES:
        raise DinecastError(f"{path.name} is over 256 MB. Export only the restaurants, or a smaller area.")
    try:
        export = msgspec.json.decode(path.read_text("utf-8-sig"), type=Export, strict=False)
    except (ValueError, RecursionError) as error:
        raise DinecastError(f"{path.name} is neither Overpass JSON nor GeoJSON in UTF-8: {error}") from error
    if export.elements is None and export.features is None:
        raise DinecastError(f'{path.name} has neither Overpass\'s "elements" nor GeoJSON\'s "features".')
    if export.remark and "error" in export.remark:
        raise DinecastError(f"Overpass did not finish ({export.remark[:200]}). Try a smaller area, or later.")
    return export


def _elements(elements: Sequence[Element]) -> Iterator[_Thing]:
    nodes = {element.id: element for element in elements if element.type == "node"}
    for element in elements:
        if not element.tags:  # only a corner of a building
            continue
        box = element.bounds
        corners = [LatLon(box.get(f"{end}lat"), box.get(f"{end}lon")) for end in ("min", "max")]
        points = (element, element.center, *element.geometry, *corners, *map(nodes.get, element.nodes))
        yield _Thing(
            f"{element.type}/{element.id}" if element.id else None,
            _as_text(element.tags),
            [(point.lat, point.lon) for point in points if point],
        )


def _features(features: Sequence[Feature]) -> Iterator[_Thing]:
    for feature in features:
        properties = feature.properties or {}
        nested = properties.get("tags")
        tags = _as_text(properties | nested if isinstance(nested, dict) else properties)
        kind = (
            tags.get("@type") or tags.get("osm_type") or tags.get("element_type") or tags.get("element", "")
        )
        given = (feature.id, *(tags.get(key) for key in ("@id", "id", "full_id", "osm_id", "osmid")))
        # A bare number may be only a row number, so an id counts only with its type.
        ids = (re.fullmatch(r"([nwr])[a-z]*/?(\d+)", f"{kind}{id}".lower()) for id in given[1:] + given[:1])
        found = next(filter(None, ids), None)
        types = {"n": "node", "w": "way", "r": "relation"}
        outline = list(_positions(feature.geometry.coordinates)) if feature.geometry else []
        yield _Thing(f"{types[found[1]]}/{found[2]}" if found else None, tags, outline)


def _positions(nested: list[Any]) -> Iterator[tuple[float, float]]:
    match nested:
        case [float() | int() as longitude, float() | int() as latitude, *_]:
            yield latitude, longitude
        case _:
            for part in nested:
                if isinstance(part, list):
                    yield from _positions(part)


def _as_text(tags: Mapping[str, Any]) -> dict[str, str]:
    return {key: str(value) for key, value in tags.items() if isinstance(value, str | int) and value != ""}


def _listings(things: Sequence[_Thing], report: ImportReport) -> list[Listing]:
    # An export of restaurants alone may have left out the column that says so.
    said = any(key.endswith("amenity") for thing in things for key in thing.tags)  # as is "disused:amenity"
    assumed = {} if said else {"amenity": "restaurant"}
    kept: dict[str, Listing] = {}
    for thing in things:
        if landmark_kind(thing.tags) and not is_restaurant(thing.tags):
            continue
        if not is_restaurant(thing.tags | assumed):
            report.skip("features: not a restaurant")
        elif (centre := thing.centre) is None:
            report.skip("restaurants: no latitude and longitude", example=thing.tags.get("name"))
        else:
            latitude, longitude = centre
            fingerprint = f"{thing.tags.get('name')} {latitude:.5f} {longitude:.5f}".encode()
            outside_id = thing.id or f"spot/{hashlib.sha256(fingerprint).hexdigest()[:12]}"
            listing = to_listing(outside_id, thing.tags, latitude, longitude)
            if not listing.name:
                report.skip("restaurants: no name")
            elif kept.setdefault(outside_id, listing) is not listing:
                report.skip("restaurants: repeated", example=listing.name)
    return list(kept.values())


def _landmarks(things: Sequence[_Thing]) -> list[Landmark]:
    located = ((thing.tags, thing.centre) for thing in things if landmark_kind(thing.tags))
    return [landmark for tags, centre in located if centre and (landmark := to_landmark(tags, *centre))]


def _age(export: Export, things: Sequence[_Thing]) -> date | None:
    """When the export was made or, failing that, the last day on which a mapper checked one of its places."""
    stamp = export.osm3s.get("timestamp_osm_base") or export.timestamp
    checks = (value for thing in things for key, value in thing.tags.items() if key.startswith("check_date"))
    for text in (str(stamp), *sorted(checks, reverse=True)):
        with suppress(ValueError):
            return date.fromisoformat(text[:10])
    return None
