"""Put a student's answers into a clean copy of the assignment.

nbgrader fails a whole submission over one duplicated or misplaced cell. So we grade
the teacher's cells, in order, with the student's answers and own cells set in.
"""

import re
from collections import defaultdict
from copy import deepcopy

from nbformat import NotebookNode
from nbgrader import utils

from svmlib.classroom.answers import OWN, is_written
from svmlib.classroom.assignment import Assignment, grade_id, is_test, new_cell
from svmlib.classroom.cells import Cell, read_cells, resemblance
from svmlib.classroom.pictures import Pictures
from svmlib.classroom.submissions import Ungradable

# Begins the note on what to install, which differs between releases. That is no edit.
ALONE = "*Opened alone, in Colab or VS Code?"
INSTALL_NOTE = re.compile(re.escape(ALONE) + r"[^*]*\*")
DEFINITION = re.compile(r"^(?:def|class) (\w+)", re.MULTILINE)
PICTURE = re.compile(r"!\[|<img ")
FENCE = re.compile(r"^```.*\n?", re.MULTILINE)
# A submitted cell, and which of the handout's cells it is, if any.
Placed = tuple[Cell, int | None]


def repair(content: bytes, assignment: Assignment) -> tuple[NotebookNode, list[str]]:
    """The notebook to grade, and what had to be put right."""
    cells, claims = read_cells(content)
    handout, trouble = assignment.blank.cells, defaultdict(list)
    names = [_name(assignment, k) for k in range(len(handout))]
    found = list(zip(cells, _places(cells, handout)))
    order = list(dict.fromkeys(k for _, k in found if k is not None))
    shuffled = order != sorted(order)
    placed = _with_additions_apart(found, assignment)
    has_loose_work = any(k is None and c.source and c.kind != "code" for c, k in placed)
    strays = _stray_code(placed, assignment)
    placed = [(c, k) for c, k in placed if k is not None or c not in strays.values()]
    placed, adopted = _with_text_adopted(placed, handout)
    _require_this_assignment(assignment, cells, claims, order + list(strays))
    before, after = _own_cells(placed, shuffled)
    notebook, built = deepcopy(assignment.master), []
    for k, cell in enumerate(notebook.cells):
        copies = [copy for copy, place in placed if place == k]
        changed = [copy for copy in copies if _is_changed(copy, assignment, k)]
        if k in adopted or k in strays:
            trouble["answered in a new cell"].append(names[k])
            changed += [strays[k]] if k in strays else []
        elif len(copies) != 1 and (grade_id(cell) or cell.cell_type == "code"):
            trouble["duplicated cells" if copies else "deleted cells"].append(names[k])
        if changed and utils.is_locked(cell):
            trouble["edited tests or locked cells, restored"].append(names[k])
            if cell.cell_type == "code" and not is_test(cell):
                before[k] += changed  # an import that they added still counts
        elif changed and is_written(cell):
            _fill(cell, _joined(changed))
            # A copied cell may stand for another question, and so may a photograph.
            has_loose_work |= len(changed) > 1 or bool(PICTURE.search(cell.source))
        elif changed:  # the last copy wins, as it would in a run from the top
            before[k] += changed[:-1]
            _fill(cell, changed[-1])
        built += [_own(own, f"{k}-{j}") for j, own in enumerate(before[k])]
        built.append(cell)
        built += [_own(own, f"{k}_{j}") for j, own in enumerate(after[k])]
    notebook.cells, notebook.metadata.loose_work = built, ["text"] * has_loose_work
    notes = [f"{what}: {some(where)}" for what, where in trouble.items()]
    return notebook, notes + ["reordered cells, put back in order"] * shuffled


def _require_this_assignment(
    assignment: Assignment, cells: list[Cell], claims: str, places: list[int]
) -> None:
    if resemblance(cells, assignment) > 0.5:
        return
    if claims not in ("", assignment.name):
        raise Ungradable(f"wrong assignment: it is {claims}")
    if not any(utils.is_solution(assignment.blank.cells[k]) for k in places):
        raise Ungradable("wrong assignment: none of its answer cells is here")


def _name(assignment: Assignment, k: int) -> str:
    return assignment.name_of(assignment.blank.cells[k]) or f"cell {k + 1}"


def _places(cells: list[Cell], handout: list[NotebookNode]) -> list[int | None]:
    """A cell is known by nbgrader's id, or else by Jupyter's, or else by its text."""
    by_grade_id = {grade_id(c): k for k, c in enumerate(handout) if grade_id(c)}
    by_identity = {c.id: k for k, c in enumerate(handout)}
    fixed = {
        c.source.strip(): k for k, c in enumerate(handout) if not utils.is_solution(c)
    }
    questions = [text for text in fixed if len(text) > 40]

    def by_text(cell: Cell) -> int | None:
        begun = (text for text in questions if cell.source.startswith(text))
        return fixed.get(cell.source if cell.source in fixed else next(begun, "\0"))

    return [
        by_grade_id.get(cell.grade_id)
        if cell.grade_id
        else by_identity.get(cell.identity, by_text(cell))
        for cell in cells
    ]


def _is_changed(copy: Cell, assignment: Assignment, k: int) -> bool:
    # A teacher may try their own copy, which has the hidden tests.
    ours = (each.cells[k].source for each in (assignment.blank, assignment.master))
    plain = {INSTALL_NOTE.sub("", text).strip() for text in ours}
    return not (copy.as_released or INSTALL_NOTE.sub("", copy.source).strip() in plain)


def _with_additions_apart(found: list[Placed], assignment: Assignment) -> list[Placed]:
    """What was typed into a question's cell becomes a cell of the student's own."""
    placed: list[Placed] = []
    for cell, k in found:
        placed.append((cell, k))
        if k is None or not _is_changed(cell, assignment, k):
            continue
        ours = assignment.blank.cells[k]
        if ours.cell_type == "markdown" and not utils.is_solution(ours):
            if not utils.is_locked(ours):  # the question goes back as it was set
                placed[-1] = cell._replace(source=ours.source.strip()), k
            added = _added_to(ours.source, cell.source)
            placed.append((Cell("markdown", added, pictures=cell.pictures), None))
    return placed


def _added_to(question: str, edited: str) -> str:
    rest = INSTALL_NOTE.sub("", edited)
    lines = INSTALL_NOTE.sub("", question).splitlines()
    for line in filter(None, map(str.strip, lines)):
        rest = re.sub(rf"^[ \t]*{re.escape(line)}", "", rest, count=1, flags=re.M)
    return re.sub(r"\n{3,}", "\n\n", rest).strip()


def _stray_code(placed: list[Placed], assignment: Assignment) -> dict[int, Cell]:
    """For each answer left blank, the last cell elsewhere that defines its function."""
    theirs = [(c, k) for c, k in placed if k is None or _is_changed(c, assignment, k)]
    answered, strays = {k for _, k in theirs}, {}
    for k, answer in enumerate(assignment.blank.cells):
        if utils.is_solution(answer) and k not in answered:
            wanted = set(DEFINITION.findall(answer.source))
            for cell, _ in theirs:
                if wanted & set(DEFINITION.findall(cell.source)):
                    strays[k] = cell
    return strays


def _with_text_adopted(
    placed: list[Placed], handout: list[NotebookNode]
) -> tuple[list[Placed], set[int]]:
    """New text beside a written answer, or below its question, is part of it."""
    settled, adopted, last = [], set(), -1
    for cell, place in placed:
        if place is not None:
            last = place
        elif cell.kind != "code" and cell.source:
            beside = (k for k in (last, last + 1) if 0 <= k < len(handout))
            place = next((k for k in beside if is_written(handout[k])), None)
            adopted |= set() if place is None else {place}
        settled.append((cell, place))
    return settled, adopted


def _own_cells(
    placed: list[Placed], shuffled: bool
) -> tuple[dict[int, list[Cell]], dict[int, list[Cell]]]:
    """The cells that the student added, before or after each of the handout's."""
    before: dict[int, list[Cell]] = defaultdict(list)
    after: dict[int, list[Cell]] = defaultdict(list)
    waiting: list[Cell] = []
    last = -1
    for cell, place in placed:
        if place is not None:
            # Where the order is lost, a helper most likely serves the cell below it.
            (before[place] if shuffled or last < 0 else after[last]).extend(waiting)
            waiting, last = [], place
        elif cell.source:
            waiting.append(cell)
    (before[0] if last < 0 else after[last]).extend(waiting)
    return before, after


def _joined(parts: list[Cell]) -> Cell:
    texts: list[str] = []
    pictures: Pictures = {}
    for number, part in enumerate(parts):
        text = part.source
        for name, bundle in part.pictures.items():
            if pictures.get(name, bundle) != bundle:  # two were pasted as image.png
                text = text.replace(f"attachment:{name}", f"attachment:{number}{name}")
                name = f"{number}{name}"
            pictures[name] = bundle
        texts.append(text)
    return Cell("markdown", "\n\n".join(dict.fromkeys(texts)), pictures=pictures)


def _own(cell: Cell, place: str) -> NotebookNode:
    built = new_cell("code" if cell.kind == "code" else "markdown", "", OWN + place)
    _fill(built, cell)
    return built


def _fill(target: NotebookNode, cell: Cell) -> None:
    is_code_in_text = target.cell_type == "code" and cell.kind != "code"
    target.source = FENCE.sub("", cell.source) if is_code_in_text else cell.source
    if target.cell_type == "markdown":
        target.attachments = target.get("attachments", {}) | cell.pictures


def some(names: list[str]) -> str:
    return ", ".join(names[:3]) + f" and {len(names) - 3} more" * (len(names) > 3)
