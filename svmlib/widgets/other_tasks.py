"""The explorers of chapters 10 and 11."""

import numpy as np

from svmlib import datasets, plots
from svmlib.models import SVR, OneClassSVM
from svmlib.plots import style
from svmlib.plots.charts import percent
from svmlib.plots.figure import Figure, Line
from svmlib.plots.other_tasks import draw_region
from svmlib.plots.plane import plane, rings
from svmlib.widgets.controls import log_slider, slider
from svmlib.widgets.explorer import GRID_POINTS, Explorer


def tube() -> Explorer:
    """ε, C and γ on a noisy sine, with the tube and its support vectors."""
    data, x = datasets.sine(), np.linspace(0, 2 * np.pi, 200)

    def draw(epsilon: float, C: float, gamma: float) -> Figure:
        model = SVR(C=C, epsilon=epsilon, gamma=gamma).fit(*data)
        figure = plots.tube(data, model.predict, epsilon, model.support_)
        truth = Line(np.column_stack([x, np.sin(x)]), style.GREEN, 2, "dotted", "sin x")
        figure.panels[0].marks.insert(0, truth)
        f, (bottom, top) = model.predict(x[:, None]), figure.panels[0].y.limits
        miss = np.sqrt(np.mean((f - np.sin(x)) ** 2))
        figure.readout = {
            "support vectors": f"{len(model.support_)} of {len(data.y)}",
            "typical distance from sin x": f"{miss:.3f}",
        }
        if f.min() < bottom or f.max() > top:
            figure.note = "The curve swings out of the picture."
        return figure

    return Explorer(
        draw,
        epsilon=slider("ε", 0.25, 0, 1.5, 0.01),
        C=log_slider("C", 1, 0.01, 1000),
        gamma=log_slider("γ", 0.5, 0.01, 100),
    )


def accepted_region() -> Explorer:
    """ν and γ for a one-class SVM, with the region that it accepts."""
    data, future = datasets.moons(150, 0.12, seed=3), datasets.moons(1000, 0.12, seed=1)

    def draw(nu: float, gamma: float) -> Figure:
        model = OneClassSVM(nu=nu, gamma=gamma).fit(data.X)
        panel = plane(data, pad=0.07)
        # Narrow bumps make islands, which a coarse grid would miss and a crowd of
        # full-sized markers would hide.
        grid_size = GRID_POINTS * (1 if gamma < 10 else 4)
        shrink = np.clip(np.sqrt(25 / len(model.support_)), 0.45, 1)
        draw_region(panel, data.X, model, grid_size, shrink)
        panel.marks.append(rings(model.support_vectors_, shrink * style.RING_SIZE))
        readout = {
            "outliers": percent((model.predict(data.X) < 0).mean()),
            "ν": percent(nu),
            "support vectors": percent(len(model.support_) / len(data.X)),
            "new points rejected": percent((model.predict(future.X) < 0).mean()),
        }
        alt = "The region accepted round two crescents."
        return Figure([panel], alt, readout, height=480)

    return Explorer(
        draw, nu=slider("ν", 0.1, 0.01, 1, 0.01), gamma=log_slider("γ", 2, 0.01, 100)
    )
