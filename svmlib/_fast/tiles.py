"""Many kernel values at once, a tile at a time and on every core (chapter 8).

Nothing here holds more of the kernel matrix than its caller asks for. The values are
those of `Kernel` itself, which also computes them wherever the compiled loops do not.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from svmlib._arrays import EPS, Array, Matrix, in_runs, is_sparse
from svmlib._checks import finite
from svmlib._fast.loops import KERNEL
from svmlib._fast.numpy_loops import RBF, SIGMOID, WIDTH
from svmlib._fast.threads import spread
from svmlib.kernels import Kernel

COMPILED = ("linear", "poly", "rbf", "sigmoid")  # any other kernel is called as it is
CHEAP_FEATURES = 64  # with no more, computing a value is little dearer than fetching it
SHORTEST_JOB = 2**18  # kernel values; less is not worth handing to another thread
LONGEST_JOB = 2**30  # multiplications; more would delay Ctrl-C
SECONDS_A_VALUE = 3e-9  # that compiling saves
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
    KERNEL.begin(SECONDS_A_VALUE * m * n)
    longest = SHORTEST_JOB // n
    if not is_sparse(B) and (points := extended(kernel, A)):
        right = points.right(B, np.arange(n))
        mirrored = A is B and d > CHEAP_FEATURES
        longest = max(longest, min(d, LONGEST_JOB // (n * d)))

        def fill_rows(i: slice, tile: Array) -> Array:
            KERNEL.loops.fill(
                points.left[i], right[: tile.shape[1]], points.shape, tile
            )
            return tile

    else:
        fill_rows = _row_filler(kernel, A, B)  # type: ignore[assignment]
        mirrored = A is B and is_sparse(A) and kernel.name in COMPILED and KERNEL.loaded

    def work(i: slice) -> None:
        if mirrored:
            tile = fill_rows(i, np.empty(out[i, : i.stop].shape))
            out[i, : i.stop], out[: i.stop, i] = tile, tile.T
        else:
            fill_rows(i, out[i])

    spread(work, cut(m, longest)[::-1])
    return out if kernel.name == "rbf" else finite(out)


def sums(
    kernel: Kernel,
    A: Matrix,
    weights: Array,
    B: Matrix,
    rows: Array | None = None,
    sizes: Array | None = None,
) -> Array:
    """weightsᵀ K(A, B[rows]), in a part for each run of A's rows of these `sizes`."""
    (m, d), n = A.shape, B.shape[0] if rows is None else len(rows)
    sizes = np.array([m]) if sizes is None else sizes
    out = np.zeros((len(sizes), weights.shape[1], n))
    if not (m and n):
        return out
    KERNEL.begin(SECONDS_A_VALUE * m * n)
    if not is_sparse(B) and (points := extended(kernel, A)):
        which = np.arange(n) if rows is None else rows
        weights, ends = np.ascontiguousarray(weights), sizes.cumsum()

        def work(i: slice) -> None:
            right = points.right(B, which[i])
            part = np.ascontiguousarray(out[..., i])  # no copy, if this is all of it
            KERNEL.loops.weigh(points.left, right, points.shape, weights, ends, part)
            out[..., i] = part

        widest = WIDTH if KERNEL.loaded else 16  # NumPy's tile is all of A high
        longest = max(SHORTEST_JOB // m, min(widest, LONGEST_JOB // (m * d)))
    else:
        fill_rows = _row_filler(kernel, B if rows is None else B[rows], A)

        def work(i: slice) -> None:
            K = fill_rows(i, np.empty((out[..., i].shape[2], m)))
            out[..., i] = in_runs(K, weights, sizes)

        longest = SHORTEST_JOB // m
    spread(work, cut(n, longest))
    return out if kernel.name == "rbf" else finite(out)


def extended(kernel: Kernel, A: Matrix) -> Extended | None:
    """None if the compiled loops for dense points do not suit."""
    if kernel.name not in COMPILED or is_sparse(A):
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
    """A function that writes the given rows of K(A, B), as far as an array is wide."""
    if kernel.name in COMPILED and (is_sparse(A) or is_sparse(B)):
        from svmlib._fast.sparse_tiles import row_filler

        if quickly := row_filler(kernel, _constants(kernel), LARGEST_ERROR, A, B):
            return quickly

    def plainly(rows: slice, out: Array) -> Array:
        out[:] = kernel(A[rows], B)[:, : out.shape[1]]
        return out

    return plainly


def _constants(kernel: Kernel) -> tuple[float, float, int]:
    """The inner product's factor, what is added to it, and the loops' `shape`."""
    if kernel.name == "linear":
        return 1.0, 0.0, 1
    if kernel.name == "rbf":
        return 2 * kernel.gamma, 0.0, RBF
    shape = SIGMOID if kernel.name == "sigmoid" else int(kernel.degree)
    return kernel.gamma, float(kernel.coef0), shape


def cut(count: int, longest: int) -> list[slice]:
    """Equal slices, and an even number of them if there are several."""
    parts = -(-count // max(1, longest))
    parts += parts % 2 * (parts > 1)
    size = -(-count // parts) if count else 1
    return [slice(start, start + size) for start in range(0, count, size)]
