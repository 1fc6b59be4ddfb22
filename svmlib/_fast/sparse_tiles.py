"""Kernel values for sparse points, in time and memory that follow their entries.

Neither grows with the number of columns, of which hashed features can have millions.
"""

from collections.abc import Callable

import numpy as np
from scipy import sparse

from svmlib._arrays import EPS, Array, Matrix, squared_norms
from svmlib._fast.loops import KERNEL
from svmlib.kernels import Kernel

MOST_HEAVY = 64  # columns
SECONDS_A_PRODUCT = 5e-9  # of two entries, that compiling saves


def narrowed(*matrices: Matrix) -> list[Matrix]:
    """The same points without the columns that are empty in all, if those are most."""
    if matrices[0].shape[1] <= 2 * sum(X.nnz for X in matrices):
        return list(matrices)
    columns = np.concatenate([X.indices for X in matrices])
    used, places = np.unique(columns, return_inverse=True)
    parts = np.split(places, np.cumsum([X.nnz for X in matrices[:-1]], dtype=int))
    return [
        sparse.csr_matrix((X.data, part, X.indptr), (X.shape[0], len(used) or 1))
        for X, part in zip(matrices, parts)
    ]


def row_filler(
    kernel: Kernel,
    constants: tuple[float, float, int],
    largest_error: float,
    A: Matrix,
    B: Matrix,
) -> Callable[[slice, Array], Array] | None:
    """See `tiles`. None if ‖x‖² + ‖z‖² − 2xᵀz would lose too many digits."""
    factor, coef0, shape = constants
    A, B = narrowed(sparse.csr_matrix(A), sparse.csr_matrix(B))
    shifts, heavy = [np.full(X.shape[0], coef0 / 2) for X in (A, B)], []
    if kernel.name == "rbf":
        longest = largest_error / (EPS * kernel.gamma or np.nan)  # of a squared length
        norms = [squared_norms(X) for X in (A, B)]
        if max(each.max() for each in norms) > longest:
            # A few columns, such as prices, are to blame. They get their own factor.
            large = [X.indices[np.abs(X.data) > (longest / 100) ** 0.5] for X in (A, B)]
            columns = np.unique(np.concatenate(large))
            if len(columns) > MOST_HEAVY:
                return None
            heavy = [X[:, columns].toarray() for X in (A, B)]
            A, B = (_without(columns, X) for X in (A, B))
            norms = [squared_norms(X) for X in (A, B)]
            if max(each.max() for each in norms) > longest:
                return None
        shifts = [-kernel.gamma * each for each in norms]
    A, B = factor * A, B.tocsc()
    seconds = SECONDS_A_PRODUCT * float(np.diff(B.indptr)[A.indices].sum())
    KERNEL.begin(seconds)
    left, right = (
        (X.data, X.indices.astype("u4"), X.indptr.astype("i8"), shift)
        for X, shift in zip((A, B), shifts)
    )

    @np.errstate(over="ignore", invalid="ignore")  # the caller explains it
    def fill_rows(rows: slice, out: Array) -> Array:
        if KERNEL.loaded:
            KERNEL.loops.fill_sparse(left, rows.start, right, out)
        else:
            (A[rows] @ B.T).toarray(out=out)
            out += shifts[0][rows, None] + shifts[1]
        for x, z in zip(*(part.T for part in heavy)):
            out -= kernel.gamma * (x[rows, None] - z[: out.shape[1]]) ** 2
        KERNEL.loops.finish(out.reshape(-1), shape)
        return out

    return fill_rows


def _without(columns: Array, X: Matrix) -> Matrix:
    X = X.copy()
    X.data[np.isin(X.indices, columns)] = 0
    X.eliminate_zeros()
    return X
