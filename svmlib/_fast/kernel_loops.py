"""Compiled loops over kernel values, for `tiles` (chapter 8).

Every named kernel is a function of one inner product, once each point has two more
coordinates. For the RBF kernel, with s = √(2γ):

    (s·x, −γ‖x‖², 1) · (s·z, 1, −γ‖z‖²) = −γ‖x − z‖²

So BLAS makes a tile of exponents, and we finish it while it is still in the cache.
"""

from math import factorial, tanh
from typing import Any

import numpy as np
from numba import types
from numba.extending import intrinsic

from svmlib._arrays import Array
from svmlib._fast.compiling import compiled
from svmlib._fast.numpy_loops import RBF, SIGMOID

TILE = 128
TAYLOR = tuple(1 / factorial(k) for k in range(13))
LN2_HIGH, LN2_LOW = 0.6931471803691238, 1.9082149292705877e-10
ROUNDER = 1.5 * 2.0**52  # adding it leaves the nearest integer in the lowest bits


def _widest_vectors(_: Any) -> tuple:
    """Lets the calling loop use AVX-512, which LLVM avoids unless it is asked."""

    def generate(context: Any, builder: Any, *_: Any) -> None:
        set.add(builder.function.attributes, '"prefer-vector-width"="512"')

    return types.void(), generate


use_widest_vectors: Any = intrinsic(_widest_vectors)


@compiled(inline="always")
def _exp(x: float) -> float:
    """eˣ for x ≤ 0, as 2ᵏ·eʳ. Unlike the library's, it runs on several x at once."""
    shifted = x * 1.4426950408889634 + ROUNDER
    k = shifted - ROUNDER
    r = x - k * LN2_HIGH - k * LN2_LOW
    c, r2 = TAYLOR, r * r
    r4 = r2 * r2  # Estrin's scheme: short chains that the processor can overlap
    first = c[1] + r * c[2] + r2 * (c[3] + r * c[4])
    second = c[5] + r * c[6] + r2 * (c[7] + r * c[8])
    third = c[9] + r * c[10] + r2 * (c[11] + r * c[12])
    power = np.int64((np.float64(shifted).view(np.int64) + 1023) << 52).view(np.float64)
    return (1 + r * (first + r4 * (second + r4 * third))) * power if x > -600 else 0.0


@compiled("void(f8[::1], i8)")
def finish(values: Array, shape: int) -> None:
    """Turn inner products into kernel values, in place."""
    use_widest_vectors()
    if shape == RBF:
        for k in range(len(values)):
            values[k] = _exp(values[k])
    elif shape == SIGMOID:
        for k in range(len(values)):
            values[k] = tanh(values[k])
    elif shape == 2 or shape == 3:
        for k in range(len(values)):
            values[k] *= values[k] * (values[k] if shape == 3 else 1.0)
    elif shape != 1:
        for k in range(len(values)):
            values[k] **= shape


@compiled("f8[:, ::1](Table, Indices, Vector, f8, f8, i8, i8)", fastmath=True)
def extend(
    X: Array,
    rows: Array,
    centre: Array,
    scale: float,
    coef0: float,
    shape: int,
    side: int,
) -> Array:
    """The rows with their two more coordinates, for the left (0) or right (1) side."""
    d = X.shape[1]
    out = np.empty((len(rows), d + 2))
    for k in range(len(rows)):
        point, extended, norm = X[rows[k]], out[k], 0.0
        for f in range(d):
            value = (point[f] - centre[f]) * scale
            extended[f] = value
            norm += value * value
        extended[d + side] = -norm / 2 if shape == RBF else coef0 / 2
        extended[d + 1 - side] = 1.0
    return out


@compiled("Tuple((f8[:, ::1], f8[::1], f8))(Table, f8, f8, i8)")
def extend_all(X: Array, scale: float, coef0: float, shape: int) -> tuple:
    """The left side; the centre, where rounding is least; and the largest γ‖x‖²."""
    n, d = X.shape
    centre, largest = np.zeros(d), 0.0
    for k in range(n if shape == RBF else 0):
        for f in range(d):
            centre[f] += X[k, f] * (1 / n)
    left = extend(X, np.arange(n), centre, scale, coef0, shape, 0)
    for k in range(n if shape == RBF else 0):
        largest = max(largest, -left[k, d])
    return left, centre, largest


@compiled("void(Table, Table, i8, f8[:, ::1])")
def fill(left: Array, right: Array, shape: int, out: Array) -> None:
    """out = K(left, right)."""
    use_widest_vectors()
    np.dot(left, right.T, out)
    finish(out.reshape(-1), shape)


@compiled("void(Table, Table, i8, Table, Indices, f8[:, :, ::1])")
def weigh(
    left: Array, right: Array, shape: int, weights: Array, ends: Array, out: Array
) -> None:
    """Add weightsᵀ K(left, right) to `out`, with a tile of K at a time.

    Each run of `left`, up to the next of `ends`, is added to its own part of `out`.
    """
    height = min(len(left), max(32, TILE**2 * 2 // len(right)))
    scratch, part = np.empty(height * len(right)), np.empty(out[0].size)
    for run in range(len(ends)):
        total = out[run].reshape(-1)
        for start in range(ends[run - 1] if run else 0, ends[run], height):
            end = min(start + height, ends[run])
            some, their = left[start:end], weights[start:end]
            tile = scratch[: len(some) * len(right)].reshape(len(some), len(right))
            fill(some, right, shape, tile)
            if weights.shape[1] == 1:
                np.dot(their.reshape(-1), tile, part)
            else:
                np.dot(their.T, tile, part.reshape(weights.shape[1], len(right)))
            for k in range(len(total)):
                total[k] += part[k]


@compiled("f8[::1](Table, Indices, Vector)")
def add_rows(K: Array, rows: Array, weights: Array) -> Array:
    """weights @ K[rows], without copying the rows."""
    total = np.zeros(K.shape[1])
    for k in range(len(rows)):
        row, weight = K[rows[k]], weights[k]
        for j in range(len(total)):
            total[j] += weight * row[j]
    return total


@compiled("void(Table, Indices, Indices, f8[:, ::1])")
def gather(K: Array, rows: Array, columns: Array, out: Array) -> None:
    """out = K[rows][:, columns]."""
    for k in range(len(rows)):
        row = K[rows[k]]
        for j in range(len(columns)):
            out[k, j] = row[np.uint64(columns[j])]


@compiled("f8[:, ::1](Table)")
def by_coordinate(left: Array) -> Array:
    """The same points for the right side, with a row for each coordinate."""
    n, d = left.shape
    columns = np.empty((d, n))
    for f in range(d):
        column, source = columns[f], left[:, f if f < d - 2 else 2 * d - 3 - f]
        for k in range(n):
            column[k] = source[k]
    return columns


@compiled("void(Vector, Table, i8, f8[::1])")
def fill_row(point: Array, columns: Array, shape: int, out: Array) -> None:
    """One row of K, from the other points `by_coordinate`."""
    use_widest_vectors()
    out[:] = 0.0
    whole = len(point) // 4 * 4
    for f in range(0, whole, 4):  # four at once, so that `out` is read less often
        a, b, c, d = columns[f], columns[f + 1], columns[f + 2], columns[f + 3]
        p, q, r, s = point[f], point[f + 1], point[f + 2], point[f + 3]
        for j in range(len(out)):
            out[j] += p * a[j] + q * b[j] + r * c[j] + s * d[j]
    for f in range(whole, len(point)):
        a, p = columns[f], point[f]
        for j in range(len(out)):
            out[j] += p * a[j]
    finish(out, shape)


# A compressed matrix, and what to add for each of its points.
SPARSE = "Tuple((f8[::1], u4[::1], i8[::1], f8[::1]))"


@compiled(f"void({SPARSE}, i8, {SPARSE}, f8[:, ::1])")
def fill_sparse(left: tuple, first: int, right: tuple, out: Array) -> None:
    """Rows of inner products from `first` on. `right` lists each feature's points.

    They are wanted for only as many of those points as `out` is wide.
    """
    values, features, starts, shifts = left
    their_values, their_points, their_starts, their_shifts = right
    for k in range(len(out)):
        row, i = out[k], first + k
        for j in range(len(row)):
            row[j] = shifts[i] + their_shifts[j]
        for entry in range(starts[i], starts[i + 1]):
            value, f = values[entry], features[entry]
            part = slice(their_starts[f], their_starts[f + 1])
            points, factors = their_points[part], their_values[part]
            for e in range(np.searchsorted(points, np.uint32(len(row)))):
                row[points[e]] += value * factors[e]
