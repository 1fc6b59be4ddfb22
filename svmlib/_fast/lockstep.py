"""SMO on many small problems at once: `smo_loops.descend_each` in NumPy.

A call to NumPy costs more than a small problem's step. So each call here makes one part
of a step for every problem, and each table has a row for each.
"""

from typing import NamedTuple

import numpy as np

from svmlib._arrays import EPS, Array
from svmlib._fast import numpy_loops

FEWEST = 6  # problems; no more are quicker one at a time
ROUGH = 1e-2  # below this violation, one Newton step is quicker than SMO's many


class Tables(NamedTuple):
    rows: Array  # each point's, in K
    diagonal: Array
    low: Array
    high: Array
    group: Array
    beta: Array
    wanted: Array
    tol: Array
    limit: Array
    steps: Array

    def part(self, some: Array) -> "Tables":
        return Tables(*(table[some] for table in self))

    def update(self, some: Array, part: "Tables") -> None:
        self.beta[some], self.wanted[some] = part.beta, part.wanted
        self.steps[some] = part.steps


def descend_each(K: Array, index: Array, state: tuple) -> None:
    """`state` is the rest of `Tables`, and is updated in place."""
    every = Tables(index, *state)
    at_zero, todo, aim = every.wanted.copy(), np.arange(len(index)), ROUGH
    every.wanted[:] = at_zero - _products(K, index, every.beta)
    while len(todo):
        _descend(K, every, todo, aim)
        todo = todo[(every.tol[todo] < aim) & (every.steps[todo] < every.limit[todo])]
        if len(todo):
            _newton(K, part := every.part(todo))
            every.update(todo, part)
            todo = todo[_violation(part) > part.tol]
        aim /= 30
    every.wanted[:] = at_zero - _products(K, index, every.beta)


def _descend(K: Array, every: Tables, todo: Array, aim: float) -> None:
    """Problems that have settled stand still, until there are enough to drop."""
    while len(todo) > FEWEST:
        part = every.part(todo)
        can_move = part.beta < part.high, part.beta > part.low
        bars = [
            [np.where((part.group == g) & can, 0, np.inf) for can in can_move]
            for g in range(part.group.max() + 1)
        ]
        half, tol = part.diagonal / 2, np.maximum(part.tol, aim)
        least = EPS * np.where(half.any(axis=1), half.max(axis=1), 1)[:, None]
        moving = np.full(len(todo), True)
        while np.count_nonzero(moving) > max(FEWEST, 0.7 * len(todo)):
            went = [_step(K, part, up, down, half, least, tol) for up, down in bars]
            moving = went[0] | went[-1]
        every.update(todo, part)
        todo = todo[moving]
    for m in todo:
        index, diagonal, low, high, group, beta, wanted, tol, limit, steps = every.part(
            m
        )
        rows = K[index[:, None], index], K, np.arange(len(index)), K, K, 0
        state = diagonal, low, high, group, beta, wanted  # views, as m is one number
        flattest = EPS * (diagonal.max() or 1.0)
        ends = max(float(tol), aim), flattest, int(limit - steps)
        every.steps[m] += numpy_loops.descend(*rows, *state, *ends)[0]


def _step(
    K: Array,
    part: Tables,
    no_rise: Array,
    no_fall: Array,
    half: Array,
    least: Array,
    tol: Array,
) -> Array:
    """Returns which problems moved. i and j are places in the flattened tables."""
    index, _, low, high, _, beta, wanted, _, limit, steps = part
    starts, rising = np.arange(0, beta.size, beta.shape[1]), wanted - no_rise
    i = starts + rising.argmax(axis=1)
    slope = rising.take(i)[:, None] - wanted
    slope -= no_fall
    goes = (slope.take(starts + slope.argmax(axis=1)) > tol) & (steps < limit)
    row_i = _rows(K, index, index.take(i))
    half_kappa = half - row_i
    half_kappa += half.take(i)[:, None]
    np.maximum(half_kappa, least, out=half_kappa)
    j = starts + (np.abs(slope) * slope / half_kappa).argmax(axis=1)

    up, down, top, bottom = beta.take(i), beta.take(j), high.take(i), low.take(j)
    t = np.minimum(slope.take(j) / half_kappa.take(j) / 2, top - up)
    t = np.where(goes, np.minimum(t, down - bottom), 0)
    row_i -= _rows(K, index, index.take(j))
    row_i *= t[:, None]
    wanted -= row_i
    steps += goes

    reach = t + 1e-12 * np.maximum(t, np.maximum(np.abs(up), np.abs(down)))
    at_top, at_bottom, i, j = (
        reach >= top - up,
        reach >= down - bottom,
        i[goes],
        j[goes],
    )
    beta.put(i, np.where(at_top, top, up + t)[goes])
    beta.put(j, np.where(at_bottom, bottom, down - t)[goes])
    no_rise.put(i, np.where(at_top[goes], np.inf, 0))
    no_fall.put(j, np.where(at_bottom[goes], np.inf, 0))
    no_fall.put(i, 0)
    no_rise.put(j, 0)
    return goes


def _newton(K: Array, part: Tables) -> None:
    """Solve the free points' KKT equations, and keep each answer that is in its box."""
    index, diagonal, low, high, group, beta, wanted, *_ = part
    is_free = (beta > low) & (beta < high)
    places = _first(is_free)
    each, n = np.arange(len(beta))[:, None], places.shape[1]
    rows, is_free = index[each, places], is_free[each, places]
    # An equality for each group. What is not free, or not there, is told to be 0.
    sums = (group[each, places][:, None] == np.arange(2)[:, None]) & is_free[:, None]
    both_free = is_free[:, :, None] & is_free[:, None]
    A = np.zeros((len(beta), n + 2, n + 2))
    A[:, :n, :n] = K[rows[:, :, None], rows[:, None]] * both_free
    A[:, n:, :n], A[:, :n, n:] = sums, sums.transpose(0, 2, 1)
    ridge = 4 * EPS * n * np.abs(diagonal).max(axis=1, keepdims=True)
    extra = np.hstack([np.where(is_free, ridge, 1), ~sums.any(axis=2)])
    A[:, range(n + 2), range(n + 2)] += extra
    right = np.hstack([wanted[each, places] * is_free, np.zeros((len(beta), 2))])
    try:
        move = np.linalg.solve(A, right[:, :, None])[:, :n, 0]
    except np.linalg.LinAlgError:  # leave it to SMO
        return
    change = np.zeros(beta.shape)
    change[each, places] = move * is_free
    change[~((beta + change >= low) & (beta + change <= high)).all(axis=1)] = 0
    new = beta + change
    hair = 1e-12 * np.abs(new).max(axis=1, keepdims=True)  # rounding, off a wall
    nearest = np.where(new - low < high - new, low, high)
    new = np.where(np.abs(new - nearest) < hair, nearest, new)
    wanted -= _products(K, index, new - beta)
    beta[:] = new


def _violation(part: Tables) -> Array:
    worst = np.zeros(len(part.beta))
    for g in range(part.group.max() + 1):
        can_rise = (part.beta < part.high) & (part.group == g)
        can_fall = (part.beta > part.low) & (part.group == g)
        top = np.where(can_rise, part.wanted, -np.inf).max(axis=1)
        bottom = np.where(can_fall, part.wanted, np.inf).min(axis=1)
        worst = np.maximum(worst, top - bottom)
    return worst


def _rows(K: Array, index: Array, points: Array) -> Array:
    """For each problem, one point's row of its own Gram matrix."""
    return K.take(index + (len(K) * points)[:, None])


def _products(K: Array, index: Array, beta: Array) -> Array:
    """Kβ for each problem."""
    total, each = np.zeros(beta.shape), np.arange(len(beta))
    for place in _first(beta != 0).T:
        total += beta[each, place, None] * _rows(K, index, index[each, place])
    return total


def _first(marked: Array) -> Array:
    """For each row the places that are marked, then others, to the longest's length."""
    order = np.argsort(~marked, axis=1, kind="stable")
    return order[:, : marked.sum(axis=1).max()]
