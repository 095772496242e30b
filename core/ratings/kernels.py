"""Compiled products of diners' histories with places, worked out only for the pairs that are asked for.

Each fills a scratch vector from one diner's history, reads it for that diner's pairs, and wipes it.
"""

import numba
import numpy as np

from core.ratings.arrays import Floats, Ints, Pairs, Sparse

# Reordering sums lets loops use vector instructions. NaN keeps its meaning, which is "unknown".
compiled = numba.njit(cache=True, nogil=True, fastmath={"reassoc", "contract"}, error_model="numpy")

RIDGE_STEPS = 40
RIDGE_TOLERANCE = 1e-8  # of the squared error of the equations, for each rating


@compiled
def ridge(
    surprises: Sparse, hunches: Sparse, vectors: Sparse, groups: Ints, pairs: Pairs, out: Floats
) -> None:
    """Fit each diner's `surprises` (diners × places) from the places' `vectors`, with a penalty of 1.

    A diner's weights are drawn towards their `hunches` (diners × columns) instead of towards zero. Each
    column's part of the fitted value for a pair is added to `out[groups[column], pair]`.
    """
    weights = np.zeros(len(groups), np.float32)
    first = 0
    while first < len(pairs.diners):
        diner, last = pairs.diners[first], _end_of_run(pairs, first)
        rated = surprises.columns[surprises.starts[diner] : surprises.starts[diner + 1]]
        error = np.empty(len(rated), np.float32)
        _add_row(hunches, diner, np.float32(1), weights)
        for at in range(len(rated)):
            error[at] = surprises.values[surprises.starts[diner] + at] - _dot(vectors, rated[at], weights)
        _wipe_row(hunches, diner, weights)

        shares = _solve_dual(vectors, rated, error, weights)
        _add_row(hunches, diner, np.float32(1), weights)
        for at in range(len(rated)):
            _add_row(vectors, rated[at], shares[at], weights)
        _read(vectors, groups, weights, pairs, first, last, out)
        _wipe_row(hunches, diner, weights)
        for place in rated:
            _wipe_row(vectors, place, weights)
        first = last


@compiled
def overlap(histories: Sparse, vectors: Sparse, groups: Ints, pairs: Pairs, out: Floats) -> None:
    """Add `histories @ vectors @ vectors.T` at each pair to `out[group, pair]`, by groups of columns."""
    profile = np.zeros(len(groups), np.float32)
    first = 0
    while first < len(pairs.diners):
        diner, last = pairs.diners[first], _end_of_run(pairs, first)
        for at in range(histories.starts[diner], histories.starts[diner + 1]):
            _add_row(vectors, histories.columns[at], histories.values[at], profile)
        _read(vectors, groups, profile, pairs, first, last, out)
        for at in range(histories.starts[diner], histories.starts[diner + 1]):
            _wipe_row(vectors, histories.columns[at], profile)
        first = last


@compiled
def product(left: Sparse, right: Sparse, width: int, pairs: Pairs) -> Floats:
    """`left @ right` at each pair. `right` has `width` columns."""
    out = np.empty(len(pairs.diners), np.float32)
    total = np.zeros(width, np.float32)
    first = 0
    while first < len(pairs.diners):
        diner, last = pairs.diners[first], _end_of_run(pairs, first)
        for at in range(left.starts[diner], left.starts[diner + 1]):
            _add_row(right, left.columns[at], left.values[at], total)
        for pair in range(first, last):
            out[pair] = total[pairs.places[pair]]
        for at in range(left.starts[diner], left.starts[diner + 1]):
            _wipe_row(right, left.columns[at], total)
        first = last
    return out


@compiled
def dots(of_diners: Floats, of_places: Floats, pairs: Pairs) -> Floats:
    """`of_diners @ of_places.T` at each pair."""
    out = np.empty(len(pairs.diners), np.float32)
    for pair in range(len(out)):
        diner, place, total = pairs.diners[pair], pairs.places[pair], np.float32(0)
        for column in range(of_diners.shape[1]):
            total += of_diners[diner, column] * of_places[place, column]
        out[pair] = total
    return out


@compiled
def _solve_dual(vectors: Sparse, rated: Ints, error: Floats, scratch: Floats) -> Floats:
    """Solve (V Vᵀ + I) x = error by conjugate gradients, whose steps are linear in the history's length."""
    size = len(rated)
    shares, step, image = np.zeros(size, np.float32), error.copy(), np.empty(size, np.float32)
    left = _inner(error, error)
    for _ in range(RIDGE_STEPS):
        if left <= RIDGE_TOLERANCE * size:
            break
        for at in range(size):
            _add_row(vectors, rated[at], step[at], scratch)
        for at in range(size):
            image[at] = step[at] + _dot(vectors, rated[at], scratch)
        for at in range(size):
            _wipe_row(vectors, rated[at], scratch)
        length, before = left / _inner(step, image), left
        for at in range(size):
            shares[at] += length * step[at]
            error[at] -= length * image[at]
        left = _inner(error, error)
        for at in range(size):
            step[at] = error[at] + left / before * step[at]
    return shares


@compiled
def _read(
    vectors: Sparse, groups: Ints, weights: Floats, pairs: Pairs, first: int, last: int, out: Floats
) -> None:
    for pair in range(first, last):
        place = pairs.places[pair]
        for at in range(vectors.starts[place], vectors.starts[place + 1]):
            column = vectors.columns[at]
            out[groups[column], pair] += vectors.values[at] * weights[column]


@compiled
def _end_of_run(pairs: Pairs, first: int) -> int:
    last = first
    while last < len(pairs.diners) and pairs.diners[last] == pairs.diners[first]:
        last += 1
    return last


@compiled
def _add_row(matrix: Sparse, row: int, times: float, total: Floats) -> None:
    for at in range(matrix.starts[row], matrix.starts[row + 1]):
        total[matrix.columns[at]] += times * matrix.values[at]


@compiled
def _wipe_row(matrix: Sparse, row: int, total: Floats) -> None:
    for at in range(matrix.starts[row], matrix.starts[row + 1]):
        total[matrix.columns[at]] = 0


@compiled
def _dot(matrix: Sparse, row: int, vector: Floats) -> np.float32:
    total = np.float32(0)
    for at in range(matrix.starts[row], matrix.starts[row + 1]):
        total += matrix.values[at] * vector[matrix.columns[at]]
    return total


@compiled
def _inner(left: Floats, right: Floats) -> float:
    total = 0.0
    for at in range(len(left)):
        total += left[at] * right[at]
    return total
