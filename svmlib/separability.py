"""Why a hard margin failed (chapters 1 and 3).

A solver sees only that the margin is too thin for float64. That has two causes with
different cures: the classes overlap, or the Gram matrix has lost the digits that
tell them apart. A linear programme on well-scaled features says which.
"""

from contextlib import suppress
from math import comb

import numpy as np

from svmlib._arrays import Array, Matrix, dense, is_sparse
from svmlib.kernels import Kernel, polynomial_features
from svmlib.problem import NotSeparableError

MOST_ENTRIES = 5_000_000


class SingularGramError(np.linalg.LinAlgError):
    """A hard margin exists, but it is too thin for float64 to find."""


def require_no_contradiction(X: Matrix, signs: Array, rows: Array) -> None:
    """Raise if one point has both labels, which defeats every kernel."""
    first_seen: dict[bytes, int] = {}
    for k in range(len(rows)):
        earlier = first_seen.setdefault(_as_bytes(X, k), k)
        if signs[earlier] != signs[k]:
            raise NotSeparableError(
                f"No hard margin exists: rows {rows[earlier]} and {rows[k]} are the "
                "same point with different labels. Use a finite C, which allows "
                "mistakes."
            )


def _as_bytes(X: Matrix, k: int) -> bytes:
    if not is_sparse(X):
        return (X[k] + 0.0).tobytes()  # makes −0.0 and 0.0 the same bytes
    part = slice(*X.indptr[k : k + 2])
    values, columns = X.data[part], X.indices[part]
    return columns[values != 0].tobytes() + values[values != 0].tobytes()


def explain_failure(
    kernel: Kernel, X: Matrix, signs: Array, psd: bool | None
) -> ValueError:
    """The error to raise when no hard margin was found for distinct points."""
    if psd is False:
        return ValueError(
            "The kernel is not positive semi-definite on these points, so the hard "
            "margin has no optimum. Use a finite C, or another kernel."
        )
    separable = _separable(kernel, X, signs)
    if separable:
        return SingularGramError(
            "This kernel can separate the classes, but its Gram matrix is numerically "
            "singular: the margin is too thin for float64. Scale X, change gamma "
            "(raise it, for the RBF kernel), or use a finite C."
        )
    if separable is None:
        return NotSeparableError(
            "No hard margin was found: either this kernel cannot separate the "
            "classes, or its Gram matrix is numerically singular. Use a finite C."
        )
    return NotSeparableError()


def _separable(kernel: Kernel, X: Matrix, signs: Array) -> bool | None:
    if kernel.name in ("rbf", "poly") and kernel.gamma == 0:
        return False  # the kernel is a constant
    if kernel.name == "rbf":
        return True  # distinct points have independent features
    degree = kernel.degree if kernel.name == "poly" else 1
    n, d = X.shape
    if kernel.name not in ("linear", "poly") or not kernel.known_psd:
        return None
    if n * comb(d + degree, degree) > MOST_ENTRIES:
        return None
    try:
        from scipy import sparse
        from scipy.optimize import linprog, nnls
    except ModuleNotFoundError:  # with NumPy alone, the error names both causes
        return None
    # Rescaling keeps the set of possible boundaries; so does a shift, unless the
    # polynomial is homogeneous.
    homogeneous = kernel.name == "poly" and kernel.coef0 == 0
    X = dense(X) if homogeneous else dense(X) - dense(X).mean(axis=0)
    X = X / np.where(X.any(axis=0), np.abs(X).max(axis=0), 1)
    features = polynomial_features(X, degree, coef0=0.0 if homogeneous else 1.0)
    A = signs[:, None] * np.column_stack([features, np.ones(n)])
    # A mix of the rows that comes to 0 is a point in both classes' hulls. Least squares
    # finds one far sooner than the linear programme gives up, and often among a few.
    for step in sorted({max(1, n // (5 * A.shape[1])), 1}, reverse=True):
        mixing = np.column_stack([A, np.ones(n)])[::step].T
        goal = np.r_[np.zeros(A.shape[1]), 1]
        with suppress(RuntimeError):  # it ran out of steps
            if np.abs(mixing @ nnls(mixing, goal)[0] - goal).max() < 1e-14:
                return False
    result = linprog(0 * A[0], -sparse.csr_matrix(A), -np.ones(n), bounds=(None, None))
    return {0: True, 2: False}.get(result.status)  # solved, or proven infeasible
