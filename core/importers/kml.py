"""The pins of a KML file, such as Google My Maps exports. Nothing that it links to is fetched."""

import re
from dataclasses import dataclass, field
from xml.parsers import expat

from core.errors import DinecastError
from core.matching.names import says_food
from core.places.fields import LONGEST_FIELD, coordinates, tidy
from core.places.hours import Point
from core.runtime.background import paced
from core.spreadsheets.own_history import MOST_ROWS, OwnPlace, Unread

MOST_DEPTH = 40  # of elements
LONGEST_TAG_BYTES = 64 << 10  # a tag with its attributes, or a comment, which the parser holds whole

_WHAT_TO_EXPORT = 'In My Maps, choose "Export to KML/KMZ", and leave "Keep data up to date" unticked.'
_FOOD_ICON = re.compile(r"#icon-(?:1577|1085|1534)\b")  # My Maps' restaurant, its older one, and its café
_NO_NAME = re.compile(r"(?:Point|Untitled Placemark) ?\d*")
_FEATURES = ("Document", "Folder", "Placemark")
_KEPT = ("name", "address", "styleUrl", "coordinates")


def is_kml(head: str) -> bool:
    """Tell KML by the start of a file."""
    return bool(re.match(r"\s*<", head) and re.search(r"<(?:\w+:)?kml[\s>]", head))


def read_pins(data: bytes, name: str) -> list[OwnPlace | Unread]:
    """Read each pin as a place to try. `name` is the file's, in a zip that has several."""
    reader, parser, title = _Reader(name), expat.ParserCreate(), name or "The file"
    parser.StartElementHandler, parser.EndElementHandler = reader.start, reader.end
    parser.CharacterDataHandler, parser.StartDoctypeDeclHandler = reader.add_text, _refuse_doctype
    parser.buffer_text = True  # or each line of a text is a call
    try:
        for start in paced(range(0, len(data), LONGEST_TAG_BYTES)):
            if start - parser.CurrentByteIndex > LONGEST_TAG_BYTES + 1:
                raise DinecastError(
                    f"{title} has a tag over {LONGEST_TAG_BYTES >> 10} KB long. {_WHAT_TO_EXPORT}"
                )
            parser.Parse(data[start : start + LONGEST_TAG_BYTES])
        parser.Parse(b"", True)
    except (expat.ExpatError, ValueError, LookupError) as error:  # the last two are of its encoding
        raise DinecastError(f"{title} is damaged or incomplete KML ({error}). Export it again.") from None
    if not reader.entries:
        raise DinecastError(f"That map holds no pins. {_WHAT_TO_EXPORT}")
    return reader.entries


def _refuse_doctype(*_: object) -> None:
    """Without a DOCTYPE there are no entities, which could grow without bound or name a file."""
    raise DinecastError(f"That file has a DOCTYPE, which no map needs. {_WHAT_TO_EXPORT}")


@dataclass
class _Feature:
    """A map, one of its layers, or a pin."""

    texts: dict[str, str] = field(default_factory=dict)
    is_shape: bool = False


class _Reader:
    """Keeps a few texts of each open feature, so that a file's size does not decide the memory used."""

    def __init__(self, name: str) -> None:
        self.entries: list[OwnPlace | Unread] = []
        self._label = f"{name}, pin" if name else "Pin"
        self._tags: list[str] = []
        self._features = [_Feature()]

    def start(self, tag: str, _attributes: object) -> None:
        if len(self._tags) == MOST_DEPTH:
            raise DinecastError(f"That file is nested too deeply. {_WHAT_TO_EXPORT}")
        self._tags.append(tag := tag.rpartition(":")[2])
        if tag in _FEATURES:
            self._features.append(_Feature())
        elif tag in ("LineString", "Polygon", "Track"):
            self._features[-1].is_shape = True

    def add_text(self, text: str) -> None:
        *_, parent, tag = ["", *self._tags[-2:]]
        if tag in _KEPT and parent in (*_FEATURES, "Point"):
            texts = self._features[-1].texts
            texts[tag] = (texts.get(tag, "") + text).lstrip()[: LONGEST_FIELD + 1]

    def end(self, _tag: str) -> None:
        if (tag := self._tags.pop()) == "Placemark":
            if len(self.entries) == MOST_ROWS:
                raise DinecastError(f"That map holds over {MOST_ROWS:,} pins. Export a layer at a time.")
            self.entries.append(self._entry(self._features.pop()))
        elif tag in _FEATURES:
            self._features.pop()

    def _entry(self, pin: _Feature) -> OwnPlace | Unread:
        where, name = f"{self._label} {len(self.entries) + 1}", tidy(pin.texts.get("name")) or ""
        point, name = _point(pin.texts.get("coordinates", "")), "" if _NO_NAME.fullmatch(name) else name
        if pin.is_shape and not point:
            return Unread(where, f"{name[:40] or 'it'} is a line or an area")
        if not (name or point):
            return Unread(where, "no name")
        layer = self._features[-1].texts.get("name", "")
        serves_food = bool(_FOOD_ICON.match(pin.texts.get("styleUrl", ""))) or says_food(layer)
        address = tidy(pin.texts.get("address"))
        return OwnPlace(where=where, name=name, address=address, point=point, serves_food=serves_food)


def _point(written: str) -> Point | None:
    """KML puts the longitude first."""
    try:
        longitude, latitude = map(float, written.split(",")[:2])
    except ValueError:
        return None
    point = coordinates(latitude, longitude)
    return None if point[0] is None else point
