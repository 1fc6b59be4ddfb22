"""A teacher's own small assignment, and the commands as a teacher runs them."""

import csv
import threading
from contextlib import contextmanager
from copy import deepcopy
from pathlib import Path
from unittest.mock import patch

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell
from nbgrader.api import Gradebook

from svmlib.classroom import execution
from svmlib.classroom import grade as grading
from svmlib.classroom.assignment import Assignment, digest
from svmlib.cli import main


def graded_cell(make, name, source, *, solution=False, points=None):
    marks = {} if points is None else {"points": points}
    metadata = {
        "schema_version": 3,
        "grade_id": name,
        "solution": solution,
        "grade": points is not None,
        "locked": not solution,
        "task": False,
    }
    return make(source, id=name, metadata={"nbgrader": metadata | marks})


def make_assignment(folder, name="powers", powers=(2, 3)):
    """Worth 2 and 3 marks for code, and 5 for a written answer."""
    cells = [new_markdown_cell(f"# {name}\nFind $x^k$.", id="title")]
    for k, points in zip(powers, (2, 3)):
        answer = (
            f"def power_{k}(x):\n    ### BEGIN SOLUTION\n    return x ** {k}  # "
            "secret\n"
            "    ### END SOLUTION"
        )
        test = (
            f"assert power_{k}(1) == 1, 'one to any power is one'\n"
            "### BEGIN HIDDEN TESTS\n"
            f"assert power_{k}(4321) == 4321 ** {k}, 'secret message'\n"
            "### END HIDDEN TESTS"
        )
        cells.append(graded_cell(new_code_cell, f"q{points}", answer, solution=True))
        cells.append(graded_cell(new_code_cell, f"t{points}", test, points=points))
    written = "### BEGIN SOLUTION\nA secret proof.\n### END SOLUTION"
    cells.append(
        graded_cell(new_markdown_cell, "why", written, solution=True, points=5)
    )
    folder.mkdir(exist_ok=True, parents=True)
    nbformat.write(nbformat.v4.new_notebook(cells=cells), folder / f"{name}.ipynb")
    return Assignment(folder / f"{name}.ipynb")


def run(*arguments):
    return main([str(argument) for argument in arguments])


def grade(source, assignment, out, *options):
    """The gradebook's rows, by student."""
    assert (
        run("grade", source, "--assignment", assignment.path, "--out", out, *options)
        == 0
    )
    return {row["student"]: row for row in read_csv(out / "gradebook.csv")}


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def cell(notebook, name):
    return next(each for each in notebook.cells if each.id == name)


def hand_in(folder, name, notebook):
    folder.mkdir(exist_ok=True, parents=True)
    nbformat.write(notebook, folder / f"{name}.ipynb")


def snapshot(folder):
    return {
        path: (path.read_bytes(), path.stat().st_mtime_ns)
        for path in folder.rglob("*")
        if path.is_file()
    }


def gradebook(source, assignment, out, *options):
    """The gradebook's rows, by id. No two may have the same."""
    grade(source, assignment, out, *options)
    rows = read_csv(out / "gradebook.csv")
    assert len({row["id"] for row in rows}) == len(rows)
    return {row["id"]: row for row in rows}


def give(out, row, mark, comment="", question="why"):
    """Mark an answer through nbgrader itself, as Formgrader does."""
    with Gradebook(f"sqlite:///{out / 'gradebook.db'}") as book:
        name = book.assignments[0].name
        where = question, name, name, Path(row["feedback"]).stem
        given = book.find_grade(*where)
        given.manual_score, given.needs_manual_grade = mark, False
        book.find_comment(*where).manual_comment = comment
        book.db.commit()


def feedback_of(out, row):
    return (out / row["feedback"]).read_text("utf-8")


RAN = {}


@contextmanager
def each_program_run_once():
    """A class of hundreds has few different programs, and a kernel takes a second."""
    execute, lock = execution.execute, threading.Lock()

    def remembering(notebook, files, *more):
        code = [each for each in notebook.cells if each.cell_type == "code"]
        program = digest([(each.id, each.source) for each in code], files)
        with lock:
            if program not in RAN:
                RAN[program] = execute(notebook, files, *more), deepcopy(code)
        notes, ran = deepcopy(RAN[program])
        for each, earlier in zip(code, ran):
            each.update(earlier)
        return notes

    with (
        patch.object(execution, "execute", remembering),
        patch.object(grading, "execute", remembering),
    ):
        yield
