"""The primal and the dual, handed to a general QP solver (chapters 1, 2 and 4).

quadprog minimises ½zᵀGz − aᵀz subject to Aᵀz ≥ h, and insists that G is positive
definite. Ours is only semi-definite, so we add a ridge. That changes the problem a
little, so quadprog's answer serves only to say which points matter; the active-set
method then solves the true problem exactly.
"""

from collections.abc import Callable
from functools import partial

import numpy as np

from svmlib._arrays import Array, Matrix, dense
from svmlib.problem import DualProblem, Solution
from svmlib.solvers import active_set
from svmlib.solvers.progress import Report, ignore

MOST_VARIABLES = 2000
RIDGES = (1e-8, 1e-5, 1e-2, 10.0)  # after scaling K to size 1; tried in turn


def solve_dual(
    problem: DualProblem, tol: float, max_iter: int, report: Report = ignore
) -> Solution:
    return _solve(_dual_guess, problem, tol, max_iter)


def solve_primal(
    problem: DualProblem,
    tol: float,
    max_iter: int,
    report: Report = ignore,
    points: Matrix = None,
) -> Solution:
    """`points` is the X of K = XXᵀ, which the dual problem itself does not hold."""
    if points is None or (problem.p != -1).any() or problem.delta:
        raise ValueError(
            'solver="quadprog_primal" solves for w itself, so it suits only SVC with '
            'kernel="linear". Use solver="quadprog" or "smo".'
        )
    _require_small(points.shape[1], "features")
    return _solve(partial(_primal_guess, points), problem, tol, max_iter)


def _solve(
    guess: Callable[[DualProblem, float], tuple[Array, int]],
    problem: DualProblem,
    tol: float,
    max_iter: int,
) -> Solution:
    n = len(problem.y)
    _require_small(n, "variables")
    if problem.psd is False:
        raise ValueError(
            "quadprog needs a positive semi-definite kernel, and this one is not. "
            'Use another kernel, or solver="smo".'
        )
    alpha, iterations = problem.start(), 0
    for ridge in RIDGES:
        try:
            rough, iterations = guess(problem, ridge)
        except ValueError:  # quadprog's word for both bad rounding and no solution
            continue
        if np.isfinite(rough).all():
            alpha = rough
            break
    limit = max_iter if max_iter >= 0 else iterations + 50 * n
    for _ in range(2):  # a long first finish can let rounding into the equalities
        alpha = _make_feasible(problem, alpha)
        alpha, extra = active_set.finish(problem, alpha, np.inf, limit - iterations)
        iterations += extra
    return problem.solution(alpha, tol, iterations)


def _require_small(count: int, what: str) -> None:
    if count > MOST_VARIABLES:
        raise ValueError(
            f"quadprog's time grows with the cube of the size, and {count:,} {what} "
            f'is past its limit of {MOST_VARIABLES:,}. Use solver="auto".'
        )


def _dual_guess(problem: DualProblem, ridge: float) -> tuple[Array, int]:
    from quadprog import solve_qp

    y, n = problem.y, len(problem.y)
    size = problem.largest or 1.0  # the unknown is size·α, so Q/size is of size 1
    K = problem.K[np.ix_(range(n), range(n))]
    G = np.outer(y, y) * K / size + ridge * np.eye(n)
    equalities = np.array([y * group for group in problem.groups])
    A = [equalities, np.eye(n)]
    h = [size * equalities @ problem.start(), np.zeros(n)]
    if not problem.hard_margin:
        A.append(-np.eye(n))
        h.append(-size * problem.C)
    m = len(equalities)
    z, _, _, counts, _, active = solve_qp(
        G, -problem.p, np.vstack(A).T.copy(), np.concatenate(h), m
    )
    alpha, walls = z / size, active[active > m] - 1 - m  # quadprog counts from 1
    alpha[walls % n] = np.where(walls < n, 0, problem.C[walls % n])
    return alpha, int(counts[0])


def _primal_guess(
    points: Matrix, problem: DualProblem, ridge: float
) -> tuple[Array, int]:
    """Solve for z = (w, b, ξ). The multipliers of the margin constraints are α."""
    from quadprog import solve_qp

    size = problem.largest or 1.0
    X, y = dense(points) / np.sqrt(size), problem.y
    n, d = X.shape
    slacks = 0 if problem.hard_margin else n
    G = np.diag(np.r_[np.ones(d), np.full(1 + slacks, ridge)])
    a = np.r_[np.zeros(d + 1), -size * problem.C[:slacks]]
    margins = np.column_stack([y[:, None] * X, y, np.eye(n, slacks)])
    A = np.vstack([margins, np.eye(slacks, d + 1 + slacks, k=d + 1)])
    h = np.r_[np.ones(n), np.zeros(slacks)]
    _, _, _, counts, multipliers, _ = solve_qp(G, a, A.T.copy(), h)
    return multipliers[:n] / size, int(counts[0])


def _make_feasible(problem: DualProblem, alpha: Array) -> Array:
    """Clip α to its box and restore each equality, using free variables first."""
    y, C = problem.y, problem.C
    alpha, start = np.clip(alpha, 0, C), problem.start()
    for group in problem.groups:
        missing = y[group] @ (start - alpha)[group]
        members = np.flatnonzero(group)
        on_wall = ((alpha == 0) | (alpha == C))[members]
        for i in members[np.argsort(on_wall, kind="stable")]:
            ideal = alpha[i] + y[i] * missing
            alpha[i] = np.clip(ideal, 0, C[i])
            missing = y[i] * (ideal - alpha[i])
            if missing == 0:
                break
    return alpha
