"""Signs that a diner would go to a place: a rough score for every place, and finer ones for the best."""

import numpy as np

from core.diner import LIKED
from core.ratings import kernels
from core.ratings.arrays import Floats, Pairs, Sparse, floats, ints, unit
from core.ratings.features import by_kind, likeness
from core.ratings.people import Party
from core.ratings.place_side import PlaceSide
from core.ratings.taste import Columns
from core.ratings.traits import Kind, Traits

REACHES_KM = (0.4, 2.0, 8.0)
_COARSE, _MIDDLE = 8, 24  # leading columns of the habits
_TYPICAL_VISITS = 1000
_FRIENDS_SAY = 0.1  # how much all the friends' places count, beside 1 for a long history of one's own
_FAR, _UNSURE = 0.01, 0.25  # how near a history counts as, if it lies elsewhere, or if there is none


class Visits:
    def __init__(self, traits: Traits, side: PlaceSide) -> None:
        self._traits, self._side = traits, side
        self._everywhere = np.arange(len(traits), dtype=np.int32)
        self._located = floats(np.isfinite(traits.points[:, 0]))
        self._bustle = {reach: self._share_of_visits_around(reach) for reach in REACHES_KM}
        self._coarse, self._middle = (unit(side.habits[:, :width]) for width in (_COARSE, _MIDDLE))

        own = traits.of_places
        visits = np.bincount(own.columns, own.values * side.counts[own.rows], len(traits.columns))
        self._telling_traits = own.holding(
            own.values / np.sqrt(visits / (side.counts.sum() + 1) + 0.002)[own.columns]
        )
        """Weighted so that having a rarely visited trait in common counts for more."""

    def rough(self, party: Party) -> Floats:
        """Diners × places: about the log odds of a liked visit. It only has to find candidates."""
        traits, side, width = self._traits, self._side, len(self._traits)
        shares, friends = party.own.stars.shares(), _friends_places(party, width)
        history = shares.matrix(width)
        habits = unit((history + _FRIENDS_SAY * friends.matrix(width)) @ side.habits)
        scores = floats(3 * habits @ side.habits.T)
        scores += np.log1p(floats(side.likes))

        together = Sparse.of(history @ side.neighbours.matrix(width))
        scores[together.pairs] += 1.2 * np.log1p(100 * together.values)
        scores[friends.pairs] += 0.6 * np.log1p(300 * friends.values)
        cuisines = traits.cuisines.matrix(len(traits.columns))
        fancies = Sparse.of(3 * history @ cuisines + party.cuisines.matrix(len(traits.columns)))
        kernels.add_product(fancies, traits.places_by_cuisine, scores)
        if self._located.any():
            everywhere = Pairs.of_one(0, self._everywhere)
            for diner, row in enumerate(scores):
                row += self._nearness(shares.take(ints([diner])), REACHES_KM[-1], everywhere)
        return scores

    def describe(self, party: Party, pairs: Pairs) -> Columns:
        """Columns about a "circle" say where friends go in general, which is no reason to put on a card."""
        traits, side, own, width = self._traits, self._side, party.own.stars, len(self._traits)
        shares, friends = own.shares(), _friends_places(party, width)
        lift, friends_lift = (
            np.log(kernels.overlap(history, self._telling_traits, traits.kinds, len(Kind), pairs) + 0.1)
            for history in (shares, friends)
        )
        columns = {
            "popularity.likes": np.log1p(floats(side.likes[pairs.places])),
            "similar.liked together": np.log(
                kernels.product(_liked(own), side.neighbours, width, pairs) + 0.01
            ),
            "similar.leads back": np.log(kernels.matches(shares, side.neighbours, width, pairs) + 0.001),
            "similar.coarse habits": likeness(shares, self._coarse, pairs),
            "similar.middle habits": likeness(shares, self._middle, pairs),
            "similar.audience": likeness(shares, side.audiences, pairs),
            "cuisine.likeness": np.sqrt(kernels.overlap(shares, traits.cuisines, traits.kinds, 1, pairs)[0]),
            **by_kind("lift", lift),
            "friends.liked": np.log1p(
                kernels.product(party.friends, _liked(party.others.stars), width, pairs)
            ),
            "circle.habits": likeness(friends, side.habits, pairs),
            "circle.audience": likeness(friends, side.audiences, pairs),
            "circle.coarse habits": likeness(friends, self._coarse, pairs),
            "circle.nearness": self._nearness(friends, REACHES_KM[-1], pairs),
            **{
                f"circle.{kind.name}": friends_lift[kind] for kind in (Kind.CUISINE, Kind.DISTRICT, Kind.CITY)
            },
        }
        for reach in REACHES_KM:
            columns[f"nearby.within {reach} km"] = self._nearness(shares, reach, pairs)
            columns[f"other.bustle within {reach} km"] = np.log(self._bustle[reach][pairs.places])
        return columns

    def _nearness(self, shares: Sparse, reach_km: float, pairs: Pairs) -> Floats:
        """How much more of a history than of everyone's lies around the place: a log ratio, 0 if unknown."""
        unknown = np.maximum(1 - shares.sums(shares.values * self._located[shares.columns]), 0)
        ratio = kernels.closeness(shares, self._traits.points, reach_km, pairs)
        ratio /= self._bustle[reach_km].take(pairs.places)
        ratio += (_FAR + _UNSURE * unknown).take(pairs.diners)
        return np.where(np.isnan(ratio), 0, np.log(ratio / (_FAR + _UNSURE)))

    def _share_of_visits_around(self, reach_km: float) -> Floats:
        """For each place, from an even sample of the visits. It is never zero."""
        visits, total = np.cumsum(self._side.counts), int(self._side.counts.sum())
        sample = visits.searchsorted(np.arange(0, total, total // _TYPICAL_VISITS + 1), "right")
        typical = Sparse.of_lengths([len(sample)], sample).shares()
        around = kernels.closeness(typical, self._traits.points, reach_km, Pairs.of_one(0, self._everywhere))
        return floats(np.nan_to_num(around, nan=reach_km / 100) + reach_km / 1000)


def _liked(stars: Sparse) -> Sparse:
    return stars.holding(stars.values >= LIKED)


def _friends_places(party: Party, width: int) -> Sparse:
    """Diners × places: where their friends go, adding up to a little under 1. A busy friend tells less."""
    theirs, friends = party.others.stars, party.friends
    trust = 1 / np.sqrt(theirs.lengths[friends.columns] + 1)
    friends = friends.holding(trust / (friends.sums(trust) + 0.1)[friends.rows])
    return Sparse.of(friends.matrix(theirs.height) @ theirs.shares().matrix(width))
