"""The explorers of chapter 5."""

from functools import lru_cache

import numpy as np

from svmlib import datasets, theory
from svmlib.datasets import Dataset
from svmlib.datasets.generated import SIGNS
from svmlib.models import SVC
from svmlib.plots.charts import cursor, curves
from svmlib.plots.figure import Figure, Text
from svmlib.plots.plane import Grid, class_dots, field, plane
from svmlib.problem import NotSeparableError
from svmlib.widgets.common import (
    ExplorerInRows,
    course_kernel,
    error,
    model_panel,
    vitals,
)
from svmlib.widgets.controls import log_slider, menu, tick
from svmlib.widgets.explorer import GRID_POINTS, Explorer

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


def shatter() -> Explorer:
    """Choose the labels, and see whether a family of boundaries can produce them."""
    view = Dataset(np.array([[-1.7, -1.0], [1.7, 1.1]]), np.array([-1, 1]))

    @lru_cache
    def count(layout: str, family: str) -> int:
        return theory.count_separable(LAYOUTS[layout], **FAMILIES[family])

    def draw(layout: str, family: str, tell: bool, **ticks: bool) -> Figure:
        X = np.array(LAYOUTS[layout], dtype=float)
        y = np.where(list(ticks.values())[: len(X)], 1, -1)
        data, panel = Dataset(X, y, classes=SIGNS), plane(view, "Separated")
        try:
            model = SVC(C=np.inf, **FAMILIES[family])
            f = model.fit(X, y).decision_function if np.ptp(y) else _constant(y[0])
            grid = Grid(panel, GRID_POINTS)
            panel.marks += field(grid, grid.evaluate(f), margins=False)
        except NotSeparableError:
            panel.title = "No boundary of this family gives these labels"
        panel.marks += class_dots(data, size=14)
        panel.marks += [Text(x + 0.15, str(k + 1)) for k, x in enumerate(X)]
        found, total = count(layout, family), 2 ** len(X)
        readout = {
            "separable labellings": f"{found} of {total}",
            "shattered": "yes" if found == total else "no",
        }
        alt = "A few numbered points, and a boundary for their labels if one exists."
        return Figure([panel], alt, readout if tell else {})

    ticks = {f"point{k}": tick(f"{k} is +1", k == 1) for k in range(1, 8)}
    return ExplorerInRows(
        draw,
        {
            "layout": menu("points", list(LAYOUTS), "4, one inside"),
            "family": menu("family", list(FAMILIES)),
        },
        ticks,
        {"tell": tick("try them all for me")},
        shown_when={
            name: lambda values, k=k: k < len(LAYOUTS[values["layout"]])
            for k, name in enumerate(ticks)
        },
    )


def support_share() -> Explorer:
    """The share of support vectors beside training and test error, over C and γ."""
    train = datasets.moons(100, noise=0.25)
    test = datasets.moons(1000, noise=0.25, seed=1)
    gammas = np.logspace(-2, 3, 11)

    @lru_cache(256)
    def across_gamma(C: float) -> dict[str, list[float]]:
        models = [SVC(C=C, gamma=gamma).fit(*train) for gamma in gammas]
        return {
            "share of support vectors": [
                100 * theory.leave_one_out_bound(m) for m in models
            ],
            "test error": [100 * error(m, test) for m in models],
            "training error": [100 * error(m, train) for m in models],
        }

    def draw(C: float, gamma: float) -> Figure:
        model = SVC(C=C, gamma=gamma).fit(*train)
        (chart,) = curves(
            gammas, across_gamma(C), "γ", "per cent", "x", (-3, 103)
        ).panels
        chart.marks.append(cursor(chart, np.log10(gamma)))
        alt = "A boundary, beside its support-vector share and errors across γ."
        return Figure(
            [model_panel(train, model), chart], alt, vitals(model, train, test)
        )

    return Explorer(
        draw, gamma=log_slider("γ", 1, 0.01, 1000), C=log_slider("C", 10, 0.01, 1000)
    )


def _constant(value: float) -> object:
    return lambda Z: np.full(len(Z), value)
