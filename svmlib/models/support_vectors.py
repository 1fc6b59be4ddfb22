"""How `SVC` and `NuSVC` store their machines, in scikit-learn's attributes."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from svmlib._arrays import Array, Matrix
from svmlib.machine import Machine
from svmlib.multiclass import Task


def keep_machines(
    model: Any,
    X: Matrix,
    labels: Array,
    classes: Array,
    tasks: Sequence[Task],
    machines: Sequence[Machine],
) -> None:
    for member, task, machine in zip(model._members(classes, tasks), tasks, machines):
        positive = machine.coef > 0
        member._keep(X, task.rows, machine, order=positive.argsort(kind="stable"))
        member.n_support_ = np.bincount(positive, minlength=2)
        member.alpha_ = np.zeros(len(labels))
        member.alpha_[task.rows] = machine.alpha
    if len(tasks) > 1:
        _pool(model, X, labels)
        model._gather_members()


def _pool(model: Any, X: Matrix, labels: Array) -> None:
    """Pool the support vectors, so that prediction needs each kernel value once."""
    members = model._machines
    used = np.unique(np.concatenate([member.support_ for member in members]))
    by_class = [used[labels[used] == label] for label in model.classes_]
    model._keep_support(X, np.concatenate(by_class))
    model.n_support_ = np.array([len(part) for part in by_class])
    position = np.zeros(len(labels), dtype=int)
    position[model.support_] = np.arange(len(used))
    model._coefficients = np.zeros((len(used), len(members)))
    for column, member in zip(model._coefficients.T, members):
        column[position[member.support_]] = model._sign * member.dual_coef_[0]
    if model.kernel == "linear":
        model._w = model._sign * np.hstack([member._w for member in members])
