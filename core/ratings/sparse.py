"""A compressed sparse row matrix that compiled code can take, and pairs of a diner and a place."""

from typing import NamedTuple

import numpy as np
import scipy.sparse as sp
from numpy.typing import ArrayLike

from core.arrays import Floats, Indices, Ints, Mask, floats, ints


class CSR(NamedTuple):
    """As SciPy's `csr_array`, but it costs nothing to make and can be handed to numba."""

    indptr: Ints
    indices: Ints
    data: Floats

    @classmethod
    def of(cls, matrix: sp.csr_array) -> "CSR":
        return cls(ints(matrix.indptr), ints(matrix.indices), floats(matrix.data))

    @classmethod
    def of_lengths(cls, lengths: ArrayLike, indices: ArrayLike, data: ArrayLike | None = None) -> "CSR":
        """Rows of these lengths, whose entries follow one another. The data defaults to 1."""
        indices = ints(indices)
        data = np.ones(len(indices)) if data is None else data
        return cls(ints(np.append(0, np.cumsum(lengths))), indices, floats(data))

    @property
    def height(self) -> int:
        return len(self.indptr) - 1

    @property
    def lengths(self) -> Ints:
        return self.indptr[1:] - self.indptr[:-1]

    @property
    def rows(self) -> Ints:
        """The row of each entry."""
        return np.repeat(np.arange(self.height, dtype=np.int32), self.lengths)

    @property
    def pairs(self) -> "Pairs":
        return Pairs(self.rows, self.indices)

    def span(self, row: int) -> slice:
        return slice(self.indptr[row], self.indptr[row + 1])

    def entries(self, rows: Ints) -> Indices:
        """Where the entries of these rows lie, one row after another."""
        first = self.indptr[rows]
        lengths = self.indptr[rows + 1] - first
        jumps = np.repeat(first - lengths.cumsum() + lengths, lengths)
        return np.asarray(jumps + np.arange(len(jumps)), np.intp)

    def take(self, rows: Ints) -> "CSR":
        at = self.entries(rows)
        return CSR.of_lengths(self.indptr[rows + 1] - self.indptr[rows], self.indices[at], self.data[at])

    def keep(self, kept: Mask) -> "CSR":
        """The same rows, with only the entries marked."""
        return CSR(ints(np.append(0, np.cumsum(kept))[self.indptr]), self.indices[kept], self.data[kept])

    def with_data(self, data: ArrayLike) -> "CSR":
        return CSR(self.indptr, self.indices, floats(data))

    def ones(self) -> "CSR":
        return self.with_data(np.ones(len(self.indices), np.float32))

    def sums(self, data: ArrayLike) -> Floats:
        """Add up one value for each entry, row by row."""
        return floats(np.bincount(self.rows, np.asarray(data), self.height))

    def means(self, data: ArrayLike, damping: float) -> Floats:
        """Each row's damped mean: its sum / (its length + `damping`)."""
        return floats(self.sums(data) / (self.lengths + damping))

    def row_normalised(self) -> "CSR":
        """Each entry becomes 1 / (its row's length + 1), so a row adds up to a little under 1."""
        return self.with_data(np.repeat(1 / (self.lengths + 1), self.lengths))

    def pooled(self, groups: "CSR", width: int) -> tuple["CSR", Floats]:
        """Add up the rows that each row of `groups` lists. Also return the number of terms in each sum."""
        # The imaginary part counts the terms, and keeps SciPy from dropping a sum of zero.
        counted = sp.csr_array((self.data + 1j, self.indices, self.indptr), shape=(self.height, width))
        sums = groups.ones().matrix(self.height) @ counted
        return CSR(ints(sums.indptr), ints(sums.indices), floats(sums.data.real)), floats(sums.data.imag)

    def transposed(self, width: int) -> "CSR":
        return CSR.of(self.matrix(width).T.tocsr())

    def pad_rows(self, height: int) -> "CSR":
        """With empty rows added, or spare ones left off."""
        return self._replace(
            indptr=np.pad(self.indptr, (0, max(height - self.height, 0)), "edge")[: height + 1]
        )

    def matrix(self, width: int) -> sp.csr_array:
        """It shares these arrays, so take a copy for anything that sorts in place, as `power` does."""
        return sp.csr_array((self.data, self.indices, self.indptr), shape=(self.height, width))


class Pairs(NamedTuple):
    """The rows of diners, and of a place for each. Kernels are fastest with one diner's pairs together."""

    diners: Ints
    places: Ints

    @classmethod
    def of_one(cls, diner: int, places: ArrayLike) -> "Pairs":
        places = ints(places)
        return cls(np.full(len(places), diner, np.int32), places)

    @classmethod
    def of_rows(cls, places: Ints) -> "Pairs":
        """From diners × slots."""
        diners, slots = places.shape
        return cls(np.repeat(np.arange(diners, dtype=np.int32), slots), ints(places).ravel())

    def take(self, which: Indices | Mask | slice) -> "Pairs":
        return Pairs(self.diners[which], self.places[which])


def mutual(friendships: Pairs, people: int) -> CSR:
    """People × people, with a 1 both ways for each friendship. Repeats and self-links are ignored."""
    one, other = friendships.take(friendships[0] != friendships[1])
    links = (np.ones(2 * len(one), np.float32), (np.append(one, other), np.append(other, one)))
    return CSR.of(sp.csr_array(links, shape=(people, people))).ones()
