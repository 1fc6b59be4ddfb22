"""Newton's method for `L1Problem` (chapter 9).

While the same points fall short of their margins, the loss is a quadratic in w, with
Hessian H = Σ 2Cᵢ xᵢxᵢᵀ over those points. Keep ‖w‖₁ as it is, minimise the two with
`lasso`, go towards that minimum while the true objective falls, and repeat.

Most weights stay at zero, so a step moves only those that are not, and those that are
pulled hardest. Where features are many, far too many weights would start to move at
once, so C is raised to its value in stages.
"""

from dataclasses import replace

import numpy as np

from svmlib._arrays import Array, Matrix, is_sparse
from svmlib.l1_problem import L1Problem, violations
from svmlib.linear_problem import LinearSolution
from svmlib.solvers import lasso
from svmlib.solvers.newton_step import MOST_EXACT, best_length, hessian_of
from svmlib.solvers.progress import Report, ignore

FEWEST_NEWCOMERS = 100
MOST_IDLE_STEPS = 10
RISE = 4  # about how much C grows from one stage to the next


def solve(
    problem: L1Problem, tol: float, max_iter: int, report: Report = ignore
) -> LinearSolution:
    n, d = problem.X.shape
    w, count, idle, lowest = np.zeros(d), 0, 0, np.inf
    is_tall = n >= (2 if is_sparse(problem.X) else 10) * d
    share = 1.0 if is_tall else 0.0  # of C
    aim = tol if n > MOST_EXACT else tol / 1e4  # which earns it one step past tol
    while True:
        shortfall = problem.shortfall(w)
        alpha = problem.alpha(shortfall)
        pull = problem.pull(alpha)
        worst = violations(w, pull).max()
        report(count, worst)

        value = np.abs(w).sum() + problem.loss(shortfall)
        idle = 0 if value < lowest or share < 1 else idle + 1
        lowest = min(lowest, value)
        must_stop = count == max_iter or idle == MOST_IDLE_STEPS or worst == 0
        if must_stop or worst <= aim:
            proof = problem.certify(w, tol, count)
            if must_stop or proof.converged:
                return LinearSolution(w, alpha, proof)
        if worst <= tol:
            aim = tol

        if share < 1 and share * (hardest := np.abs(pull).max()) <= 2:
            share = RISE / max(RISE, hardest)  # that stage is near enough solved
        eased = replace(problem, C=share * problem.C)
        w, count = _step(eased, w, shortfall, share * pull), count + 1


def _step(problem: L1Problem, w: Array, shortfall: Array, pull: Array) -> Array:
    excess = violations(w, pull)
    moving = _worth_moving(w, excess)
    short = np.flatnonzero(shortfall > 0)
    root = _root_of_hessian(problem.X, short, moving, 2 * problem.C)
    goal = np.zeros(len(w))
    goal[moving] = lasso.solve(root, pull[moving], w[moving], excess.max() / 10)

    # Take the goal, whose zeros are exact, or else the best point on the way there.
    change = problem.y * (problem.X @ (goal - w))
    growth = float((np.abs(goal) - np.abs(w)).sum())

    def slope(t: float) -> float:
        """‖w‖₁ is convex, so on the way it grows by no more than t · growth."""
        return growth - float(problem.alpha(shortfall - t * change) @ change)

    is_better = growth + problem.loss(shortfall - change) < problem.loss(shortfall)
    t = 1.0 if is_better else best_length(slope)
    return (1 - t) * w + t * goal


def _worth_moving(w: Array, excess: Array) -> Array:
    """The weights that are not zero, and up to as many more."""
    held, pulled = np.flatnonzero(w), np.flatnonzero((w == 0) & (excess > 0))
    hardest = np.argsort(-excess[pulled])[: max(FEWEST_NEWCOMERS, len(held))]
    return np.sort(np.concatenate([held, pulled[hardest]]))


def _root_of_hessian(X: Matrix, rows: Array, columns: Array, factors: Array) -> Matrix:
    """An A with AAᵀ = H, and so with a row for each weight."""
    if is_sparse(X):
        A = X[:, columns][rows].T.tocsr()
        A.data *= np.sqrt(factors[rows])[A.indices]
        return A
    X = X if len(columns) == X.shape[1] else X.take(columns, axis=1)
    if len(rows) <= len(columns):
        return np.ascontiguousarray(X[rows].T * np.sqrt(factors[rows]))
    hessian = hessian_of(X, rows, factors[rows])
    np.fill_diagonal(hessian, hessian.diagonal() * (1 + lasso.RIDGE) + 1e-300)
    return np.linalg.cholesky(hessian)
