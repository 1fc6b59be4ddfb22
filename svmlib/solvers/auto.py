"""`solver="auto"`: `smo.solve`, with quicker rounds of SMO."""

from svmlib import _speed
from svmlib._arrays import Array
from svmlib.problem import DualProblem, Solution
from svmlib.solvers import active_set, smo
from svmlib.solvers.progress import Report, ignore


def solve(
    problem: DualProblem,
    tol: float,
    max_iter: int,
    report: Report = ignore,
    start: Array | None = None,
    shrinking: bool = True,
) -> Solution:
    n = len(problem.y)
    quick = _speed.quick_round(problem, report, active_set.effort_of_step, shrinking)
    if quick is None:
        return smo.solve(problem, tol, max_iter, report, start)
    most_steps = 10 * smo.MOST_STEPS  # its steps are that much cheaper
    with _speed.all_cores(n * n):
        return smo.solve(problem, tol, max_iter, report, start, quick, most_steps)
