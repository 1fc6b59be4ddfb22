"""The playground's controls, when each applies, and the model that they describe."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from svmlib.scenes.common import KERNELS
from svmlib.scenes.controls import (
    LogSlider,
    Menu,
    Slider,
    Stepper,
    Tick,
    WholeSlider,
    plain,
)
from svmlib.scenes.playground.board import ERASER
from svmlib.scenes.playground.presets import CLASS_NAMES, OWN_POINTS, PRESETS
from svmlib.scenes.playground.stepping import MOST_STEPS

MODELS = ["SVC", "NuSVC", "LinearSVC", "SVR", "OneClassSVM"]
CLASSIFIERS = MODELS[:3]
# The controls that are a model's argument of the same name.
ARGUMENTS = {
    "kernel",
    "gamma",
    "degree",
    "coef0",
    "C",
    "nu",
    "epsilon",
    "loss",
    "strategy",
    "solver",
}
MOST_ASCENT_STEPS = 20_000  # about a fifth of a second


def make_controls() -> dict[str, Any]:
    """Each shows or hides only those after it, so none moves from under the pointer."""
    return {
        "preset": Menu("data", plain(*PRESETS, OWN_POINTS)),
        "model": Menu("model", plain(*MODELS)),
        "kernel": Menu("kernel", KERNELS | {"sigmoid": "sigmoid"}, "rbf"),
        "loss": Menu("loss", {"hinge": "hinge", "squared hinge": "squared_hinge"}),
        "hard": Tick("hard margin"),
        "balanced": Tick("balanced"),
        "C": LogSlider("C", 3, 1e-3, 1e5),
        "nu": Slider("ν", 0.3, 0.01, 1, 0.01),
        "epsilon": Slider("ε", 0.25, 0, 1.5, 0.01),
        "gamma": LogSlider("γ", 1, 1e-3, 1e3),
        "degree": WholeSlider("degree", 3, 1, 8),
        "coef0": Slider("coef0", 1, -2, 4, 0.1),
        "strategy": Menu(
            "strategy", {"one-against-one": "ovo", "one-against-rest": "ovr"}
        ),
        "solver": Menu(
            "solver",
            plain("auto", "smo", "quadprog", "quadprog_primal", "gradient_ascent"),
        ),
        "linear_solver": Menu("solver", plain("cd", "sgd")),
        "stepping": Tick("step through SMO"),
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
    if isinstance(control, Tick):
        return bool(["false", "true"].index(text.lower()))
    if isinstance(control, Menu):
        choices = list(control.options.values())
        return choices[[choice.lower() for choice in choices].index(text.lower())]
    high = MOST_STEPS if isinstance(control, Stepper) else control.high
    value = int(text) if isinstance(control.value, int) else float(text)
    if not control.low <= value <= high:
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
    chosen = {
        name: float(f"{value:.3g}") if isinstance(value, float) else value
        for name, value in shown.items()
        if name in ARGUMENTS and value != "auto"
    }
    if shown.get("hard"):
        chosen["C"] = np.inf
    if shown.get("balanced"):
        chosen["class_weight"] = "balanced"
    if shown.get("solver") == "gradient_ascent":
        chosen["max_iter"] = MOST_ASCENT_STEPS
    if "linear_solver" in shown:
        chosen |= {"solver": shown["linear_solver"], "random_state": 0}
    if "step" in shown:
        chosen |= {"solver": "smo_steps", "max_iter": shown["step"]}
    return chosen
