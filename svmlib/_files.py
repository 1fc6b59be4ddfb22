"""A file's encoding, writing that loses no one's work, and CSV that runs nothing."""

import csv
import io
import os
import re
from collections.abc import Iterable
from itertools import count
from pathlib import Path

FORMULA_START = tuple("=+-@\t\r'")  # a spreadsheet would run these, or drop the '
NUMBER = re.compile(r"[+-]?(\d+([.,]\d*)?|[.,]\d+)([eE][+-]?\d+)?")


def encoding_of(content: bytes) -> str:
    from charset_normalizer import from_bytes

    known = ["utf_8", "cp1252", "utf_16", "utf_16_le", "utf_16_be", "utf_32"]
    known = known if b"\0" in content else known[:2]  # or any even length is UTF-16
    fit = [m.encoding for m in from_bytes(content, cp_isolation=known, threshold=2)]
    # Its own favourite is at times a rarer one: for "€5" in UTF-8, it is Windows-1252.
    return min(fit, key=lambda name: min(known.index(name), 2), default="utf_8")


def write_new(path: Path, content: bytes) -> Path:
    """Write under this name or, if it is taken, the next free one."""
    names = (path.with_stem(f"{path.stem}-{k}") if k > 1 else path for k in count(1))
    while True:
        try:
            with (free := next(names)).open("xb") as file:
                file.write(content)
            return free
        except FileExistsError:
            continue


def write_whole(path: Path, content: bytes) -> None:
    """Replace a file of ours in one step, so that an interrupt cannot leave half."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{os.getpid()}.part")
    try:
        draft.write_bytes(content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def csv_bytes(rows: Iterable[Iterable[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(map(_as_text, row) for row in rows)
    # The mark tells Excel that it is UTF-8.
    return text.getvalue().encode("utf-8-sig", "replace")


def from_text(cell: str) -> str:
    """Undo the apostrophe that `csv_bytes` puts before what looks like a formula."""
    return cell[1:] if cell[:1] == "'" and cell[1:].startswith(FORMULA_START) else cell


def _as_text(cell: object) -> object:
    risky = isinstance(cell, str) and cell.startswith(FORMULA_START)
    return f"'{cell}" if risky and not NUMBER.fullmatch(str(cell)) else cell
