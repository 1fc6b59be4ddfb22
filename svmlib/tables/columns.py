"""What each column is, and the steps that turn the useful ones into numbers."""

import re
from collections.abc import Collection
from difflib import get_close_matches
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.compose import ColumnTransformer
from sklearn.impute import SimpleImputer
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from svmlib.tables.amounts import Style, as_numbers, numbers_in

MOST_CATEGORIES = 50
GAP = "(gap)"
# "Index" and "number" end the names of measurements too, such as uv_index.
NAMED_AS_ID = re.compile(
    r"(?i:(^|[\W_])(id|no|nr|key|row)\.?$|^(#$|id\b|id_|unnamed))|[a-z]I[dD]$"
    r"|(?i:(^|record|row|sample|serial|case|account|order|invoice|ticket|phone|patient"
    r"|subject|customer|student)[\W_]?(num|number|index)\.?$)"
)
DATE = re.compile(
    r"(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{2,4}"
    r"|\d\d?[- ][a-z]{3,9}[- ]\d{2,4}|[a-z]{3,9} \d\d?,? \d{4})([ t]\d.*)?"
)


class Role(NamedTuple):
    kind: str  # "number", "category" or "left out"
    why: str
    style: Style = Style()


def counted(n: int, thing: str) -> str:
    return f"{n:,} {thing}{'' if n == 1 else 's'}"


def with_text_names(frame: Any) -> pd.DataFrame:
    if not isinstance(frame, pd.DataFrame):
        raise ValueError(
            f"frame must be a pandas DataFrame, not {type(frame).__name__}. Get one "
            "from a file with svmlib.datasets.read_table."
        )
    frame = frame.set_axis([str(name).strip() for name in frame.columns], axis=1)
    frame.attrs = {}  # pandas would copy them at every step
    if frame.columns.has_duplicates:
        twice = frame.columns[frame.columns.duplicated()][0]
        raise ValueError(f"Two columns are named {twice!r}. Rename one.")
    return frame


def require_column(frame: pd.DataFrame, wanted: Any) -> str:
    name, names = str(wanted).strip(), list(frame.columns)
    if name not in names:
        by_case = [each for each in names if each.casefold() == name.casefold()]
        close = by_case or get_close_matches(name, names, 1)
        cure = f"Did you mean {close[0]!r}?" if close else f"Pick one of {names[:30]}."
        raise ValueError(f"The table has no column {name[:80]!r}. {cure}")
    return name


def as_words(column: pd.Series) -> pd.Series:
    """Categories in one spelling, so that "Yes" is "yes " and 1 is "1" is 1.0."""

    def word(cell: Any) -> str:
        is_whole = isinstance(cell, float | np.floating) and float(cell).is_integer()
        return str(int(cell) if is_whole else cell).strip().casefold() or GAP

    return (
        column.astype(object)
        .map(word, na_action="ignore")
        .astype(object)
        .where(column.notna(), GAP)
    )


def is_date(column: pd.Series) -> bool:
    sample = column.dropna().iloc[:200]
    return column.dtype.kind == "M" or (
        column.dtype.kind == "O"
        and as_words(sample).map(DATE.fullmatch).notna().mean() > 0.9
    )


def judge(name: str, column: pd.Series, keep: bool, decimal: str | None) -> Role:
    """What to do with a column. The target plays no part in it."""
    found = numbers_in(column, decimal)
    values = (found[0] if found else as_words(column).replace(GAP, None)).dropna()
    gaps, distinct = len(column) - len(values), values.nunique()
    if distinct == 0:
        return Role("left out", "it is empty")
    if distinct == 1 and gaps == 0:
        return Role("left out", "it is constant")
    if distinct == 1 and (keep or len(values) >= 5):
        return Role("category", f"a flag, set in {counted(len(values), 'row')}")
    if distinct == 1:
        return Role("left out", "it has one value, in too few rows to be a flag")
    is_duration = bool(found and found[1].is_duration)
    if not keep and (reason := _why_no_feature(name, values, gaps, is_duration)):
        return Role("left out", reason)
    if found:
        why = "in seconds, " * is_duration + "scaled to mean 0 and variance 1"
        why += f"; {counted(gaps, 'gap')} filled with the median" * bool(gaps)
        return Role("number", why, found[1])
    why = f"a 0-or-1 column for each of its {distinct} values"
    why += f", the rarest past {MOST_CATEGORIES} pooled" * (distinct > MOST_CATEGORIES)
    return Role(
        "category", why + f", and one for its {counted(gaps, 'gap')}" * bool(gaps)
    )


def _why_no_feature(name: str, values: pd.Series, gaps: int, is_duration: bool) -> str:
    n, distinct = len(values), values.nunique()
    if gaps > 3 * n:
        return "over three quarters of it are gaps"
    if values.dtype.kind == "f":
        if is_duration or (values % 1 != 0).any() or distinct < 8:
            return ""
        if NAMED_AS_ID.search(name) and distinct > 0.3 * n:
            return "by its name and values it is an identifier"
        is_dense = values.max() - values.min() < 1.5 * n
        counts_rows = distinct == n and (is_dense or name.lower().endswith("number"))
        return "it counts the rows, like an identifier" if counts_rows else ""
    if is_date(values):
        return "it is a date; make a column of what matters in it, such as the month"
    if distinct > max(20, n / 4) or distinct == n > 5:
        is_prose = values.iloc[:200].str.count(" ").mean() > 3
        return (
            "it is free text"
            if is_prose
            else "it has so many values that it is an identifier"
        )
    return ""


class Tidy(TransformerMixin, BaseEstimator):
    """Finds the columns by name, and gives each the type that it had in training."""

    def __init__(self, roles: dict[str, Role]) -> None:
        self.roles = roles

    def fit(self, X: Any, y: Any = None) -> Self:
        return self

    def transform(self, X: Any) -> pd.DataFrame:
        frame = with_text_names(X)
        if missing := [name for name in self.roles if name not in frame]:
            raise ValueError(
                f"The table lacks the columns {missing}, which the model needs. It has "
                f"{list(frame.columns)[:30]}. Add or rename them."
            )
        return pd.DataFrame(
            {
                name: as_numbers(frame[name], role.style)
                if role.kind == "number"
                else as_words(frame[name])
                for name, role in self.roles.items()
            }
        )

    def __sklearn_is_fitted__(self) -> bool:
        return True


def encoder(roles: dict[str, Role]) -> ColumnTransformer:
    """From `Tidy`'s table to a matrix, learned from the training rows."""
    numbers: Pipeline = make_pipeline(
        SimpleImputer(strategy="median", keep_empty_features=True), StandardScaler()
    )
    categories = OneHotEncoder(
        handle_unknown="ignore", max_categories=MOST_CATEGORIES, sparse_output=False
    )
    steps = {"number": numbers, "category": categories}
    return ColumnTransformer(
        [(kind, steps[kind], named(roles, [kind])) for kind in steps]
    )


def named(roles: dict[str, Role], kinds: Collection[str]) -> list[str]:
    return [name for name, role in roles.items() if role.kind in kinds]
