"""The scenes of chapter 8. Each consumes a solver's generator of steps."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import islice

import numpy as np

from svmlib import datasets, kernels
from svmlib._arrays import Array
from svmlib.datasets import Dataset
from svmlib.engine import weights
from svmlib.plots import style
from svmlib.plots.axes import linear_axis, number
from svmlib.plots.charts import curves
from svmlib.plots.diagrams import band
from svmlib.plots.figure import Figure
from svmlib.plots.marks import Area, Dots, Line, Panel, Text
from svmlib.plots.plane import arrows, class_dots, plane, rings, straight
from svmlib.problem import DualProblem
from svmlib.scenes.common import classify, model_panel, vector_text
from svmlib.scenes.controls import LogSlider, Stepper
from svmlib.scenes.scene import Scene, prepared_by
from svmlib.solvers import gradient_steps, smo_steps
from svmlib.solvers.gradient_ascent import PenalisedProblem

FRAMES = np.unique(np.geomspace(1, 30_000, 70).round().astype(int))  # the steps shown
DIVERGED = 1e9  # an α this large is on its way to overflow


@prepared_by(lambda: {"iris": datasets.setosa()})
def climb_the_dual(iris: Dataset) -> Scene:
    """Gradient ascent on standardised petals, with its step size η and penalty λ."""
    names = ["petal length (standardised)", "petal width (standardised)"]
    data = replace(iris, X=(iris.X - iris.X.mean(0)) / iris.X.std(0), features=names)
    X, y = data
    problem, exact = DualProblem(X @ X.T, y), classify(data, np.inf)

    @lru_cache(8)
    def run(
        eta: float, penalty: float
    ) -> tuple[Iterator[Array], list[Array], list[float]]:
        return gradient_steps(problem, eta, penalty), [], []

    def draw(eta: float, penalty: float, frame: int) -> Figure:
        steps, alphas, violations = run(eta, penalty)
        for count in np.diff([0, *FRAMES])[len(alphas) : frame + 1]:
            with np.errstate(all="ignore"):  # too large a step is meant to blow up
                alpha = next(islice(steps, count - 1, None))
            if not alpha.max() < DIVERGED:
                break
            proof = PenalisedProblem(problem, penalty).certify(alpha)
            alphas.append(alpha)
            violations.append(proof.kkt_violation or np.nan)
        limit = 2 / np.linalg.eigvalsh(X @ X.T + penalty).max()  # H's, as yᵢ² = 1
        readout = {"step": f"{FRAMES[frame]:,}", "2/L": number(limit, 2)}
        left = plane(data)
        true_line = straight(left, weights(exact), exact.b)
        left.marks.append(Line(true_line, style.GREEN, 4, label="the true SVM"))
        if frame < len(alphas):
            alpha = alphas[frame]
            w, b = (alpha * y) @ X, penalty * (alpha @ y)
            left.marks += [
                *band(left, w, b),
                *class_dots(data),
                rings(X[alpha > 0], 11),
            ]
            readout |= {"yᵀα": number(alpha @ y), "w": vector_text(w)}
            note = "η is past 2/L, so nothing is promised." if eta > limit else ""
        else:
            left.marks += class_dots(data)
            readout |= dict.fromkeys(["yᵀα", "w"], "blown up")
            note = "Each step overshoots by more than the last: it has diverged."
        readout["true w"] = vector_text(weights(exact))
        right = _violation_panel(violations[: frame + 1])
        alt = "The line that gradient ascent has reached, and its KKT violation."
        return Figure([left, right], alt, readout, note, height=320)

    return Scene(
        draw,
        eta=LogSlider("η", 0.003, 1e-4, 0.1),
        penalty=LogSlider("λ", 1, 0.1, 100),
        frame=Stepper("step", 38, len(FRAMES) - 1, 150, [f"{n:,}" for n in FRAMES]),
    )


@prepared_by(lambda: {"data": datasets.circles(20, noise=0.17, seed=2)})
def step_through_smo(data: Dataset) -> Scene:
    """SMO one pair at a time: the boundary, the pair's box and the duality gap."""
    X, y = data
    K = kernels.rbf(X, X)

    @lru_cache(8)
    def run(C: float) -> tuple[DualProblem, list, list[Array], dict[str, list]]:
        problem = DualProblem(K, y, C)
        steps = list(smo_steps(problem))
        alphas = [problem.start(), *(step.alpha for step in steps)]
        proofs = [problem.certify(alpha) for alpha in alphas]
        bounds = {
            name: [getattr(p, name) for p in proofs] for name in ("dual", "primal")
        }
        return problem, steps, alphas, bounds

    def draw(step: int, C: float) -> Figure:
        problem, steps, alphas, bounds = run(C)
        stepper.end_at(len(steps))
        step = min(step, len(steps))
        alpha = alphas[step]
        b = problem.bias(alpha, problem.gradient(alpha))
        left = model_panel(
            data, lambda Z: kernels.rbf(Z, X) @ (alpha * y) + b, support=alpha > 0
        )
        middle = _box_panel(C)
        if step:
            pair = list(steps[step - 1][:2])
            _name_the_pair(left, X, pair)
            _draw_move(middle, alphas[step - 1][pair], alpha[pair], y[pair], C)
        (right,) = curves(np.arange(len(alphas)), bounds, "step", "objective").panels
        lines = [mark for mark in right.marks if isinstance(mark, Line)]
        so_far = [np.asarray(line.points)[: step + 1] for line in lines]
        right.marks = [replace(line, points=path) for line, path in zip(lines, so_far)]
        right.marks += [
            Dots(path[-1], line.colour) for line, path in zip(lines, so_far)
        ]
        primal, dual = bounds["primal"][step], bounds["dual"][step]
        readout = {
            "primal": f"{primal:.4f}",
            "dual": f"{dual:.4f}",
            "duality gap": number(abs(round(primal - dual, 12)), 2),  # less rounding
        }
        done = "No pair with room to move disagrees by more than 0.001: done."
        note = done if step == len(steps) else ""
        alt = "SMO's boundary, the last pair's move in its box, and the closing gap."
        return Figure([left, middle, right], alt, readout, note, height=290)

    stepper = Stepper("step", 1, 100, 500)
    return Scene(draw, step=stepper, C=LogSlider("C", 3, 0.1, 10))


def _violation_panel(violations: list[float]) -> Panel:
    """The violations so far, on an axis that widens when they would leave it."""
    shown = np.r_[violations, np.full(len(FRAMES) - len(violations), np.nan)]
    limits = np.nanmin([2e-5, *violations]) / 2, np.nanmax([50, *violations]) * 2
    return curves(FRAMES, {"": shown}, "step", "KKT violation", "xy", limits).panels[0]


def _name_the_pair(panel: Panel, X: Array, pair: list[int]) -> None:
    """Put a diamond round each, and its letter on the side with most room."""
    panel.marks.append(Dots(X[pair], style.RED, "diamond", 24, hollow=True))
    low, high = np.transpose([panel.x.limits, panel.y.limits])
    for point, name in zip(X[pair], "ij"):
        places = point + 0.19 * np.array([[1, 1], [-1, 1], [1, -1], [-1, -1]])
        to_points = np.linalg.norm(places[:, None] - X, axis=2).min(axis=1)
        to_edges = np.minimum(places - low, high - places).min(axis=1)
        best = np.minimum(to_points, 2 * to_edges).argmax()
        panel.marks.append(Text(places[best], name, style.RED, size=16))


def _box_panel(C: float) -> Panel:
    limits = (-0.08 * C, 1.08 * C)
    box = Area(C * np.array([[0, 0], [1, 0], [1, 1], [0, 1]]))
    x, y = (linear_axis(limits, name, 4) for name in ("αᵢ", "αⱼ"))
    return Panel(x, y, [box], "The pair's move, in its box", equal=True)


def _draw_move(panel: Panel, before: Array, after: Array, y: Array, C: float) -> None:
    along = 2 * C * y * [1, -1]
    panel.marks += [
        Line([before - along, before + along], "muted", 1, "dotted"),
        Line(arrows(before, after, C / 12), style.RED, 2.5),
        Dots(before, style.RED, size=6),
    ]
