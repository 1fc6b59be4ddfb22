"""Which rows may be tested against which, and how a test is scored (chapter 12).

The held-out rows must differ from the training rows in the way that new rows will.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from svmlib._arrays import Array

Split = tuple[Array, Array]  # the rows to train on, and the rows to test


@dataclass(frozen=True)
class Design:
    """Each row's target, and if they matter, its group's number and its time."""

    task: str
    y: Array
    groups: Array | None = None
    times: Array | None = None
    balanced: bool = False

    @property
    def is_random(self) -> bool:
        return self.groups is None and self.times is None

    def take(self, rows: Array) -> Self:
        groups, times = (a if a is None else a[rows] for a in (self.groups, self.times))
        return replace(self, y=self.y[rows], groups=groups, times=times)

    def folds(self, count: int, seed: int = 0) -> list[Split]:
        """Up to `count` splits that part no group, and test no row on its future."""
        random = np.random.default_rng(seed)
        if self.times is None:
            hands = self._deal(count, random)
            masks = [(hands != k, hands == k) for k in range(count)]
        else:
            masks = [self._part(*pair, random) for pair in _forward(self.times, count)]
        return [
            (np.flatnonzero(train), np.flatnonzero(test))
            for train, test in masks
            if test.any() and len(set(self.y[train])) > 1
        ]

    def usable_folds(self, count: int, seed: int = 0) -> list[Split]:
        if folds := self.folds(count, seed):
            return folds
        raise ValueError(
            "No rows can be held out that leave a varied target to train on. groups= "
            "and time= each need three values or more, with the classes spread over "
            "them. Pick a finer column."
        )

    def _deal(self, count: int, random: np.random.Generator) -> Array:
        """Deal the groups out like cards, a class at a time, so that all get some."""
        groups = np.arange(len(self.y)) if self.groups is None else self.groups
        _, first, group = np.unique(groups, return_index=True, return_inverse=True)
        order = random.permutation(len(first))
        if self.task == "classification":
            order = order[np.argsort(self.y[first][order], kind="stable")]
        return (np.argsort(order) % count)[group]

    def _part(self, past: Array, future: Array, random: np.random.Generator) -> Split:
        """Test the groups that are new or, if most go on, a third of them."""
        if self.groups is None:
            return past, future
        tested = np.setdiff1d(self.groups[future], self.groups[past])
        if np.isin(self.groups[future], tested).mean() < 0.5:
            tested = random.permutation(np.unique(self.groups[future]))[::3]
        is_tested = np.isin(self.groups, tested)
        return past & ~is_tested, future & is_tested

    def credits(self, predicted: Array) -> Array:
        """What each row's prediction earns. The mean is the accuracy, or R²."""
        if self.task == "regression":
            return 1 - (self.y - predicted) ** 2 / (self.y.var() or 1.0)
        return (self.y == predicted) * self._weights()

    def standard_error(self, predicted: Array) -> float:
        """Of the mean credit. Rows that err together count for less (exercise 12.6)."""
        credits, n = pd.Series(self.credits(predicted)), len(self.y)
        usual = credits.groupby(self.y).transform("mean") if self.balanced else None
        errors = credits - (credits.mean() if usual is None else usual)
        blocks = self.groups
        if blocks is None and self.times is not None:
            blocks = pd.Series(self.times).rank(method="min").to_numpy() * 5 // (n + 1)
        variance = (errors**2).sum()
        if blocks is not None and (count := len(set(blocks))) > 1:
            together = (errors.groupby(blocks).sum() ** 2).sum() * count / (count - 1)
            variance = max(variance, together)
        if self.task == "classification":  # a perfect score keeps a mistake's doubt
            variance = max(variance, (n - 1) / n)
        return float(np.sqrt(variance) / n)

    def _weights(self) -> Array:
        _, label, sizes = np.unique(self.y, return_inverse=True, return_counts=True)
        return (sizes.mean() / sizes if self.balanced else np.ones(len(sizes)))[label]


def _forward(times: Array, count: int) -> list[Split]:
    """Cut time into `count` + 1 stretches, and test each on those before it."""
    order = np.sort(times)
    later = order[order > order[0]]
    if len(later) == 0:
        return []
    cuts = order[np.arange(1, count + 1) * len(order) // (count + 1)]
    starts = np.unique(np.maximum(cuts, later[0]))
    ends = [*starts[1:], np.inf]
    return [(times < a, (a <= times) & (times < b)) for a, b in zip(starts, ends)]
