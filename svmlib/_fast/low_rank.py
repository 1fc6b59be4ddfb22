"""A way out for when SMO crawls.

It crawls when C is large beside the targets and K has few large eigenvalues, as with
the linear kernel or with few features: most directions are then flat, and each step
goes a short way along one. But such a K is nearly GᵀG for a small G, which suits
`interior`. Effort is in microseconds, by the model of `active_set`.
"""

import numpy as np

from svmlib._arrays import EPS, Array
from svmlib._fast import interior
from svmlib._fast.gram import DoubledGram, Gram, WholeGram
from svmlib.problem import DualProblem, fill

MOST_ENTRIES = 2**23  # of G
FINEST = 30 * EPS  # as a share of K's largest entry; what is left below it is rounding


def shortcut(
    problem: DualProblem, K: Gram, alpha: Array, tol: float, effort: float
) -> Array | None:
    """A feasible α that is better than this one, if that much effort can find it."""
    if problem.psd is False:
        return None
    if problem.hard_margin:
        return _nearest_points(problem, K, alpha, effort)
    gradient, C = problem.gradient(alpha), problem.C
    unit = max(problem.unit(alpha, gradient), 1e3 * problem.rounding(alpha))
    start = problem.start()
    if not start.any() and problem.rounding(C) > 100 * unit:
        C = C * (0.01 * unit / problem.rounding(C))  # the most that leaves f legible
    once = K.once if isinstance(K, DoubledGram) else K
    error = max(tol * unit / C.sum(), FINEST * problem.largest)
    if (G := _factor(once, error, effort)) is None:
        return None
    Q = interior.Factored(G, problem.y, problem.groups)
    unit = max(unit, float(np.ptp(problem.p * problem.y)))
    found = interior.solve(Q, problem.p, C, Q.A @ start, unit)
    for row in Q.A:  # restore each equality to the last digit, by free points first
        missing = row @ (start - found)
        room = np.where(row * missing > 0, C - found, found) * np.abs(row)
        order = np.argsort((found == 0) | (found == C), kind="stable")
        found[order] += np.sign(row * missing)[order] * fill(room[order], abs(missing))
    found = np.clip(found, 0, C)

    def objective(alpha: Array) -> float:
        return alpha @ (Q.margins(Q.weights(alpha)) / 2 + problem.p)

    return found if objective(found) < objective(alpha) else None


def _nearest_points(
    problem: DualProblem, K: Gram, alpha: Array, effort: float
) -> Array | None:
    """The hard margin is half the distance between the classes' hulls (chapter 2).

    If those of some points meet, so do those of all. The points round the largest α are
    the likeliest to, and a small neighbourhood needs only a small G.
    """
    n, worst = len(alpha), int(alpha.argmax())
    near = np.argsort(K.diagonal() - 2 * K[worst], kind="stable")
    thinnest = 100 * EPS * problem.largest  # as in `require_a_margin`; Σα is 2 here
    for size in sorted({min(n, 300), min(n, 1200), n}):
        rows = np.sort(near[:size])
        y, part = problem.y[rows], K if size == n else WholeGram(K.block(rows))
        if (
            abs(y.sum()) == size
            or (G := _factor(part, FINEST * problem.largest, effort)) is None
        ):
            continue
        Q = interior.Factored(G, y, [y > 0, y < 0])
        found = np.zeros(n)
        found[rows] = interior.solve(
            Q,
            np.zeros(size),
            np.full(size, 2.0),
            np.array([1.0, -1.0]),
            1e6 * thinnest,
            thinnest,
        )
        for side in (problem.y > 0, problem.y < 0):
            found[side] /= found[side].sum() or np.nan
        if not np.isfinite(found).all():
            continue
        problem.require_a_margin(found)
        w_squared = found @ (problem.gradient(found) - problem.p)
        dual = -alpha @ (problem.gradient(alpha) + problem.p) / 2
        if size == n and 2 / w_squared > dual:
            return found * (2 / w_squared)
    return None


def _factor(K: Gram, error: float, effort: float) -> Array | None:
    """G, by Cholesky's method on the point that is worst explained so far."""
    n, rest = K.shape[0], K.diagonal().copy()
    each_step = effort / 40 - n / 3  # and one costs n·r² / 20,000 + r³ / 10,000
    most = min(max(each_step * 2e4 / n, 0) ** 0.5, max(each_step * 1e4, 0) ** (1 / 3))
    G, first = np.empty((int(min(most, n, MOST_ENTRIES // n)), n)), rest.max()
    for k in range(len(G)):
        i = rest.argmax()
        G[k] = (K[i] - G[:k, i] @ G[:k]) / np.sqrt(rest[i] or 1.0)
        rest -= G[k] ** 2
        rest[i] = 0
        if rest.max() <= error:
            return G[: k + 1]
        if k >= 64 + len(G) // 4 and rest.max() > first / 30:
            break  # it is falling too slowly
    return None
