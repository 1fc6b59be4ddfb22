"""What the linear models share: their checks, their choice of method, and f(x)."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.linear_model._base import SparseCoefMixin
from sklearn.utils import check_random_state

from svmlib._arrays import Array, Matrix, dense
from svmlib._checks import check_choice, check_number
from svmlib.linear_problem import LinearProblem, LinearSolution
from svmlib.models.base import CertifiedModel
from svmlib.models.validation import check_points, forget_fit
from svmlib.solvers import coordinate_descent, newton
from svmlib.solvers.newton_step import MOST_DIRECT
from svmlib.solvers.progress import Report

SMALL = 2e7  # rows × features²; under this, a Newton step takes about a millisecond


class LinearModel(SparseCoefMixin, CertifiedModel):
    """f(x) = wᵀx + b, where b is the weight of one more feature, a constant."""

    C: float
    loss: str
    dual: bool | str
    tol: float
    fit_intercept: bool
    intercept_scaling: float
    verbose: Any
    random_state: Any
    max_iter: int
    coef_: Array
    intercept_: Any

    def _check_arguments(self, penalty: str, losses: tuple[str, str]) -> None:
        """`losses` names the plain loss, and then its square."""
        forget_fit(self)
        check_number("C", self.C, above=0)
        check_number("tol", self.tol, above=0)
        check_number("intercept_scaling", self.intercept_scaling, above=0)
        check_number("max_iter", self.max_iter, least=0, whole=True)
        if not isinstance(self.verbose, np.bool_):
            check_number("verbose", self.verbose, least=0, whole=True)
        check_choice("loss", self.loss, losses)
        if self.dual not in ("auto", True, False):
            raise ValueError(f'dual must be "auto", True or False, not {self.dual!r}.')
        if self.fit_intercept not in (True, False):
            raise ValueError(
                f"fit_intercept must be True or False, not {self.fit_intercept!r}."
            )

        plain, squared = losses
        if penalty == "l1" and self.loss == plain:
            cure = f'The L1 penalty needs loss="{squared}".'
        elif penalty == "l1" and self.dual not in ("auto", False):
            cure = 'The L1 penalty is solved in the primal: use dual="auto".'
        elif self.loss == plain and not self.dual:
            cure = f'This loss needs the dual: use dual="auto", or loss="{squared}".'
        else:
            return
        raise ValueError(
            f"Unsupported set of arguments: penalty='{penalty}', loss='{self.loss}', "
            f"dual={self.dual}. {cure}"
        )

    def _check_points(self, X: Any) -> tuple[Matrix, Array]:
        """The solver's copy of X, with the constant last, and the columns it kept."""
        X = check_points(self, X, fitting=True)
        n, d = X.shape
        values = X.data if sparse.issparse(X) else X
        if max(values.max(initial=0), -values.min(initial=0)) > 1e100:
            raise ValueError(
                "X is too large to square. Scale X (with StandardScaler, say)."
            )
        if not sparse.issparse(X) or n * d**2 <= SMALL:
            return np.hstack([dense(X), np.full((n, 1), self._constant)]), np.arange(d)
        kept, columns = np.arange(d), X.indices
        if d > X.nnz / 4:  # an empty column's weight is 0, and costs time to carry
            kept, columns = np.unique(columns, return_inverse=True)
        ends = X.indptr[1:]
        parts = (
            np.insert(X.data, ends, self._constant),
            np.insert(columns, ends, len(kept)),
            X.indptr + np.arange(n + 1),
        )
        return sparse.csr_matrix(parts, shape=(n, len(kept) + 1)), kept

    @property
    def _constant(self) -> float:
        return float(self.intercept_scaling) if self.fit_intercept else 0.0

    def _solve(
        self, problem: LinearProblem, report: Report, method: Callable | None = None
    ) -> LinearSolution:
        """By the given method, or else by the one that `dual` asks for."""
        if not method and (
            _suits_newton(problem) if self.dual == "auto" else not self.dual
        ):
            return newton.solve(problem, self.tol, self.max_iter, report)
        solve = method or coordinate_descent.solve
        random = check_random_state(self.random_state)
        return solve(problem, self.tol, self.max_iter, random, report)

    def _scores(self, points: Matrix) -> Array:
        w = self.coef_.T if sparse.issparse(self.coef_) else np.transpose(self.coef_)
        return dense(points @ w) + self.intercept_


def _suits_newton(problem: LinearProblem) -> bool:
    """Whether its few dear steps would beat the many cheap ones of the dual."""
    n, d = problem.X.shape
    is_cheap = problem.squared or not sparse.issparse(problem.X)
    is_tall = n >= (10 if problem.squared else 20) * d
    is_tall = is_tall and d <= (MOST_DIRECT if is_cheap else 150)
    is_small = d <= MOST_DIRECT and n * d**2 <= SMALL
    return is_tall or is_small or not coordinate_descent.is_compiled(problem)
