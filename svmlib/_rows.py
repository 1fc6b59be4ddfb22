"""The rows of X, dense or sparse, for the linear solvers' loops (chapter 9).

A solver writes its loop once, with `dot` and `add`. It runs as it is, or compiled.
"""

from typing import TypeAlias

import numpy as np

from svmlib._arrays import Array, Matrix, is_sparse

# The values, their columns (none, if X is dense), and where each row starts.
Rows: TypeAlias = tuple[Array, Array, Array]
SECONDS_A_ROW = 4e-6  # about what a visit to one takes in NumPy


def rows_of(X: Matrix) -> Rows:
    if is_sparse(X):
        return X.data, X.indices.astype(np.uint32), X.indptr.astype(np.int64)
    n, d = X.shape
    return X.ravel(), np.arange(0, dtype=np.uint32), d * np.arange(n + 1)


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
