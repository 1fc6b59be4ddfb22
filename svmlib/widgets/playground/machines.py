"""A fitted model seen point by point: each point's α, slack and f(x)."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.base import is_classifier

from svmlib._arrays import EPS, Array
from svmlib.datasets import Dataset
from svmlib.kernels import Kernel
from svmlib.models import SVR, LinearSVC


@dataclass
class Machine:
    """One two-class machine, regressor or one-class model."""

    name: str
    rows: Array  # a mask of the points that took part
    alpha: Array  # NaN if the solver has none
    ceiling: Array
    value: Array  # the quantity named by `value_name`
    value_name: str
    slack: Array
    is_flat: bool  # w = 0, as nearly as the solver can tell
    w_squared: float = np.nan


def machines_of(model: Any, data: Dataset) -> list[Machine]:
    if is_classifier(model):
        return [_classifier(model, machine, data) for machine in model.estimators_]
    n = len(data.y)
    alpha = np.zeros(n)
    alpha[model.support_] = np.abs(model.dual_coef_[0])
    if isinstance(model, SVR):
        x, t = data.X[:, :1], data.X[:, 1]
        f = model.predict(x)
        value, name, ceiling = t - f, "t − f(x)", model.C
        slack = np.abs(value) - model.epsilon
        flat = _cancels(_spread(f), alpha.sum() * _extent(model, x), np.ptp(t))
    else:
        value, name, ceiling = model.decision_function(data.X), "f(x)", 1.0
        slack = -value
        # This w is measured from the origin: two points can share an f without it.
        lengths = np.sqrt(np.abs(model._kernel.diagonal(data.X)))
        terms = alpha @ lengths * lengths.max()
        flat = _cancels(np.abs(model.score_samples(data.X)).max(), terms)
    everyone, slack = np.ones(n, dtype=bool), np.maximum(0, slack)
    return [Machine("", everyone, alpha, np.full(n, ceiling), value, name, slack, flat)]


def _classifier(model: Any, machine: Any, data: Dataset) -> Machine:
    (X, y), (negative, positive) = data, machine.classes_
    if machine.classes_.dtype == bool:  # one against the rest
        positive = model.classes_[model.estimators_.index(machine)]
        rows, rival = np.ones(len(y), dtype=bool), "the rest"
    else:
        rows, rival = np.isin(y, machine.classes_), data.classes[negative]
    signs, f = np.where(y == positive, 1, -1), machine.decision_function(X)
    alpha = machine._alpha if isinstance(machine, LinearSVC) else machine.alpha_
    if hasattr(machine, "coef_"):
        w_squared = machine.coef_[0] @ machine.coef_[0]
    else:
        w_squared = (alpha * signs) @ (f - machine.intercept_[0])
    weights = np.ones(len(y))
    if model.class_weight:
        weights = len(y) / len(model.classes_) / np.bincount(y)[y]
    squared = getattr(machine, "loss", "") == "squared_hinge"
    C = np.inf if squared else getattr(machine, "_equivalent_C", None) or machine.C
    return Machine(
        "" if machine is model else f"{data.classes[positive]} against {rival}",
        rows,
        alpha,
        ceiling=C * weights,
        value=signs * f,
        value_name="y·f(x)",
        slack=np.maximum(0, 1 - signs * f) * rows,
        is_flat=_cancels(_spread(f[rows]), alpha.sum() * _extent(model, X[rows])),
        w_squared=w_squared,
    )


def _cancels(spread: float, terms: float, unit: float = 1.0) -> bool:
    """Whether f varies by less than the solver's tolerance, though its terms do not.

    A small C also makes f nearly level, but then the terms αK are small as well.
    """
    return bool(spread <= np.fmin(2e-3 * unit, 1e-4 * terms))


def _spread(f: Array) -> float:
    """How much f varies, beyond rounding."""
    return max(0.0, np.ptp(f) - 10 * EPS * np.abs(f).max())


def _extent(model: Any, X: Array) -> float:
    """The largest squared distance from the first point, in feature space."""
    kernel = getattr(model, "_kernel", Kernel("linear"))
    lengths = kernel.diagonal(X)
    return np.abs(lengths[0] + lengths - 2 * kernel(X[:1], X)[0]).max()
