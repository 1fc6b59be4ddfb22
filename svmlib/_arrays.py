"""Array types and helpers that every layer shares. None of it is about SVMs."""

from collections.abc import Iterator
from typing import Any, TypeAlias

import numpy as np

Array: TypeAlias = np.ndarray
Matrix: TypeAlias = Any  # a NumPy array, or a stand-in such as a SciPy CSR matrix

EPS = float(np.finfo(np.float64).eps)
BLOCK_ENTRIES = 2**21  # 16 MB of float64


class LazyMatrix:
    """A square matrix that computes its entries when they are asked for.

    It answers `K[i]`, `K[np.ix_(rows, rows)]`, `K @ v`, `K.diagonal()` and
    `np.tile(K, (2, 2))` as an array would, which is all that the core asks of K.
    """


def is_sparse(X: Matrix) -> bool:
    return hasattr(X, "toarray")  # asked in a way that needs no SciPy


def dense(X: Matrix) -> Array:
    return X.toarray() if is_sparse(X) else np.asarray(X)


def sum_of_squares(values: Array) -> float:
    """Without BLAS, whose threads would go on spinning while ours are at work."""
    return float(np.einsum("i,i", flat := values.ravel("K"), flat))


def squared_norms(X: Matrix) -> Array:
    if is_sparse(X):
        return np.asarray(X.power(2).sum(axis=1)).ravel()
    return np.einsum("ij,ij->i", X, X)


@np.errstate(over="ignore", invalid="ignore")
def squared_distances(X: Matrix, Z: Matrix) -> Array:
    """‖x − z‖² for every row x of X and z of Z, as ‖x‖² + ‖z‖² − 2xᵀz."""
    lengths = squared_norms(X)[:, None] + squared_norms(Z)
    distances = dense((-2 * X) @ Z.T)
    distances += lengths
    # For near points far from the origin that sum cancels to noise, so subtract those.
    lengths *= 1e-4
    i, j = np.divmod(np.flatnonzero(~(distances > lengths)), Z.shape[0])
    stored_in_a_row = max(A.size // (A.shape[0] or 1) for A in (X, Z))
    for part in blocks(len(i), stored_in_a_row):
        x, z = take(X, i[part]), take(Z, j[part])
        apart = x - z if is_sparse(x) and is_sparse(z) else dense(x) - dense(z)
        distances[i[part], j[part]] = squared_norms(apart)
    return distances


def blocks(n_rows: int, width: int) -> Iterator[slice]:
    """Slices of rows, few enough that a block `width` wide stays small."""
    height = max(1, BLOCK_ENTRIES // max(1, width))
    return (slice(start, start + height) for start in range(0, n_rows, height))


def in_runs(K: Matrix, coef: Array, sizes: Array) -> Array:
    """(K @ coef)ᵀ in parts that add up to it: one for each run of K's columns."""
    ends = np.cumsum(sizes)
    return np.array([(K[:, a:b] @ coef[a:b]).T for a, b in zip(ends - sizes, ends)])


def take(X: Matrix, rows: Array) -> Matrix:
    """X[rows], which NumPy does several times faster this way."""
    return X.take(rows, axis=0) if isinstance(X, np.ndarray) else X[rows]
