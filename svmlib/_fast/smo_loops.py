"""The SMO of `solvers/smo.py`, compiled, on a Gram matrix in memory (chapter 8).

It takes the same steps, in the variables βᵢ = yᵢαᵢ. Its two loops have no branches, so
the processor runs them on several points at once: a point that cannot move is barred by
an infinite penalty, and an argmax is the plain maximum of integers that hold a value in
their high bits and its index in the low ones.
"""

from typing import Any

import numpy as np

from svmlib._arrays import EPS, Array
from svmlib._fast.compiling import compiled
from svmlib._fast.kernel_loops import add_rows, by_coordinate, fill_row, finish, gather

LOWEST = np.iinfo(np.int64).min
MOST_AT_ONCE = 100  # points; such short rows are quicker to compute all together
SIGNATURE = (
    "Tuple((i8, b1))(Table, f8[:, ::1], i8[::1], Table, Table, i8,"
    " Vector, Vector, Vector, Indices, f8[::1], f8[::1], f8, f8, i8)"
)


@compiled(inline="always")
def _ranked(value: float, index: int, mask: int) -> int:
    """An integer that orders as the value does, with ties going to the lowest index."""
    bits: Any = np.float64(value).view(np.int64)
    return (bits if bits >= 0 else LOWEST - bits) & ~mask | mask - index


@compiled(SIGNATURE)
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
    """Update β and `wanted` in place. Returns the steps, and whether `tol` was met.

    The first six arguments are a `gram.Rows`: row i is K[slot[i]], once it is computed.
    """
    n, groups, mask = len(beta), group.max() + 1, 1
    while mask < n:
        mask = 2 * mask + 1
    no_rise, no_fall = np.empty((groups, n)), np.empty((groups, n))
    for k in range(n):
        for g in range(groups):
            no_rise[g, k] = 0.0 if group[k] == g and beta[k] < high[k] else np.inf
            no_fall[g, k] = 0.0 if group[k] == g and beta[k] > low[k] else np.inf
    steps, settled, g, t, used = 0, 0, 0, 0.0, slot.max() + 1
    a = b = -1  # the last pair's rows; a view of each would cost an atomic count
    while True:
        g = (g + 1) % groups
        best = LOWEST
        for k in range(n):  # apply the last step, and find the next i
            if t > 0:
                wanted[k] -= t * (K[a, k] - K[b, k])
            best = max(best, _ranked(wanted[k] - no_rise[g, k], k, mask))
        if steps >= limit or t * flattest > 1:  # or else β is running away
            return steps, False
        i = mask - (best & mask)
        if slot[i] < 0:
            fill_row(points[i], columns, shape, store[used])
            slot[i], used = used, used + 1
        top, a, own = wanted[i] - no_rise[g, i], slot[i], diagonal[i]
        best, unsettled = 0, 0
        for k in range(n):
            slope = top - wanted[k] - no_fall[g, k]
            kappa = own + diagonal[k] - 2 * K[a, k]
            gain = slope * slope / (kappa if kappa > flattest else flattest)
            bits: Any = np.float64(gain if slope > 0 else 0.0).view(np.int64)
            best = max(best, bits & ~mask | mask - k)
            unsettled += slope > tol
        if not unsettled:
            t, settled = 0.0, settled + 1
            if settled == groups:
                return steps, True
            continue
        j = mask - (best & mask)
        if slot[j] < 0:
            fill_row(points[j], columns, shape, store[used])
            slot[j], used = used, used + 1
        b = slot[j]
        room_i, room_j = high[i] - beta[i], beta[j] - low[j]
        kappa = max(own + diagonal[j] - 2 * K[a, j], flattest)
        t = max(0.0, min((top - wanted[j]) / kappa, room_i, room_j))
        reach = t + 1e-12 * max(t, abs(beta[i]), abs(beta[j]))  # the rest is rounding
        beta[i] = high[i] if reach >= room_i else beta[i] + t
        beta[j] = low[j] if reach >= room_j else beta[j] - t
        for k in (i, j):
            no_rise[group[k], k] = 0.0 if beta[k] < high[k] else np.inf
            no_fall[group[k], k] = 0.0 if beta[k] > low[k] else np.inf
        steps, settled = steps + 1, 0


@compiled(SIGNATURE)
def descend_far(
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
    """`descend`, in turn on all the points and on the free ones alone."""
    rows, steps = (K, store, slot, points, columns, shape), 0
    while True:
        state = diagonal, low, high, group, beta, wanted
        burst = min(len(beta) // 4 + 10, limit - steps)
        taken, settled = descend(*rows, *state, tol, flattest, burst)
        steps += taken
        if settled or taken < burst or steps == limit:
            return steps, settled
        free = np.nonzero((beta > low) & (beta < high) & (slot >= 0))[0]
        if len(free) > 1:
            block, moved = np.empty((len(free), len(free))), beta[free]
            gather(K, slot[free], free, block)
            few = block, block, np.arange(len(free)), points, columns, shape
            part = (
                diagonal[free],
                low[free],
                high[free],
                group[free],
                moved,
                wanted[free],
            )
            burst = min(10 * len(beta), limit - steps)
            steps += descend(*few, *part, tol / 1.5, flattest, burst)[0]
            wanted -= add_rows(K, slot[free], moved - beta[free])
            for k in range(len(free)):
                beta[free[k]] = moved[k]


@compiled(fastmath=True)
def _solve(H: Array, v: Array, least: float) -> None:
    """v = H⁻¹v by Cholesky's method. A variable with no curvature left stays at 0."""
    n = len(v)
    for a in range(n):
        for b in range(a + 1):
            rest = H[a, b]
            for c in range(b):
                rest -= H[a, c] * H[b, c]
            if b < a:
                H[a, b] = rest * H[b, b]
            else:  # the diagonal holds reciprocals
                H[a, a] = 1 / np.sqrt(rest) if rest > least else 0.0
        for c in range(a):
            v[a] -= H[a, c] * v[c]
        v[a] *= H[a, a]
    for a in range(n - 1, -1, -1):
        v[a] *= H[a, a]
        for c in range(a):
            v[c] -= H[a, c] * v[a]


@compiled()
def _newton(
    K: Array,
    slot: Array,
    low: Array,
    high: Array,
    group: Array,
    beta: Array,
    wanted: Array,
    flattest: float,
) -> bool:
    """The step of `active_set`, in place. Returns whether a wall cut it short."""
    n, count, first = len(beta), 0, (-1, -1)
    free = np.empty((n, 2), np.int64)  # each, and its group's first, which pays for it
    for k in range(n):
        if low[k] < beta[k] < high[k] and slot[k] >= 0:
            if first[group[k]] < 0:
                first = (first[0], k) if group[k] else (k, first[1])
            else:
                free[count, 0], free[count, 1] = k, first[group[k]]
                count += 1
    H, move, change = np.empty((count, count)), np.empty(count), np.zeros(n)
    for a in range(count):
        i, p = slot[free[a, 0]], slot[free[a, 1]]
        move[a] = wanted[free[a, 0]] - wanted[free[a, 1]]
        for b in range(a + 1):
            j, q = free[b, 0], free[b, 1]
            H[a, b] = K[i, j] - K[i, q] - K[p, j] + K[p, q]
    _solve(H, move, 1e4 * flattest)
    for a in range(count):
        change[free[a, 0]] = move[a]
        change[free[a, 1]] -= move[a]
    length, stopped, wall = 1.0, -1, 0.0
    for k in range(n):
        end = high[k] if change[k] > 0 else low[k]
        if change[k] != 0 and (end - beta[k]) / change[k] <= length:
            length, stopped, wall = (end - beta[k]) / change[k], k, end
    hair = 0.0  # what only rounding would keep off a wall goes on it
    for k in range(n):
        hair = max(hair, 1e-12 * abs(beta[k] + length * change[k]))
    for i in range(n):
        if change[i] != 0:
            new = wall if i == stopped else beta[i] + length * change[i]
            if min(new - low[i], high[i] - new) < hair:
                new = low[i] if new - low[i] < high[i] - new else high[i]
            t, row, beta[i] = new - beta[i], slot[i], new
            for k in range(n):
                wanted[k] -= t * K[row, k]
    return stopped >= 0


@compiled(SIGNATURE)
def descend_exactly(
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
    """`descend`, for a `tol` near rounding: Newton's steps settle the last digits."""
    rows, steps, aim = (K, store, slot, points, columns, shape), 0, 1e11 * tol
    state, burst = (diagonal, low, high, group, beta, wanted), 2 * len(beta) + 10
    while True:
        most = min(burst, limit - steps)
        taken, settled = descend(*rows, *state, aim, flattest, most)
        steps += taken
        if steps == limit or (aim == tol if settled else taken < most):
            return steps, settled
        if taken == 0:
            aim = tol
            continue
        is_blocked = True
        while is_blocked and steps < limit:
            is_blocked = _newton(K, slot, low, high, group, beta, wanted, flattest)
            steps += 1
        aim = max(tol, aim / 30) if settled else aim


@compiled(inline="always")
def _subtract_rows(
    store: Array,
    slot: Array,
    points: Array,
    columns: Array,
    shape: int,
    beta: Array,
    out: Array,
) -> None:
    """out −= Kβ."""
    used = slot.max() + 1
    for i in range(len(beta)):
        if beta[i] != 0:
            if slot[i] < 0:
                fill_row(points[i], columns, shape, store[used])
                slot[i], used = used, used + 1
            row, weight = slot[i], beta[i]
            for k in range(len(out)):
                out[k] -= weight * store[row, k]


@compiled(
    "void(Table, Table, i8, i8[:, ::1], Indices, Table, Table, Table, i8[:, ::1],"
    " f8[:, ::1], f8[:, ::1], Vector, Indices, i8[::1], f8[::1])"
)
def descend_each(
    K: Array,
    left: Array,
    shape: int,
    index: Array,
    sizes: Array,
    diagonal: Array,
    low: Array,
    high: Array,
    group: Array,
    beta: Array,
    wanted: Array,
    tol: Array,
    limit: Array,
    steps: Array,
    space: Array,
) -> None:
    """`descend` on many problems, a row of each table for each: see `pairs`.

    Their points are the `index` rows of K or, if K is empty, of `left`. `wanted` comes
    in as it would be for β = 0, and goes out computed afresh from β. `space` is
    for one problem's Gram matrix.
    """
    for m in range(len(sizes)):
        n = sizes[m]
        store, b, w = space[: n * n].reshape(n, n), beta[m, :n], wanted[m, :n]
        if len(K):
            gather(K, index[m, :n], index[m, :n], store)
            slot, points, columns = np.arange(n), store, store
        else:
            slot, points = np.full(n, -1), np.empty((n, left.shape[1]))
            for k in range(n):
                row = index[m, k]
                for f in range(left.shape[1]):
                    points[k, f] = left[row, f]
            columns = by_coordinate(points)
            if n <= MOST_AT_ONCE:
                exact = np.ascontiguousarray(columns[:, :n])
                finish(np.dot(points, exact, store).reshape(-1), shape)
                slot = np.arange(n)
        rows, now = (store, store, slot, points, columns, shape), w.copy()
        _subtract_rows(store, slot, points, columns, shape, b, now)
        state = diagonal[m, :n], low[m, :n], high[m, :n], group[m, :n], b, now
        flattest, aim = EPS * (diagonal[m].max() or 1.0), tol[m]
        if aim <= 1e-12:
            steps[m] = descend_exactly(*rows, *state, aim, flattest, limit[m])[0]
        for _ in range(2 * (aim > 1e-12)):
            most = limit[m] - steps[m]
            taken, settled = descend_far(*rows, *state, aim, flattest, most)
            steps[m] += taken
            # A free point pays its whole C for a violation, and the gap must be small.
            total, exposed = 0.0, 0.0
            for k in range(n):
                total += abs(b[k])
                if low[m, k] < b[k] < high[m, k]:
                    exposed += high[m, k] - low[m, k]
            if not settled or not 0.04 * total < aim * exposed < np.inf:
                break
            aim = max(0.04 * total / exposed, aim / 1000)
        _subtract_rows(store, slot, points, columns, shape, b, w)
