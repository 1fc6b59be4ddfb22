"""The scenes of chapter 9."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import numpy as np

from svmlib import datasets
from svmlib._arrays import Array
from svmlib.datasets import Dataset
from svmlib.kernels import Kernel
from svmlib.linear_problem import LinearProblem
from svmlib.plots import style
from svmlib.plots.charts import bars, curves, percent
from svmlib.plots.diagrams import band
from svmlib.plots.figure import Figure
from svmlib.plots.marks import Dots, Line
from svmlib.plots.plane import class_dots, plane, straight
from svmlib.scenes.common import GRID_POINTS, classify, error, model_panel
from svmlib.scenes.controls import ListedSlider, LogSlider, Stepper, TextBox, Tick
from svmlib.scenes.scene import CannotDraw, Scene, prepared_by
from svmlib.scenes.words import FittedWords, Words, speeches_model

EPOCHS = 30
MOST_WORDS = 14


def _optimum() -> dict[str, Any]:
    from svmlib.models import LinearSVC

    data = datasets.blobs(200, noise=1.0, seed=1)
    best = LinearSVC(loss="hinge", tol=1e-8, random_state=0).fit(*data)
    return {"data": data, "best": np.append(best.coef_, best.intercept_)}


@prepared_by(_optimum)
def sgd_epochs(data: Dataset, best: Array) -> Scene:
    """The chapter's SGD, epoch by epoch, with its step size on a slider."""
    X, y = np.column_stack([data.X, np.ones(200)]), data.y
    problem = LinearProblem(X, y, np.ones(200), squared=False)
    lowest = problem.primal(best)

    def epochs(eta: float, cooling: bool) -> Iterator[Array]:
        w, random = np.zeros(3), np.random.RandomState(0)
        for epoch in range(EPOCHS + 1):
            yield w
            step = eta / (1 + epoch) if cooling else eta
            for row in (y[:, None] * X)[random.permutation(200)]:
                w = (1 - step / 200) * w + (step * row if row @ w < 1 else 0)

    @lru_cache(64)
    def run(eta: float, cooling: bool) -> tuple[list[Array], list[float]]:
        path = list(epochs(eta, cooling))
        return path, [problem.primal(w) / lowest - 1 for w in path]

    def draw(eta: float, cooling: bool, epoch: int) -> Figure:
        path, excess = run(eta, cooling)
        left = plane(data)
        optimum = straight(left, best[:2], best[2])
        left.marks += [
            Line(optimum, style.GREEN, 4, label="the optimum"),
            *band(left, path[epoch][:2], path[epoch][2]),
            *class_dots(data, size=5),
        ]
        name = "excess over the optimum"
        so_far = np.where(np.arange(EPOCHS + 1) <= epoch, excess, np.nan) * 100
        limits = min(1e-3, np.nanmin(so_far) / 2), max(1e3, np.nanmax(so_far) * 2)
        (right,) = curves(
            range(EPOCHS + 1), {"": so_far}, "epoch", f"{name} (%)", "y", limits
        ).panels
        right.marks.append(Dots([epoch, np.log10(so_far[epoch])], style.BLUE))
        alt = "SGD's line beside the optimum, and its excess objective by epoch."
        return Figure([left, right], alt, {name: percent(excess[epoch])}, height=300)

    return Scene(
        draw,
        eta=LogSlider("η", 0.3, 1e-4, 3),
        cooling=Tick("shrink η each epoch"),
        epoch=Stepper("epoch", 1, EPOCHS, 300),
    )


@prepared_by(
    lambda: {"train": datasets.spiral(200), "test": datasets.spiral(1000, seed=1)}
)
def random_features(train: Dataset, test: Dataset) -> Scene:
    """A linear SVM on random Fourier features, beside the true RBF machine."""
    gamma, random = 2.0, np.random.RandomState(0)
    omega = np.sqrt(2 * gamma) * random.normal(size=(2, 512))
    phase = random.uniform(0, 2 * np.pi, 512)
    exact = classify(train, 10, Kernel("rbf", gamma))
    right = model_panel(
        train,
        exact,
        "The RBF kernel",
        margins=False,
        support=None,
        grid_size=GRID_POINTS,
    )

    @lru_cache
    def draw(count: int) -> Figure:
        def features(Z: Array) -> Array:
            return np.sqrt(2 / count) * np.cos(Z @ omega[:, :count] + phase[:count])

        def f(Z: Array) -> Array:
            return linear(features(Z))

        linear = classify(Dataset(features(train.X), train.y), 10)
        left = model_panel(
            train,
            f,
            f"{count} random feature{'s' if count > 1 else ''}",
            margins=False,
        )
        readout = {
            "test error": percent(error(f, test)),
            "with the kernel": percent(error(exact, test)),
        }
        alt = "A spiral boundary from random features, beside the exact one."
        return Figure([left, right], alt, readout)

    counts = [1, 2, 4, 8, 12, 16, 24, 32, 48, 64, 128, 256, 512]
    return Scene(draw, count=ListedSlider("features", 8, counts))


def _words_and_weights(words: Any = None, model: Any = None) -> dict[str, Any]:
    if words is not None and model is not None:
        words = FittedWords(words)
    else:
        words, model = speeches_model()
    return {"words": words, "w": model.coef_[0], "b": model.intercept_[0]}


@prepared_by(_words_and_weights)
def score_a_sentence(words: Words | FittedWords, w: Array, b: float) -> Scene:
    """Type a sentence and see what each word adds to its score.

    `words` is a fitted vectoriser and `model` a linear classifier whose positive class
    is the modern one. By default both are fitted to `datasets.speeches()`.
    """
    vocabulary = np.array(sorted(words.columns, key=words.columns.__getitem__))

    def draw(sentence: str) -> Figure:
        columns, x = words.vector(sentence)
        if len(x) == 0:
            raise CannotDraw("Type some words that a president might use.")
        pushes = x * w[columns]
        shown = np.argsort(-np.abs(pushes))[:MOST_WORDS]
        shown = shown[np.argsort(-pushes[shown])]
        label = "← before 1900      wⱼxⱼ      after 1945 →"
        figure = bars(vocabulary[columns[shown]], pushes[shown], label)
        figure.height, score = 330, pushes.sum() + b
        sums = {"all the words": pushes.sum(), "bias": b, "score": score}
        figure.readout = {k: f"{v:+.2f}".replace("-", "−") for k, v in sums.items()}
        figure.readout["verdict"] = "after 1945" if score > 0 else "before 1900"
        figure.note = _left_out(words, sentence, len(x))
        return figure.described("Each word's push towards one era or the other.")

    example = "Tonight I ask the Treasury to help our children"
    return Scene(draw, sentence=TextBox("sentence", example))


def _left_out(words: Words | FittedWords, sentence: str, known: int) -> str:
    """Say which of a sentence's words have no bar, and why."""
    typed = dict.fromkeys(words.split(sentence))
    unseen = [word for word in typed if word not in words.columns]
    notes = []
    if known > MOST_WORDS:
        notes.append(f"The strongest {MOST_WORDS} of {known} words are drawn.")
    if unseen:
        more = ", …" if len(unseen) > 5 else "."
        notes.append(f"Not in its vocabulary: {', '.join(unseen[:5])}{more}")
    return " ".join(notes)
