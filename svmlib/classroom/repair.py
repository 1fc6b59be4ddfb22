"""Put a student's answers into a clean copy of the assignment.

nbgrader fails a whole submission over one duplicated or misplaced cell. So we grade
the teacher's cells, in order, with the student's answers and own cells set in.
"""

import json
import re
from collections import defaultdict
from copy import deepcopy
from typing import Any, NamedTuple

from nbformat import NotebookNode
from nbgrader import utils

from svmlib.classroom.assignment import Assignment, grade_id, new_cell
from svmlib.classroom.submissions import Ungradable

# Begins the note on what to install, which differs between releases. That is no edit.
ALONE = "*Opened alone, in Colab or VS Code?"
INSTALL_NOTE = re.compile(re.escape(ALONE) + r"[^*]*\*")

PICTURES = ("image/png", "image/jpeg", "image/gif")
DEFINITION = re.compile(r"^(?:def|class) (\w+)", re.MULTILINE)


class Cell(NamedTuple):
    """What we take from a submitted cell. Its outputs and tags count for nothing."""

    kind: str
    source: str
    grade_id: str
    identity: str
    pictures: dict


def read_cells(content: bytes) -> tuple[list[Cell], str]:
    """The cells, and the name of the assignment that the file says it is."""
    if not content.strip():
        raise Ungradable("the file is empty; ask for it again")
    try:
        raw = json.loads(content)
        cells = [_read_cell(cell) for cell in raw["cells"]]
    except (ValueError, TypeError, KeyError, RecursionError):
        raise Ungradable("the file is corrupt, or is not a notebook") from None
    return cells, str(_inside(raw, "metadata", "svmlib", "assignment") or "")


def resemblance(cells: list[Cell], assignment: Assignment) -> float:
    """The share of the handout's fixed cells that appear unchanged."""
    sources = {cell.source for cell in cells}
    fixed = [c for c in assignment.handout.cells if not utils.is_solution(c)]
    return sum(c.source.strip() in sources for c in fixed) / max(1, len(fixed))


def repair(content: bytes, assignment: Assignment) -> tuple[NotebookNode, list[str]]:
    """The notebook to grade, and what had to be put right."""
    cells, claims = read_cells(content)
    handout = assignment.handout.cells
    places = _places(cells, handout)
    other = claims not in ("", assignment.name) and resemblance(cells, assignment) < 0.5
    if other or not any(utils.is_solution(handout[k]) for k in places if k is not None):
        which = f"it is {claims}" if other else "none of its answer cells is here"
        raise Ungradable(f"wrong assignment: {which}")
    adopted = _adopt_written_answers(cells, places, handout)
    order = list(dict.fromkeys(k for k in places if k is not None))
    shuffled = order != sorted(order)
    copies: dict[int | None, list[Cell]] = defaultdict(list)
    for cell, place in zip(cells, places):
        copies[place].append(cell)
    before, after = _own_cells(cells, places, shuffled)
    notebook, trouble = deepcopy(assignment.master), defaultdict(list)
    built: list[NotebookNode] = []
    for k, cell in enumerate(notebook.cells):
        name, blank = grade_id(cell) or f"cell {k + 1}", handout[k].source.strip()
        ours = blank, cell.source.strip()  # a teacher may try their own copy
        changed = [copy for copy in copies[k] if copy.source not in ours]
        if ALONE in blank and utils.is_locked(cell):
            rest = INSTALL_NOTE.sub("", blank)
            changed = [c for c in changed if INSTALL_NOTE.sub("", c.source) != rest]
        if k in adopted:
            trouble["answered in a new cell"].append(name)
        elif len(copies[k]) != 1 and (grade_id(cell) or cell.cell_type == "code"):
            trouble["duplicated cells" if copies[k] else "deleted cells"].append(name)
        if changed and utils.is_locked(cell):
            trouble["edited tests or locked cells, restored"].append(name)
        elif changed:  # the last copy wins, as it would in a run from the top
            before[k] += changed[:-1]
            _fill(cell, changed[-1])
        built += [_own(own, f"own-{k}-{j}") for j, own in enumerate(before[k])]
        built.append(cell)
        built += [_own(own, f"own-{k}+{j}") for j, own in enumerate(after[k])]
    notebook.cells = built
    notes = [f"{what}: {_some(names)}" for what, names in trouble.items()]
    return notebook, notes + ["reordered cells, put back in order"] * shuffled


def _places(cells: list[Cell], handout: list[NotebookNode]) -> list[int | None]:
    """Which of the handout's cells each submitted cell is, if any."""
    by_grade_id = {grade_id(c): k for k, c in enumerate(handout) if grade_id(c)}
    by_identity = {c.id: k for k, c in enumerate(handout)}
    by_source = {
        c.source.strip(): k for k, c in enumerate(handout) if not utils.is_solution(c)
    }
    places = [
        by_grade_id.get(cell.grade_id)
        if cell.grade_id
        else by_identity.get(cell.identity, by_source.get(cell.source))
        for cell in cells
    ]
    # An answer retyped in a new cell is known by the function that it defines.
    for k, answer in enumerate(handout):
        if utils.is_solution(answer) and k not in places:
            wanted = set(DEFINITION.findall(answer.source))
            for j, cell in enumerate(cells):
                free = places[j] is None and cell.kind == "code" and not cell.grade_id
                if free and wanted & set(DEFINITION.findall(cell.source)):
                    places[j] = k
    return places


def _adopt_written_answers(
    cells: list[Cell], places: list[int | None], handout: list[NotebookNode]
) -> set[int]:
    """Where a written answer is blank or gone, the student's text there counts."""
    answered = {
        k
        for c, k in zip(cells, places)
        if k is not None and c.source != handout[k].source.strip()
    }
    adopted, last = set(), -1
    for j, (cell, place) in enumerate(zip(cells, places)):
        if place is not None:
            last = place
        elif cell.kind != "code" and cell.source:
            for k in (last, last + 1):
                is_open = 0 <= k < len(handout) and k not in answered
                if (
                    is_open
                    and utils.is_solution(handout[k])
                    and utils.is_grade(handout[k])
                    and handout[k].cell_type == "markdown"
                ):
                    places[j] = k
                    adopted.add(k)
                    break
    return adopted


def _own_cells(
    cells: list[Cell], places: list[int | None], shuffled: bool
) -> tuple[dict[int, list[Cell]], dict[int, list[Cell]]]:
    """The cells that the student added, before or after each of the handout's."""
    before: dict[int, list[Cell]] = defaultdict(list)
    after: dict[int, list[Cell]] = defaultdict(list)
    waiting: list[Cell] = []
    last = -1
    for cell, place in zip(cells, places):
        if place is not None:
            # Where the order is lost, a helper most likely serves the cell below it.
            (before[place] if shuffled or last < 0 else after[last]).extend(waiting)
            waiting, last = [], place
        elif cell.source:
            waiting.append(cell)
    after[last] += waiting
    return before, after


def _own(cell: Cell, identity: str) -> NotebookNode:
    kind = "code" if cell.kind == "code" else "markdown"
    built = new_cell(kind, "", identity.replace("+", "_"))
    _fill(built, cell)
    return built


def _fill(target: NotebookNode, cell: Cell) -> None:
    target.source = cell.source
    if target.cell_type == "markdown":
        # Formgrader would run HTML in an answer; a space makes a tag plain text.
        target.source = re.sub(r"<(?=[A-Za-z/!?])", "< ", cell.source)
        target.metadata.as_written = cell.source
        target.attachments = target.get("attachments", {}) | cell.pictures


def _read_cell(raw: dict) -> Cell:
    source = "".join(raw["source"] or "").replace("\r\n", "\n").strip()
    attached = _inside(raw, "attachments")
    pictures = {
        name: {kind: re.sub(r"[^\w+/=]", "", "".join(data))}
        for name in (attached if isinstance(attached, dict) else ())
        for kind in PICTURES
        if (data := _inside(attached, name, kind))
    }
    name = _inside(raw, "metadata", "nbgrader", "grade_id") or ""
    source = source.encode("utf-8", "replace").decode()
    return Cell(raw["cell_type"], source, str(name), str(raw.get("id")), pictures)


def _inside(value: Any, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _some(names: list[str]) -> str:
    return ", ".join(names[:3]) + f" and {len(names) - 3} more" * (len(names) > 3)
