"""Linear regression with a tube, for many rows or features (chapters 9 and 10)."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import RegressorMixin

from svmlib._arrays import Array, Matrix
from svmlib._checks import check_number
from svmlib.linear_problem import TubeProblem
from svmlib.models.linear_model import LinearModel
from svmlib.models.reporting import progress_of, warn_if_unproven
from svmlib.models.validation import check_targets, check_weights

LOSSES = "epsilon_insensitive", "squared_epsilon_insensitive"


class LinearSVR(RegressorMixin, LinearModel):
    """Support vector regression that never forms a Gram matrix.

    It is not `SVR(kernel="linear")`. As in scikit-learn, it regularises the bias, and
    by default its tube has no width.

    Parameters
    ----------
    epsilon
        The tube's half-width, in the units of y.
    tol
        The largest KKT violation that counts as converged, in the units of y. If the
        range of y is under 1, it is a share of that range. If y is so large that
        float64 cannot resolve `tol`, what it can resolve will do.
    C
        The price of a unit of loss.
    loss
        "epsilon_insensitive", the distance beyond the tube, or its square,
        "squared_epsilon_insensitive".
    fit_intercept, intercept_scaling, dual, verbose, random_state, max_iter
        As for `LinearSVC`.

    Attributes
    ----------
    coef_, intercept_
        w, as a flat array, and b.
    certificate_
        The proof for this model's own problem.

    Examples
    --------
    >>> model = LinearSVR(C=10, epsilon=0.5).fit([[0], [1]], [0, 3])
    >>> model.predict([[0], [1]]).round(3)
    array([0.5, 2.5])
    """

    def __init__(
        self,
        *,
        epsilon: float = 0.0,
        tol: float = 1e-4,
        C: float = 1.0,
        loss: str = "epsilon_insensitive",
        fit_intercept: bool = True,
        intercept_scaling: float = 1.0,
        dual: bool | str = "auto",
        verbose: int = 0,
        random_state: Any = None,
        max_iter: int = 1000,
    ) -> None:
        self.epsilon = epsilon
        self.tol = tol
        self.C = C
        self.loss = loss
        self.fit_intercept = fit_intercept
        self.intercept_scaling = intercept_scaling
        self.dual = dual
        self.verbose = verbose
        self.random_state = random_state
        self.max_iter = max_iter

    def fit(
        self, X: Matrix, y: ArrayLike, sample_weight: ArrayLike | None = None
    ) -> Self:
        """Learn from the rows of X and their targets y. Weights multiply C."""
        self._check_arguments("l2", LOSSES)
        check_number("epsilon", self.epsilon, least=0)
        X, kept = self._check_points(X)
        weights = check_weights(sample_weight, X.shape[0])
        targets = check_targets(y, X.shape[0])
        if np.abs(targets).max() > 1e100:
            raise ValueError("y is too large to square. Divide it by a constant.")

        rows = np.flatnonzero(weights)
        problem = TubeProblem(
            X if len(rows) == len(targets) else X[rows],
            np.ones(len(rows)),
            self.C * weights[rows],
            squared=self.loss == "squared_epsilon_insensitive",
            targets=targets[rows],
            epsilon=float(self.epsilon),
        )
        with progress_of(self, unit="epoch") as progress:
            found = self._solve(problem, progress.report)

        self.coef_ = np.zeros(self.n_features_in_)
        self.coef_[kept] = found.w[:-1]
        self.intercept_ = found.w[-1:] * self._constant if self.fit_intercept else 0.0
        self.certificate_ = found.certificate
        warn_if_unproven(self)
        return self

    def predict(self, X: Matrix) -> Array:
        """f(x) for each row."""
        return self._scores(self._points(X)).ravel()
