"""The scenes of chapter 3."""

from dataclasses import replace

import numpy as np

from svmlib import datasets, kernels
from svmlib._arrays import Array
from svmlib.datasets import Dataset
from svmlib.engine import weights
from svmlib.plots import style
from svmlib.plots.axes import linear_axis, number
from svmlib.plots.charts import curves, matrix_panel
from svmlib.plots.figure import Figure
from svmlib.plots.marks import Area, Axis, Image, Line, Panel, Text
from svmlib.plots.plane import class_dots, plane, segments
from svmlib.problem import NotSeparableError
from svmlib.scenes.common import (
    KERNEL_CONTROLS,
    classify,
    course_kernel,
    model_panel,
    vitals,
)
from svmlib.scenes.controls import LogSlider, Menu, Slider, WholeSlider
from svmlib.scenes.scene import CannotDraw, Scene, nothing, prepared_by

AROUND = np.linspace(0, 2 * np.pi, 80)
CIRCLE = np.column_stack([np.cos(AROUND), np.sin(AROUND)])


@prepared_by(lambda: {"data": datasets.circles()})
def lift_the_circles(data: Dataset) -> Scene:
    """Raise each point to the height x₁² + x₂², where a plane separates the rings."""
    X, y = data
    square = 1.2 * np.array([[-1, -1], [1, -1], [1, 1], [-1, 1], [-1, -1]])

    def draw(lift: float, turn: float, tilt: float) -> Figure:
        def seen(ground: Array, up: Array | float) -> Array:
            a, t = np.radians([turn, tilt])
            depth = ground @ [np.sin(a), np.cos(a)]
            upward = depth * np.sin(t) + 1.5 * (up - 0.55) * np.cos(t)
            return np.column_stack([ground @ [np.cos(a), -np.sin(a)], upward])

        def phi(Z: Array) -> Array:
            return np.column_stack([Z, lift * (Z**2).sum(axis=1)])

        lifted = seen(X, phi(X)[:, 2])
        outer, inner = class_dots(Dataset(lifted, y, classes=data.classes))
        bowl = [seen(r * CIRCLE, lift * r**2) for r in (0.3, 0.6, 0.9, 1.15)]
        labels = seen(np.array([[0, -1.65], [1.65, 0]]), 0)
        space = Panel(Axis((-1.8, 1.8)), Axis((-1.95, 2)), equal=True, frame=False)
        space.title = f"Height {lift:g} × (x₁² + x₂²)"
        space.marks += [
            Line(seen(square, 0), "muted", 1),
            Line(segments(seen(X, 0), lifted), "muted", 0.5),
            *(Line(path, "muted", 1, "dotted", "the bowl") for path in bowl),
            *(Text(at, name) for at, name in zip(labels, data.features)),
            inner,
        ]
        if lift:
            model = classify(Dataset(phi(X), y), np.inf)
            w, b = weights(model), model.b
            centre = -w[:2] / (2 * lift * w[2])  # of the circle in which the plane cuts
            cut = centre + np.sqrt(centre @ centre - b / (lift * w[2])) * CIRCLE
            sheet = seen(square, -(square @ w[:2] + b) / w[2])
            space.marks += [
                Area(sheet, style.GREEN, 0.3, "separating plane"),
                Line(seen(cut, phi(cut)[:, 2]), label="boundary"),
            ]
            title = "The same boundary, seen from above"
            flat = model_panel(
                data, lambda Z: phi(Z) @ w + b, title, support=model.support
            )
            margin = f"{1 / np.linalg.norm(w):.4f}"
        else:
            flat, margin = plane(data, "No plane separates the rings"), "none"
            flat.marks += class_dots(data)
        space.marks.append(outer)
        alt = "Two rings of points lifted onto a bowl, with a flat plane between them."
        return Figure([space, flat], alt, {"margin of the plane": margin}, height=360)

    return Scene(
        draw,
        lift=Slider("lift", 1, 0, 1, 0.02),
        tilt=Slider("tilt (°)", 12, 0, 90, 1),
        turn=Slider("turn (°)", 25, 0, 180, 1),
    )


@prepared_by(nothing)
def taylor_terms() -> Scene:
    """Rebuild the RBF kernel from its first few features."""
    x = np.linspace(-3, 3, 241)

    def draw(terms: int, gamma: float, z: float) -> Figure:
        phi = kernels.rbf_features(x, gamma, terms)
        rebuilt = phi @ kernels.rbf_features([z], gamma, terms)[0]
        exact = np.exp(-gamma * (x - z) ** 2)
        title = "The features φₖ(x)"
        left = Panel(
            linear_axis((-3, 3), "x"), linear_axis((-1, 1.1), "φₖ(x)"), title=title
        )
        *earlier, newest = (np.column_stack([x, feature]) for feature in phi.T)
        left.marks += [
            *(Line(path, "muted", 1, label="earlier features") for path in earlier),
            Line(newest, style.GREEN, label="newest feature"),
        ]
        named = {"exp(−γ(x − z)²)": exact, "Σₖ φₖ(x) φₖ(z)": rebuilt}
        title = "Their inner product"
        (right,) = curves(x, named, "x", "K(x, z)", "", (-0.3, 1.1), title).panels
        error = np.abs(exact - rebuilt).max().round(14)  # the rest is rounding
        readout = {"largest error": number(error, 2)}
        alt = "The first features of the RBF kernel, and the bump that they add up to."
        return Figure([left, right], alt, readout, height=290)

    return Scene(
        draw,
        terms=WholeSlider("terms", 3, 1, 40),
        gamma=LogSlider("γ", 1, 0.1, 10),
        z=Slider("centre z", 1, -2, 2, 0.05),
    )


@prepared_by(lambda: {"moons": datasets.moons(60, noise=0.12)})
def kernel_and_gram(moons: Dataset) -> Scene:
    """A hard margin beside its Gram matrix, with γ and degree sliders."""
    data = moons.rows(np.lexsort((moons.X[:, 0], moons.y)))

    def draw(kernel: str, gamma: float, degree: int) -> Figure:
        chosen = course_kernel(kernel, gamma, degree)
        try:
            model = classify(data, np.inf, chosen)
        except NotSeparableError:  # its own advice is about C, which has no slider here
            raise CannotDraw(
                f"No hard margin exists: no polynomial of degree {degree} separates "
                "the crescents. Raise the degree."
            ) from None
        K = chosen(data.X, data.X)
        readout = vitals(model, data) | {
            "numerical rank": str(np.linalg.matrix_rank(K))
        }
        alt = "A boundary between two crescents, beside the points' Gram matrix."
        panels = [model_panel(data, model), _gram_panel(K)]
        return Figure(panels, alt, readout, height=320)

    return Scene(
        draw,
        shown_when=KERNEL_CONTROLS,
        kernel=Menu("kernel", {"RBF": "rbf", "polynomial": "poly"}),
        gamma=LogSlider("γ", 2, 0.01, 300),
        degree=WholeSlider("degree", 6, 1, 8),
    )


def _gram_panel(K: Array) -> Panel:
    """The Gram matrix of two equal classes, scaled to a diagonal of 1, and its key."""
    n, lengths = len(K), np.sqrt(K.diagonal())
    panel = matrix_panel(K / np.outer(lengths, lengths), darkest=1)
    panel.title, panel.frame = "Kᵢⱼ / √(Kᵢᵢ Kⱼⱼ)", False
    panel.x.ticks = [(n / 4 - 0.5, "circles"), (3 * n / 4 - 0.5, "triangles")]
    panel.y.ticks = [(-at, name) for at, name in panel.x.ticks]
    for at in (-0.5, n / 2 - 0.5, n - 0.5):
        rules = segments([[at, 0.5], [-0.5, -at]], [[at, 0.5 - n], [n - 0.5, -at]])
        panel.marks.append(Line(rules, width=1))

    # A strip shaded like the matrix is a key that holds on any background.
    (strip,) = matrix_panel(np.linspace(1, -1, 41)[:, None], darkest=1).marks
    assert isinstance(strip, Image)
    top, bottom = -0.1 * n, -0.9 * n
    panel.marks.append(replace(strip, extent=(1.03 * n, 1.08 * n, bottom, top)))
    for value, up in zip((1, 0.5, 0, -0.5, -1), np.linspace(top, bottom, 5)):
        panel.marks.append(Text((1.1 * n, up), number(value), align="left", size=12))
    panel.x.limits, panel.y.limits = (-1, 1.25 * n), (-n, 1)
    return panel
