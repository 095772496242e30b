"""Fit the whole `Model`: the place model, then the forecaster and the ranker on held-out folds."""

from collections.abc import Iterable, Iterator
from datetime import UTC, datetime

import numpy as np

from core.progress import Progress, silent
from core.ranking.model import Model, ModelInfo
from core.ranking.ranker import Ranker
from core.ratings.diners import DinerIndex, MemberStars
from core.ratings.forecaster import Forecaster
from core.training.dataset import TrainingSet
from core.training.fit_forecaster import fit_forecaster, held_out_examples
from core.training.fit_places import fit_places
from core.training.fit_ranker import fit_ranker
from core.training.folds import N_FOLDS, Fold, make_folds

MIN_RATINGS_TO_VALIDATE = 20  # set by hand


def fit_model(
    data: TrainingSet,
    progress: Progress = silent,
    *,
    ranks: bool = True,
    seed: int = 0,
    at: datetime | None = None,
) -> Model:
    """Fit a model, dated `at` or now. Without `ranks`, which doubles the time, lists stay untrained."""
    rng, total = np.random.default_rng(seed), len(data.stars.data)
    progress("Fitting the places", 0)
    place_model, training_diners = fit_places(data)
    fit, ranker = None, Ranker.blank()
    if total >= MIN_RATINGS_TO_VALIDATE:
        examples = held_out_examples(_reporting(make_folds(data, rng), progress))
        progress("Learning to forecast stars", 0.35)
        fit = fit_forecaster(examples, rng)
        del examples  # the ranker needs the memory
    if ranks:
        progress("Learning to rank", 0.55)
        ranker = fit_ranker(data, rng)

    forecaster = fit.forecaster if fit else Forecaster()
    used = {
        "biases": True,
        "tastes and friends": True,
        "FriendSVD's factors": total,
        "review text": data.reviews is not None and forecaster.network,
        "a network for stars": forecaster.network,
        "a learned ranker": ranker.network,
    }
    corpus_diners = len(data.aliases)
    of_members = data.stars.keep(data.stars.rows >= corpus_diners)
    info = ModelInfo(
        trained_at=at or datetime.now(UTC),
        revision=data.revision,
        ratings=total,
        member_ratings=len(of_members.data),
        rmse=fit.rmse if fit else None,
        biases_rmse=fit.biases_rmse if fit else None,
        components=tuple(name for name, is_used in used.items() if is_used),
    )
    return Model(
        info,
        data.place_ids,
        place_model,
        forecaster,
        ranker,
        training_diners.first(corpus_diners),
        DinerIndex.of(data.aliases),
        MemberStars.of(of_members),
    )


def _reporting(folds: Iterable[Fold], progress: Progress) -> Iterator[Fold]:
    """There are twice `N_FOLDS` at most."""
    for done, fold in enumerate(folds, 1):
        progress("Holding ratings out", 0.05 + 0.15 * done / N_FOLDS)
        yield fold
