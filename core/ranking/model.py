"""Everything that the forecasts and lists learn, and how it lies on disk. It holds no row for any member."""

import json
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

import numpy as np

from core.errors import DinecastError
from core.places.catalog import PlaceIds
from core.ratings.arrays import Sparse
from core.ratings.forecaster import Forecaster
from core.ratings.network import Network
from core.ratings.people import VOICE, Crowd, Directory
from core.ratings.place_side import PlaceSide
from core.ratings.storage import pack, unpack

FORMAT = 1
"""Raise it when a saved field, or a column that a network is given, changes."""

_MANIFEST = "model.json"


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
    machinery: tuple[str, ...]


@dataclass(frozen=True)
class Model:
    info: ModelInfo | None
    """None for the blank model."""
    place_ids: PlaceIds
    trait_kinds: list[int]
    trait_values: list[str]
    side: PlaceSide
    forecaster: Forecaster
    ranker: Network | None
    crowd: Crowd
    directory: Directory

    @classmethod
    def blank(cls) -> "Model":
        empty = Sparse.of_lengths([], [])
        crowd = Crowd.of(empty, empty, np.zeros((0, len(VOICE)), np.float32))
        return cls(
            None,
            np.zeros(0, np.int64),
            [],
            [],
            PlaceSide.blank(),
            Forecaster(),
            None,
            crowd,
            Directory.of([]),
        )

    def save(self, into: Path) -> None:
        manifest = {"format": FORMAT, "model": pack(self, into, "model")}
        (into / _MANIFEST).write_text(json.dumps(manifest), "utf-8")

    @classmethod
    def open(cls, saved: Path) -> "Model":
        """Every file is mapped at once, since a swap deletes them."""
        try:
            manifest = json.loads((saved / _MANIFEST).read_bytes())
            if manifest["format"] != FORMAT:
                remedy = "Upgrade Dinecast, or run" if manifest["format"] > FORMAT else "Run"
                raise DinecastError(
                    f"The model has format {manifest['format']}, and this Dinecast reads format {FORMAT}. "
                    f"{remedy} `dinecast train`."
                )
            return unpack(cls, manifest["model"], saved, "model")
        except (OSError, ValueError, LookupError, TypeError, EOFError) as error:
            raise DinecastError(f"The model at {saved} is damaged. Run `dinecast train`.") from error
