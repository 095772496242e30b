"""Everything that the forecasts and lists learn, and how it is saved. It holds no row for any member."""

from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

import numpy as np

from core.errors import DinecastError
from core.files.array_store import ArrayStore, OutdatedModelError
from core.files.folder import DataFolder
from core.places.catalog import PlaceIds
from core.ranking.features import ranker_feature_names
from core.ranking.ranker import Ranker
from core.ratings.diners import DinerIndex, MemberStars, TrainingDiners
from core.ratings.features import forecaster_feature_names
from core.ratings.forecaster import Forecaster
from core.ratings.place_model import PlaceModel
from core.text.model import TextModel

FORMAT = 3
"""Raise it when a saved field changes. Features need no new format, since their names are checked."""

# It gives no count, which would tell a channel how many ratings are private.
WHY_SO_FEW = (
    "Training leaves out private ratings, unless their owner shares them in /prefs. "
    "They count at once in their owner's and friends' forecasts."
)

_ROOM = 1.03  # rows for each place
_STORE = ArrayStore("model", "model.json", FORMAT)


@dataclass(frozen=True)
class ModelInfo:
    trained_at: datetime
    revision: int
    """Of the imports."""
    ratings: int
    member_ratings: int
    """Among `ratings`."""
    rmse: float | None
    """On held-out ratings; `None` where there were too few to hold any out."""
    biases_rmse: float | None
    components: tuple[str, ...]
    """The parts that training kept, in words."""


@dataclass(frozen=True)
class Model:
    info: ModelInfo | None
    """None for the blank model."""
    place_ids: PlaceIds
    place_model: PlaceModel
    forecaster: Forecaster
    ranker: Ranker
    training_diners: TrainingDiners
    diner_index: DinerIndex
    member_stars: MemberStars

    @classmethod
    def blank(cls) -> "Model":
        return cls(
            info=None,
            place_ids=np.zeros(0, np.int64),
            place_model=PlaceModel.blank(),
            forecaster=Forecaster(),
            ranker=Ranker.blank(),
            training_diners=TrainingDiners.blank(),
            diner_index=DinerIndex.of([]),
            member_stars=MemberStars(np.zeros(0, np.int64)),
        )

    def save(self, into: Path) -> None:
        """With spare rows, so that the mapped arrays serve uncopied after members have added places."""
        rows = int(len(self.place_ids) * _ROOM)
        _STORE.save(
            replace(self, place_model=self.place_model.padded(rows), ranker=self.ranker.padded(rows)), into
        )

    @classmethod
    def open(cls, saved: Path) -> "Model":
        """Raises `OutdatedModelError` for an older format or other features, else `DinecastError`."""
        model = _STORE.load(cls, saved)
        networks = (
            (model.forecaster.network, forecaster_feature_names),
            (model.ranker.network, ranker_feature_names),
        )
        if any(network and network.feature_names != current_names() for network, current_names in networks):
            raise OutdatedModelError("The model was trained on other features than this Dinecast computes.")
        return model


def is_outdated(folder: DataFolder) -> bool:
    """Whether the saved model or text model has to be trained again. A damaged one is not outdated."""
    try:
        if saved := folder.model.current():
            Model.open(saved)
            TextModel.open(folder)
    except DinecastError as error:
        return isinstance(error, OutdatedModelError)
    return False
