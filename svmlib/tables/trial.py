"""What a suspected grouping, or order in time, costs a model.

The model is cross-validated with the groups kept whole, or forward in that time, and
again with the same values shuffled among the rows. The folds have the same sizes, so a
gap between the two scores is the suspect's doing.
"""

import warnings
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone

from svmlib._arrays import Array
from svmlib.tables.design import Design
from svmlib.tables.neighbours import MOST_TRIED


@dataclass
class Trial:
    """The training rows, in a random order, and a model for them."""

    X: Array
    design: Design
    model: Any

    def harm(self, kind: str, labels: Any, share: float) -> str:
        """A sentence on the loss, if it is over this share of the lead over guessing.

        `labels` are each row's "groups" or "times", as `kind` says.
        """
        rows = _whole_groups(labels) if kind == "groups" else _runs(labels)
        design, results = self.design.take(rows), []
        for seed in range(4):  # one deal of the groups is too much a matter of luck
            shuffled: Any = np.random.default_rng(seed).permutation(labels[rows])
            pair = [
                self._cross_validate(rows, replace(design, **{kind: each}), seed)
                for each in (shuffled, labels[rows])
            ]
            if None in pair:
                return ""
            results.append(pair)
            (mixed, doubt, chance), (apart, other_doubt, _) = np.mean(results, axis=0)
            least = max(share * (mixed - chance), 2.5 * np.hypot(doubt, other_doubt))
            if mixed - apart <= least / 2:
                return ""
        if mixed - apart <= least or mixed - chance < 2.5 * doubt:
            return ""
        how = (
            "With such rows kept together"
            if kind == "groups"
            else "From the past alone"
        )
        style = ".2f" if self.design.task == "regression" else ".0%"
        return f"{how}, cross-validation scores {apart:{style}}, not {mixed:{style}}. "

    def _cross_validate(self, rows: Array, design: Design, seed: int) -> Any:
        """The score, its standard error, and the score of guessing."""
        X, y, folds = self.X[rows], design.y, design.folds(5, seed)
        if design.times is not None:
            folds = folds[-4:]  # the first has seen too little to be blamed
        if not folds:
            return None
        quiet = clone(self.model)
        getattr(quiet, "regressor", quiet).set_params(verbose=False)
        with warnings.catch_warnings(action="ignore"):  # the report is of the last fit
            guesses = [quiet.fit(X[a], y[a]).predict(X[b]) for a, b in folds]
        tested = design.take(np.concatenate([test for _, test in folds]))
        predicted, chance = np.concatenate(guesses), 0.0
        credits = tested.credits(predicted)
        if design.task == "classification":  # the same answers, given to other rows
            shares = pd.Series(predicted).value_counts(normalize=True).items()
            chance = sum(p * tested.credits(np.array(k)).mean() for k, p in shares)
        return credits.mean(), credits.std() / np.sqrt(len(credits)), chance


def _whole_groups(groups: Array) -> Array:
    """Rows for a trial: as many groups as fit, with up to 100 rows of each."""
    has_room = pd.Series(groups).groupby(groups).cumcount().to_numpy() < 100
    rows = np.flatnonzero((groups >= 0) & (has_room | (len(groups) <= MOST_TRIED)))
    turn = pd.factorize(groups[rows])[0]  # the rows are shuffled, so this is random
    return rows[np.argsort(turn, kind="stable")][:MOST_TRIED]


def _runs(times: Array) -> Array:
    """Rows for a trial, in order: all, or ten runs of neighbours."""
    stretches = np.array_split(np.argsort(times, kind="stable"), 10)
    return np.concatenate([rows[: MOST_TRIED // 10] for rows in stretches])
