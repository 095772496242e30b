"""Why a place is on a list. A public card shows it, so it tells only what the member told the bot."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np
from numpy.typing import ArrayLike

from core.diner import LIKED
from core.places.catalog import Catalog
from core.ranking.scorers import Scorer
from core.ratings.arrays import Ints, Pairs, floats
from core.ratings.forecaster import table
from core.ratings.people import Party
from core.ratings.taste import Reading, Taste

_PERSONAL, _GENERAL = ("friends", "cuisine", "chain", "similar", "nearby", "price"), ("quality", "popularity")
_NOTICEABLE = 0.05  # of the score, which is in stars or in log odds
_USUAL_PLACES = 100
_NEARBY_KM = 2.0
_POPULAR = 3  # ratings


class Why(StrEnum):
    FRIENDS = "friends"  # `count` of their friends gave it 4 stars or more
    CUISINE = "cuisine"  # they like `cuisine`: they said so, or their ratings do
    CHAIN = "chain"  # they liked `place`, another branch
    SIMILAR = "similar"  # they liked `place`, and those who go there come here too
    NEARBY = "nearby"  # it is near `place`, which they liked
    PRICE = "price"  # they rate places at this price well
    WELL_RATED = "well rated"  # `count` diners, most of those who rated it, gave it 4 stars or more
    POPULAR = "popular"  # `count` diners have rated it
    GEM = "gem"  # a high forecast, though only `count` diners (perhaps none) have rated it
    HUNCH = "hunch"  # nothing that a card may show speaks for it


@dataclass(frozen=True)
class Reason:
    kind: Why
    cuisine: str | None = None
    place: int | None = None
    count: int | None = None


def explain(scorer: Scorer, reading: Reading, listed: Ints, among: Ints, catalog: Catalog) -> list[Reason]:
    """For one diner. What a subject adds is how far the score falls when its columns take their usual values.

    The reason is the subject that adds most, with those that are particular to the diner going first.
    """
    usual = among[:: -(-len(among) // _USUAL_PLACES)]
    columns = scorer.columns(reading, Pairs.of_one(0, np.append(listed, usual)))
    features, others = np.split(table(columns), [len(listed)])
    subjects = np.array([name.partition(".")[0] for name in columns])
    asked = [*_PERSONAL, *_GENERAL]
    altered = [np.where(subjects == subject, others.mean(axis=0), features) for subject in asked]
    full, *without = scorer.score(np.vstack([features, *altered])).reshape(len(asked) + 1, -1)

    facts, reasons = _Facts(scorer.taste, reading.party, catalog), []
    for place, gains in zip(listed, (full - np.array(without)).T, strict=True):
        moved = sorted(zip(asked, gains, strict=True), key=lambda moved: (moved[0] in _GENERAL, -moved[1]))
        found = (getattr(facts, subject)(place) for subject, gain in moved if gain >= _NOTICEABLE)
        reasons.append(next(filter(None, found), Reason(Why.HUNCH)))
    return reasons


class _Facts:
    """For each subject, a statement about a place that is true, if there is one."""

    def __init__(self, taste: Taste, party: Party, catalog: Catalog) -> None:
        self._traits, self._side, self._party, self._catalog = taste.traits, taste.side, party, catalog
        self._rated, self._stars = party.own.stars.columns, party.own.stars.values
        self._liked = self._rated[self._stars >= LIKED]

    def friends(self, place: int) -> Reason | None:
        theirs = self._party.others.stars
        fans = np.count_nonzero((theirs.columns == place) & (theirs.values >= LIKED))
        return Reason(Why.FRIENDS, count=int(fans)) if fans else None

    def cuisine(self, place: int) -> Reason | None:
        cuisines = self._traits.cuisines
        theirs, span = cuisines.take(self._rated), cuisines.span(place)
        votes = np.where(self._stars >= LIKED, 1, -1)[theirs.rows]
        fondness = {
            column: rarity
            * (votes[theirs.columns == column].sum() + 2 * (column in self._party.cuisines.columns))
            for column, rarity in zip(cuisines.columns[span], cuisines.values[span], strict=True)
        }
        best = max(fondness, key=fondness.__getitem__, default=None)
        return (
            None if best is None or fondness[best] <= 0 else Reason(Why.CUISINE, self._traits.names[best][1])
        )

    def chain(self, place: int) -> Reason | None:
        return self._because_of(Why.CHAIN, self._traits.chains[self._liked] == self._traits.chains[place])

    def similar(self, place: int) -> Reason | None:
        neighbours = self._side.neighbours.take(self._liked)
        return self._because_of(
            Why.SIMILAR, neighbours.sums(neighbours.values * (neighbours.columns == place))
        )

    def nearby(self, place: int) -> Reason | None:
        points = self._traits.points
        return self._because_of(
            Why.NEARBY, _NEARBY_KM - np.linalg.norm(points[self._liked] - points[place], axis=1)
        )

    def price(self, place: int) -> Reason | None:
        given = self._stars[self._traits.prices[self._rated] == self._traits.prices[place]]
        return Reason(Why.PRICE) if len(given) > 1 and given.mean() >= LIKED else None

    def quality(self, place: int) -> Reason | None:
        likes, count = self._side.likes[place], self._side.counts[place]
        return Reason(Why.WELL_RATED, count=int(likes)) if likes > count / 2 else None

    def popularity(self, place: int) -> Reason | None:
        count = self._side.counts[place]
        return Reason(Why.POPULAR, count=int(count)) if count >= _POPULAR else None

    def _because_of(self, kind: Why, strengths: ArrayLike) -> Reason | None:
        """Name the liked place with the highest strength, if that is above zero."""
        strengths = np.nan_to_num(floats(strengths))
        if not (strengths > 0).any():
            return None
        return Reason(kind, place=int(self._catalog.ids[self._liked[strengths.argmax()]]))
