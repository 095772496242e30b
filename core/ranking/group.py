"""Choose a place for a group, fairly over time: average without misery, weighted to whoever has lost out."""

from collections import defaultdict
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass
from enum import IntEnum
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from core.diner import LIKED, Diner
from core.food.chains import chain_of
from core.food.profile import profile_of
from core.food.taxonomy import kinds_of
from core.places.catalog import PlaceIds
from core.places.place import Place
from core.ranking.recommender import Recommender

# Chosen by simulation in invented towns: `python -m benchmarks.fairness --seed 100`.
MISERY = 2.5  # stars; a place forecast under this for anyone comes after all the others
MAX_WEIGHT = 6.0  # nobody counts for more than this many of anyone else
WEIGHT_SCALE = 2.0  # stars owed that multiply a weight by e
DECAY = 0.99  # how much of a shortfall is still owed one outing later
BEST_FORECAST_SHARE = 0.4  # of "their best place"; the rest is 5 stars, as best forecasts vary too much
RATING_SHARE = 0.5  # of what they got; the rest is the forecast, as one meal is partly luck
CUISINE_PENALTY = 0.2  # stars that a place gives up for each one of its cuisine already on the list
LIKING_BONUS = 0.3  # stars, for a cuisine that an attendee says they like, beyond its part in their forecast

# In stars, and set by hand.
ROLE_BONUS = 0.6  # for a list's first favourite, its first wanted place and its first new one
THIRD_PENALTY = 1.0  # for a third place of one cuisine: on a small budget, all five would be kebab shops
IGNORED_COOLDOWN, BACKED_COOLDOWN = 1.0, 0.1  # for having been on the last list, with no vote and with one
COOLDOWN_DECAY = 0.8  # how much of that is left one list later
MOST_REPEATS, REPEAT_PENALTY = 2, 3.0  # for each further place that an earlier list had
LISTS_REMEMBERED = 14


class Outcome(IntEnum):
    """Of a place on a shortlist."""

    IGNORED = 0  # it got no vote while others did, or it was struck, redrawn or called off without one
    UNJUDGED = 1  # nobody voted at all
    BACKED = 2
    WON = 3  # it is left out as a recent outing


Lists = Sequence[Mapping[str, Outcome]]
"""Earlier shortlists by chain, the newest first."""


@dataclass(frozen=True)
class Outing:
    """How one past pick went for one attendee."""

    best: float
    """Their best forecast among the places that the group could have chosen."""
    expected: float
    """Their forecast for the chosen place."""
    given: float | None = None
    """Their rating of it."""

    @property
    def got(self) -> float:
        return self.expected + (0 if self.given is None else RATING_SHARE * (self.given - self.expected))


@dataclass(frozen=True)
class History:
    """What the attendees have had to do with the candidates."""

    given: NDArray[np.float64]
    """Their own stars, as attendees × places. NaN where there are none."""
    liking: NDArray[np.bool_]
    """Attendees × places: whether it has a cuisine that they say they like."""
    wanted: NDArray[np.bool_]
    """Which places are on someone's want-to-try list."""
    lists: Lists

    @classmethod
    def of(cls, diners: Sequence[Diner], places: Sequence[Place], wanted: ArrayLike, lists: Lists) -> Self:
        given = [[diner.ratings.get(place.id, np.nan) for place in places] for diner in diners]
        liking = [[not diner.liked_cuisines.isdisjoint(p.cuisines) for p in places] for diner in diners]
        return cls(np.array(given), np.array(liking, np.bool_), np.asarray(wanted, np.bool_), lists)

    @property
    def untried(self) -> NDArray[np.bool_]:
        return np.asarray(np.isnan(self.given).all(axis=0))

    @property
    def favourite(self) -> NDArray[np.bool_]:
        """Rated, and liked on average by those who did."""
        return np.asarray(
            np.nansum(self.given, axis=0) >= LIKED * np.maximum(np.isfinite(self.given).sum(0), 1)
        )


def expected_stars(
    recommender: Recommender, diners: Sequence[Diner], places: PlaceIds
) -> NDArray[np.float64]:
    """A row of forecasts for each attendee, except that their own rating stands if it is under `MISERY`.

    Other ratings count through the forecast, which tells the next meal better than the last meal does.
    """
    stars = np.empty((len(diners), len(places)))
    for row, diner, found in zip(
        stars, diners, recommender.forecast_many(diners, [places] * len(diners)), strict=True
    ):
        row[:] = found.stars
        for place, given in diner.ratings.items():
            if given < MISERY:
                row[places == place] = given
    return stars


def weights(histories: Sequence[Sequence[Outing]]) -> NDArray[np.float64]:
    """How much each attendee counts, from 1 to `MAX_WEIGHT`, given their outings, oldest first.

    weight ∝ exp(owed / `WEIGHT_SCALE`), where owed is their loss in stars beyond the attendees' mean.
    """
    lost, outings = np.reshape([_decayed_totals(history) for history in histories], (-1, 2)).T
    # Everyone gives up something at every meal. Only what is beyond the usual is owed, so coming more
    # often earns nothing, and a newcomer starts level.
    owed = lost - outings * lost.sum() / (outings.sum() or 1)
    bound = np.log(MAX_WEIGHT) / 2
    log_weights = np.clip(owed / WEIGHT_SCALE, -bound, bound)
    return np.asarray(np.exp(log_weights - log_weights.min(initial=bound)))


def _decayed_totals(history: Sequence[Outing]) -> tuple[float, float]:
    """The stars lost and the outings, the older counting for less."""
    decay = DECAY ** np.arange(len(history))[::-1]
    lost = [
        BEST_FORECAST_SHARE * outing.best + (1 - BEST_FORECAST_SHARE) * 5 - outing.got for outing in history
    ]
    return float(decay @ lost), float(decay.sum())


def merit(stars: ArrayLike, weights: ArrayLike) -> NDArray[np.float64]:
    """Each place's weighted average. One under `MISERY` for anyone comes after all the others."""
    stars = np.asarray(stars, np.float64)
    average = np.average(stars, axis=0, weights=np.asarray(weights))
    return np.asarray(average - 5 * (stars.min(axis=0) < MISERY))


def shortlist(
    stars: ArrayLike,
    weights: ArrayLike,
    places: Sequence[Place],
    size: int,
    *,
    boost: ArrayLike = 0,
    history: History | None = None,
    listed: Sequence[Place] = (),
    mixed: bool = True,
) -> list[int]:
    """The positions of up to `size` varied places, best first. `stars` has a row for each attendee.

    `boost` is in stars. The places in `listed` are on the list already. A `mixed` list makes room for a
    favourite, a wanted place and new ones, which would only dilute the answer to a request for some food.
    """
    if not len(places):
        return []
    chains = np.array([chain_of(place) for place in places])
    scores = merit(stars, weights) + np.asarray(boost)
    kinds = list(map(_kinds, places))
    roles = []
    offered = unjudged = np.zeros(len(places), np.bool_)
    if history:
        cooldowns = cooldown(history.lists)
        scores -= [cooldowns.get(name, 0) for name in chains]
        silent = [
            name
            for last in history.lists[:1]
            for name, outcome in last.items()
            if outcome is Outcome.UNJUDGED
        ]
        if mixed:
            scores += LIKING_BONUS * np.average(history.liking, axis=0, weights=np.asarray(weights))
            unjudged = np.isin(chains, silent)
            offered = np.isin(chains, list(cooldowns))
            roles = [history.favourite, history.wanted, ~offered & history.untried]

    def alike(other: Place) -> NDArray[np.bool_]:
        theirs = _kinds(other)
        return np.array([not own.isdisjoint(theirs) for own in kinds])

    alikes = np.sum([np.zeros(len(places)), *map(alike, listed)], axis=0)
    chosen: list[int] = []
    while len(chosen) < size and np.isfinite(scores).any():
        values = scores - REPEAT_PENALTY * offered * (offered[chosen].sum() >= MOST_REPEATS)
        values -= CUISINE_PENALTY * alikes + THIRD_PENALTY * (mixed & (alikes >= 2))
        if chosen or listed:
            values -= (
                REPEAT_PENALTY * unjudged
            )  # of a list with no vote at all, only the best comes straight back
            values += ROLE_BONUS * np.any([role for role in roles if not role[chosen].any()], axis=0)
        chosen.append(int(values.argmax()))
        scores[chains == chains[chosen[-1]]] = -np.inf
        alikes += alike(places[chosen[-1]])
    return chosen


def _kinds(place: Place) -> frozenset[str]:
    """Its cuisines and their kinds, by its listing or its name."""
    return frozenset[str]().union(*map(kinds_of, (*place.cuisines, *profile_of(place).named)))


def cooldown(lists: Lists) -> dict[str, float]:
    """The stars that each chain gives up for having been on these lists."""
    cost = {
        Outcome.BACKED: BACKED_COOLDOWN,
        Outcome.IGNORED: IGNORED_COOLDOWN,
        Outcome.UNJUDGED: 0,
        Outcome.WON: 0,
    }
    stars: dict[str, float] = defaultdict(float)
    for age, offered in enumerate(lists):
        for name, outcome in offered.items():
            stars[name] += cost[outcome] * COOLDOWN_DECAY**age
    return stars


def on_cooldown(lists: Lists) -> set[str]:
    """The chains that miss the next list: ignored on the last one, or with no vote on the last two."""
    padded: Lists = [*lists, {}, {}]
    last, before = padded[:2]
    return {
        name
        for name, outcome in last.items()
        if outcome is Outcome.IGNORED or max(outcome, before.get(name, Outcome.BACKED)) < Outcome.BACKED
    }


def winner(approvals: Sequence[Set[int]], weights: ArrayLike, order: Sequence[int]) -> int:
    """The position on the shortlist that most attendees approve. Vetoed places are already off it.

    Every vote counts the same. A tie goes to the place whose backers weigh most, and then by `order`.
    """

    def support(option: int) -> tuple[int, float]:
        backers = np.array([option in approved for approved in approvals], np.bool_)
        return int(backers.sum()), round(float(np.asarray(weights)[backers].sum()), 9)

    return max(order, key=support)
