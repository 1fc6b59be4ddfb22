"""Support vector regression: `machine.regressor` as a model (chapter 10)."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import RegressorMixin

from svmlib import machine
from svmlib._arrays import Array, Matrix
from svmlib.models.kernel_model import KernelModel
from svmlib.models.reporting import progress_of, warn_if_unproven
from svmlib.models.validation import check_finite_price, check_targets, check_weights


class SVR(RegressorMixin, KernelModel):
    """Support vector regression.

    Parameters
    ----------
    C
        The price of a unit of error beyond the tube. It must be finite.
    epsilon
        The tube's half-width, in the units of y.
    kernel, degree, gamma, coef0, shrinking, tol, cache_size, max_iter, solver, verbose
        As for `SVC`.

    Attributes
    ----------
    support_, support_vectors_, dual_coef_
        The rows on or outside the tube; those points; their α − α*.
    coef_, intercept_, certificate_
        As for `SVC`.

    Examples
    --------
    >>> model = SVR(kernel="linear", C=10, epsilon=0.5).fit([[0], [1]], [0, 3])
    >>> model.predict([[0], [1]])
    array([0.5, 2.5])
    """

    def __init__(
        self,
        *,
        C: float = 1.0,
        epsilon: float = 0.1,
        kernel: Any = "rbf",
        degree: int = 3,
        gamma: float | str = "scale",
        coef0: float = 0.0,
        shrinking: bool = True,
        tol: float = 1e-3,
        cache_size: float = 200,
        max_iter: int = -1,
        solver: str = "auto",
        verbose: bool = False,
    ) -> None:
        self.C = C
        self.epsilon = epsilon
        self.kernel = kernel
        self.degree = degree
        self.gamma = gamma
        self.coef0 = coef0
        self.shrinking = shrinking
        self.tol = tol
        self.cache_size = cache_size
        self.max_iter = max_iter
        self.solver = solver
        self.verbose = verbose

    def fit(
        self, X: Matrix, y: ArrayLike, sample_weight: ArrayLike | None = None
    ) -> Self:
        """Learn from the rows of X and their targets y. Weights multiply C."""
        X = self._check_kernel_and_points(X)
        check_finite_price(self.C)
        weights = check_weights(sample_weight, X.shape[0])
        targets = check_targets(y, X.shape[0])

        rows = np.flatnonzero(weights)
        with progress_of(self) as progress:
            engine = self._engine(progress.report)
            points, t, C = engine.part(X, rows), targets[rows], self.C * weights[rows]
            fitted = engine.fit(machine.regressor, points, t, C, self.epsilon)

        self._keep(X, rows, fitted)
        warn_if_unproven(self)
        return self

    def predict(self, X: Matrix) -> Array:
        """f(x) for each row."""
        return self._scores(self._points(X))[:, 0]
