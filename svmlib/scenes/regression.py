"""The scene of chapter 10."""

import numpy as np

from svmlib import datasets, machine, plots
from svmlib.datasets import Dataset
from svmlib.engine import Engine
from svmlib.kernels import Kernel
from svmlib.plots import style
from svmlib.plots.figure import Figure
from svmlib.plots.marks import Line
from svmlib.scenes.common import noted
from svmlib.scenes.controls import LogSlider, Slider
from svmlib.scenes.scene import Scene, prepared_by


@prepared_by(lambda: {"data": datasets.sine()})
def tube(data: Dataset) -> Scene:
    """ε, C and γ on a noisy sine, with the tube and its support vectors."""
    x = np.linspace(0, 2 * np.pi, 200)

    def draw(epsilon: float, C: float, gamma: float) -> Figure:
        model = noted(
            Engine(Kernel("rbf", gamma)).fit(
                machine.regressor, data.X, data.y, C, epsilon
            )
        )
        figure = plots.tube(data, model, epsilon, model.support)
        truth = Line(np.column_stack([x, np.sin(x)]), style.GREEN, 2, "dotted", "sin x")
        figure.panels[0].marks.insert(0, truth)
        f, (bottom, top) = model(x[:, None]), figure.panels[0].y.limits
        miss = np.sqrt(np.mean((f - np.sin(x)) ** 2))
        figure.readout = {
            "support vectors": f"{len(model.support)} of {len(data.y)}",
            "typical distance from sin x": f"{miss:.3f}",
        }
        if f.min() < bottom or f.max() > top:
            figure.note = "The curve swings out of the picture."
        return figure

    return Scene(
        draw,
        epsilon=Slider("ε", 0.25, 0, 1.5, 0.01),
        C=LogSlider("C", 1, 0.01, 1000),
        gamma=LogSlider("γ", 0.5, 0.01, 100),
    )
