"""Whether a rating tells of a new visit, or of one that is held already."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta, tzinfo

from core.diner import MealDay, Rating

_DAY_BEGINS = timedelta(hours=4)  # a rating given just after midnight is of that evening's meal
_SLIP_NOTICED_IN = timedelta(hours=1)


@dataclass(frozen=True)
class Report:
    """A rating as a member gave it, and how it stands to their other visits to the place."""

    given: Rating
    previous: Rating | None = None
    """The visit that it corrects, or else the one that it most likely would."""
    corrects: bool = False
    day: MealDay | None = None
    """When they said that they went."""

    @property
    def saved(self) -> Rating:
        """The visit as it is stored. A correction keeps the note and the day, unless it has its own."""
        if not (self.previous and self.corrects):
            return self.given
        given = replace(self.given, note=self.given.note or self.previous.note)
        if given.given_at:
            return given
        return replace(
            self.previous,
            stars=given.stars,
            note=given.note,
            public_in=given.public_in,
            given_at=given.rated_at,
        )

    @property
    def replaced(self) -> Rating | None:
        return self.previous if self.corrects else None

    @property
    def visits(self) -> list[Rating]:
        """The one or two visits that it leaves in the store."""
        return [self.previous, self.given] if self.previous and not self.corrects else [self.saved]


def day_of(time: datetime, zone: tzinfo) -> date:
    return (time.astimezone(zone) - _DAY_BEGINS).date()


def told_at(rating: Rating) -> datetime:
    return rating.given_at or rating.rated_at


def report(given: Rating, held: Sequence[Rating], zone: tzinfo) -> Report:
    """Decide whether a rating corrects one of the `held` visits to its place, which are newest first.

    One with a day of its own, spoken or a pick's, corrects that day's visit. Any other corrects today's
    visit or a pick's that they rated today. Bare stars also correct what they have only just told.
    """
    while any(visit.rated_at == given.rated_at for visit in held):  # a visit is known by its time
        given = replace(given, rated_at=given.rated_at + timedelta(microseconds=1))
    day = day_of(given.rated_at, zone)

    def is_same(visit: Rating) -> bool:
        if not given.given_at:
            is_todays = visit.dated and day_of(told_at(visit) if visit.pick else visit.rated_at, zone) == day
            return is_todays or (not given.note and given.rated_at - told_at(visit) < _SLIP_NOTICED_IN)
        # Stars that were given after that meal, and with no day, were for it.
        lacked_day = not visit.dated and not visit.given_at and visit.rated_at > given.rated_at
        return day_of(visit.rated_at, zone) == day or lacked_day

    same = list(filter(is_same, held))
    return Report(given, max(same or held, key=told_at, default=None), bool(same))


def changes(
    given: Sequence[Rating], held: Sequence[Rating], zone: tzinfo, kept: Callable[[int], int]
) -> list[tuple[Rating | None, Rating]]:
    """Compare a file's visits with the held ones, and return each to add or correct, after what it replaces.

    A row is held already if a visit on its day has its stars and its note, and a row with no day if any visit
    has. Any other row corrects a visit of its day, if one is left, and is otherwise new.

    kept: gives the place that an entry was merged into.
    """

    def day_in_file(visit: Rating) -> date | None:
        return visit.rated_at.astimezone(zone).date() if visit.dated else None

    unmatched: dict[int, list[tuple[date | None, Rating]]] = defaultdict(list)
    for visit in reversed(held):
        unmatched[kept(visit.place)].append((day_in_file(visit), visit))

    def take(row: Rating, *, exactly: bool) -> Rating | None:
        visits, day = unmatched[kept(row.place)], day_in_file(row)
        for at, (its_day, visit) in enumerate(visits):
            says_the_same = visit.stars == row.stars and row.note in (None, visit.note)
            if (says_the_same and day in (None, its_day)) if exactly else day == its_day:
                del visits[at]
                return visit
        return None

    def corrected(visit: Rating, row: Rating) -> Rating:
        return replace(
            visit,
            rated_at=visit.rated_at if visit.dated else row.rated_at,
            stars=row.stars,
            note=row.note or visit.note,
            public_in=visit.public_in if visit.stars == row.stars else row.public_in,
        )

    dated_first = sorted(given, key=lambda row: not row.dated)
    fresh = [row for row in dated_first if not take(row, exactly=True)]
    return [(same := take(row, exactly=False), corrected(same, row) if same else row) for row in fresh]
