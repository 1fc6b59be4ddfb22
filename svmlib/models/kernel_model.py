"""What the kernel models share: their arguments, and a fitted machine's attributes."""

from typing import Any

import numpy as np
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from svmlib import _speed, engine
from svmlib._arrays import Array, Matrix, blocks, dense, is_sparse, take
from svmlib._checks import check_choice, check_number, symmetric
from svmlib.engine import Engine
from svmlib.kernels import FORMULAS, Kernel, as_kernel
from svmlib.machine import Machine
from svmlib.models.base import CertifiedModel
from svmlib.models.validation import check_points, forget_fit
from svmlib.solvers import SOLVERS
from svmlib.solvers.progress import Report


class KernelModel(CertifiedModel):
    """The base of `SVC`, `NuSVC`, `SVR` and `OneClassSVM`. Each has its own `fit`."""

    kernel: Any
    degree: int
    gamma: float | str
    coef0: float
    tol: float
    cache_size: float
    max_iter: int
    solver: str

    @property
    def coef_(self) -> Array:
        """w, one row for each machine. Only the linear kernel has it."""
        check_is_fitted(self)
        if self._kernel.name != "linear":
            raise AttributeError(
                'coef_ exists only for kernel="linear". For other kernels w lives in '
                "feature space: use dual_coef_ and support_vectors_."
            )
        return self._w.T

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = self.kernel == "precomputed"
        return tags

    def _check_kernel_and_points(self, X: Any) -> Matrix:
        """Forget any earlier fit, check the shared arguments and fix the kernel."""
        forget_fit(self)
        if not callable(self.kernel):
            check_choice("kernel, if not a function,", self.kernel, FORMULAS)
        if isinstance(self.gamma, str):
            check_choice("gamma, if not a number,", self.gamma, ["scale", "auto"])
        else:
            check_number("gamma", self.gamma, least=0)
        check_number("degree", self.degree, least=0, whole=True)
        check_number("coef0", self.coef0)
        check_number("tol", self.tol, above=0)
        check_number("cache_size", self.cache_size, above=0)
        check_number("max_iter", self.max_iter, least=-1, whole=True)
        check_choice("solver", self.solver, SOLVERS)
        X = check_points(self, X, fitting=True)
        if self.kernel == "precomputed":
            if X.shape[0] != X.shape[1]:
                raise ValueError(
                    'With kernel="precomputed", X must be the square matrix of kernel '
                    f"values between the training points, not of shape {X.shape}."
                )
            X = symmetric(dense(X), "X")
        elif callable(self.kernel):
            as_kernel(self.kernel, X)
        if not isinstance(self.gamma, str):
            self.gamma_ = float(self.gamma)
        else:
            self.gamma_ = _scale_gamma(X) if self.gamma == "scale" else 1 / X.shape[1]
        self._kernel = Kernel(self.kernel, self.gamma_, self.degree, self.coef0)
        return X

    def _engine(self, report: Report) -> Engine:
        settings = self.solver, self.tol, self.max_iter, self.cache_size
        return Engine(self._kernel, *settings, report)

    def _keep(
        self, X: Matrix, rows: Array, machine: Machine, order: Any = slice(None)
    ) -> None:
        """Store a machine of these rows of X, with its support vectors in `order`."""
        self._keep_support(X, rows[machine.support[order]])
        self.dual_coef_ = machine.coef[None, order]
        self._coefficients = self.dual_coef_.T
        if self.kernel == "linear":
            self._w = engine.weights(machine)[:, None]
        self.intercept_ = np.array([machine.b])
        self.certificate_ = machine.certificate

    def _keep_support(self, X: Matrix, support: Array) -> None:
        self.support_ = support
        self.n_support_ = np.array([len(support)])
        precomputed = self.kernel == "precomputed"
        self.support_vectors_ = np.empty((0, 0)) if precomputed else take(X, support)

    def _scores(self, X: Any) -> Array:
        """f(x), with a row for each point and a column for each machine."""
        check_is_fitted(self)
        X = check_points(self, X, fitting=False)
        kernel, coef = self._kernel, self._coefficients
        if kernel.name == "linear":
            return X @ self._w + self.intercept_
        if kernel.name == "precomputed":
            return X[:, self.support_] @ coef + self.intercept_
        sums = _speed.scores(kernel, X, self.support_vectors_, coef, self.n_support_)
        return sums + self.intercept_


def _scale_gamma(X: Matrix) -> float:
    """What `gamma="scale"` means: 1 / (features × variance), or 1 for constant X."""
    if is_sparse(X):
        size, mean = X.shape[0] * X.shape[1], X.mean()
        variance = (((X.data - mean) ** 2).sum() + (size - X.nnz) * mean**2) / size
    else:
        mean = X.sum() / X.size
        parts = ((X[rows] - mean).ravel() for rows in blocks(*X.shape))
        variance = sum(part @ part for part in parts) / X.size
    # For constant X, the computed variance need not be exactly 0.
    if variance <= (1e-9 * mean) ** 2 and X.max() == X.min():
        return 1.0
    return float(1 / (X.shape[1] * variance))
