"""From evidence to a model."""

from datetime import UTC, datetime

import numpy as np

from core.progress import Progress, silent
from core.ranking.model import Model, ModelInfo
from core.ratings.forecaster import Forecaster
from core.ratings.people import Directory
from core.ratings.place_side import BIASES
from core.training.evidence import Evidence
from core.training.folds import FOLDS, make_folds
from core.training.lists import fit_ranker
from core.training.places import fit_places, with_priors
from core.training.stars import fit_stars

FEWEST_TO_VALIDATE = 20  # ratings


def fit_model(evidence: Evidence, progress: Progress = silent, *, ranks: bool = True, seed: int = 0) -> Model:
    """Without `ranks`, lists keep their untrained order, and the fit takes half as long."""
    rng, total = np.random.default_rng(seed), len(evidence.stars.values)
    progress("Fitting the places", 0)
    side, crowd = fit_places(evidence)
    stars, ranker = None, None
    if total >= FEWEST_TO_VALIDATE:
        folds = []
        for fold in make_folds(evidence, rng):
            folds.append(fold)
            progress("Holding ratings out", 0.05 + 0.25 * len(folds) / FOLDS)
        progress("Learning to forecast stars", 0.3)
        stars = fit_stars(folds, rng)
        side = with_priors(side, evidence, stars.priors)
        if ranks:
            progress("Learning to rank", 0.55)
            ranker = fit_ranker([fold.with_priors(stars.priors) for fold in folds], stars.forecaster, rng)

    forecaster = stars.forecaster if stars else Forecaster()
    used = {
        "biases": True,
        "tastes and friends": side.priors != BIASES,
        "FriendSVD's factors": side.priors.latent and total,
        "review text": evidence.reviews and (forecaster.network or side.priors.latent),
        "a network for stars": forecaster.network,
        "a learned ranker": ranker,
    }
    corpus_diners = len(evidence.aliases)
    info = ModelInfo(
        trained_at=datetime.now(UTC),
        revision=evidence.revision,
        ratings=total,
        member_ratings=total - int(evidence.stars.starts[corpus_diners]),
        rmse=stars.rmse if stars else None,
        biases_rmse=stars.biases_rmse if stars else None,
        machinery=tuple(name for name, is_used in used.items() if is_used),
    )
    traits = evidence.traits.names
    return Model(
        info,
        evidence.place_ids,
        [int(kind) for kind, _ in traits],
        [value for _, value in traits],
        side,
        forecaster,
        ranker,
        crowd.first(corpus_diners),
        Directory.of(evidence.aliases),
    )
