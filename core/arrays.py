"""The array types that the models share. Compiled code sees only these, so it compiles once."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float32]
Ints = NDArray[np.int32]
Indices = NDArray[np.intp]
"""Positions, as NumPy's sorts and searches give them."""
Mask = NDArray[np.bool_]


def floats(values: ArrayLike) -> Floats:
    return np.ascontiguousarray(values, np.float32)


def ints(values: ArrayLike) -> Ints:
    return np.ascontiguousarray(values, np.int32)


def unit(rows: ArrayLike) -> Floats:
    """Each row scaled to a length of 1, unless it is all zeros."""
    return floats(rows / np.maximum(np.linalg.norm(floats(rows), axis=1, keepdims=True), 1e-9))


def pad_rows(array: Any, height: int) -> Any:
    """With rows of zeros added, or spare ones left off."""
    if len(array) >= height:
        return array[:height]  # so that a mapped file stays one
    padded = np.zeros((height, *array.shape[1:]), array.dtype)
    padded[: len(array)] = array
    return padded
