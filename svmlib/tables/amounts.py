"""Numbers in a column of text: money, percentages, a shared unit, or durations."""

import re
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from svmlib.datasets import cells

FULL_WIDTH = str.maketrans("０１２３４５６７８９．，－", "0123456789.,-")
SIGNS = re.compile(r"[$€£¥]\s*|\s*[$€£¥%]")
UNIT = re.compile(r"(?<=\d) ?[A-Za-z°µ][A-Za-z/²³]{0,5}$")
CLOCK = re.compile(r"(?:(\d+) days?,? )?(?:(\d+):)?(\d+):(\d\d(?:[.,]\d+)?)")
SPELLED = re.compile(
    r"(?:(\d+) ?d(?:ays?)?,? ?)?(?:(\d+) ?h(?:ours?|rs?)?,? ?)?"
    r"(?:(\d+) ?m(?:in(?:ute)?s?)?,? ?)?(?:(\d+) ?s(?:ec(?:ond)?s?)?)?"
)


class Style(NamedTuple):
    """How a column of text writes its numbers."""

    decimal: str = "."
    unit: str = ""
    is_duration: bool = False
    in_per_cent: bool = False


def as_numbers(column: pd.Series, style: Style | None = None) -> pd.Series:
    """Floats, with NaN for whatever is not a number that can be squared."""
    decimal, unit, is_duration, _ = style or Style()

    def number(cell: Any) -> float:
        if is_duration:
            return _seconds(str(cell).strip())
        bare = SIGNS.sub("", str(cell).strip().removesuffix(unit)).strip()
        bare = bare.translate(FULL_WIDTH)
        return cells.value(bare, decimal if isinstance(cell, str) else ".")

    if column.dtype.kind == "m":
        column = column.dt.total_seconds()
    if column.dtype.kind not in "biuf":
        column = column.astype(object).map(number)
    values = pd.Series(column.to_numpy(float, na_value=np.nan), column.index)
    return values.where(values.abs() < 1e100)


def numbers_in(
    column: pd.Series, decimal: str | None = None
) -> tuple[pd.Series, Style] | None:
    """The column's numbers and their style, if little else is in it.

    `decimal` is the mark of the file that it came from, and settles a tie.
    """
    if column.dtype.kind in "iufm":
        return as_numbers(column), Style(is_duration=column.dtype.kind == "m")
    if column.dtype.kind == "b" or isinstance(column.dtype, pd.CategoricalDtype):
        return None
    sample = column.dropna().iloc[:2000]
    units = {found[0].strip() for cell in sample if (found := UNIT.search(str(cell)))}
    unit = units.pop() if len(units) == 1 else ""
    styles = [Style(mark, unit) for mark in (",." if decimal == "," else ".,")]
    readings = {s: as_numbers(sample, s) for s in [*styles, Style(is_duration=True)]}
    style, values = max(readings.items(), key=lambda item: item[1].count())
    # Many numbers among a few words, such as "ERR", are readings with gaps.
    has_codes = (
        values.nunique() > 20
        and sample[values.isna().to_numpy()].astype(str).nunique() <= 3
    )
    if values.count() > (0.5 if has_codes else 0.9) * len(sample):
        style = style._replace(in_per_cent=any("%" in str(cell) for cell in sample))
        return as_numbers(column, style), style
    return None


def in_two_ways(column: pd.Series, style: Style) -> tuple[str, float, float] | None:
    """A cell such as "1.200 €" and its two values, if no other cell decides."""
    if column.dtype.kind != "O" or style.is_duration:
        return None
    point, comma = (as_numbers(column, style._replace(decimal=mark)) for mark in ".,")
    differs = (point != comma) & point.notna()
    if point.count() != comma.count() or not differs.any():
        return None
    k = differs.argmax()
    return column.iloc[k], point.iloc[k], comma.iloc[k]


def _seconds(text: str) -> float:
    """Of 1:02:03, 62:03 or 1h 2m 3s."""
    found = CLOCK.fullmatch(text) or SPELLED.fullmatch(text.lower())
    if not (text and found):
        return np.nan
    parts = [float((part or "0").replace(",", ".")) for part in found.groups()]
    return float(np.dot(parts, [86400, 3600, 60, 1]))
