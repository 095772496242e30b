"""Teach the ranker to find, among a diner's candidates, the held-out places that they liked."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

from core.diner import LIKED
from core.ranking.scorers import POOL, ByTaste, ByVisits, party_size
from core.ranking.visits import Visits
from core.ratings.arrays import Floats, Mask, Pairs, floats, ints
from core.ratings.forecaster import Forecaster, table
from core.ratings.network import Network
from core.training.folds import Fold
from core.training.networks import Course, fit_network
from core.training.stars import clearly_less

FEWEST_LISTS = 200
MOST_DINERS, MOST_LISTS = 48_000, 24_000  # looked at, and kept, over all the folds
SHOWN = 48  # candidates in an example: the liked ones, and others drawn at random
COURSE = Course(outputs=1, hidden=128, epochs=16, batch=32, decay=0.3)

_VALIDATION, _ENOUGH = 5, 600  # one list in five is held out, up to this many


def fit_ranker(folds: Sequence[Fold], forecaster: Forecaster, rng: np.random.Generator) -> Network | None:
    """None unless it clearly beats the untrained order on lists that it has not seen."""
    examples = [found for fold in folds for found in _examples(fold, forecaster, len(folds), rng)]
    if sum(len(liked) for _, liked, _ in examples) < FEWEST_LISTS:
        return None
    features, liked, untrained = map(np.concatenate, zip(*examples, strict=True))
    del examples
    held = min(len(liked) // _VALIDATION, _ENOUGH)
    network = _fit(features[held:], liked[held:], rng)
    learned = _gains(network(features[:held])[..., 0], liked[:held])
    return network if clearly_less(-learned, -_gains(untrained[:held], liked[:held])) else None


def _examples(
    fold: Fold, forecaster: Forecaster, n_folds: int, rng: np.random.Generator
) -> Iterator[tuple[Floats, Mask, Floats]]:
    """Lists × candidates × features, which candidates were liked, and the untrained order's scores."""
    taste, width = fold.taste(), len(fold.rest.traits)
    scorer, untrained = ByVisits(taste, forecaster, Visits(taste.traits, taste.side), None), ByTaste(taste)
    everywhere, shown = np.arange(width, dtype=np.int32), min(SHOWN, width // 2)
    fans = ints(np.flatnonzero(fold.held.sums(fold.held.values >= LIKED)))
    room = MOST_LISTS // n_folds
    for party, held in fold.parties(rng.permutation(fans)[: MOST_DINERS // n_folds], party_size(width)):
        reading = taste.read(party)
        pools, sizes = scorer.candidates(reading, everywhere, POOL)
        liked = np.take_along_axis(held.matrix(width).toarray() >= LIKED, pools, 1)
        rated = np.arange(pools.shape[1]) >= sizes[:, None]
        useful = np.flatnonzero(liked.any(axis=1) & (sizes >= shown))[:room]
        if shown > 1 and len(useful):
            drawn = useful[:, None], np.argsort(rng.random(pools.shape) - liked + rated)[useful, :shown]
            pairs = Pairs(ints(useful.repeat(shown)), pools[drawn].ravel())
            yield (
                floats(table(scorer.columns(reading, pairs))).reshape(len(useful), shown, -1),
                liked[drawn],
                untrained.score(table(untrained.columns(reading, pairs))).reshape(-1, shown),
            )
        room -= len(useful)
        if not room:
            break


def _fit(features: Floats, liked: Mask, rng: np.random.Generator) -> Network:
    """A softmax over each list. A list with many likes counts for more, but less than in proportion."""
    likes = floats(liked.sum(axis=1, keepdims=True))

    def gradient(outputs: Floats, batch: NDArray[np.intp]) -> Floats:
        return floats(
            (softmax(outputs[..., 0], axis=1) * likes[batch] - liked[batch]) / np.sqrt(likes[batch])
        )

    return fit_network(features, gradient, COURSE, rng)


def _gains(scores: Floats, liked: Mask) -> Floats:
    """Each list's discounted gain. The liked candidates come first in an example, so they lose any tie."""
    order = np.argsort(scores, axis=1, kind="stable")[:, ::-1]
    return floats(np.take_along_axis(liked, order, 1) @ (1 / np.log2(np.arange(liked.shape[1]) + 2)))
