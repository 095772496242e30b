"""Two solvers for large sparse problems."""

import numpy as np
import scipy.sparse as sp

from core.ratings.arrays import Floats, floats


def ridge(inputs: sp.csr_array, targets: Floats, weights: Floats, penalties: Floats, steps: int) -> Floats:
    """Weighted ridge regressions, one for each column of `targets` and `weights`, by conjugate gradients.

    They share each pass over `inputs`. `penalties` broadcasts to the result, which is inputs × targets.
    """
    error = inputs.T @ (weights * targets)
    damping = 1 / (inputs.power(2).T @ weights + penalties)
    solution, step = np.zeros_like(error), error * damping
    left = (error * step).sum(axis=0)
    for _ in range(steps):
        image = inputs.T @ (weights * (inputs @ step)) + penalties * step
        length = left / np.maximum((step * image).sum(axis=0), 1e-20)
        solution += length * step
        error -= length * image
        before, left = left, (error * error * damping).sum(axis=0)
        step = error * damping + left / np.maximum(before, 1e-20) * step
    return floats(solution)


def main_directions(matrix: sp.csr_array, count: int) -> tuple[Floats, Floats]:
    """The leading right singular vectors, as columns, and their singular values. Zeros make up the count."""
    basis = np.random.default_rng(0).standard_normal((matrix.shape[1], count + 10), np.float32)
    for _ in range(3):
        basis = matrix.T @ (matrix @ basis)
        turn, lengths = _axes(basis)
        basis = basis @ (turn * np.where(lengths > 1e-3 * lengths[0], 1 / (lengths + 1e-20), 0))
    turn, lengths = _axes(matrix @ basis)
    return basis @ turn[:, :count], lengths[:count]


def _axes(tall: Floats) -> tuple[Floats, Floats]:
    """The singular vectors and values of a tall matrix, from its small Gram matrix. Longest first."""
    squares, turn = np.linalg.eigh((tall.T @ tall).astype(np.float64))
    return floats(turn[:, ::-1]), floats(np.sqrt(squares[::-1].clip(min=0)))
