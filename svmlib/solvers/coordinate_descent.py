"""Dual coordinate descent for `LinearProblem` (chapter 9; Hsieh and others, 2008).

With no equality, one αᵢ can move alone. The dual is a parabola in αᵢ, with slope
1 − yᵢwᵀxᵢ − Dᵢαᵢ and curvature ‖xᵢ‖² + Dᵢ: jump to its top, clip, and update w.
"""

import numpy as np

from svmlib import _speed
from svmlib._arrays import EPS, Array
from svmlib._rows import SECONDS_A_ROW, Rows, add, dot, rows_of
from svmlib.linear_problem import LinearProblem, LinearSolution
from svmlib.solvers import newton
from svmlib.solvers.progress import Report, ignore

VISITS_BEFORE_NEWTON = 30  # to each row; thrice that where Newton's steps are dear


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
    table = np.column_stack(
        [problem.y, problem.D, problem.U, curvature, np.zeros((n, 2))]
    )
    alpha, pressure, w = table[:, 4], table[:, 5], np.zeros(d)
    visits = VISITS_BEFORE_NEWTON * n * (1 if d <= newton.MOST_DIRECT else 3)
    active, count, aim = np.arange(n), 0, max(tol, 0.1)
    while count < max_iter and visits > 0:
        steepest = epoch(rows, random.permutation(active), table, w)
        count, visits = count + 1, visits - max(len(active), n // 20)
        report(count, steepest)
        if steepest > aim:  # rest the points that are pressed hard against a wall
            active = active[pressure[active] <= steepest]
        elif aim == tol and (proof := problem.certify(alpha, tol, count)).converged:
            return LinearSolution(problem.weights(alpha), alpha, proof)
        else:
            active, aim = np.arange(n), max(tol, aim / 30)
    return newton.finish(problem, alpha.copy(), tol, count, max_iter, report)


def _epoch(rows: Rows, order: Array, table: Array, w: Array) -> float:
    """Update each αᵢ once, in place. Returns the steepest slope that was followed."""
    steepest = 0.0
    for i in order:
        y, D, U, curvature, alpha, _ = table[i]
        slope = 1 - y * dot(rows, i, w) - D * alpha
        best = min(max(alpha + slope / curvature, 0.0), U)
        table[i, 4], table[i, 5] = best, abs(slope) if best == alpha else 0.0
        if best != alpha:
            add(rows, i, w, (best - alpha) * y)
            steepest = max(steepest, abs(slope))
    return steepest
