"""Putting rows in order of time. One format must read a whole column of dates."""

import warnings

import pandas as pd

from svmlib._arrays import Array

# With a space for whatever divides the parts. Quarters are in order as months too.
FORMATS = [
    *("%Y %m %d", "%d %m %Y", "%m %d %Y", "%d %m %y", "%m %d %y", "%y %m %d"),
    *("%d %b %Y", "%b %d %Y", "%d %b %y", "%b %Y", "%b %y", "%b %d", "%d %b"),
    *("%Y %m", "%m %Y", "%m %y", "%m %d", "%d %m"),
]
CLOCK = r"(?i)[ T](\d\d?:\d\d.*)"
CURE = "Write its dates like 2024-12-31."


def as_times(name: str, column: pd.Series) -> Array:
    """Each row's rank in time, or NaN, from numbers or dates."""
    if column.dtype.kind not in "iufmM" and not isinstance(
        column.dtype, pd.PeriodDtype
    ):
        texts = column.astype(object).map(lambda c: str(c).strip(), na_action="ignore")
        column = pd.to_numeric(texts, errors="coerce")
        if column.count() < texts.count():
            with warnings.catch_warnings(action="ignore"):  # about time zones
                column = _dates(name, texts.astype("string"))
    return column.rank(method="dense").to_numpy(float, na_value=float("nan"))


def _dates(name: str, texts: pd.Series) -> pd.Series:
    standard = pd.to_datetime(texts, "coerce", format="ISO8601", utc=True)
    if standard.count() == texts.count():
        return standard
    clock = "2000-01-01 " + texts.str.extract(CLOCK)[0].fillna("0:00")
    hours = pd.to_datetime(clock, "coerce", format="mixed", utc=True)
    hours -= pd.Timestamp("2000", tz="UTC")
    days = texts.str.replace(CLOCK, "", regex=True)
    days = days.str.replace(r"[-/., Q]+", " ", regex=True).str.strip()
    days = days.str.replace(r"([A-Za-z]{3})[a-z]+", r"\1", regex=True)
    tried = {k: pd.to_datetime(days, "coerce", format=k) + hours for k in FORMATS}
    read = {k: dates for k, dates in tried.items() if dates.count() == texts.count()}
    if not read:
        best = max([standard, *tried.values()], key=pd.Series.count)
        odd = texts[best.isna() & texts.notna()].iloc[0]
        raise ValueError(
            f"time= needs numbers, or dates in one format, but {name!r} has {odd!r}. "
            + CURE
        )
    # The table's own order decides; failing that, a short year comes last.
    likely = [dates for dates in read.values() if _is_in_order(dates.dropna())]
    likely = likely or [read[k] for k in read if k != "%y %m %d" or len(read) == 1]
    if not all(dates.rank().equals(likely[0].rank()) for dates in likely):
        raise ValueError(
            f"In {name!r}, {texts.dropna().iloc[0]!r} could have the day or the month "
            f"first. {CURE}"
        )
    return likely[0]


def _is_in_order(dates: pd.Series) -> bool:
    return dates.is_monotonic_increasing or dates.is_monotonic_decreasing
