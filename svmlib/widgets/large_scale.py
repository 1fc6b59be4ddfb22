"""The explorers of chapter 9."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import ipywidgets as ipw
import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer

from svmlib import datasets
from svmlib._arrays import Array
from svmlib.linear_problem import LinearProblem
from svmlib.models import SVC, LinearSVC
from svmlib.plots import style
from svmlib.plots.charts import bars, curves, percent
from svmlib.plots.diagrams import band
from svmlib.plots.figure import Dots, Figure, Line
from svmlib.plots.plane import class_dots, plane, straight
from svmlib.widgets.common import error, model_panel
from svmlib.widgets.controls import Stepper, listed_slider, log_slider, tick
from svmlib.widgets.explorer import CannotDraw, Explorer

EPOCHS = 30
MOST_WORDS = 14


def sgd_epochs() -> Explorer:
    """The chapter's SGD, epoch by epoch, with its step size on a slider."""
    data = datasets.blobs(200, noise=1.0, seed=1)
    X, y = np.column_stack([data.X, np.ones(200)]), data.y
    problem = LinearProblem(X, y, np.ones(200), squared=False)
    best = LinearSVC(loss="hinge", tol=1e-8, random_state=0).fit(*data)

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
        return path, [problem.primal(w) / best.certificate_.primal - 1 for w in path]

    def draw(eta: float, cooling: bool, epoch: int) -> Figure:
        path, excess = run(eta, cooling)
        left = plane(data)
        optimum = straight(left, best.coef_[0], best.intercept_[0])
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

    return Explorer(
        draw,
        eta=log_slider("η", 0.3, 1e-4, 3),
        cooling=tick("shrink η each epoch"),
        epoch=Stepper("epoch", 1, EPOCHS, 300),
    )


def random_features() -> Explorer:
    """A linear SVM on random Fourier features, beside the true RBF machine."""
    train, test, gamma = datasets.spiral(200), datasets.spiral(1000, seed=1), 2.0
    random = np.random.RandomState(0)
    omega = np.sqrt(2 * gamma) * random.normal(size=(2, 512))
    phase = random.uniform(0, 2 * np.pi, 512)
    exact = SVC(C=10, gamma=gamma).fit(*train)
    right = model_panel(train, exact.decision_function, "The RBF kernel", margins=False)

    @lru_cache
    def draw(count: int) -> Figure:
        def features(Z: Array) -> Array:
            return np.sqrt(2 / count) * np.cos(Z @ omega[:, :count] + phase[:count])

        model = SVC(kernel="linear", C=10).fit(features(train.X), train.y)
        left = model_panel(
            train,
            lambda Z: model.decision_function(features(Z)),
            f"{count} random feature{'s' if count > 1 else ''}",
            margins=False,
        )
        readout = {
            "test error": percent(1 - model.score(features(test.X), test.y)),
            "with the kernel": percent(error(exact, test)),
        }
        alt = "A spiral boundary from random features, beside the exact one."
        return Figure([left, right], alt, readout)

    counts = [1, 2, 4, 8, 12, 16, 24, 32, 48, 64, 128, 256, 512]
    return Explorer(draw, count=listed_slider("features", 8, counts))


def score_a_sentence(words: Any = None, model: Any = None) -> Explorer:
    """Type a sentence and see what each word adds to its score.

    `words` is a fitted vectoriser and `model` a linear classifier whose positive class
    is the modern one. By default both are fitted to `datasets.speeches()`.
    """
    if words is None or model is None:
        speeches, words = datasets.speeches(), TfidfVectorizer()
        features = words.fit_transform(speeches.text)
        model = LinearSVC(random_state=0).fit(features, speeches.year > 1945)
    vocabulary, w, b = (
        words.get_feature_names_out(),
        model.coef_[0],
        model.intercept_[0],
    )

    def draw(sentence: str) -> Figure:
        x = words.transform([sentence])
        if x.nnz == 0:
            raise CannotDraw("Type some words that a president might use.")
        pushes = x.data * w[x.indices]
        shown = np.argsort(-np.abs(pushes))[:MOST_WORDS]
        shown = shown[np.argsort(-pushes[shown])]
        label = "← before 1900      wⱼxⱼ      after 1945 →"
        figure = bars(vocabulary[x.indices[shown]], pushes[shown], label)
        figure.height, score = 330, pushes.sum() + b
        sums = {"all the words": pushes.sum(), "bias": b, "score": score}
        figure.readout = {k: f"{v:+.2f}".replace("-", "−") for k, v in sums.items()}
        figure.readout["verdict"] = "after 1945" if score > 0 else "before 1900"
        figure.note = _left_out(words, sentence, x.nnz)
        return figure.described("Each word's push towards one era or the other.")

    example = "Tonight I ask the Treasury to help our children"
    return Explorer(
        draw,
        sentence=ipw.Text(example, description="sentence", layout={"width": "90%"}),
    )


def _left_out(words: Any, sentence: str, known: int) -> str:
    """Say which of a sentence's words have no bar, and why."""
    typed = dict.fromkeys(words.build_analyzer()(sentence))
    unseen = [word for word in typed if word not in words.vocabulary_]
    notes = []
    if known > MOST_WORDS:
        notes.append(f"The strongest {MOST_WORDS} of {known} words are drawn.")
    if unseen:
        more = ", …" if len(unseen) > 5 else "."
        notes.append(f"Not in its vocabulary: {', '.join(unseen[:5])}{more}")
    return " ".join(notes)
