"""Curves, matrices and rows of panels."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from svmlib._arrays import Array
from svmlib.plots import style
from svmlib.plots.axes import linear_axis, log_axis, number, span
from svmlib.plots.figure import Figure
from svmlib.plots.marks import Area, Axis, Dots, Image, Limits, Line, Panel, Text

CURVE_COLOURS = (style.BLUE, style.RED, style.GREEN, style.PINK, style.ORANGE)


def curves(
    x: ArrayLike,
    named: Mapping[str, ArrayLike],
    xlabel: str,
    ylabel: str,
    log: str = "",
    ylim: Limits | None = None,
    title: str = "",
    height: int = 300,
) -> Figure:
    """Curves given as {name: values}. `log` names the log axes: "x", "y" or "xy".

    Examples
    --------
    >>> curves([1, 10], {"error": [0.3, 0.1]}, "C", "share", log="x")
    <Figure: Curves of share against C: error.>
    """
    x = _scaled(x, "x" in log)
    ys = {name: _scaled(values, "y" in log) for name, values in named.items()}
    for name, y in ys.items():
        if y.shape != x.shape:
            raise ValueError(f"The curve {name!r} needs one value for each x.")
    every = np.concatenate(list(ys.values()))
    low, high = _scaled(ylim, "y" in log) if ylim else span(every)
    panel = Panel(
        (log_axis if "x" in log else linear_axis)(span(x, pad=0.02), xlabel),
        (log_axis if "y" in log else linear_axis)((low, high), ylabel),
        title=title,
    )
    for k, (name, y) in enumerate(ys.items()):
        colour = CURVE_COLOURS[k % len(CURVE_COLOURS)]
        dash = list(style.DASHES)[k % len(style.DASHES)]
        path = np.column_stack([x, y])
        panel.marks.append(Line(path, colour, 2, dash, name))
        if len(x) <= 20:
            panel.marks.append(Dots(path, colour, size=6))
    alt = f"Curves of {ylabel} against {xlabel}: {', '.join(named)}."
    return Figure([panel], alt, height=height)


def confusion(table: ArrayLike, names: Sequence[Any] | None = None) -> Figure:
    """A confusion matrix, with true classes as rows and predictions as columns.

    Examples
    --------
    >>> confusion([[45, 2], [4, 63]], ["malignant", "benign"])
    <Figure: A confusion matrix with 108 of 114 on its diagonal.>
    """
    counts = np.asarray(table)
    names = [str(name) for name in (range(len(counts)) if names is None else names)]
    if counts.shape != (len(names), len(names)):
        raise ValueError("table must be square, with one name for each of its rows.")
    right = np.eye(len(counts), dtype=bool)
    strength = np.sqrt(counts / max(1, counts.max()))
    cells = np.where(counts > 0, counts.astype(str), "")
    panel = matrix_panel(np.where(right, -strength, strength), names, names, cells)
    panel.x.label, panel.y.label = "predicted class", "true class"
    alt = f"A confusion matrix with {counts.trace()} of {counts.sum()} on its diagonal."
    return Figure([panel], alt, height=min(400, 200 + 20 * len(counts)))


def heat_map(
    scores: Array,
    C: Array,
    gamma: Array,
    chosen: tuple[int, int] | None = None,
    measure: str = "accuracy",
) -> Figure:
    """Scores in per cent, a row for each C, with the best or chosen cell outlined."""
    best, worst = scores.max(), scores.min()
    shade = ((scores - worst) / (best - worst or 1)) ** 4  # the top is what matters
    cells = np.char.mod("%.1f", 100 * scores)
    names = [[number(value, 2) for value in values] for values in (C, gamma)]
    panel = matrix_panel(-0.08 - 0.92 * shade, names[0], names[1], cells)
    panel.x.label, panel.y.label, panel.equal = "γ", "C", False
    panel.title = f"Cross-validated {measure} (%)"
    i, j = chosen or np.unravel_index(scores.round(12).argmax(), scores.shape)
    panel.marks.append(
        cell_outline(int(i), int(j), "ink", "chosen" if chosen else "best")
    )
    how = "chosen" if chosen else "highest"
    peak = f"C = {C[i]:g}, γ = {gamma[j]:g}"
    alt = f"A heat map of {measure} over C and γ, {how} at {peak}."
    return Figure([panel], alt, height=320)


def residuals(true: Array, predicted: Array, name: str) -> Figure:
    """Each error against its prediction. A pattern is something left to learn."""
    points = np.column_stack([predicted, true - predicted])[:3000]
    panel = Panel(
        linear_axis(span(points[:, 0]), f"predicted {name}"),
        linear_axis(span([0, *points[:, 1]]), "residual: true − predicted"),
    )
    level = np.column_stack([panel.x.limits, [0, 0]])
    panel.marks += [Line(level, "muted", 1.5), Dots(points, style.BLUE, size=5)]
    return Figure(
        [panel], "The held-out residuals against the predictions.", height=300
    )


def cell_outline(i: int, j: int, colour: str, label: str, reach: float = 0.48) -> Line:
    corners = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1], [-1, -1]])
    return Line([j, -i] + reach * corners, colour, label=label)


def bars(
    names: Sequence[str], values: ArrayLike, xlabel: str, title: str = ""
) -> Figure:
    """A bar for each name, leftwards if negative and rightwards if positive.

    Examples
    --------
    >>> bars(["war", "jobs"], [-1, 2], "weight")
    <Figure: Bars of weight for: war, jobs.>
    """
    values = np.asarray(values, dtype=float)
    if values.shape != (len(names),):
        raise ValueError("values must hold one number for each name.")
    ticks = [(-k, str(name)) for k, name in enumerate(names)]
    panel = Panel(
        linear_axis(span([0, *values]), xlabel, most=5),
        Axis((0.4 - max(1, len(names)), 0.6), ticks=ticks),
        title=title,
    )
    for k, value in enumerate(values):
        corners = [[0, -k - 0.4], [value, -k - 0.4], [value, 0.4 - k], [0, 0.4 - k]]
        panel.marks.append(Area(corners, style.class_look(int(value > 0))[0], 0.9))
    panel.marks.append(cursor(panel, 0))
    alt = f"Bars of {xlabel} for: {', '.join(map(str, names))}."
    return Figure([panel], alt, height=max(200, 80 + 18 * len(names)))


def images(pictures: ArrayLike, titles: Sequence[str], columns: int = 8) -> Figure:
    """Small grey-scale pictures, such as digits, in rows.

    Examples
    --------
    >>> images([[[0, 1], [1, 0]]], ["a check"])
    <Figure: Small pictures, titled: a check.>
    """
    panels = []
    for picture, title in zip(np.asarray(pictures, dtype=float), titles, strict=True):
        panel = matrix_panel(-picture / (np.abs(picture).max() or 1), darkest=1)
        panel.title = title
        panels.append(panel)
    alt = f"Small pictures, titled: {'; '.join(titles)}."
    return Figure(panels, alt, columns=columns, height=115)


def row(*figures: Figure, alt: str = "", columns: int = 3) -> Figure:
    """Several figures side by side, with one legend.

    Examples
    --------
    >>> one = curves([0, 1], {"f": [0, 1]}, "x", "y")
    >>> len(row(one, one, alt="The same line twice.").panels)
    2
    """
    panels = [panel for figure in figures for panel in figure.panels]
    alt = alt or " ".join(figure.alt for figure in figures)
    return Figure(panels, alt, columns=columns, height=max(f.height for f in figures))


def matrix_panel(
    values: Array,
    rows: Sequence[str] = (),
    columns: Sequence[str] = (),
    cells: Array | None = None,
    darkest: float = 0.65,
) -> Panel:
    """Shade values in [−1, 1], first row on top. Cell (i, j) is at (j, −i)."""
    n, m = values.shape
    pixels = np.empty((n, m, 4), dtype=np.uint8)
    positive = values[..., None] > 0
    pixels[..., :3] = np.where(positive, style.rgb(style.RED), style.rgb(style.BLUE))
    pixels[..., 3] = 255 * darkest * np.clip(np.abs(values), 0, 1)
    extent = (-0.5, m - 0.5, 0.5 - n, 0.5)
    panel = Panel(
        Axis(extent[:2], ticks=list(enumerate(columns))),
        Axis(extent[2:], ticks=[(-i, name) for i, name in enumerate(rows)]),
        [Image(pixels, extent, smooth=False)],
        equal=True,
    )
    if cells is not None:
        for (i, j), text in np.ndenumerate(cells):
            panel.marks.append(Text((j, -i), str(text), size=12))
    return panel


def cursor(panel: Panel, x: float) -> Line:
    """An upright line that marks the current setting on a chart."""
    return Line([[x, panel.y.limits[0]], [x, panel.y.limits[1]]], "muted", 1.5)


def percent(share: float) -> str:
    return f"{number(100 * share)} %"


def _scaled(values: Any, logarithmic: bool) -> Array:
    values = np.asarray(values, dtype=float)
    return np.log10(np.where(values > 0, values, np.nan)) if logarithmic else values
