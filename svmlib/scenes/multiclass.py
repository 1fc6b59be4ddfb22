"""The scene of chapter 6."""

from dataclasses import replace
from typing import Any

import numpy as np

from svmlib import datasets, multiclass
from svmlib._arrays import Array
from svmlib.datasets import Dataset
from svmlib.multiclass import Committee
from svmlib.plots import style
from svmlib.plots.axes import number
from svmlib.plots.charts import percent
from svmlib.plots.figure import Figure
from svmlib.plots.marks import Area, Dots, Line, Panel
from svmlib.plots.plane import Grid, class_dots, field, plane, rings
from svmlib.scenes.common import (
    GRID_POINTS,
    KERNEL_CONTROLS,
    KERNELS,
    called,
    classify,
    course_kernel,
    grid_size,
    vitals,
)
from svmlib.scenes.controls import LogSlider, Menu, plain
from svmlib.scenes.scene import Scene, prepared_by

DECISION, UNCLEAR = -2, -1
FLAT = 1e-6
# When w = 0 many α are optimal, and rounding decides which of them is ringed.
ARBITRARY = {"support vectors": "not unique"}
VIEWS = {"the decision": DECISION, "where it is unclear": UNCLEAR} | {
    f"machine {k + 1}": k for k in range(3)
}


def _sets() -> dict[str, Any]:
    few = np.array([[2.0, 2], [4, 1], [3, 3], [3, 1]]), np.array([0, 1, 2, 2])
    sets = {
        "iris petals": datasets.iris_petals(),
        "three clouds": datasets.blobs(24, noise=0.7, seed=10, classes=3),
        "four points": Dataset(*few, classes={k: f"class {k}" for k in range(3)}),
    }
    return {"sets": sets}


@prepared_by(_sets)
def many_classes(sets: dict[str, Dataset]) -> Scene:
    """Three classes by either strategy, whole or one machine at a time."""

    def draw(
        name: str, strategy: str, view: int, kernel: str, C: float, gamma: float
    ) -> Figure:
        data, chosen = sets[name], course_kernel(kernel, gamma, degree=2)
        tasks = multiclass.Tasks(data.y, np.arange(3), strategy)
        machines = [classify(_part(data, task), C, chosen) for task in tasks]
        model = Committee(np.arange(3), strategy, tasks, machines)
        panel = plane(data, pad=1.5 if name == "four points" else 0.1)
        grid = Grid(panel, max(2 * GRID_POINTS, grid_size(panel, chosen)))
        if view in (DECISION, UNCLEAR):
            return _committee(panel, grid, data, model, view == UNCLEAR)
        return _one_machine(panel, grid, data, model, view)

    strategies = {"one-against-one": "ovo", "one-against-rest": "ovr"}
    return Scene(
        draw,
        {"strategy": Menu("strategy", strategies), "view": Menu("show", VIEWS)},
        {"name": Menu("data", plain(*sets)), "kernel": Menu("kernel", KERNELS)},
        {"C": LogSlider("C", 10, 0.01, 1000), "gamma": LogSlider("γ", 1, 0.01, 100)},
        shown_when={"gamma": KERNEL_CONTROLS["gamma"]},
    )


def _committee(
    panel: Panel, grid: Grid, data: Dataset, model: Committee, show_unclear: bool
) -> Figure:
    panel.marks += field(grid, grid.evaluate(model), looks=range(3))
    scores = np.column_stack([grid.evaluate(m) for m in model.machines])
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
        panel.marks.append(rings(data.X[model.support], 12))
    share = f"{number(100 * unclear.mean(), 2)} %"  # counted on the lattice, so rough
    readout = {
        "support vectors": f"{len(model.support)} of {len(data.y)}",
        "training error": percent(np.mean(called(model, data.X) != data.y)),
        "unclear share of the picture": share,
    }
    if np.ptp(scores, axis=0).min() < FLAT:
        readout |= ARBITRARY
    alt = "The plane divided among three classes."
    return Figure([panel], alt, readout, height=360)


def _one_machine(
    panel: Panel, grid: Grid, data: Dataset, model: Committee, k: int
) -> Figure:
    """Machine k alone, judged on its own two-class task."""
    machine = model.machines[k]
    task = _part(data, model.tasks[k])
    if model.strategy == "ovo":
        looks = tuple(model.tasks[k].labels)
    else:
        looks = style.CLASS_COLOURS.index(style.GREY), k
    negative, positive = (data.classes.get(look, "the rest") for look in looks)
    panel.title = f"{positive} (+) against {negative} (−)"
    f = grid.evaluate(machine)
    panel.marks += field(grid, f, True, looks)
    for label, dots in enumerate(class_dots(data)):
        assert isinstance(dots, Dots)
        unused = model.strategy == "ovo" and label not in looks
        panel.marks.append(replace(dots, size=3) if unused else dots)
    panel.marks.append(rings(task.X[machine.support], 12))
    readout, note = vitals(machine, task), ""
    if np.ptp(f) < FLAT:
        readout |= ARBITRARY
        note = f"This machine has given up: it scores every point {number(f[0])}."
    alt = f"One machine of the committee: {panel.title}."
    return Figure([panel], alt, readout, note, height=360)


def _part(data: Dataset, task: multiclass.Task) -> Dataset:
    return Dataset(data.X[task.rows], task.signs)


def _unclear(scores: Array, strategy: str) -> Array:
    """Where the votes tie, or where not exactly one class claims the point."""
    if strategy == "ovr":
        return (scores > 0).sum(axis=1) != 1
    votes, _ = multiclass.count_votes(scores, 3)
    return (votes == votes.max(axis=1, keepdims=True)).sum(axis=1) > 1
