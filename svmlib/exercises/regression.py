"""The exercises of chapter 10."""

import numpy as np

from svmlib.exercises.kinds import Choice, Code, Number


def tube_loss(t: np.ndarray, f: np.ndarray, epsilon: float) -> np.ndarray:
    return np.maximum(0, np.abs(t - f) - epsilon)


def bias_from(beta: float, t: float, kernel_sum: float, epsilon: float) -> float:
    return t - kernel_sum - np.sign(beta) * epsilon


EXERCISES = [
    Code(
        solution=tube_loss,
        cases=lambda: [
            (np.array([1.0, 2, 3, 4]), np.array([1.1, 3, 1, 4]), 0.25),
            (
                np.array([2.5, -3, 0.5, -1.125, 2.5]),
                np.array([-1.0, 0.375, -0.5, -4, 7]),
                1.125,
            ),
        ],
        mistakes={
            lambda t, f, epsilon: np.maximum(0, t - f - epsilon): "Only points above "
            "the tube pay. Those below it should too.",
            lambda t, f, epsilon: (
                np.abs(t - f) * (np.abs(t - f) > epsilon)
            ): "Charge only "
            "for the part of the error beyond ε, so that the loss has no jump.",
            lambda t, f, epsilon: tube_loss(
                t, f, epsilon
            ).sum(): "Return one loss a point.",
        },
        hint="It is the hinge, applied to |t − f|.",
        why="Inside the tube the loss is exactly zero, which is what makes SVR sparse.",
    ),
    Number(
        solution=2,
        mistakes={
            3: "That line passes through both points. A flatter one stays within ε.",
            2.5: "Both ends of the line can give way by ε.",
        },
        hint="The flattest line is ε above the lower point and ε below the higher.",
        why="It runs from (0, 0.5) to (1, 2.5). SVR always leans towards flatness.",
    ),
    Code(
        solution=bias_from,
        planted=lambda beta, t, kernel_sum, epsilon: t - kernel_sum,
        cases=lambda: [
            (0.4, 2.0, 1.2, 0.1),
            (-0.7, -1.0, 0.3, 0.25),
            (0.004, -0.375, -2.25, 1.125),
            (-3.0, 1.5, 0.5, 0.5),
            (0.6, 0.4375, 1.1875, 0.0625),
        ],
        mistakes={
            lambda beta, t, kernel_sum, epsilon: (
                t - kernel_sum - epsilon
            ): "That is right on the tube's top. A negative β is on its bottom.",
            lambda beta, t, kernel_sum, epsilon: (
                t - kernel_sum + np.sign(beta) * epsilon
            ): ("With β > 0 the point is above the curve: f = t − ε."),
        },
        hint="Does the curve pass through a free support vector?",
        why="A free support vector lies on the tube's wall, ε away from the curve.",
    ),
    Choice(
        solution="b",
        mistakes={
            "a": "That is what a squared loss does. Can this point's β grow any more?",
            "c": "It is outside the tube, so its β is at the ceiling, not at zero.",
        },
        hint="The target appears in the point's KKT condition. Does it still hold?",
        why="The point keeps β = C and stays above the tube, so every KKT condition "
        "still holds and the same f is optimal.",
    ),
    Choice(
        solution="c",
        mistakes={
            "a": "How far can Σβᵢ K reach, with each |βᵢ| at most 1?",
            "b": "An ε of 0.1 is nothing beside prices; most points are outside "
            "the tube.",
        },
        hint="ε is in the target's units, and so in effect is C.",
        why="With |βᵢ| ≤ 1 and K ≤ 1, f can move at most a few hundred from b. "
        "Standardise the target, or scale C and ε with it.",
    ),
]
