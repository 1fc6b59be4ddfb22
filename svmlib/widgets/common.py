"""What several explorers show: a fitted classifier and its vital numbers."""

from collections.abc import Callable, Mapping
from typing import Any

import ipywidgets as ipw
import numpy as np

from svmlib._arrays import Array
from svmlib.datasets import Dataset
from svmlib.models import SVC
from svmlib.plots import style
from svmlib.plots.axes import number
from svmlib.plots.charts import percent
from svmlib.plots.figure import Dots, Figure, Mark, Panel
from svmlib.plots.plane import draw_model, plane
from svmlib.widgets.explorer import GRID_POINTS, Explorer

KERNEL_CONTROLS = {
    "gamma": lambda values: values["kernel"] in ("rbf", "sigmoid"),
    "degree": lambda values: values["kernel"] == "poly",
}


class ExplorerInRows(Explorer):
    """Controls in set rows, ranged left, so that none moves when another appears."""

    def __init__(
        self,
        draw: Callable[..., Figure],
        *rows: dict[str, Any],
        shown_when: Mapping[str, Callable[[dict[str, Any]], bool]],
    ) -> None:
        self._rows = rows
        controls = {name: control for row in rows for name, control in row.items()}
        super().__init__(draw, shown_when, **controls)

    def _arrange(self) -> list[ipw.Widget]:
        layout = {"flex_flow": "row wrap", "min_height": "32px", "margin": "0 auto"}
        layout |= {"width": "800px", "max_width": "100%"}
        rows = [ipw.Box(list(row.values()), layout=layout) for row in self._rows]
        return [*rows, self.canvas]


def course_kernel(kernel: str, gamma: float = 1.0, degree: int = 3) -> dict[str, Any]:
    """A model's arguments for the course's kernels, such as (1 + xᵀz)^degree."""
    gamma = 1.0 if kernel == "poly" else gamma
    return {"kernel": kernel, "gamma": gamma, "degree": degree, "coef0": 1.0}


def model_panel(data: Dataset, model: Any, title: str = "", **options: Any) -> Panel:
    panel = plane(data, title)
    options.setdefault("grid_size", grid_size(panel, model))
    draw_model(panel, data, model, **options)
    return panel


def grid_size(panel: Panel, model: Any) -> int:
    """Enough points to catch an RBF machine's islands, which are about 1/√γ across."""
    if getattr(model, "kernel", None) != "rbf":
        return GRID_POINTS
    islands = np.ptp(panel.x.limits) * np.ptp(panel.y.limits) * model.gamma_
    return int(np.clip(16 * islands, GRID_POINTS, 5 * GRID_POINTS))


def vector_text(w: Array) -> str:
    return f"({number(w[0])}, {number(w[1])})"


def vitals(model: SVC, train: Dataset, test: Dataset | None = None) -> dict[str, str]:
    readout = {
        "support vectors": f"{len(model.support_)} of {len(train.y)}",
        "training error": percent(error(model, train)),
    }
    return readout | ({"test error": percent(error(model, test))} if test else {})


def error(model: Any, data: Dataset) -> float:
    return float(np.mean(model.predict(data.X) != data.y))


def crosses(X: Array, label: str) -> Mark:
    return Dots(X, style.RED, "cross", 9, label=label)
