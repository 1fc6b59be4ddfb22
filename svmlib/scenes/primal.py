"""The scenes of chapters 0 and 1."""

import numpy as np

from svmlib import datasets
from svmlib.datasets import Dataset
from svmlib.engine import weights
from svmlib.kernels import Kernel
from svmlib.plots import style
from svmlib.plots.diagrams import band
from svmlib.plots.figure import Figure
from svmlib.plots.marks import Line
from svmlib.plots.plane import class_dots, plane, rings, segments, straight
from svmlib.scenes.common import classify, crosses, model_panel, vitals
from svmlib.scenes.controls import ListedSlider, LogSlider, Slider, Tick
from svmlib.scenes.scene import CannotDraw, Scene, prepared_by


@prepared_by(
    lambda: {"train": datasets.moons(120), "test": datasets.moons(2000, seed=1)}
)
def first_svm(train: Dataset, test: Dataset) -> Scene:
    """A finished SVM on two noisy crescents, with C and γ sliders."""

    def draw(C: float, gamma: float) -> Figure:
        model = classify(train, C, Kernel("rbf", gamma))
        alt = "A curved boundary winds between two crescents of points."
        readout = vitals(model, train, test)
        return Figure([model_panel(train, model)], alt, readout, height=290)

    return Scene(
        draw, C=LogSlider("C", 10, 0.01, 1e4), gamma=LogSlider("γ", 1, 0.01, 100)
    )


@prepared_by(lambda: {"data": datasets.setosa()})
def beat_the_margin(data: Dataset) -> Scene:
    """Turn and shift a line between the irises, against the solver's margin."""
    best = classify(data, np.inf)
    record = 1 / np.linalg.norm(weights(best))
    pivot = np.array([2.3, 0.75])

    def draw(angle: float, shift: float, reveal: bool) -> Figure:
        w = -np.array([np.cos(np.radians(angle)), np.sin(np.radians(angle))])
        b = shift - w @ pivot
        distances = (data.y * (data.X @ w + b)).round(12)  # on the line is exactly 0
        margin, nearest = distances.min(), data.X[distances.argmin()]
        panel = plane(data)
        if margin > 0:
            panel.marks += band(panel, w / margin, b / margin)  # in canonical scale
            note = "Within 1 % of the record." if margin > 0.99 * record else ""
        else:
            panel.marks.append(Line(straight(panel, w, b), label="boundary"))
            note = "The crossed flowers are not on their own side, so there is no band."
        foot = nearest - (w @ nearest + b) * w
        name = "smallest distance" if margin > 0 else "worst mistake"
        panel.marks += [
            *class_dots(data),
            Line(segments(nearest, foot), style.RED, 3, label=name),
            crosses(data.X[distances <= 0], ""),
        ]
        if reveal:
            line = straight(panel, weights(best), best.b)
            panel.marks.append(Line(line, style.GREEN, 2, "dashdot", "solver's line"))
        readout = {"your margin": f"{margin:z.3f} cm", "record": f"{record:.3f} cm"}
        alt = "A line between the irises, with the widest empty band round it."
        return Figure([panel], alt, readout, note)

    return Scene(
        draw,
        angle=Slider("turn (°)", 5, -40, 110, 0.5),
        shift=Slider("shift (cm)", -0.1, -1, 1, 0.005),
        reveal=Tick("show the solver's line"),
    )


@prepared_by(lambda: {"data": datasets.setosa()})
def remove_a_point(data: Dataset) -> Scene:
    """Take irises away, and see whether the hard margin moves."""
    whole = classify(data, np.inf)
    w, b = weights(whole), whole.b
    nearest_first = np.argsort((data.y * (data.X @ w + b)).round(9), kind="stable")

    def draw(rank: int, farther: bool) -> Figure:
        removed = nearest_first[rank - 1 : None if farther else rank]
        kept = data.rows(np.setdiff1d(nearest_first, removed))
        if len(set(kept.y)) < 2:
            raise CannotDraw(
                "A boundary needs a flower of each class. Move the slider to the "
                "right, or clear the box."
            )
        model = classify(kept, np.inf)
        panel = plane(data)
        panel.marks += [
            Line(straight(panel, w, b), style.GREEN, 5, label="with all 150"),
            *band(panel, weights(model), model.b),
            *class_dots(kept),
            rings(kept.X[model.support]),
            crosses(data.X[removed], "removed"),
        ]
        same = np.allclose([*weights(model), model.b], [*w, b])
        readout = {
            "removed": f"row {removed[0]}"
            if len(removed) == 1
            else f"{len(removed)} rows",
            "margin": f"{1 / np.linalg.norm(weights(model)):.3f} cm",
            "the line": "has not moved" if same else "has moved",
        }
        alt = "The hard margin, refitted without the crossed flowers."
        return Figure([panel], alt, readout)

    # The first few ranks take four stops each, so that a mouse can pick them out.
    stops = sorted([*range(1, 151), *3 * [1, 2, 3, 4, 5]])
    rank = ListedSlider("nth nearest", 12, stops, wide=True)
    return Scene(draw, rank=rank, farther=Tick("remove every farther flower too"))
