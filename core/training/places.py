"""Fit the place side. Each fold repeats this without its own ratings, so it has to be quick."""

from dataclasses import replace

import numpy as np
import scipy.sparse as sp
from numpy.typing import ArrayLike, NDArray

from core.diner import LIKED
from core.ratings import sgd
from core.ratings.arrays import Floats, Ints, Sparse, floats, ints, unit
from core.ratings.people import VOICE, Crowd
from core.ratings.place_side import FACTORS, HABITS, LOW, RECEPTION, USUAL_STARS, PlaceSide, Priors
from core.ratings.schedule import schedule
from core.ratings.traits import Kind
from core.training.algebra import main_directions, ridge
from core.training.evidence import Evidence
from core.training.wording import read_wording

NEIGHBOURS = 100  # of each place
_SWEEPS = 5
_PLACES_AT_ONCE = 1000
_RECIPE = sgd.Recipe(n_factors=FACTORS, reg_all=0.1, init_std_dev=0.05)
_TRAIT_SPREADS = {  # variances, beside a cuisine's
    Kind.CUISINE: 1,
    Kind.PRICE: 0.5,
    Kind.CHAIN: 4,
    Kind.BRANCHES: 1,
    Kind.DISTRICT: 0.2,
    Kind.CITY: 0.15,
    Kind.FEATURE: 0.5,
}


def fit_places(evidence: Evidence) -> tuple[PlaceSide, Crowd]:
    """With the default priors; `with_priors` changes them."""
    stars, n_places = evidence.stars, len(evidence.traits)
    side = PlaceSide.blank(n_places, len(evidence.traits.columns))
    voices = np.zeros((stars.height, len(VOICE)), np.float32)
    if not len(stars.values):
        return side, Crowd.of(stars, evidence.friends, voices)

    counts = ints(np.bincount(stars.columns, minlength=n_places))
    likes = ints(np.bincount(stars.columns, stars.values >= LIKED, n_places))
    side = replace(side, letdowns=float(np.mean(stars.values <= LOW)), counts=counts, likes=likes)
    side, generosity, quality = _fit_biases(side, evidence)
    centred = stars.holding(stars.values - side.mean)
    residuals = stars.holding(centred.values - generosity[stars.rows] - quality[stars.columns])
    reception = _reception(side, stars, residuals, generosity)
    if evidence.reviews and (evidence.review_rows >= 0).any():
        wording = read_wording(evidence.reviews, evidence.review_rows, centred, generosity, quality)
        side, voices = replace(side, topics=wording.topics), wording.voices
        reception |= wording.places
    habits, visits = _habits(stars, counts), stars.ones().matrix(n_places)
    side = replace(
        side,
        reception=floats(np.column_stack([reception.get(name, 0 * counts) for name in RECEPTION])),
        factors=_factors(residuals, evidence.friends, counts),
        habits=habits,
        audiences=unit(visits.T @ unit(visits @ habits)),
        neighbours=_neighbours(stars, counts),
    )
    return side, Crowd.of(stars, evidence.friends, voices)


def with_priors(side: PlaceSide, evidence: Evidence, priors: Priors) -> PlaceSide:
    changed = replace(side, priors=priors)
    same = all(
        getattr(priors, name) == getattr(side.priors, name) for name in ("place", "traits", "generosity")
    )
    return changed if same else _fit_biases(changed, evidence)[0]


def _fit_biases(side: PlaceSide, evidence: Evidence) -> tuple[PlaceSide, Floats, Floats]:
    """Take turns at diners' generosity and places' quality, which leans on what their traits predict."""
    stars, traits, priors, counts = evidence.stars, evidence.traits, side.priors, side.counts
    mean = float((stars.values.sum(dtype=np.float64) + 5 * USUAL_STARS) / (len(stars.values) + 5))
    centred, diners, doubt = stars.values - mean, stars.rows, 1 / priors.place
    design = traits.of_places.matrix(len(traits.columns))
    sureness = floats(counts * doubt / (counts + doubt))[:, None]  # of a mean, as a measure of its traits
    spreads = priors.traits * floats([_TRAIT_SPREADS[kind] for kind in Kind])[traits.kinds, None]

    trait_effects, quality = np.zeros(len(traits.columns), np.float32), np.zeros(len(traits), np.float32)
    for _ in range(_SWEEPS):
        generosity = stars.means(centred - quality[stars.columns], 1 / priors.generosity)
        totals = np.bincount(stars.columns, centred - generosity[diners], len(traits))
        if priors.traits:
            means = floats(totals / np.maximum(counts, 1))[:, None]
            trait_effects = ridge(design, means, sureness, 1 / spreads, steps=15)[:, 0]
        expected = design @ trait_effects
        effects = floats((totals - counts * expected) / (counts + doubt))
        quality = expected + effects
    return replace(side, mean=mean, trait_effects=trait_effects, effects=effects), generosity, quality


def _reception(side: PlaceSide, stars: Sparse, residuals: Sparse, generosity: Floats) -> dict[str, Floats]:
    def above_usual(values: ArrayLike, doubt: float, weights: NDArray[np.floating] | float = 1) -> Floats:
        values, weights = np.broadcast_arrays(floats(values), weights)
        totals = np.bincount(stars.columns, weights * (values - values.mean()), len(side.counts))
        return floats(totals / (np.bincount(stars.columns, weights, len(side.counts)) + doubt))

    diners, squares = stars.rows, residuals.values**2
    activity = stars.lengths[diners]
    steadiness = (
        activity / (activity + 3) / (stars.means(squares / (squares.mean() + 1e-6) - 1, 5) + 1)[diners]
    )
    return {
        "fives": above_usual(stars.values >= 5, 4),
        "lows": above_usual(stars.values <= LOW, 4),
        "ones": above_usual(stars.values <= 1, 4),
        "discord": above_usual(squares, 4),
        "trusted": above_usual(residuals.values + side.effects[stars.columns], 6, steadiness),
        "raters' generosity": above_usual(generosity[diners] - residuals.values / (activity + 4), 2),
        "raters' activity": above_usual(np.log(activity), 2),
    }


def _factors(residuals: Sparse, friends: Sparse, counts: Ints) -> Floats:
    """FriendSVD's place factors, scaled to a mean square of 1. Its vectors for people are thrown away."""
    n_places, links = len(counts), friends.pairs
    weights = sgd.starting_weights(residuals.height, n_places, _RECIPE, np.random.default_rng(0))
    order = schedule(residuals, n_places, links.take(links[0] < links[1]))
    for _ in sgd.descend(weights, order, sgd.penalties(residuals, n_places, _RECIPE), _RECIPE):
        pass
    factors = weights.place_factors * (counts > 0)[:, None]
    return floats(factors / np.sqrt(np.average(np.sum(factors**2, axis=1), weights=counts) + 1e-12))


def _habits(stars: Sparse, counts: Ints) -> Floats:
    visits = stars.holding(stars.lengths[stars.rows] ** -0.25 * counts[stars.columns] ** -0.4)
    directions, strengths = main_directions(visits.matrix(len(counts)), HABITS)
    return unit(directions * strengths)


def _neighbours(stars: Sparse, counts: Ints) -> Sparse:
    """Shared visitors, of whom a busy one counts for less, as do a busy place's."""
    visits = stars.holding((stars.lengths[stars.rows] * 1.0 * counts[stars.columns]) ** -0.25).matrix(
        len(counts)
    )
    visitors = (visits.T * floats(np.maximum(counts, 1) ** -0.35)[:, None]).tocsr()
    blocks = []
    for first in range(0, len(counts), _PLACES_AT_ONCE):
        shared = Sparse.of(visitors[first : first + _PLACES_AT_ONCE] @ visits)
        shared = shared.keep(shared.columns != first + shared.rows)
        rows = shared.rows
        order = np.argsort(rows + 1 / (2 + shared.values.astype(np.float64)))  # by row, then strongest first
        ranked = Sparse(shared.starts, shared.columns[order], shared.values[order])
        blocks.append(
            ranked.keep(np.arange(len(rows)) - shared.starts[rows] < NEIGHBOURS).matrix(len(counts))
        )
    return Sparse.of(sp.vstack(blocks, "csr"))
