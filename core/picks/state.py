"""One group's choice of where to eat, from the first join to the ratings afterwards."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from enum import StrEnum
from itertools import count
from typing import Any, Self

from core.filters import Filters

MAX_LIVE = 8  # options: more would not fit a phone's screen


class Stage(StrEnum):
    SCHEDULING = "scheduling"  # several days are put to the vote
    GATHERING = "gathering"
    VOTING = "voting"
    DECIDED = "decided"
    EATEN = "eaten"
    NOWHERE = "nowhere"  # the vote ran out with no place on the list
    CANCELLED = "cancelled"


UNDECIDED = (Stage.SCHEDULING, Stage.GATHERING, Stage.VOTING)
UNDER_WAY = (*UNDECIDED, Stage.DECIDED)


class Standing(StrEnum):
    INVITED = "invited"  # nothing of theirs is read until they join
    GOING = "going"
    LEFT = "left"


class Status(StrEnum):
    """Whether an option is on the list, and if not, why."""

    LIVE = "live"
    STRUCK = "struck"  # by a veto or by someone's limit, which look the same
    CLOSED = "closed"  # for good. It returns with its votes if the report is taken back
    SHUT = "shut"  # at the time of the meal, when the vote closed
    MERGED = "merged"  # into another option, which took its votes
    REPLACED = "replaced"  # by a new list or a suggestion
    FULL = "full"  # it won, and had no table
    GIVEN_UP = "given up"  # it won, and the group chose again


class News(StrEnum):
    """What a pick tells the channel in a message of its own, since an edit notifies nobody."""

    INVITED = "invited"
    DAY_CHOSEN = "day chosen"
    NO_DAY = "no day"
    VOTE_OPEN = "vote open"
    REOPENED = "reopened"
    VOTE_AGAIN = "vote again"
    DECIDED = "decided"
    PLEASE_BOOK = "please book"
    BOOKED = "booked"
    NOT_BOOKED = "not booked"
    MOVED = "moved"
    REMINDER = "reminder"
    WINNER_CLOSED = "winner closed"
    RATE = "rate"
    NOWHERE = "nowhere"
    CALLED_OFF = "called off"
    PAUSED = "paused"


@dataclass(frozen=True)
class Notice:
    news: News
    id: int = 0  # until it is stored
    place: int | None = None  # that it tells of, where that is not the winner


@dataclass(frozen=True)
class Attendee:
    standing: Standing
    approves: frozenset[int] = frozenset()  # place ids. Only those on the list count, and only while going
    vetoed: bool = False
    best: float | None = None  # their highest forecast among the candidates
    expected: float | None = None  # their forecast for the place that won, if they were going then
    late: bool = False  # joined after the shortlist was up, and their limits take nothing off it
    budget_lifted: bool = False  # for this outing. Nobody else is told
    can_make: frozenset[int] = frozenset()  # positions in `Pick.days`
    booked_for: datetime | None = None  # the time of the table that they booked


@dataclass(frozen=True)
class Option:
    number: int
    place: int
    status: Status = Status.LIVE
    suggested: bool = False  # by a member. Nobody's limit takes it off
    votes: int | None = None  # when the vote closed. None before that, or if the counts were hidden


@dataclass(frozen=True, kw_only=True)
class Pick:
    id: int = 0
    server: int
    channel: int
    organiser: int | None
    repeat: int | None = None
    meal_at: datetime  # while the day is put to the vote, the last of `days`
    days: tuple[datetime, ...] = ()  # the times that are put to the vote, in order. Afterwards, the winner
    filters: Filters = field(default_factory=Filters)
    own_list: bool = False  # members named the places, so none is drawn unasked
    widened: bool = False  # past the distance in `filters`
    stage: Stage = Stage.GATHERING
    due_at: datetime | None = None  # of the next thing that happens by itself. None once it has ended
    place: int | None = None
    attendees: Mapping[int, Attendee] = field(default_factory=dict)
    options: tuple[Option, ...] = ()
    counts_hidden: bool = False  # someone left after votes were cast, so a count would show theirs
    notices: tuple[Notice, ...] = ()  # yet to be sent
    revision: int = 0  # grows with each change
    shown_revision: int = 0  # the last that reached the channel
    message: int | None = None
    shown_digest: str | None = None

    def who(self, standing: Standing) -> list[int]:
        return [member for member, attendee in self.attendees.items() if attendee.standing is standing]

    @property
    def going(self) -> list[int]:
        return self.who(Standing.GOING)

    @property
    def on_time(self) -> list[int]:
        return [member for member in self.going if not self.attendees[member].late]

    @property
    def invited(self) -> list[int]:
        return self.who(Standing.INVITED)

    @property
    def booker(self) -> int | None:
        """Whoever holds a table, which may be for a time or a place that has been given up since."""
        return next((member for member, own in self.attendees.items() if own.booked_for), None)

    @property
    def is_booked(self) -> bool:
        return bool(self.place) and any(own.booked_for == self.meal_at for own in self.attendees.values())

    def free_on(self, day: int) -> list[int]:
        """Return those who can make the day at this position in `days`."""
        return [member for member in self.going if day in self.attendees[member].can_make]

    def marked_by(self, member: int) -> frozenset[int]:
        return self.attendees[member].can_make if member in self.going else frozenset()

    def having(self, *statuses: Status) -> list[Option]:
        return [option for option in self.options if option.status in statuses]

    @property
    def live(self) -> list[Option]:
        return self.having(Status.LIVE)

    def option(self, place: int) -> Option | None:
        return next((option for option in self.options if option.place == place), None)

    def approvals(self, place: int) -> int:
        """Count the votes of those who are going, or were when the vote closed. Cards use `shown_votes`."""
        at_close = [member for member, own in self.attendees.items() if own.expected is not None]
        return sum(place in self.attendees[member].approves for member in at_close or self.going)

    def shown_votes(self, place: int) -> int:
        """Return the count that the channel may see, which never changes because someone left."""
        if self.place:
            return sum(option.votes or 0 for option in self.options if option.place == place)
        return 0 if self.counts_hidden else self.approvals(place)

    def was_backed(self, place: int) -> bool:
        """Tell whether anyone approved a place, even someone who has left since."""
        return any(place in own.approves for own in self.attendees.values())

    @property
    def replaceable(self) -> list[int]:
        """The places on the list that nobody suggested or approved."""
        return [o.place for o in self.live if not (o.suggested or self.was_backed(o.place))]

    def backed_by(self, member: int) -> list[Option]:
        return [option for option in self.live if option.place in self.attendees[member].approves]

    @property
    def voters(self) -> list[int]:
        """The members with a vote that counts."""
        return [member for member in self.going if self.backed_by(member)]

    def with_attendee(self, member: int, **changes: Any) -> Self:
        attendee = replace(self.attendees.get(member, Attendee(Standing.GOING)), **changes)
        return replace(self, attendees={**self.attendees, member: attendee})

    def with_status(self, places: Collection[int], status: Status) -> Self:
        options = (replace(o, status=status) if o.place in places else o for o in self.options)
        return replace(self, options=tuple(options))

    def with_option(self, place: int, *, suggested: bool = False) -> Self:
        """Put a place on the list, under the lowest number that is free."""
        others = [option for option in self.options if option.place != place]
        taken = {option.number for option in others if option.status is not Status.REPLACED}
        added = Option(next(n for n in count(1) if n not in taken), place, suggested=suggested)
        return replace(self, options=tuple(sorted([*others, added], key=lambda o: (o.number, o.place))))

    def merging(self, duplicate: int, into: int) -> Self:
        """Merge an option into the place that it duplicates. Its votes follow, and a veto of either holds."""
        old, other = self.option(duplicate), self.option(into)
        assert old
        if other is None or other.status in (Status.REPLACED, Status.MERGED):
            options = [replace(o, place=into) if o is old else o for o in self.options if o is not other]
        else:
            status = Status.STRUCK if old.status is Status.STRUCK else other.status
            changed = {
                duplicate: replace(old, status=Status.MERGED),
                into: replace(other, status=status, suggested=old.suggested or other.suggested),
            }
            options = [changed.get(option.place, option) for option in self.options]
        attendees = {
            member: replace(own, approves=frozenset(into if p == duplicate else p for p in own.approves))
            for member, own in self.attendees.items()
        }
        place = into if self.place == duplicate else self.place
        return replace(self, options=tuple(options), attendees=attendees, place=place)

    def with_final_counts(self) -> Self:
        options = (
            replace(o, votes=None if self.counts_hidden else self.approvals(o.place)) for o in self.options
        )
        return replace(self, options=tuple(options))

    def undecided(self) -> Self:
        """Return it without its winner and its final counts."""
        options = tuple(replace(option, votes=None) for option in self.options)
        attendees = {member: replace(own, expected=None) for member, own in self.attendees.items()}
        return replace(self, place=None, attendees=attendees, options=options)

    def unbooked(self) -> Self:
        attendees = {member: replace(own, booked_for=None) for member, own in self.attendees.items()}
        return replace(self, attendees=attendees)

    def telling(self, news: News, place: int | None = None) -> Self:
        return replace(self, notices=(*self.notices, Notice(news, place=place)))
