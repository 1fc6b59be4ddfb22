"""Starts each solve from the last α for the same labels, which a drag changes little.

What is shown must not depend on where a slider came from. So a warm start is used only
where the problem has one answer, and is kept only if it leads to that answer exactly.
"""

from typing import Any

import numpy as np

from svmlib._arrays import Array
from svmlib.problem import DualProblem, Solution
from svmlib.solvers import active_set, auto

EXACT = 1e-9
# For Newton's method. Past these, SMO from α = 0 is as quick.
EFFORT, MOST_STEPS, MOST_FREE = 2e4, 30, 50
MOST_KEPT = 30

_shares: dict[bytes, Array] = {}  # α/C, by the labels


def solve(problem: DualProblem, tol: float, *more: Any, **named: Any) -> Solution:
    """A stand-in for `auto.solve`."""
    if not _has_one_answer(problem):
        return auto.solve(problem, tol, *more, **named)
    labels = problem.y.tobytes()
    last = _shares.pop(labels, 0) * problem.C
    solution = _finish(problem, last, tol) or auto.solve(problem, tol, *more, **named)
    _shares[labels] = solution.alpha / problem.C
    if len(_shares) > MOST_KEPT:
        del _shares[next(iter(_shares))]
    return solution


def _finish(problem: DualProblem, start: Array, tol: float) -> Solution | None:
    if abs(problem.y @ start) >= EXACT * start.max():  # none yet, or not feasible
        return None
    if np.sum((start > 0) & (start < problem.C)) > MOST_FREE:
        return None
    alpha, steps = active_set.finish(problem, start, EFFORT, MOST_STEPS)
    solution = problem.solution(alpha, tol, steps)
    proof = solution.certificate
    return solution if proof.converged and (proof.kkt_violation or 0) < EXACT else None


def _has_one_answer(problem: DualProblem) -> bool:
    """An RBF kernel on distinct points: its K is 1 on the diagonal, and only there."""
    is_plain = problem.delta == 0 and len(problem.groups) == 1
    if not is_plain or not problem.known_psd or problem.hard_margin:
        return False
    ones = problem.K > 1 - EXACT
    return bool((problem.K.diagonal() == 1).all() and ones.sum() == len(ones))
