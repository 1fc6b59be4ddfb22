"""The drawings that go with the derivations."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from svmlib._arrays import Array
from svmlib.datasets import Dataset
from svmlib.datasets.generated import SIGNS
from svmlib.plots import style
from svmlib.plots.figure import Figure
from svmlib.plots.marks import Area, Axis, Dots, Line, Mark, Panel, Text
from svmlib.plots.plane import (
    arrows,
    as_dataset,
    class_dots,
    draw_model,
    plane,
    rings,
    segments,
    straight,
)


def distance_diagram() -> Figure:
    """A point, its foot on a line, and the normal w (chapter 1).

    Examples
    --------
    >>> len(distance_diagram().panels)
    1
    """
    panel = Panel(Axis((0, 7)), Axis((0, 3.6)), equal=True, frame=False)
    normal, along = np.array([0.5, 0.866]), np.array([0.866, -0.5])
    foot, base = np.array([3.9, 1.0]), np.array([3.9, 1.0]) - 2.2 * along
    x, corner = foot + 2.3 * normal, foot + 0.22 * (normal + along)
    panel.marks += [
        Line(straight(panel, normal, -normal @ foot)),
        Line([foot + 0.22 * normal, corner, foot + 0.22 * along], "muted", 1),
        Line([foot, x], style.RED, dash="dashed"),
        Line(arrows(base, base + 1.2 * normal, 0.2), style.BLUE),
        Dots([x, foot], size=9),
        Text(x + [0.25, 0.05], "x", size=16),
        Text(foot + [-0.2, -0.25], "x₀", size=16),
        Text((x + foot) / 2 + [0.25, -0.1], "r", style.RED, size=16),
        Text(base + 1.4 * normal, "w", style.BLUE, size=16),
        Text((0.75, 2.55), "f = 0", size=15),
        Text((6.0, 1.5), "f > 0", "muted", size=15),
        Text((1.7, 0.8), "f < 0", "muted", size=15),
    ]
    alt = "A point x lies a distance r from its foot x₀ on a line, in the direction w."
    return Figure([panel], alt, height=250)


def forces(data: Any, w: ArrayLike, b: float, alpha: ArrayLike) -> Figure:
    """Each support vector pushing on the margin with strength αᵢ (chapter 2).

    Examples
    --------
    >>> figure = forces(([[0, 0], [2, 0]], [-1, 1]), [1, 0], -1, [0.5, 0.5])
    >>> figure.legend()[-1].label
    'share of the force'
    """
    data = as_dataset(data)
    panel = plane(data)
    draw_forces(panel, data, np.asarray(w, float), b, np.asarray(alpha, float))
    alt = "Arrows from the support vectors push on the margin."
    return Figure([panel], alt, height=300)


def hulls(data: Any, closest: ArrayLike, w: ArrayLike, b: float) -> Figure:
    """The classes' convex hulls and the `closest` two points in them (chapter 2).

    Examples
    --------
    >>> from svmlib.datasets import setosa
    >>> len(hulls(setosa(), [[1.9, 0.4], [3, 1.1]], [-1.3, -0.8], 3.8).panels)
    1
    """
    from scipy.spatial import ConvexHull

    data = as_dataset(data)
    panel = plane(data)
    for k, label in enumerate(np.unique(data.y)):
        members = data.X[data.y == label]
        outline = members[ConvexHull(members, qhull_options="QJ").vertices]
        panel.marks.append(Area(outline, style.class_look(k)[0], 0.25))
    panel.marks += [
        Line(straight(panel, w, b), label="boundary"),
        *class_dots(data, size=6),
        Line(closest, style.RED, 3, label="shortest bridge"),
    ]
    return Figure([panel], "The boundary bisects the bridge between two convex hulls.")


def every_labelling(X: ArrayLike, labellings: ArrayLike, models: list) -> Figure:
    """A small panel for each labelling; its model is None if it has none (chapter 5).

    Examples
    --------
    >>> every_labelling([[0, 0], [1, 1]], [[1, 1]], [None]).panels[0].title
    'no line'
    """
    panels = []
    for y, model in zip(np.asarray(labellings), models, strict=True):
        data = as_dataset(Dataset(np.asarray(X, float), y, classes=SIGNS))
        panel = plane(data, "no line" if model is None else "", pad=0.3)
        panel.x, panel.y = Axis(panel.x.limits), Axis(panel.y.limits)
        if model is None:
            panel.marks += class_dots(data, size=10)
        else:
            f = getattr(model, "decision_function", model)
            draw_model(panel, data, f, margins=False, grid_size=2500)
        panels.append(panel)
    found = sum(model is not None for model in models)
    alt = f"{len(panels)} labellings of the same points; a line separates {found}."
    return Figure(panels, alt, columns=8, height=125)


def band(panel: Panel, w: Array, b: float) -> list[Mark]:
    """The line wᵀx + b = 0, and the strip between the margins wᵀx + b = ±1."""
    upper, lower = straight(panel, w, b - 1), straight(panel, w, b + 1)
    if not len(upper):
        return []
    return [
        Area(np.vstack([upper, lower[::-1]]), "muted", 0.18),
        Line(straight(panel, w, b), label="boundary"),
        Line(segments(*np.stack([upper, lower], 1)), "ink", 1, "dashed", "margin"),
    ]


def draw_forces(panel: Panel, data: Dataset, w: Array, b: float, alpha: Array) -> None:
    pushing = alpha > 0
    starts = data.X[pushing]
    panel.marks += [*band(panel, w, b), *class_dots(data), rings(starts)]
    if w.any() and pushing.any():
        norm = np.linalg.norm(w)
        # Arrows share one scale, on which half of Σα reaches most of the way across.
        lengths = 0.85 / norm * alpha[pushing] / (alpha.sum() / 2)
        signs = np.where(data.y[pushing] == np.unique(data.y)[-1], 1, -1)
        ends = starts - np.outer(signs * lengths, w / norm)
        path = arrows(starts, ends, np.ptp(panel.x.limits) / 45)
        panel.marks.append(Line(path, style.RED, 2.5, label="share of the force"))
