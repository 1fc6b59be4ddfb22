"""What the form says, as HTML in which a user's text stays text."""

from html import escape

import pandas as pd

MOST_COLUMNS = 30
TITLES = {"error": "Error", "question": "Question", "note": "Note", "done": ""}


def notice(kind: str, text: str, markup: str = "") -> str:
    """One of the kinds in `TITLES`, which says what it is as well as in colour."""
    title = f"<b>{TITLES[kind]}.</b> " if TITLES[kind] else ""
    role = "alert" if kind in ("error", "question") else "status"
    return _no_maths(f"svm-notice svm-is-{kind}", title + escape(text) + markup, role)


def preview(frame: pd.DataFrame, rows: int = 5) -> str:
    """The first rows and the last, where titles and totals would be."""
    is_long = len(frame) > rows + 1
    ends = frame.iloc[[*range(rows), -1] if is_long else slice(None), :MOST_COLUMNS]
    shown = ends.astype(object).where(ends.notna(), "").map(_short)
    if is_long:
        shown.iloc[-2] = "⋮"
    return _no_maths("svm-preview", shown.to_html(index=False, border=0), "group")


def _short(cell: object) -> str:
    text = f"{cell:.12g}" if isinstance(cell, float) else " ".join(str(cell).split())
    return text if len(text) <= 40 else text[:39] + "…"


def _no_maths(classes: str, html: str, role: str) -> str:
    classes += " tex2jax_ignore mathjax_ignore"
    return f'<div class="{classes}" role="{role}">{html}</div>'
