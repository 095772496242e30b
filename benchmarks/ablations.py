"""What each part of the forecast of stars adds: the change in RMSE without it, and its standard error.

    python -m benchmarks.ablations DATA_FOLDER [--seed 7] [--future 0.7] [--without PATTERN]

The data folder holds an import, and is only read. A random fifth of the ratings is held out or, with
`--future SHARE`, the tenth that follows the earliest SHARE. The forecaster is fitted again for each row.
`--without` drops together all the features whose names match, since parts can stand in for one another.
"""

import re
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import numpy as np
import typer

from core.arrays import Floats, Mask, floats
from core.files.folder import DataFolder
from core.ratings.features import forecaster_feature_names
from core.ratings.forecaster import clip_to_scale
from core.snapshot import take_snapshot
from core.training import fit_places
from core.training.dataset import TrainingSet, build_training_set
from core.training.fit_forecaster import Examples, fit_forecaster, held_out_examples
from core.training.folds import Fold, make_folds
from core.training.text.terms import read_terms

N_NETWORKS = 2  # whose errors are averaged, since each starts at random
GROUPS = {
    "FriendSVD's factors": r"factors\.",
    "item neighbours": r"similar\.",
    "friends": r"friends",
    "cuisine and chain tastes": r"(cuisine|chain)\.taste",
    "a place's spread of stars": r"quality\.(.*share|residual_var)",
    "a place's raters": r"quality\.(reliability|mean_rater)",
    "a diner's spread of stars": r"diner\.(.*(star|rating)_share|residual_var)",
    "a diner's places": r"diner\.mean_place",
    "trend": r"trend",
    "review text": r"text_to|review_length|written",
}


def examples(data: TrainingSet, held: Mask) -> tuple[Examples, Examples]:
    rest = data.without(held)
    test = Fold(rest, *fit_places.fit_places(rest), data.stars.keep(held))
    return held_out_examples(make_folds(rest, np.random.default_rng(0))), held_out_examples([test])


def matching(pattern: str) -> Mask:
    return np.array([bool(re.search(pattern, name)) for name in forecaster_feature_names()])


def squared_errors(training: Examples, test: Examples, without: str = "^$") -> Floats:
    kept = ~matching(without)
    training = replace(training, features=training.features * kept)
    fits = (fit_forecaster(training, np.random.default_rng(seed)) for seed in range(N_NETWORKS))
    forecasts = (fit.forecaster(test.means, test.features * kept)[0] for fit in fits)
    return floats(np.mean([(clip_to_scale(stars) - test.stars) ** 2 for stars in forecasts], axis=0))


def main(folder: Path, seed: int = 7, future: float | None = None, without: str | None = None) -> None:
    snapshot = take_snapshot(DataFolder(folder))
    corpus, terms = snapshot.corpus, read_terms(snapshot.corpus)
    data = build_training_set(
        snapshot.catalog, corpus.ratings(), corpus.friends(), terms.counts if terms else None
    )
    held = np.random.default_rng(seed).random(len(data.days)) < 0.2
    if future:
        start, end = np.quantile(data.days, [future, future + 0.1])
        data = data.without(data.days >= end)
        held = data.days >= start
    training, test = examples(data, held)
    full = squared_errors(training, test)
    baseline = (clip_to_scale(test.baseline) - test.stars) ** 2
    print(f"RMSE / the biases': {np.sqrt(full.mean() / baseline.mean()):.4f}")

    def report(name: str, errors: Floats) -> None:
        changes = (errors - full) / (2 * full.mean())
        print(
            f"Without {name:32}{changes.mean():+8.2%} ± {changes.std() / len(changes) ** 0.5:.2%}", flush=True
        )

    if without:
        report(f"these {matching(without).sum()}", squared_errors(training, test, without))
        return
    for name, pattern in GROUPS.items():
        if np.ptp(test.features[:, matching(pattern)], axis=0).any():
            report(name, squared_errors(training, test, pattern))
    with patch.object(fit_places, "SVD_CONFIG", replace(fit_places.SVD_CONFIG, n_epochs=0)):
        report("FriendSVD's epochs", squared_errors(*examples(data, held)))


if __name__ == "__main__":
    typer.run(main)
