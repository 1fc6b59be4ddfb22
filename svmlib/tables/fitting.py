"""`fit_table`: the steps of chapter 7, done for any table."""

import warnings
from collections.abc import Collection, Hashable
from difflib import get_close_matches
from typing import Any

import numpy as np
import pandas as pd
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.exceptions import ConvergenceWarning
from sklearn.pipeline import Pipeline

from svmlib._arrays import Array
from svmlib._checks import check_choice
from svmlib.tables import cautions
from svmlib.tables.columns import (
    Role,
    Tidy,
    counted,
    encoder,
    judge,
    named,
    numbers_in,
    with_text_names,
)
from svmlib.tables.report import Report
from svmlib.tables.search import machine, search
from svmlib.tables.target import Target, read_target, split

MOST_SEARCHED, MOST_FITTED = 3000, 40_000  # rows
LONG_FIT = 8000


def fit_table(
    frame: pd.DataFrame,
    target: Hashable,
    *,
    task: str | None = None,
    keep: Collection[Hashable] = (),
    random_state: int = 0,
    progress: bool = True,
) -> Report:
    """Fit an RBF SVM that predicts one column from the others, and report on it.

    A fifth of the rows are held out first. The rest alone decide which columns to use,
    how to fill and scale them, and C and γ.

    Parameters
    ----------
    frame
        The table, with one case a row.
    target
        The name of the column to predict.
    task
        "classification" or "regression". By default the target's values decide.
    keep
        Columns to use even though they look like identifiers, dates or free text.
    random_state
        Seeds the choice of held-out rows.
    progress
        Whether to show progress.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> report = fit_table(load_iris(as_frame=True).frame, "target", progress=False)
    >>> report.task, report.score > 0.9
    ('classification', True)
    """
    frame = with_text_names(frame)
    name = _require_column(frame, target)
    kept = [
        _require_column(frame, k) for k in ([keep] if isinstance(keep, str) else keep)
    ]
    if task is not None:
        check_choice("task", task, ["classification", "regression"])
    goal = read_target(name, frame[name], task)
    features, y, task = frame.drop(columns=name).iloc[goal.rows], goal.y, goal.task
    train, test = split(goal, random_state)
    choices = [f"This is {task}, because {goal.why}."]
    if unlabelled := len(frame) - len(y):
        choices.append(f"It leaves out {counted(unlabelled, 'row')} with no {name!r}.")
    choices.append(
        f"{len(test):,} rows are held out for the score, and {len(train):,} train."
    )
    if len(train) > MOST_FITTED:
        train = _sample(goal, train, MOST_FITTED)
        choices.append(
            f"The table is large, so the model is fitted on a sample of {len(train):,}."
        )
    roles = _judge_all(features.iloc[train], kept)
    used = {column: roles[column] for column in named(roles, ["number", "category"])}
    tidy, searched = Tidy(used), _sample(goal, train, MOST_SEARCHED)
    table, is_sample = tidy.transform(features), len(searched) < len(train)
    grid = search(
        task, table.iloc[searched], y[searched], encoder(used), is_sample, progress
    )
    C, gamma = float(grid.C[grid.best[0]]), float(grid.gamma[grid.best[1]])
    choices.append(
        f"C = {C:g} and γ = {gamma:g} were chosen by {grid.folds}-fold cross-validation"
        + f" on a sample of {len(searched):,} rows, as the table is large" * is_sample
        + "."
    )
    final = machine(task, C=C, gamma=gamma, verbose=progress and len(train) > LONG_FIT)
    model = Pipeline([("tidy", tidy), ("encode", encoder(used)), ("svm", final)])
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        model.fit(features.iloc[train], y[train])  # the report warns instead
    dummy = DummyRegressor() if task == "regression" else DummyClassifier()
    report = Report(
        model=model,
        task=task,
        target=name,
        held_out=pd.DataFrame(
            {"true": y[test], "predicted": model.predict(features.iloc[test])},
            index=features.index[test],
        ),
        baseline=float(dummy.fit(train, y[train]).score(test, y[test])),
        choices=choices,
        roles=roles,
        grid=grid,
        training=table.iloc[train],
    )
    for column in named(roles, ["number"]):
        report.warnings += cautions.about_numbers(features[column], table[column])
    if task == "regression" and (found := numbers_in(frame[name])):
        report.warnings += cautions.about_numbers(frame[name], found[0])
    report.warnings += [
        *cautions.about_columns(task, table.iloc[searched], y[searched]),
        *cautions.about_target(task, y, len(test), unlabelled),
        *cautions.about_repeats(table.iloc[train], table.iloc[test]),
        *cautions.about_fit(
            grid,
            report.certificate,
            report.score,
            report.baseline,
            report.standard_error,
        ),
    ]
    return report


def _require_column(frame: pd.DataFrame, wanted: Any) -> str:
    name, names = str(wanted).strip(), list(frame.columns)
    if name not in names:
        by_case = [each for each in names if each.casefold() == name.casefold()]
        close = by_case or get_close_matches(name, names, 1)
        cure = f"Did you mean {close[0]!r}?" if close else f"Pick one of {names[:30]}."
        raise ValueError(f"The table has no column {name[:80]!r}. {cure}")
    return name


def _judge_all(features: pd.DataFrame, kept: list[str]) -> dict[str, Role]:
    roles = {str(k): judge(str(k), column, k in kept) for k, column in features.items()}
    if not named(roles, ["number", "category"]):
        reasons = "".join(f" {k!r}: {role.why}." for k, role in [*roles.items()][:10])
        raise ValueError(
            f"No column is left to learn from.{reasons} Add columns, or name in "
            "keep=[...] "
            "those to use anyway."
        )
    return roles


def _sample(goal: Target, shuffled: Array, size: int) -> Array:
    """The first rows, and enough more to give every class a few."""
    chosen = np.arange(len(shuffled)) < size
    if goal.task == "classification":
        labels = pd.Series(goal.y[shuffled])
        chosen |= (labels.groupby(labels).cumcount() < 10).to_numpy()
    return shuffled[chosen]
