"""Many kernel values at once, a tile at a time and on every core (chapter 8).

Nothing here holds more of the kernel matrix than its caller asks for. The values are
those of `Kernel` itself, which also computes them wherever the compiled loops do not.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from svmlib._arrays import EPS, Array, Matrix, is_sparse, squared_norms
from svmlib._checks import finite
from svmlib._fast.loops import KERNEL
from svmlib._fast.threads import spread
from svmlib.kernels import Kernel

COMPILED = ("linear", "poly", "rbf", "sigmoid")  # any other kernel is called as it is
CHEAP_FEATURES = 64  # with no more, computing a value is little dearer than fetching it
WIDTH = 256  # of a tile
SHORTEST_JOB = 2**18  # kernel values; less is not worth handing to another thread
LONGEST_JOB = 2**30  # multiplications; more would delay Ctrl-C
SECONDS_A_VALUE = 1e-8  # in NumPy
LARGEST_ERROR = 1e-11  # in an RBF exponent, which is a difference of large terms


class Extended(NamedTuple):
    """Dense points as the compiled loops take them."""

    left: Array
    right: Callable[[Matrix, Array], Array]  # prepares some rows of other points
    shape: int


def matrix(kernel: Kernel, A: Matrix, B: Matrix, out: Array | None = None) -> Array:
    """K(A, B)."""
    (m, d), n = A.shape, B.shape[0]
    out = np.empty((m, n)) if out is None else out
    KERNEL.ready(SECONDS_A_VALUE * m * n)
    if not is_sparse(B) and (points := extended(kernel, A)):
        right = points.right(B, np.arange(n))
        mirrored = A is B and d > CHEAP_FEATURES

        def work(i: slice) -> None:
            left = points.left[i]
            tile = np.empty((len(left), min(n, i.stop))) if mirrored else out[i]
            KERNEL.loops.fill(left, right[: tile.shape[1]], points.shape, tile)
            if mirrored:
                out[i, : i.stop], out[: i.stop, i] = tile, tile.T

        longest = max(SHORTEST_JOB // n, min(d, LONGEST_JOB // (n * d)))
        spread(work, cut(m, longest)[::-1])
    else:
        fill_rows = _row_filler(kernel, A, B)
        spread(lambda i: fill_rows(i, out[i]), cut(m, SHORTEST_JOB // n))
    return out if kernel.name == "rbf" else finite(out)


def sums(
    kernel: Kernel, A: Matrix, weights: Array, B: Matrix, rows: Array | None = None
) -> Array:
    """K(B[rows], A) @ weights, where `weights` has a column for each sum."""
    (m, d), n = A.shape, B.shape[0] if rows is None else len(rows)
    out = np.zeros((n, weights.shape[1]))
    if not (m and n):
        return out
    KERNEL.ready(SECONDS_A_VALUE * m * n)
    if not is_sparse(B) and (points := extended(kernel, A)):
        which = np.arange(n) if rows is None else rows
        weights = np.ascontiguousarray(weights)

        def work(i: slice) -> None:
            KERNEL.loops.weigh(
                points.left, points.right(B, which[i]), points.shape, weights, out[i]
            )

        longest = max(SHORTEST_JOB // m, min(WIDTH, LONGEST_JOB // (m * d)))
    else:
        fill_rows = _row_filler(kernel, B if rows is None else B[rows], A)

        def work(i: slice) -> None:
            out[i] = fill_rows(i, np.empty((len(out[i]), m))) @ weights

        longest = SHORTEST_JOB // m
    spread(work, cut(n, longest))
    return finite(out)


def extended(kernel: Kernel, A: Matrix) -> Extended | None:
    """None if the compiled loops for dense points do not suit."""
    if kernel.name not in COMPILED or is_sparse(A) or not KERNEL.ready():
        return None
    factor, coef0, shape = _constants(kernel)
    terms = factor**0.5, coef0, shape
    left, centre, largest = KERNEL.loops.extend_all(np.ascontiguousarray(A), *terms)

    def right(B: Array, rows: Array) -> Array:
        return KERNEL.loops.extend(np.ascontiguousarray(B), rows, centre, *terms, 1)

    return Extended(left, right, shape) if EPS * largest < LARGEST_ERROR else None


def _row_filler(
    kernel: Kernel, A: Matrix, B: Matrix
) -> Callable[[slice, Array], Array]:
    """A function that writes the given rows of K(A, B) into an array."""

    def plainly(rows: slice, out: Array) -> Array:
        out[:] = kernel(A[rows], B)
        KERNEL.spend(SECONDS_A_VALUE * out.size)
        return out

    either_sparse = is_sparse(A) or is_sparse(B)
    if kernel.name not in COMPILED or not either_sparse or not KERNEL.ready():
        return plainly
    from scipy import sparse

    factor, coef0, shape = _constants(kernel)
    sides = []
    for X, scale in ((sparse.csr_matrix(A), factor), (sparse.csc_matrix(B), 1.0)):
        shifts = np.full(X.shape[0], coef0 / 2)
        if kernel.name == "rbf":
            shifts = -kernel.gamma * squared_norms(X)
            if not -EPS * shifts.min() < LARGEST_ERROR:
                return plainly
        sides.append(
            (scale * X.data, X.indices.astype("u4"), X.indptr.astype("i8"), shifts)
        )

    def quickly(rows: slice, out: Array) -> Array:
        KERNEL.loops.fill_sparse(sides[0], rows.start, sides[1], shape, out)
        return out

    return quickly


def _constants(kernel: Kernel) -> tuple[float, float, int]:
    """The inner product's factor, what is added to it, and the loops' `shape`."""
    if kernel.name == "linear":
        return 1.0, 0.0, 1
    if kernel.name == "rbf":
        return 2 * kernel.gamma, 0.0, -1
    shape = -2 if kernel.name == "sigmoid" else int(kernel.degree)
    return kernel.gamma, float(kernel.coef0), shape


def cut(count: int, longest: int) -> list[slice]:
    """Equal slices, and an even number of them if there are several."""
    parts = -(-count // max(1, longest))
    parts += parts % 2 * (parts > 1)
    size = -(-count // parts) if count else 1
    return [slice(start, start + size) for start in range(0, count, size)]
