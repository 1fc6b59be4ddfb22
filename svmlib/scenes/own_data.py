"""The scene of chapter 12."""

from typing import Any

import numpy as np

from svmlib import datasets
from svmlib._arrays import Array
from svmlib.datasets import Dataset
from svmlib.plots.charts import curves, percent
from svmlib.plots.figure import Figure
from svmlib.plots.marks import Dots, Line, Panel
from svmlib.plots.plane import class_dots, plane
from svmlib.scenes.controls import ListedSlider
from svmlib.scenes.scene import Scene, prepared_by

COUNTS = [0, 1, 2, 4, 8, 16, 32, 64]


def _every_fit() -> dict[str, Any]:
    from sklearn.ensemble import RandomForestClassifier
    from sklearn.preprocessing import scale

    from svmlib.models import SVC

    X, y = datasets.moons(1300, noise=0.15)
    X = np.column_stack([scale(X), np.random.RandomState(0).normal(size=(len(y), 64))])
    train, test = slice(300), slice(300, None)

    def is_right(model: SVC | RandomForestClassifier, count: int) -> Array:
        used = X[:, : 2 + count]
        return model.fit(used[train], y[train]).predict(used[test]) == y[test]

    def best_svm(count: int) -> Array:
        """The best of several settings on the test points, which flatters the SVM."""
        svms = [SVC(C=C, gamma=g / (2 + count)) for C in (1, 30) for g in (0.1, 1, 3)]
        return max((is_right(svm, count) for svm in svms), key=np.sum)

    forest = RandomForestClassifier(30, max_features=0.7, random_state=0)
    right = {
        "RBF SVM": [best_svm(count) for count in COUNTS],
        "random forest": [is_right(forest, count) for count in COUNTS],
    }
    straight = is_right(SVC(kernel="linear"), 0).mean()
    useful = Dataset(
        X[test, :2],
        y[test],
        ("useful column 1", "useful column 2"),
        {-1: "−1", 1: "+1"},
    )
    return {"useful": useful, "right": right, "straight": straight}


@prepared_by(_every_fit)
def useless_columns(useful: Dataset, right: dict[str, list], straight: float) -> Scene:
    """Add columns of noise to the moons, and score an SVM beside a random forest."""

    def draw(count: int) -> Figure:
        k = COUNTS.index(count)
        scores = {name: np.mean(rows[: k + 1], axis=1) for name, rows in right.items()}
        panels = [_mistakes(useful, right["RBF SVM"][k]), _chart(scores, straight)]
        alt = (
            "The test points with the SVM's mistakes crossed, and the accuracy of the "
            "SVM and of a random forest against the number of columns of noise."
        )
        readout = {name: percent(score[-1]) for name, score in scores.items()}
        return Figure(
            panels, alt, readout | {"a line, with no noise": percent(straight)}
        )

    return Scene(draw, count=ListedSlider("noise columns", 2, COUNTS))


def _mistakes(data: Dataset, is_right: Array) -> Panel:
    panel = plane(data, "The test points", pad=0.05)
    panel.marks += class_dots(data, size=4)
    panel.marks.append(Dots(data.X[~is_right], "ink", "cross", label="SVM's mistake"))
    return panel


def _chart(scores: dict[str, Array], straight: float) -> Panel:
    """The curves end at the slider's value, so that they give nothing away."""
    shown = COUNTS[: len(scores["RBF SVM"])]
    named = {name: 100 * score for name, score in scores.items()}
    labels = "columns of noise", "test accuracy (%)"
    (panel,) = curves(range(len(shown)), named, *labels, ylim=(80, 101)).panels
    panel.x.ticks = list(enumerate(map(str, shown)))
    level = np.column_stack([panel.x.limits, [100 * straight] * 2])
    panel.marks.insert(0, Line(level, "muted", 1.5, "dotted", "a line, with no noise"))
    return panel
