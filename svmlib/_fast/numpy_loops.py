"""`kernel_loops` and `smo_loops` in NumPy, for work that does not repay numba.

Each function takes what its namesake there takes, and gives the same.
"""

import numpy as np

from svmlib._arrays import Array

RBF, SIGMOID = -1, -2  # a `shape` of 0 or more is a polynomial's degree
WIDTH = 256  # of a tile


def finish(values: Array, shape: int) -> None:
    if shape == RBF:
        np.exp(np.maximum(values, -600, out=values), out=values)  # less would be slow
    elif shape == SIGMOID:
        np.tanh(values, out=values)
    elif shape != 1:
        with np.errstate(over="ignore", invalid="ignore"):  # the caller explains it
            values[:] = values * values * values if shape == 3 else values**shape


def extend(
    X: Array,
    rows: Array,
    centre: Array,
    scale: float,
    coef0: float,
    shape: int,
    side: int,
) -> Array:
    d = X.shape[1]
    out = np.ones((len(rows), d + 2))
    out[:, :d] = points = (X.take(rows, axis=0) - centre) * scale
    out[:, d + side] = (
        -np.einsum("ij,ij->i", points, points) if shape == RBF else coef0
    ) / 2
    return out


@np.errstate(over="ignore", invalid="ignore")
def extend_all(X: Array, scale: float, coef0: float, shape: int) -> tuple:
    n, d = X.shape
    centre = X.mean(axis=0) if shape == RBF else np.zeros(d)
    left = extend(X, np.arange(n), centre, scale, coef0, shape, 0)
    return left, centre, -left[:, d].min() if shape == RBF else 0.0


@np.errstate(over="ignore", invalid="ignore")
def fill(left: Array, right: Array, shape: int, out: Array) -> None:
    finish(np.matmul(left, right.T, out=out), shape)


@np.errstate(over="ignore", invalid="ignore")
def weigh(
    left: Array, right: Array, shape: int, weights: Array, ends: Array, out: Array
) -> None:
    tile = np.empty((len(left), len(right)))
    fill(left, right, shape, tile)
    for run, (start, end) in enumerate(zip([0, *ends], ends)):
        out[run] = weights[start:end].T @ tile[start:end]


def add_rows(K: Array, rows: Array, weights: Array) -> Array:
    total = np.zeros(K.shape[1])
    for start in range(0, len(rows), 32):  # so that the copy stays in the cache
        total += weights[start : start + 32] @ K.take(rows[start : start + 32], axis=0)
    return total


def gather(K: Array, rows: Array, columns: Array, out: Array) -> None:
    out[:] = K[rows[:, None], columns]


def by_coordinate(left: Array) -> Array:
    columns = left.T.copy()
    columns[-2:] = columns[-2:][::-1]
    return columns


def descend(
    K: Array,
    store: Array,
    slot: Array,
    points: Array,
    columns: Array,
    shape: int,
    diagonal: Array,
    low: Array,
    high: Array,
    group: Array,
    beta: Array,
    wanted: Array,
    tol: float,
    flattest: float,
    limit: int,
) -> tuple[int, bool]:
    """A step costs what its calls to NumPy cost, so it makes as few as it can."""
    groups, used = group.max() + 1, slot.max() + 1
    is_in = group == np.arange(groups)[:, None]
    no_rise = list(np.where(is_in & (beta < high), 0, np.inf))
    no_fall = list(np.where(is_in & (beta > low), 0, np.inf))
    half, least = diagonal / 2, np.full(len(beta), flattest / 2)

    def row(i: int) -> Array:
        nonlocal used
        if slot[i] < 0:
            finish(np.dot(points[i], columns, store[used]), shape)
            slot[i], used = used, used + 1
        return K[slot[i]]

    steps, settled, g, t = 0, 0, 0, 0.0
    while steps < limit and t * flattest <= 1:
        g = (g + 1) % groups
        rising = wanted - no_rise[g]
        i = rising.argmax()
        slope = rising[i] - wanted
        slope -= no_fall[g]
        if not slope[slope.argmax()] > tol:
            settled += 1
            if settled == groups:
                return steps, True
            continue
        row_i = row(i)
        half_kappa = half - row_i
        half_kappa += half[i]
        np.maximum(half_kappa, least, out=half_kappa)
        j = (np.abs(slope) * slope / half_kappa).argmax()
        up, down = beta.item(i), beta.item(j)
        room_i, room_j = high.item(i) - up, down - low.item(j)
        t = min(slope.item(j) / half_kappa.item(j) / 2, room_i, room_j)
        reach = t + 1e-12 * max(t, abs(up), abs(down))
        beta[i] = high[i] if reach >= room_i else up + t
        beta[j] = low[j] if reach >= room_j else down - t
        no_rise[g][i] = np.inf if reach >= room_i else 0
        no_fall[g][j] = np.inf if reach >= room_j else 0
        no_fall[g][i] = no_rise[g][j] = 0
        wanted -= t * (row_i - row(j))
        steps, settled = steps + 1, 0
    return steps, False
