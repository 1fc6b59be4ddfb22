"""Where the table is among a file's rows. A line that is shaped like data is data."""

import re
from collections import Counter
from itertools import takewhile
from math import isclose, isfinite
from typing import Any

from svmlib.datasets.cells import is_gap, is_number, is_word, values
from svmlib.datasets.raw import Question
from svmlib.datasets.records import SAMPLE, Record, filled

TOTALS = {"total", "total:", "totals", "grand total", "subtotal", "sum", "sum:"}
REMARK = "# ", "sep="
YEAR = re.compile(r"(19|20)\d\d")
UNIT = re.compile(r"[\[(].*[\])]|\w+/\w+|[%$€£]|°.?|[kMcmµμn]?[gmlLsVW][23²³]?")


class Layout:
    """The header, the rows, why each other line is skipped, and doubts about lines."""

    def __init__(self, name: str, rows: list[Record], header: Any, skip: Any) -> None:
        self.name, self.skipped = name, dict.fromkeys(skip or (), "as asked")
        self.rows = [row for row in rows if row.line not in self.skipped]
        remark = REMARK if skip is None else ()
        plain = [row.cells for row in self.rows if not row.cells[0].startswith(remark)]
        if not plain:
            raise ValueError(f"{name} has no rows of data.")
        lengths = Counter(map(len, plain))
        usual = max(lengths, key=lambda length: (lengths[length], length > 1))
        columns = zip(*(cells for cells in plain if len(cells) == usual))
        self.width = max(k for k, column in enumerate(columns, 1) if any(column))
        if skip is None:
            self._skip("a comment", [r for r in self.rows if _is_comment(r, usual)])
            self._skip("a title", self.rows[: self._count_titles(header)])
        self._require_even()
        top, odds = self.rows[0], _header_odds(self.rows)
        if header is None and odds == 0:
            doubt = f"Line {top.line} of {name} ({', '.join(top.cells)[:60]}) could be"
            raise Question(f"{doubt} a header or a row of data.", header=[True, False])
        has_header = odds > 0 if header is None else header
        self.header = self.rows.pop(0) if has_header else None
        if skip is None and has_header:
            again = [row for row in self.rows if row.cells == top.cells and odds > 0]
            self._skip("a header", again)
            self._skip("units", self.rows[:1] if _starts_with_units(self.rows) else [])
        if skip is None and _ends_in_totals(self.rows):
            self._skip("totals", self.rows[-1:])
        if not self.rows:
            raise ValueError(f"{name} has a header but no rows of data.")
        for end, row in zip([0, *(row.end for row in rows)], rows):
            self.skipped |= dict.fromkeys(range(end + 1, row.line), "empty")
        numeric = _numeric(self.rows)
        self.doubts = {r.line: why for r in self.rows if (why := _oddity(r, numeric))}
        if header is None and odds < 2:
            self.doubts[top.line] = f"header={has_header} is a guess"

    def _skip(self, why: str, rows: list[Record]) -> None:
        self.skipped |= {row.line: why for row in rows}
        self.rows = [row for row in self.rows if row.line not in self.skipped]

    def _count_titles(self, header: bool | None) -> int:
        rows, top, width = self.rows, self.rows[:30][:-1], self.width
        most = max(map(filled, rows[:SAMPLE]), default=0)
        n = len([*takewhile(lambda r: filled(r) < most or r.cells[0][:2] == "# ", top)])
        if header is False or _header_odds(rows[n:]) < 2:
            n = len([*takewhile(lambda row: _is_sparse(row, width), top)])
        odds, numeric, sure = _header_odds(rows[n:]), _numeric(rows[n:]), 0
        # One that is as wide as the table, and touches it, may be a part of it.
        for k, row in enumerate(rows[:n]):
            is_apart = len(row.cells) < width or rows[k + 1].line > row.end + 1
            if is_apart or header is False and _words(row, numeric):
                sure = k + 1
        if not n or header is False or header and odds < 0 and sure < n:
            return sure
        is_slight = _is_sparse(rows[n - 1], width) or rows[n - 1].cells[0][:2] == "# "
        if odds >= 0 and (sure == n or is_slight and (odds == 2 or not header)):
            return n
        lines = [*self.skipped, *(row.line for row in rows[:n])]
        doubt = f"Line {lines[-1]} of {self.name} could be a title, or"
        if len(rows[n - 1].cells) >= width:
            raise Question(f"{doubt} a part of the table.", skip=[lines, lines[:-1]])
        doubt += " a header with too few cells, as over one column of decimal commas."
        raise Question(doubt, skip=[lines], separator=[";"])

    def _require_even(self) -> None:
        for line, cells, _ in self.rows:
            if len(cells) < self.width or any(cells[self.width :]):
                raise Question(
                    f"Line {line} of {self.name} has {len(cells)} cells where the "
                    f"others have {self.width}: {' | '.join(cells)[:80]!r}. If it is "
                    "data, mend it; a cell that holds the separator needs quotes.",
                    skip=[sorted([*self.skipped, line])],
                )


def _header_odds(rows: list[Record]) -> int:
    """For the first row: 2, a header; 1, likely one; 0, no telling; -1, likely data."""
    top = rows[0].cells
    below = [row.cells for row in rows[1:SAMPLE] if row.cells != top]
    if not below:
        return -1 if any(map(is_number, top)) else 2
    votes = Counter(_vote(cell, column) for cell, *column in zip(top, *below))
    if votes["name"]:
        against = votes["seen"] + votes["stand-in"] + 2 * votes["number"]
        return 2 if votes["name"] > against else 0
    if votes["number"] > votes["label"] or votes["seen"] >= max(1, votes["new"]):
        return -1
    if votes["label"] or votes["stand-in"] or votes["gap"] > (top[0] == ""):
        return 0
    return 2 if votes["gap"] else 1  # pandas' index has no name


def _vote(cell: str, column: list[str]) -> str:
    """What a cell is, by those below it. A label is the only year, or whole number."""
    numbers = list(filter(is_number, column))
    if len(numbers) <= sum(map(is_word, column)):
        shape, *shapes = (re.sub(r"\d+", "0", each) for each in [cell, *column])
        return "" if is_gap(cell) else "seen" if shape in shapes else "new"
    if not is_number(cell):
        return "name" if is_word(cell) else "stand-in" if cell else "gap"
    is_kind = YEAR.fullmatch if YEAR.fullmatch(cell) else str.isdigit
    return "label" if is_kind(cell) and not any(map(is_kind, numbers)) else "number"


def _is_comment(row: Record, usual: int) -> bool:
    is_alone = filled(row) == 1 and row.cells[0].startswith(REMARK)
    return is_alone or row.cells[0].startswith("#") and len(row.cells) != usual


def _is_sparse(row: Record, width: int) -> bool:
    is_index_header = not row.cells[0] and filled(row) == width - 1
    is_text = not is_number(next(filter(None, row.cells))) and not is_index_header
    return is_text and filled(row) <= (2 if width > 4 or len(row.cells) < width else 1)


def _starts_with_units(rows: list[Record]) -> bool:
    """Whether the first row has words above numbers, and no others, or two units."""
    if len(rows) < 3 or any(map(is_number, rows[0].cells)):
        return False
    words = list(filter(is_word, rows[0].cells))
    above = _words(rows[0], _numeric(rows[1:]))
    return above == words != [] or sum(bool(UNIT.fullmatch(w)) for w in above) > 1


def _ends_in_totals(rows: list[Record]) -> bool:
    """Whether the last row says that it is a total, and is one."""
    if len(rows) < 3 or TOTALS.isdisjoint(map(str.lower, rows[-1].cells)):
        return False
    columns = (c for c in zip(*(row.cells for row in rows)) if is_number(c[-1]))
    found = (values(column, mark) for column in columns for mark in ".,")
    known = (list(filter(isfinite, numbers)) for numbers in found if numbers)
    return any(isclose(sum(x[:-1]), x[-1], rel_tol=1e-4) for x in known if any(x))


def _oddity(row: Record, numeric: list[int]) -> str:
    """Why a row that is kept may not be one case."""
    if any("\n" in cell and re.search(r"[,;\t|](?! )", cell) for cell in row.cells):
        return "a quotation mark joins it to the next"
    is_text = not any(is_number(row.cells[k]) for k in numeric)
    is_lone = filled(row) == 1 < len(row.cells)
    is_total = not TOTALS.isdisjoint(map(str.lower, row.cells))
    is_odd = is_total or is_text and (is_lone or _words(row, numeric))
    return "kept, though unlike the rest" if is_odd else ""


def _numeric(rows: list[Record]) -> list[int]:
    """The places of the columns that mostly hold numbers."""
    columns = enumerate(zip(*(row.cells for row in rows[:SAMPLE])))
    return [k for k, c in columns if sum(map(is_number, c)) > sum(map(is_word, c))]


def _words(row: Record, places: list[int]) -> list[str]:
    return [c for k in places for c in row.cells[k : k + 1] if is_word(c)]
