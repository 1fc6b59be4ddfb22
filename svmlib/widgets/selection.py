"""The explorers of chapter 7."""

from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np
from sklearn.metrics import confusion_matrix, roc_curve
from sklearn.model_selection import cross_val_predict, train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from svmlib import datasets
from svmlib._arrays import Array
from svmlib.datasets import Dataset
from svmlib.models import SVC
from svmlib.plots import style
from svmlib.plots.axes import linear_axis
from svmlib.plots.charts import cell_outline, cursor, percent
from svmlib.plots.figure import Area, Dots, Figure, Line, Panel
from svmlib.selection import grid_search
from svmlib.widgets.common import model_panel, vitals
from svmlib.widgets.controls import listed_slider, menu, slider
from svmlib.widgets.explorer import Explorer

SCORERS: dict[str, tuple[int, float | str]] = {  # each model's features, and its γ
    "2 features": (2, "scale"),
    "2 features, γ = 0.1": (2, 0.1),
    "30 features": (30, "scale"),
}


def pick_a_cell() -> Explorer:
    """Click a cell of the C × γ heat map, and see its model on two tumour features."""
    cancer = _training_cases().rows(slice(None, None, 3))
    raw = cancer.X[:, :2]
    X = StandardScaler().fit_transform(raw)
    names = [f"{name} (standardised)" for name in cancer.features[:2]]
    data = Dataset(X, cancer.y, names, cancer.classes)
    prices, gammas = [0.01, 0.1, 1, 10, 100, 1000], [0.001, 0.01, 0.1, 1, 10, 100]
    search = grid_search(
        raw, data.y, prices, gammas, preprocess=StandardScaler(), progress=False
    )
    (heat,) = search.heat_map().panels
    heat.marks = [  # a solid outline would pass for the boundary in the legend
        replace(mark, dash="dotted") if isinstance(mark, Line) else mark
        for mark in heat.marks
    ]

    def draw(C: float, gamma: float) -> Figure:
        i, j = prices.index(C), gammas.index(gamma)
        model = SVC(C=C, gamma=gamma).fit(*data)
        chosen = cell_outline(i, j, style.RED, "shown", reach=0.4)
        fitted = model_panel(data, model, grid_size=45_000)  # a click can afford it
        panels = [replace(heat, marks=[*heat.marks, chosen]), fitted]
        readout = vitals(model, data) | {
            "held-out error": percent(1 - search.scores[i, j])
        }
        alt = "A heat map of accuracy over C and γ, beside the chosen cell's boundary."
        return Figure(panels, alt, readout, height=360)

    def click(event: dict[str, Any]) -> None:
        for name, values, place in (
            ("C", prices, -event["y"]),
            ("gamma", gammas, event["x"]),
        ):
            explorer.controls[name].value = values[int(np.clip(round(place), 0, 5))]

    explorer = Explorer(
        draw, C=listed_slider("C", 1, prices), gamma=listed_slider("γ", 0.1, gammas)
    )
    explorer.canvas.listen(click, to="clicks")
    return explorer


def move_the_threshold() -> Explorer:
    """Slide the score above which a tumour is called benign, along the ROC curve."""
    X, y = _training_cases()
    edges = np.linspace(-3, 3, 31)

    @cache
    def held_out_scores(model: str) -> Array:
        features, gamma = SCORERS[model]
        pipeline = make_pipeline(StandardScaler(), SVC(gamma=gamma))
        return cross_val_predict(
            pipeline, X[:, :features], y, method="decision_function"
        )

    def draw(threshold: float, model: str) -> Figure:
        scores = held_out_scores(model)
        roc = np.column_stack(roc_curve(y, scores)[:2])
        counts = [np.histogram(scores[y == k], edges)[0] for k in (0, 1)]
        tn, fp, fn, tp = confusion_matrix(y, scores > threshold).ravel()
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

    return Explorer(
        draw,
        threshold=slider("threshold", 0, -3, 3, 0.01),
        model=menu("model", list(SCORERS)),
    )


def _training_cases() -> Dataset:
    """The chapter's training set. Its test set must have no say in any choice."""
    cancer = datasets.load("breast_cancer")
    rows = np.arange(len(cancer.y))
    return cancer.rows(train_test_split(rows, test_size=0.2, random_state=0)[0])
