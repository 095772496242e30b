"""A true reason for each place on a list, which differs from its neighbours' where the facts allow."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum

import numpy as np
from numpy.typing import ArrayLike

from core.arrays import Floats, Ints, floats
from core.diner import DISLIKED, LIKED
from core.places.catalog import Catalog
from core.ratings.diners import DinerBatch
from core.ratings.linear import LinearModel


class ExplanationKind(StrEnum):
    FRIENDS = "friends"  # `count` of their friends, most of those who rated it, gave it 4 stars or more
    CHAIN = "chain"  # they liked `place`, another branch
    CUISINE = "cuisine"  # they like `cuisine`: they liked `place`, which serves it, or else they said so
    SIMILAR = "similar"  # they liked `place`, and those who go there come here too
    AVERAGE = "average"  # its published average is above its source's usual one
    WELL_RATED = "well rated"  # `count` diners, most of those who rated it, gave it 4 stars or more
    NEARBY = "nearby"  # it is a short walk from `place`, which they liked
    POPULAR = "popular"  # `count` diners have rated it
    GEM = "gem"  # a high forecast, though only `count` diners (perhaps none) have rated it
    HUNCH = "hunch"  # nothing that a card may show speaks for it


@dataclass(frozen=True)
class Explanation:
    kind: ExplanationKind
    cuisine: str | None = None
    place: int | None = None
    """One that the member rated. Only a card that may show their ratings names it."""
    stars: float | None = None
    """What they gave `place`."""
    count: int | None = None


# All set by hand. The reason with the least cost is given.
_COSTS = {
    ExplanationKind.FRIENDS: 0,
    ExplanationKind.CHAIN: 0,
    ExplanationKind.CUISINE: 3,
    ExplanationKind.SIMILAR: 3.2,
    ExplanationKind.AVERAGE: 4.4,
    ExplanationKind.WELL_RATED: 4.6,
    ExplanationKind.NEARBY: 5.5,
    ExplanationKind.POPULAR: 7,
}
_RECENT = 4  # entries; each of them with a reason of the same kind adds 1 to its cost
_STATED_VOTES = 2  # liked ratings that a stated liking is worth
_CLOSEST_NEIGHBOURS, _MIN_VISITORS = 20, 10  # with fewer visitors, one in common makes a neighbour
_WALK_KM = 0.4
_GOOD_AVERAGE = 0.1  # stars above the source's level
_MIN_RATINGS = 3  # to speak of what diners think


def explain(model: LinearModel, batch: DinerBatch, listed: Ints, catalog: Catalog) -> list[Explanation]:
    """For a batch of one diner. A reason depends only on those before it, so a longer list keeps them."""
    facts = _Facts(model, batch, catalog)
    reasons: list[Explanation] = []
    for place in listed.tolist():
        recent = reasons[-_RECENT:]
        repeats = Counter(reason.kind for reason in recent)
        costs = {reason: _COSTS[reason.kind] + repeats[reason.kind] for reason in facts.about(place, recent)}
        reasons.append(min(costs, key=costs.__getitem__, default=Explanation(ExplanationKind.HUNCH)))
    return reasons


def by_friends(given: Sequence[float]) -> Explanation | None:
    """Return the reason that friends' stars for a place give, if most of them liked it."""
    fans = sum(stars >= LIKED for stars in given)
    return Explanation(ExplanationKind.FRIENDS, count=fans) if fans > len(given) / 2 else None


class _Facts:
    def __init__(self, model: LinearModel, batch: DinerBatch, catalog: Catalog) -> None:
        self._attributes, self._place_model = model.attributes, model.place_model
        self._batch, self._catalog = batch, catalog
        rated, stars = batch.own.stars.indices, batch.own.stars.data
        self._liked, self._liked_stars = rated[stars >= LIKED], stars[stars >= LIKED]
        self._liked_cuisines = model.attributes.cuisines.take(self._liked)
        self._liked_neighbours = model.place_model.item_neighbours.take(self._liked)

        tried, n_attributes = model.attributes.cuisines.take(rated), model.attributes.width
        votes = (stars >= LIKED) * 1.0 - (stars <= DISLIKED)
        self._cuisine_votes = floats(np.bincount(tried.indices, votes[tried.rows], n_attributes))
        self._cuisine_votes[batch.liked_cuisines.indices] += _STATED_VOTES

    def about(self, place: int, recent: Sequence[Explanation]) -> Iterator[Explanation]:
        """All that is true of the place and speaks for it."""
        attributes, model = self._attributes, self._place_model
        theirs = self._batch.of_friends.stars
        if liked := by_friends(theirs.data[theirs.indices == place].tolist()):
            yield liked

        same_chain = attributes.chains[self._liked] == attributes.chains[place]
        yield from self._naming(ExplanationKind.CHAIN, same_chain, recent)
        yield from self._cuisine(place, recent)
        yield from self._naming(ExplanationKind.SIMILAR, self._shared_visitors(place), recent)
        distances = np.linalg.norm(attributes.points[self._liked] - attributes.points[place], axis=1)
        yield from self._naming(ExplanationKind.NEARBY, np.nan_to_num(_WALK_KM - distances), recent)

        likes, count = int(model.likes[place]), int(model.counts[place])
        if (
            attributes.averages.centred[place] >= _GOOD_AVERAGE
            and attributes.averages.counts[place] >= _MIN_RATINGS
        ):
            yield Explanation(ExplanationKind.AVERAGE)
        if likes >= _MIN_RATINGS and likes > count / 2:
            yield Explanation(ExplanationKind.WELL_RATED, count=likes)
        if count >= _MIN_VISITORS:
            yield Explanation(ExplanationKind.POPULAR, count=count)

    def _cuisine(self, place: int, recent: Sequence[Explanation]) -> Iterator[Explanation]:
        """Of the place's cuisines, the one that they favour most. A rare one counts for more."""
        cuisines, liked = self._attributes.cuisines, self._liked_cuisines
        columns = cuisines.indices[cuisines.span(place)]
        favour = self._cuisine_votes[columns] * cuisines.data[cuisines.span(place)]
        if (favour > 0).any():
            column = columns[favour.argmax()]
            cuisine, serving = (
                self._attributes.cuisine_names[column],
                liked.sums(liked.data * (liked.indices == column)),
            )
            named = self._naming(ExplanationKind.CUISINE, serving, recent, cuisine)
            yield next(named, Explanation(ExplanationKind.CUISINE, cuisine))

    def _shared_visitors(self, place: int) -> Floats:
        """Its similarity to each liked place that has it among its closest neighbours."""
        neighbours, counts = self._liked_neighbours, self._place_model.counts
        closest = np.arange(len(neighbours.data)) - neighbours.indptr[neighbours.rows] < _CLOSEST_NEIGHBOURS
        similarity = neighbours.sums(neighbours.data * closest * (neighbours.indices == place))
        return floats(similarity * (np.minimum(counts[self._liked], counts[place]) >= _MIN_VISITORS))

    def _naming(
        self,
        kind: ExplanationKind,
        strengths: ArrayLike,
        recent: Sequence[Explanation],
        cuisine: str | None = None,
    ) -> Iterator[Explanation]:
        """Of liked places with a strength above zero: one not just named, then by stars, then strength."""
        strengths = floats(strengths)
        fitting = np.flatnonzero(strengths > 0)
        if len(fitting):
            ids, stars = self._catalog.ids[self._liked[fitting]], self._liked_stars[fitting]
            fresh = ~np.isin(ids, [reason.place for reason in recent if reason.place is not None])
            best = np.lexsort((strengths[fitting], stars, fresh))[-1]
            yield Explanation(kind, cuisine, int(ids[best]), float(stars[best]))
