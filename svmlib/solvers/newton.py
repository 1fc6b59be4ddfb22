"""Newton's method in w, to finish what coordinate descent began (chapter 9).

Coordinate descent crawls when features are correlated or C is large; Newton's method
does not care, but it needs a smooth loss. Tie α to its last value with a spring of
stiffness 1/σ, and for a given w the best α is

    α(w) = clip((1 − y·wᵀx + α_last/σ) / (D + 1/σ), 0, U),

which rounds off the hinge's corner. Solve w = Σ αᵢ(w) yᵢxᵢ, move the spring's anchor,
and repeat. This is the augmented Lagrangian method.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from svmlib._arrays import EPS, Array, Matrix, dense, take
from svmlib.linear_problem import LinearProblem, LinearSolution
from svmlib.solvers.progress import Report, ignore

MOST_DIRECT = 500  # features; past this, conjugate gradients solve the Newton system
STEPS_PER_ROUND = 40
BLOCK = 2048  # rows that stay in the processor's cache


def solve(
    problem: LinearProblem,
    tol: float,
    max_iter: int,
    random: np.random.RandomState,
    report: Report = ignore,
) -> LinearSolution:
    """Newton's method from the start. It has no use for `random`."""
    return finish(problem, np.zeros(len(problem.y)), tol, 0, max_iter, report)


def finish(
    problem: LinearProblem,
    alpha: Array,
    tol: float,
    iterations: int,
    max_iter: int,
    report: Report,
) -> LinearSolution:
    w, size = problem.weights(alpha), problem.norms.max() or 1.0
    best, proof = alpha, problem.certify(alpha, tol, iterations)
    # A slacker spring converges sooner, but multiplies rounding by σ·size.
    slackest = tol / (100 * EPS * size)
    sigma = slackest if problem.squared else min(slackest, 10 * problem.C.mean())
    idle_rounds = 0
    while not proof.converged and iterations < max_iter and idle_rounds < 10:
        steps = min(STEPS_PER_ROUND, max_iter - iterations)
        w, alpha, taken = _round(problem, w, alpha, sigma, tol, steps)
        iterations += taken
        latest = problem.certify(alpha, tol, iterations)
        assert latest.gap is not None and proof.gap is not None
        idle_rounds = 0 if latest.gap < proof.gap else idle_rounds + 1
        if latest.converged or latest.gap < proof.gap:
            best, proof = alpha, latest
        report(iterations, proof.kkt_violation or 0.0)
        sigma = min(slackest, 4 * sigma)
    proof = replace(proof, iterations=iterations)
    return LinearSolution(problem.weights(best), best, proof)


def _round(
    problem: LinearProblem,
    w: Array,
    anchor: Array,
    sigma: float,
    tol: float,
    steps: int,
) -> tuple[Array, Array, int]:
    give = 1 / (problem.D + 1 / sigma)

    def alpha_at(shortfall: Array) -> Array:
        return np.clip((shortfall + anchor / sigma) * give, 0, problem.U)

    shortfall, taken = problem.shortfall(w), 0
    while taken < steps:
        taken += 1
        alpha = alpha_at(shortfall)
        gradient = w - problem.weights(alpha)
        if np.abs(problem.X @ gradient).max() <= tol / 10:
            break
        free = np.flatnonzero((alpha > 0) & (alpha < problem.U))
        direction = _solve_newton(problem.X, free, give[free], -gradient)
        change = problem.y * (problem.X @ direction)
        length = _best_length(alpha_at, w, direction, shortfall, change)
        w, shortfall = w + length * direction, shortfall - length * change
        if np.abs(length * change).max() <= 100 * EPS:
            break
    return w, alpha_at(shortfall), taken


def _solve_newton(X: Matrix, free: Array, give: Array, right: Array) -> Array:
    """Solve (I + Xᵀ diag(give) X) v = right, over the free rows of X."""
    d = X.shape[1]
    if d <= MOST_DIRECT:
        hessian, root = np.eye(d), np.sqrt(give)[:, None]
        for start in range(0, len(free), BLOCK):
            part = slice(start, start + BLOCK)
            rows = dense(take(X, free[part]))
            rows *= root[part]
            hessian += rows.T @ rows
        unit = np.sqrt(hessian.diagonal())  # balances features of unlike scales
        balanced = hessian / np.outer(unit, unit) + d * EPS * np.eye(d)
        return np.linalg.solve(balanced, right / unit) / unit
    from scipy.sparse.linalg import LinearOperator, cg

    X = X[free]
    operator = LinearOperator((d, d), lambda v: v + X.T @ (give * (X @ v)), dtype=float)
    return cg(operator, right, rtol=1e-3, maxiter=300)[0]


def _best_length(
    alpha_at: Callable, w: Array, direction: Array, shortfall: Array, change: Array
) -> float:
    """How far to go, up to the whole Newton step, before the objective rises."""

    def slope(t: float) -> float:
        pull = alpha_at(shortfall - t * change) @ change
        return float((w + t * direction) @ direction - pull)

    (short, falling), (far, rising) = (0.0, slope(0)), (1.0, slope(1))
    if falling >= 0:
        return 0.0
    flat = -falling / 100
    if rising <= flat:
        return 1.0
    for _ in range(100):  # false position; halving the end that stays keeps it moving
        t = short + (far - short) * falling / (falling - rising)
        value = slope(t)
        if abs(value) <= flat:
            return t
        if value < 0:
            short, falling, rising = t, value, rising / 2
        else:
            far, rising, falling = t, value, falling / 2
    return short
