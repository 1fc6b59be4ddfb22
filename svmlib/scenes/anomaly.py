"""The scene of chapter 11."""

import numpy as np

from svmlib import datasets, machine
from svmlib.datasets import Dataset
from svmlib.engine import Engine
from svmlib.kernels import Kernel
from svmlib.plots import style
from svmlib.plots.charts import percent
from svmlib.plots.figure import Figure
from svmlib.plots.other_tasks import draw_region
from svmlib.plots.plane import plane, rings
from svmlib.scenes.common import GRID_POINTS, noted
from svmlib.scenes.controls import LogSlider, Slider
from svmlib.scenes.scene import Scene, prepared_by


@prepared_by(
    lambda: {
        "data": datasets.moons(150, 0.12, seed=3),
        "future": datasets.moons(1000, 0.12, seed=1),
    }
)
def accepted_region(data: Dataset, future: Dataset) -> Scene:
    """ν and γ for a one-class SVM, with the region that it accepts."""

    def draw(nu: float, gamma: float) -> Figure:
        model = noted(Engine(Kernel("rbf", gamma)).fit(machine.one_class, data.X, nu))
        panel = plane(data, pad=0.07)
        # Narrow bumps make islands, which a coarse grid would miss and a crowd of
        # full-sized markers would hide.
        grid_size = GRID_POINTS * (1 if gamma < 10 else 4)
        shrink = np.clip(np.sqrt(25 / len(model.support)), 0.45, 1)
        draw_region(panel, data.X, model, grid_size, shrink)
        panel.marks.append(rings(model.points, shrink * style.RING_SIZE))
        readout = {
            "outliers": percent((model(data.X) < 0).mean()),
            "ν": percent(nu),
            "support vectors": percent(len(model.support) / len(data.X)),
            "new points rejected": percent((model(future.X) < 0).mean()),
        }
        alt = "The region accepted round two crescents."
        return Figure([panel], alt, readout, height=480)

    return Scene(
        draw, nu=Slider("ν", 0.1, 0.01, 1, 0.01), gamma=LogSlider("γ", 2, 0.01, 100)
    )
