"""`dinecast train`: fit everything but GPT-2, check it, and swap it in."""

import time
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

import numpy as np
from polars.exceptions import PolarsError
from threadpoolctl import threadpool_limits

from core.corpus.corpus import Corpus
from core.diner import Diner
from core.errors import DinecastError
from core.files.folder import DataFolder
from core.places.catalog import Catalog
from core.progress import Progress, silent
from core.ranking.model import WHY_SO_FEW, Model, ModelInfo
from core.ranking.recommender import Recommender
from core.settings import Settings
from core.snapshot import Snapshot, take_snapshot
from core.text.model import SUBFOLDER
from core.training.dataset import build_training_set
from core.training.fit_model import fit_model
from core.training.text.fit import learn_text
from core.training.text.terms import read_terms


@dataclass(frozen=True)
class TrainingReport:
    model: ModelInfo
    seconds: float

    def __str__(self) -> str:
        model = self.model
        ratings = f"{model.ratings:,} ratings ({model.member_ratings:,} by members)"
        trained = f"Trained on {ratings} in {self.seconds:.0f} s."
        if model.rmse is None:
            return f"{trained} That is too few to check on, so forecasts are still guesses.\n{WHY_SO_FEW}"
        return (
            f"{trained} On held-out ratings the forecast is off by {model.rmse:.3f} stars (RMSE), and "
            f"averages alone by {model.biases_rmse:.3f}. It uses {', '.join(model.components)}."
        )


def train(settings: Settings, progress: Progress = silent, at: str | None = None) -> TrainingReport:
    """Train a model and swap it in. The old one stays if anything fails.

    `at` is the time on the bot's clock, in ISO 8601, since a job's options travel as JSON.
    """
    started, folder = time.perf_counter(), settings.folder
    while True:
        corpus = None
        try:
            # Where a core is busy, the threads of BLAS spin while they wait for one another.
            with threadpool_limits(1), folder.model.stage() as staged:
                progress("Reading the ratings", 0)
                snapshot = take_snapshot(folder)
                corpus = snapshot.corpus
                info = _fit_and_save(snapshot, staged, progress, datetime.fromisoformat(at) if at else None)
            return TrainingReport(info, time.perf_counter() - started)
        except (DinecastError, OSError, PolarsError):
            if corpus is None or not _was_replaced(corpus, folder):
                raise


def _was_replaced(corpus: Corpus, folder: DataFolder) -> bool:
    """An import removes the files that it replaces. Training then starts again on the new ones."""
    with suppress(DinecastError):  # a full disk stops this too, and the first error tells of it better
        return corpus != take_snapshot(folder).corpus
    return False


def _fit_and_save(snapshot: Snapshot, staged: Path, progress: Progress, at: datetime | None) -> ModelInfo:
    if not len(snapshot.catalog):
        raise DinecastError("There are no places to train on. Import some first.")
    corpus = snapshot.corpus
    progress("Reading the reviews", 0.02)
    terms = read_terms(corpus)
    learn_text(corpus, terms, staged / SUBFOLDER, _subrange(progress, 0.25, 0.35))
    training_set = build_training_set(
        snapshot.catalog,
        corpus.ratings(),
        corpus.friends(),
        terms.counts if terms else None,
        snapshot.members,
        snapshot.member_friendships,
        snapshot.revision,
    )
    del terms  # gigabytes, at Yelp's full size
    fit_model(training_set, _subrange(progress, 0.35, 0.97), at=at).save(staged)
    progress("Checking the saved model", 0.97)
    return _check(staged, snapshot.catalog, training_set.aliases.head(1).to_list())


def _check(staged: Path, catalog: Catalog, aliases: list[str]) -> ModelInfo:
    """Open the files as the bot will, and ask them what the bot will."""
    recommender = Recommender(Model.open(staged), catalog)
    for diner in (Diner(), Diner({int(catalog.ids[0]): 5}), *(Diner(alias=alias) for alias in aliases)):
        found = recommender.forecast(diner, catalog.ids)
        if not np.isfinite(found.stars + found.chance).all():
            raise DinecastError("Training gave forecasts that are not numbers, so the old model stays.")
        recommender.recommend(diner, catalog.ids, 5)
    assert recommender.info
    return recommender.info


def _subrange(progress: Progress, start: float, end: float) -> Progress:
    return lambda step, done: progress(step, start + done * (end - start))
