"""Runs the core's machines for the models and the scenes.

It adds what real data needs and a first reading does not: a choice of solver, speed,
a linear machine's w to full precision, and the reason why a hard margin failed.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from svmlib import _speed, machine, separability
from svmlib._arrays import Array, Matrix, is_sparse, take
from svmlib.certificate import Certificate
from svmlib.kernels import Kernel, is_psd
from svmlib.machine import Machine
from svmlib.multiclass import Task, Tasks
from svmlib.packing import Packed
from svmlib.problem import NotSeparableError, Solution
from svmlib.solvers import SOLVERS
from svmlib.solvers.progress import Report, ignore

Fitted = TypeVar("Fitted", bound=Machine)


@dataclass(frozen=True)
class Engine:
    """A kernel and a solver. The arguments mean what they mean for `SVC`.

    `solver` may also be a function like those in `SOLVERS`.
    """

    kernel: Kernel
    solver: str | Callable[..., Solution] = "auto"
    tol: float = 1e-3
    max_iter: int = -1
    cache_size: float = 200
    report: Report = ignore
    reused: bool = False  # whether each Gram matrix serves many solves
    shrinking: bool = True

    def fit(self, make: Callable[..., Fitted], X: Matrix, *arguments: Any) -> Fitted:
        """`make(X, *arguments)`, such as `machine.regressor`, by this engine.

        When Σ coefᵢ = 0, moving the origin changes only b. So for the linear kernel we
        move it to the mean, where inner products keep the most precision. The machine's
        `points` are then measured from there, though its f and b are not.
        """
        is_linear = self.kernel.name == "linear"
        # One class has Σ coefᵢ = νN, and gradient ascent regularises b.
        origin_matters = make is machine.one_class or self.solver == "gradient_ascent"
        origin = None
        if is_linear and not origin_matters and not is_sparse(X):
            origin = X.mean(axis=0)
            X = X - origin

        solve = partial(
            self.solver if callable(self.solver) else SOLVERS[self.solver],
            tol=self.tol,
            max_iter=self.max_iter,
            report=self.report,
        )
        if self.solver == "auto":
            solve = partial(solve, shrinking=self.shrinking)
        if self.solver == "quadprog_primal" and is_linear:
            solve = partial(solve, points=X)
        fitted = make(X, *arguments, kernel=self._quick_kernel(), solve=solve)

        if origin is None:
            return fitted
        return replace(fitted, b=fitted.b - origin @ weights(fitted))

    def classifier(
        self, X: Matrix, y: Array, C: ArrayLike, rows: Array | None = None
    ) -> Machine:
        """`machine.classifier`. An error calls the points by the numbers in `rows`."""
        if np.ravel(C)[0] == np.inf:
            numbers = np.arange(len(y)) if rows is None else rows
            separability.require_no_contradiction(X, y, numbers)
        try:
            return self.fit(machine.classifier, X, y, C)
        except NotSeparableError:
            psd = self.kernel.known_psd or is_psd(self._quick_kernel()(X, X))
            raise separability.explain_failure(self.kernel, X, y, psd) from None

    def each(
        self,
        fit_task: Callable[[Task], Machine],
        tasks: Tasks,
        X: Matrix,
        C: Array,
        nu: float | None = None,
        *,
        done: Callable[[int], object],
    ) -> Packed:
        """`fit_task` on every task, or a quicker way to the same machines.

        That way needs each row's bound C, and a ν-classifier's ν. `done` is told how
        many more machines are ready.
        """
        found = Packed(tasks)

        def fit_one(number: int) -> None:
            task = tasks[number]
            fitted = fit_task(task)
            found.put(number, task, fitted)
            if self.kernel.name == "linear" and not is_sparse(X):
                found.w[number] = weights(fitted)
            done(1)

        left: Any = range(len(tasks))
        is_auto = self.solver == "auto" and len(tasks) > 1
        if is_auto and tasks.in_pairs:
            settings = self.kernel, self.tol, self.max_iter, self.cache_size
            left = _speed.solve_pairs(X, tasks.members, C, nu, *settings, found, done)
        if is_auto and len(left) and not callable(self.kernel.name):
            _speed.side_by_side(fit_one, left, tasks.sizes()[left])
        else:
            for number in left:
                fit_one(number)
        return found

    def part(self, X: Matrix, rows: Array) -> Matrix:
        """The X to fit on, if only these rows take part."""
        if len(rows) == X.shape[0]:
            return X
        if self.kernel.name == "precomputed":
            return X[np.ix_(rows, rows)]
        return take(X, rows)

    def _quick_kernel(self) -> Kernel:
        for_auto = self.solver == "auto"
        return _speed.kernel(self.kernel, self.cache_size, for_auto, self.reused)


def weights(linear: Machine) -> Array:
    """w = Σ coefᵢ xᵢ, for a machine with the linear kernel."""
    return linear.points.T @ linear.coef


def doubts(
    proof: Certificate, max_iter: int = -1, softer: str = "a lower C"
) -> dict[str, str]:
    """What to tell the user, by the field of the certificate that falls short.

    `softer` is the change of argument that makes this model's problem easier.
    """
    found = {}
    if proof.convex is False:
        found["convex"] = (
            "The kernel is not positive semi-definite on these points, so the problem "
            "is not convex and this fit may not be the best one. Prefer a true kernel, "
            'such as "rbf".'
        )
    if proof.converged is False:
        cause = "Raise max_iter. " if 0 <= max_iter <= proof.iterations else ""
        if not cause and (proof.kkt_violation or 0) < 1e-6:
            cause = "The problem is too extreme for float64 to prove. "
        found["converged"] = (
            f"The fit did not converge (KKT violation {proof.kkt_violation:.2g}, "
            f"relative gap {proof.relative_gap:.2g}). "
            + cause
            + f"Scaling X (with StandardScaler, say), {softer} or a larger tol helps."
        )
    return found
