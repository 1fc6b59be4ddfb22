"""What the kernel models share: their arguments, and a fitted machine's attributes."""

from numbers import Number
from typing import Any

import numpy as np
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from svmlib import _speed, engine
from svmlib._arrays import (
    Array,
    Matrix,
    blocks,
    dense,
    in_runs,
    is_sparse,
    sum_of_squares,
    take,
)
from svmlib._checks import check_choice, check_flag, check_number, symmetric
from svmlib.engine import Engine
from svmlib.kernels import FORMULAS, Kernel, as_kernel
from svmlib.machine import Machine
from svmlib.models.base import CertifiedModel
from svmlib.models.validation import check_points, forget_fit
from svmlib.solvers import SOLVERS
from svmlib.solvers.progress import Report


class KernelModel(CertifiedModel):
    """The base of the models that take a kernel. Each has its own `fit`."""

    kernel: Any
    degree: int
    gamma: float | str
    coef0: float
    tol: float
    cache_size: float
    shrinking: bool
    max_iter: int
    solver: str
    _w: Array | None = None  # for the linear kernel, unless it would be too large
    _things: Any = None  # the training set, if it is of strings or graphs, say

    @property
    def coef_(self) -> Array:
        """w, one row for each machine. Only the linear kernel has it."""
        check_is_fitted(self)
        if self._kernel.name != "linear":
            raise AttributeError(
                'coef_ exists only for kernel="linear". For other kernels w lives in '
                "feature space: use dual_coef_ and support_vectors_."
            )
        return self._weights() if self._w is None else self._w.T

    @property
    def fit_status_(self) -> int:
        """0 if the fit converged, and otherwise 1."""
        return int(not self.certificate_.converged)

    @property
    def _gamma(self) -> float:
        return self.gamma_  # other courses read it by scikit-learn's private name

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
        check_flag("shrinking", self.shrinking)
        name, self._things = self.kernel, None
        if callable(name) and _holds_things(X):
            name, self._things, X = "precomputed", X, self.kernel(X, X)
        X = check_points(self, X, fitting=True)
        self.shape_fit_, self._w = X.shape, None
        if name == "precomputed":
            if X.shape[0] != X.shape[1]:
                raise ValueError(
                    'With kernel="precomputed", X must be the square matrix of kernel '
                    f"values between the training points, not of shape {X.shape}."
                )
            X = symmetric(dense(X), "X")
        elif callable(self.kernel):
            as_kernel(self.kernel, X)
        else:
            _require_squares(X.data if is_sparse(X) else X)
        if not isinstance(self.gamma, str):
            self.gamma_ = float(self.gamma)
        else:
            self.gamma_ = _scale_gamma(X) if self.gamma == "scale" else 1 / X.shape[1]
        self._kernel = Kernel(name, self.gamma_, self.degree, self.coef0)
        return X

    def _engine(self, report: Report) -> Engine:
        settings = self.solver, self.tol, self.max_iter, self.cache_size
        return Engine(self._kernel, *settings, report, shrinking=self.shrinking)

    def _keep(self, X: Matrix, rows: Array, machine: Machine) -> None:
        """Store the one machine of these rows of X."""
        self._keep_support(X, rows[machine.support], machine.coef[None])
        if self.kernel == "linear" and not is_sparse(X):
            self._w = engine.weights(machine)[:, None]
        self.intercept_ = np.array([machine.b])
        self.certificate_ = machine.certificate

    def _keep_support(self, X: Matrix, support: Array, coef: Array) -> None:
        self.support_, self.dual_coef_ = support, coef
        self.n_support_ = np.array([len(support)])
        precomputed = self._kernel.name == "precomputed"
        self.support_vectors_ = np.empty((0, 0)) if precomputed else take(X, support)

    def _weights(self) -> Array:
        return self.dual_coef_ @ self.support_vectors_

    def _points(self, X: Any) -> Matrix:
        return super()._points(
            X if self._things is None else self.kernel(X, self._things)
        )

    def _scores(self, points: Matrix) -> Array:
        """f(x), with a row for each point and a column for each machine."""
        sums = self._sums(points) if self._w is None else points @ self._w
        sums += self.intercept_
        return sums

    def _sums(self, points: Matrix) -> Array:
        return self._parts(points, np.array([len(self.support_)]))[0].T

    def _parts(self, points: Matrix, sizes: Array) -> Array:
        """Σ coefᵢ K(xᵢ, x), by run of support vectors, line of coef, and point."""
        coef = self.dual_coef_.T
        if self._kernel.name == "precomputed":
            return in_runs(points[:, self.support_], coef, sizes)
        return _speed.scores(self._kernel, points, self.support_vectors_, coef, sizes)


def _holds_things(X: Any) -> bool:
    """Whether X lists things other than rows of numbers, for a kernel to read."""
    is_list = isinstance(X, list | tuple) or getattr(X, "ndim", 0) == 1
    first = next(iter(X), 0) if is_list else 0
    return not isinstance(first, Number) and np.asarray(first, object).ndim == 0


def _require_squares(values: Array) -> None:
    """Beyond this range, a kernel would see only 0 or infinity."""
    total = sum_of_squares(values)
    if total > 1e300 or (total < 1e-280 and values.any()):
        raise ValueError(
            f"X is too {'large' if total > 1 else 'small'} to square in float64. "
            "Scale X: divide it by its largest value, say."
        )


@np.errstate(all="ignore")  # a kernel of one's own may take any X, and no gamma
def _scale_gamma(X: Matrix) -> float:
    """What `gamma="scale"` means: 1 / (features × variance), or 1 for constant X."""
    if is_sparse(X):
        size = X.shape[0] * X.shape[1]
        mean = X.data.sum() / size
        variance = (((X.data - mean) ** 2).sum() + (size - X.nnz) * mean**2) / size
    else:
        mean = X.sum() / X.size
        parts = (sum_of_squares(X[rows] - mean) for rows in blocks(*X.shape))
        variance = np.sum(list(parts)) / X.size
    # For constant X, the computed variance need not be exactly 0.
    if not variance > (1e-9 * mean) ** 2 and X.max() == X.min():
        return 1.0
    return float(1 / (X.shape[1] * variance))
