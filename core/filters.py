"""A request as it was read: what a list or a pick must honour."""

from dataclasses import dataclass, replace
from datetime import datetime
from enum import StrEnum, auto
from typing import Any, Self

from core.places.place import Diet


class Part(StrEnum):
    """Of a request, in the order that a card gives them."""

    WANTED = auto()
    AVOIDED = auto()
    DIETS = auto()
    MOODS = auto()
    FEATURES = auto()
    PRICE = auto()
    WHERE = auto()
    RADIUS = auto()
    WHEN = auto()


_BLANKS: dict[Part, dict[str, Any]] = {
    Part.WANTED: {"wanted": ()},
    Part.AVOIDED: {"avoided": ()},
    Part.DIETS: {"diets": ()},
    Part.MOODS: {"moods": ()},
    Part.FEATURES: {"features": ()},
    Part.PRICE: {"max_price": None, "min_price": None, "money": ""},
    Part.WHERE: {"near": None, "near_home": False},
    Part.RADIUS: {"within_km": None},
    Part.WHEN: {"at": None},
}


@dataclass(frozen=True)
class Term:
    """A cuisine, a dish, a taste or a word of a place's name."""

    name: str
    like: tuple[str, ...] = ()
    """The cuisines to try, where no listing here has it."""
    typed: str | None = None
    """The member's own word for a taste, which reviews may use too: "crispy" for "greasy"."""
    strict: bool = False
    """Only a place that is listed under it will do."""


@dataclass(frozen=True)
class Near:
    name: str
    latitude: float
    longitude: float


@dataclass(frozen=True, kw_only=True)
class Filters:
    """It holds only what was typed, and nobody's own limits. `Filters()` asks for anything."""

    wanted: tuple[tuple[Term, ...], ...] = ()
    """Any one of these will do, and each is best met whole: "spicy noodles or pizza"."""
    avoided: tuple[Term, ...] = ()
    diets: tuple[Diet, ...] = ()
    max_price: int | None = None
    min_price: int | None = None
    money: str = ""
    """The amount that the price was read from, as typed: "under 150 kr"."""
    features: tuple[str, ...] = ()
    moods: tuple[str, ...] = ()
    near: Near | None = None
    near_home: bool = False
    within_km: float | None = None
    at: datetime | None = None
    guesses: tuple[tuple[str, str], ...] = ()
    """Words that were corrected or taken for something close, each with what it was read as."""
    left_out: tuple[str, ...] = ()
    """The words that had no effect, as typed."""
    landmark_unknown: bool = False
    """Some of those were somewhere to be near."""

    @property
    def parts(self) -> list[Part]:
        """Those that it has."""
        return [part for part in Part if self.without(part) != self]

    def without(self, *parts: Part) -> Self:
        return replace(self, **{name: blank for part in parts for name, blank in _BLANKS[part].items()})
