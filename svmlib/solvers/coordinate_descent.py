"""Dual coordinate descent for `LinearProblem` (chapter 9; Hsieh and others, 2008).

With no equality, one αᵢ can move alone. The dual is a parabola in αᵢ, with slope
1 − yᵢwᵀxᵢ − Dᵢαᵢ and curvature ‖xᵢ‖² + Dᵢ: jump to its top, clip, and update w.
In regression tᵢ takes the place of 1, and ε|αᵢ| makes one parabola each side of 0.
"""

import numpy as np

from svmlib import _speed
from svmlib._arrays import EPS, Array, is_sparse
from svmlib._rows import SECONDS_A_ROW, Rows, add, dot, look_ahead, rows_of
from svmlib.linear_problem import LinearProblem, LinearSolution
from svmlib.solvers import newton
from svmlib.solvers.newton_step import MOST_DIRECT
from svmlib.solvers.progress import Report, ignore

VISITS_BEFORE_NEWTON = 30  # to each row
MOST_EPOCHS = 800  # so that the usual `max_iter` leaves Newton's method its turn


def solve(
    problem: LinearProblem,
    tol: float,
    max_iter: int,
    random: np.random.RandomState,
    report: Report = ignore,
) -> LinearSolution:
    """Visit the rows in epochs. If those crawl, Newton's method finishes."""
    n, d = problem.X.shape
    rows = rows_of(problem.X)
    epoch = _speed.compiled_loop(_epoch, VISITS_BEFORE_NEWTON * n * SECONDS_A_ROW)
    curvature = np.maximum(problem.norms + problem.D, EPS / problem.C)  # xᵢ may be 0
    # One row of `table` a point, so that a visit fetches from memory once.
    facts = problem.y, problem.targets, problem.D, problem.L, problem.U, curvature
    table = np.column_stack(np.broadcast_arrays(*facts, 0.0, 0.0))
    alpha, pressure, w = table[:, 6], table[:, 7], np.zeros(d)
    # Where Newton's steps are dear, wait longer, and afresh after each aim is met.
    is_newton_dear = d > MOST_DIRECT
    longer = 3 if epoch is _epoch else 10  # compiled epochs are cheap
    visits = patience = VISITS_BEFORE_NEWTON * n * (longer if is_newton_dear else 1)
    goal = problem.tolerance(tol)
    active, count, aim = np.arange(n), 0, max(goal, problem.spread / 20)
    while count < min(max_iter, MOST_EPOCHS) and visits > 0:
        steepest = epoch(rows, random.permutation(active), table, problem.epsilon, w)
        count, visits = count + 1, visits - max(len(active), n // 20)
        report(count, steepest)
        if steepest > aim:  # rest the points that are pressed hard against a wall
            active = active[pressure[active] <= steepest]
            continue
        if aim <= goal and (proof := problem.certify(alpha, tol, count)).converged:
            return LinearSolution(problem.weights(alpha), alpha.copy(), proof)
        # At a large C, a violation within tol can still leave a wide gap.
        active, aim = np.arange(n), max(goal, aim / 30) if aim > goal else aim / 3
        if is_newton_dear and aim > 1e-10 * goal:
            visits = patience
    return newton.finish(problem, alpha.copy(), tol, count, max_iter, report)


def is_compiled(problem: LinearProblem) -> bool:
    """Whether to compile the loop, where the other choice is Newton's method."""
    X = problem.X
    products = 200 if problem.squared else 3000  # with X, that Newton's method makes
    seconds = products * X.size * (1e-9 if is_sparse(X) else 2e-10)
    seconds = max(seconds, 5 * X.shape[0] * SECONDS_A_ROW)
    return _speed.compiled_loop(_epoch, seconds) is not _epoch


def _epoch(rows: Rows, order: Array, table: Array, epsilon: float, w: Array) -> float:
    """Update each αᵢ once, in place. Returns the steepest slope that was followed."""
    steepest = 0.0
    for k, i in enumerate(order):
        look_ahead(rows, table, order, k)
        y, target, D, L, U, curvature, alpha, _ = table[i]
        slope = target - y * dot(rows, i, w) - D * alpha
        if alpha > 0 or (alpha == 0 and slope > 0):
            best = min(max(alpha + (slope - epsilon) / curvature, 0.0), U)
            steepness = abs(slope - epsilon)
        else:  # the tube's other side; for a classifier L = 0, so α stays at 0
            best = max(min(alpha + (slope + epsilon) / curvature, 0.0), L)
            steepness = abs(slope + epsilon)
        table[i, 6], table[i, 7] = best, steepness if best == alpha else 0.0
        if best != alpha:
            add(rows, i, w, (best - alpha) * y)
            steepest = max(steepest, steepness)
    return steepest
