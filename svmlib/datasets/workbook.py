"""From a sheet of an .xlsx workbook to numbered rows, in which numbers stay numbers."""

import re
from io import BytesIO
from typing import Any
from zipfile import ZipFile

from svmlib.datasets.cells import Stored
from svmlib.datasets.raw import Question, require_small
from svmlib.datasets.records import Record, filled, require_few

# calamine takes a formula that was never worked out for an empty cell.
UNWORKED = rb'<c r="(\w+)"(?![^<>]*"str")[^<>]*><f\b[^<]*(</f>)?(<v ?/>|<v></v>)?</c>'


def from_workbook(name: str, content: bytes, sheet: str | None) -> tuple:
    """The rows that are not empty, the sheet that they are on, and notes on it."""
    import python_calamine as calamine

    try:
        archive = ZipFile(BytesIO(content))
        require_small(name, sum(part.file_size for part in archive.infolist()))
        book = calamine.CalamineWorkbook.from_filelike(BytesIO(content))
        if sheet is not None and sheet not in book.sheet_names:
            raise Question(f"{name} has no sheet {sheet!r}.", sheet=book.sheet_names)
        visible = calamine.SheetVisibleEnum.Visible
        shown = [each.name for each in book.sheets_metadata if each.visible == visible]
        pages = {k: _rows(name, book, k) for k in ([sheet] if sheet else shown)}
        tables = [k for k in pages if any(filled(row) > 1 for row in pages[k][0])]
        if len(tables) > 1:
            raise Question(f"{name} has a table on several sheets.", sheet=tables)
        sheet = max(tables or pages, key=lambda title: len(pages[title][0]))
        parts = (archive.read(k) for k in archive.namelist() if "worksheets/" in k)
        unworked = re.search(UNWORKED, b"".join(parts))
    except Exception as error:  # a damaged workbook can fail in any of its parts
        if isinstance(error, ValueError) and str(error).startswith(name):  # ours
            raise
        raise ValueError(
            f"{name} is an old, locked, damaged or vast workbook ({error}). If it is "
            "a zip, unpack it; otherwise save the table again, as .xlsx or CSV."
        ) from None
    records, notes = pages[sheet]
    if unworked:
        told = f"Formulas with no stored value, as in {unworked[1].decode()}, are gaps."
        notes.append(f"{told} To fill them, save the file again from a spreadsheet.")
    return records, sheet, notes


def _rows(name: str, book: Any, sheet: str) -> tuple[list[Record], list[str]]:
    page, notes = book.get_sheet_by_name(sheet, load_merged_cells=True), []
    height, width = (k + 1 for k in page.end or (0, 0))
    require_few(name, width, height * width)
    grid = page.to_python(skip_empty_area=False, preserve_errors=True)
    records = [Record(k, list(map(_text, row)), k) for k, row in enumerate(grid, 1)]
    for (top, left), (bottom, _) in sorted(page.merged_cell_ranges, reverse=True):
        if top < len(records) and left < width and filled(records[top]) > 1:  # no title
            for row in records[top : bottom + 1]:
                row.cells[left] = records[top].cells[left]
            notes = [f"Merged cells, as in line {top + 1}, fill down but not across."]
    return [row for row in records if any(row.cells)], notes


def _text(cell: Any) -> str:
    if not isinstance(cell, float):
        return str(getattr(cell, "value", cell)).strip()  # an error has a value
    return str(int(cell)) if cell.is_integer() and abs(cell) < 2**53 else Stored(cell)
