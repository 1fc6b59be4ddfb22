"""Checks on arguments. Each error names the argument and the cure."""

from collections.abc import Collection
from math import isfinite, isnan
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from svmlib._arrays import Array, LazyMatrix, Matrix, is_sparse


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


def as_points(X: Any, name: str = "X") -> Matrix:
    """X as rows of floats, dense or sparse."""
    X = X.tocsr().astype(float, copy=False) if is_sparse(X) else np.asarray(X, float)
    if X.ndim != 2:
        raise ValueError(
            f"{name} must hold one point a row, but has shape {X.shape}. "
            "Write a single point x as [x]."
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
        raise ValueError("y must be a flat list of signs, each −1 or +1.")
    return y


def as_gram(K: Any, n: int) -> Matrix:
    if isinstance(K, LazyMatrix):
        return K
    K = np.asarray(K, dtype=float)
    if K.shape != (n, n) or not np.isfinite(K).all():
        raise ValueError(
            f"K must be a finite matrix of shape {(n, n)}, with a row and a column "
            f"for each entry of y; its shape is {K.shape}."
        )
    return K


def one_each(values: ArrayLike, n: int, name: str) -> Array:
    """n numbers, from as many or from one."""
    if isinstance(values, float) and not isnan(values):
        return np.full(n, values)
    values = np.array(values, dtype=float)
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
