"""The scenes of chapter 7."""

from dataclasses import replace
from typing import Any

import numpy as np

from svmlib import datasets
from svmlib._arrays import Array
from svmlib.datasets import Dataset
from svmlib.kernels import Kernel
from svmlib.plots import style
from svmlib.plots.axes import linear_axis
from svmlib.plots.charts import cell_outline, cursor, heat_map, percent
from svmlib.plots.figure import Figure
from svmlib.plots.marks import Area, Dots, Line, Panel
from svmlib.scenes.common import classify, model_panel, vitals
from svmlib.scenes.controls import ListedSlider, Menu, Slider, plain
from svmlib.scenes.scene import Scene, prepared_by

SCORERS: dict[str, tuple[int, float | str]] = {  # each model's features, and its γ
    "2 features": (2, "scale"),
    "2 features, γ = 0.1": (2, 0.1),
    "30 features": (30, "scale"),
}
PRICES, GAMMAS = [0.01, 0.1, 1, 10, 100, 1000], [0.001, 0.01, 0.1, 1, 10, 100]


def _searched() -> dict[str, Any]:
    from sklearn.preprocessing import StandardScaler

    from svmlib.selection import grid_search

    cancer = _training_cases().rows(slice(None, None, 3))
    raw, scaler = cancer.X[:, :2], StandardScaler()
    search = grid_search(
        raw, cancer.y, PRICES, GAMMAS, preprocess=scaler, progress=False
    )
    names = [f"{name} (standardised)" for name in cancer.features[:2]]
    data = Dataset(scaler.fit_transform(raw), cancer.y, names, cancer.classes)
    return {"data": data, "scores": search.scores}


@prepared_by(_searched)
def pick_a_cell(data: Dataset, scores: Array) -> Scene:
    """Click a cell of the C × γ heat map, and see its model on two tumour features."""
    (heat,) = heat_map(scores, np.array(PRICES), np.array(GAMMAS)).panels
    heat.marks = [  # a solid outline would pass for the boundary in the legend
        replace(mark, dash="dotted") if isinstance(mark, Line) else mark
        for mark in heat.marks
    ]

    def draw(C: float, gamma: float) -> Figure:
        i, j = PRICES.index(C), GAMMAS.index(gamma)
        model = classify(data, C, Kernel("rbf", gamma))
        chosen = cell_outline(i, j, style.RED, "shown", reach=0.4)
        fitted = model_panel(data, model, grid_size=45_000)  # a click can afford it
        panels = [replace(heat, marks=[*heat.marks, chosen]), fitted]
        readout = vitals(model, data) | {"held-out error": percent(1 - scores[i, j])}
        alt = "A heat map of accuracy over C and γ, beside the chosen cell's boundary."
        return Figure(panels, alt, readout, height=360)

    def click(x: float, y: float) -> dict[str, float]:
        row, column = (int(np.clip(round(place), 0, 5)) for place in (-y, x))
        return {"C": PRICES[row], "gamma": GAMMAS[column]}

    return Scene(
        draw,
        on_click=click,
        C=ListedSlider("C", 1, PRICES),
        gamma=ListedSlider("γ", 0.1, GAMMAS),
    )


def _held_out() -> dict[str, Any]:
    from sklearn.metrics import roc_curve
    from sklearn.model_selection import cross_val_predict
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    from svmlib.models import SVC

    (X, y), scored = _training_cases(), {}
    for name, (features, gamma) in SCORERS.items():
        pipeline = make_pipeline(StandardScaler(), SVC(gamma=gamma))
        f = cross_val_predict(pipeline, X[:, :features], y, method="decision_function")
        scored[name] = f, np.column_stack(roc_curve(y, f)[:2])
    return {"y": y, "scored": scored}


@prepared_by(_held_out)
def move_the_threshold(y: Array, scored: dict[str, tuple[Array, Array]]) -> Scene:
    """Slide the score above which a tumour is called benign, along the ROC curve."""
    edges = np.linspace(-3, 3, 31)

    def draw(threshold: float, model: str) -> Figure:
        scores, roc = scored[model]
        counts = [np.histogram(scores[y == k], edges)[0] for k in (0, 1)]
        tn, fp, fn, tp = np.bincount(2 * y + (scores > threshold), minlength=4)
        top = 1.1 * np.max(counts)
        left = Panel(
            linear_axis((-3, 3), "score f(x)"), linear_axis((0, top), "tumours")
        )
        for k, (name, dash) in enumerate(
            [("malignant", "solid"), ("benign", "dashed")]
        ):
            steps = np.column_stack([edges.repeat(2), np.r_[0, counts[k].repeat(2), 0]])
            colour = style.class_look(k)[0]
            left.marks += [
                Area(steps, colour, 0.25),
                Line(steps, colour, 2, dash, name),
            ]
        left.marks.append(
            replace(cursor(left, threshold), colour="ink", width=2, label="threshold")
        )
        limits = (-0.03, 1.03)
        right = Panel(
            linear_axis(limits, "1 − specificity: share of cancers missed"),
            linear_axis(limits, "recall: share of benign cleared"),
        )
        here = [[fp / (fp + tn), tp / (tp + fn)]]
        right.marks += [
            Line([[0, 0], [1, 1]], "muted", 1, "dotted", "guessing"),
            Line(roc, style.GREEN, 3, label="ROC curve"),
            Dots(here, style.RED, "diamond", 11, label="this threshold"),
        ]
        readout = {
            "cancers missed (FP)": f"{fp} of {fp + tn}",
            "needless alarms (FN)": f"{fn} of {fn + tp}",
            "accuracy": percent((tp + tn) / len(y)),
        }
        alt = "Histograms of the two classes' scores, beside the ROC curve."
        return Figure([left, right], alt, readout, height=300)

    return Scene(
        draw,
        threshold=Slider("threshold", 0, -3, 3, 0.01),
        model=Menu("model", plain(*SCORERS)),
    )


def _training_cases() -> Dataset:
    """The chapter's training set. Its test set must have no say in any choice."""
    from sklearn.model_selection import train_test_split

    cancer = datasets.load("breast_cancer")
    rows = np.arange(len(cancer.y))
    return cancer.rows(train_test_split(rows, test_size=0.2, random_state=0)[0])
