"""`solver="smo_steps"`: SMO with no exact finish, to stop at any step (chapter 8)."""

from itertools import islice

from svmlib.problem import DualProblem, Solution
from svmlib.solvers.progress import Report, ignore
from svmlib.solvers.smo import MOST_STEPS, runs_away, smo_steps


def solve(
    problem: DualProblem, tol: float, max_iter: int, report: Report = ignore
) -> Solution:
    """α after `max_iter` steps. Its certificate says how far from done that is."""
    alpha, taken = problem.start(), 0
    for step in islice(
        smo_steps(problem, tol), max_iter if max_iter >= 0 else MOST_STEPS
    ):
        if runs_away(problem, step.alpha):
            break
        alpha, taken = step.alpha, taken + 1
    return problem.solution(alpha, tol, taken)
