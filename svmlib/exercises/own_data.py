"""The exercises of chapter 12."""

import numpy as np

from svmlib.exercises.kinds import Choice, Code, Number


def fill_gaps(train: np.ndarray, test: np.ndarray) -> np.ndarray:
    return np.where(np.isnan(test), np.nanmedian(train), test)


def one_hot(values: np.ndarray, known: np.ndarray) -> np.ndarray:
    return values[:, None] == known


EXERCISES = [
    Number(
        solution=float(np.exp(-1)),
        tolerance=0.005,
        mistakes={
            float(np.exp(-0.5)): "Two of the 0-or-1 columns differ, not one.",
            float(np.exp(-0.5 * 2**0.5)): "The kernel uses the squared distance.",
        },
        hint="Write out both rows' three 0-or-1 columns, and subtract.",
        why="The rows differ by 1 in two columns, so the squared distance is 2 and "
        "K = exp(−0.5 × 2). That holds for any two islands.",
    ),
    Code(
        solution=fill_gaps,
        planted=lambda train, test: np.where(np.isnan(test), np.nanmedian(test), test),
        cases=lambda: [
            (np.array([1, np.nan, 2, 9]), np.array([20, np.nan, 30, 70])),
            (
                np.array([-4, 0, np.nan, -1.25, -9, 7, np.nan, -4]),
                np.array([np.nan, 0, -2.125, np.nan, 0.5, 0.5]),
            ),
            (np.array([0.125, 6, 0.5, 0.25]), np.array([np.nan, 2])),
            (np.array([3.0, np.nan]), np.array([5.0, -1])),
        ],
        mistakes={
            lambda train, test: np.where(np.isnan(test), np.nanmean(train), test): (
                "Those are the right rows, but that is their mean."
            ),
            lambda train, test: np.where(np.isnan(test), np.median(train), test): (
                "The training rows have gaps too: use `np.nanmedian`."
            ),
            lambda train, test: np.where(
                np.isnan(test), np.nanmedian(np.r_[train, test]), test
            ): "The test rows still have a say in the median.",
        },
        hint="What would it do if the new rows arrived one at a time?",
        why="The median is part of the model, so it is learned from the training rows. "
        "Otherwise one row's prediction depends on which others come with it.",
    ),
    Code(
        solution=one_hot,
        cases=lambda: [
            (np.array([7, 3, 5, 7]), np.array([3, 4, 7])),
            (np.array([9, 0, -1, 2, -2]), np.array([-1, 0, 1, 2, 5])),
            (
                np.array(["Dream", "Anvers", "Biscoe"]),
                np.array(["Torgersen", "Biscoe", "Dream"]),
            ),
            (np.array([4]), np.array([1, 4])),
        ],
        mistakes={
            lambda values, known: values[:, None] == np.unique(values): (
                "The columns must be the known categories, not those that turn up."
            ),
            lambda values, known: known[:, None] == values: (
                "That has a row for each category. Give each value a row."
            ),
        },
        hint="Compare a column of values with a row of categories.",
        why="An unseen category matches nothing, so its row is all zeros: it is "
        "equally "
        "far from every known one.",
    ),
    Choice(
        solution="c",
        mistakes={
            "a": "The held-out rows have that column too. Will tomorrow's customers?",
            "b": "The held-out score is high, so it has not overfitted.",
        },
        hint="When does that column get its value?",
        why="It is filled in after the customer has left. Holding rows out "
        "cannot catch "
        "that, because the leak is in every row.",
    ),
    Number(
        solution=0.03,
        tolerance=0.007,  # some books divide by n − 1
        mistakes={
            0.0009: "That is the variance. Take its square root.",
            0.3: "That is for one row. Divide the variance by their number.",
        },
        hint="The standard error of a share p, measured on n rows, is √(p(1 − p)/n).",
        why="√(0.9 × 0.1 / 100) = 0.03. A rival that scores 92 % on these rows has not "
        "been shown to be better.",
    ),
]
