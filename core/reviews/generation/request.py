"""What a review is asked for with, and what comes back."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field

from core.diner import Diner
from core.places.place import Diet, Place
from core.reviews.generation.bank import side
from core.reviews.prompt import whole_stars
from core.reviews.safety import UNNAMED, Fault

LABEL = "[AI-written, not a real review]"
NOTE_LABEL = "[AI-written from my own notes]"
NOTE, OTHER_NOTES = "{who}'s own words", "{who}'s notes on other places"


@dataclass(frozen=True)
class ReviewRequest:
    place: Place
    stars: float
    diner: Diner = Diner()  # noqa: RUF009 (frozen)
    diets: frozenset[Diet] = frozenset()
    prefix: str = ""
    """The review's opening words."""
    tips: Sequence[str] = ()
    """What friends say of the place, the newest first."""
    author: Hashable = None
    """Whose it is. Each author has a fair share of the queue."""
    seed: int | None = None
    others: Mapping[int, Place] = field(default_factory=dict)
    """The other places that the diner has rated, by id, as far as a review may name them."""

    @property
    def has_been(self) -> bool:
        return self.place.id in self.diner.ratings or self.place.id in self.diner.notes

    @property
    def note(self) -> str:
        """Their note on the place, unless the stars asked for take another side than their rating."""
        rating = self.diner.ratings.get(self.place.id, self.stars)
        agrees = side(whole_stars(rating)) == side(whole_stars(self.stars))
        return self.diner.notes.get(self.place.id, "") if agrees else ""

    @property
    def name(self) -> str | None:
        """The place's name, unless it is unfit to repeat or the opening words have it already."""
        name = self.place.name
        return None if name == UNNAMED or name.lower() in self.prefix.lower() else name


@dataclass(frozen=True)
class Review:
    text: str
    """It starts with a label that says that it is AI-written."""
    sources: tuple[str, ...] = ()
    """What it rests on beside the stars, such as "friends' tips". "{who}" stands for the diner's name."""
    to_order: tuple[str, ...] = ()
    """The dishes that friends or reviewers praise."""
    left_out: tuple[Fault, ...] = ()
    """Why points of the note are missing."""

    @property
    def tells_of_notes(self) -> bool:
        return not {NOTE, OTHER_NOTES}.isdisjoint(self.sources)

    @property
    def omissions(self) -> str:
        """A sentence that says what was left out, if anything was."""
        reasons = ", or ".join(self.left_out)
        return f"Part of the note is left out, since a review cannot {reasons}." if reasons else ""
