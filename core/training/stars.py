"""Decide, on held-out ratings, how much machinery the forecast of stars can support, and fit it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields, replace
from functools import cache

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit

from core.diner import LIKED
from core.ratings.arrays import Floats, floats
from core.ratings.features import describe
from core.ratings.forecaster import Forecaster, on_scale, table
from core.ratings.place_side import BIASES, Priors
from core.training.folds import Fold
from core.training.networks import Course, fit_network

FEWEST_FOR_NETWORK = 2_000  # ratings
COURSE = Course(outputs=2, hidden=128, epochs=10, batch=256, decay=0.5)

_VALIDATION = 5  # one example in this many
_TUNING_DINERS = 6_000
_STRIDE = 2.5  # what a prior is multiplied or divided by in one move
_FAINTEST, _STRONGEST = 0.004, 3.0
_MOST_ROUNDS = 5
_PERSONAL = ("taste", "friends")  # given up last, since a few ratings can hardly show them
_NEARLY_BIASES = replace(BIASES, taste=_FAINTEST, friends=_FAINTEST)
_PARTY = 2_000  # diners described at once


@dataclass(frozen=True)
class StarsFit:
    priors: Priors
    forecaster: Forecaster
    rmse: float
    biases_rmse: float


def fit_stars(folds: Sequence[Fold], rng: np.random.Generator) -> StarsFit:
    """Whatever this picks did at least as well as the biases on the ratings that it was judged by."""
    priors = _choose_priors(folds)
    features, truth = examples([fold.with_priors(priors) for fold in folds])
    means = np.concatenate([np.full(len(fold.held.values), fold.side.mean, np.float32) for fold in folds])
    plain = np.concatenate([_linear_stars(fold.with_priors(BIASES), fold.raters) for fold in folds])
    linear, _ = Forecaster().linear(means, features)
    forecaster, judged, stars = _fit_chance(linear, truth), np.ones(len(truth), np.bool_), linear

    if len(truth) >= FEWEST_FOR_NETWORK:
        held = rng.permutation(len(truth)) % _VALIDATION == 0
        trial = _with_network(forecaster, means[~held], features[~held], truth[~held], rng)
        tried, _ = trial(means[held], features[held])
        if clearly_less(_errors(tried, truth[held]), _errors(linear[held], truth[held])):
            forecaster, judged, stars = _with_network(forecaster, means, features, truth, rng), held, tried

    rmse, biases_rmse = (float(np.sqrt(_errors(s, truth[judged]).mean())) for s in (stars, plain[judged]))
    if rmse > biases_rmse:
        return StarsFit(BIASES, _fit_chance(plain, truth), biases_rmse, biases_rmse)
    return StarsFit(priors, forecaster, rmse, biases_rmse)


def clearly_less(new: Floats, old: Floats, standard_errors: float = 1) -> bool:
    """Whether paired losses fell by more than chance would explain."""
    gains = old - new
    return bool(gains.mean() > standard_errors * gains.std() / np.sqrt(len(gains)))


def _choose_priors(folds: Sequence[Fold]) -> Priors:
    """Leave the defaults only for a clear gain, or as far as it takes to catch up with the biases."""
    trials, room = [], _TUNING_DINERS
    for fold in folds:
        if room > 0:
            trials.append((fold, fold.raters[:: -(-len(fold.raters) // _TUNING_DINERS)]))
            room -= len(fold.raters)
    truth = np.concatenate([fold.held.take(rows).values for fold, rows in trials])

    @cache
    def errors(priors: Priors) -> Floats:
        return _errors(
            np.concatenate([_linear_stars(f.with_priors(priors), rows) for f, rows in trials]), truth
        )

    best, names = Priors(), [field.name for field in fields(Priors)]
    for _ in range(_MOST_ROUNDS):
        before = best
        for name in names:
            gains = (move for move in _moves(best, [name]) if clearly_less(errors(move), errors(best), 1.5))
            best = next(gains, best)
        if best == before:
            break

    def catch_up(priors: Priors, movable: Sequence[str]) -> Priors:
        while errors(priors).mean() > errors(BIASES).mean():
            move = min(_moves(priors, movable), key=lambda move: errors(move).mean())
            if errors(move).mean() >= errors(priors).mean():
                break
            priors = move
        return priors

    best = catch_up(catch_up(best, [name for name in names if name not in _PERSONAL]), names)
    return best if errors(best).mean() <= errors(BIASES).mean() else catch_up(_NEARLY_BIASES, names)


def _moves(priors: Priors, names: Sequence[str]) -> Iterator[Priors]:
    for name in names:
        for value in (getattr(priors, name) / _STRIDE, getattr(priors, name) * _STRIDE):
            if _FAINTEST <= value <= _STRONGEST:
                yield replace(priors, **{name: round(value, 6)})


def _linear_stars(fold: Fold, rows: NDArray[np.int32]) -> Floats:
    taste = fold.taste()
    return np.concatenate(
        [taste.stars(taste.read(party), held.pairs) for party, held in fold.parties(rows, _PARTY)]
    )


def examples(folds: Sequence[Fold]) -> tuple[Floats, Floats]:
    features = []
    for fold in folds:
        taste = fold.taste()
        parties = fold.parties(fold.raters, _PARTY)
        features += [table(describe(taste, taste.read(party), held.pairs)) for party, held in parties]
    return floats(np.vstack(features)), np.concatenate([fold.held.values for fold in folds])


def _errors(stars: Floats, truth: Floats) -> Floats:
    return (on_scale(stars) - truth) ** 2


def _fit_chance(stars: Floats, truth: Floats) -> Forecaster:
    """Logistic regression, held near the defaults while ratings are few."""
    usual = np.array([Forecaster.even_odds, Forecaster.steepness])
    signs = np.where(truth >= LIKED, 1.0, -1.0)

    def loss(settings: NDArray[np.float64]) -> float:
        misfit = np.logaddexp(0, -signs * settings[1] * (stars - settings[0])).sum()
        return float(misfit + 4 * np.sum((settings - usual) ** 2)) / len(truth)

    even_odds, steepness = minimize(loss, usual, bounds=[(-5, 10), (0.3, 10)]).x
    return Forecaster(float(even_odds), float(steepness))


def _with_network(
    forecaster: Forecaster, means: Floats, features: Floats, truth: Floats, rng: np.random.Generator
) -> Forecaster:
    """Half the squared error of the stars, plus the log loss of the chance."""
    stars, log_odds = forecaster.linear(means, features)
    liked = floats(truth >= LIKED)

    def gradient(outputs: Floats, batch: NDArray[np.intp]) -> Floats:
        misses = (
            stars[batch] + outputs[:, 0] - truth[batch],
            expit(log_odds[batch] + outputs[:, 1]) - liked[batch],
        )
        return np.column_stack(misses)

    return replace(forecaster, network=fit_network(features, gradient, COURSE, rng))
