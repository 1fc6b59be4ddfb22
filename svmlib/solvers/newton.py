"""Newton's method in w, to finish what coordinate descent began (chapter 9).

Coordinate descent crawls when features are correlated or C is large; Newton's method
does not care, but it needs a smooth loss. Tie α to its last value with a spring of
stiffness 1/σ, and for a given w the best α is

    α(w) = clip((1 − y·wᵀx + α_last/σ) / (D + 1/σ), 0, U),

which rounds off the hinge's corner. Solve w = Σ αᵢ(w) yᵢxᵢ, move the spring's anchor,
and repeat. This is the augmented Lagrangian method. Regression's α(w) is the same,
with the tube's slack in place of the hinge's.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from svmlib._arrays import EPS, Array, dense, is_sparse, take
from svmlib.linear_problem import LinearProblem, LinearSolution
from svmlib.solvers.newton_step import (
    MOST_DIRECT,
    MOST_EXACT,
    best_length,
    hessian_of,
    solve_directly,
    solve_iteratively,
)
from svmlib.solvers.progress import Report, ignore

STEPS_PER_ROUND = 40
FEW_FEATURES = 100  # with no more, a Newton step is always cheap
MOST_DENSE = 2000  # unknowns; on a dense X conjugate gradients repay later


def solve(
    problem: LinearProblem, tol: float, max_iter: int, report: Report = ignore
) -> LinearSolution:
    """Newton's method from the start."""
    found = finish(problem, np.zeros(len(problem.y)), tol, 0, max_iter, report)
    _, alpha, proof, _ = found
    if problem.squared or len(alpha) > MOST_EXACT or not proof.converged:
        return found
    # The square's last step lands on the optimum. The hinge needs a few more rounds.
    most = min(max_iter, proof.iterations + 12)
    w, alpha, closer, _ = finish(
        problem, alpha, tol / 1e6, proof.iterations, most, ignore
    )
    exact = problem.certify(alpha, tol, closer.iterations, w)
    return LinearSolution(w, alpha, exact) if exact.converged else found


def finish(
    problem: LinearProblem,
    alpha: Array,
    tol: float,
    iterations: int,
    max_iter: int,
    report: Report,
) -> LinearSolution:
    w, springs = problem.weights(alpha), _springs(problem, tol)
    best = _certified(problem, w, alpha, tol, iterations, springs)
    proof, sigma, idle_rounds = best.certificate, springs.first, 0
    while not proof.converged and iterations < max_iter and idle_rounds < 10:
        steps = min(STEPS_PER_ROUND, max_iter - iterations)
        # At a large C, a violation within tol can still leave a wide gap.
        aim = min(problem.tolerance(tol), proof.kkt_violation or np.inf)
        w, alpha, taken = _round(problem, w, alpha, sigma, aim, steps)
        iterations += taken
        latest = _certified(problem, w, alpha, tol, iterations, springs)
        gap, least = latest.certificate.gap, proof.gap
        assert gap is not None and least is not None
        if latest.certificate.converged or gap < least:
            best, proof = latest, latest.certificate
        if 0 < gap < 0.99 * least:
            idle_rounds = 0
        elif sigma >= springs.slack or taken == steps:
            idle_rounds += 1
        report(iterations, proof.kkt_violation or 0.0)
        sigma = min(springs.last, 4 * sigma)
    return best._replace(certificate=replace(proof, iterations=iterations))


def _round(
    problem: LinearProblem,
    w: Array,
    anchor: Array,
    sigma: float,
    tol: float,
    steps: int,
) -> tuple[Array, Array, int]:
    give, stretch = 1 / (problem.D + 1 / sigma), anchor / sigma

    def alpha_at(shortfall: Array) -> Array:
        alpha = problem.slack(shortfall + stretch) * give
        return np.maximum(np.minimum(alpha, problem.U), problem.L)

    def slope(t: float) -> float:
        """Of the objective, at w + t · direction."""
        pull = alpha_at(shortfall - t * change) @ change
        return float((w + t * direction) @ direction - pull)

    shortfall, taken = problem.shortfall(w), 0
    while taken < steps:
        taken += 1
        alpha = alpha_at(shortfall)
        gradient = w - problem.weights(alpha)
        if np.abs(problem.X @ gradient).max() <= tol / 10:
            break
        free = np.flatnonzero((alpha != 0) & (np.abs(alpha) < problem.U))
        direction = _solve_newton(problem, free, give, -gradient)
        change = problem.y * (problem.X @ direction)
        length = best_length(slope, furthest=4.0)
        w, shortfall = w + length * direction, shortfall - length * change
        if np.abs(length * change).max() <= 50 * EPS * problem.spread:
            break
    return w, alpha_at(shortfall), taken


def _solve_newton(
    problem: LinearProblem, free: Array, give: Array, right: Array
) -> Array:
    """Solve (I + Xᵀ diag(give) X) v = right, over the free rows of X."""
    X, (n, d) = problem.X, problem.X.shape
    most = MOST_DIRECT if is_sparse(X) else MOST_DENSE
    is_mostly_zero = is_sparse(X) and X.nnz < n * d / 8
    if is_mostly_zero and problem.squared and FEW_FEATURES < d <= most:
        v, is_close = _by_gradients(problem, free, give, right, steps=d // 5)
        if is_close:  # as it is on words and categories, for much less work
            return v
    if d <= most and d <= max(FEW_FEATURES, 2 * len(free)):
        return solve_directly(np.eye(d) + hessian_of(X, free, give[free]), right)
    if len(free) <= most:  # Woodbury's identity gives one unknown a row instead
        A = take(X, free)
        system = dense(A @ A.T) + np.diag(1 / give[free])
        return right - A.T @ solve_directly(system, A @ right)
    return _by_gradients(problem, free, give, right, steps=300)[0]


def _by_gradients(
    problem: LinearProblem, free: Array, give: Array, right: Array, steps: int
) -> tuple[Array, bool]:
    """The same by conjugate gradients, and whether so many steps came close."""
    X, n = problem.X, len(give)
    # A hint of the diagonal balances unlike scales; all of it would upset the I.
    diagonal = 1 + 0.01 * give[free].sum() / n * problem.column_norms
    if 3 * len(free) < n:  # few enough to be worth a copy
        X, give = take(X, free), give[free]
    else:
        give = np.bincount(free, give[free], minlength=n)
    XT = X.T
    return solve_iteratively(
        lambda v: v + XT @ (give * (X @ v)), right, 0.01, diagonal, steps
    )


# The rest keeps clear of rounding. Skip it on a first reading.


class Springs(NamedTuple):
    """Values of σ. A slacker spring needs fewer rounds, but multiplies rounding."""

    first: float
    slack: float  # from here on, a round that gains nothing is a bad sign
    last: float
    keeps_w: bool  # whether Σ αᵢyᵢxᵢ cancels too much to stand in for Newton's own w


def _springs(problem: LinearProblem, tol: float) -> Springs:
    (n, d), size = problem.X.shape, problem.norms.max() or 1.0
    slack = 2 * problem.C.mean() / (1 if problem.squared else problem.spread)
    last = tol / (100 * EPS * size)  # rounding grows by σ‖x‖² in f, and σ‖x‖ in w
    keeps_w = last < 100 * slack
    if keeps_w:
        last *= max(1.0, np.sqrt(size))
    if problem.squared:
        first = last
    elif d <= max(FEW_FEATURES, n / 10):
        first = 10 * slack
    else:  # or a great many points would cross their margins, a few at each step
        first = min(10 * slack, 30 / (problem.norms.mean() or 1.0))
    return Springs(min(first, last), min(slack, last), last, keeps_w)


def _certified(
    problem: LinearProblem,
    w: Array,
    alpha: Array,
    tol: float,
    iterations: int,
    springs: Springs,
) -> LinearSolution:
    if springs.keeps_w:
        return LinearSolution(w, alpha, problem.certify(alpha, tol, iterations, w))
    proof = problem.certify(alpha, tol, iterations)
    return LinearSolution(problem.weights(alpha), alpha, proof)
