"""What a student gave for each question, in a notebook that has been repaired."""

from itertools import takewhile

from nbformat import NotebookNode
from nbgrader import utils

from svmlib.classroom.assignment import digest, grade_id, is_test

OWN = "own-"  # begins the id of a cell that the student added


def is_written(cell: NotebookNode) -> bool:
    return utils.is_solution(cell) and cell.cell_type == "markdown"


def is_own(cell: NotebookNode) -> bool:
    return cell.id.startswith(OWN)


def is_blank(cell: NotebookNode) -> bool:
    is_stub = cell.metadata.nbgrader.get("checksum") == utils.compute_checksum(cell)
    return is_stub or not cell.source.strip()


def students_cells(notebook: NotebookNode) -> list[NotebookNode]:
    """All that the student wrote."""
    return [
        cell
        for cell in notebook.cells
        if is_own(cell) or (utils.is_solution(cell) and not is_blank(cell))
    ]


def answer_to(notebook: NotebookNode, question: str) -> NotebookNode:
    """The cell that holds the answer, and its comment: a test's is the one above it."""
    cells = notebook.cells
    k = [grade_id(cell) for cell in cells].index(question)
    above = (cell for cell in reversed(cells[:k]) if utils.is_solution(cell))
    return next(above, cells[k]) if is_test(cells[k]) else cells[k]


def work_on(notebook: NotebookNode, question: str) -> list[NotebookNode]:
    """The answer's cell, with the student's own cells on either side of it."""
    cells = notebook.cells
    k = cells.index(answer_to(notebook, question))
    above = list(takewhile(is_own, reversed(cells[:k])))
    return [*reversed(above), cells[k], *takewhile(is_own, cells[k + 1 :])]


def work_digest(notebook: NotebookNode, question: str) -> str:
    """Changes when a teacher's mark for this work should be looked at again."""
    cells = work_on(notebook, question)
    if len(cells) == 1 and is_blank(cells[0]):  # the mark was for work elsewhere
        cells = list(filter(is_own, notebook.cells))
    pictures = [
        data
        for cell in cells
        for bundle in cell.get("attachments", {}).values()
        for data in bundle.values()
    ]
    words = " ".join(cell.source for cell in cells).split()
    return digest(words, sorted(pictures))
