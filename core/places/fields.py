"""The checks that a listing's fields get, whatever their source."""

import re
from collections.abc import Iterable

from core.places.place import Diet

LONGEST_FIELD = 300  # characters; OpenStreetMap allows 255

_UNPRINTABLE = dict.fromkeys([*range(32), *range(127, 160)], " ") | dict.fromkeys(
    range(0xD800, 0xE000), "\ufffd"
)
_WEBSITE = re.compile(
    r"(?P<scheme>https?://)?(?P<rest>(?:[^\W_][\w-]*\.)+[^\W\d_][\w-]+(?::\d{1,5})?(?:[/?#][^\s<>\"`\\]*)?)",
    re.IGNORECASE,
)
_PHONE = re.compile(r"\+?[(\d][\d ()./-]{4,22}\d", re.ASCII)


def tidy(text: str | None, longest: int | None = LONGEST_FIELD) -> str | None:
    """One line of printable text, or None for a blank."""
    return " ".join((text or "").translate(_UNPRINTABLE).split())[:longest] or None


def coordinates(latitude: float | None, longitude: float | None) -> tuple[float, float] | tuple[None, None]:
    """Both or neither. Exports write 0, 0 for a spot that they do not know."""
    if latitude is None or longitude is None or latitude == longitude == 0:
        return None, None
    return (latitude, longitude) if abs(latitude) <= 90 and abs(longitude) <= 180 else (None, None)


def website(text: str | None) -> str | None:
    """The first of a list, as a plain http(s) URL: no login, and nothing that would end a Markdown link."""
    found = _WEBSITE.fullmatch((text or "").partition(";")[0].strip())
    if not found or not found[0].isprintable():
        return None
    escaped = re.sub(r"[][()]", lambda mark: f"%{ord(mark[0]):X}", found["rest"])
    url = (found["scheme"] or "http://").lower() + escaped
    return url if len(url) <= LONGEST_FIELD else None


def phone(text: str | None) -> str | None:
    """The first of a list of numbers."""
    found = _PHONE.match(tidy(text) or "")
    return found[0] if found else None


def diets_named(labels: Iterable[str]) -> frozenset[Diet]:
    """The diets among a place's cuisines. What suits a vegan suits a vegetarian."""
    diets = frozenset(Diet(label) for label in set(Diet).intersection(labels))
    return diets | {Diet.VEGETARIAN} if Diet.VEGAN in diets else diets
