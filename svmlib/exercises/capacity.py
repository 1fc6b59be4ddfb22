"""The exercises of chapter 5."""

import numpy as np

from svmlib.exercises.kinds import Choice, Code, Number


def radius_times_w_squared(K: np.ndarray, y: np.ndarray, alpha: np.ndarray) -> float:
    w_squared = (alpha * y) @ K @ (alpha * y)
    return np.diag(K).max() * w_squared


def error_bound(alpha: np.ndarray) -> float:
    return float(np.mean(alpha > 0))


_K = np.array([[4.0, 1, 0], [1, 9, 2], [0, 2, 1]])
_CLOUD = np.array([[1, -0.5], [-1, 0.25], [0.5, 2], [0, 1], [-2.25, -1.5]])

EXERCISES = [
    Number(
        solution=22,
        mistakes={
            32: "That is every labelling. Lines shatter no more than 3 points.",
            11: "Each line gives two labellings, one for each choice of positive side.",
            10: "That is for lines through the origin. With a bias, k runs up "
            "to d = 2.",
        },
        hint="Use Cover's count with N = 5 and d = 2, or count runs of neighbours.",
        why="2·(1 + 4 + 6) = 22. Directly: a line cuts off a run of neighbouring "
        "corners, and there are 5 runs of each length from 1 to 4, plus all and none.",
    ),
    Code(
        solution=radius_times_w_squared,
        cases=lambda: [
            (_K, np.array([1, -1, 1]), np.array([0.5, 2, 1.5])),
            (_K + 1, np.array([1, -1, -1]), np.array([1.0, 1, 0])),
            (_K, np.array([1, 1, -1]), np.array([0.75, 0, 0.75])),
            (
                _CLOUD @ _CLOUD.T,
                np.array([-1, 1, 1, -1, 1]),
                np.array([0.25, 0.125, 0.5, 0.75, 0.375]),
            ),
            (
                _CLOUD[::-1] @ _CLOUD[::-1].T / 16,
                np.array([1, -1, -1, -1, 1]),
                np.array([3.0, 0.5, 2, 2, 1.5]),
            ),
        ],
        mistakes={
            lambda K, y, alpha: (
                np.diag(K).max() * (alpha @ K @ alpha)
            ): "The labels are missing: w = Σ αᵢyᵢφ(xᵢ).",
            lambda K, y, alpha: (
                radius_times_w_squared(K, y, alpha) * np.diag(K).max()
            ): ("K(x, x) is already a squared length."),
            lambda K, y, alpha: (
                np.diag(K).max() * alpha.sum()
            ): "‖w‖² = Σα holds only at a hard-margin optimum. Use αᵀQα.",
            lambda K, y, alpha: (alpha * y) @ K @ (alpha * y): "That is ‖w‖². Now R².",
        },
        hint="‖φ(xᵢ)‖² is on the diagonal of K, and ‖w‖² = αᵀQα.",
        why="Both factors come from the Gram matrix, so this works in infinitely many "
        "dimensions. A ball with a better centre can only make R smaller.",
    ),
    Code(
        solution=error_bound,
        planted=lambda alpha: np.mean((alpha > 0) & (alpha < alpha.max())),
        cases=lambda: [
            (np.array([0, 0.3, 1, 1, 0, 0, 0.7, 0]),),
            (np.array([2.0, 2, 2, 2]),),
            (np.array([0.004, 0, 0.01, 0.006, 0, 0, 0]),),
            (np.array([0, 50, 0.125, 0, 49.875, 0, 0, 0, 0]),),
        ],
        mistakes={
            lambda alpha: np.mean(
                alpha == alpha.max()
            ): "Removing a free support vector "
            "moves the boundary too, and it may then be misclassified.",
            lambda alpha: np.sum(alpha > 0): "That is a count. The bound is a share.",
        },
        hint="Which points can be removed with no effect on the solution?",
        why="Only points with α = 0 are sure to be right when left out. Those at the "
        "ceiling include every training mistake, so they above all must be counted.",
    ),
    Choice(
        solution="b",
        mistakes={
            "a": "The boundary is a straight line whatever C is. It cannot wiggle.",
            "c": "The VC dimension belongs to the family: for lines it is 3.",
        },
        hint="What does a small C do to the width of the band?",
        why="Every point on or inside the band is a support vector, so the band holds "
        "nearly all of them. Either a small C has made it wide, and a larger C may "
        "help, or the classes overlap so much that no C will.",
    ),
    Choice(
        solution="a",
        mistakes={
            "b": "Lines cannot shatter three points in a row, yet their VC dimension "
            "is 3.",
            "c": "The definition asks for one set of points that is shattered.",
        },
        hint="Read the definition again: some set of h points, or every set?",
        why="One bad layout proves nothing, since the VC dimension asks whether some "
        "layout is shattered. Conics are hyperplanes in 5 features, so theirs is 6.",
    ),
]
