"""SMO on many small problems at once, in NumPy: `smo_loops.descend_each` without numba.

A call to NumPy costs more than a small problem's step. So each call here makes one part
of a step for every problem, and each table has a row for each.
"""

import numpy as np

from svmlib._arrays import EPS, Array
from svmlib._fast import numpy_loops

FEWEST = 6  # problems; no more are quicker one at a time
ROUGH = 1e-2  # below this, one Newton step is quicker than SMO's many


def descend_each(
    K: Array,
    index: Array,
    diagonal: Array,
    low: Array,
    high: Array,
    group: Array,
    beta: Array,
    wanted: Array,
    tol: Array,
    limit: Array,
    steps: Array,
) -> None:
    at_zero = wanted.copy()
    wanted -= _products(K, index, beta)
    state = index, diagonal, low, high, group, beta, wanted, limit, steps
    todo, aim = np.arange(len(beta)), ROUGH
    while len(todo):
        _descend(K, state, todo, np.maximum(tol, aim)[todo])
        todo = todo[(tol[todo] < aim) & (steps[todo] < limit[todo])]
        if len(todo):
            _newton(K, state, todo)
        todo, aim = todo[_violation(state, todo) > tol[todo]], aim / 30
    wanted[:] = at_zero - _products(K, index, beta)


def _descend(K: Array, state: tuple, todo: Array, tol: Array) -> None:
    """Problems that have settled stand still, until there are enough to drop."""
    while len(todo) > FEWEST:
        index, diagonal, low, high, group, beta, wanted, limit, steps = (
            table[todo] for table in state
        )
        sides = [group == g for g in range(group.max() + 1)]
        bars = [
            np.where(side & can, 0, np.inf)
            for side in sides
            for can in (beta < high, beta > low)
        ]
        half, starts = diagonal / 2, np.arange(0, beta.size, beta.shape[1])
        least = EPS * np.where(half.any(axis=1), half.max(axis=1), 1)[:, None]
        moving = np.full(len(todo), True)
        while np.count_nonzero(moving) > max(FEWEST, 0.7 * len(todo)):
            moving = np.full(len(todo), False)
            for no_rise, no_fall in zip(bars[::2], bars[1::2]):
                rising = wanted - no_rise
                i = starts + rising.argmax(axis=1)  # places in the flattened tables
                slope = rising.take(i)[:, None] - wanted
                slope -= no_fall
                goes = (slope.take(starts + slope.argmax(axis=1)) > tol) & (
                    steps < limit
                )
                row_i = K.take(index + (len(K) * index.take(i))[:, None])
                half_kappa = half - row_i
                half_kappa += half.take(i)[:, None]
                np.maximum(half_kappa, least, out=half_kappa)
                j = starts + (np.abs(slope) * slope / half_kappa).argmax(axis=1)
                up, down, top, bottom = (
                    beta.take(i),
                    beta.take(j),
                    high.take(i),
                    low.take(j),
                )
                t = np.minimum(slope.take(j) / half_kappa.take(j) / 2, top - up)
                t = np.where(goes, np.minimum(t, down - bottom), 0)
                reach = t + 1e-12 * np.maximum(t, np.maximum(np.abs(up), np.abs(down)))
                at_top, at_bottom = reach >= top - up, reach >= down - bottom
                i, moved = i[goes], j[goes]
                beta.put(i, np.where(at_top, top, up + t)[goes])
                beta.put(moved, np.where(at_bottom, bottom, down - t)[goes])
                no_rise.put(i, np.where(at_top[goes], np.inf, 0))
                no_fall.put(moved, np.where(at_bottom[goes], np.inf, 0))
                no_fall.put(i, 0)
                no_rise.put(moved, 0)
                row_i -= K.take(index + (len(K) * index.take(j))[:, None])
                row_i *= t[:, None]
                wanted -= row_i
                steps += goes
                moving |= goes
        state[5][todo], state[6][todo], state[8][todo] = beta, wanted, steps
        todo, tol = todo[moving], tol[moving]
    for m, aim in zip(todo, tol):
        index, *own, limit, steps = (table[m] for table in state)
        rows = K[index[:, None], index], K, np.arange(len(index)), K, K, 0
        flattest = EPS * (own[0].max() or 1.0)
        state[8][m] += numpy_loops.descend(*rows, *own, aim, flattest, limit - steps)[0]


def _newton(K: Array, state: tuple, todo: Array) -> None:
    """Solve the free points' KKT equations, and keep each answer that is in its box."""
    index, diagonal, low, high, group, beta, wanted = (
        table[todo] for table in state[:7]
    )
    is_free = (beta > low) & (beta < high)
    places = _first(is_free)
    each, n = np.arange(len(todo))[:, None], places.shape[1]
    rows, is_free = index[each, places], is_free[each, places]
    # An equality for each group. What is not free, or not there, is told to be 0.
    sums = (group[each, places][:, None] == np.arange(2)[:, None]) & is_free[:, None]
    A = np.zeros((len(todo), n + 2, n + 2))
    A[:, :n, :n] = K[rows[:, :, None], rows[:, None]] * (
        is_free[:, :, None] & is_free[:, None]
    )
    A[:, n:, :n], A[:, :n, n:] = sums, sums.transpose(0, 2, 1)
    ridge = 4 * EPS * n * np.abs(diagonal).max(axis=1, keepdims=True) + 1e-300
    A[:, range(n + 2), range(n + 2)] += np.hstack(
        [np.where(is_free, ridge, 1), ~sums.any(axis=2)]
    )
    right = np.hstack([wanted[each, places] * is_free, np.zeros((len(todo), 2))])
    try:
        move = np.linalg.solve(A, right[:, :, None])[:, :n, 0]
    except np.linalg.LinAlgError:  # leave it to SMO
        return
    change = np.zeros(beta.shape)
    change[each, places] = move * is_free
    change[~((beta + change >= low) & (beta + change <= high)).all(axis=1)] = 0
    state[5][todo] += change
    state[6][todo] -= _products(K, index, change)


def _violation(state: tuple, todo: Array) -> Array:
    low, high, group, beta, wanted = (table[todo] for table in state[2:7])
    worst = np.zeros(len(todo))
    for g in range(state[4].max() + 1):
        top = np.where((beta < high) & (group == g), wanted, -np.inf).max(axis=1)
        bottom = np.where((beta > low) & (group == g), wanted, np.inf).min(axis=1)
        worst = np.maximum(worst, top - bottom)
    return worst


def _products(K: Array, index: Array, beta: Array) -> Array:
    """Kβ for each problem."""
    total, each = np.zeros(beta.shape), np.arange(len(beta))
    for place in _first(beta != 0).T:
        row = K.take(index + (len(K) * index[each, place])[:, None])
        total += beta[each, place, None] * row
    return total


def _first(marked: Array) -> Array:
    """For each row the places that are marked, then others, to the longest's length."""
    order = np.argsort(~marked, axis=1, kind="stable")
    return order[:, : marked.sum(axis=1).max()]
