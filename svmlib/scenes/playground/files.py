"""The points file: a CSV with x₁, x₂ and the class's name on each row.

Format 1 is just that. Format 2 adds an empty fourth column, whose title is

    svmlib playground 2: preset=iris model=SVC C=3.16 … left=0.3 … class1=setosa …

In the header, the settings outlast any sorting or deleting of rows. They are encoded
as in a web address, so they hold no comma or quote, and each can be read on its own.
"""

import re
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import quote_plus, unquote_plus

import numpy as np

from svmlib._files import csv_bytes, from_text
from svmlib.datasets import Dataset, cells, records
from svmlib.datasets.raw import decode, read_bytes
from svmlib.datasets.workbook import from_workbook
from svmlib.scenes.playground.points import checked
from svmlib.scenes.playground.presets import CLASS_NAMES

FORMAT = 2
TITLE = re.compile(r"svmlib\s+playground\s+(\d+):?(.*)", re.IGNORECASE | re.DOTALL)
OUR_HEADER = re.compile(rb"svmlib playground|\A\xef\xbb\xbf[^\n]*,class\b")


@dataclass
class Contents:
    points: Dataset
    settings: dict[str, str] | None = None  # unchecked text, by lower-case name
    problems: list[str] = field(default_factory=list)


def to_csv(data: Dataset, settings: dict[str, object]) -> bytes:
    settings = settings | {f"class{k}": name for k, name in data.classes.items()}
    pairs = (
        f"{name}={quote_plus(str(value), errors='replace')}"
        for name, value in settings.items()
    )
    title = f"svmlib playground {FORMAT}: {' '.join(pairs)}"
    rows = ([*x, data.classes[label], ""] for x, label in zip(data.X.tolist(), data.y))
    return csv_bytes([[*data.features, "class", title], *rows])


def is_a_save(path: Path) -> bool:
    """Whether the playground wrote this file, in any format."""
    try:
        with path.open("rb") as file:
            return bool(OUR_HEADER.search(file.read(4096)))
    except OSError:
        return False


def read(path: Path) -> Contents:
    name, content = read_bytes(path)
    rows, separator = _rows(name, content)
    for k, (_, titles, _) in enumerate(rows):
        if found := next(filter(None, map(TITLE.match, titles)), None):
            # Above it is a heading, unless a sort has moved it in among the points.
            above = [
                row for row in rows[:k] if sum(map(cells.is_number, row.cells)) > 1
            ]
            return _read_ours(name, found, [rows[k], *above, *rows[k + 1 :]], separator)
    if len(rows) == 1 and rows[0].cells[2:3] == ["class"]:  # saved with no points
        features = [from_text(title) for title in rows[0].cells[:2]]
        return Contents(checked(np.empty((0, 2)), [], features))
    return _read_any(path)


def _rows(name: str, content: bytes) -> tuple[list[records.Record], str]:
    """The cells as text, since a class may be called 1.50 or NA."""
    try:
        if content.startswith(b"PK"):
            return from_workbook(name, content, None)[0], ""
        return records.from_text(name, decode(name, content)[0], None)
    except ValueError:  # `read_table` will say what is wrong
        return [], ""


def _read_ours(
    name: str, title: re.Match, rows: list[records.Record], separator: str
) -> Contents:
    if int(title[1]) > FORMAT:
        later = (
            f"{name} is in format {title[1]}, from a later svmlib; this one knows "
            f"formats up to {FORMAT}. Update svmlib to load"
        )
        try:
            points = _points(name, rows, separator, {})
        except ValueError:
            raise ValueError(f"{later} it.") from None
        return Contents(points, problems=[f"{later} its settings too."])
    pairs = (word.partition("=") for word in title[2].split())
    settings = {key.lower(): unquote_plus(value) for key, _, value in pairs}
    names = {k: settings.pop(f"class{k}", "") for k in CLASS_NAMES}
    known = {k: text for k, text in names.items() if text}
    contents = Contents(_points(name, rows, separator, known), settings)
    if len(known) < len(names):
        contents.problems.append(f"{name} has lost the numbers of some classes.")
    return contents


def _points(
    name: str, rows: list[records.Record], separator: str, known: dict[int, str]
) -> Dataset:
    titles = rows[0].cells
    columns = _columns(name, titles)
    body = [
        (line, [texts[k] if k < len(texts) else "" for k in columns])
        for line, texts, _ in rows
        if texts != titles and not texts[0].startswith("# ")
    ]
    mark = _decimal_mark([text for _, row in body for text in row[:2]], separator)
    for line, row in body:
        if not (row[-1] and all(map(cells.NUMBER[mark].fullmatch, row[:2]))):
            raise _bad_point(f"Line {line} of {name}", row)
    X = [[cells.value(text, mark) for text in row[:2]] for _, row in body]
    y = [from_text(row[2]) if row[2:] else CLASS_NAMES[1] for _, row in body]
    features = [from_text(titles[k]) for k in columns[:2]]
    return checked(np.reshape(X, (-1, 2)), y, features, known)


def _columns(name: str, titles: list[str]) -> list[int]:
    """The places of x₁, x₂ and, if it is still there, the class."""
    # A column with no title holds pandas' row numbers; one after the class, remarks.
    titled = [k for k, title in enumerate(titles) if title and not TITLE.match(title)]
    is_class = [titles[k].lower() == "class" for k in titled]
    if len(titled) in (2, 3) or is_class[2:3] == [True]:
        return titled[:3]
    raise _wrong_columns(name, [titles[k] for k in titled])


def _decimal_mark(texts: list[str], separator: str) -> str:
    """A point, as it was written, unless a spreadsheet has made it a comma."""
    numbers = list(filter(cells.is_number, texts))
    point, comma = (cells.values(numbers, mark) for mark in ".,")
    has_commas = any("," in text for text in texts)
    return "," if comma and (not point or has_commas and separator != ",") else "."


def _read_any(path: Path) -> Contents:
    import pandas as pd

    from svmlib.datasets.table_file import TableFile

    file = TableFile(*read_bytes(path))
    table, problems = file.frame, file.notes
    if table.shape[1] > 3 and table.iloc[:, 3:].isna().all(axis=None):
        problems += [f"{path.name} has no settings that can be read after its points."]
        table = table.iloc[:, :3]
    if table.shape[1] not in (2, 3):
        raise _wrong_columns(path.name, list(table))
    points, labels = table.iloc[:, :2], table.iloc[:, 2:]
    numbers = points.apply(pd.to_numeric, errors="coerce")
    bad = np.flatnonzero(numbers.isna().any(axis=1) | labels.isna().any(axis=1))
    if len(bad):
        row = table.iloc[bad[0]].astype(str).tolist()
        raise _bad_point(f"Point {bad[0] + 1} of {path.name}", row)
    y = labels.iloc[:, 0].astype(str).tolist() if labels.size else [1] * len(table)
    features = ["x₁", "x₂"] if points.columns[0] == "column 1" else list(points)
    return Contents(checked(numbers.to_numpy(float), y, features), problems=problems)


def _wrong_columns(name: str, titles: list[str]) -> ValueError:
    return ValueError(
        f"{name} should have two columns of numbers and one of classes, but has "
        f"{titles[:8]}."
    )


def _bad_point(where: str, row: list[str]) -> ValueError:
    return ValueError(
        f"{where} should be two numbers and a class, but is {row}. Mend or delete it."
    )
