"""Points, decision functions and margins in the plane.

A boundary between two classes is drawn as a level set of f. That works for every
kernel, and for a vertical line too. Among more, it is where the prediction changes.
"""

from collections.abc import Mapping
from typing import Any

import contourpy
import numpy as np
from numpy.typing import ArrayLike

from svmlib._arrays import Array, dense
from svmlib.datasets import Dataset
from svmlib.kernels import rbf
from svmlib.machine import Machine
from svmlib.multiclass import Committee, decision
from svmlib.plots import borders, style
from svmlib.plots.axes import linear_axis, span
from svmlib.plots.figure import Figure
from svmlib.plots.marks import Dots, Image, Line, Mark, Panel

GRID_POINTS = 30_000


def points(data: Any, title: str = "") -> Figure:
    """The points of a `Dataset`, or of a pair (X, y), with two features.

    Examples
    --------
    >>> points(([[0, 0], [1, 1]], ["a", "b"]))
    <Figure: A scatter plot of x₂ against x₁, by class.>
    """
    data = as_dataset(data)
    panel = plane(data, title)
    panel.marks += class_dots(data)
    return Figure([panel], f"A scatter plot of {_axes_phrase(data)}, by class.")


def boundary(
    data: Any,
    model: Any,
    support: ArrayLike | None = None,
    title: str = "",
    margins: bool = True,
) -> Figure:
    """A classifier's regions, boundary, margins and support vectors.

    Parameters
    ----------
    data
        A `Dataset` or a pair (X, y), with two features.
    model
        A fitted classifier or machine, or a function from rows of points to f(x).
    support
        The rows to ring, as indices or a mask. By default, the model's own.
    margins
        Whether to draw the level sets f = ±1.

    Examples
    --------
    >>> figure = boundary(([[0, 0], [2, 0]], [-1, 1]), lambda X: X[:, 0] - 1)
    >>> [mark.label for mark in figure.legend()]
    ['boundary', 'margin', '-1', '1']
    """
    data = as_dataset(data)
    panel = plane(data, title)
    draw_model(panel, data, model, support, margins)
    if support is None and isinstance(model, Machine):
        panel.marks.append(rings(dense(model.points)))
    return Figure([panel], f"A decision boundary in the plane of {_axes_phrase(data)}.")


def lines(
    data: Any, named: Mapping[str, tuple[ArrayLike, float]], mark: ArrayLike = ()
) -> Figure:
    """Several lines wᵀx + b = 0, given as {name: (w, b)}, and a new point to `mark`.

    Examples
    --------
    >>> figure = lines(([[0, 0], [2, 0]], [-1, 1]), {"upright": ([1, 0], -1)})
    >>> figure.legend()[0].label
    'upright'
    """
    data = as_dataset(data)
    panel = plane(data)
    for k, (name, (w, b)) in enumerate(named.items()):
        dash = list(style.DASHES)[k % len(style.DASHES)]
        panel.marks.append(Line(straight(panel, w, b), dash=dash, label=name))
    panel.marks += class_dots(data)
    if np.size(mark):
        panel.marks.append(Dots(mark, style.RED, "cross", 10, label="new point"))
    return Figure([panel], f"Straight lines in the plane of {_axes_phrase(data)}.")


def as_dataset(data: Any) -> Dataset:
    X, y = data
    X, y = dense(X).astype(float), np.asarray(y)
    if X.ndim != 2 or X.shape[1] != 2:
        raise ValueError(
            f"Only points with two features can be drawn, but X has shape {X.shape}. "
            "Pick two columns, as in X[:, [0, 1]]."
        )
    if y.shape != (len(X),):
        raise ValueError(f"X has {len(X)} rows, so y must be a flat list of as many.")
    return data if isinstance(data, Dataset) else Dataset(X, y)


def plane(data: Dataset, title: str = "", pad: float = 0.1) -> Panel:
    """An empty panel round the points, with equal scales."""
    limits = np.array([span(column, pad=0) for column in data.X.T])
    sizes = np.ptp(limits, axis=1)
    half = np.maximum(sizes, sizes.max() / 3) / 2 + pad * sizes.max()
    x, y = (
        linear_axis((centre - reach, centre + reach), name)
        for centre, reach, name in zip(limits.mean(axis=1), half, data.features)
    )
    return Panel(x, y, title=title, equal=True)


def class_order(data: Dataset) -> list:
    """Named classes keep their look even when some have no points."""
    return sorted({*data.classes, *data.y.tolist()})


def class_dots(data: Dataset, size: float = style.POINT_SIZE) -> list[Mark]:
    return [
        Dots(
            data.X[data.y == label],
            *style.class_look(k),
            size,
            label=data.classes.get(label, str(label)),
        )
        for k, label in enumerate(class_order(data))
    ]


def rings(X: ArrayLike, size: ArrayLike = style.RING_SIZE) -> Dots:
    return Dots(X, size=size, hollow=True, label="support vector")


def segments(starts: ArrayLike, ends: ArrayLike) -> Array:
    """A path of separate strokes."""
    starts, ends = np.broadcast_arrays(np.atleast_2d(starts), np.atleast_2d(ends))
    gaps = np.full(starts.shape, np.nan)
    return np.stack([starts, ends, gaps], axis=1).reshape(-1, 2)


def arrows(starts: ArrayLike, ends: ArrayLike, head: float) -> Array:
    """A path of arrows, for a panel with equal scales."""
    starts, ends = np.atleast_2d(starts), np.atleast_2d(ends)
    back = starts - ends
    lengths = np.linalg.norm(back, axis=1, keepdims=True)
    back = back * np.minimum(0.5, head / np.maximum(lengths, 1e-12))
    side = back @ [[0, 0.45], [-0.45, 0]]
    tails = (starts, ends + back + side, ends + back - side)
    return np.vstack([segments(tail, ends) for tail in tails])


def straight(panel: Panel, w: ArrayLike, b: float) -> Array:
    """The line wᵀx + b = 0, long enough to cross the panel; nothing if w = 0."""
    w = np.asarray(w, dtype=float)
    if not w.any():
        return np.empty((0, 2))
    limits = np.array([panel.x.limits, panel.y.limits])
    centre = limits.mean(axis=1)
    foot = centre - (w @ centre + b) * w / (w @ w)
    along = np.array([-w[1], w[0]]) / np.linalg.norm(w) * np.ptp(limits, axis=1).sum()
    return np.array([foot - along, foot + along])


class Grid:
    """A lattice over a panel, on which to evaluate a function and draw it."""

    def __init__(self, panel: Panel, size: int = GRID_POINTS) -> None:
        shape = np.ptp(panel.x.limits) / np.ptp(panel.y.limits) if panel.equal else 1
        self.xs = np.linspace(*panel.x.limits, max(2, round(np.sqrt(size * shape))))
        self.ys = np.linspace(*panel.y.limits, max(2, round(np.sqrt(size / shape))))
        self.points = np.stack(np.meshgrid(self.xs, self.ys), axis=-1).reshape(-1, 2)

    def evaluate(self, model: Any) -> Array:
        """f at every point; for many classes, a column each, highest where it wins."""
        if isinstance(model, Committee):
            scores = np.column_stack([self.evaluate(m) for m in model.machines])
            values = decision(scores, len(model.classes), model.strategy)
        elif isinstance(model, Machine) and getattr(model.kernel, "name", 0) == "rbf":
            values = self._sum_of_bumps(model)
        else:
            values = _scores(model, self.points)
        if values.ndim == 2:
            self._many_classes = model  # `borders` must ask it about other points
        return values

    def _sum_of_bumps(self, f: Any) -> Array:
        """The RBF kernel is a product, with a factor for each coordinate (chapter 3).

        So a lattice needs a kernel value for each row and column, not for each point.
        """
        across = rbf(self.xs[:, None], f.points[:, :1], f.kernel.gamma)
        up = rbf(self.ys[:, None], f.points[:, 1:], f.kernel.gamma)
        return ((up * f.coef) @ across.T).ravel() + f.b

    def contour(self, values: Array, *levels: float) -> Array:
        table = values.reshape(len(self.ys), len(self.xs))
        tracer = contourpy.contour_generator(
            self.xs, self.ys, table, line_type="ChunkCombinedNan"
        )
        paths: list[Any] = [tracer.lines(level)[0][0] for level in levels]
        gap = np.full((1, 2), np.nan)
        return np.vstack([gap, *(np.vstack([p, gap]) for p in paths if p is not None)])

    def borders(self, winners: Array) -> Array:
        """Where the winner changes, for the model of many classes last evaluated."""
        shape = len(self.ys), len(self.xs)
        strokes = borders.trace(
            self.points.reshape(*shape, 2),
            winners.reshape(shape),
            lambda Z: _scores(self._many_classes, Z).argmax(axis=1),
        )
        return segments(*strokes)

    def shade(self, colours: ArrayLike, opacity: ArrayLike) -> Image:
        pixels = np.empty((len(self.points), 4), dtype=np.uint8)
        pixels[:, :3], pixels[:, 3] = colours, 255 * np.asarray(opacity)
        dx, dy = (self.xs[1] - self.xs[0]) / 2, (self.ys[1] - self.ys[0]) / 2
        extent = (self.xs[0] - dx, self.xs[-1] + dx, self.ys[0] - dy, self.ys[-1] + dy)
        return Image(pixels.reshape(len(self.ys), -1, 4)[::-1], extent)


def field(
    grid: Grid, f: Array, margins: bool = True, looks: ArrayLike = (0, 1)
) -> list[Mark]:
    """Shading and boundaries, from `f = grid.evaluate(model)`.

    `looks` gives each class's place in the course's list of colours.
    """
    palette = np.array([style.rgb(style.class_look(k)[0]) for k in np.asarray(looks)])
    if f.ndim == 1:
        if np.ptp(f) < 1e-8 * np.abs(f).max():  # w = 0: any level set would be noise
            f = np.full_like(f, f[0])
        strength = 0.04 + 0.2 * np.minimum(np.abs(f), 1.2)
        marks: list[Mark] = [
            grid.shade(palette[(f > 0).astype(int)], strength),
            Line(grid.contour(f, 0), label="boundary"),
        ]
        if margins:
            marks.append(Line(grid.contour(f, -1, 1), "ink", 1, "dashed", "margin"))
        return marks
    winners = f.argmax(axis=1)
    return [
        grid.shade(palette[winners], 0.22),
        Line(grid.borders(winners), width=1.5, label="boundary"),
    ]


def draw_model(
    panel: Panel,
    data: Dataset,
    model: Any,
    support: ArrayLike | None = None,
    margins: bool = True,
    grid_size: int = GRID_POINTS,
) -> None:
    """Add a classifier and its training points to a panel."""
    if not callable(getattr(model, "decision_function", model)):
        raise ValueError("model must be a fitted classifier or a function of points.")
    grid = Grid(panel, grid_size)
    values = grid.evaluate(model)
    if values.shape[:1] != (len(grid.points),):
        raise ValueError(
            "The function must take many points, one a row, and return f(x) for each: "
            "write X @ w + b, not w @ x + b."
        )
    order = class_order(data)
    classes = list(getattr(model, "classes_", ()))
    known = classes and all(label in order for label in classes)
    columns = 2 if values.ndim == 1 else values.shape[1]
    looks = [order.index(label) for label in classes] if known else range(columns)
    panel.marks += field(grid, values, margins, looks) + class_dots(data)
    if support is not None:
        panel.marks.append(rings(data.X[np.asarray(support)]))
    elif hasattr(model, "support_vectors_"):
        panel.marks.append(rings(dense(model.support_vectors_)))


def _scores(model: Any, Z: Array) -> Array:
    """What a model, or a plain function, says of these points."""
    classes = getattr(model, "classes_", ())
    if len(classes) > 2 and hasattr(model, "predict"):
        # Its highest score need not win: scikit-learn breaks ties in another way.
        return 1.0 * np.equal.outer(model.predict(Z), classes)
    values = np.asarray(getattr(model, "decision_function", model)(Z), float)
    return values[:, 0] if values.shape[1:] == (1,) else values


def _axes_phrase(data: Dataset) -> str:
    return f"{data.features[1]} against {data.features[0]}"
