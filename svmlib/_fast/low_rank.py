"""A way out for when SMO crawls.

It crawls when C is large beside the targets and K has few large eigenvalues, as with
the linear kernel or with few features: most directions are then flat, and each step
goes a short way along one. But such a K is nearly GᵀG for a small G, which suits
`interior`. Effort is in microseconds, by the model of `active_set`.
"""

import numpy as np

from svmlib._arrays import EPS, Array
from svmlib._fast import interior
from svmlib._fast.gram import DoubledGram, Gram, LazyGram, WholeGram
from svmlib.problem import DualProblem, fill

MOST_ENTRIES = 2**23  # of G
FINEST = 30 * EPS  # as a share of K's largest entry; what is left below it is rounding


def shortcut(
    problem: DualProblem, K: Gram, alpha: Array, tol: float, effort: float
) -> tuple[Array | None, bool]:
    """A feasible α that is better than this one, if that much effort can find it.

    Where C is too large for float64, it is the optimum for a smaller C, whose f is all
    but the same. The second answer says so.
    """
    if problem.psd is False:
        return None, False
    if problem.hard_margin:
        return _nearest_points(problem, K, alpha, effort), False
    unit, C = problem.unit(alpha, problem.gradient(alpha)), problem.C
    once = K.once if isinstance(K, DoubledGram) else K
    error = max(tol * unit / C.sum(), FINEST * problem.largest)
    has_rank = isinstance(once, LazyGram) and once.kernel.name in ("linear", "poly")
    if (G := _factor(once, error, effort, is_gradual=not has_rank)) is None:
        return None, False
    Q = interior.Factored(G, problem.y, problem.groups)
    unit = max(unit, float(np.ptp(problem.p * problem.y))) or 1e3 * problem.rounding(
        alpha
    )
    start, blur = problem.start(), EPS * problem.largest * C.sum() / unit

    def objective(alpha: Array) -> float:
        return alpha @ (Q.margins(Q.weights(alpha)) / 2 + problem.p)

    if blur < 0.05:
        found = _solve(Q, problem.p, C, Q.A @ start, unit)
        if objective(found) < objective(alpha):
            return found, False
    if blur > 1e-7 and not start.any():
        found = _solve(Q, problem.p, C * (1e-7 / blur), Q.A @ start, unit)
        if objective(found) < objective(alpha):
            return found, True
    return None, False


def _solve(Q: interior.Factored, p: Array, C: Array, sums: Array, unit: float) -> Array:
    found = interior.solve(Q, p, C, sums, unit)
    for row, total in zip(Q.A, sums):  # restore it to the last digit, free points first
        missing = total - row @ found
        room = np.where(row * missing > 0, C - found, found) * np.abs(row)
        order = np.argsort((found == 0) | (found == C), kind="stable")
        found[order] += np.sign(row * missing)[order] * fill(room[order], abs(missing))
    return np.clip(found, 0, C)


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


def _factor(
    K: Gram, error: float, effort: float, is_gradual: bool = False
) -> Array | None:
    """G, by Cholesky's method on the point that is worst explained so far.

    A polynomial kernel's error ends in a cliff, at its rank. If it `is_gradual`, its
    recent pace soon shows when `error` is out of reach.
    """
    n, rest = K.shape[0], K.diagonal().copy()
    each_step = effort / 40 - n / 3  # and one costs n·r² / 20,000 + r³ / 10,000
    most = min(max(each_step * 2e4 / n, 0) ** 0.5, max(each_step * 1e4, 0) ** (1 / 3))
    G, worst = np.empty((int(min(most, n, MOST_ENTRIES // n)), n)), [rest.max()]
    for k in range(len(G)):
        i = rest.argmax()
        G[k] = (K[i] - G[:k, i] @ G[:k]) / np.sqrt(rest[i] or 1.0)
        rest -= G[k] ** 2
        rest[i] = 0
        worst.append(rest.max())
        if worst[-1] <= error:
            return G[: k + 1]
        if k >= 64 + len(G) // 4 and worst[-1] > worst[0] / 30:
            break  # it is falling too slowly
        if is_gradual and k >= 64 + len(G) // 8:
            pace = (worst[-1] / worst[-1 - k // 4]) ** (1 / (k // 4))
            if worst[-1] * pace ** (len(G) - k) > error:
                break
    return None
