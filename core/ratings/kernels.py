"""Compiled products of diners' histories with places, worked out only for the pairs that are asked for.

Each fills a scratch vector from one diner's history, reads it for that diner's pairs, and clears it.
"""

from collections.abc import Callable
from typing import TypeVar, cast

import numba
import numpy as np

from core.arrays import Floats, Ints
from core.ratings.sparse import CSR, Pairs

Function = TypeVar("Function", bound=Callable[..., object])

RIDGE_STEPS = 40
RIDGE_TOLERANCE = 1e-8  # of the squared error of the equations, for each rating


def compiled(function: Function) -> Function:
    """Sums may be reordered, which lets loops use vector instructions. NaN keeps its meaning of "unknown"."""
    jit = numba.njit(cache=True, nogil=True, fastmath={"reassoc", "contract"}, error_model="numpy")
    return cast(Function, jit(function))


@compiled
def dual_ridge(targets: CSR, counts: Floats, vectors: CSR, width: int) -> Floats:
    """Ridge regression of each row of `targets` (diners × places) on the places' `vectors`, with penalty 1.

    It solves the dual form, (V Vᵀ + I) α = targets, by conjugate gradients, whose steps are linear in a row's
    length. It gives an α for each entry, and `profile_dots` of those is the fitted value. An entry is the sum
    of `counts` observations of its place, and its α is the sum of theirs.
    """
    size = len(targets.data)
    weights, applied = np.zeros(size, np.float32), np.empty(size, np.float32)
    scales = np.sqrt(counts)  # scaling an entry's vector so keeps the equations symmetric
    residual = (targets.data / scales).astype(np.float32)
    direction = residual.copy()
    scratch = np.zeros(width, np.float32)
    for diner in range(len(targets.indptr) - 1):
        first, last = targets.indptr[diner], targets.indptr[diner + 1]
        norm = _inner(residual, residual, first, last)
        for _ in range(RIDGE_STEPS):
            if norm <= RIDGE_TOLERANCE * (last - first):
                break
            for at in range(first, last):
                _add_row(vectors, targets.indices[at], scales[at] * direction[at], scratch)
            for at in range(first, last):
                applied[at] = direction[at] + scales[at] * _dot(vectors, targets.indices[at], scratch)
            for at in range(first, last):
                _clear_row(vectors, targets.indices[at], scratch)
            step, previous_norm = norm / _inner(direction, applied, first, last), norm
            for at in range(first, last):
                weights[at] += step * direction[at]
                residual[at] -= step * applied[at]
            norm = _inner(residual, residual, first, last)
            for at in range(first, last):
                direction[at] = residual[at] + norm / previous_norm * direction[at]
    return weights * scales


@compiled
def profile_dots(histories: CSR, vectors: CSR, groups: Ints, n_groups: int, pairs: Pairs) -> Floats:
    """`histories @ vectors @ vectors.T` at each pair, with a row for each group of the vectors' columns."""
    out = np.zeros((n_groups, len(pairs.diners)), np.float32)
    profile = np.zeros(len(groups), np.float32)
    first = 0
    while first < len(pairs.diners):
        diner, last = pairs.diners[first], _end_of_run(pairs, first)
        for at in range(histories.indptr[diner], histories.indptr[diner + 1]):
            _add_row(vectors, histories.indices[at], histories.data[at], profile)
        for pair in range(first, last):
            place = pairs.places[pair]
            for at in range(vectors.indptr[place], vectors.indptr[place + 1]):
                column = vectors.indices[at]
                out[groups[column], pair] += vectors.data[at] * profile[column]
        for at in range(histories.indptr[diner], histories.indptr[diner + 1]):
            _clear_row(vectors, histories.indices[at], profile)
        first = last
    return out


@compiled
def product(left: CSR, right: CSR, width: int, pairs: Pairs) -> Floats:
    """`left @ right` at each pair. `right` has `width` columns."""
    out = np.empty(len(pairs.diners), np.float32)
    total = np.zeros(width, np.float32)
    first = 0
    while first < len(pairs.diners):
        diner, last = pairs.diners[first], _end_of_run(pairs, first)
        for at in range(left.indptr[diner], left.indptr[diner + 1]):
            _add_row(right, left.indices[at], left.data[at], total)
        for pair in range(first, last):
            out[pair] = total[pairs.places[pair]]
        for at in range(left.indptr[diner], left.indptr[diner + 1]):
            _clear_row(right, left.indices[at], total)
        first = last
    return out


@compiled
def row_dots(left: CSR, right: CSR, width: int, pairs: Pairs) -> Floats:
    """`left @ right.T` at each pair. Both have `width` columns."""
    out, row = np.empty(len(pairs.diners), np.float32), np.zeros(width, np.float32)
    first = 0
    while first < len(pairs.diners):
        diner, last = pairs.diners[first], _end_of_run(pairs, first)
        _add_row(left, diner, np.float32(1), row)
        for pair in range(first, last):
            out[pair] = _dot(right, pairs.places[pair], row)
        _clear_row(left, diner, row)
        first = last
    return out


@compiled
def add_product(left: CSR, right: CSR, total: Floats) -> None:
    """Add all of `left @ right` to `total`."""
    for row in range(len(left.indptr) - 1):
        for at in range(left.indptr[row], left.indptr[row + 1]):
            _add_row(right, left.indices[at], left.data[at], total[row])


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
def proximity(histories: CSR, points: Floats, radius_km: float, pairs: Pairs) -> Floats:
    """Each pair's Σ weight / (1 + (distance / radius)²)² over the history; NaN for an unlocated place."""
    out, one = np.zeros(len(pairs.diners), np.float32), np.float32(1)
    coordinates, scale = np.empty((3, len(out)), np.float32), np.float32(radius_km**-2)
    for pair in range(len(out)):
        for axis in range(3):
            coordinates[axis, pair] = points[pairs.places[pair], axis]
        out[pair] = 0 * coordinates[0, pair]
    first = 0
    while first < len(out):
        diner, last = pairs.diners[first], _end_of_run(pairs, first)
        xs, ys, zs, sums = (
            coordinates[0, first:last],
            coordinates[1, first:last],
            coordinates[2, first:last],
            out[first:last],
        )
        for at in range(histories.indptr[diner], histories.indptr[diner + 1]):
            place, value = histories.indices[at], histories.data[at]
            x, y, z = points[place, 0], points[place, 1], points[place, 2]
            if not np.isnan(x):
                for nth in range(len(sums)):
                    dx, dy, dz = xs[nth] - x, ys[nth] - y, zs[nth] - z
                    falloff = one + (dx * dx + dy * dy + dz * dz) * scale
                    sums[nth] += value / (falloff * falloff)
        first = last
    return out


@compiled
def _end_of_run(pairs: Pairs, first: int) -> int:
    last = first
    while last < len(pairs.diners) and pairs.diners[last] == pairs.diners[first]:
        last += 1
    return last


@compiled
def _add_row(matrix: CSR, row: int, scale: np.float32, total: Floats) -> None:
    for at in range(matrix.indptr[row], matrix.indptr[row + 1]):
        total[matrix.indices[at]] += scale * matrix.data[at]


@compiled
def _clear_row(matrix: CSR, row: int, total: Floats) -> None:
    for at in range(matrix.indptr[row], matrix.indptr[row + 1]):
        total[matrix.indices[at]] = 0


@compiled
def _dot(matrix: CSR, row: int, vector: Floats) -> np.float32:
    total = np.float32(0)
    for at in range(matrix.indptr[row], matrix.indptr[row + 1]):
        total += matrix.data[at] * vector[matrix.indices[at]]
    return total


@compiled
def _inner(left: Floats, right: Floats, first: int, last: int) -> float:
    total = 0.0
    for at in range(first, last):
        total += left[at] * right[at]
    return total
