"""From CSV text to numbered rows. pandas would pad a short line in silence."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from svmlib.datasets.cells import is_number
from svmlib.datasets.raw import MOST_BYTES, Question

MOST_COLUMNS, MOST_CELLS = 10_000, 20_000_000
SAMPLE = 200  # rows
OPEN = re.compile(r"\([^()]*$")


class Record(NamedTuple):
    line: int
    cells: list[str]
    end: int  # a later line, if a cell has several


def filled(record: Record) -> int:
    return len(record.cells) - record.cells.count("")


def from_text(name: str, text: str, separator: str | None) -> tuple[list[Record], str]:
    """The rows that are not empty, and the separator."""
    csv.field_size_limit(MOST_BYTES)
    hint = re.match(r'"?sep=(.)"?\n', text)  # a line for Excel
    separator = separator or (hint[1] if hint else _separator(name, text[:1_000_000]))
    marks = text.count(separator)
    if separator == " ":  # several in a row count as one
        text = re.sub(r"(?m)^ +|(?<! ) +$", "", text)
        marks = re.subn(" +", "", text)[1]
    require_few(name, 0, marks + text.count("\n"))
    try:
        return list(_split(name, text, separator)), separator
    except ValueError:  # perhaps only spaces after a closing quote
        tidied = re.sub(rf'" +(?={re.escape(separator)}|\n|$)', '"', text)
        return list(_split(name, tidied, separator)), separator


def require_few(name: str, columns: int, cells: int) -> None:
    if columns > MOST_COLUMNS or cells > MOST_CELLS:
        raise ValueError(
            f"{name} is past the limit of {MOST_COLUMNS:,} columns or {MOST_CELLS:,} "
            "cells. Save a part of it; wide, sparse data suits read_libsvm."
        )


def _split(name: str, text: str, mark: str, strict: bool = True) -> Iterator[Record]:
    lines, line = io.StringIO(text), 1
    reader = csv.reader(lines, delimiter=mark, skipinitialspace=True, strict=strict)
    try:
        for cells in reader:
            if strict and any(cells[MOST_COLUMNS:]):
                require_few(name, len(cells), 0)
            if any(cells := [cell.strip() for cell in cells]):
                yield Record(line, cells, reader.line_num)
            line = reader.line_num + 1
    except csv.Error as error:
        raise ValueError(
            f"Line {line} of {name} cannot be read ({error}). Look for a quotation "
            'mark that is not closed; inside quotes, write " twice.'
        ) from None


def _separator(name: str, text: str) -> str:
    """The one that gives most of the first rows the same number of cells."""
    splits = {mark: _split(name, text, mark, strict=False) for mark in "\t;|, "}
    rows = {mark: [r.cells for r in islice(splits[mark], SAMPLE)] for mark in splits}
    spaced, scores = rows.pop(" "), {}
    for mark, found in rows.items():
        count = max(Counter(len(r) for r in found if len(r) > 1).values(), default=0)
        # Under the wrong separator, quotes and brackets fall apart.
        torn = sum(any(c.count('"') % 2 or OPEN.search(c) for c in r) for r in found)
        scores[mark] = count - torn / 2 if 3 * count > len(found) or count > 3 else 0
    if max(scores.values()) <= 0:
        last = [cell for cell in [[], *spaced][-1] if cell]
        return " " if 1 < len(last) <= 2 * sum(map(is_number, last)) else ","
    if not re.search(r",(?!\s|(?<=\d,)\d)", text):  # each may be decimal, or prose
        scores[","] -= 0.1
    best = [mark for mark in scores if scores[mark] == max(scores.values())]
    if len(best) > 1 and best[0] != "\t":
        raise Question(f"The lines of {name} divide in two ways.", separator=best)
    return best[0]
