"""The scenes of chapter 4."""

from typing import Any

import numpy as np

from svmlib import datasets
from svmlib._arrays import Array
from svmlib.datasets import Dataset
from svmlib.engine import weights
from svmlib.plots import style
from svmlib.plots.axes import log_axis, number
from svmlib.plots.charts import cursor
from svmlib.plots.diagrams import band
from svmlib.plots.figure import Figure
from svmlib.plots.marks import Dots, Line, Panel
from svmlib.plots.plane import class_dots, plane, rings, segments
from svmlib.problem import NotSeparableError
from svmlib.scenes.common import (
    KERNEL_CONTROLS,
    KERNELS,
    classify,
    course_kernel,
    model_panel,
    vitals,
)
from svmlib.scenes.controls import LogSlider, Menu, Slider, Tick, WholeSlider
from svmlib.scenes.scene import Scene, prepared_by

ZERO = -2.5  # where α = 0 is drawn on a logarithmic axis


@prepared_by(lambda: {"data": datasets.versicolor_virginica()})
def price_of_slack(data: Dataset) -> Scene:
    """C on two overlapping species, with the slacks and the three kinds of point."""

    def draw(C: float, zoom: bool) -> Figure:
        panel = plane(
            data.rows(np.abs(data.X[:, 0] - 4.9) < 1) if zoom else data, pad=0.04
        )
        readout = _draw_soft_margin(panel, data, C)
        alt = "A soft margin between two species, with a stroke for each slack."
        return Figure([panel], alt, readout, height=380)

    return Scene(draw, C=LogSlider("C", 1, 0.001, 1000), zoom=Tick("zoom in", True))


@prepared_by(lambda: {"clean": datasets.blobs(30, noise=0.45, seed=4)})
def one_outlier(clean: Dataset) -> Scene:
    """Walk one point into the other class, under a hard and a soft margin."""

    def draw(position: float, C: float) -> Figure:
        X = np.vstack([clean.X, [position, -0.3]])
        data = Dataset(X, np.append(clean.y, 1), classes=clean.classes)
        hard, soft = plane(clean, "Hard margin"), plane(clean, f"C = {number(C)}")
        readout = {}
        for name, panel, price in (("hard", hard, np.inf), ("soft", soft, C)):
            try:
                width = _draw_soft_margin(panel, data, price)["margin 1/‖w‖"]
            except NotSeparableError:
                width, panel.title = "none", "No hard margin exists"
                panel.marks += class_dots(data)
            panel.marks.append(Dots(X[-1], style.RED, "diamond", 24, True, "outlier"))
            readout[f"{name} margin"] = width
        alt = "A hard and a soft margin, side by side, with one stray point."
        return Figure([hard, soft], alt, readout)

    return Scene(
        draw,
        position=Slider("outlier's x₁", 0.2, -2.4, 2, 0.02),
        C=LogSlider("C", 0.3, 0.01, 1000),
    )


def _paths() -> dict[str, Any]:
    data, powers = datasets.blobs(16, noise=0.6, seed=6), np.linspace(-2, 2, 161)
    paths = np.array([classify(data, 10**k).alpha for k in powers])
    return {"data": data, "powers": powers, "paths": paths}


@prepared_by(_paths)
def alpha_paths(data: Dataset, powers: Array, paths: Array) -> Scene:
    """Each point's α as C grows to the chosen value, beside the margin there."""

    def height(alpha: np.ndarray) -> np.ndarray:
        return np.log10(np.maximum(alpha, 10**ZERO))

    def draw(C: float) -> Figure:
        left = plane(data)
        readout = _draw_soft_margin(left, data, C)
        right = Panel(log_axis((-2.05, 2.05), "C"), log_axis((-2.6, 0.7), "α"))
        right.y.ticks = [(ZERO, "0"), *right.y.ticks]
        right.marks.append(Line([[-2, -2], [2, 2]], "muted", 6, label="ceiling α = C"))
        alpha = classify(data, C).alpha
        now = np.column_stack([np.full(len(alpha), np.log10(C)), height(alpha)])
        passed = powers < np.log10(C) - 1e-9
        # Two points of opposite classes often share a path, so dashes go on top.
        for i in np.argsort(data.y):
            path = np.column_stack([powers[passed], height(paths[passed, i])])
            positive = int(data.y[i] > 0)
            colour, dash = style.class_look(positive)[0], ("solid", "dashed")[positive]
            right.marks.append(Line(np.vstack([path, now[i]]), colour, 1.5, dash))
        right.marks.append(cursor(right, np.log10(C)))
        right.marks += class_dots(Dataset(now, data.y, classes=data.classes), size=9)
        readout["largest α"] = number(alpha.max())
        alt = "A soft margin, beside the path of each α as C has grown."
        return Figure([left, right], alt, readout)

    return Scene(draw, C=LogSlider("C", 0.3, 0.01, 100))


@prepared_by(
    lambda: {
        "train": datasets.moons(100, noise=0.3),
        "test": datasets.moons(2000, noise=0.3, seed=1),
    }
)
def c_and_gamma(train: Dataset, test: Dataset) -> Scene:
    """C and the kernel's parameter together, with the error on unseen points."""

    def draw(kernel: str, C: float, gamma: float, degree: int) -> Figure:
        model = classify(train, C, course_kernel(kernel, gamma, degree))
        alt = "A soft-margin boundary between two overlapping crescents."
        return Figure([model_panel(train, model)], alt, vitals(model, train, test))

    return Scene(
        draw,
        {
            "kernel": Menu("kernel", KERNELS | {"sigmoid": "sigmoid"}, "rbf"),
            "C": LogSlider("C", 1000, 0.01, 1e4),
        },
        {
            "gamma": LogSlider("γ", 10, 0.01, 100),
            "degree": WholeSlider("degree", 3, 1, 6),
        },
        shown_when=KERNEL_CONTROLS,
    )


def _draw_soft_margin(panel: Panel, data: Dataset, C: float) -> dict[str, str]:
    """Fit a line, draw it with its slacks, and return its readout."""
    X, y = data
    model = classify(data, C)
    w, b, alpha = weights(model), model.b, model.alpha
    slack = np.maximum(0, 1 - y * (X @ w + b))
    capped, free = alpha == C, (alpha > 0) & (alpha < C)
    own_margin = X + np.outer(y * slack, w / (w @ w))
    panel.marks += [
        *band(panel, w, b),
        Line(segments(X[capped], own_margin[capped]), style.RED, 1, label="slack"),
        *class_dots(data),
        rings(X[alpha > 0]),
        Dots(X[free], style.GREEN, "square", 23, True, "0 < α < C"),
    ]
    return {
        "margin 1/‖w‖": number(1 / np.linalg.norm(w)),
        "total slack": f"{slack.sum():.2f}",
        "mistakes": str((slack > 1).sum()),
        "support vectors": f"{(alpha > 0).sum()} of {len(y)}",
        "α = 0": str((alpha == 0).sum()),
        "0 < α < C": str(free.sum()),
        "α = C": str(capped.sum()),
    }
