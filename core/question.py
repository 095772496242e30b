"""A question on the record: the visits, stars, tips and want-to-try lists of a member and their friends."""

from dataclasses import dataclass, field
from datetime import date
from enum import StrEnum, auto

from core.filters import Filters


class Subject(StrEnum):
    """What each line of the answer is."""

    PLACES = auto()
    VISITS = auto()
    TIPS = auto()
    WANTS = auto()
    PEOPLE = auto()
    CUISINES = auto()


class Sort(StrEnum):
    BEST = auto()
    WORST = auto()
    DISPUTED = auto()  # by the gap between the highest and the lowest stars
    MOST = auto()  # by visits
    FEWEST = auto()
    SHARED = auto()  # by how many of the people have been, or want to go; for people, by places
    LATEST = auto()
    EARLIEST = auto()

    @property
    def is_by_stars(self) -> bool:
        return self in (Sort.BEST, Sort.WORST, Sort.DISPUTED)


class Company(StrEnum):
    ANY = auto()
    OUTINGS = auto()  # meals that a pick settled
    APART = auto()  # all other meals


@dataclass(frozen=True)
class Period:
    """Days in the server's time zone, both ends included. None leaves an end open."""

    first: date | None = None
    last: date | None = None

    def __bool__(self) -> bool:
        return bool(self.first or self.last)


@dataclass(frozen=True, kw_only=True)
class Question:
    """It holds only what was typed. Buttons keep it as JSON, so a field keeps its name and its meaning."""

    subject: Subject = Subject.PLACES
    sort: Sort = Sort.BEST

    people: tuple[int, ...] = ()
    """Whose record it asks about. With none, that is the asker's friends, and the asker if `with_asker`."""
    with_asker: bool = True
    everyone: bool = False
    """It must hold for each of the people, and not just for one."""
    company: Company = Company.ANY
    with_whom: tuple[int, ...] = ()
    """Who must have come to an outing, beside the people."""
    period: Period = Period()

    not_been: tuple[int, ...] | None = None
    """Who must not have been, or have missed the outing. Empty stands for all but the named people."""
    not_been_in: Period = Period()
    wanted_by: tuple[int, ...] | None = None
    """On whose want-to-try list a place must be. Empty stands for anyone's."""
    not_wanted_by: tuple[int, ...] = ()

    places: tuple[int, ...] = ()
    """The places that it names, with all the branches of a chain."""
    among: tuple[int, ...] = ()
    """Only these places count: "which of those"."""
    filters: Filters = field(default_factory=Filters)
    stars: tuple[float, float] | None = None  # least and most
    times: tuple[int, int | None] | None = None  # the least and the most visits to a place
    heads: tuple[int, int | None] | None = None  # likewise, how many of the people have been, or want to go
    sought: tuple[str, ...] = ()
    """Words that a note or a tip must have, since no listing can: a rare dish, or an unknown name."""
    other_words: tuple[str, ...] = ()
    """Words that nothing recognised. They count if a note or a tip has them, and are else left out."""
    notes: bool = False
    """It asks what was said or ordered."""
    skip: int = 0
    """The lines at the head of the answer that are left out: "and the one before that?"."""
