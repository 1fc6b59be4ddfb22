"""A fitted machine seen point by point: each point's α, slack and f(x)."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from svmlib import engine
from svmlib._arrays import EPS, Array
from svmlib.datasets import Dataset
from svmlib.kernels import Kernel
from svmlib.machine import Machine
from svmlib.multiclass import Committee


@dataclass
class View:
    """Of one two-class machine, regressor or one-class machine."""

    name: str
    rows: Array  # a mask of the points that took part
    alpha: Array  # NaN if the solver has none
    ceiling: Array
    value: Array  # the quantity named by `value_name`
    value_name: str
    slack: Array
    is_flat: bool  # w = 0, as nearly as the solver can tell
    w_squared: float = np.nan


def of_committee(
    committee: Committee,
    data: Dataset,
    kernel: Kernel,
    arguments: dict[str, Any],
    weights: Array,
) -> list[View]:
    (X, y), views = data, []
    for task, machine in zip(committee.tasks, committee.machines):
        rows, alpha = np.zeros(len(y), dtype=bool), np.zeros(len(y))
        rows[task.rows], alpha[task.rows] = True, machine.alpha
        positive, negative = (y[task.rows[task.signs == s][0]] for s in (1, -1))
        rival = "the rest" if task.labels.dtype == bool else data.classes[negative]
        name = f"{data.classes[positive]} against {rival}"
        signs, f = np.where(y == positive, 1, -1), machine(X)
        if kernel.name == "linear":
            w_squared = np.sum(engine.weights(machine) ** 2)
        else:
            w_squared = (alpha * signs) @ (f - machine.b)
        C = getattr(machine, "C", None) or arguments["C"]  # ν finds its own
        terms = alpha.sum() * _extent(kernel, X[rows])
        view = View(
            name if len(committee.tasks) > 1 else "",
            rows,
            alpha,
            ceiling=weights
            * (np.inf if arguments.get("loss") == "squared_hinge" else C),
            value=signs * f,
            value_name="y·f(x)",
            slack=np.maximum(0, 1 - signs * f) * rows,
            is_flat=_cancels(_spread(f[rows]), terms),
            w_squared=w_squared,
        )
        views.append(view)
    return views


def of_regressor(
    machine: Machine, points: Array, kernel: Kernel, arguments: dict[str, Any]
) -> View:
    x, t = points[:, :1], points[:, 1]
    f, alpha = machine(x), np.zeros(len(t))
    alpha[machine.support] = np.abs(machine.coef)
    slack = np.maximum(0, np.abs(t - f) - arguments["epsilon"])
    flat = _cancels(_spread(f), alpha.sum() * _extent(kernel, x), np.ptp(t))
    everyone, ceiling = np.full(len(t), True), np.full(len(t), arguments["C"])
    return View("", everyone, alpha, ceiling, t - f, "t − f(x)", slack, flat)


def of_one_class(machine: Machine, X: Array, kernel: Kernel) -> View:
    f, alpha = machine(X), machine.alpha
    # This w is measured from the origin: two points can share an f without it.
    lengths = np.sqrt(np.abs(kernel.diagonal(X)))
    flat = _cancels(np.abs(f - machine.b).max(), alpha @ lengths * lengths.max())
    everyone, ceiling = np.full(len(X), True), np.ones(len(X))
    return View("", everyone, alpha, ceiling, f, "f(x)", np.maximum(0, -f), flat)


def _cancels(spread: float, terms: float, unit: float = 1.0) -> bool:
    """Whether f varies by less than the solver's tolerance, though its terms do not.

    A small C also makes f nearly level, but then the terms αK are small as well.
    """
    return bool(spread <= np.fmin(2e-3 * unit, 1e-4 * terms))


def _spread(f: Array) -> float:
    """How much f varies, beyond rounding."""
    return max(0.0, np.ptp(f) - 10 * EPS * np.abs(f).max())


def _extent(kernel: Kernel, X: Array) -> float:
    """The largest squared distance from the first point, in feature space."""
    lengths = kernel.diagonal(X)
    return np.abs(lengths[0] + lengths - 2 * kernel(X[:1], X)[0]).max()
