"""What the record gives in answer to a question."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from core.diner import Tip
from core.places.place import Place
from core.question import Question
from core.services.mentions import Mention
from core.store.record import Meal

__all__ = ["Answer", "Meal", "PlaceRecord", "Total"]


@dataclass(frozen=True)
class PlaceRecord:
    """What the record holds on one place."""

    place: Place
    meals: Sequence[Meal]  # newest first
    stars: Mapping[int, float | None]
    """Each one's latest of those meals, for all of the people who came to any."""
    others: Mapping[int, float | None]
    """Likewise for the rest of the asker's friends, if the place was asked about by name."""
    wanted_by: Sequence[int]
    tips: Sequence[Tip]
    mention: Mention | None
    """The note or tip by which it fits."""
    is_guess: bool

    @property
    def mean(self) -> float | None:
        given = [stars for stars in self.stars.values() if stars]
        return sum(given) / len(given) if given else None


@dataclass(frozen=True)
class Total:
    """The meals of one person, or of one cuisine."""

    of: int | str
    meals: int
    places: int  # 0 if they were not counted
    mean: float | None


@dataclass(frozen=True, kw_only=True)
class Answer:
    """One page of an answer. Its question's subject says which of the four kinds of line it has."""

    question: Question
    instead_of: Question | None = None
    """What was asked, if the record has nothing for that and this answers a wider question."""
    people: Sequence[int]
    unshared: Sequence[int]
    """Those of them whose record this answer may not hold in full."""
    fully_seen: Sequence[int]
    """Those of whom no stars are hidden from this answer, so that it can say when they gave none."""
    left_out: Sequence[str] = ()
    closest: Mention | None = None
    """The note or tip that is closest in meaning to the words that were left out."""
    count: int = 0
    """The lines on all pages, guesses included."""
    place_count: int = 0
    page_size: int

    entries: Sequence[PlaceRecord] = ()
    meals: Sequence[Meal] = ()
    tips: Sequence[Tip] = ()
    totals: Sequence[Total] = ()
    guesses: Sequence[Place] = ()
    """Places that may fit, whose meals were not counted."""
