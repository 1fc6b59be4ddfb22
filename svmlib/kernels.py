"""Kernels and their feature maps (chapter 3). Read this first, then `problem`.

A kernel is an inner product in a feature space: K(x, z) = φ(x)ᵀφ(z). Each function here
takes two sets of points, one a row, and returns the matrix of K over every pair.

Any such function of your own is a kernel for every machine and model. It is called with
X and Z alone, so fix its parameters first: `kernel=lambda X, Z: rbf(X, Z, gamma=3)`.
Or give it a name in `FORMULAS`, where it can use a model's gamma, degree and coef0.
"""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import combinations_with_replacement
from math import factorial, prod
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from svmlib._arrays import Array, Matrix, dense, squared_distances, squared_norms
from svmlib._checks import (
    as_pair,
    as_points,
    check_choice,
    finite,
    symmetric,
    users_kernel,
)

__all__ = [
    "linear",
    "polynomial",
    "polynomial_features",
    "rbf",
    "rbf_features",
    "sigmoid",
]

KernelFunction: TypeAlias = Callable[[Matrix, Matrix], Matrix]


def linear(X: Matrix, Z: Matrix) -> Array:
    """K(x, z) = xᵀz.

    Examples
    --------
    >>> linear([[1, 2]], [[3, 4], [0, 1]])
    array([[11.,  2.]])
    """
    X, Z = as_pair(X, Z)
    return dense(X @ Z.T)


def polynomial(
    X: Matrix, Z: Matrix, degree: int = 3, gamma: float = 1.0, coef0: float = 1.0
) -> Array:
    """K(x, z) = (γ xᵀz + coef0)^degree.

    `coef0` is 1 here, as in the course. In the models it is 0, as in scikit-learn.

    Examples
    --------
    >>> polynomial([[1, 2]], [[3, 4]], degree=2)
    array([[144.]])
    """
    return (gamma * linear(X, Z) + coef0) ** degree


def rbf(X: Matrix, Z: Matrix, gamma: float = 1.0) -> Array:
    """K(x, z) = exp(−γ‖x − z‖²).

    Examples
    --------
    >>> rbf([[0, 0]], [[0, 0], [1, 0]]).round(3)
    array([[1.   , 0.368]])
    """
    X, Z = as_pair(X, Z)
    return np.exp(-gamma * squared_distances(X, Z))


def sigmoid(X: Matrix, Z: Matrix, gamma: float = 1.0, coef0: float = 1.0) -> Array:
    """tanh(γ xᵀz + coef0), which in general is not a kernel at all.

    Examples
    --------
    >>> sigmoid([[0, 0]], [[3, 4]]).round(3)
    array([[0.762]])
    """
    return np.tanh(gamma * linear(X, Z) + coef0)


# What each name means. k is the `Kernel` that holds the parameters.
FORMULAS = {
    "linear": lambda X, Z, k: linear(X, Z),
    "poly": lambda X, Z, k: polynomial(X, Z, k.degree, k.gamma, k.coef0),
    "rbf": lambda X, Z, k: rbf(X, Z, k.gamma),
    "sigmoid": lambda X, Z, k: sigmoid(X, Z, k.gamma, k.coef0),
    "precomputed": lambda X, Z, k: X,  # the rows of X are already the values
}


@dataclass(frozen=True)
class Kernel:
    """A kernel, by its name or as a function, with its parameters fixed."""

    name: str | KernelFunction
    gamma: float = 1.0
    degree: int = 3
    coef0: float = 0.0

    def __call__(self, X: Matrix, Z: Matrix) -> Array:
        if callable(self.name):
            return finite(users_kernel(self.name, X, Z))
        check_choice("kernel", self.name, FORMULAS)
        with np.errstate(over="ignore", invalid="ignore"):  # `finite` explains these
            return finite(FORMULAS[self.name](X, Z, self))

    def diagonal(self, X: Matrix) -> Array:
        """K(x, x) for each row, without the rest of the matrix."""
        if self.name == "rbf":
            return np.ones(X.shape[0])
        if self.name in ("linear", "poly", "sigmoid"):  # they see only xᵀx = ‖x‖² · 1
            return self(squared_norms(X)[:, None], np.ones((1, 1)))[:, 0]
        parts = (X[start : start + 256] for start in range(0, X.shape[0], 256))
        return np.concatenate([self(part, part).diagonal() for part in parts])

    @property
    def known_psd(self) -> bool:
        """Whether a theorem makes every Gram matrix positive semi-definite."""
        if self.name == "poly":
            return self.coef0 >= 0
        return self.name in ("linear", "rbf")


def as_kernel(kernel: Kernel | KernelFunction | str, X: Matrix) -> Kernel:
    """A bare function or name as a `Kernel`, after a trial on a few points."""
    if isinstance(kernel, Kernel):
        return kernel
    symmetric(Kernel(kernel)(X[:50], X[:50]), "kernel(X, X)")
    return Kernel(kernel)


def is_psd(K: Matrix, most_rows: int = 1000) -> bool | None:
    """Mercer's test: whether K has no negative eigenvalue.

    Eigenvalues cost N³, so a large K is only sampled, and passing then gives None.
    """
    n = K.shape[0]
    sample = np.linspace(0, n - 1, min(n, most_rows)).astype(int)
    eigenvalues = np.linalg.eigvalsh(K[np.ix_(sample, sample)])
    allowance = 1e-7 * np.abs(eigenvalues).max()  # K may have been computed in float32
    if eigenvalues[0] < -allowance:
        return False
    return True if n <= most_rows else None


# A fit never needs φ itself. These two show that it exists.


def polynomial_features(
    X: ArrayLike, degree: int = 3, gamma: float = 1.0, coef0: float = 1.0
) -> Array:
    """The feature map of `polynomial`: C(d + degree, degree) weighted monomials.

    Examples
    --------
    >>> phi = polynomial_features([[1, 2], [3, 4]], degree=2)
    >>> phi.shape, float((phi[0] @ phi[1]).round(9))
    ((2, 6), 144.0)
    """
    if coef0 < 0 or gamma < 0:
        raise ValueError("A real feature map exists only for coef0 ≥ 0 and gamma ≥ 0.")
    X = dense(as_points(X))
    padded = np.column_stack([np.full(len(X), np.sqrt(coef0)), np.sqrt(gamma) * X])
    columns = []
    for factors in combinations_with_replacement(range(padded.shape[1]), degree):
        repeats = prod(factorial(factors.count(k)) for k in set(factors))
        orderings = factorial(degree) / repeats
        columns.append(np.sqrt(orderings) * padded[:, list(factors)].prod(axis=1))
    return np.column_stack(columns)


def rbf_features(x: ArrayLike, gamma: float = 1.0, terms: int = 10) -> Array:
    """The first features of `rbf` for scalars: √((2γ)ᵏ/k!) · exp(−γx²) · xᵏ.

    Examples
    --------
    >>> phi = rbf_features([0.0, 1.0])
    >>> float((phi[0] @ phi[1]).round(3))
    0.368
    """
    x = np.asarray(x, dtype=float)
    if x.ndim != 1:
        raise ValueError(f"x must be a flat list of numbers, not of shape {x.shape}.")
    columns = [np.exp(-gamma * x**2)]
    for k in range(1, terms):
        columns.append(columns[-1] * x * np.sqrt(2 * gamma / k))
    return np.column_stack(columns)
