"""A notebook's cells, with words that are true in a web page."""

import re
import tomllib
from html import unescape
from pathlib import Path

from latex2mathml.converter import convert
from nbformat import NotebookNode

from book import CannotBuild
from svmlib.classroom.repair import ALONE

WORDS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
PLUMBING = "from svmlib.exercises import check"


def reword(notebooks: list[NotebookNode]) -> None:
    cells = {cell.id: cell for notebook in notebooks for cell in notebook.cells}
    if gone := {*WORDS["leave_out"], *WORDS["rewrite"], *WORDS["replace"]} - {*cells}:
        raise CannotBuild(f"No notebook has the cells {gone}. Mend words.toml.")
    for name, text in WORDS["rewrite"].items():
        cells[name].source = text
    for name, pairs in WORDS["replace"].items():
        for old, new in pairs:
            if old not in cells[name].source:
                raise CannotBuild(f"Cell {name} has lost {old!r}. Mend words.toml.")
            cells[name].source = cells[name].source.replace(old, new)
    for notebook in notebooks:
        notebook.cells = [cell for cell in notebook.cells if _belongs(cell)]
    for cell in cells.values():
        if cell.cell_type == "markdown":
            cell.source = re.sub(r"(?m)^#+ .*", _plain_heading, cell.source)
            cell.source = re.sub(r"(\d)\s%", "\\1\N{NO-BREAK SPACE}%", cell.source)


def _belongs(cell: NotebookNode) -> bool:
    is_about_jupyter = ALONE in cell.source or cell.source == PLUMBING
    return not is_about_jupyter and cell.id not in WORDS["leave_out"]


def _plain_heading(heading: re.Match) -> str:
    """A heading's symbols become letters, since menus and searches show only text."""

    def letters(formula: re.Match) -> str:
        return f"*{unescape(re.sub('<[^>]*>', '', convert(formula[1])))}*"

    return re.sub(r"\$(.+?)\$", letters, heading[0])
