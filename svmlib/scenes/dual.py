"""The scenes of chapter 2."""

import numpy as np

from svmlib import datasets
from svmlib._arrays import Array
from svmlib.datasets import Dataset
from svmlib.datasets.generated import SIGNS
from svmlib.engine import weights
from svmlib.plots import style
from svmlib.plots.axes import linear_axis, number
from svmlib.plots.charts import cursor, curves
from svmlib.plots.diagrams import band, draw_forces
from svmlib.plots.figure import Figure
from svmlib.plots.marks import Area, Axis, Dots, Line, Panel, Text
from svmlib.plots.plane import class_dots, plane, rings, straight
from svmlib.problem import DualProblem
from svmlib.scenes.common import classify, vector_text
from svmlib.scenes.controls import LogSlider, Slider
from svmlib.scenes.scene import Scene, nothing, prepared_by
from svmlib.solvers import solve


@prepared_by(nothing)
def one_multiplier() -> Scene:
    """Minimise ½w² subject to w ≥ c, with the multiplier α on a slider."""
    w = np.linspace(-2, 7, 181)

    def draw(alpha: float, c: float) -> Figure:
        optimum, bound = max(c, 0) ** 2 / 2, alpha * c - alpha**2 / 2
        low, high = min(-4, 1.1 * bound - 1), 12  # the axis follows the bound down
        named = {"objective ½w²": w**2 / 2, "Lagrangian": w**2 / 2 - alpha * (w - c)}
        (left,) = curves(w, named, "w", "value", "", (low, high), "Primal").panels
        walled = np.array([[-3, low], [c, low], [c, high], [-3, high]])
        left.marks.insert(0, Area(walled, label="forbidden: w < c"))
        right = Panel(linear_axis((-0.2, 6.2), "α"), left.y, title="Dual")
        prices = np.linspace(0, alpha, 61)
        dual = np.column_stack([prices, prices * c - prices**2 / 2])
        right.marks.append(Line(dual, style.GREEN, label="dual function D(α)"))
        for panel in (left, right):
            level = [[x, optimum] for x in panel.x.limits]
            panel.marks += [
                Line(level, "ink", 1, "dotted", "true minimum"),
                Dots([[alpha, bound]], style.RED, "diamond", 11, label="lowest point"),
            ]
        readout = {
            "true minimum": f"{optimum:.3f}",
            "lower bound D(α)": f"{bound:z.3f}",
            "gap": f"{optimum - bound:z.3f}",
        }
        alt = "A parabola, its Lagrangian, and the lower bound that each α proves."
        return Figure([left, right], alt, readout, height=300)

    return Scene(
        draw, alpha=Slider("α", 1, 0, 6, 0.05), c=Slider("wall c", 3, -1.5, 4, 0.1)
    )


@prepared_by(nothing)
def close_the_gap() -> Scene:
    """Set the α of three points by hand, and squeeze the optimum between two bounds."""
    X, y = np.array([[0.0, 0], [2, 0], [0, 1]]), np.array([-1, 1, 1])
    data, problem = Dataset(X, y, classes=SIGNS), DualProblem(X @ X.T, y)

    def draw(alpha_b: float, alpha_c: float) -> Figure:
        alpha = np.array([alpha_b + alpha_c, alpha_b, alpha_c])
        w = (alpha * y) @ X
        b = -float((X[1:] @ w).min()) / 2  # midway between the two classes
        proof = problem.certify(alpha, b)
        assert proof.dual is not None and proof.gap is not None
        left = plane(data, "The line that this α gives", pad=0.35)
        if b:
            rescaled = w / -b  # A, at the origin, now scores −1
            left.marks += band(left, rescaled, -1)
            note = "The bounds meet: this α is optimal." if proof.gap < 1e-9 else ""
        else:
            left.marks.append(Line(straight(left, w, b), label="boundary"))
            note = "This w cannot separate the classes, so it gives no upper bound."
        left.marks += class_dots(data, size=12)
        left.marks += [Text(x + 0.17 * s, name) for x, s, name in zip(X, y, "ABC")]
        readout = {
            "α of A": number(alpha[0]),
            "w from α": vector_text(w),
            "rescaled w": vector_text(rescaled) if b else "none",
            "dual": number(proof.dual, 4),
            "primal": number(proof.primal, 4),
        }
        alt = "Three points and a line, beside the gap between primal and dual values."
        panels = [left, _bounds(proof.dual, proof.primal)]
        return Figure(panels, alt, readout, note, height=300)

    return Scene(
        draw,
        alpha_b=Slider("α of B", 0.3, 0, 1.5, 0.05),
        alpha_c=Slider("α of C", 0.3, 0, 4, 0.05),
    )


def _bounds(dual: float, primal: float) -> Panel:
    """The two values as level lines, with the duality gap between them."""
    ceiling = 11.0
    panel = Panel(Axis((0, 1)), linear_axis((-2, ceiling), "objective"), title="Bounds")
    top = min(primal, ceiling)
    panel.marks += [
        Area([[0, dual], [1, dual], [1, top], [0, top]], label="duality gap"),
        Line([[0, dual], [1, dual]], style.GREEN, 3, label="dual value"),
    ]
    if primal < ceiling:
        level = [[0, primal], [1, primal]]
        panel.marks.append(Line(level, style.RED, 3, "dashed", "primal value"))
    else:
        text = f"↑ the primal value is {number(primal, 4)}"
        panel.marks.append(Text((0.5, ceiling - 0.8), text))
    return panel


@prepared_by(nothing)
def balance_the_forces() -> Scene:
    """Move one point, and watch the multipliers share out the load."""
    fixed = np.array([[0, 0], [0, 2], [-0.8, 0.7], [-0.6, 2.4], [3, 0.4], [3.3, 2.0]])
    y = np.array([-1, -1, -1, -1, 1, 1, 1])
    view = Dataset(np.array([[-1.5, -0.7], [4.4, 2.7]]), y[:2])  # with the labels

    def draw(across: float, up: float) -> Figure:
        data = Dataset(np.vstack([fixed, [across, up]]), y, classes=SIGNS)
        model = classify(data, np.inf)
        alpha = model.alpha.round(9)  # rounding dust is no force
        panel = plane(view, pad=0.04)
        draw_forces(panel, data, weights(model), model.b, alpha)
        panel.marks.append(
            Dots(data.X[-1], "muted", "diamond", 26, True, "moving point")
        )
        for i in np.flatnonzero(alpha):
            # Labels go outside the band, and away from those of the same class.
            heights = data.X[(alpha > 0) & (y == y[i]), 1]
            rise = 0.17 if data.X[i, 1] >= heights.mean() else -0.17
            place = data.X[i] + [0.18 * y[i], rise]
            align = "left" if y[i] > 0 else "right"
            panel.marks.append(Text(place, f"α = {number(alpha[i])}", align=align))
        readout = {
            "push from the circles": f"{alpha[y < 0].sum():.3f}",
            "push from the triangles": f"{alpha[y > 0].sum():.3f}",
            "α of the moving point": f"{alpha[-1]:.3f}",
            "margin": f"{1 / np.linalg.norm(weights(model)):.3f}",
        }
        alt = "Arrows from the support vectors push on the margin and balance."
        return Figure([panel], alt, readout, height=360)

    return Scene(
        draw,
        across=Slider("move across", 2, 0.6, 3.6, 0.02),
        up=Slider("move up", 1, -0.6, 2.6, 0.02),
    )


@prepared_by(lambda: {"data": datasets.setosa()})
def ridge_effect(data: Dataset) -> Scene:
    """Add a ridge to Q's diagonal, and see the iris margin soften."""
    X, y = data

    def fit(ridge: float) -> tuple[Array, float, Array]:
        solution = solve(DualProblem(X @ X.T + ridge * np.eye(len(y)), y), tol=1e-9)
        return (solution.alpha * y) @ X, solution.b, solution.alpha

    exact, ridges = fit(0)[0], np.logspace(-6, 2, 33)
    errors = [np.linalg.norm(fit(ridge)[0] - exact) for ridge in ridges]

    def draw(ridge: float) -> Figure:
        w, b, alpha = fit(ridge)
        left = plane(data)
        left.marks += [*band(left, w, b), *class_dots(data, 5), rings(X[alpha > 0], 11)]
        (right,) = curves(ridges, {"": errors}, "ridge τ", "error in w", "xy").panels
        right.marks.append(cursor(right, np.log10(ridge)))
        readout = {
            "w": f"({w[0]:.6f}, {w[1]:.6f})",
            "support vectors": str((alpha > 0).sum()),
            "smallest y·f(x)": f"{(y * (X @ w + b)).min():.4f}",
        }
        alt = "The iris margin under a ridge, beside the error that the ridge causes."
        return Figure([left, right], alt, readout, height=280)

    return Scene(draw, ridge=LogSlider("ridge τ", 5e-4, 1e-6, 100))
