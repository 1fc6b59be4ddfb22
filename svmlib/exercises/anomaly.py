"""The exercises of chapter 11."""

import numpy as np

from svmlib.exercises.kinds import Choice, Code, Number


def outlier_share(f: np.ndarray) -> float:
    return float(np.mean(f < -1e-6))


def distance_from_centre(K: np.ndarray, alpha: np.ndarray) -> np.ndarray:
    a = alpha / alpha.sum()
    return np.diag(K) - 2 * K @ a + a @ K @ a


_K = np.array([[1.0, 0.5, 0.1], [0.5, 2, 0.3], [0.1, 0.3, 1]])
_CLOUD = np.array([[1, -0.5], [-1, 0.25], [0.5, 2], [3, 1], [-2.25, -1.5]])

EXERCISES = [
    Number(
        solution=11,
        mistakes={
            10: "Ten multipliers of at most 1 cannot add up to 10.5.",
            10.5: "That is Σα. A count of points is a whole number.",
        },
        hint="The multipliers add up to νN, and none exceeds 1.",
        why="Σα = 10.5 needs at least 11 points to carry it, and leaves room for at "
        "most 10 outliers.",
    ),
    Code(
        solution=outlier_share,
        planted=lambda f: np.mean(f < 0),
        cases=lambda: [
            (np.array([0.8, -2e-13, 3e-14, -0.4, -1e-15, 0.1, 0, -0.02]),),
            (np.array([-1.5, 0.004, -0.004, -3e-13, 2.0, -1.5, 0.3]),),
            (np.array([-0.5, -1e-14, -0.3, 0.2, -0.1]),),
        ],
        mistakes={
            lambda f: np.mean(
                f <= 0
            ): "That counts still more of the boundary's points.",
            lambda f: np.mean(
                f < -0.1
            ): "That allowance is so wide that it hides a true outlier.",
            lambda f: np.mean(
                f < -0.01
            ): "That allowance hides an outlier that is only just outside.",
        },
        hint="In exact arithmetic, what is f at a free support vector? And in float64?",
        why="Free support vectors have f = 0, and rounding can put any of them "
        "just below it. An outlier has a slack above the solver's tolerance.",
    ),
    Code(
        solution=distance_from_centre,
        cases=lambda: [
            (_K, np.array([1.0, 0.5, 0.5])),
            (_CLOUD @ _CLOUD.T, np.array([0.125, 0, 1, 0.75, 0.5])),
            (_CLOUD @ _CLOUD.T / 9, np.array([0.25, 2, 0, 0.125, 1.5])),
            (_K, np.array([0.125, 0.25, 0.25])),
        ],
        mistakes={
            lambda K, alpha: (
                np.diag(K) - 2 * K @ alpha + alpha @ K @ alpha
            ): "The centre is an average: divide α by its sum.",
            lambda K, alpha: (
                np.diag(K) - 2 * K @ alpha / alpha.sum()
            ): "The centre's own squared length is missing.",
        },
        hint="Expand ‖φ(xᵢ) − c‖², with c = Σ aⱼφ(xⱼ) and a = α/Σα.",
        why="When K(x, x) is constant only the middle term varies, and it is the "
        "one-class score turned over.",
    ),
    Choice(
        solution="b",
        mistakes={
            "a": "The bound is about training points. Try γ = 100 in the explorer.",
            "c": "The region shrinks to small islands. Do new points land on them?",
        },
        hint="Does the ν bound say anything of points that were not in the "
        "training set?",
        why="With narrow bumps nearly every training point sits on the boundary, and "
        "most new points fall between them. Measure false alarms on held-out points.",
    ),
    Number(
        solution=0.2,
        mistakes={
            0.1: "Each class carries half of Σα, so the limit is twice the share.",
            1: "The smaller class cannot carry its half of Σα = νN.",
        },
        hint="Each class's multipliers add up to νN/2, and none exceeds 1.",
        why="νN/2 ≤ 20 gives ν ≤ 0.2.",
    ),
]
