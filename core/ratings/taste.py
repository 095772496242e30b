"""The linear forecast: a place's quality, the diner's taste fitted on request, and their friends' opinion."""

from dataclasses import dataclass

import numpy as np
import scipy.sparse as sp

from core.ratings import kernels
from core.ratings.arrays import Floats, Ints, Pairs, Sparse, floats, ints, unit
from core.ratings.people import Histories, Party
from core.ratings.place_side import PlaceSide
from core.ratings.traits import Kind, Traits

Columns = dict[str, Floats]
"""A value for each pair, under a name such as "cuisine.taste". The first word says what it is about."""

_FITTED = ("diner", "cuisine", "price", "chain", "nearby", "similar", "quality", "other")
PARTS = ("quality.place", "friends.opinion", "cuisine.stated", *(f"{about}.taste" for about in _FITTED))
"""The columns that add up, with the mean, to the linear forecast."""

STATED_LIKING = 0.5  # stars for a cuisine that the diner says they like; it halves after 4 ratings of it
_STATED_WORTH = 4
_COARSE = 8  # columns of habits and of topics that tastes are fitted on
_COMPANION = 10  # how many times more a friend counts for having been to all the same places


@dataclass(frozen=True)
class Reading:
    """A party, measured against the places that they rated."""

    party: Party
    surprises: Sparse
    """Each of their ratings, less what everyone else's lead one to expect."""
    generosity: Floats
    weights: Sparse
    """The ridge fit of each diner's surprises."""
    opinions: Sparse
    """Their friends' surprises, less each friend's generosity."""
    friends_generosity: Floats
    companions: Sparse
    """Diners × friends: the share of their places that they have in common."""


class Taste:
    def __init__(self, traits: Traits, side: PlaceSide) -> None:
        self.traits, self.side = traits, side
        self.expected = traits.of_places.sums(
            traits.of_places.values * side.trait_effects[traits.of_places.columns]
        )
        """Each place's quality, going by its traits alone."""
        self.quality = self.expected + side.effects
        self.vectors, self._groups = self._vectors()

    def read(self, party: Party) -> Reading:
        doubt, n_places = 1 / self.side.priors.generosity, len(self.traits)
        surprises, theirs = self._surprises(party.own), self._surprises(party.others)
        weights = kernels.ridge(surprises, self.vectors, len(self._groups))
        friends_generosity = theirs.means(theirs.values, doubt)

        friends = party.friends
        shared = kernels.matches(surprises.ones(), theirs.ones(), n_places, friends.pairs)
        sizes = (surprises.lengths[friends.rows] + 2.0) * (theirs.lengths[friends.columns] + 2.0)
        return Reading(
            party,
            surprises,
            surprises.means(surprises.values, doubt),
            surprises.holding(weights),
            theirs.holding(theirs.values - friends_generosity[theirs.rows]),
            friends_generosity,
            friends.holding(shared / np.sqrt(sizes)),
        )

    def parts(self, reading: Reading, pairs: Pairs) -> Columns:
        fitted = kernels.overlap(reading.weights, self.vectors, self._groups, len(_FITTED), pairs)
        trust = reading.companions.holding(
            self.side.priors.friends * (1 + _COMPANION * reading.companions.values) / 2
        )
        _, opinion = self.friends_say(trust, reading.opinions, pairs)
        columns = (self.quality[pairs.places], opinion, self._stated(reading.party, pairs), *fitted)
        return dict(zip(PARTS, columns, strict=True))

    def stars(self, reading: Reading, pairs: Pairs) -> Floats:
        return floats(self.side.mean + sum(self.parts(reading, pairs).values()))

    def friends_say(self, trust: Sparse, opinions: Sparse, pairs: Pairs) -> tuple[Floats, Floats]:
        """The summed trust in the friends who went, and their mean opinion, doubted by a trust of 1."""
        went = kernels.product(trust, opinions.ones(), len(self.traits), pairs)
        return went, kernels.product(trust, opinions, len(self.traits), pairs) / (went + 1)

    def _surprises(self, histories: Histories) -> Sparse:
        """A rating that helped to fit its place is taken out of it again, so that all ratings read alike."""
        stars, priors = histories.stars, self.side.priors
        surprises = stars.values - self.side.mean - self.quality[stars.columns]
        residuals = surprises - stars.means(surprises, 1 / priors.generosity)[stars.rows]
        others = self.side.counts[stars.columns] - 1 + 1 / priors.place
        return stars.holding(surprises + np.where(histories.counted, residuals / others, 0))

    def _stated(self, party: Party, pairs: Pairs) -> Floats:
        traits, cuisines = self.traits, party.cuisines
        if not len(cuisines.columns):
            return np.zeros(len(pairs.places), np.float32)
        served, serving = traits.cuisines.ones(), traits.places_by_cuisine.ones()
        tried = kernels.product(party.own.stars.ones(), served, len(traits.columns), cuisines.pairs)
        belief = cuisines.holding(_STATED_WORTH / (_STATED_WORTH + tried))
        return floats(STATED_LIKING * np.minimum(kernels.product(belief, serving, len(traits), pairs), 1))

    def _vectors(self) -> tuple[Sparse, Ints]:
        """What tastes are fitted on, scaled so that one penalty suits all, and each column's group."""
        traits, side, priors = self.traits, self.side, self.side.priors
        by_kind = {
            Kind.CUISINE: ("cuisine", priors.taste),
            Kind.PRICE: ("price", priors.taste / 4),
            Kind.CHAIN: ("chain", priors.chain),
            Kind.BRANCHES: ("other", priors.latent),
            Kind.DISTRICT: ("nearby", priors.latent / 2),
            Kind.CITY: ("nearby", 0),
            Kind.FEATURE: ("other", priors.latent),
        }
        spreads = np.sqrt([by_kind[kind][1] for kind in Kind])[traits.kinds]
        groups = [np.array([_FITTED.index(by_kind[kind][0]) for kind in Kind])[traits.kinds]]
        known = traits.of_places.holding(traits.of_places.values * spreads[traits.of_places.columns])
        blocks = [known.keep(known.values > 0).matrix(len(spreads))]

        dense = [("diner", priors.generosity, np.ones((len(traits), 1), np.float32))]
        if priors.latent:
            sure = floats(side.counts / (side.counts + 3))[:, None]
            dense += [
                ("quality", 12 * priors.latent, self.quality[:, None]),
                ("similar", priors.latent, side.factors),
                ("similar", priors.latent, unit(side.habits[:, :_COARSE]) * sure),
                ("similar", priors.latent, side.topics[:, :_COARSE]),
            ]
        table = np.hstack([values * np.float32(variance**0.5) for _, variance, values in dense])
        groups += [np.full(values.shape[1], _FITTED.index(about)) for about, _, values in dense]
        width = table.shape[1]
        full = Sparse.of_lengths(
            np.full(len(table), width), np.tile(np.arange(width), len(table)), table.ravel()
        )
        blocks.append(full.keep(full.values != 0).matrix(width))
        return Sparse.of(sp.hstack(blocks, "csr")), ints(np.concatenate(groups))
