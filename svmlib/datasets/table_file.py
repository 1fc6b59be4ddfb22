"""A table as people really save it (chapter 12). Where it is ambiguous, we ask."""

import re
import unicodedata
import warnings
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from svmlib._files import from_text
from svmlib.datasets import cells, records
from svmlib.datasets.layout import Layout
from svmlib.datasets.raw import Question, Source, decode, read_bytes
from svmlib.datasets.workbook import from_workbook


def read_table(
    path: Source,
    *,
    header: bool | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    skip: Sequence[int] | None = None,
) -> pd.DataFrame:
    """Read a CSV or TSV file, gzipped or not, or an .xlsx workbook.

    A column is numbers if every cell is a number or a gap, and otherwise text. Lines
    that are skipped, such as titles, are in a warning and in `attrs["skipped"]`.

    Parameters
    ----------
    path
        The file, of at most 200 MB unpacked, 10,000 columns and 20 million cells.
    header, separator, decimal, encoding, sheet, skip
        Whether there is a header; the character between cells; "." or ","; the text's
        encoding; the workbook's sheet; all the lines to skip, counted from 1. Each is
        worked out, and an error asks for it where the file could be read in two ways.

    Examples
    --------
    >>> from io import BytesIO
    >>> read_table(BytesIO(b"Weights\\nname;kg\\nhen; 2,5\\ngoose;NA"), skip=[1])
        name   kg
    0    hen  2.5
    1  goose  NaN
    """
    if decimal not in (None, ".", ","):
        raise ValueError(f'decimal must be "." or ",", not {decimal!r}.')
    if not (header is None or isinstance(header, bool)):
        raise ValueError(f"header must be True or False, not {header!r}.")
    if not (separator is None or re.fullmatch('[^"\r\n]', separator)):
        raise ValueError(f"separator must be one character, not {separator!r}.")
    lines = skip if isinstance(skip, list | tuple | range) else [0]
    if not (skip is None or all(type(line) is int and line > 0 for line in lines)):
        raise ValueError(f"skip must be a list of lines, counted from 1, not {skip!r}.")
    given = *read_bytes(path), header, separator, decimal, encoding, sheet, skip
    file = TableFile(*given)
    if file.notes:
        warnings.warn(f"{file.name}: {' '.join(file.notes)}", stacklevel=2)
    vars(file.frame)["_read_from"] = given  # unlike attrs, no copy or pickle has it
    return file.frame


@dataclass
class TableFile:
    """A file's `frame`, how it was read, and `notes` on what its owner should check."""

    name: str
    content: bytes
    header: bool | None = None
    separator: str | None = None
    decimal: str | None = None
    encoding: str | None = None
    sheet: str | None = None
    skip: Sequence[int] | None = None

    def __post_init__(self) -> None:
        name, content = self.name, self.content
        if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
            rows, self.sheet, self.notes = from_workbook(name, content, self.sheet)
        else:
            text, self.encoding = decode(name, content, self.encoding)
            text, self.sheet, self.notes = unicodedata.normalize("NFC", text), None, []
            rows, self.separator = records.from_text(name, text, self.separator)
        self.layout = layout = Layout(name, rows, self.header, self.skip)
        given, self.records, self.frame = self.decimal, rows, self._typed()
        told = "," if self.decimal == "," else given  # 0.5 does not settle 1.200 €
        self.frame.attrs = {"skipped": layout.skipped, "decimal": told}
        unasked = {k: why for k, why in layout.skipped.items() if why != "as asked"}
        self.notes += _listed("Skipped", unasked) + _listed("Check", layout.doubts)

    def _typed(self) -> pd.DataFrame:
        rows, header = self.layout.rows, self.layout.header
        table, titles = dict[str, Any](), Counter[str]()
        columns = [[row.cells[k] for row in rows] for k in range(self.layout.width)]
        readings = [_readings(column, self.decimal or ".,") for column in columns]
        proven = {mark for found in readings if len(found) == 1 for mark in found}
        self.decimal = proven.pop() if len(proven) == 1 else self.decimal
        for k, (column, found) in enumerate(zip(columns, readings)):
            title = " ".join(from_text(header.cells[k]).split()) if header else ""
            if title or any(column):
                title = title or f"column {len(table) + 1}"
                titles[title] += 1
                title += " (again)" * (titles[title] - 1)
                while title in table:
                    title += " (again)"
                if (mark := "".join(found)) == ".,":
                    mark = self._likely_mark(title, column)
                table[title] = found[mark] if found else self._words(column)
        return pd.DataFrame(table)

    def _likely_mark(self, title: str, column: list[str]) -> str:
        """1.200 is a little over one, unless it is beside 950 or between semicolons."""
        typed = (c for c in column if type(c) is str and re.search(r"\d[.,]", c))
        cell, proven = next(typed, ""), self.decimal
        # Between commas, "1,2" may be a list, and so says nothing of another's 1.125.
        if cell and (not proven or proven == self.separator and "." in cell):
            line = self.layout.rows[column.index(cell)].line
            doubt = f"Line {line} of {self.name} has {cell!r} under {title!r}, where"
            doubt += " the mark could be for decimals or for thousands."
            has_hundreds = any(len(each) == 3 and each.isdigit() for each in column)
            if "," in cell or has_hundreds or proven or self.separator == ";":
                raise Question(doubt, decimal=[".", ","])
            self.notes += {"decimal='.' is a guess: 1.200 is 1.2."} - {*self.notes}
        return proven or "."

    def _words(self, column: list[str]) -> list:
        if {cell.lower() for cell in set(column)} <= {"true", "false"}:
            return [cell.lower() == "true" for cell in column]
        gaps = cells.gaps_among_words(set(column))
        # As text beside 3,5, a workbook's 1.125 could be taken for 1125.
        has_commas = self.decimal == "," or re.search(r"\d,\d", "\n".join(column))
        stored = float if has_commas else str
        typed = (stored(c) if type(c) is cells.Stored else from_text(c) for c in column)
        return [np.nan if cell in gaps else cell for cell in typed]


def _readings(column: list[str], marks: str) -> dict[str, np.ndarray]:
    """The column's numbers, under each decimal mark that makes numbers of it all."""
    are_labels = not any(map(cells.is_number, column))  # such as (1) and (2)
    if are_labels and {*column} - cells.GAPS or cells.CODE.search("\n".join(column)):
        return {}
    found = {mark: cells.values(column, mark) for mark in marks}
    return {mark: np.array(numbers) for mark, numbers in found.items() if numbers}


def _listed(verb: str, reasons: dict[int, str]) -> list[str]:
    first = ", ".join(f"line {k} ({why})" for k, why in sorted([*reasons.items()][:20]))
    more = f" and {len(reasons) - 20:,} more" if len(reasons) > 20 else ""
    return [f"{verb} {first}{more}."] if reasons else []
