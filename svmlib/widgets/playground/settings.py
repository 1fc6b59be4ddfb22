"""The playground's controls, when each applies, and the model that they describe."""

from collections.abc import Callable, Mapping
from typing import Any

import ipywidgets as ipw
import numpy as np

from svmlib import models
from svmlib.widgets.controls import (
    KERNELS,
    Stepper,
    log_slider,
    menu,
    slider,
    tick,
    whole_slider,
)
from svmlib.widgets.playground.board import ERASER
from svmlib.widgets.playground.presets import CLASS_NAMES, OWN_POINTS, PRESETS
from svmlib.widgets.playground.stepping import MOST_STEPS

MODELS = ["SVC", "NuSVC", "LinearSVC", "SVR", "OneClassSVM"]
CLASSIFIERS = MODELS[:3]
MOST_ASCENT_STEPS = 20_000  # about a fifth of a second


def make_controls() -> dict[str, Any]:
    """Each shows or hides only those after it, so none moves from under the pointer."""
    return {
        "preset": menu("data", [*PRESETS, OWN_POINTS]),
        "model": menu("model", MODELS),
        "kernel": menu("kernel", KERNELS | {"sigmoid": "sigmoid"}, "rbf"),
        "loss": menu("loss", {"hinge": "hinge", "squared hinge": "squared_hinge"}),
        "hard": tick("hard margin"),
        "balanced": tick("balanced"),
        "C": log_slider("C", 3, 1e-3, 1e5),
        "nu": slider("ν", 0.3, 0.01, 1, 0.01),
        "epsilon": slider("ε", 0.25, 0, 1.5, 0.01),
        "gamma": log_slider("γ", 1, 1e-3, 1e3),
        "degree": whole_slider("degree", 3, 1, 8),
        "coef0": slider("coef0", 1, -2, 4, 0.1),
        "strategy": menu(
            "strategy", {"one-against-one": "ovo", "one-against-rest": "ovr"}
        ),
        "solver": menu(
            "solver", ["auto", "smo", "quadprog", "quadprog_primal", "gradient_ascent"]
        ),
        "linear_solver": menu("solver", ["cd", "sgd"]),
        "stepping": tick("step through SMO"),
        "step": Stepper("step", 0, 100, 250),
    }


def brushes(classes: Mapping[int, str]) -> dict[str, int]:
    """What a click can do: add a point of one of these classes, or erase."""
    labels = {
        plain if classes[k] == plain else f"{plain} ({classes[k]})": k
        for k, plain in CLASS_NAMES.items()
    }
    return labels | {"erase": ERASER}


def parse(control: Any, text: str) -> Any:
    """The value that the text stands for, or a `ValueError` if the control has none."""
    if isinstance(control, ipw.Checkbox):
        return bool(["false", "true"].index(text.lower()))
    if isinstance(control, ipw.Dropdown):
        choices = [c[1] if isinstance(c, tuple) else c for c in control.options]
        return choices[[choice.lower() for choice in choices].index(text.lower())]
    low, high = control.min, MOST_STEPS if isinstance(control, Stepper) else control.max
    if isinstance(control, ipw.FloatLogSlider):
        low, high = 10**low, 10**high
    value = int(text) if isinstance(control.value, int) else float(text)
    if not low <= value <= high:
        raise ValueError(f"{text} is out of range")
    return value


def when_shown(n_classes: Callable[[], int]) -> dict[str, Callable[[dict], bool]]:
    def kernel(v: dict) -> str | None:
        return None if v["model"] == "LinearSVC" else v["kernel"]

    def can_step(v: dict) -> bool:
        return bool(kernel(v)) and v["solver"] in ("auto", "smo")

    return {
        "kernel": lambda v: bool(kernel(v)),
        "loss": lambda v: not kernel(v),
        "C": lambda v: (
            not v["hard"] if v["model"] == "SVC" else v["model"] in ("LinearSVC", "SVR")
        ),
        "nu": lambda v: v["model"] in ("NuSVC", "OneClassSVM"),
        "epsilon": lambda v: v["model"] == "SVR",
        "gamma": lambda v: kernel(v) in ("rbf", "poly", "sigmoid"),
        "degree": lambda v: kernel(v) == "poly",
        "coef0": lambda v: kernel(v) in ("poly", "sigmoid"),
        "strategy": lambda v: v["model"] in CLASSIFIERS and n_classes() > 2,
        "solver": lambda v: bool(kernel(v)),
        "linear_solver": lambda v: not kernel(v),
        "hard": lambda v: v["model"] == "SVC",
        "balanced": lambda v: v["model"] in CLASSIFIERS,
        "stepping": can_step,
        "step": lambda v: can_step(v) and v["stepping"],
    }


def arguments(shown: dict[str, Any]) -> dict[str, Any]:
    """The model's arguments, from the values of the controls that apply."""
    accepted = getattr(models, shown["model"])._get_param_names()
    chosen = {
        name: float(f"{value:.3g}") if isinstance(value, float) else value
        for name, value in shown.items()
        if name in accepted and value != "auto"
    }
    if shown.get("hard"):
        chosen["C"] = np.inf
    if shown.get("balanced"):
        chosen["class_weight"] = "balanced"
    if shown.get("solver") == "gradient_ascent":
        chosen["max_iter"] = MOST_ASCENT_STEPS
    if "linear_solver" in shown:
        chosen |= {"solver": shown["linear_solver"], "random_state": 0}
    return chosen
