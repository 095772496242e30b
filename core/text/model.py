"""What training learns from the corpus's text, as it lies on disk: one JSON file and mapped arrays.

It holds counts of single terms and short phrases. No review, and nothing that a member wrote, is in it.
"""

import hashlib
import json
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from core.diner import LIKED
from core.errors import DinecastError
from core.folder import DataFolder
from core.text.reader import Ints, Speller, TermReader

FORMAT = 1
SUBFOLDER = "text"  # of the model
NO_TERM = np.iinfo(np.uint16).max  # pads a row of terms

OWN_WORDS = 0.25  # the weight of what a diner wrote, beside 1 for what all wrote of the same places
LET_DOWN = 0.3  # the weight of a place that they did not like: it still tells where they go
_CONSTANT = 0.3  # the input whose weights learn what everybody likes

Counts = NDArray[np.uint16]
Floats = NDArray[np.float32]


@dataclass(frozen=True)
class PlaceWords:
    """A row for each place with a rating. A tally is three counts of reviews: mention, praise, complaint."""

    ids: NDArray[np.int64]
    stars: NDArray[np.int32]
    """Places × 5: how many gave 1 to 5 stars."""
    reviews: NDArray[np.int32]
    """How many of each place's reviews were read."""
    dishes: Counts
    """Places × slots: the terms of the dishes most particular to each."""
    dish_tallies: Counts
    aspect_tallies: Counts
    """Places × `ASPECTS` × 3."""

    def rows(self, places: ArrayLike) -> Ints:
        """-1 for a place that is not here."""
        return _find(self.ids, np.asarray(places, np.int64))


@dataclass(frozen=True)
class TermIndex:
    """For each term, the places whose reviews use it."""

    rates: Floats
    """The share of all reviews that use each term."""
    starts: NDArray[np.int64]
    places: NDArray[np.int32]
    tallies: Counts

    def of(self, term: int) -> tuple[NDArray[np.int32], Floats]:
        span = slice(self.starts[term], self.starts[term + 1])
        return self.places[span], self.tallies[span].astype(np.float32)


@dataclass(frozen=True)
class DinerWords:
    """A row for each corpus diner who wrote a review."""

    keys: NDArray[np.uint64]
    lengths: Counts
    """Words in their average review; 0 if none was read."""
    aspects: NDArray[np.uint8]
    """Diners × `ASPECTS`: the reviews that speak of each, less the number expected of anybody."""
    terms: Counts
    """Diners × slots: the praised terms most particular to each."""
    visit_starts: NDArray[np.int64]
    visit_places: NDArray[np.int32]
    visit_stars: NDArray[np.float16]

    def row(self, alias: str | None) -> int | None:
        row = -1 if alias is None else int(_find(self.keys, np.array([diner_key(alias)], np.uint64))[0])
        return row if row >= 0 else None

    def visits(self, row: int) -> tuple[NDArray[np.int32], NDArray[np.float16]]:
        span = slice(self.visit_starts[row], self.visit_starts[row + 1])
        return self.visit_places[span], self.visit_stars[span]


@dataclass(frozen=True)
class Topics:
    """Terms and places in one latent semantic space, and a ridge regression from there to likes."""

    terms: NDArray[np.float16]
    places: NDArray[np.float16]
    weights: Floats
    """Places × (topics + 1)."""


def visit_weights(stars: ArrayLike) -> Floats:
    return np.where(np.asarray(stars) >= LIKED, 1, LET_DOWN).astype(np.float32)


def profiles(own: Floats, places: Floats) -> Floats:
    """Diners as the ridge regression sees them, from the summed topics of their terms and of their places."""
    blend = unit(OWN_WORDS * unit(own) + unit(places))
    return np.concatenate([blend, np.full((len(blend), 1), _CONSTANT, np.float32)], axis=1)


def unit(rows: Floats) -> Floats:
    return np.asarray(rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-9), np.float32)


def diner_key(alias: str) -> int:
    return int.from_bytes(hashlib.blake2b(alias.encode(), digest_size=8).digest())


def _find(known: NDArray[Any], wanted: NDArray[Any]) -> Ints:
    if not len(known):
        return np.full(len(wanted), -1)
    at = np.searchsorted(known, wanted).clip(max=len(known) - 1)
    return np.where(known[at] == wanted, at, -1)


Part = TypeVar("Part", PlaceWords, TermIndex, DinerWords, Topics)


@dataclass(frozen=True)
class TextModel:
    """A corpus without text gives one that has no terms and no diners."""

    reader: TermReader
    dishes: list[int]
    """The terms that name one."""
    places: PlaceWords
    index: TermIndex
    diners: DinerWords
    topics: Topics

    def save(self, into: Path) -> None:
        into.mkdir(parents=True, exist_ok=True)
        for part in (self.places, self.index, self.diners, self.topics):
            for field in fields(part):
                np.save(into / f"{type(part).__name__}.{field.name}.npy", getattr(part, field.name))
        tables = {
            "format": FORMAT,
            "lemmas": self.reader.speller.lemma_of,
            "fillers": self.reader.speller.fillers,
            "terms": self.reader.terms,
            "labels": self.reader.labels,
            "dishes": self.dishes,
        }
        (into / "words.json").write_text(json.dumps(tables), "utf-8")

    @classmethod
    def open(cls, folder: DataFolder) -> "TextModel | None":
        """None before the first training. Every file is mapped at once, since a swap deletes them."""
        model = folder.model.current()
        if model is None:
            return None
        saved = model / SUBFOLDER

        def mapped(part: type[Part]) -> Part:
            paths = (saved / f"{part.__name__}.{field.name}.npy" for field in fields(part))
            return part(*(np.asarray(np.load(path, mmap_mode="r")) for path in paths))

        try:
            tables = json.loads((saved / "words.json").read_bytes())
            if tables["format"] > FORMAT:
                raise DinecastError(
                    f"The text model has format {tables['format']}, and this Dinecast reads up to {FORMAT}. "
                    "Upgrade Dinecast, or run `dinecast train`."
                )
            reader = TermReader(
                Speller(tables["lemmas"], tables["fillers"]), tables["terms"], tables["labels"]
            )
            parts = mapped(PlaceWords), mapped(TermIndex), mapped(DinerWords), mapped(Topics)
            return cls(reader, tables["dishes"], *parts)
        except (OSError, ValueError, LookupError, TypeError, EOFError) as error:
            raise DinecastError(f"The text model at {saved} is damaged. Run `dinecast train`.") from error
