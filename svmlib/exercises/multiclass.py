"""The exercises of chapter 6."""

import numpy as np

from svmlib.exercises.kinds import Choice, Code, Number


def knockout(duels: np.ndarray) -> int:
    first, last = 0, len(duels) - 1
    while first < last:
        if duels[first, last] > 0:
            first += 1
        else:
            last -= 1
    return first


def predict_one_against_rest(scores: np.ndarray) -> np.ndarray:
    return scores.argmax(axis=1)


def found_share(table: np.ndarray) -> np.ndarray:
    return np.diag(table) / table.sum(axis=1)


def _duels() -> list[tuple]:
    random = np.random.RandomState(1)
    scores = [random.normal(size=(k, k)).round(3) for k in [3, 4, 5, 2, 6, 7] * 4]
    close_calls = np.array([[0, -1, 0.002], [0, 0, -0.003], [0, 0, 0]])
    return [(np.triu(duels, 1),) for duels in [*scores, close_calls]]


EXERCISES = [
    Number(
        solution=325,
        mistakes={
            26: "That is one-against-rest.",
            650: "A against B is the same machine as B against A.",
            676: "No class meets itself, and each pair meets once.",
        },
        hint="Count the pairs of letters.",
        why="26·25/2 = 325, against 26 for one-against-rest. But each machine is "
        "trained on only two letters' examples.",
    ),
    Code(
        solution=predict_one_against_rest,
        planted=lambda scores: (scores > 0).argmax(axis=1),
        cases=lambda: [
            (np.array([[2, -1, -3], [0.1, 1.5, -2], [-2, -1.2, -0.1]]),),
            (np.array([[-5, 0.4, -1, 0.5]]),),
            (
                np.array(
                    [[1.5, 3.001, 3.004], [0.2, -1, -3], [-0.3, -0.2, -4], [2, 2.5, 1]]
                ),
            ),
            (np.array([[0.3, -0.3], [-2, 1], [4, -1]]),),
        ],
        mistakes={
            lambda scores: np.abs(scores).argmax(axis=1): "A large negative score is a "
            "confident no. Keep the signs.",
            lambda scores: scores.argmax(axis=0): "Choose along each row: `axis=1`.",
        },
        hint="What does it return when two machines say yes, or none does?",
        why="Signs discard the confidence. When several machines say yes the first of "
        "them wins, and when none does, class 0 wins. Compare the scores themselves.",
    ),
    Code(
        solution=found_share,
        cases=lambda: [
            (np.array([[8, 2, 0], [1, 3, 0], [3, 0, 3]]),),
            (np.array([[1, 0], [5, 2]]),),
            (np.array([[5, 1, 0, 1], [2, 0, 3, 1], [0, 4, 9, 0], [1, 0, 2, 14]]),),
        ],
        mistakes={
            lambda table: np.diag(table) / table.sum(axis=0): "You divide by how often "
            "each class was predicted. The true classes are the rows.",
            lambda table: np.diag(table) / table.sum(): "Divide each entry by the size "
            "of its own class, not by the total.",
            lambda table: (
                np.trace(table) / table.sum()
            ): "That is the overall accuracy. Return one share for each class.",
        },
        hint="Row i of the table holds every example whose true class is i.",
        why="This is each class's recall. A small class can be missed entirely while "
        "the overall accuracy looks good.",
    ),
    Code(
        solution=knockout,
        cases=_duels,
        mistakes={
            lambda duels: knockout(
                -duels
            ): "You knock out the winner. A positive score favours the later class.",
            lambda duels: ((duels > 0).sum(0) + (duels < 0).sum(1)).argmax(): "That is "
            "the full vote. Play only first against last.",
        },
        hint="Keep two indices, `first` and `last`, and move the loser's inwards.",
        why="This is the decision DAG of Platt, Cristianini and Shawe-Taylor (2000). "
        "It consults k − 1 machines and never ties, but depends on the classes' order.",
    ),
    Choice(
        solution="b",
        mistakes={
            "a": "Can one line put the middle cloud on one side and both others "
            "opposite?",
            "c": "Each pair of clouds is separable by a line.",
        },
        hint="Sketch the task of the machine for the middle class.",
        why="Every pair is separable, so the duels are perfect. The middle class's own "
        "machine faces a problem that no line solves.",
    ),
]
