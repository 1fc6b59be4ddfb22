"""The rows that a table offers to learn from, and which of them are held out."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.model_selection import train_test_split

from svmlib.tables.columns import GAP, as_words, counted, require_column
from svmlib.tables.design import Design, Split
from svmlib.tables.target import FEWEST_OF_A_CLASS, read_target
from svmlib.tables.times import as_times

HELD_OUT = 0.2


class Cases:
    """The `features` and the `design` of the rows that have a target, and any time."""

    def __init__(
        self,
        frame: pd.DataFrame,
        target: str,
        task: str | None,
        decimal: str | None,
        groups: Any,
        time: Any,
        balanced: bool,
    ) -> None:
        self.set_aside: dict[str, str] = {}  # columns that are no features, and why
        self.target, self._notes = target, list[str]()
        usable, times, numbers = np.arange(len(frame)), None, None
        if time is not None:
            times = as_times(*self._column(frame, "time", time, "it orders the rows"))
            usable = np.flatnonzero(~np.isnan(times))
            self._note("It leaves out {} with no time.", len(frame) - len(usable))
        goal = read_target(target, frame[target].iloc[usable], task, decimal)
        rows, self.merged = usable[goal.rows], goal.merged
        self.unlabelled, self._why = len(usable) - len(rows), goal.why
        if groups is not None:
            _, column = self._column(frame, "groups", groups, "it names the groups")
            names = as_words(column.iloc[rows])
            numbers = pd.factorize(names)[0]
            self._note("It counts {} with no group as one.", (names == GAP).sum())
        if balanced not in (True, False):
            raise ValueError(f"balanced must be True or False, not {balanced!r}.")
        if balanced and goal.task == "regression":
            raise ValueError(
                f"balanced=True weighs classes, but this is regression, because "
                f'{goal.why}. Leave it out, or pass task="classification".'
            )
        self.features = frame.drop(columns=target).iloc[rows]
        times = None if times is None else times[rows]
        self.design = Design(goal.task, goal.y, numbers, times, balanced)

    def hold_out(self, seed: int) -> tuple[Any, Any, list[str]]:
        """Shuffled rows to train on, rows to test, and sentences on the choices."""
        design = self.design
        choices = [f"This is {design.task}, because {self._why}."]
        if self.unlabelled:
            rows = counted(self.unlabelled, "row")
            choices.append(f"It leaves out {rows} with no {self.target!r}.")
        if design.is_random:
            train, test = _at_random(design, seed)
        else:  # the last of four folds in time is the latest fifth
            is_timed = design.times is not None
            folds = design.usable_folds(4 if is_timed else 5, seed)
            train, test = folds[-1 if is_timed else (seed or 0) % len(folds)]
            train = np.random.default_rng(seed).permutation(train)
        held = f"{len(test):,} rows"
        if design.times is not None:
            held = f"The latest {held}"
        if design.groups is not None:
            held += f" of {counted(len(set(design.groups[test])), 'unseen group')}"
        choices.append(f"{held} are held out for the score, and {len(train):,} train.")
        self._note(
            "It uses none of the {} that would put a group on both sides.",
            len(design.y) - len(train) - len(test),
        )
        if design.balanced:
            choices.append("Each class weighs the same, in the fit and in the scores.")
        return train, test, choices + self._notes

    def _column(
        self, frame: pd.DataFrame, option: str, given: Any, why: str
    ) -> tuple[str, pd.Series]:
        """The name and the values of what was given as `groups` or `time`."""
        if np.ndim(given) == 0:
            name = require_column(frame, given)
            if name == self.target:
                raise ValueError(f"{option} cannot be the target. Pick another column.")
            self.set_aside[name] = why
            return name, frame[name]
        if np.shape(given) != (len(frame),):
            raise ValueError(
                f"{option} must be one column's name, or a value for each of the "
                f"{len(frame):,} rows, but has the shape {np.shape(given)}."
            )
        if isinstance(given, pd.Series) and not given.index.equals(frame.index):
            raise ValueError(
                f"{option} has another index than the table. Make it a column."
            )
        if isinstance(given, pd.Series) and given.equals(frame.get(given.name)):
            return self._column(frame, option, given.name, why)
        return option, pd.Series(given)

    def _note(self, sentence: str, count: int) -> None:
        if count:
            self._notes.append(sentence.format(counted(count, "row")))


def _at_random(design: Design, seed: int) -> Split:
    """Rows to train on and to hold out. Each class is in proportion."""
    places = np.arange(len(design.y))
    if design.task == "regression":
        return train_test_split(places, test_size=HELD_OUT, random_state=seed)
    _, codes, counts = np.unique(design.y, return_inverse=True, return_counts=True)
    common = counts[codes] >= FEWEST_OF_A_CLASS
    size = max(np.ceil(HELD_OUT * common.sum()), (counts >= FEWEST_OF_A_CLASS).sum())
    train, test = train_test_split(
        places[common], test_size=int(size), random_state=seed, stratify=codes[common]
    )
    return np.r_[places[~common], train], test  # a class too rare to split only trains
