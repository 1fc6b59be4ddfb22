"""Plain warnings about a table and its model: the ways a good score can mislead."""

import re
from collections.abc import Iterator

import numpy as np
import pandas as pd
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from svmlib.certificate import Certificate
from svmlib.datasets.raw import Question
from svmlib.tables.amounts import Style, in_two_ways
from svmlib.tables.columns import GAP, Role, as_words, counted
from svmlib.tables.design import Design
from svmlib.tables.search import Search
from svmlib.tables.target import FEWEST_OF_A_CLASS

FEW_ROWS, FEW_GROUPS = 100, 5
CODES_FOR_GAPS = [-99, -999, -9999, -99999, 999, 9999, 99999]
SLIGHT = 0.002  # a lead this small means a flat grid, not a narrow one


def about_target(design: Design, n_held: int, unlabelled: int) -> Iterator[str]:
    y = design.y
    if unlabelled > len(y) / 10:
        yield (
            f"{unlabelled:,} rows have no value for the target, and are left out. If "
            "they differ from the rest, the score does not speak for them."
        )
    if len(y) < FEW_ROWS:
        yield (
            f"Too few rows: the score rests on {n_held} held-out rows of {len(y)}, so "
            "another split could give a very different one."
        )
    if design.task == "regression":
        return
    counts = pd.Series(y).value_counts()
    labels = counts.index.tolist()
    if counts.iloc[0] >= 4 * counts.iloc[-1] and not design.balanced:
        yield (
            f"Imbalance: {labels[0]!r} has {counts.iloc[0]:,} rows and "
            f"{labels[-1]!r} has {counts.iloc[-1]:,}. Accuracy hides mistakes on rare "
            "classes: read the confusion matrix, or pass balanced=True."
        )
    if rare := counts.index[counts < FEWEST_OF_A_CLASS].tolist():
        yield f"These classes have too few rows to be tested at all: {rare[:10]}."
    alike = as_words(pd.Series(labels)).duplicated(keep=False)
    if alike.any():
        twins = counts.index[alike.to_numpy()].tolist()
        yield (
            f"These count as different classes, but differ only in case: {twins[:10]}."
        )


def about_spellings(merged: dict[str, str]) -> Iterator[str]:
    if pairs := [f"{other!r} as {usual!r}" for other, usual in merged.items()]:
        yield (
            f"Spellings of one class are merged, counting {', '.join(pairs[:10])}. If "
            "they are different classes, rename them."
        )


def about_held_out(train: Design, test: Design) -> Iterator[str]:
    if test.groups is not None and (count := len(set(test.groups))) < FEW_GROUPS:
        yield (
            f"Too few groups: the score rests on {counted(count, 'held-out group')}, "
            "so another split could give a very different one."
        )
    if test.task == "classification" and not test.is_random:
        sides = set(train.y.tolist()), set(test.y.tolist())
        if alone := sorted(sides[0] ^ sides[1]):
            yield f"These classes are only trained on, or only tested: {alone[:10]}."


def about_columns(table: pd.DataFrame, design: Design) -> Iterator[str]:
    """Which columns predict the target alone. The rows are in a random order."""
    task, y = design.task, design.y
    seen, new = np.split(np.arange(len(y)), [len(y) // 2])
    if not design.is_random:  # or whatever tells the groups apart would seem to leak
        seen, new = [(seen, new), *design.folds(2)][-1]
    for name, column in table.items():
        codes = column.dtype.kind != "f"
        x = pd.factorize(column)[0] if codes else column.rank(method="dense").fillna(0)
        X = np.asarray(x, dtype=float)[:, None]
        if task == "regression":
            guess = (
                DecisionTreeRegressor(random_state=0)
                .fit(X[seen], y[seen])
                .predict(X[new])
            )
            missed, chance = np.mean((guess - y[new]) ** 2), y[new].var()
        else:
            tree = DecisionTreeClassifier(random_state=0).fit(X[seen], y[seen])
            missed = 1 - tree.score(X[new], y[new])
            chance = 1 - pd.Series(y[new]).value_counts(normalize=True).max()
        if len(seen) >= 10 and missed < 0.03 * chance:
            yield (
                f"The column {name!r} gives the target away: it predicts it almost "
                "perfectly alone. If it is only known afterwards, that is "
                "leakage: drop it and fit again."
            )


def about_numbers(given: pd.Series, numbers: pd.Series) -> Iterator[str]:
    """What is odd in a column that is used as numbers."""
    if strays := _strays(given, numbers):
        yield strays
    values = numbers.dropna()
    is_code = values.isin(CODES_FOR_GAPS)
    rest, codes = values[~is_code], values[is_code]
    spread = (values - values.mean()) ** 2
    if len(rest) and (abs(codes - rest.median()) > 2 * (rest.max() - rest.min())).any():
        yield (
            f"{given.name!r} has {codes.iloc[0]:g} far from its other values. If that "
            "is a code for a gap, replace it with NaN and fit again."
        )
    elif values.nunique() > 20 and spread.max() > 0.6 * spread.sum():
        row = spread.argmax()
        yield (
            f"In {given.name!r}, the value {values.iloc[row]:g} outweighs all the "
            f"others together. If its row (the table's index {values.index[row]}, not "
            "the file's line) is a total or a slip, drop it and fit again."
        )


def about_marks(column: pd.Series, style: Style) -> Iterator[str]:
    """Raises where money would get three decimals, which is more likely a thousand."""
    if found := in_two_ways(column, style):
        cell, point, comma = found
        doubt = f"In {column.name!r}, {cell!r} could be {point:g} or {comma:g}."
        is_money = bool(re.search("[$€£¥]", cell))
        if is_money and "." in cell:
            raise Question(doubt, decimal=[".", ","])
        if not re.search("[$£¥]", cell):
            yield f"{doubt} It counts as {point:g}; if not, read it with decimal=','."


def about_repeats(train: pd.DataFrame, test: pd.DataFrame) -> Iterator[str]:
    seen, held = (
        pd.util.hash_pandas_object(part, index=False) for part in (train, test)
    )
    is_varied = any(train[name].nunique() > 20 for name in train) and train.shape[1] > 1
    if is_varied and (share := held.isin(seen).mean()) > 0.1:
        yield (
            f"{share:.0%} of the held-out rows have an exact copy among the training "
            "rows. If the table repeats its cases, the score is too high: drop the "
            "copies, or pass a column that names each row's case as groups=."
        )


def about_fit(
    grid: Search, proof: Certificate, score: float, baseline: float, doubt: float
) -> Iterator[str]:
    if score - baseline <= 2 * doubt:
        yield (
            "The model is not clearly better than the baseline. It may have learned "
            "nothing."
        )
    elif score < 0:
        yield "R² is below 0: the model does worse than the held-out rows' own mean."
    if grid.scores[1:-1, 1:-1].max() < grid.scores[grid.best] - SLIGHT:
        for name, values, k in zip("Cγ", (grid.C, grid.gamma), grid.best):
            if k in (0, len(values) - 1):
                yield (
                    f"The best {name}, {values[k]:g}, is at the edge of the grid, so a "
                    f"{'larger' if k else 'smaller'} one may do better."
                )
    if not proof.converged:
        yield (
            "The solver did not converge, so this is not the best model for its "
            "C and γ."
        )


def about_new_rows(
    given: pd.DataFrame, tidy: pd.DataFrame, roles: dict[str, Role], known: dict
) -> Iterator[str]:
    """`known` holds each column's categories, or its lowest and highest number."""
    for name, role in roles.items():
        column = tidy[name]
        if role.kind == "category":
            if unseen := sorted(set(column) - set(known[name]) - {GAP}):
                yield (
                    f"{name!r} has values that training did not, which are ignored: "
                    f"{unseen[:5]}."
                )
            continue
        low, high = known[name]
        if strays := _strays(given[name], column):
            yield strays
        is_bare = given[name].dtype.kind == "f"
        if role.style.in_per_cent and is_bare and column.abs().max() <= 1 < high:
            yield (
                f"{name!r} was in per cent in training, but now looks like fractions, "
                "as a workbook stores per cent. If so, these predictions are wrong: "
                "multiply it by 100."
            )
        far = column[(column - (low + high) / 2).abs() > high - low]
        if len(far):
            yield (
                f"{name!r} has {counted(len(far), 'value')} far outside its training "
                f"range of {low:g} to {high:g}, such as {far.iloc[0]:g}. Check the "
                "unit; such a prediction is a guess."
            )


def _strays(given: pd.Series, numbers: pd.Series) -> str:
    odd = given[numbers.isna().to_numpy() & (as_words(given) != GAP).to_numpy()]
    if odd.empty:
        return ""
    return (
        f"{given.name!r} holds numbers but for {counted(len(odd), 'cell')}, such as "
        f"{str(odd.iloc[0])[:30]!r}. Those are not numbers, and count as gaps."
    )
