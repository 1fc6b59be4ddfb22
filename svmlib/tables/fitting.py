"""`fit_table`: the steps of chapter 7, done for any table."""

import warnings
from collections.abc import Collection, Hashable
from typing import Any

import numpy as np
import pandas as pd
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.exceptions import ConvergenceWarning
from sklearn.pipeline import Pipeline

from svmlib._arrays import Array
from svmlib._checks import check_choice
from svmlib.tables import cautions
from svmlib.tables.amounts import as_numbers, numbers_in
from svmlib.tables.cases import Cases
from svmlib.tables.columns import (
    Role,
    Tidy,
    encoder,
    judge,
    named,
    require_column,
    with_text_names,
)
from svmlib.tables.dependence import Suspects
from svmlib.tables.design import Design
from svmlib.tables.report import Report
from svmlib.tables.search import machine, search

MOST_SEARCHED, MOST_FITTED = 3000, 40_000  # rows
LONG_FIT = 8000


def fit_table(
    frame: pd.DataFrame,
    target: Hashable,
    *,
    task: str | None = None,
    keep: Collection[Hashable] = (),
    groups: Any = None,
    time: Any = None,
    balanced: bool = False,
    random_state: int = 0,
    progress: bool = True,
) -> Report:
    """Fit an RBF SVM that predicts one column from the others, and report on it.

    A fifth of the rows are held out first. The rest alone decide which columns to use,
    how to fill and scale them, and C and γ. The report warns if rows look grouped,
    repeated or ordered in time.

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
    groups
        A column, or a value for each row, such as its patient. The held-out rows and
        the folds then keep each group whole.
    time
        A column, or a value for each row, of numbers or dates. The latest rows are then
        held out, and each fold is tested on what follows it.
    balanced
        Whether each class weighs the same, in the fit and in the score.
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
    decimal = getattr(frame, "attrs", {}).get("decimal")  # from `read_table`
    frame = with_text_names(frame)
    name = require_column(frame, target)
    kept = [
        require_column(frame, k) for k in ([keep] if isinstance(keep, str) else keep)
    ]
    if task is not None:
        check_choice("task", task, ["classification", "regression"])
    cases = Cases(frame, name, task, decimal, groups, time, balanced)
    features, design, y = cases.features, cases.design, cases.design.y
    train, test, choices = cases.hold_out(random_state)
    if len(train) > MOST_FITTED:
        train = _sample(design, train, MOST_FITTED)
        choices.append(
            f"The table is large, so the model is fitted on a sample of {len(train):,}."
        )
    roles = _judge_all(features.iloc[train], kept, cases.set_aside, decimal)
    used = {column: roles[column] for column in named(roles, ["number", "category"])}
    doubts = _about_cells(frame, cases, roles, decimal)  # before the long search
    tidy, searched = Tidy(used), _sample(design, train, MOST_SEARCHED)
    table, is_sample = tidy.transform(features), len(searched) < len(train)
    grid = search(
        table.iloc[searched], design.take(searched), encoder(used), is_sample, progress
    )
    C, gamma = float(grid.C[grid.best[0]]), float(grid.gamma[grid.best[1]])
    choices.append(
        f"C = {C:g} and γ = {gamma:g} were chosen by {grid.folds}-fold cross-validation"
        + " of the same kind" * (not design.is_random)
        + f" on a sample of {len(searched):,} rows, as the table is large" * is_sample
        + "."
    )
    final = machine(
        design, C=C, gamma=gamma, verbose=progress and len(train) > LONG_FIT
    )
    model = Pipeline([("tidy", tidy), ("encode", encoder(used)), ("svm", final)])
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        model.fit(features.iloc[train], y[train])  # the report warns instead
    dummy = DummyRegressor() if design.task == "regression" else DummyClassifier()
    guesses = dummy.fit(train, y[train]).predict(test)
    report = Report(
        model=model,
        task=design.task,
        target=name,
        held_out=pd.DataFrame(
            {"true": y[test], "predicted": model.predict(features.iloc[test])},
            index=features.index[test],
        ),
        baseline=float(design.take(test).credits(guesses).mean()),
        choices=choices,
        roles=roles,
        grid=grid,
        training=table.iloc[train],
        design=design.take(test),
    )
    suspects = Suspects(
        model[1].transform(table.iloc[train]),
        design.take(train),
        final,
        features.drop(columns=list(cases.set_aside)).iloc[train].set_axis(train),
    )
    findings = suspects.findings()
    strictest = findings[0].design if findings else suspects.design
    sample = np.flatnonzero(np.isin(train, searched))
    repeats = cautions.about_repeats(table.iloc[train], table.iloc[test])
    report.warnings += [
        *([finding.warning for finding in findings] or repeats),
        *doubts,
        *cautions.about_columns(table.iloc[searched], strictest.take(sample)),
        *cautions.about_target(design, len(test), cases.unlabelled),
        *cautions.about_held_out(suspects.design, design.take(test)),
        *cautions.about_fit(
            grid,
            report.certificate,
            report.score,
            report.baseline,
            report.standard_error,
        ),
    ]
    return report


def _about_cells(
    frame: pd.DataFrame, cases: Cases, roles: dict[str, Role], decimal: str | None
) -> list[str]:
    """Warnings about how the table spells its classes and its numbers."""
    amounts = [(cases.features[k], roles[k].style) for k in named(roles, ["number"])]
    target = frame[cases.target]
    if cases.design.task == "regression" and (found := numbers_in(target, decimal)):
        amounts.append((target, found[1]))
    doubts = list(cautions.about_spellings(cases.merged))
    for column, style in amounts:
        if decimal is None:
            doubts += cautions.about_marks(column, style)
        doubts += cautions.about_numbers(column, as_numbers(column, style))
    return doubts


def _judge_all(
    features: pd.DataFrame, kept: list[str], set_aside: dict, decimal: str | None
) -> dict[str, Role]:
    roles = {k: judge(k, features[k], k in kept, decimal) for k in features.columns}
    roles |= {k: Role("left out", why) for k, why in set_aside.items() if k not in kept}
    if not named(roles, ["number", "category"]):
        reasons = "".join(f" {k!r}: {role.why}." for k, role in [*roles.items()][:10])
        raise ValueError(
            f"No column is left to learn from.{reasons} Add columns, or name in "
            "keep=[...] those to use anyway."
        )
    return roles


def _sample(design: Design, shuffled: Array, size: int) -> Array:
    """The first rows, and enough more to give every class a few."""
    chosen = np.arange(len(shuffled)) < size
    if design.task == "classification":
        labels = pd.Series(design.y[shuffled])
        chosen |= (labels.groupby(labels).cumcount() < 10).to_numpy()
    return shuffled[chosen]
