"""The one-class SVM: `machine.one_class` as a model (chapter 11)."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import OutlierMixin

from svmlib import machine
from svmlib._arrays import Array, Matrix
from svmlib.models.kernel_model import KernelModel
from svmlib.models.reporting import progress_of, warn_if_unproven
from svmlib.models.validation import check_weights


class OneClassSVM(OutlierMixin, KernelModel):
    """Learns the region where the data lies, and flags points outside it.

    Parameters
    ----------
    nu
        At most this share of the training points are outliers, and at least this
        share are support vectors.
    kernel, degree, gamma, coef0, shrinking, tol, cache_size, max_iter, solver, verbose
        As for `SVC`.

    Attributes
    ----------
    support_, support_vectors_, dual_coef_
        The rows with α > 0; those points; their α, which add up to νN.
    offset_
        ρ, lowered by the fit's own error so that points on the boundary are inliers.
    coef_, intercept_, certificate_
        As for `SVC`.

    Examples
    --------
    >>> OneClassSVM(nu=0.1, gamma=0.1).fit([[0], [1], [2]]).predict([[0], [9]])
    array([ 1, -1])
    """

    def __init__(
        self,
        *,
        nu: float = 0.5,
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
        self.nu = nu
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
        self, X: Matrix, y: None = None, sample_weight: ArrayLike | None = None
    ) -> Self:
        """Learn from the rows of X. y is ignored."""
        X = self._check_kernel_and_points(X)
        weights = check_weights(sample_weight, X.shape[0])

        rows = np.flatnonzero(weights)
        with progress_of(self) as progress:
            engine = self._engine(progress.report)
            points = engine.part(X, rows)
            fitted = engine.fit(machine.one_class, points, self.nu, weights[rows])

        self._keep(X, rows, fitted)
        self.offset_ = -self.intercept_
        warn_if_unproven(self)
        return self

    def decision_function(self, X: Matrix) -> Array:
        """Σ αᵢK(xᵢ, x) − ρ, which is negative for an outlier."""
        return self._scores(self._points(X))[:, 0]

    def score_samples(self, X: Matrix) -> Array:
        """Σ αᵢK(xᵢ, x): the higher, the more ordinary."""
        return self.decision_function(X) + self.offset_

    def predict(self, X: Matrix) -> Array:
        """+1 for an inlier and −1 for an outlier."""
        return np.where(self.decision_function(X) >= 0, 1, -1)
