"""Sequential minimal optimisation: two multipliers at a time (chapter 8).

Each point wants the bias that would put it on its margin, −yᵢ(Qα + p)ᵢ. α is optimal
when no point whose yᵢαᵢ can rise wants more than a point whose yⱼαⱼ can fall. Otherwise
adding t to yᵢαᵢ and taking t from yⱼαⱼ keeps yᵀα as it is, and gains

    (wantedᵢ − wantedⱼ)·t − ½κt²,       κ = Kᵢᵢ + Kⱼⱼ − 2Kᵢⱼ.

The pair is chosen for that gain, as Fan, Chen and Lin (2005) proposed. Read `machine`
next.
"""

from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple, TypeAlias

import numpy as np

from svmlib._arrays import EPS, Array
from svmlib.problem import DualProblem, Solution
from svmlib.solvers import active_set
from svmlib.solvers.progress import Report, ignore

MOST_STEPS = 10**6  # when `max_iter` sets no limit


class Step(NamedTuple):
    """The pair that SMO just moved, and α afterwards."""

    i: int
    j: int
    alpha: Array


def smo_steps(
    problem: DualProblem, tol: float = 1e-3, alpha: Array | None = None
) -> Iterator[Step]:
    """Run SMO from `alpha`, one step at a time, until no pair disagrees by `tol`.

    Examples
    --------
    >>> list(smo_steps(DualProblem(K=[[0, 0], [0, 4]], y=[-1, 1])))
    [Step(i=1, j=0, alpha=array([0.5, 0.5]))]
    """
    K, y, C, diagonal = problem.K, problem.y, problem.C, problem.K.diagonal()
    alpha = problem.start() if alpha is None else np.array(alpha, dtype=float)
    wanted = -y * problem.gradient(alpha)
    flattest = EPS * problem.largest or EPS  # stands in for κ ≤ 0: a wall ends the step
    while True:
        # Choose: i wants the highest bias, and j is its most gainful partner.
        can_rise, can_fall = problem.movable(alpha)
        offers = []
        for group in problem.groups:
            rising = np.where(can_rise & group, wanted, -np.inf)
            # The last pair now ties. Take the first, whichever way rounding leans.
            i = int((rising >= rising.max() - 1e-6 * tol).argmax())
            slope = np.where(can_fall & group, rising[i] - wanted, 0)
            if slope.max() > tol:
                kappa = np.maximum(diagonal[i] + diagonal - 2 * K[i], flattest)
                gain = slope / np.sqrt(kappa)  # ranks as the best gain, slope²/2κ
                j = int(gain.argmax())
                offers.append((gain[j], i, j, slope[j] / kappa[j]))
        if not offers:
            return
        _, i, j, t = max(offers)  # t = slope/κ is the top of the parabola

        # Move: by t, or until one of the two meets a wall of the box.
        wall_i = C[i] if y[i] > 0 else 0
        wall_j = 0 if y[j] > 0 else C[j]
        room_i, room_j = abs(wall_i - alpha[i]), abs(wall_j - alpha[j])
        t = min(t, room_i, room_j)
        alpha[i] = wall_i if t == room_i else alpha[i] + y[i] * t
        alpha[j] = wall_j if t == room_j else alpha[j] - y[j] * t
        wanted -= t * (K[i] - K[j])  # since w has gained t·(φ(xᵢ) − φ(xⱼ))
        yield Step(i, j, alpha.copy())


# One round of SMO: from α, a tolerance, and the steps done and left, to the new α, the
# steps that it took, and their effort: the rough time that the finish may then match.
Round: TypeAlias = Callable[
    [DualProblem, Array, float, int, int], tuple[Array, int, float]
]


def smo_round(
    problem: DualProblem, alpha: Array, tol: float, done: int, left: int
) -> tuple[Array, int, float]:
    """About a step for each point, and more as the solve goes on."""
    length = max(50, len(alpha), done // 2)
    tol *= problem.unit(alpha, problem.gradient(alpha))
    steps = smo_steps(problem, max(tol, problem.rounding(alpha)), alpha)
    taken = 0
    for step in islice(steps, min(length, left)):
        alpha, taken = step.alpha, taken + 1
        if runs_away(problem, alpha):
            break  # the finish will say why
    return alpha, taken, active_set.effort_of_smo(len(alpha), length)


def runs_away(problem: DualProblem, alpha: Array) -> bool:
    """Whether α has grown past all meaning, for want of a hard margin."""
    return problem.hard_margin and problem.rounding(alpha) > 1


def solve(
    problem: DualProblem,
    tol: float = 1e-3,
    max_iter: int = -1,
    report: Report = ignore,
    start: Array | None = None,
    one_round: Round = smo_round,
    most_steps: int = MOST_STEPS,
) -> Solution:
    """Improve α in rounds until its certificate says that it has converged.

    SMO is quick to find roughly which points matter, and can take millions of steps to
    settle their α. So each round ends with `active_set.finish`, which solves the KKT
    equations of the free points directly.
    """
    limit = max_iter if max_iter >= 0 else most_steps * max(1, len(problem.y) // 10_000)
    alpha = problem.start() if start is None else start
    steps, aim, idle_rounds = 0, tol, 0
    best_dual, best_primal = -np.inf, np.inf
    while True:
        alpha, taken, effort = one_round(problem, alpha, aim, steps, limit - steps)
        steps += taken
        alpha, taken = active_set.finish(problem, alpha, effort, limit - steps)
        steps += taken

        solution = problem.solution(alpha, tol, steps)
        proof = solution.certificate
        if proof.converged or steps >= limit:
            return solution

        assert proof.dual is not None and proof.kkt_violation is not None
        report(steps, proof.kkt_violation)
        has_gained = proof.dual > best_dual or proof.primal < best_primal
        idle_rounds = 0 if has_gained else idle_rounds + 1
        best_dual, best_primal = (
            max(best_dual, proof.dual),
            min(best_primal, proof.primal),
        )
        if idle_rounds == 3 or proof.kkt_violation <= 10 * problem.rounding(alpha):
            return solution  # float64 can do no better, and the certificate says so
        gradient = problem.gradient(alpha)
        if max_iter < 0 and steps > problem.patience(alpha, gradient, tol):
            return solution
        if proof.kkt_violation <= tol * problem.unit(alpha, gradient):
            aim /= 10  # within tolerance, yet the gap is still wide
