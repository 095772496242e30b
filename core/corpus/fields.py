"""The checks that a listing's fields get, whatever their source."""

from collections.abc import Iterable

from core.places.place import Diet

LONGEST_FIELD = 300  # characters; OpenStreetMap allows 255

_UNPRINTABLE = dict.fromkeys([*range(32), *range(127, 160)], " ") | dict.fromkeys(
    range(0xD800, 0xE000), "\ufffd"
)


def tidy(text: str | None, longest: int | None = LONGEST_FIELD) -> str | None:
    """One line of printable text, or None for a blank."""
    return " ".join((text or "").translate(_UNPRINTABLE).split())[:longest] or None


def coordinates(latitude: float | None, longitude: float | None) -> tuple[float, float] | tuple[None, None]:
    """Both or neither. Exports write 0, 0 for a spot that they do not know."""
    if latitude is None or longitude is None or latitude == longitude == 0:
        return None, None
    return (latitude, longitude) if abs(latitude) <= 90 and abs(longitude) <= 180 else (None, None)


def diets_named(labels: Iterable[str]) -> frozenset[Diet]:
    """The diets among a place's cuisines. What suits a vegan suits a vegetarian."""
    diets = frozenset(Diet(label) for label in set(Diet).intersection(labels))
    return diets | {Diet.VEGETARIAN} if Diet.VEGAN in diets else diets
