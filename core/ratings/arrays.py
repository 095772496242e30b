"""The array types that the models share. Compiled code sees only these, so it compiles once."""

from typing import NamedTuple

import numpy as np
import scipy.sparse as sp
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float32]
Ints = NDArray[np.int32]
Mask = NDArray[np.bool_]


def floats(values: ArrayLike) -> Floats:
    return np.ascontiguousarray(values, np.float32)


def ints(values: ArrayLike) -> Ints:
    return np.ascontiguousarray(values, np.int32)


def unit(rows: ArrayLike) -> Floats:
    """Each row at a length of 1, unless it is all zeros."""
    return floats(rows / np.maximum(np.linalg.norm(floats(rows), axis=1, keepdims=True), 1e-9))


class Sparse(NamedTuple):
    """Compressed rows. Unlike SciPy's, they cost nothing to make and can be handed to compiled code."""

    starts: Ints
    columns: Ints
    values: Floats

    @classmethod
    def of(cls, matrix: sp.csr_array) -> "Sparse":
        return cls(ints(matrix.indptr), ints(matrix.indices), floats(matrix.data))

    @classmethod
    def of_lengths(cls, lengths: ArrayLike, columns: ArrayLike, values: ArrayLike | None = None) -> "Sparse":
        """Rows of these lengths, whose entries follow one another. The values default to 1."""
        columns = ints(columns)
        values = np.ones(len(columns)) if values is None else values
        return cls(ints(np.append(0, np.cumsum(lengths))), columns, floats(values))

    @property
    def height(self) -> int:
        return len(self.starts) - 1

    @property
    def lengths(self) -> Ints:
        return self.starts[1:] - self.starts[:-1]

    @property
    def rows(self) -> Ints:
        """The row of each entry."""
        return np.repeat(np.arange(self.height, dtype=np.int32), self.lengths)

    @property
    def pairs(self) -> "Pairs":
        return Pairs(self.rows, self.columns)

    def span(self, row: int) -> slice:
        return slice(self.starts[row], self.starts[row + 1])

    def entries(self, rows: Ints) -> NDArray[np.intp]:
        """Where the entries of these rows lie, one row after another."""
        first = self.starts[rows]
        lengths = self.starts[rows + 1] - first
        jumps = np.repeat(first - lengths.cumsum() + lengths, lengths)
        return np.asarray(jumps + np.arange(len(jumps)), np.intp)

    def take(self, rows: Ints) -> "Sparse":
        at = self.entries(rows)
        return Sparse.of_lengths(self.starts[rows + 1] - self.starts[rows], self.columns[at], self.values[at])

    def keep(self, kept: Mask) -> "Sparse":
        """The same rows, with only the entries marked."""
        return Sparse(ints(np.append(0, np.cumsum(kept))[self.starts]), self.columns[kept], self.values[kept])

    def holding(self, values: ArrayLike) -> "Sparse":
        return Sparse(self.starts, self.columns, floats(values))

    def ones(self) -> "Sparse":
        return self.holding(np.ones(len(self.columns), np.float32))

    def sums(self, values: ArrayLike) -> Floats:
        """Add up one value for each entry, row by row."""
        return floats(np.bincount(self.rows, np.asarray(values), self.height))

    def means(self, values: ArrayLike, doubt: float) -> Floats:
        """Like `sums`, but averaged together with `doubt` zeros."""
        return floats(self.sums(values) / (self.lengths + doubt))

    def shares(self) -> "Sparse":
        """The same entries, each holding an equal share of a little less than 1 for its row."""
        return self.holding(np.repeat(1 / (self.lengths + 1), self.lengths))

    def transposed(self, width: int) -> "Sparse":
        return Sparse.of(self.matrix(width).T.tocsr())

    def taller(self, height: int) -> "Sparse":
        """With empty rows added."""
        return self._replace(starts=np.pad(self.starts, (0, height - self.height), "edge"))

    def matrix(self, width: int) -> sp.csr_array:
        """It shares these arrays, so take a copy for anything that sorts in place, as `power` does."""
        return sp.csr_array((self.values, self.columns, self.starts), shape=(self.height, width))


class Pairs(NamedTuple):
    """The rows of diners, and of a place for each. Work is shared while the diner stays the same."""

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

    def take(self, which: NDArray[np.intp] | Mask | slice) -> "Pairs":
        return Pairs(self.diners[which], self.places[which])


def mutual(friendships: Pairs, people: int) -> Sparse:
    """People × people, with a 1 both ways for each friendship. Repeats and self-links are ignored."""
    one, other = friendships.take(friendships[0] != friendships[1])
    links = (np.ones(2 * len(one), np.float32), (np.append(one, other), np.append(other, one)))
    return Sparse.of(sp.csr_array(links, shape=(people, people))).ones()
