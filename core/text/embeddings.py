"""The vectors of texts that recur, such as places' listings. Each is computed once, and kept in a file."""

import logging
import os
from collections.abc import Sequence
from hashlib import blake2b
from pathlib import Path
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray

from core.arrays import Floats, Indices, floats
from core.text.encoder import SentenceEncoder

log = logging.getLogger(__name__)

Keys = NDArray[np.uint64]

_SCALE = 400  # a unit vector's components stay under 0.32, so each then fits in a byte


def key_of(text: str) -> int:
    return int.from_bytes(blake2b(text.encode(errors="replace"), digest_size=8).digest(), "big")


class Embeddings:
    """One thread may add vectors while any number read them. The file holds no text."""

    def __init__(self, encoder: SentenceEncoder, file: Path | None = None) -> None:
        self.encoder, self._file = encoder, file
        self._table = np.zeros(1, np.uint64), np.zeros_like(encoder.embed([""]), np.int8)
        """The keys in order, and a vector for each. Row 0 stands for every text that is missing."""
        self._unsaved = False
        if file and file.exists():
            try:
                with np.load(file) as saved:
                    self._table = saved["keys"], saved["vectors"]
            except (OSError, ValueError, KeyError, EOFError, BadZipFile) as error:
                log.warning("Computing the embeddings in %s again: %s", file, error)

    def missing(self, keys: Keys) -> Indices:
        """Return the positions of the keys that have no vector yet."""
        return np.flatnonzero(_rows(self._table[0], keys) == 0)

    def cosines(self, keys: Keys, query: Floats) -> Floats:
        """Return each key's cosine with a unit vector, or zero where it is missing."""
        return floats(np.einsum("ij,j->i", self._stored(keys), query / _SCALE))  # no copy in floats

    def embed(self, texts: Sequence[str]) -> Floats:
        """Return the texts' vectors, and first compute those that are missing."""
        keys = np.array(list(map(key_of, texts)), np.uint64)
        if new := {int(keys[at]): texts[at] for at in self.missing(keys)}:
            added = np.rint(self.encoder.embed(list(new.values())) * _SCALE).clip(-127, 127)
            known = np.append(self._table[0], np.array(list(new), np.uint64))
            order = np.argsort(known, kind="stable")
            self._table = known[order], np.concatenate([self._table[1], added.astype(np.int8)])[order]
            self._unsaved = True
        return floats(self._stored(keys) / np.float32(_SCALE))

    def save(self) -> None:
        """Write the file. Where that fails, the vectors are computed again at the next start."""
        if self._file and self._unsaved:
            self._unsaved, partial = False, self._file.with_suffix(f".{os.getpid()}.npz")
            try:
                partial.parent.mkdir(parents=True, exist_ok=True)
                np.savez(partial, keys=self._table[0], vectors=self._table[1])
                partial.replace(self._file)
            except OSError as error:
                log.warning("The places' embeddings were not saved: %s", error)

    def _stored(self, keys: Keys) -> NDArray[np.int8]:
        known, vectors = self._table
        return vectors[_rows(known, keys)]


def _rows(known: Keys, keys: Keys) -> Indices:
    rows = np.searchsorted(known, keys).clip(max=len(known) - 1)
    return np.where(known[rows] == keys, rows, 0)
