"""A few words of a request, with what they mean."""

from collections.abc import Sequence
from dataclasses import dataclass

from core.filters import Near
from core.language.patterns import Price
from core.places.place import Place
from core.text.meanings import Kind

FOODS = frozenset({Kind.FOOD, Kind.TASTE})
NEGATIONS = frozenset({Kind.NOT, Kind.PAST, Kind.RULED_OUT})


@dataclass(frozen=True)
class Phrase:
    typed: str
    kind: Kind
    name: str = ""
    """Of its meaning. A food's is as typed, and a distance's is its km."""
    near: Near | None = None
    like: tuple[str, ...] = ()
    guessed: bool = False
    price: Price | None = None


def naming(typed: str, place: Place, before: Sequence[Phrase]) -> Phrase:
    """A restaurant's name asks for that place, and after "like" for its cuisines."""
    if last_kind(before) is Kind.LIKE and place.cuisines:
        return Phrase(typed, Kind.FOOD, f"like {place.name}", like=place.cuisines[:2])
    return Phrase(typed, Kind.FOOD, place.name)


def last_kind(phrases: Sequence[Phrase]) -> Kind | None:
    return next((phrase.kind for phrase in reversed(phrases) if phrase.kind is not Kind.FILLER), None)
