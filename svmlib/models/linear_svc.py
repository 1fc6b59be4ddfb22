"""The linear classifier for many rows or many features (chapters 7 and 9)."""

from typing import Any

import numpy as np
from scipy import sparse
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted

from svmlib._arrays import Array, Matrix
from svmlib.linear_problem import LinearProblem
from svmlib.models.multiclass import Committee
from svmlib.models.validation import check_choice, check_number, check_points
from svmlib.solvers import coordinate_descent, newton, sgd

SOLVERS = {"cd": coordinate_descent.solve, "sgd": sgd.solve}


class LinearSVC(Committee):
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

    _balance_counts_weights = True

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

    def _begin_fit(self, X: Any) -> Matrix:
        self._forget_fit()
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

    def _fit_two_classes(self, X: Matrix, signs: Array, weights: Array) -> None:
        rows = np.flatnonzero(signs * weights)
        problem = LinearProblem(
            X if len(rows) == len(signs) else X[rows],
            signs[rows],
            self.C * weights[rows],
            squared=self.loss == "squared_hinge",
        )
        random = check_random_state(self.random_state)
        n, d = problem.X.shape
        is_tall = n >= 20 * d and d <= newton.MOST_DIRECT and not sparse.issparse(X)
        solve = SOLVERS.get(self.solver, newton.solve if is_tall else SOLVERS["cd"])
        w, alpha, self.certificate_ = self._watch(
            problem, "epoch", lambda: solve(problem, self.tol, self.max_iter, random)
        )
        self._alpha = np.zeros(len(signs))
        self._alpha[rows] = alpha
        self.coef_, self.intercept_ = w[None, :-1], w[-1:] * self._constant

    def _pool(self, X: Matrix, labels: Array, sign: int) -> None:
        self.coef_ = sign * np.vstack([machine.coef_ for machine in self._machines])

    def _scores(self, X: Any) -> Array:
        check_is_fitted(self)
        return check_points(self, X, fitting=False) @ self.coef_.T + self.intercept_
