"""The scenes of chapter 5."""

from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from itertools import product

import numpy as np

from svmlib import datasets
from svmlib.datasets import Dataset
from svmlib.datasets.generated import SIGNS
from svmlib.kernels import Kernel
from svmlib.plots.charts import cursor, curves
from svmlib.plots.figure import Figure
from svmlib.plots.marks import Text
from svmlib.plots.plane import Grid, class_dots, field, plane
from svmlib.problem import NotSeparableError
from svmlib.scenes.common import (
    GRID_POINTS,
    classify,
    course_kernel,
    error,
    model_panel,
    vitals,
)
from svmlib.scenes.controls import LogSlider, Menu, Tick, plain
from svmlib.scenes.scene import Scene, nothing, prepared_by

LAYOUTS: dict[str, list[list[float]]] = {
    "3 in a triangle": [[-1, -0.7], [1, -0.7], [0, 1]],
    "3 in a row": [[-1, 0], [0, 0], [1, 0]],
    "4 in a square": [[-1, -1], [1, -1], [1, 1], [-1, 1]],
    "4, one inside": [[-1, -0.7], [1, -0.7], [0, 1], [0, -0.1]],
    "6 scattered": [[-1, -0.8], [1, -0.6], [0.8, 1], [-0.9, 0.7], [0, 0.2], [0.2, -1]],
    "7 scattered": [
        *[[-1, -0.8], [1, -0.6], [0.8, 1], [-0.9, 0.7], [0, 0.2], [0.2, -1]],
        [-0.3, 1.1],
    ],
}
FAMILIES = {
    "lines": course_kernel("linear"),
    "conics (degree 2)": course_kernel("poly", degree=2),
    "RBF": course_kernel("rbf", gamma=1),
}


@prepared_by(nothing)
def shatter() -> Scene:
    """Choose the labels, and see whether a family of boundaries can produce them."""
    view = Dataset(np.array([[-1.7, -1.0], [1.7, 1.1]]), np.array([-1, 1]))

    def draw(layout: str, family: str, tell: bool, **ticks: bool) -> Figure:
        X = np.array(LAYOUTS[layout], dtype=float)
        y = np.where(list(ticks.values())[: len(X)], 1, -1)
        data, panel = Dataset(X, y, classes=SIGNS), plane(view, "Separated")
        try:
            f = _boundary(data, FAMILIES[family])
            grid = Grid(panel, GRID_POINTS)
            panel.marks += field(grid, grid.evaluate(f), margins=False)
        except NotSeparableError:
            panel.title = "No boundary of this family gives these labels"
        panel.marks += class_dots(data, size=14)
        panel.marks += [Text(x + 0.15, str(k + 1)) for k, x in enumerate(X)]
        found, total = _count_separable(layout, family), 2 ** len(X)
        readout = {
            "separable labellings": f"{found} of {total}",
            "shattered": "yes" if found == total else "no",
        }
        alt = "A few numbered points, and a boundary for their labels if one exists."
        return Figure([panel], alt, readout if tell else {})

    ticks = {f"point{k}": Tick(f"{k} is +1", k == 1) for k in range(1, 8)}
    return Scene(
        draw,
        {
            "layout": Menu("points", plain(*LAYOUTS), "4, one inside"),
            "family": Menu("family", plain(*FAMILIES)),
        },
        ticks,
        {"tell": Tick("try them all for me")},
        shown_when={
            name: lambda values, k=k: k < len(LAYOUTS[values["layout"]])
            for k, name in enumerate(ticks)
        },
    )


@prepared_by(
    lambda: {"train": datasets.moons(100), "test": datasets.moons(1000, seed=1)}
)
def support_share(train: Dataset, test: Dataset) -> Scene:
    """The share of support vectors beside training and test error, over C and γ."""
    gammas = np.logspace(-2, 3, 11)

    @lru_cache(256)
    def across_gamma(C: float) -> dict[str, list[float]]:
        models = [classify(train, C, Kernel("rbf", gamma)) for gamma in gammas]
        return {
            "share of support vectors": [
                100 * len(m.support) / len(train.y) for m in models
            ],
            "test error": [100 * error(m, test) for m in models],
            "training error": [100 * error(m, train) for m in models],
        }

    def draw(C: float, gamma: float) -> Figure:
        model = classify(train, C, Kernel("rbf", gamma))
        (chart,) = curves(
            gammas, across_gamma(C), "γ", "per cent", "x", (-3, 103)
        ).panels
        chart.marks.append(cursor(chart, np.log10(gamma)))
        alt = "A boundary, beside its support-vector share and errors across γ."
        return Figure(
            [model_panel(train, model), chart], alt, vitals(model, train, test)
        )

    return Scene(
        draw, gamma=LogSlider("γ", 1, 0.01, 1000), C=LogSlider("C", 10, 0.01, 1000)
    )


def _boundary(data: Dataset, kernel: Kernel) -> Callable:
    """An f with these signs. It raises `NotSeparableError` if the kernel has none."""
    if np.ptp(data.y) == 0:  # b alone does it
        return lambda Z: np.full(len(Z), data.y[0])
    return classify(data, np.inf, kernel)


@lru_cache
def _count_separable(layout: str, family: str) -> int:
    X, found = np.array(LAYOUTS[layout], dtype=float), 0
    for others in product((-1, 1), repeat=len(X) - 1):
        with suppress(NotSeparableError):
            _boundary(Dataset(X, np.array([1, *others])), FAMILIES[family])
            found += 2  # swapping the classes changes nothing
    return found
