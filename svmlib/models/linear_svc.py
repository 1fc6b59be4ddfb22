"""The linear classifier for many rows or many features (chapters 7 and 9)."""

import warnings
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning

from svmlib import multiclass
from svmlib._arrays import Array, Matrix
from svmlib._checks import check_choice
from svmlib.l1_problem import L1Problem
from svmlib.linear_problem import LinearProblem, LinearSolution
from svmlib.models.classifier import Classifier
from svmlib.models.linear_model import LinearModel
from svmlib.models.reporting import progress_of, warn_if_unproven
from svmlib.models.validation import forget_fit
from svmlib.solvers import coordinate_descent, proximal_newton, sgd
from svmlib.solvers.progress import Report

SOLVERS = {"cd": coordinate_descent.solve, "sgd": sgd.solve}


class LinearSVC(Classifier, LinearModel):
    """A linear classifier that never forms a Gram matrix.

    It is not `SVC(kernel="linear")`. As in scikit-learn, by default it squares the
    hinge, regularises the bias and goes one-against-rest.

    Parameters
    ----------
    penalty
        "l2" for ½‖w‖², or "l1" for ‖w‖₁, which sets weights to exactly zero.
    loss
        "squared_hinge" or, with "l2", "hinge".
    dual
        True for dual coordinate descent, and False for Newton's method in w. "auto"
        takes Newton's where X is small, or dense with far more rows than features.
        The optimum is the same. "hinge" refuses False, and "l1" refuses True.
    C
        The price of a unit of loss.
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
        The most passes over the data, or Newton steps.
    multi_class
        Only "ovr". `strategy` says what is trained.
    strategy
        What to train for more than two classes: "ovr" or "ovo".
    solver
        "cd" (dual coordinate descent) or "sgd" (stochastic gradient descent). "auto"
        leaves the choice to `dual`.
    verbose
        Whether to show progress.

    Attributes
    ----------
    coef_, intercept_
        w and b, for each machine. You may assign them, or `sparsify()` the weights.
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

    def __init__(
        self,
        penalty: str = "l2",
        loss: str = "squared_hinge",
        *,
        dual: bool | str = "auto",
        C: float = 1.0,
        tol: float = 1e-4,
        fit_intercept: bool = True,
        intercept_scaling: float = 1.0,
        class_weight: Any = None,
        random_state: Any = None,
        max_iter: int = 1000,
        multi_class: str = "ovr",
        strategy: str = "ovr",
        solver: str = "auto",
        verbose: Any = False,
    ) -> None:
        self.penalty = penalty
        self.loss = loss
        self.dual = dual
        self.C = C
        self.tol = tol
        self.fit_intercept = fit_intercept
        self.intercept_scaling = intercept_scaling
        self.class_weight = class_weight
        self.random_state = random_state
        self.max_iter = max_iter
        self.multi_class = multi_class
        self.strategy = strategy
        self.solver = solver
        self.verbose = verbose

    def fit(
        self, X: Matrix, y: ArrayLike, sample_weight: ArrayLike | None = None
    ) -> Self:
        """Learn from the rows of X and their labels y. Weights multiply C."""
        self._check_choices()
        X, kept = self._check_points(X)
        labels, classes, weights = self._check_classes(
            X, y, sample_weight, balance_weights=True
        )
        if self.penalty == "l1" and sparse.issparse(X):
            X = X.tocsc()

        tasks = multiclass.Tasks(labels, classes, self.strategy, weights)
        measure = "objective" if self.solver == "sgd" else "KKT violation"
        w, proofs, settled = np.zeros((len(tasks), X.shape[1])), [], True
        with progress_of(self, len(tasks), "epoch", measure) as progress:
            for k, (_, rows, signs) in enumerate(tasks):
                points = X if len(rows) == len(labels) else X[rows]
                C = self.C * weights[rows]
                found = self._fit_machine(points, signs, C, progress.report)
                w[k], settled = found.w, settled and found.settled
                proofs.append(multiclass.as_row(found.certificate))
                progress.machine_done()

        self._keep_classes(classes, np.array(proofs))
        w *= self._sign
        # In this order, SciPy multiplies by coef_.T without copying it.
        self.coef_ = np.zeros((len(tasks), self.n_features_in_), order="F")
        self.coef_[:, kept], self.intercept_ = w[:, :-1], w[:, -1] * self._constant
        if not settled:
            warnings.warn(
                f"SGD had not settled after max_iter={self.max_iter} epochs. Raise "
                "max_iter, or scale X (with StandardScaler, say).",
                ConvergenceWarning,
                stacklevel=2,
            )
        warn_if_unproven(self)
        return self

    def _fit_machine(
        self, X: Matrix, signs: Array, C: Array, report: Report
    ) -> LinearSolution:
        if self.penalty == "l1":
            return proximal_newton.solve(
                L1Problem(X, signs, C), self.tol, self.max_iter, report
            )
        problem = LinearProblem(X, signs, C, squared=self.loss == "squared_hinge")
        return self._solve(problem, report, SOLVERS.get(self.solver))

    def _check_choices(self) -> None:
        forget_fit(self)
        check_choice("penalty", self.penalty, ["l1", "l2"])
        check_choice("solver", self.solver, ["auto", *SOLVERS])
        if self.multi_class == "crammer_singer":
            raise ValueError(
                'multi_class="crammer_singer", one joint problem for all the classes, '
                'is not offered. Leave it out, and use strategy="ovr" or "ovo".'
            )
        if self.multi_class != "ovr":
            raise ValueError(
                f'multi_class must be "ovr", not {self.multi_class!r}. To choose what '
                'is trained, use strategy="ovr" or "ovo".'
            )
        if np.inf == self.C:
            raise ValueError(
                'C must be finite. For a hard margin use SVC(kernel="linear").'
            )
        self._check_arguments(self.penalty, ("hinge", "squared_hinge"))
        if self.penalty == "l1" and self.solver != "auto":
            raise ValueError(
                f'solver="{self.solver}" is for penalty="l2". Use solver="auto".'
            )

    def _fill_members(self, members: list) -> None:
        for number, member in enumerate(members):
            member.coef_ = self._sign * self.coef_[[number]]
