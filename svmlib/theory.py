"""How much a family of classifiers can learn by heart, and what follows (chapter 5)."""

from itertools import product
from math import comb
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.model_selection import LeaveOneOut, cross_val_predict

from svmlib._arrays import Array
from svmlib._checks import check_number
from svmlib.models import SVC
from svmlib.problem import DualProblem, NotSeparableError
from svmlib.separability import SingularGramError
from svmlib.solvers import solve

__all__ = [
    "count_separable",
    "cover_count",
    "enclosing_radius",
    "labellings",
    "leave_one_out_bound",
    "leave_one_out_error",
    "margin_capacity",
    "separable",
    "vc_bound",
]

MOST_POINTS = 16


def labellings(n: int) -> Array:
    """All 2ⁿ ways to give n points the labels −1 and +1, one a row.

    Examples
    --------
    >>> labellings(2).tolist()
    [[-1, -1], [-1, 1], [1, -1], [1, 1]]
    """
    check_number("The number of points", n, least=1, most=MOST_POINTS, whole=True)
    return np.array(list(product((-1, 1), repeat=n)))


def separable(
    X: ArrayLike, y: ArrayLike, kernel: Any = "linear", **options: Any
) -> bool:
    """Whether some boundary of this kernel gets every label right.

    `options` are `SVC`'s kernel parameters.

    Examples
    --------
    >>> separable([[0], [1], [2]], [1, -1, 1])
    False
    >>> separable([[0], [1], [2]], [1, -1, 1], kernel="poly", degree=2, coef0=1)
    True
    """
    if len(np.unique(y)) == 1:  # b alone does it
        return True
    try:
        # Any violation under 1 leaves every point on its own side.
        SVC(C=np.inf, kernel=kernel, tol=0.5, **options).fit(X, y)
    except NotSeparableError:
        return False
    except SingularGramError:  # a margin exists, though too thin to compute
        pass
    return True


def count_separable(X: ArrayLike, kernel: Any = "linear", **options: Any) -> int:
    """How many labellings of X are separable. If all are, X is shattered.

    Examples
    --------
    >>> count_separable([[0, 0], [1, 0], [0, 1], [1, 1]])
    14
    """
    every = labellings(len(np.asarray(X)))
    half = every[every[:, 0] == 1]  # swapping the classes changes nothing
    return 2 * sum(separable(X, y, kernel, **options) for y in half)


def cover_count(n: int, d: int) -> int:
    """The labellings of n points in general position in d dimensions that a
    hyperplane separates: 2 Σₖ C(n − 1, k) for k = 0 … d (Cover, 1965).

    Examples
    --------
    >>> cover_count(3, 2), cover_count(4, 2)
    (8, 14)
    """
    check_number("n", n, least=1, whole=True)
    check_number("d", d, least=0, whole=True)
    return 2 * sum(comb(n - 1, k) for k in range(d + 1))


def vc_bound(h: ArrayLike, n: ArrayLike, delta: float = 0.05) -> Array:
    """The most by which true error exceeds training error, with chance 1 − δ.

    It is √((h(ln(2n/h) + 1) + ln(4/δ)) / n) for VC dimension h and n points
    (Vapnik, 1995). Over 1 it says nothing, and it is over 1 whenever h ≥ n.

    Examples
    --------
    >>> float(vc_bound(h=3, n=10_000).round(3))
    0.058
    """
    check_number("delta", delta, above=0, most=1)
    h, n = np.asarray(h, dtype=float), np.asarray(n, dtype=float)
    if not ((h > 0).all() and (n > 0).all()):
        raise ValueError("h and n must be positive.")
    h = np.minimum(h, 2 * n)  # past this the formula would wrongly fall again
    return np.sqrt((h * (np.log(2 * n / h) + 1) + np.log(4 / delta)) / n)


def enclosing_radius(K: ArrayLike) -> float:
    """The radius of the smallest ball round the points whose Gram matrix is K.

    R² is the maximum of Σαᵢ Kᵢᵢ − αᵀKα over α ≥ 0 with Σα = 1: the usual problem.

    Examples
    --------
    >>> enclosing_radius([[0, 0], [0, 16]])  # the points 0 and 4
    2.0
    """
    K = np.atleast_2d(np.asarray(K, dtype=float))
    problem = DualProblem(2 * K, np.ones(len(K)), C=1, p=-K.diagonal(), delta=1)
    alpha = solve(problem, tol=1e-6).alpha
    return float(np.sqrt(max(0, alpha @ K.diagonal() - alpha @ K @ alpha)))


def margin_capacity(model: SVC, X: ArrayLike) -> float:
    """R²‖w‖² for a two-class model and its training points.

    Examples
    --------
    >>> X = [[0], [2], [4]]
    >>> margin_capacity(SVC(kernel="linear").fit(X, [0, 1, 1]), X)
    4.0
    """
    if len(model.estimators_) > 1:
        raise ValueError("model must have two classes: pass one of its estimators_.")
    X = np.asarray(X, dtype=float)
    if len(X) != len(model.alpha_):
        raise ValueError("X must be the points on which the model was trained.")
    K = X if model.kernel == "precomputed" else model._kernel(X, X)
    coef = model.dual_coef_[0]
    w_squared = coef @ K[np.ix_(model.support_, model.support_)] @ coef
    return float(enclosing_radius(K) ** 2 * w_squared)


def leave_one_out_bound(model: SVC) -> float:
    """The share of training points that are support vectors.

    Examples
    --------
    >>> model = SVC(kernel="linear").fit([[0], [1], [3], [4]], [0, 0, 1, 1])
    >>> leave_one_out_bound(model)
    0.5
    """
    n_rows = len(model.estimators_[0].alpha_)
    return len(model.support_) / n_rows


def leave_one_out_error(model: SVC, X: ArrayLike, y: ArrayLike) -> float:
    """The share of points that the model gets wrong when trained on all the others.

    Examples
    --------
    >>> leave_one_out_error(SVC(kernel="linear"), [[0], [1], [3], [4]], [0, 0, 1, 1])
    0.0
    """
    return float(np.mean(cross_val_predict(model, X, y, cv=LeaveOneOut()) != y))
