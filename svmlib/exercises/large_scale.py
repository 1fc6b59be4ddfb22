"""The exercises of chapter 9."""

import numpy as np

from svmlib.exercises.kinds import Choice, Code, Number


def sgd_step(
    w: np.ndarray, x: np.ndarray, y: int, eta: float, lam: float
) -> np.ndarray:
    push = y * x if y * (w @ x) < 1 else 0
    return (1 - eta * lam) * w + eta * push


def best_alpha(alpha: float, w: np.ndarray, x: np.ndarray, y: int, C: float) -> float:
    slope = 1 - y * (w @ x) - alpha / (2 * C)
    return max(0, alpha + slope / (x @ x + 1 / (2 * C)))


_W, _X = np.array([1.0, -0.5]), np.array([1.0, 1])
_LONG_W, _LONG_X = np.array([0.5, -1.5, 0.125, 2]), np.array([-2, 0.375, 1.5, 0.25])


def _visits() -> list[tuple]:
    """(w, x, y), with y·f(x) on both sides of −1, 0 and 1, and just beside 1."""
    return [
        (w * reach / (y * w @ x), x, y)
        for w, x in [(_LONG_W, _LONG_X), (_LONG_X, _LONG_W)]
        for y in (1, -1)
        for reach in (-2.5, -0.5, 0.25, 0.996, 1.004, 3)
    ]


EXERCISES = [
    Number(
        solution=2e-6,
        mistakes={
            0.1: "That is 1/C. SGD averages the loss over the rows, so N comes in.",
            1 / 5000: "A larger C means less regularisation, so C goes underneath.",
        },
        hint="Divide the SVM's objective by CN.",
        why="alpha = λ = 1/(CN). With C fixed, more data means weaker regularisation.",
    ),
    Code(
        solution=sgd_step,
        planted=lambda w, x, y, eta, lam: (
            (1 - eta * lam) * w + eta * y * x * (y * (w @ x) < 0)
        ),
        cases=lambda: [
            (_W, _X, 1, 0.1, 0.5),
            (_W, _X, -1, 0.1, 0.5),
            (_W, 4 * _X, 1, 0.1, 0.5),
            (_W, 4 * _X, -1, 0.1, 0.5),
            *((*visit, 0.375, 0.025) for visit in _visits()),
            (_W, _X, 1, 1.5, 0.25),
            (_W, _X / 4, 1, 0.125, 3.0),
        ],
        mistakes={
            lambda w, x, y, eta, lam: (
                (1 - eta * lam) * w + eta * y * x
            ): "Now every point pushes. Beyond the margin the hinge is flat.",
        },
        hint="Where does the hinge loss start to slope?",
        why="Reacting only to mistakes is the perceptron, which is content with any "
        "separating line. Reacting to y·f(x) < 1 is what makes a margin.",
    ),
    Code(
        solution=best_alpha,
        cases=lambda: [
            (0.2, _W, _X, 1, 1.0),
            (0.01, _W, 8 * _X, 1, 1.0),
            (0.1, 9 * _W, _X, -1, 0.25),
            (0.0, _W, _X / 4, -1, 5.0),
            (3.0, _W, 2 * _X, -1, 0.0625),
            *((1.625, *visit, 2.125) for visit in _visits()),
        ],
        mistakes={
            lambda alpha, w, x, y, C: np.clip(
                alpha + (1 - y * (w @ x)) / (x @ x), 0, C
            ): (
                "That is the plain hinge's step. The new term changes slope and "
                "curvature."
            ),
            lambda alpha, w, x, y, C: (
                alpha + (1 - y * (w @ x) - alpha / (2 * C)) / (x @ x + 1 / (2 * C))
            ): "α cannot go below 0.",
            lambda alpha, w, x, y, C: max(
                0, alpha + (1 - y * (w @ x)) / (x @ x + 1 / (2 * C))
            ): "The curvature is right. The new term changes the slope too.",
            lambda alpha, w, x, y, C: max(
                0, alpha + (1 - y * (w @ x) - alpha / (2 * C)) / (x @ x)
            ): "The slope is right. The new term changes the curvature too.",
            lambda alpha, w, x, y, C: min(C, best_alpha(alpha, w, x, y, C)): (
                "The squared hinge has no ceiling."
            ),
        },
        hint="The term −α²/(4C) adds −α/(2C) to the slope and 1/(2C) to the curvature.",
        why="This is `LinearSVC`'s default step. It is chapter 2's ridge again, with "
        "τ = 1/(2C): springs in place of posts.",
    ),
    Choice(
        solution="a",
        mistakes={
            "b": "Its Gram matrix has 10¹² entries, and text needs no more dimensions.",
            "c": "Stored densely, X alone would take 800 GB.",
        },
        hint="How many entries of X are not zero? How many has the Gram matrix?",
        why="An epoch costs one pass over the 50 million non-zero entries.",
    ),
    Choice(
        solution="b",
        mistakes={
            "a": "The diagnosis is not among the features. What do one patient's "
            "scans share?",
            "c": "Each test scan is unseen, but is each test patient?",
        },
        hint="What will the model be asked to do in use?",
        why="It can recognise the patient and not the disease. Split along the "
        "boundary "
        "across which you want to generalise: by speech, by patient, by date.",
    ),
]
