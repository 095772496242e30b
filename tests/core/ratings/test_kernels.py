import numpy as np
import scipy.sparse as sp
from hypothesis import given
from hypothesis import strategies as st

from core.arrays import floats, ints
from core.ratings import kernels
from core.ratings.sparse import CSR, Pairs

DINERS, PLACES, COLUMNS = 4, 30, 9
seeds = st.integers(0, 1 << 20)


def draw(seed):
    """Histories, places' vectors, and pairs in no order, as dense arrays."""
    rng = np.random.default_rng(seed)
    histories = rng.normal(size=(DINERS, PLACES)) * (
        rng.random((DINERS, PLACES)) < rng.random((DINERS, 1)) ** 2
    )
    vectors = rng.normal(0, 0.5, (PLACES, COLUMNS)) * (rng.random((PLACES, COLUMNS)) < 0.4)
    return histories, vectors, Pairs(ints(rng.integers(DINERS, size=20)), ints(rng.integers(PLACES, size=20)))


def sparse(dense):
    return CSR.of(sp.csr_array(dense))


@given(seeds)
def test_the_dual_fit_is_ridge_regression(seed):
    histories, vectors, pairs = draw(seed)
    counts = np.random.default_rng(seed).integers(1, 4, histories.shape) * (histories != 0)
    weights = kernels.dual_ridge(sparse(histories), sparse(counts).data, sparse(vectors), COLUMNS)
    weights = sparse(histories).with_data(weights)
    parts = kernels.profile_dots(weights, sparse(vectors), ints(np.arange(COLUMNS) % 2), 2, pairs)

    for pair, (diner, place) in enumerate(zip(*pairs, strict=True)):
        rated = vectors.repeat(counts[diner], axis=0)
        taste = np.linalg.solve(rated.T @ rated + np.eye(COLUMNS), vectors.T @ histories[diner])
        terms = taste * vectors[place]
        np.testing.assert_allclose(parts[:, pair], [terms[::2].sum(), terms[1::2].sum()], atol=1e-3)


def test_pooled_rows_are_added_up_and_counted_even_where_they_cancel_out():
    sums, counts = sparse([[1, 2, 0], [-1, 3, 0], [0, 0, 4]]).pooled(sparse([[1, 1, 0], [0, 0, 0]]), 3)
    assert sums.matrix(3).toarray().tolist() == [[0, 5, 0], [0, 0, 0]] and counts.tolist() == [2, 2]


@given(seeds)
def test_products_match_dense_ones(seed):
    histories, vectors, pairs = draw(seed)
    links, total = vectors @ vectors.T, np.ones((DINERS, PLACES), np.float32)
    expected = histories @ links
    kernels.add_product(sparse(histories), sparse(links), total)

    np.testing.assert_allclose(total, expected + 1, atol=1e-4)
    np.testing.assert_allclose(
        kernels.product(sparse(histories), sparse(links), PLACES, pairs), expected[pairs], atol=1e-4
    )
    np.testing.assert_allclose(
        kernels.dots(floats(histories @ vectors), floats(vectors), pairs), expected[pairs], atol=1e-4
    )


def test_proximity_falls_with_distance_and_is_unknown_without_coordinates():
    points = floats([[0, 0, 0], [2, 0, 0], [0, 0, 4], [np.nan] * 3])
    history = CSR.of_lengths([2], [0, 3], [0.5, 7])

    found = kernels.proximity(history, points, 2.0, Pairs.of_one(0, range(4)))

    np.testing.assert_allclose(found, [0.5, 0.5 / 4, 0.5 / 25, np.nan], rtol=1e-6)
