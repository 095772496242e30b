"""Signs that a diner would go to a place: a rough score for every place, and finer ones for the best of them."""

from functools import cached_property

import numpy as np

from core.diner import LIKED
from core.ratings import kernels
from core.ratings.arrays import Floats, Pairs, Sparse, floats, unit
from core.ratings.features import by_kind, likeness
from core.ratings.people import Party
from core.ratings.place_side import PlaceSide
from core.ratings.taste import Columns
from core.ratings.traits import Kind, Traits

REACHES_KM = (0.4, 2.0, 8.0)
_COARSE, _MIDDLE = 8, 24  # columns of habits
_TYPICAL_VISITS = 1000

# Each sign's weight in the rough score: the log odds of a liked visit, fitted on held-out ratings.
ROUGH = {
    "likes": 0.8,
    "habits": 2.0,
    "friends' habits": 1.0,
    "together": 0.3,
    "friends": 0.5,
    "cuisine": 0.5,
    "near": 0.5,
}


class Visits:
    def __init__(self, traits: Traits, side: PlaceSide) -> None:
        self._traits, self._side = traits, side

    def rough(self, party: Party) -> Floats:
        """Diners × places."""
        scores = np.zeros((party.own.stars.height, len(self._traits)), np.float32)
        for weight, sign in zip(ROUGH.values(), self._rough_signs(party), strict=True):
            scores += weight * sign
        return scores

    def describe(self, party: Party, pairs: Pairs) -> Columns:
        traits, side, own, friends = (
            self._traits,
            self._side,
            party.own.stars,
            _friends_places(party, len(self._traits)),
        )
        liked, width, shares = own.holding(own.values >= LIKED), len(traits), own.shares()
        friends_liked = party.others.stars.holding(party.others.stars.values >= LIKED)
        lift = kernels.overlap(shares, self._telling_traits, traits.kinds, len(Kind), pairs)
        friends_lift = kernels.overlap(friends, self._telling_traits, traits.kinds, len(Kind), pairs)
        columns = {
            "popularity.likes": np.log1p(floats(side.likes[pairs.places])),
            "similar.liked together": np.log(kernels.product(liked, side.neighbours, width, pairs) + 0.01),
            "similar.links": np.log1p(kernels.product(own.ones(), side.neighbours.ones(), width, pairs)),
            "similar.coarse habits": likeness(shares, self._habits[_COARSE], pairs),
            "similar.middle habits": likeness(shares, self._habits[_MIDDLE], pairs),
            **by_kind("lift", np.log(lift + 0.1)),
            "friends.liked": np.log1p(kernels.product(party.friends, friends_liked, width, pairs)),
            "circle.habits": likeness(friends, side.habits, pairs),
            "circle.coarse habits": likeness(friends, self._habits[_COARSE], pairs),
            "circle.together": np.log(kernels.product(friends, side.neighbours, width, pairs) + 0.001),
            **{
                f"circle.{kind.name}": np.log(friends_lift[kind] + 0.1)
                for kind in (Kind.CUISINE, Kind.DISTRICT, Kind.CITY)
            },
        }
        for reach in REACHES_KM:
            columns[f"nearby.within {reach} km"] = self._nearness(shares, reach, pairs)
            columns[f"other.bustle within {reach} km"] = np.log(self._bustle[reach][pairs.places])
        columns["circle.nearness"] = self._nearness(friends, REACHES_KM[-1], pairs)
        return columns

    def _rough_signs(self, party: Party) -> list[Floats]:
        traits, side, own, width = self._traits, self._side, party.own.stars, len(self._traits)
        shares, friends = own.shares(), _friends_places(party, width)
        cuisines = traits.cuisines.matrix(len(traits.columns))
        fancies = (shares.matrix(width) @ cuisines + party.cuisines.matrix(len(traits.columns)) / 3).toarray()
        everywhere = Pairs.of_rows(np.broadcast_to(np.arange(width, dtype=np.int32), (own.height, width)))
        return [
            np.log1p(floats(side.likes)),
            unit(shares.matrix(width) @ side.habits) @ side.habits.T,
            unit(friends.matrix(width) @ side.habits) @ side.habits.T,
            np.log1p(100 * (shares.matrix(width) @ side.neighbours.matrix(width)).toarray()),
            np.log1p(300 * friends.matrix(width).toarray()),
            (cuisines @ fancies.T).T,
            self._nearness(shares, REACHES_KM[-1], everywhere).reshape(-1, width),
        ]

    def _nearness(self, histories: Sparse, reach_km: float, pairs: Pairs) -> Floats:
        """How much more of a history lies around the place than of everyone's: a log ratio, 0 where unknown."""
        bustle = self._bustle[reach_km][pairs.places]
        near = kernels.closeness(histories, self._traits.points, reach_km, pairs)
        unknown = 1 - histories.sums(histories.values * self._located[histories.columns])
        return np.nan_to_num(np.log(near / bustle + np.maximum(unknown, 0)[pairs.diners] / 4 + 0.01) + 1.35)

    @cached_property
    def _located(self) -> Floats:
        return floats(np.isfinite(self._traits.points[:, 0]))

    @cached_property
    def _bustle(self) -> dict[float, Floats]:
        """The share of everyone's visits that lie around each place, for each reach."""
        visits, width = np.cumsum(self._side.counts), len(self._traits)
        marks = np.linspace(0, visits[-1], _TYPICAL_VISITS, endpoint=False)
        typical = Sparse.of_lengths(
            [len(marks)], visits.searchsorted(marks, "right").clip(max=width - 1)
        ).shares()
        everywhere = Pairs.of_one(0, np.arange(width))
        around = {
            reach: kernels.closeness(typical, self._traits.points, reach, everywhere) for reach in REACHES_KM
        }
        return {
            reach: np.nan_to_num(share, nan=reach / 100) + np.float32(reach / 1000)
            for reach, share in around.items()
        }

    @cached_property
    def _habits(self) -> dict[int, Floats]:
        return {width: unit(self._side.habits[:, :width]) for width in (_COARSE, _MIDDLE)}

    @cached_property
    def _telling_traits(self) -> Sparse:
        """Weighted so that having a rare trait in common counts for more."""
        traits, counts = self._traits.of_places, self._side.counts
        visits = np.bincount(traits.columns, traits.values * counts[traits.rows], len(self._traits.columns))
        return traits.holding(traits.values / np.sqrt(visits / (counts.sum() + 1) + 0.002)[traits.columns])


def _friends_places(party: Party, width: int) -> Sparse:
    """Diners × places: where their friends go, adding up to a little less than 1. A busy friend tells less."""
    theirs, friends = party.others.stars, party.friends
    trust = 1 / np.sqrt(theirs.lengths[friends.columns] + 1)
    friends = friends.holding(trust / (friends.sums(trust) + 0.1)[friends.rows])
    return Sparse.of(friends.matrix(theirs.height) @ theirs.shares().matrix(width))
