"""The explorer of chapter 6."""

from dataclasses import replace

import numpy as np

from svmlib import datasets
from svmlib._arrays import Array
from svmlib.datasets import Dataset
from svmlib.models import SVC
from svmlib.models.multiclass import count_votes
from svmlib.plots import style
from svmlib.plots.axes import number
from svmlib.plots.figure import Area, Dots, Figure, Line, Panel
from svmlib.plots.plane import Grid, class_dots, field, plane, rings
from svmlib.widgets.common import (
    KERNEL_CONTROLS,
    ExplorerInRows,
    course_kernel,
    grid_size,
    vitals,
)
from svmlib.widgets.controls import KERNELS, log_slider, menu
from svmlib.widgets.explorer import GRID_POINTS, Explorer

DECISION, UNCLEAR = -2, -1
VIEWS = {"the decision": DECISION, "where it is unclear": UNCLEAR} | {
    f"machine {k + 1}": k for k in range(3)
}


def many_classes() -> Explorer:
    """Three classes by either strategy, whole or one machine at a time."""
    few = np.array([[2.0, 2], [4, 1], [3, 3], [3, 1]]), np.array([0, 1, 2, 2])
    sets = {
        "iris petals": datasets.iris_petals(),
        "three clouds": datasets.blobs(24, noise=0.7, seed=10, classes=3),
        "four points": Dataset(*few, classes={k: f"class {k}" for k in range(3)}),
    }

    def draw(
        name: str, strategy: str, view: int, kernel: str, C: float, gamma: float
    ) -> Figure:
        data = sets[name]
        options = course_kernel(kernel, gamma, degree=2)
        model = SVC(C=C, strategy=strategy, **options).fit(*data)
        panel = plane(data, pad=1.5 if name == "four points" else 0.1)
        grid = Grid(panel, max(2 * GRID_POINTS, grid_size(panel, model)))
        if view in (DECISION, UNCLEAR):
            return _committee(panel, grid, data, model, view == UNCLEAR)
        return _one_machine(panel, grid, data, model, view)

    strategies = {"one-against-one": "ovo", "one-against-rest": "ovr"}
    return ExplorerInRows(
        draw,
        {"strategy": menu("strategy", strategies), "view": menu("show", VIEWS)},
        {"name": menu("data", list(sets)), "kernel": menu("kernel", KERNELS)},
        {"C": log_slider("C", 10, 0.01, 1000), "gamma": log_slider("γ", 1, 0.01, 100)},
        shown_when={"gamma": KERNEL_CONTROLS["gamma"]},
    )


def _committee(
    panel: Panel, grid: Grid, data: Dataset, model: SVC, show_unclear: bool
) -> Figure:
    panel.marks += field(grid, grid.evaluate(model), looks=range(3))
    scores = np.column_stack([grid.evaluate(m) for m in model.estimators_])
    unclear = _unclear(scores, model.strategy)
    if show_unclear:
        panel.marks.insert(1, grid.shade(style.rgb(style.GREY), 0.75 * unclear))
        lines = np.vstack([grid.contour(f, 0) for f in scores.T])
        panel.marks += [
            Line(lines, "ink", 1, "dotted", "one machine"),
            Area([[0, 0]], style.GREY, 0.75, "needs a tie-break"),  # for the key
        ]
    panel.marks += class_dots(data)
    if not show_unclear:
        panel.marks.append(rings(model.support_vectors_, 12))
    share = f"{number(100 * unclear.mean(), 2)} %"  # counted on the lattice, so rough
    readout = vitals(model, data) | {"unclear share of the picture": share}
    alt = "The plane divided among three classes."
    return Figure([panel], alt, readout, height=360)


def _one_machine(panel: Panel, grid: Grid, data: Dataset, model: SVC, k: int) -> Figure:
    """Machine k alone, judged on its own two-class task."""
    machine = model.estimators_[k]
    if model.strategy == "ovo":
        looks = tuple(machine.classes_)
        task = data.rows(np.isin(data.y, looks))
    else:
        looks = style.CLASS_COLOURS.index(style.GREY), k
        task = Dataset(data.X, data.y == k)
    negative, positive = (data.classes.get(look, "the rest") for look in looks)
    panel.title = f"{positive} (+) against {negative} (−)"
    f = grid.evaluate(machine)
    panel.marks += field(grid, f, True, looks)
    for label, dots in enumerate(class_dots(data)):
        assert isinstance(dots, Dots)
        unused = model.strategy == "ovo" and label not in looks
        panel.marks.append(replace(dots, size=3) if unused else dots)
    panel.marks.append(rings(machine.support_vectors_, 12))
    flat = f"This machine has given up: it scores every point {number(f[0])}."
    note = flat if np.ptp(f) < 1e-6 else ""
    alt = f"One machine of the committee: {panel.title}."
    return Figure([panel], alt, vitals(machine, task), note, height=360)


def _unclear(scores: Array, strategy: str) -> Array:
    """Where the votes tie, or where not exactly one class claims the point."""
    if strategy == "ovr":
        return (scores > 0).sum(axis=1) != 1
    votes, _ = count_votes(scores, 3)
    return (votes == votes.max(axis=1, keepdims=True)).sum(axis=1) > 1
