"""Choose a place for a group, fairly over time: average without misery, weighted to whoever has lost out."""

from collections import defaultdict
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass
from enum import IntEnum
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from core.diner import LIKED, Diner
from core.food.chains import CHAIN, chain_of
from core.places.catalog import Catalog, PlaceIds
from core.places.place import Place
from core.ranking.diversity import FOR_GROUP, FOR_REQUEST, Quota, diversify
from core.ranking.recommender import Recommender
from core.ranking.terms import Terms, log_terms
from core.ranking.weights import (
    BALLOT_DECAY,
    BEST_FORECAST_SHARE,
    MAX_ATTENDEE_WEIGHT,
    MISERY_STARS,
    MOST_OFFERED_AGAIN,
    OWED_DECAY,
    OWED_SCALE,
    RATING_SHARE,
    Weight,
)

LISTS_REMEMBERED = 14


class Outcome(IntEnum):
    """How a place fared on a shortlist."""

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
        positions = {place.id: position for position, place in enumerate(places)}
        serving = defaultdict(list)
        for position, place in enumerate(places):
            for cuisine in place.cuisines:
                serving[cuisine].append(position)
        given = np.full((len(diners), len(places)), np.nan)
        liking = np.zeros(given.shape, np.bool_)
        for row, diner in enumerate(diners):
            rated = [place for place in diner.ratings if place in positions]
            given[row, [positions[place] for place in rated]] = [diner.ratings[place] for place in rated]
            liking[row, [at for cuisine in diner.liked_cuisines for at in serving[cuisine]]] = True
        return cls(given, liking, np.asarray(wanted, np.bool_), lists)

    @property
    def untried(self) -> NDArray[np.bool_]:
        return np.asarray(np.isnan(self.given).all(axis=0))

    @property
    def favourite(self) -> NDArray[np.bool_]:
        """Which places are liked, on average, by the attendees who rated them."""
        return np.asarray(
            np.nansum(self.given, axis=0) >= LIKED * np.maximum(np.isfinite(self.given).sum(0), 1)
        )


def expected_stars(
    recommender: Recommender, diners: Sequence[Diner], places: PlaceIds
) -> NDArray[np.float64]:
    """Forecast a row for each attendee. Their own rating stands only if it is under `MISERY_STARS`.

    Other ratings count through the forecast, which tells the next meal better than the last meal does.
    """
    stars = np.empty((len(diners), len(places)))
    for row, diner, found in zip(
        stars, diners, recommender.forecast_many(diners, [places] * len(diners)), strict=True
    ):
        row[:] = found.stars
        for place, given in diner.ratings.items():
            if given < MISERY_STARS:
                row[places == place] = given
    return stars


def weights(histories: Sequence[Sequence[Outing]]) -> NDArray[np.float64]:
    """Tell how much each attendee counts, from 1 to `MAX_ATTENDEE_WEIGHT`, by their outings, oldest first.

    weight ∝ exp(owed / `OWED_SCALE`), where owed is their loss in stars beyond the attendees' mean.
    """
    lost, outings = np.reshape([_decayed_totals(history) for history in histories], (-1, 2)).T
    # Everyone gives up something at every meal. Only what is beyond the usual is owed, so coming more
    # often earns nothing, and a newcomer starts level.
    owed = lost - outings * lost.sum() / (outings.sum() or 1)
    bound = np.log(MAX_ATTENDEE_WEIGHT) / 2
    log_weights = np.clip(owed / OWED_SCALE, -bound, bound)
    return np.asarray(np.exp(log_weights - log_weights.min(initial=bound)))


def _decayed_totals(history: Sequence[Outing]) -> tuple[float, float]:
    """Add up the stars lost and the outings, the older counting for less."""
    decay = OWED_DECAY ** np.arange(len(history))[::-1]
    lost = [
        BEST_FORECAST_SHARE * outing.best + (1 - BEST_FORECAST_SHARE) * 5 - outing.got for outing in history
    ]
    return float(decay @ lost), float(decay.sum())


def taste(stars: ArrayLike, weights: ArrayLike) -> Terms:
    """Give the terms for a group's taste, from a row of `stars` for each attendee."""
    stars = np.asarray(stars, np.float64)
    average = np.average(stars, axis=0, weights=np.asarray(weights))
    return Terms.of(forecast=average) + Weight.MISERY(stars.min(axis=0) < MISERY_STARS)


def shortlist(
    catalog: Catalog,
    ids: PlaceIds,
    stars: ArrayLike,
    weights: ArrayLike,
    size: int,
    *,
    boost: Terms | None = None,
    history: History | None = None,
    listed: Sequence[Place] = (),
    quotas: Sequence[Quota] = (),
    mixed: bool = True,
) -> list[int]:
    """Choose the positions in `ids` of up to `size` places, best first, with one branch of any chain.

    `stars` has a row for each attendee, and the places in `listed` are on the list already. A `mixed` list
    makes room for a favourite, a wanted place and new ones, which would dilute a request for some food.
    """
    rows = catalog.rows(ids)
    chains = catalog.column(CHAIN)[rows]
    terms = taste(stars, weights) + (boost or Terms())
    if history:
        terms += Weight.IGNORED_BEFORE(_times(chains, history.lists, Outcome.IGNORED))
        terms += Weight.BACKED_BEFORE(_times(chains, history.lists, Outcome.BACKED))
    if history and mixed:
        terms += Weight.STATED_CUISINE(np.average(history.liking, axis=0, weights=np.asarray(weights)))
    covered = [Weight.OVER_QUOTA(list(map(quota.covers, catalog.at(rows)))) for quota in quotas]
    chosen: list[int] = []
    for _ in range(min(size, len(set(chains) - set(map(chain_of, listed))))):
        above = [*listed, *catalog.at(rows[chosen])]
        slot = terms + _mix(history, chains, chosen, first=not above) if history and mixed else terms
        for quota, over in zip(quotas, covered, strict=True):
            if sum(map(quota.covers, above)) >= quota.most:
                slot += over
        best, variety = diversify(
            catalog, rows, slot.total(len(rows)), 1, FOR_GROUP if mixed else FOR_REQUEST, above
        )
        log_terms(catalog.at(rows[best]), slot[best] + variety)
        chosen += best.tolist()
    return chosen


def _mix(history: History, chains: NDArray[np.object_], chosen: list[int], *, first: bool) -> Terms:
    """Give the terms that mix old places with new ones, for the slot after those `chosen`."""
    earlier = set[str]().union(*history.lists)
    offered = np.array([chain in earlier for chain in chains])
    terms = Weight.OFFERED_AGAIN(offered & (offered[chosen].sum() >= MOST_OFFERED_AGAIN))
    if first:
        return terms
    roles = np.array([history.favourite, history.wanted, history.untried & ~offered])
    unfilled = ~roles[:, chosen].any(axis=1)
    terms += Weight.FIRST_OF_ROLE(roles[unfilled].any(axis=0))
    return terms + Weight.UNJUDGED_BEFORE(_times(chains, history.lists[:1], Outcome.UNJUDGED))


def _times(chains: NDArray[np.object_], lists: Lists, outcome: Outcome) -> list[float]:
    """Count the lists on which each chain had this outcome, the older counting for less."""
    times: dict[str, float] = defaultdict(float)
    for age, outcomes in enumerate(lists):
        for chain in outcomes:
            times[chain] += BALLOT_DECAY**age * (outcomes[chain] is outcome)
    return [times[chain] for chain in chains]


def on_cooldown(lists: Lists) -> set[str]:
    """Give the chains that miss the next list: ignored on the last one, or with no vote on the last two."""
    padded: Lists = [*lists, {}, {}]
    last, before = padded[:2]
    return {
        name
        for name, outcome in last.items()
        if outcome is Outcome.IGNORED or max(outcome, before.get(name, Outcome.BACKED)) < Outcome.BACKED
    }


def winner(approvals: Sequence[Set[int]], weights: ArrayLike, order: Sequence[int]) -> int:
    """Give the position that most attendees approve. Vetoed places are already off it.

    Every vote counts the same. A tie goes to the place whose backers weigh most, and then by `order`.
    """

    def support(option: int) -> tuple[int, float]:
        backers = np.array([option in approved for approved in approvals], np.bool_)
        return int(backers.sum()), round(float(np.asarray(weights)[backers].sum()), 9)

    return max(order, key=support)
