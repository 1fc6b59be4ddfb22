"""The regression tube (chapter 10) and the one-class region (chapter 11)."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from svmlib._arrays import Array
from svmlib.plots import style
from svmlib.plots.axes import linear_axis, span
from svmlib.plots.figure import Figure
from svmlib.plots.marks import Area, Dots, Line, Panel
from svmlib.plots.plane import GRID_POINTS, Grid, as_dataset, plane, rings, segments


def tube(
    data: Any,
    f: Callable | None = None,
    epsilon: float = 0.0,
    support: ArrayLike | None = None,
    title: str = "",
) -> Figure:
    """Targets against one feature, with a function f and its tube of half-width ε.

    Examples
    --------
    >>> figure = tube(([[0], [1]], [0, 3]), lambda X: 3 * X[:, 0], epsilon=0.5)
    >>> [mark.label for mark in figure.legend()]
    ['tube', 'f(x)', 'slack', 'data']
    """
    X, t = (np.asarray(part, dtype=float) for part in data)
    if X.ndim != 2 or X.shape[1] != 1 or t.shape != (len(X),):
        raise ValueError("A tube needs X with one column, and one target for each row.")
    name = getattr(data, "features", ["x"])[0]
    axes = linear_axis(span(X), name), linear_axis(span(t, 0.15), "target t")
    panel = Panel(*axes, title=title)
    points = np.column_stack([X, t])
    if f is not None:
        draw_tube(panel, points, f, epsilon)
    panel.marks.append(Dots(points, style.BLUE, label="data"))
    if support is not None:
        panel.marks.append(rings(points[np.asarray(support)]))
    fitted = ", with a fitted curve" if f else ""
    return Figure([panel], f"A scatter plot of the target against {name}{fitted}.")


def region(X: ArrayLike, f: Callable, support: ArrayLike | None = None) -> Figure:
    """Points in the plane, and the region f ≥ 0 that a one-class model accepts.

    Examples
    --------
    >>> region([[0, 0], [2, 2]], lambda Z: 1 - (Z**2).sum(axis=1)).legend()[-1].label
    'outlier'
    """
    X = np.asarray(X, dtype=float)
    panel = plane(as_dataset((X, np.zeros(len(X)))), pad=0.15)
    draw_region(panel, X, f)
    if support is not None:
        panel.marks.append(rings(X[np.asarray(support)]))
    return Figure(
        [panel], "A shaded region round most of the points; the rest are crossed."
    )


def draw_tube(panel: Panel, points: Array, f: Callable, epsilon: float) -> None:
    x = np.linspace(*panel.x.limits, 400)
    curve, up = np.column_stack([x, f(x[:, None])]), np.array([0, epsilon])
    fitted = f(points[:, :1])
    edge = np.clip(points[:, 1], fitted - epsilon, fitted + epsilon)
    panel.marks += [
        Area(np.vstack([curve + up, (curve - up)[::-1]]), style.ORANGE, 0.25, "tube"),
        Line(curve, label="f(x)"),
        Line(
            segments(points, np.column_stack([points[:, 0], edge])),
            style.RED,
            1,
            label="slack",
        ),
    ]


def draw_region(
    panel: Panel,
    X: Array,
    model: Any,
    grid_size: int = GRID_POINTS,
    shrink: float = 1.0,
) -> None:
    """`shrink` scales the points and the boundary's width."""
    grid = Grid(panel, grid_size)
    values = grid.evaluate(model)
    inside = getattr(model, "decision_function", model)(X) >= 0
    depth = np.clip(values / (np.abs(values).max() or 1), -1, 1)
    strength = np.where(values >= 0, 0.22 + 0.2 * depth, 0.08 * (1 + depth))
    size = shrink * style.POINT_SIZE
    panel.marks += [
        grid.shade(style.rgb(style.GREEN), strength),
        Line(grid.contour(values, 0), width=1 + shrink, label="boundary"),
        Dots(X[inside], style.BLUE, size=size, label="inlier"),
        Dots(X[~inside], style.RED, "cross", size, label="outlier"),
    ]
