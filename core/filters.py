"""A request as it was read: what a list or a pick must honour."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from enum import StrEnum, auto
from typing import Any, Self

from core.places.place import Diet

TIME_TO_EAT = timedelta(minutes=30)  # a place that shuts sooner is not open for them


class Part(StrEnum):
    """A part of a request, in the order that a card gives them."""

    WANTED = auto()
    MOODS = auto()
    AVOIDED = auto()
    DIETS = auto()
    FEATURES = auto()
    PRICE = auto()
    WHERE = auto()
    RADIUS = auto()
    WHEN = auto()


_FIELDS = {
    Part.WANTED: ("wanted",),
    Part.MOODS: ("moods", "description", "gist"),
    Part.AVOIDED: ("avoided",),
    Part.DIETS: ("diets",),
    Part.FEATURES: ("features",),
    Part.PRICE: ("max_price", "min_price", "price_words", "price_guessed"),
    Part.WHERE: ("near", "near_home"),
    Part.RADIUS: ("within_km",),
    Part.WHEN: ("at", "until"),
}
_REMARKS = ("guesses", "left_out", "unread", "unmapped")


@dataclass(frozen=True)
class Term:
    """A cuisine, a dish, an ingredient, a word that describes one, or a restaurant."""

    name: str
    like: tuple[str, ...] = ()
    """The cuisines that stand for it, as for "like Mother"."""
    strict: bool = False
    """Only a place that is listed or named for it will do."""
    restaurant: bool = False


@dataclass(frozen=True)
class Near:
    name: str
    latitude: float
    longitude: float


@dataclass(frozen=True, kw_only=True)
class Filters:
    """It holds only what was typed, and nobody's own limits. `Filters()` asks for anything.

    Picks store it as JSON, so a field keeps its name and its meaning.
    """

    wanted: tuple[tuple[Term, ...], ...] = ()
    """Any one of these will do, and each is best met whole: "spicy noodles or pizza"."""
    moods: tuple[str, ...] = ()
    """The other things that are wanted, as typed: "cosy", "date night". They order places, and drop none."""
    description: str = ""
    """The words less refusals and exact parts, if they say more than foods. It orders places by meaning."""
    gist: str = ""
    """What a card may quote of the description. Empty where that is only what is left of a sentence."""
    avoided: tuple[Term, ...] = ()
    diets: tuple[Diet, ...] = ()
    features: tuple[str, ...] = ()
    max_price: int | None = None
    min_price: int | None = None
    price_words: str = ""
    """What the price was roughly read from, if it was no band: "under 150 kr", "cheaper than Bæst"."""
    price_guessed: bool = False
    """The tagger read the price, so it orders places and drops none."""
    near: Near | None = None
    near_home: bool = False
    within_km: float | None = None
    at: datetime | None = None
    until: datetime | None = None
    besides: tuple[str, ...] = ()
    """The restaurants that others are compared with, which are not themselves wanted."""

    guesses: tuple[tuple[str, str], ...] = ()
    """Words that were corrected, each with what it was read as."""
    left_out: tuple[str, ...] = ()
    """What was asked for and has no effect, as typed."""
    unread: tuple[str, ...] = ()
    """Words of the description that nothing recognised. They may have been meant as a day or a command."""
    unmapped: str = ""
    """A restaurant, or somewhere to be near, that is not on the server's map."""

    @property
    def parts(self) -> list[Part]:
        """The parts that it has."""
        return [part for part in Part if any(getattr(self, name) for name in _FIELDS[part])]

    @property
    def names_restaurants(self) -> bool:
        """Whether it asks for restaurants by name, and for no other food."""
        return bool(self.wanted) and all(term.restaurant for terms in self.wanted for term in terms)

    @property
    def not_understood(self) -> tuple[str, ...]:
        """The words to ask about before doing anything that has consequences."""
        return tuple(filter(None, (*self.left_out, *self.unread, self.unmapped)))

    def without(self, *parts: Part) -> Self:
        return self._with([name for part in parts for name in _FIELDS[part]], Filters())

    def only(self, *parts: Part) -> "Filters":
        return Filters()._with([name for part in parts for name in _FIELDS[part]], self)

    def merged(self, later: "Filters") -> Self:
        """Apply a follow-up, such as "same but vegan" or "without sushi".

        Its foods, price, location and time take the place of these. Its refusals, diets, features and moods
        add to these, and what it wants or refuses is no longer refused or wanted.
        """
        replaced = {Part.WANTED, Part.PRICE, Part.WHERE, Part.RADIUS, Part.WHEN}.intersection(later.parts)
        kept = self._with([*(name for part in replaced for name in _FIELDS[part]), *_REMARKS], later)
        refused = {term.name for term in later.avoided}
        wished = {*later.moods, *(term.name for terms in later.wanted for term in terms)}
        wanted = (tuple(term for term in terms if term.name not in refused) for terms in kept.wanted)
        moods = [mood for mood in self.moods if mood not in refused]
        outdated = len(moods) < len(self.moods) or (self.wanted and (later.wanted or later.avoided))
        description = ", ".join(moods) if outdated else self.description
        return replace(
            kept,
            wanted=tuple(filter(None, wanted)),
            moods=_distinct(*moods, *later.moods),
            description=", ".join(_distinct(description, later.description)),
            gist=", ".join(_distinct("" if outdated else self.gist, later.gist)),
            avoided=_distinct(*(term for term in self.avoided if term.name not in wished), *later.avoided),
            diets=_distinct(*self.diets, *later.diets),
            features=_distinct(*(name for name in self.features if name not in refused), *later.features),
            besides=_distinct(*self.besides, *later.besides),
        )

    def _with(self, fields: list[str], other: "Filters") -> Self:
        return replace(self, **{name: getattr(other, name) for name in fields})


def _distinct(*items: Any) -> tuple[Any, ...]:
    return tuple(filter(None, dict.fromkeys(items)))
