"""What a map link or a `geo:` address says of a place. No link is ever fetched."""

import math
import re
from dataclasses import dataclass
from urllib.parse import parse_qsl, unquote, unquote_plus

from core.places.fields import coordinates, tidy
from core.places.hours import Point

URL = re.compile(
    r"""(?<![\w./@=-])(?:https?://)?(?:www\.)?
    (?: (?P<google> maps\.google(?:\.[a-z]{2,3}){1,2} | google(?:\.[a-z]{2,3}){1,2}/maps )
      | (?P<apple> maps\.apple(?:\.com)? )
      | (?P<osm> openstreetmap\.org | osm\.org )
      | (?P<organic> omaps\.app | ge0\.me | comaps\.at )
      | (?P<geo> geo:-?[\d.]+,-?[\d.]+[^\s<>?\#|]* )
      | maps\.app\.goo\.gl | goo\.gl/maps | g\.co/kgs | g\.page | share\.google )
    (?(geo)|(?=[/?\#]))(?P<path>[^\s<>?\#|]*)(?:\?(?P<query>[^\s<>\#|]*))?(?:\#(?P<fragment>[^\s<>|]*))?""",
    re.IGNORECASE | re.VERBOSE,
)
_DEGREES = r"(-?\d{1,3}(?:\.\d+)?)"
_PAIR = rf"{_DEGREES}, ?{_DEGREES}"
_NOT_A_NAME = re.compile(rf"(loc:)?{_PAIR}|\d+°.*|place_id:.*|(dropped pin|marked location)", re.IGNORECASE)
_FEATURE_ID = re.compile(r"0x([0-9a-f]{13,16}):0x", re.IGNORECASE)  # shorter ones hold no cell
_OSM_ID = re.compile(r"(?:node|way|relation)/\d+")
_CLOSE_ZOOM = 15  # a wider view says too little of where a place is


@dataclass(frozen=True, kw_only=True)
class Description:
    """A place as a link, an export or a spreadsheet gives it."""

    name: str | None = None
    address: str | None = None
    city: str | None = None
    point: Point | None = None
    near: Point | None = None
    """Often its very door, but it can be a few km off."""
    osm_id: str | None = None  # such as "node/123"


def read_url(text: str) -> Description | None:
    """Read the first map link in the text. Directions give their destination, and a short link nothing."""
    if not (url := URL.search(text)):
        return None
    query = dict(parse_qsl(url["query"] or ""))
    if url["google"]:
        return _google(url["path"], query)
    if url["apple"]:
        name, address = _name_and_address(query.get("q") or _destination(query))
        return Description(
            name=_name(query.get("name")) or name,
            address=tidy(query.get("address")) or address,
            point=_point(f"^{_PAIR}", query.get("coordinate") or query.get("ll") or query.get("q")),
            near=_point(f"^{_PAIR}", query.get("sll") or query.get("center")),
        )
    if url["osm"]:
        osm_id = _OSM_ID.search(url["path"])
        return Description(
            point=_point(f"^{_PAIR}", f"{query.get('mlat')},{query.get('mlon')}"),
            near=_point(rf"map=\d+/{_DEGREES}/{_DEGREES}", url["fragment"]),
            osm_id=osm_id[0] if osm_id else None,
        )
    if url["organic"]:  # "/CODE/Blue_Heron"
        return Description(name=_name(unquote(url["path"][1:].partition("/")[2].replace("_", " "))))
    return _geo(url["geo"], query.get("q", "")) if url["geo"] else Description()


def _geo(uri: str, said: str) -> Description:
    """Read Android's forms: "geo:LAT,LON", "geo:LAT,LON?q=NAME" and "geo:0,0?q=LAT,LON(NAME)"."""
    spot = _point(f":{_PAIR}", uri)
    if pin := re.fullmatch(rf"{_PAIR} ?(?:\((?P<label>.*)\))?", said):
        return Description(name=_name(pin["label"]), point=_point(f"^{_PAIR}", said))
    name, address = _name_and_address(said)
    return Description(name=name, address=address, near=spot) if name else Description(point=spot)


def _destination(query: dict[str, str]) -> str | None:
    return query.get("destination") or query.get("daddr")


def _google(path: str, query: dict[str, str]) -> Description:
    in_path = re.search(r"/(?:place|search|dir(?:/[^/@]*)+)/(?!data=|@)([^/]+)", path)
    said = (
        unquote_plus(in_path[1])
        if in_path
        else query.get("query") or query.get("q") or _destination(query) or ""
    )
    name, address = _name_and_address(said)
    if "/place/" in path and not re.search(r"\d", address or ""):  # the comma is the name's own
        name, address = _name(said), None
    data = unquote(path) + query.get("ftid", "")
    view = re.search(rf"@{_PAIR},(\d\d?)", data)
    cells = _FEATURE_ID.findall(data)
    return Description(
        name=name,
        address=address,
        point=_point(rf"!3d{_DEGREES}!4d{_DEGREES}", data)
        or _point(rf"^(?:loc:)?{_PAIR}$", said)
        or _last_stop(data),
        near=(_cell_centre(int(cells[-1], 16)) if cells else None)
        or (_point(_PAIR, view[0]) if view and int(view[3]) >= _CLOSE_ZOOM else None)
        or _point(_PAIR, query.get("ll")),
    )


def _last_stop(data: str) -> Point | None:
    """Read where a route ends. Its stops put the longitude first."""
    stops = re.findall(rf"!2m2!1d{_DEGREES}!2d{_DEGREES}", data)
    return _point(_PAIR, ",".join(reversed(stops[-1]))) if stops else None


def _name_and_address(said: str | None) -> tuple[str | None, str | None]:
    name, _, address = (_name(said) or "").partition(",")
    return tidy(name), tidy(address)


def _name(said: str | None) -> str | None:
    return None if _NOT_A_NAME.fullmatch(name := tidy(said) or "") else name or None


def _point(pattern: str, text: str | None) -> Point | None:
    """The last, since a link also holds the place that was open before."""
    for latitude, longitude in re.findall(pattern, text or "")[-1:]:
        point = coordinates(float(latitude), float(longitude))
        return None if point[0] is None else point
    return None


def _cell_centre(cell: int) -> Point | None:
    """The first half of Google's id for a place is an S2 cell near it, and all that a saved list has.

    A cell's id is a face of a cube, and then two bits for each step along a Hilbert curve on that face.
    """
    face, i, j, levels = cell >> 61, 0, 0, 20
    if face > 5:
        return None
    orientation = face & 1
    for level in range(levels):
        step = cell >> (59 - 2 * level) & 3
        quarter = ((0, 1, 3, 2), (0, 2, 3, 1), (3, 2, 0, 1), (3, 1, 0, 2))[orientation][step]
        i, j, orientation = 2 * i + (quarter >> 1), 2 * j + (quarter & 1), orientation ^ (1, 0, 0, 3)[step]
    s, t = ((index + 0.5) / 2**levels for index in (i, j))
    u, v = ((4 * w * w - 1) / 3 if w >= 0.5 else (1 - 4 * (1 - w) ** 2) / 3 for w in (s, t))
    x, y, z = ((1, u, v), (-u, 1, v), (-u, -v, 1), (-1, -v, -u), (v, -1, -u), (v, u, -1))[face]
    return math.degrees(math.atan2(z, math.hypot(x, y))), math.degrees(math.atan2(y, x))
