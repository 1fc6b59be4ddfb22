"""The column to predict: whether it holds classes or quantities."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from svmlib._arrays import Array
from svmlib.tables.amounts import as_numbers, numbers_in
from svmlib.tables.columns import GAP, as_words

FEWEST_ROWS, FEWEST_OF_A_CLASS, MOST_CLASSES = 10, 4, 100


class Target(NamedTuple):
    task: str
    why: str
    rows: Array  # the positions of the rows that have a value
    y: Array
    merged: dict[str, str]  # each other spelling of a class, and its usual one


def read_target(
    name: str, column: pd.Series, task: str | None, decimal: str | None
) -> Target:
    found, merged = numbers_in(column, decimal), {}
    if task:
        why = "you asked for it"
    elif found is None:
        task, why = "classification", f"{name!r} holds names, not quantities"
    else:
        values = found[0].dropna()
        n, distinct = len(values), values.nunique()
        is_few = distinct <= min(10, n / 3) or distinct <= min(30, n / 20)
        if distinct <= 2 or is_few and (values % 1 == 0).all():
            task = "classification"
            why = f"{name!r} has only {distinct} values"
            why += ' (if they are amounts, pass task="regression")' * (distinct > 2)
        else:
            task, why = "regression", f"{name!r} holds {distinct:,} different numbers"
    if task == "regression":
        if found is None:
            raise ValueError(
                f"Regression needs numbers, but {name!r} holds other things."
            )
        rows = np.flatnonzero(found[0].notna())
        y = found[0].to_numpy()[rows]
    else:
        is_numeric = column.dtype.kind in "iuf"
        rows = np.flatnonzero(
            as_numbers(column).notna() if is_numeric else as_words(column) != GAP
        )
        y = _labels(column.iloc[rows])
        if y.dtype.kind == "O" and not isinstance(column.dtype, pd.CategoricalDtype):
            merged = _other_spellings(y)
            y = np.array([merged.get(label, label) for label in y], dtype=object)
    _require_learnable(name, task, y)
    return Target(task, why, rows, y, merged)


def _labels(column: pd.Series) -> Array:
    """The labels in their own type, so that predictions compare equal to them."""
    values = pd.Series(column.astype(object).tolist())
    if (
        values.dtype.kind == "f"
        and (values % 1 == 0).all()
        and values.abs().max() < 2**53
    ):
        return values.to_numpy(int)
    if values.dtype.kind in "biu":
        return values.to_numpy()
    return np.array([str(value).strip() for value in values], dtype=object)


def _other_spellings(y: Array) -> dict[str, str]:
    """Labels that differ from a commoner one only in case or spaces."""
    usual: dict[str, str] = {}
    counts = pd.Series(y).value_counts()
    labels = counts.index
    chosen = [usual.setdefault(" ".join(k.casefold().split()), k) for k in labels]
    sizes = counts.groupby(np.array(chosen)).sum()
    if (sizes >= FEWEST_OF_A_CLASS).sum() < 2:  # case is the point, as in AA, Aa and aa
        return {}
    return {label: same for label, same in zip(labels, chosen) if label != same}


def _require_learnable(name: str, task: str, y: Array) -> None:
    if len(y) < FEWEST_ROWS:
        raise ValueError(
            f"Only {len(y)} rows have a value for {name!r}. It takes {FEWEST_ROWS} to "
            "hold some out, and a hundred or more to learn much."
        )
    counts = np.unique(y, return_counts=True)[1]
    if len(counts) == 1:
        raise ValueError(
            f"{name!r} is always {y.tolist()[0]!r}. Pick a target that varies."
        )
    if task == "regression":
        return
    if len(counts) > min(MOST_CLASSES, len(y) / 2):
        raise ValueError(
            f"{name!r} has {len(counts):,} different values in {len(y):,} rows, "
            "too many "
            "to be classes. Pick another target, or merge some."
        )
    if (counts >= FEWEST_OF_A_CLASS).sum() < 2:
        raise ValueError(
            f"{name!r} needs two classes with at least {FEWEST_OF_A_CLASS} rows each. "
            "Collect more of the rare ones."
        )
