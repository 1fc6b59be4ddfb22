"""Giving a user's file back with one more column, and with nothing else changed."""

import codecs
import re
import warnings
from pathlib import Path
from typing import Any

import pandas as pd

from svmlib._arrays import Array
from svmlib._files import csv_bytes, write_new
from svmlib.datasets.table_file import TableFile
from svmlib.tables.sheet_column import with_column

TEXT_ENDINGS, BOOK_ENDINGS = (
    (".csv", ".tsv", ".txt", ".tab", ".dat"),
    (".xlsx", ".xlsm"),
)
# A sign before an amount, or dashes for a gap, run nothing.
HARMLESS = re.compile(
    r"(?i)[-=+@]+|[-+] ?[$€£¥]?[\d., '\u00a0\u202f]+(e[-+]?\d+)?[%$€£¥°µa-z ]*|-inf\w*"
)
LINE_END = re.compile(r"(\r\r\n|\r\n|\r|\n)")  # as `decode` counts them
MARKS = {
    codecs.BOM_UTF32_LE: "utf_32_le",
    codecs.BOM_UTF32_BE: "utf_32_be",
    codecs.BOM_UTF16_LE: "utf_16_le",
    codecs.BOM_UTF16_BE: "utf_16_be",
    codecs.BOM_UTF8: "utf_8",
}


def name_for(file: TableFile) -> str:
    """With the ending of the file that was predicted."""
    endings = BOOK_ENDINGS if file.sheet else TEXT_ENDINGS
    own = Path(file.name.lower().removesuffix(".gz")).suffix
    return f"predictions{own if own in endings else endings[0]}"


def title_for(target: str, frame: pd.DataFrame) -> str:
    title = f"predicted {target}"
    while title in frame:
        title += " (again)"
    return title


def save(table: Any, title: str, predictions: Array, path: Path) -> Path:
    """`table` is a `TableFile` or a DataFrame."""
    file = table if isinstance(table, TableFile) else _file_of(table)
    is_book = path.suffix.lower() in BOOK_ENDINGS and file and file.sheet
    if not is_book and path.suffix.lower() not in TEXT_ENDINGS:
        raise ValueError(
            f"End {str(path)!r} with .csv. Only a workbook is saved as a workbook."
        )
    values = predictions.tolist()
    if file is None:
        return write_new(path, _plain_csv(table, title, values))
    added = {row.line: value for row, value in zip(file.layout.rows, values)}
    if file.layout.header:
        again = [k for k, why in file.layout.skipped.items() if why == "a header"]
        added |= dict.fromkeys([file.layout.header.line, *again], title)
    if is_book:
        column = len(file.layout.rows[0].cells) + 1
        return write_new(
            path, with_column(file.content, str(file.sheet), column, added)
        )
    if file.sheet:
        rows = filter(None, [file.layout.header, *file.layout.rows])
        return write_new(path, _told_csv([[*r.cells, added[r.line]] for r in rows]))
    return write_new(path, _own_text(file, added))


def _file_of(frame: pd.DataFrame) -> TableFile | None:
    """The file that `read_table` made this from, unless the table has changed since."""
    if given := vars(frame).get("_read_from"):
        file = TableFile(*given)
        return file if file.frame.equals(frame) else None
    return None


def _plain_csv(frame: pd.DataFrame, title: str, values: list) -> bytes:
    def written(cell: Any) -> Any:  # a gap makes floats of a column of whole numbers
        is_whole = isinstance(cell, float) and cell.is_integer() and abs(cell) < 2**53
        return int(cell) if is_whole else cell

    cells = frame.astype(object).where(frame.notna(), "").to_numpy(copy=True)
    for k, (_, column) in enumerate(frame.items()):
        if column.hasnans and column.dtype.kind == "f" and not (column % 1).any():
            cells[:, k] = list(map(written, cells[:, k]))
    rows = ([*row, value] for row, value in zip(cells.tolist(), values))
    return _told_csv([[*frame.columns, title], *rows])


def _told_csv(rows: list[list]) -> bytes:
    _tell_of([cell for row in rows for cell in row if would_run(cell)])
    return csv_bytes(rows)


def would_run(cell: Any) -> bool:
    """Whether a spreadsheet would take it for a formula."""
    text = cell.strip() if isinstance(cell, str) else ""
    return text.startswith(tuple("=+-@")) and not HARMLESS.fullmatch(text)


def _tell_of(formulas: list[str]) -> None:
    if formulas:
        warnings.warn(
            f"Text that a spreadsheet would run, such as {formulas[0][:30]!r}, now has "
            f"an apostrophe before it, and stays text ({len(formulas):,} in all).",
            stacklevel=5,
        )


def _own_text(file: TableFile, added: dict[int, Any]) -> bytes:
    """The file's own text, with a cell at the end of each row."""
    mark = next((mark for mark in MARKS if file.content.startswith(mark)), b"")
    encoding = MARKS.get(mark) if str(file.encoding).lower()[:3] == "utf" else None
    encoding = (encoding or str(file.encoding)).lower().removesuffix("sig").strip("-_")
    text = file.content.removeprefix(mark).decode(encoding)
    body = text.rstrip("\x1a")
    # Each line is at an even place, with its ending after it.
    pieces, separator, formulas = LINE_END.split(body), str(file.separator), list[str]()
    width = max(len(row.cells) for row in file.records if row.line in added)
    for row in file.records:
        start, end = 2 * row.line - 2, 2 * row.end - 1
        line = "".join(pieces[start:end])
        if row.line in added:
            new = _cell(added[row.line], file, line)
            line = line.rstrip(" ") if separator == " " else line
            line += separator * (width - len(row.cells) + 1) + new
        elif len(row.cells) == width and not row.cells[0].startswith(("#", "sep=")):
            line += separator.strip(" ")
        if risky := list(filter(would_run, [*row.cells, added.get(row.line, "")])):
            formulas += risky
            line = _defused(line, separator)
        pieces[start:end] = [line] + [""] * (end - start - 1)
    _tell_of(formulas)
    text = "".join(pieces) + text[len(body) :]
    try:
        return mark + text.encode(encoding)
    except UnicodeEncodeError:
        told = f"It is saved as UTF-8, since {encoding} cannot spell the predictions."
        warnings.warn(told, stacklevel=4)
        return text.encode("utf-8-sig")


def _cell(value: Any, file: TableFile, line: str) -> str:
    decimal = file.decimal or ("," if file.separator == ";" else ".")
    text = str(value).replace(".", decimal) if isinstance(value, float) else str(value)
    is_quoted = line.startswith('"') and line.endswith('"')
    if is_quoted or any(mark in text for mark in f'"\r\n{file.separator}'):
        return '"' + text.replace('"', '""') + '"'
    return text


def _defused(line: str, separator: str) -> str:
    """With an apostrophe before each cell that would run, inside any quotes."""
    rest = f"[^{re.escape(separator)}]"

    def defuse(cell: re.Match) -> str:
        text = (cell[2] or cell[1]).strip()
        return cell[0].replace(text, f"'{text}", 1) if would_run(text) else cell[0]

    return re.sub(rf' *"((?:[^"]|"")*)"{rest}*|({rest}+)', defuse, line)
