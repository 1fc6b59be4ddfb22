"""Whether rows belong together or follow each other, which flatters a random split."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from svmlib._arrays import Array
from svmlib.tables.columns import NAMED_AS_ID, is_date
from svmlib.tables.design import Design
from svmlib.tables.neighbours import clumps, nearest_pairs
from svmlib.tables.times import as_times
from svmlib.tables.trial import Trial

GROUP_WORDS = {"patient", "subject", "participant", "person", "speaker", "user"}
GROUP_WORDS |= {"customer", "session", "batch", "animal", "device", "household"}
TIME_WORDS = {"date", "datetime", "timestamp", "time", "t", "day", "week", "step"}
# The share of the model's lead over guessing that a suspect must cost it.
IF_EVIDENT, IF_LIKELY, OTHERWISE = 1 / 8, 1 / 3, 3 / 5


class Finding(NamedTuple):
    warning: str
    design: Design  # one that this dependence cannot flatter


@dataclass
class Suspects(Trial):
    """`table` has the training rows, indexed by their places in the user's table."""

    table: Any

    def __post_init__(self) -> None:
        self.table = pd.DataFrame({k: _plain(c) for k, c in self.table.items()})

    def findings(self) -> list[Finding]:
        design = self.design
        groups = self._group_column() if design.groups is None else None
        times = self._time_column() if design.times is None else None
        if not (groups or times) and design.is_random:
            times = self._table_order()
        if not (groups or times) and design.groups is None:
            groups = self._copies()
        return [finding for finding in (groups, times) if finding]

    def _group_column(self) -> Finding | None:
        suspects = []
        for name, column in self.table.items():
            groups = pd.factorize(column)[0]
            sizes = np.bincount(groups[groups >= 0], minlength=1)
            is_named = bool(NAMED_AS_ID.search(name) or GROUP_WORDS & {*_words(name)})
            is_measured = column.dtype.kind == "f" and (column % 1).any()
            repeats = 4 <= len(sizes) <= 0.8 * sizes.sum()
            if not repeats or is_measured or is_date(column):
                continue
            likeness = self._likeness(groups)
            is_even = sizes.max() < len(groups) / 3
            if is_named or is_even and likeness > (0.1 if len(sizes) >= 8 else 0.8):
                rank = is_named, column.dtype.kind == "O", likeness
                suspects.append((rank, name, groups))
        suspects.sort(key=lambda suspect: suspect[0], reverse=True)
        for (is_named, *_), name, groups in suspects[:3]:
            harm = self.harm("groups", groups, IF_EVIDENT if is_named else IF_LIKELY)
            if harm or _names_a_case(name):
                return Finding(
                    f"The rows come in groups: training and held-out rows share values "
                    f"of {name!r}. {harm}If new rows will have new values of it, the "
                    f"score may be too high: pass groups={name!r}.",
                    replace(self.design, groups=groups),
                )
        return None

    def _time_column(self) -> Finding | None:
        for name, times in [*_time_columns(self.table).items()][:3]:
            harm = self.harm("times", times, IF_EVIDENT)
            if harm or len(set(times)) > 12 and self._likeness(times) > 0.7:
                return Finding(
                    f"The rows look ordered in time by {name!r}, and this split shows "
                    f"the model the future. {harm}If new rows will come later, the "
                    f"score may be too high: pass time={name!r}.",
                    replace(self.design, times=times),
                )
        return None

    def _table_order(self) -> Finding | None:
        y, places, table = self.design.y, self.table.index, self.table.sort_index()
        is_amount = self.design.task == "regression"
        # Tables are often sorted by class, so go by a row's place within its class.
        classes = np.zeros(len(y)) if is_amount else y
        place = pd.Series(places).groupby(classes).rank(pct=True).to_numpy()
        blocks, harm = np.ceil(place * 10).astype(int), ""
        by_target = _is_sorted(pd.Series(y[np.argsort(places)]), is_amount)
        are_close = np.mean(np.ptp(place[nearest_pairs(self.X)], axis=1) < 0.05) > 0.5
        if are_close and not (by_target and is_amount):
            harm = self.harm("groups", blocks, IF_EVIDENT)
        keys = [k for k in table if _is_sorted(table[k], table[k].dtype.kind in "iuf")]
        counters = [
            k for k in keys if table[k].dtype.kind == "i" and table[k].is_unique
        ]
        is_explained = by_target or keys != counters
        if not harm and (is_explained or self._likeness(places) < 0.7):
            return None
        cure = f"time={counters[0]!r}" if counters else "their numbers as time="
        return Finding(
            f"Rows that are close in the table are alike. {harm}The score may be too "
            f"high: if the rows are in order of time, pass {cure}, and if they come in "
            "batches, pass a column that names those as groups=.",
            replace(self.design, groups=blocks),
        )

    def _copies(self) -> Finding | None:
        # Any table loses something when its similar rows are held out together.
        shares = {"copies": IF_EVIDENT, "apart": IF_LIKELY, "regions": OTHERWISE}
        for groups, kind in clumps(self.X):
            is_tried = kind == "copies" or self.design.is_random  # a series clumps
            if is_tried and (harm := self.harm("groups", groups, shares[kind])):
                return Finding(
                    f"The rows repeat, or nearly, and the model leans on that. {harm}"
                    "If such rows are of one case, the score is too high: keep one of "
                    "each, or pass a column that names each row's case as groups=.",
                    replace(self.design, groups=groups),
                )
        return None

    def _likeness(self, key: Any) -> float:
        """How alike neighbours' targets are in this order: from 0, by chance, to 1."""
        y = self.design.y[np.argsort(key, kind="stable")]
        if self.design.task == "regression":
            return 1 - np.mean(np.diff(y) ** 2) / (2 * y.var() or 1)
        by_chance = 1 - (pd.Series(y).value_counts(normalize=True) ** 2).sum()
        return 1 - np.mean(y[1:] != y[:-1]) / by_chance


def _plain(column: pd.Series) -> pd.Series:
    """Floats or text, where cells might be anything, such as lists."""
    if column.dtype.kind == "O":
        return column.astype(object).map(str, na_action="ignore")
    return column.astype(float) if column.dtype.kind == "f" else column


def _words(name: str) -> list[str]:
    return [word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+", name)]


def _names_a_case(name: str) -> bool:
    """As patient_id and patient do, but not patient_age or product_id."""
    words = {*_words(name)} - {"id", "no", "nr", "num", "number", "name", "code"}
    return words <= GROUP_WORDS and bool(words or "id" in _words(name))


def _time_columns(table: Any) -> dict[str, Array]:
    found = {}
    for name, column in table.sort_index().items():  # order can tell day from month
        words, distinct = _words(name), column.nunique()
        # As day and order_day are, but not year_built or a time that was measured.
        is_measured = column.dtype.kind == "f" and (column % 1).any()
        is_named = (
            words[-1:] == ["year"] or TIME_WORDS & {*words[-1:]} and distinct > 12
        )
        is_named = is_named and (not is_measured or _is_sorted(column, True))
        if distinct > 2 and (is_named or is_date(column)):
            with suppress(ValueError):  # it holds no times after all
                times = pd.Series(as_times(name, column), column.index)
                found[name] = times[table.index].fillna(0).to_numpy()
    return found


def _is_sorted(column: pd.Series, by_size: bool) -> bool:
    """Whether it only rises or falls or, for names, has each in a run or two."""
    column = column.dropna()
    if by_size:
        is_steady = column.is_monotonic_increasing or column.is_monotonic_decreasing
        return is_steady and column.nunique() > 1
    runs = (column.to_numpy()[1:] != column.to_numpy()[:-1]).sum()
    return 0 < runs < min(2 * column.nunique(), len(column) / 2)
