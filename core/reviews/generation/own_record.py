"""What a member's stars and notes at other places say that bears on this one."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from core.food.profile import profile_of
from core.food.taxonomy import Concept
from core.places.place import Place
from core.places.spelling import stems
from core.reviews.generation.bank import table
from core.reviews.generation.points import points_in
from core.reviews.generation.request import ReviewRequest
from core.reviews.safety import UNNAMED, presentable
from core.text.aspects import ASPECT_OF
from core.text.menus import MOST_NOTES

_MOST_SIMILAR = 3  # the latest, among which the takes choose
_MOST_READ = 2  # notes on one subject, since each takes some milliseconds
_LONGEST_REMARK = 90  # characters


@dataclass(frozen=True)
class Remark:
    words: str
    place: str | None
    """The name of the place that it was made of, if a review may give it."""


def similar_places(request: ReviewRequest) -> list[tuple[Concept, str, float]]:
    """List the latest places that they rated for the same food, each as food, name and stars."""
    foods = [each for each in profile_of(request.place).food if not each.broad][:2]
    found = []
    for at, stars in reversed(list(request.diner.ratings.items())):
        theirs = profile_of(request.others[at]).food[:2] if at in request.others else ()
        if (food := next((each for each in foods if each in theirs), None)) and (
            name := name_of(at, request)
        ):
            found.append((food, name, stars))
        if len(found) == _MOST_SIMILAR:
            break
    return found


def name_of(other: int, request: ReviewRequest) -> str | None:
    """Give the name of a place that they rated, unless it is unknown, unfit to repeat or this place's too."""
    name = presentable(request.others[other]).name if other in request.others else UNNAMED
    return None if name in (UNNAMED, request.place.name) else name


def subjects_of(notes: Sequence[str]) -> list[str]:
    """List the subjects of these notes, by how many of them speak of each, and then the latest first."""
    counts = Counter(subject for note in reversed(notes) for subject in dict.fromkeys(subjects_in(note)))
    return [subject for subject, _ in counts.most_common()]


def remark_on(subject: str, request: ReviewRequest) -> Remark | None:
    """Find the latest point of their notes that speaks of the subject, and that a review may repeat."""
    notes = list(request.diner.notes.items())[-MOST_NOTES:]
    for at, note in [each for each in reversed(notes) if subject in subjects_in(each[1])][:_MOST_READ]:
        for point in points_in(note, request.others.get(at) or Place(id=at, name=UNNAMED)):
            if (
                subject in subjects_in(point.typed)
                and not point.fault
                and len(point.typed) <= _LONGEST_REMARK
            ):
                return Remark(point.typed.removesuffix(", though"), name_of(at, request))
    return None


def subjects_in(text: str) -> Iterator[str]:
    return (_subject_of()[word] for word in stems(text) if word in _subject_of())


@cache
def _subject_of() -> dict[str, str]:
    subjects = table("forecast")["subjects"]
    return ASPECT_OF | {
        word: name for name, entry in subjects.items() for word in stems(entry.get("words", ""))
    }
