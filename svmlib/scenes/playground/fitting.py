"""Fits the model that the controls describe, and measures its error."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from svmlib import machine, multiclass, nu
from svmlib._arrays import Array
from svmlib.certificate import Certificate
from svmlib.datasets import Dataset
from svmlib.engine import Engine
from svmlib.kernels import Kernel, linear
from svmlib.linear_problem import LinearProblem
from svmlib.machine import Machine
from svmlib.multiclass import Committee
from svmlib.scenes.common import called
from svmlib.scenes.playground import settings, views
from svmlib.scenes.playground.stepping import Progress, StopAfter
from svmlib.scenes.playground.views import View
from svmlib.solvers import coordinate_descent, sgd

NO_POINTS = "Click to add points."
ONE_CLASS = (
    'A classifier needs a second class: choose one under "click adds". '
    "SVR and OneClassSVM need only one."
)


@dataclass
class Fit:
    """Points, the settings that apply to them, and an f or the reason for none."""

    data: Dataset
    shown: dict[str, Any]
    f: Any = None  # a `Committee` for a classifier, and otherwise a `Machine`
    refusal: str = ""
    views: list[View] = field(default_factory=list)  # one for each machine
    progress: Progress | None = None  # only when stepping through SMO

    @property
    def arguments(self) -> dict[str, Any]:
        """Those of the model with the same f."""
        stopped = {"max_iter": self.progress.step} if self.progress else {}
        return settings.arguments(self.shown) | stopped

    @property
    def inputs(self) -> tuple:
        """What that model's `fit` takes. SVR predicts a point's height from its x₁."""
        X, y = self.data
        if self.shown["model"] == "SVR":
            return X[:, :1], X[:, 1]
        return (X, y) if self.classifies else (X,)

    @property
    def kernel(self) -> Kernel:
        given = settings.arguments(self.shown)
        parameters = {k: given[k] for k in ("gamma", "degree", "coef0") if k in given}
        return Kernel(given.get("kernel", "linear"), **parameters)

    @property
    def classifies(self) -> bool:
        return self.shown["model"] in settings.CLASSIFIERS

    @property
    def machines(self) -> list[Any]:
        return self.f.machines if self.classifies else [self.f]

    @property
    def certificate(self) -> Certificate:
        return multiclass.combine([each.certificate for each in self.machines])

    @property
    def is_flat(self) -> bool:
        return all(view.is_flat for view in self.views)

    @property
    def lacks_margin(self) -> bool:
        """Whether NuSVC found no ρ > 0 by which to divide f."""
        if self.shown["model"] != "NuSVC" or not any(
            m.collapsed for m in self.machines
        ):
            return False
        # A margin that is only thin is real, if it is proven.
        return not self.certificate.converged or any(m.C == 1 for m in self.machines)

    @property
    def lacks_allowance(self) -> bool:
        """One class widens its region by its own error, which here would hide every
        outlier."""
        under_way = self.progress is not None and not self.progress.finished
        return under_way and self.shown["model"] == "OneClassSVM"

    @property
    def alpha(self) -> Array:
        """Each point's largest α in any machine."""
        return np.max([view.alpha for view in self.views], axis=0)

    def error(self, data: Dataset) -> float:
        """The share misclassified or rejected; for regression, the RMSE."""
        X, y = data
        if self.shown["model"] == "SVR":
            return float(np.sqrt(np.mean((self.f(X[:, :1]) - X[:, 1]) ** 2)))
        wrong = called(self.f, X) != y if self.classifies else self.f(X) < 0
        return float(np.mean(wrong))


def fit_model(data: Dataset, shown: dict[str, Any]) -> Fit:
    fit = Fit(data, shown)
    if len(np.unique(data.y)) < 1 + fit.classifies:
        return Fit(data, shown, refusal=ONE_CLASS if len(data.y) else NO_POINTS)
    given, kernel = fit.arguments, fit.kernel
    stop = StopAfter(shown["step"]) if "step" in shown else None
    solver = stop or shown.get("solver", "auto")
    engine = Engine(kernel, solver, max_iter=given.get("max_iter", -1))
    weights = np.ones(len(data.y))
    if shown.get("balanced"):
        weights = len(data.y) / len(np.unique(data.y)) / np.bincount(data.y)[data.y]

    try:
        if fit.classifies:
            fit.f = _committee(data, shown["model"], given, weights, engine)
        elif shown["model"] == "SVR":
            arguments = *fit.inputs, given["C"], given["epsilon"]
            fit.f = engine.fit(machine.regressor, *arguments)
        else:
            fit.f = engine.fit(machine.one_class, data.X, given["nu"])
    except ValueError as reason:  # the way to refuse these points
        return Fit(data, shown, refusal=str(reason))
    except ModuleNotFoundError as missing:
        refusal = f"This solver needs {missing.name}. Choose another solver."
        return Fit(data, shown, refusal=refusal)

    fit.progress = stop.progress(len(data.y)) if stop else None
    if fit.lacks_allowance:
        fit.f = replace(fit.f, b=fit.f.b - fit.f.certificate.kkt_violation)
    if fit.classifies:
        fit.views = views.of_committee(fit.f, data, kernel, given, weights)
    elif shown["model"] == "SVR":
        fit.views = [views.of_regressor(fit.f, data.X, kernel, given)]
    else:
        fit.views = [views.of_one_class(fit.f, data.X, kernel)]
    return fit


def _committee(
    data: Dataset, model: str, given: dict[str, Any], weights: Array, engine: Engine
) -> Committee:
    classes, strategy = np.unique(data.y), given.get("strategy", "ovo")
    tasks = multiclass.Tasks(data.y, classes, strategy)
    if model == "NuSVC":
        nu.require_feasible(given["nu"], tasks, weights)

    def fit_task(task: multiclass.Task) -> Machine:
        X, y, factors = data.X[task.rows], task.signs, weights[task.rows]
        if model == "SVC":
            return engine.classifier(X, y, given["C"] * factors, task.rows)
        if model == "NuSVC":
            return engine.fit(nu.classifier, X, y, given["nu"], factors)
        return _linear(X, y, given["C"] * factors, given)

    return Committee(classes, strategy, tasks, [fit_task(task) for task in tasks])


def _linear(X: Array, y: Array, C: Array, given: dict[str, Any]) -> Machine:
    """`LinearSVC` with its defaults, as a machine whose one point is w."""
    padded = np.column_stack([X, np.ones(len(X))])
    problem = LinearProblem(padded, y, C, given["loss"] == "squared_hinge")
    solve = sgd.solve if given["solver"] == "sgd" else coordinate_descent.solve
    w, alpha, proof, _ = solve(problem, 1e-4, 1000, np.random.RandomState(0))
    support = np.flatnonzero(alpha > 0)
    return Machine(linear, support, w[None, :-1], np.ones(1), w[-1], alpha, proof)
