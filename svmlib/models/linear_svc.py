"""The linear classifier for many rows or many features (chapters 7 and 9)."""

import warnings
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted

from svmlib import multiclass
from svmlib._arrays import Array, Matrix
from svmlib._checks import check_choice, check_number
from svmlib.linear_problem import LinearProblem, LinearSolution
from svmlib.models.base import CertifiedModel
from svmlib.models.classifier import Classifier
from svmlib.models.reporting import progress_of, warn_if_unproven
from svmlib.models.validation import check_points, forget_fit
from svmlib.solvers import coordinate_descent, newton, sgd
from svmlib.solvers.progress import Report

SOLVERS = {"cd": coordinate_descent.solve, "sgd": sgd.solve}


class LinearSVC(Classifier):
    """A linear classifier that never forms a Gram matrix.

    It is not `SVC(kernel="linear")`. As in scikit-learn, by default it squares the
    hinge, regularises the bias and goes one-against-rest.

    Parameters
    ----------
    C
        The price of a unit of loss.
    loss
        "squared_hinge" or "hinge".
    tol
        The largest KKT violation that counts as converged. For "sgd", the
        share of the objective below which its progress and its jitter count as none.
    fit_intercept, intercept_scaling
        The bias is the weight of a constant feature of this size, times that size.
        A larger one regularises the bias less.
    class_weight
        A dict of factors on C, or "balanced".
    random_state
        Seeds the order in which rows are visited.
    max_iter
        The most passes over the data.
    strategy
        What to train for more than two classes: "ovr" or "ovo".
    solver
        "cd" (dual coordinate descent) or "sgd" (stochastic gradient descent). "auto"
        is "cd", or Newton's method where dense rows far outnumber the features.
    verbose
        Whether to show progress.

    Attributes
    ----------
    coef_, intercept_
        w and b, for each machine.
    estimators_
        The two-class machines.
    certificate_
        The proof for this model's own problem. SGD gives only `primal`.

    Examples
    --------
    >>> model = LinearSVC(loss="hinge", C=100).fit([[-1], [1]], ["no", "yes"])
    >>> model.coef_.round(3), model.predict([[3]]).tolist()
    (array([[1.]]), ['yes'])
    """

    coef_: Array

    def __init__(
        self,
        *,
        C: float = 1.0,
        loss: str = "squared_hinge",
        tol: float = 1e-4,
        fit_intercept: bool = True,
        intercept_scaling: float = 1.0,
        class_weight: Any = None,
        random_state: Any = None,
        max_iter: int = 1000,
        strategy: str = "ovr",
        solver: str = "auto",
        verbose: bool = False,
    ) -> None:
        self.C = C
        self.loss = loss
        self.tol = tol
        self.fit_intercept = fit_intercept
        self.intercept_scaling = intercept_scaling
        self.class_weight = class_weight
        self.random_state = random_state
        self.max_iter = max_iter
        self.strategy = strategy
        self.solver = solver
        self.verbose = verbose

    def fit(
        self, X: Matrix, y: ArrayLike, sample_weight: ArrayLike | None = None
    ) -> Self:
        """Learn from the rows of X and their labels y. Weights multiply C."""
        X = self._check_arguments_and_points(X)
        labels, classes, weights = self._check_classes(
            X, y, sample_weight, balance_weights=True
        )

        tasks = multiclass.Tasks(labels, classes, self.strategy, weights)
        measure = "objective" if self.solver == "sgd" else "KKT violation"
        solutions = []
        with progress_of(self, len(tasks), "epoch", measure) as progress:
            for _, rows, signs in tasks:
                problem = LinearProblem(
                    X if len(rows) == len(labels) else X[rows],
                    signs,
                    self.C * weights[rows],
                    squared=self.loss == "squared_hinge",
                )
                solutions.append(self._solve(problem, progress.report))
                progress.machine_done()

        proofs = [multiclass.as_row(found.certificate) for found in solutions]
        self._keep_classes(classes, np.array(proofs))
        w = self._sign * np.array([found.w for found in solutions])
        self.coef_, self.intercept_ = w[:, :-1], w[:, -1] * self._constant
        if not all(found.settled for found in solutions):
            warnings.warn(
                f"SGD had not settled after max_iter={self.max_iter} epochs. Raise "
                "max_iter, or scale X (with StandardScaler, say).",
                ConvergenceWarning,
                stacklevel=2,
            )
        warn_if_unproven(self)
        return self

    def _check_arguments_and_points(self, X: Any) -> Matrix:
        """X with one more feature, the constant whose weight gives the bias."""
        forget_fit(self)
        check_number("C", self.C, above=0, most=np.inf)
        if np.isinf(self.C):
            raise ValueError(
                'C must be finite. For a hard margin use SVC(kernel="linear").'
            )
        check_number("tol", self.tol, above=0)
        check_number("intercept_scaling", self.intercept_scaling, above=0)
        check_number("max_iter", self.max_iter, least=1, whole=True)
        check_choice("loss", self.loss, ["hinge", "squared_hinge"])
        check_choice("solver", self.solver, ["auto", *SOLVERS])
        X = check_points(self, X, fitting=True)
        if max(X.max(), -X.min()) > 1e100:
            raise ValueError(
                "X is too large to square. Scale X (with StandardScaler, say)."
            )
        constant = np.full((X.shape[0], 1), self._constant)
        if sparse.issparse(X):
            return sparse.hstack([X, constant], format="csr")
        return np.hstack([X, constant])

    @property
    def _constant(self) -> float:
        return float(self.intercept_scaling) if self.fit_intercept else 0.0

    def _solve(self, problem: LinearProblem, report: Report) -> LinearSolution:
        n, d = problem.X.shape
        is_tall = n >= 20 * d and d <= newton.MOST_DIRECT
        suits_newton = is_tall and not sparse.issparse(problem.X)
        solve = SOLVERS.get(
            self.solver, newton.solve if suits_newton else SOLVERS["cd"]
        )
        random = check_random_state(self.random_state)
        return solve(problem, self.tol, self.max_iter, random, report)

    def _fill_members(self, members: list) -> None:
        for number, member in enumerate(members):
            member.coef_ = self._sign * self.coef_[[number]]

    def _scores(self, points: Matrix) -> Array:
        return points @ self.coef_.T + self.intercept_
