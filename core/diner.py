"""A person: as the forecasts see them, and what they have told the bot."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date, datetime

from core.places.landmarks import Landmark
from core.places.place import Diet

Ratings = Mapping[int, float]
"""Stars by place id."""

LIKED, DISLIKED = 4.0, 3.0  # stars, or more; or fewer


@dataclass(frozen=True)
class Diner:
    """All that shapes one person's forecasts at the moment of asking. `Diner()` is a newcomer."""

    ratings: Ratings = field(default_factory=dict)
    """What they told the bot, oldest first."""

    friends: tuple[Ratings, ...] = ()
    """What each of their accepted friends told the bot."""

    alias: str | None = None
    """The corpus diner ("source:id") whose ratings and friends count as well. They are never shown."""

    liked_cuisines: frozenset[str] = frozenset()

    notes: Mapping[int, str] = field(default_factory=dict)
    """Their last note on each place, oldest first. They shape their own results, and nothing else."""

    rated_on: Mapping[int, date] = field(default_factory=dict)
    """The day of each rating, by place id. Only training is given them."""


@dataclass(frozen=True)
class Preferences:
    diets: frozenset[Diet] = frozenset()
    budget: int | None = None  # the highest price, 1 to 4
    cuisines: frozenset[str] = frozenset()
    within_km: float | None = None  # of their home, or else of the server's centre
    home: Landmark | None = None
    allergies: str | None = None  # in their own words: a reminder to ask the restaurant, and never a filter
    blocked_chains: frozenset[str] = frozenset()
    blocked_cuisines: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Friends:
    accepted: frozenset[int]
    asked: frozenset[int]  # by the member, with no answer yet
    asking: frozenset[int]  # waiting for the member's answer


@dataclass(frozen=True)
class Rating:
    """What a member said of one visit. That of their latest visit is their rating of the place."""

    place: int
    stars: float
    rated_at: datetime
    """When they ate."""
    note: str | None = None
    public_in: int | None = None
    """The server in whose channel the stars were typed."""
    dated: bool = True
    """False if they told of a place that they know and of no day, so that `rated_at` dates no meal."""
    given_at: datetime | None = None
    """When they told the bot, if that was not when they ate."""
    pick: int | None = None
    """The pick that led to the meal."""


@dataclass(frozen=True)
class MealDay:
    """When a member says that they went."""

    date: date
    exact: bool = True
    """False for "last week", whose date only orders their visits."""


@dataclass(frozen=True)
class Visit:
    rating: Rating
    company: tuple[int, ...] = ()
    """The others who came, if a pick led to the meal."""


@dataclass(frozen=True)
class Tip:
    """A line about a place for its writer's friends."""

    member: int
    place: int
    words: str
    written_at: datetime
    server: int | None = None
    """Where it was written, and the only server that shows it. None for a direct message."""
    public_in: int | None = None
    """That server again, if it was typed in a channel."""
