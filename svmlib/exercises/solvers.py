"""The exercises of chapter 8."""

import numpy as np

from svmlib.exercises.kinds import Choice, Code, Number


def ascend(alpha: np.ndarray, H: np.ndarray, eta: float, C: float) -> np.ndarray:
    return np.clip(alpha + eta * (1 - H @ alpha), 0, C)


def longest_move(alpha_i: float, y_i: int, alpha_j: float, y_j: int, C: float) -> float:
    room_i = C - alpha_i if y_i > 0 else alpha_i
    room_j = alpha_j if y_j > 0 else C - alpha_j
    return min(room_i, room_j)


_H = np.array([[2.0, -1, 3], [-1, 2, 0], [3, 0, 9]])
_SIGNED = np.array([[1, -0.5], [-1, 0.25], [0.5, 2], [-0.75, -1.5]])  # the rows yᵢxᵢ

EXERCISES = [
    Code(
        solution=ascend,
        planted=lambda alpha, H, eta, C: alpha + eta * (1 - H @ alpha),
        cases=lambda: [
            (np.array([0.9, 0.1, 0.05]), _H, 0.1, 1.0),
            (np.array([0.2, 0, 0.1]), _H, 0.5, 0.2),
            (np.array([1.5, 2.375, 0, 0.125]), _SIGNED @ _SIGNED.T, 0.125, 2.375),
            (np.array([0.125, 0, 0.25, 0.125]), _SIGNED @ _SIGNED.T / 4, 1.5, 4.0),
        ],
        mistakes={
            lambda alpha, H, eta, C: ascend(
                alpha, H, eta, np.inf
            ): "The floor is right. The ceiling should be C.",
            lambda alpha, H, eta, C: np.minimum(
                alpha + eta * (1 - H @ alpha), C
            ): "The ceiling is right. The floor should be 0.",
        },
        hint="Which constraints does the penalty not look after? They must hold after "
        "the step.",
        why="A negative α lets a safe point pull the boundary towards itself. Every "
        "point is then drawn to its margin, which is least squares, not an SVM.",
    ),
    Number(
        solution=0.2,
        mistakes={
            0.1: "At α = 0 the two points want biases of +1 and −1, which differ by 2.",
            2 / 25: "κ is the squared distance between the points, not ‖xᵢ‖².",
            2 / 10**0.5: "κ is the squared distance, with no root.",
        },
        hint="At α = 0, bᵢ = yᵢ. For the linear kernel, κ = ‖xᵢ − xⱼ‖².",
        why="t = (1 − (−1))/10 = 0.2, which is inside the box. With two points one "
        "step solves the problem: compare exercise 2.1.",
    ),
    Code(
        solution=longest_move,
        cases=lambda: [
            (a, y_i, b, y_j, C)
            for a, b, C in [
                (0.3, 0.5, 2.0),
                (1.9, 0.4, 2.0),
                (0.7, 1.6, 2.0),
                (0.125, 0.375, 0.625),
                (4.875, 3.125, 7.0625),
                (0.0, 1.0, 1.0),
            ]
            for y_i in (1, -1)
            for y_j in (1, -1)
        ],
        mistakes={
            lambda alpha_i, y_i, alpha_j, y_j, C: min(C - alpha_i, alpha_j): "That is "
            "right only when both labels are +1. A label of −1 reverses the direction.",
            lambda alpha_i, y_i, alpha_j, y_j, C: longest_move(
                alpha_i, y_i, alpha_j, -y_j, C
            ): ("αⱼ moves by −yⱼt: mind the minus sign."),
        },
        hint="αᵢ moves by +yᵢt and αⱼ by −yⱼt. Which wall is each heading for?",
        why="Whichever multiplier reaches its wall first ends the step.",
    ),
    Choice(
        solution="b",
        mistakes={
            "a": "λ is part of H, so it changes L.",
            "c": "A larger penalty makes yᵀα smaller: b = λ·yᵀα stays bounded.",
        },
        hint="H = Q + λyyᵀ. What is the largest eigenvalue of yyᵀ?",
        why="The bias is regularised less, so the optimum nears the true SVM. But L "
        "grows like λN, so η must shrink and the climb slows.",
    ),
    Number(
        solution=0.15,
        mistakes={
            0.2: "That is the top of the parabola. Does the box let t get there?",
            0.1: "That is t. Now put it into gain(t).",
        },
        hint="First cut t to fit the box. The formula for the peak no longer applies.",
        why="The box stops t at 0.1, so the gain is 2·0.1 − ½·10·0.1² = 0.15. Both "
        "points are now bounded support vectors.",
    ),
]
