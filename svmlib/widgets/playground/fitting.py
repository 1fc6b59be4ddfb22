"""Fits the model that the controls describe, and measures its error."""

import warnings
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from svmlib import models
from svmlib._arrays import Array
from svmlib.datasets import Dataset
from svmlib.widgets.playground import settings
from svmlib.widgets.playground.machines import Machine, machines_of
from svmlib.widgets.playground.stepping import Progress, fit_until

NO_POINTS = "Click to add points."
ONE_CLASS = (
    'A classifier needs a second class: choose one under "click adds". '
    "SVR and OneClassSVM need only one."
)


@dataclass
class Fit:
    """Points, the settings that apply to them, and a model or the reason for none."""

    data: Dataset
    shown: dict[str, Any]
    model: Any = None
    refusal: str = ""
    machines: list[Machine] = field(default_factory=list)
    progress: Progress | None = None  # only when stepping through SMO
    lacks_margin: bool = False  # NuSVC found no ρ > 0 by which to divide f

    @property
    def classifies(self) -> bool:
        return self.shown["model"] in settings.CLASSIFIERS

    @property
    def is_flat(self) -> bool:
        return all(machine.is_flat for machine in self.machines)

    @property
    def has_feature_space(self) -> bool:
        return "kernel" not in self.shown or self.model._kernel.known_psd

    @property
    def alpha(self) -> Array:
        """Each point's largest α in any machine."""
        return np.max([machine.alpha for machine in self.machines], axis=0)


def fit_model(data: Dataset, shown: dict[str, Any]) -> Fit:
    fit = Fit(data, shown)
    if len(np.unique(data.y)) < 1 + fit.classifies:
        return Fit(data, shown, refusal=ONE_CLASS if len(data.y) else NO_POINTS)
    model = getattr(models, shown["model"])(**settings.arguments(shown))
    try:
        # The warnings advise a programmer; `notes` says the same of the controls.
        with warnings.catch_warnings(record=True, action="always") as caught:
            if "step" in shown:
                fit.progress = fit_until(model, _inputs(model, data), shown["step"])
            else:
                model.fit(*_inputs(model, data))
    except ValueError as reason:  # the models' way to refuse these points
        return Fit(data, shown, refusal=str(reason))
    fit.model, fit.machines = model, machines_of(model, data)
    if any("margin has collapsed" in str(warning.message) for warning in caught):
        # NuSVC says this of a thin margin too, which is real if it is proven.
        fit.lacks_margin = not model.certificate_.converged or any(
            machine._equivalent_C == 1 for machine in model.estimators_
        )
    return fit


def error(model: Any, data: Dataset) -> float:
    """The share misclassified or rejected; for regression, the RMSE."""
    X, *y = _inputs(model, data)
    predicted = model.predict(X)
    if isinstance(model, models.SVR):
        return float(np.sqrt(np.mean((predicted - y[0]) ** 2)))
    return float(np.mean(predicted != (y[0] if y else 1)))


def _inputs(model: Any, data: Dataset) -> tuple:
    """What `fit` takes. Regression predicts a point's height from its x₁."""
    if isinstance(model, models.SVR):
        return data.X[:, :1], data.X[:, 1]
    return (data.X,) if isinstance(model, models.OneClassSVM) else (data.X, data.y)
