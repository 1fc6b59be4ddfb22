"""Stochastic gradient descent on the primal of `LinearProblem` (chapter 9).

Divided by ΣC, the objective is ½λ‖w‖² plus a weighted mean of losses, λ = 1/ΣC. Each
step shrinks w for the first term, and moves it towards one point for the second.

A fixed step size jitters for ever, and one that shrinks too fast stalls. So the epochs
come in ever longer rounds. Averaging w over a round takes out most of the jitter, and
the step is halved only when the jitter costs more than the round has gained.

There is no α, so nothing proves how close the answer is.
"""

import numpy as np

from svmlib import _speed
from svmlib._arrays import EPS, Array
from svmlib._rows import SECONDS_A_ROW, Rows, add, dot, rows_of
from svmlib.certificate import Certificate
from svmlib.linear_problem import LinearProblem, LinearSolution
from svmlib.solvers.progress import Report, ignore

FEWEST_STEPS = 200  # an epoch over fewer rows is repeated, to be worth judging
TYPICAL_EPOCHS = 200


def solve(
    problem: LinearProblem,
    tol: float,
    max_iter: int,
    random: np.random.RandomState,
    report: Report = ignore,
) -> LinearSolution:
    n, d = problem.X.shape
    rows = rows_of(problem.X)
    epoch = _speed.compiled_loop(_epoch, TYPICAL_EPOCHS * n * SECONDS_A_ROW)
    lam, share = 1 / problem.C.sum(), problem.C / problem.C.mean()
    norms = np.maximum(problem.norms, EPS)
    eta, w = min(1 / norms.mean(), 1 / lam), np.zeros(d)
    last = problem.primal(w)
    best, lowest, count, settled = w.copy(), last, 0, False
    while not settled and count < max_iter:
        length = min(max(2, count // 4), max_iter - count)
        average, values = np.zeros(d), []
        for _ in range(length):
            order = random.permutation(n * -(-FEWEST_STEPS // n)) % n
            steps, decay = eta * share, eta * lam
            epoch(rows, order, problem.y, steps, norms, decay, problem.squared, w)
            average += w / length
            values.append(problem.primal(w))
            count += 1
            report(count, values[-1])
        value = problem.primal(average)
        jitter, gain, last = np.mean(values) - value, last - value, value
        settled = max(jitter, abs(gain)) < tol * value
        if jitter > gain:
            eta /= 2
        if value < lowest:
            best, lowest = average, value
    shortfall = problem.shortfall(best)
    flat = problem.is_flat(shortfall, problem.terms(problem.C * (shortfall > 0)))
    unproven = Certificate(lowest, None, None, count, None, True, flat)
    return LinearSolution(best, np.full(n, np.nan), unproven, settled)


def _epoch(
    rows: Rows,
    order: Array,
    y: Array,
    eta: Array,
    norms: Array,
    decay: float,
    squared: bool,
    w: Array,
) -> None:
    # The true weights are scale · w, so that shrinking them all is one division.
    scale = 1.0
    for i in order:
        scale /= 1 + decay
        shortfall = 1 - y[i] * scale * dot(rows, i, w)
        if shortfall > 0:
            # Neither step carries the point past its margin, whatever η is.
            if squared:
                amount = shortfall / (norms[i] + 1 / (2 * eta[i]))
            else:
                amount = min(eta[i], shortfall / norms[i])
            add(rows, i, w, amount * y[i] / scale)
        if scale < 1e-9:
            w *= scale
            scale = 1.0
    w *= scale
