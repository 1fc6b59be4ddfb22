"""`svmlib release`, and our six assignments through the real commands."""

import nbformat
import pytest
from nbgrader import utils

from svmlib.classroom.assignment import Assignment, is_test
from tests.classroom import cell, hand_in, make_assignment, read_csv, run
from tests.helpers import ROOT
from tools.class_maker import solved

OURS = sorted((ROOT / "assignments").glob("*.ipynb"))


def edit(assignment, change):
    notebook = nbformat.read(assignment.path, 4)
    change(notebook)
    nbformat.write(notebook, assignment.path)


def test_nothing_secret_is_left_in_source_outputs_metadata_or_pictures(tmp_path):
    assignment = make_assignment(tmp_path)

    def leave_traces(notebook):
        notebook.metadata.widgets = {"state": "secret"}
        cell(notebook, "q2").outputs = [nbformat.v4.new_output("stream", text="secret")]
        cell(notebook, "q2").metadata.note = "secret"
        cell(notebook, "why").attachments = {"proof.png": {"image/png": "secret"}}

    edit(assignment, leave_traces)
    assert run("release", assignment.path, "--out", tmp_path / "out") == 0
    text = (tmp_path / "out" / "powers.ipynb").read_text("utf-8")
    assert "secret" not in text and "4321" not in text
    assert "YOUR CODE HERE" in text and "one to any power" in text


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("HIDDEN TESTS", "hidden tests", "in capitals"),
        ("HIDDEN TESTS", "HIDDEN TEST", "in capitals"),
        ("### END SOLUTION", "", "no end solution"),
        ("### BEGIN HIDDEN TESTS", "", "END HIDDEN TESTS"),
        ('"solution": true', '"solution": false', "nbgrader cannot use"),
        ('"cells"', "cells", "not a notebook"),
    ],
)
def test_a_slip_that_would_leak_is_refused(tmp_path, capsys, old, new, cause):
    path = make_assignment(tmp_path).path
    path.write_text(path.read_text().replace(old, new))
    assert run("release", path, "--out", tmp_path / "out") == 1
    assert cause in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


def test_only_an_untouched_copy_is_replaced(tmp_path, capsys):
    assignment, out = make_assignment(tmp_path), tmp_path / "out"
    original = assignment.path.read_bytes()
    assert run("release", assignment.path, "--out", tmp_path) == 1
    assert assignment.path.read_bytes() == original
    assert run("release", assignment.path, "--out", out) == 0
    edit(assignment, lambda notebook: notebook.cells[0].update(source="New title"))
    assert run("release", assignment.path, "--out", out) == 0
    assert "New title" in (out / "powers.ipynb").read_text()
    hand_in(out, "powers", solved(assignment))
    assert run("release", assignment.path, "--out", out) == 1
    assert "x ** 2" in (out / "powers.ipynb").read_text()
    assert run("release", out / "powers.ipynb", "--out", tmp_path / "again") == 1
    assert "student's copy" in capsys.readouterr().err


@pytest.mark.slow
def test_data_goes_with_the_code_that_names_it(tmp_path):
    assignment = make_assignment(tmp_path / "own")
    for name in ("shown.txt", "hidden.txt", "unrelated.txt"):
        (tmp_path / "own" / name).write_text("1")

    def read_files(notebook):
        test = cell(notebook, "t2")
        test.source = test.source.replace("(1)", "(int(open('shown.txt').read()))")
        test.source = test.source.replace(
            "** 2", "** 2 * int(open('hidden.txt').read())"
        )

    edit(assignment, read_files)
    assert run("release", assignment.path, "--out", tmp_path / "out") == 0
    assert {p.name for p in (tmp_path / "out").iterdir()} == {
        "powers.ipynb",
        "shown.txt",
    }
    hand_in(tmp_path / "class", "a", solved(Assignment(assignment.path)))
    assert run("grade", tmp_path / "class", "--assignment", assignment.path) == 0
    assert read_csv(tmp_path / "class-graded" / "gradebook.csv")[0]["total"] == "5"


def test_the_courses_copies_are_what_release_writes(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert run("release") == 0
    fresh, kept = tmp_path / "release", ROOT / "notebooks" / "assignments"
    assert len(OURS) == 6
    for path in OURS:
        assert nbformat.read(fresh / path.name, 4) == nbformat.read(
            kept / path.name, 4
        ), "run: svmlib release --out notebooks/assignments"


@pytest.mark.slow
@pytest.mark.parametrize("path", OURS, ids=lambda path: path.stem)
def test_the_solution_earns_every_mark_and_the_handout_none(path, tmp_path):
    assignment = Assignment(path)
    hand_in(tmp_path / "class", "blank", assignment.handout)
    hand_in(tmp_path / "class", "model", solved(assignment))
    assert (
        run("grade", tmp_path / "class", "--timeout", 200) == 0
    )  # finds the assignment
    blank, model = read_csv(tmp_path / "class-graded" / "gradebook.csv")
    cells = [c for c in assignment.master.cells if utils.is_grade(c) and is_test(c)]
    automatic = sum(c.metadata.nbgrader.points for c in cells)
    assert (blank["total"], blank["status"]) == ("0", "no answer was attempted")
    assert (float(model["total"]), model["status"]) == (automatic, "ok")
    assert automatic + float(model["to_mark"]) == float(model["possible"]) == 100
    page = (tmp_path / "class-graded" / model["feedback"]).read_text("utf-8")
    assert "HIDDEN TESTS" not in page and "<code>\\" not in page
