"""The playground's picture of a fit."""

import numpy as np

from svmlib._arrays import Array, blocks, squared_norms
from svmlib.datasets import Dataset
from svmlib.engine import weights
from svmlib.plots import style
from svmlib.plots.axes import linear_axis
from svmlib.plots.figure import Figure
from svmlib.plots.marks import Dots, Line, Panel
from svmlib.plots.other_tasks import draw_region, draw_tube
from svmlib.plots.plane import Grid, field, rings, segments
from svmlib.scenes.common import GRID_POINTS
from svmlib.scenes.playground import notes, readout
from svmlib.scenes.playground.fitting import Fit

ALT = (
    "The playground's points and model. Keys: arrows move, Enter adds a point, N and P "
    "pick one, Delete removes it, 1 to 5 choose the class, Z undoes."
)
FINEST_GRID = 120_000  # about a point a pixel
MOST_KERNEL_VALUES = 10_000_000  # for one grid, so that a drag keeps up


def draw(fit: Fit, limits: Array, spare: Dataset | None) -> Figure:
    names = fit.data.features
    x, y = (linear_axis(tuple(ends), name) for ends, name in zip(limits, names))
    panel = Panel(x, y, equal=True)
    if fit.f is None:
        _draw_points(panel, fit)
    else:
        _draw_model(panel, fit)
    has_boundary = any(
        np.isfinite(mark.points).any()
        for mark in panel.marks
        if isinstance(mark, Line) and mark.label == "boundary"
    )
    numbers = {} if fit.f is None else readout.numbers(fit, spare)
    return Figure([panel], ALT, numbers, notes.note(fit, has_boundary), height=360)


def _draw_points(panel: Panel, fit: Fit) -> None:
    data, size = fit.data, _point_size(fit)
    if not fit.classifies:
        panel.marks.append(Dots(data.X, style.BLUE, size=size, label="data"))
    for label in np.unique(data.y) if fit.classifies else ():
        look, name = style.class_look(label - 1), data.classes[label]
        panel.marks.append(Dots(data.X[data.y == label], *look, size, label=name))


def _point_size(fit: Fit) -> float:
    n = len(fit.data.y)
    return 9.0 if n <= 80 else 7.0 if n <= 300 else 5.0


def _draw_model(panel: Panel, fit: Fit) -> None:
    X, alpha = fit.data.X, fit.alpha
    if fit.classifies:
        _draw_classifier(panel, fit)
        _draw_points(panel, fit)
    elif fit.shown["model"] == "SVR":
        draw_tube(panel, X, fit.f, fit.arguments["epsilon"])
        _draw_points(panel, fit)
    else:
        draw_region(panel, X, fit.f, _grid_size(panel, fit))
    if (alpha > 0).any():
        smallest = 4 / 3 * _point_size(fit)
        sizes = smallest * (1 + np.sqrt(alpha[alpha > 0] / alpha.max()))
        ringed = rings(X[alpha > 0], sizes)
        ringed.label = "support vector, sized by α"
        first_dots = [isinstance(mark, Dots) for mark in panel.marks].index(True)
        panel.marks.insert(first_dots, ringed)  # a crowd of rings would hide them
    if fit.progress and fit.progress.pair:
        pair = X[fit.progress.pair]
        panel.marks.append(Dots(pair, style.RED, "diamond", 30, True, "the pair"))


def _draw_classifier(panel: Panel, fit: Fit) -> None:
    grid = Grid(panel, _grid_size(panel, fit))
    f = grid.evaluate(fit.f)
    has_margins = not (fit.is_flat or fit.lacks_margin)
    panel.marks += field(grid, f, has_margins, looks=fit.f.classes - 1)
    if f.ndim == 1 and has_margins:
        strokes = np.vstack([_slack(fit, grid, f, side) for side in (-1, 1)])
        panel.marks.append(Line(strokes, style.RED, 1, label="slack"))


def _grid_size(panel: Panel, fit: Fit) -> int:
    """An RBF bump is about 1/√γ in radius, and needs several points across it."""
    if fit.kernel.name != "rbf":
        return GRID_POINTS
    area = np.ptp(panel.x.limits) * np.ptp(panel.y.limits)
    affordable = MOST_KERNEL_VALUES / max(1, len(fit.f.support))
    wanted = min(25 * fit.kernel.gamma * area, FINEST_GRID, affordable)
    return max(GRID_POINTS, int(wanted))


def _slack(fit: Fit, grid: Grid, f: Array, side: int) -> Array:
    """Strokes from one class's intruders to the nearest place on their own margin."""
    (X, y), slack = fit.data, fit.views[0].slack
    intrudes = (y == fit.f.classes[int(side > 0)]) & (slack > 1e-3)
    starts = X[intrudes]
    if fit.kernel.name == "linear":  # a straight margin is known beyond the picture
        w = weights(fit.machines[0])
        return segments(starts, starts + side * np.outer(slack[intrudes], w) / (w @ w))
    margin = grid.contour(f, side)
    if np.isnan(margin).all():
        return np.empty((0, 2))
    return segments(starts, _nearest_on(margin, starts))


def _nearest_on(path: Array, points: Array) -> Array:
    """For each point, the nearest place on a path."""
    starts, along = path[:-1], np.diff(path, axis=0)
    drawn = (along**2).sum(axis=1) > 0  # false where the pen is lifted
    starts, along = starts[drawn], along[drawn]
    middles, k = starts + along / 2 - starts[0], np.zeros(len(points), dtype=int)
    for some in blocks(len(points), len(middles)):  # ‖x‖² is the same for every middle
        inner = (points[some] - starts[0]) @ middles.T
        k[some] = (squared_norms(middles) - 2 * inner).argmin(axis=1)
    share = ((points - starts[k]) * along[k]).sum(axis=1) / (along[k] ** 2).sum(axis=1)
    return starts[k] + share.clip(0, 1)[:, None] * along[k]
