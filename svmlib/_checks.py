"""Checks on arguments. Each error names the argument and the cure."""

from collections.abc import Callable, Collection
from math import isfinite, isnan
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from svmlib._arrays import Array, LazyMatrix, Matrix, dense, is_sparse


def check_number(
    name: str,
    value: Any,
    *,
    above: float | None = None,
    least: float | None = None,
    most: float | None = None,
    whole: bool = False,
) -> None:
    """Require a number in range, and a finite one unless `most` is infinite."""
    if not (
        isinstance(value, (int, Integral) if whole else (float, int, Real))
        and (isfinite(value) or value == most)
        and (above is None or float(value) > above)
        and (least is None or float(value) >= least)
        and (most is None or float(value) <= most)
    ):
        limits = {"greater than": above, "at least": least, "at most": most}
        wanted = [f"{k} {v:g}" for k, v in limits.items() if v not in (None, np.inf)]
        kind = "whole " if whole else "" if most is not None else "finite "
        rule = f" that is {' and '.join(wanted)}" if wanted else ""
        raise ValueError(f"{name} must be a {kind}number{rule}, not {value!r}.")


def check_choice(name: str, value: Any, choices: Collection[str]) -> None:
    if not (isinstance(value, str) and value in choices):
        raise ValueError(f"{name} must be one of {list(choices)}, not {value!r}.")


def check_flag(name: str, value: Any) -> None:
    if not isinstance(value, bool | np.bool_):
        raise ValueError(f"{name} must be True or False, not {value!r}.")


def as_points(X: Any, name: str = "X") -> Matrix:
    """X as rows of floats, dense or sparse."""
    X = X.tocsr().astype(float, copy=False) if is_sparse(X) else np.asarray(X, float)
    if X.ndim != 2:
        raise ValueError(
            f"{name} must hold one point a row, but has shape {X.shape}. "
            "Write a single point x as [x]."
        )
    return X


def finite_points(X: Any, features: int | None = None) -> Matrix:
    """Points for a machine to learn from or, with its `features`, to score."""
    X = as_points(X)
    if features not in (None, X.shape[1]):
        raise ValueError(
            f"The machine has {features} features, but these points have {X.shape[1]}."
        )
    if not is_sparse(X) and not np.isfinite(X).all():
        row = np.isfinite(X).all(axis=1).argmin()
        raise ValueError(
            f"X has NaN or infinity in row {row}. Drop it or fill the gap."
        )
    return X


def as_pair(X: Any, Z: Any) -> tuple[Matrix, Matrix]:
    """Two sets of points in the same space."""
    X, Z = as_points(X, "X"), as_points(Z, "Z")
    if X.shape[1] != Z.shape[1]:
        raise ValueError(
            f"X has {X.shape[1]} features and Z has {Z.shape[1]}; they must match."
        )
    return X, Z


def as_signs(y: ArrayLike) -> Array:
    y = np.asarray(y, dtype=float)
    if y.ndim != 1 or np.count_nonzero(np.abs(y) != 1):
        raise ValueError(
            "y must be a flat list of signs, each −1 or +1. For labels 0 and 1, pass "
            "2 * y - 1."
        )
    return y


def as_gram(K: Any, n: int) -> Matrix:
    if isinstance(K, LazyMatrix):
        return K
    K = np.asarray(K, dtype=float)
    if K.shape != (n, n):
        raise ValueError(
            f"y has {n} entries, so the Gram matrix K must have shape {(n, n)}, not "
            f"{K.shape}. Give one y for each point, with the points as rows."
        )
    if not np.isfinite(K).all():
        raise ValueError("K must be a finite matrix, but holds NaN or infinity.")
    return K


def symmetric(K: Array, name: str) -> Array:
    """K, rid of any asymmetry that is only rounding."""
    asymmetry = np.abs(K - K.T)
    if asymmetry.max() > 1e-5 * np.abs(K).max():
        i, j = np.unravel_index(asymmetry.argmax(), K.shape)
        raise ValueError(
            f"A kernel is symmetric, but {name} has {K[i, j]:g} in row {i}, column "
            f"{j} and {K[j, i]:g} in row {j}, column {i}. Check the kernel's formula."
        )
    return (K + K.T) / 2 if asymmetry.any() else K


def users_kernel(function: Callable, X: Matrix, Z: Matrix) -> Array:
    """The values of a user's own kernel, once they are seen to have the right shape."""
    rule = (
        "kernel(X, Z) takes two sets of points, one a row, and must return one value "
        f"for each pair of rows: here, shape {(X.shape[0], Z.shape[0])}."
    )
    try:
        K = dense(function(X, Z)).astype(float)
    except (ValueError, TypeError) as error:
        error.add_note(rule)
        raise
    if K.shape != (X.shape[0], Z.shape[0]):
        raise ValueError(f"{rule} It returned shape {K.shape}.")
    return K


def one_each(values: ArrayLike, n: int, name: str) -> Array:
    """n numbers, from as many or from one."""
    if isinstance(values, float) and not isnan(values):
        return np.full(n, values)
    try:
        values = np.array(values, dtype=float)
    except (TypeError, ValueError):
        raise ValueError(
            f"{name} must be a number or numbers, not {values!r:.60}."
        ) from None
    if values.shape not in ((), (n,)) or np.count_nonzero(np.isnan(values)):
        raise ValueError(
            f"{name} must be one number, or {n} of them (one for each point), with no "
            f"NaN; its shape is {values.shape}."
        )
    return values if values.ndim else np.full(n, values)


def finite(K: Array) -> Array:
    """Kernel values, once they are seen to be finite."""
    if not np.isfinite(K).all():
        raise ValueError(
            "The kernel gave NaN or infinite values. Scale X (with StandardScaler, "
            "say), or lower gamma or degree."
        )
    return K
