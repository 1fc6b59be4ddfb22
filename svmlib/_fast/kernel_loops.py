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
from svmlib._fast.numpy_loops import RBF, SIGMOID, WIDTH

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


@compiled("f8[:, ::1](i8, i8)")
def _aligned(rows: int, least_width: int) -> Array:
    """Zeros. Each row starts on a cache line, so that no vector load straddles two."""
    width = -(-least_width // 8) * 8
    space = np.zeros(rows * width + 8)
    start = -np.int64(space.ctypes.data) % 64 // 8
    return space[start : start + rows * width].reshape(rows, width)


@compiled("void(Table, Table, i8, Table, Indices, f8[:, :, ::1])")
def weigh(
    left: Array, right: Array, shape: int, weights: Array, ends: Array, out: Array
) -> None:
    """Add weightsᵀ K(left, right) to `out`, with a tile of K at a time.

    Each run of `left`, up to the next of `ends`, is added to its own part of `out`.
    """
    use_widest_vectors()
    lines, d = weights.shape[1], right.shape[1]
    for first in range(0, len(right), WIDTH):
        some = right[first : first + WIDTH]
        columns = _aligned(d, len(some))
        for j in range(len(some)):
            for f in range(d):
                columns[f, j] = some[j, f]
        width = columns.shape[1]
        height = 56 if d <= 68 else 128  # OpenBLAS has a quick way to 10⁶ products
        scratch, part = _aligned(min(height, len(left)), width), _aligned(lines, width)
        for run in range(len(ends)):
            for start in range(ends[run - 1] if run else 0, ends[run], height):
                end = min(start + height, ends[run])
                tile = np.dot(left[start:end], columns, scratch[: end - start])
                if lines == 1 and shape == RBF:  # in one pass
                    total = part[0]
                    total[:] = 0.0
                    for i in range(len(tile)):
                        row, weight = tile[i], weights[start + i, 0]
                        for j in range(width):
                            total[j] += weight * _exp(row[j])
                else:
                    finish(tile.reshape(-1), shape)
                    np.dot(weights[start:end].T, tile, part)
                for line in range(lines):
                    total, more = out[run, line, first : first + WIDTH], part[line]
                    for j in range(len(total)):
                        total[j] += more[j]


@compiled("f8[::1](Table, Indices, Vector)")
def add_rows(K: Array, rows: Array, weights: Array) -> Array:
    """weights @ K[rows], without copying the rows."""
    total = np.zeros(K.shape[1])
    for k in range(len(rows)):
        row, weight = rows[k], weights[k]
        for j in range(len(total)):
            total[j] += weight * K[row, j]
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
    """The same points for the right side, with a row for each coordinate, padded."""
    n, d = left.shape
    columns = _aligned(d, n)
    for first in range(0, n, 64):  # so few points stay in the cache
        for f in range(d):
            source = f if f < d - 2 else 2 * d - 3 - f
            for k in range(np.uint64(first), np.uint64(min(n, first + 64))):
                columns[f, k] = left[k, source]
    return columns


@compiled("void(Vector, Table, i8, f8[::1])")
def fill_row(point: Array, columns: Array, shape: int, out: Array) -> None:
    """One row of K, from the other points `by_coordinate`."""
    use_widest_vectors()
    row, whole = _aligned(1, len(out))[0], len(point) // 4 * 4
    for f in range(0, whole, 4):  # four at once, so that `row` is read less often
        p, q, r, s = point[f], point[f + 1], point[f + 2], point[f + 3]
        for j in range(len(row)):
            two = p * columns[f, j] + q * columns[f + 1, j]
            row[j] += two + r * columns[f + 2, j] + s * columns[f + 3, j]
    for f in range(whole, len(point)):
        p = point[f]
        for j in range(len(row)):
            row[j] += p * columns[f, j]
    finish(row, shape)
    for j in range(len(out)):
        out[j] = row[j]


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
