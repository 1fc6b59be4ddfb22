"""The rows of X, dense or sparse, for the linear solvers' loops (chapter 9).

A solver writes its loop once, with `dot` and `add`. It runs as it is, or compiled.
"""

from typing import TypeAlias

import numpy as np

from svmlib._arrays import Array, Matrix, blocks, is_sparse, squared_norms

# The values, their columns (none, if X is dense), and where each row starts.
Rows: TypeAlias = tuple[Array, Array, Array]
SECONDS_A_ROW = 4e-6  # about what a visit to one takes in NumPy


def rows_of(X: Matrix) -> Rows:
    if is_sparse(X):
        columns = X.indices.astype(np.int32, copy=False).view(np.uint32)
        return X.data, columns, X.indptr.astype(np.int64)
    n, d = X.shape
    return X.ravel(), np.arange(0, dtype=np.uint32), d * np.arange(n + 1)


def row_norms(X: Matrix) -> Array:
    """‖xᵢ‖², without the copy of a sparse X that squaring all of it would make."""
    if not is_sparse(X):
        return squared_norms(X)
    X, norms = X.tocsr(), np.zeros(X.shape[0])
    filled = np.flatnonzero(np.diff(X.indptr))
    for part in np.array_split(filled, 1 + X.nnz // 2**18):
        if len(part):
            starts, end = X.indptr[part], X.indptr[part[-1] + 1]
            squares = X.data[starts[0] : end] ** 2
            norms[part] = np.add.reduceat(squares, starts - starts[0])
    return norms


def column_norms(X: Matrix) -> Array:
    """Each column's squared length, likewise."""
    if not is_sparse(X):
        return squared_norms(X.T)
    norms = np.zeros(X.shape[1])
    for part in blocks(X.nnz, 8):
        np.add.at(norms, X.indices[part], X.data[part] ** 2)
    return norms


def look_ahead(rows: Rows, table: Array, order: Array, k: int) -> None:
    """Compiled, this starts to fetch the rows that follow order[k] from memory."""


def dot(rows: Rows, i: int, w: Array) -> float:
    """wᵀxᵢ."""
    values, columns, starts = rows
    part = slice(starts[i], starts[i + 1])
    return values[part] @ (w[columns[part]] if len(columns) else w[: len(values[part])])


def add(rows: Rows, i: int, w: Array, amount: float) -> None:
    """w += amount · xᵢ."""
    values, columns, starts = rows
    part = slice(starts[i], starts[i + 1])
    w[columns[part] if len(columns) else slice(len(values[part]))] += (
        amount * values[part]
    )
