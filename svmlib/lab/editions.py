"""Tells the course's cells from a learner's, and moves theirs to a corrected chapter.

Each chapter records its *edition* in its metadata: a short digest of every cell as we
wrote it. A cell whose digest is not there is the learner's work.
"""

import ast
import hashlib
import json
import re
from contextlib import suppress
from copy import deepcopy
from pathlib import Path
from uuid import uuid4

import nbformat
from nbformat import NotebookNode

from svmlib.exercises.kinds import verbatim

EXERCISE = re.compile(r"""check\(\s*["'](\d+\.\d+)["']""")
YOUR_VERSION = "*The cell above has been corrected. Your version of it was:*"
MOVED = "# For your next cell: the chapter no longer imports these above it."


def digest(cell: NotebookNode) -> str:
    content = cell.source.strip().encode("utf-8", "replace")
    return hashlib.sha256(content).hexdigest()[:8]


def stamp(chapter: NotebookNode) -> None:
    chapter.metadata.svmlib = {"edition": " ".join(map(digest, chapter.cells))}


def edition(notebook: NotebookNode, name: str) -> list[str]:
    """The digests of the chapter that this notebook began as."""
    recorded = notebook.metadata.get("svmlib", {}).get("edition")
    if recorded is None:  # version 0.1 recorded nothing
        first = Path(__file__).with_name("edition-0.1.json").read_text("utf-8")
        recorded = json.loads(first).get(name, "")
    return recorded.split()


def is_work(cell: NotebookNode, began_as: list[str]) -> bool:
    return bool(cell.source.strip()) and digest(cell) not in began_as


def merged(mine: NotebookNode, began_as: list[str], new: NotebookNode) -> NotebookNode:
    """The new chapter, with each cell that the learner wrote or changed put in."""
    result = deepcopy(new)
    result.metadata = nbformat.from_dict(
        mine.metadata | {"svmlib": new.metadata.svmlib}
    )
    result.metadata.pop("widgets", None)
    groups = [[cell] for cell in result.cells]  # each of ours, and what follows it
    unclaimed, place = dict(enumerate(new.cells)), 0
    for k, cell in enumerate(deepcopy(mine.cells)):
        match = _counterpart(cell, unclaimed)
        if match is not None:
            place, ours = match, unclaimed.pop(match)
        if not is_work(cell, began_as):
            continue
        if match is None:
            cell.id = uuid4().hex[:8]  # it may have had none, or one that is taken
            above = [each for group in groups[: place + 1] for each in group]
            groups[place] += [*_lost_imports(cell, mine.cells[:k], above), cell]
        elif digest(ours) in began_as or _exercise(ours):
            cell.id, groups[place][0] = ours.id, cell
        elif digest(ours) != digest(cell):
            groups[place].append(_set_aside(cell))
    result.cells = [cell for group in groups for cell in group]
    return result


def _exercise(cell: NotebookNode) -> list[str]:
    return EXERCISE.findall(cell.source)[:1] if cell.cell_type == "code" else []


def _counterpart(cell: NotebookNode, ours: dict[int, NotebookNode]) -> int | None:
    """The place of our cell with the same id or, failing that, text or exercise."""
    for key in (lambda each: each.get("id"), digest, _exercise):
        for place, other in ours.items():
            if key(cell) and key(cell) == key(other):
                return place
    return None


def _lost_imports(cell: NotebookNode, was_above: list, is_above: list) -> list:
    """A cell of the imports that the learner's code could rely on, if it now cannot."""
    had, has = _imports(was_above), _imports(is_above)
    used = re.findall(r"\w+", cell.source) if cell.cell_type == "code" else []
    lost = {had[name] for name in used if name in had and name not in has}
    source = "\n".join([MOVED, *sorted(lost)])
    return [nbformat.v4.new_code_cell(source)] if lost else []


def _imports(cells: list) -> dict[str, str]:
    """The statement that imports each name."""
    found: dict[str, str] = {}
    for cell in (cell for cell in cells if cell.cell_type == "code"):
        with suppress(SyntaxError, ValueError):  # a magic, or unfinished work
            for line in ast.parse(cell.source).body:
                if isinstance(line, ast.Import | ast.ImportFrom):
                    names = (a.asname or a.name.partition(".")[0] for a in line.names)
                    found |= dict.fromkeys(names, ast.unparse(line))
    return found


def count_set_aside(notebook: NotebookNode) -> int:
    return sum(cell.source.startswith(YOUR_VERSION) for cell in notebook.cells)


def _set_aside(cell: NotebookNode) -> NotebookNode:
    """Both changed it. As text, theirs cannot undo the correction or stop the rest."""
    return nbformat.v4.new_markdown_cell(f"{YOUR_VERSION}\n\n{verbatim(cell.source)}")
