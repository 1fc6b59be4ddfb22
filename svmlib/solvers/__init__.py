"""Solvers for `svmlib.problem.DualProblem`, one method a file."""

from collections.abc import Callable

from svmlib.problem import DualProblem, Solution
from svmlib.solvers import auto, gradient_ascent, qp, smo, stepping
from svmlib.solvers.gradient_ascent import gradient_steps
from svmlib.solvers.smo import smo_steps

__all__ = ["gradient_steps", "smo_steps", "solve"]

SOLVERS: dict[str, Callable[..., Solution]] = {
    "auto": auto.solve,
    "smo": smo.solve,
    "smo_steps": stepping.solve,
    "quadprog": qp.solve_dual,
    "quadprog_primal": qp.solve_primal,
    "gradient_ascent": gradient_ascent.solve,
}


def solve(
    problem: DualProblem, solver: str = "auto", tol: float = 1e-3, max_iter: int = -1
) -> Solution:
    """Solve a dual problem and certify the answer.

    Parameters
    ----------
    problem
        The problem.
    solver
        "auto", "smo", "smo_steps", "quadprog" or "gradient_ascent".
    tol
        The largest KKT violation that counts as converged.
    max_iter
        The most steps to take, or −1 for no limit. quadprog cannot be cut short.

    Examples
    --------
    >>> solution = solve(DualProblem(K=[[0, 0], [0, 4]], y=[-1, 1]))
    >>> solution.alpha, solution.b
    (array([0.5, 0.5]), -1.0)
    """
    if solver not in SOLVERS:
        raise ValueError(f"solver must be one of {list(SOLVERS)}, not {solver!r}.")
    return SOLVERS[solver](problem, tol, max_iter)
