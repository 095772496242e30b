"""Compiled products of diners' histories with places, worked out only for the pairs that are asked for.

Each fills a scratch vector from one diner's history, reads it for that diner's pairs, and wipes it.
"""

from collections.abc import Callable
from typing import TypeVar, cast

import numba
import numpy as np

from core.ratings.arrays import Floats, Ints, Pairs, Sparse

Function = TypeVar("Function", bound=Callable[..., object])

RIDGE_STEPS = 40
RIDGE_TOLERANCE = 1e-8  # of the squared error of the equations, for each rating


def compiled(function: Function) -> Function:
    """Sums may be reordered, which lets loops use vector instructions. NaN keeps its meaning of "unknown"."""
    jit = numba.njit(cache=True, nogil=True, fastmath={"reassoc", "contract"}, error_model="numpy")
    return cast(Function, jit(function))


@compiled
def ridge(targets: Sparse, vectors: Sparse, width: int) -> Floats:
    """Fit each row of `targets` (diners × places) from the places' `vectors`, with a penalty of 1.

    Gives a weight for each entry, such that `overlap` of those weights is the fitted value. That is the dual
    form, (V Vᵀ + I) x = targets, solved by conjugate gradients, whose steps are linear in a row's length.
    """
    size = len(targets.values)
    weights, image = np.zeros(size, np.float32), np.empty(size, np.float32)
    error, step, scratch = targets.values.copy(), targets.values.copy(), np.zeros(width, np.float32)
    for diner in range(len(targets.starts) - 1):
        first, last = targets.starts[diner], targets.starts[diner + 1]
        left = _inner(error, error, first, last)
        for _ in range(RIDGE_STEPS):
            if left <= RIDGE_TOLERANCE * (last - first):
                break
            for at in range(first, last):
                _add_row(vectors, targets.columns[at], step[at], scratch)
            for at in range(first, last):
                image[at] = step[at] + _dot(vectors, targets.columns[at], scratch)
            for at in range(first, last):
                _wipe_row(vectors, targets.columns[at], scratch)
            length, before = left / _inner(step, image, first, last), left
            for at in range(first, last):
                weights[at] += length * step[at]
                error[at] -= length * image[at]
            left = _inner(error, error, first, last)
            for at in range(first, last):
                step[at] = error[at] + left / before * step[at]
    return weights


@compiled
def overlap(histories: Sparse, vectors: Sparse, groups: Ints, n_groups: int, pairs: Pairs) -> Floats:
    """`histories @ vectors @ vectors.T` at each pair, with a row for each group of the vectors' columns."""
    out = np.zeros((n_groups, len(pairs.diners)), np.float32)
    profile = np.zeros(len(groups), np.float32)
    first = 0
    while first < len(pairs.diners):
        diner, last = pairs.diners[first], _end_of_run(pairs, first)
        for at in range(histories.starts[diner], histories.starts[diner + 1]):
            _add_row(vectors, histories.columns[at], histories.values[at], profile)
        for pair in range(first, last):
            place = pairs.places[pair]
            for at in range(vectors.starts[place], vectors.starts[place + 1]):
                column = vectors.columns[at]
                out[groups[column], pair] += vectors.values[at] * profile[column]
        for at in range(histories.starts[diner], histories.starts[diner + 1]):
            _wipe_row(vectors, histories.columns[at], profile)
        first = last
    return out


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
def matches(left: Sparse, right: Sparse, width: int, pairs: Pairs) -> Floats:
    """`left @ right.T` at each pair. Both have `width` columns."""
    out, row = np.empty(len(pairs.diners), np.float32), np.zeros(width, np.float32)
    first = 0
    while first < len(pairs.diners):
        diner, last = pairs.diners[first], _end_of_run(pairs, first)
        _add_row(left, diner, np.float32(1), row)
        for pair in range(first, last):
            out[pair] = _dot(right, pairs.places[pair], row)
        _wipe_row(left, diner, row)
        first = last
    return out


@compiled
def add_product(left: Sparse, right: Sparse, total: Floats) -> None:
    """Add all of `left @ right` to `total`."""
    for row in range(len(left.starts) - 1):
        for at in range(left.starts[row], left.starts[row + 1]):
            _add_row(right, left.columns[at], left.values[at], total[row])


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
def closeness(histories: Sparse, points: Floats, reach_km: float, pairs: Pairs) -> Floats:
    """Each pair's sum over the history of value / (1 + (distance / reach)²)²; NaN for an unknown spot."""
    out, one = np.zeros(len(pairs.diners), np.float32), np.float32(1)
    spots, scale = np.empty((3, len(out)), np.float32), np.float32(reach_km**-2)
    for pair in range(len(out)):
        for axis in range(3):
            spots[axis, pair] = points[pairs.places[pair], axis]
        out[pair] = 0 * spots[0, pair]
    first = 0
    while first < len(out):
        diner, last = pairs.diners[first], _end_of_run(pairs, first)
        xs, ys, zs, sums = spots[0, first:last], spots[1, first:last], spots[2, first:last], out[first:last]
        for at in range(histories.starts[diner], histories.starts[diner + 1]):
            place, value = histories.columns[at], histories.values[at]
            x, y, z = points[place, 0], points[place, 1], points[place, 2]
            if not np.isnan(x):
                for spot in range(len(sums)):
                    dx, dy, dz = xs[spot] - x, ys[spot] - y, zs[spot] - z
                    fall = one + (dx * dx + dy * dy + dz * dz) * scale
                    sums[spot] += value / (fall * fall)
        first = last
    return out


@compiled
def _end_of_run(pairs: Pairs, first: int) -> int:
    last = first
    while last < len(pairs.diners) and pairs.diners[last] == pairs.diners[first]:
        last += 1
    return last


@compiled
def _add_row(matrix: Sparse, row: int, times: np.float32, total: Floats) -> None:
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
def _inner(left: Floats, right: Floats, first: int, last: int) -> float:
    total = 0.0
    for at in range(first, last):
        total += left[at] * right[at]
    return total
