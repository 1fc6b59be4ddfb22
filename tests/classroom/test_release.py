"""`svmlib release`, and our six assignments through the real commands."""

import re

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbgrader import utils
from nbgrader.validator import Validator

from svmlib.classroom.assignment import Assignment, is_test
from svmlib.classroom.rewriting import COLOURS
from tests.classroom import (
    cell,
    feedback_of,
    grade,
    hand_in,
    make_assignment,
    read_csv,
    run,
    snapshot,
)
from tests.classroom.test_assignments import ILLUSTRATIONS
from tests.classroom.test_assignments import run as run_cells
from tests.helpers import ROOT
from tools.class_maker import answers, solved
from tools.lms_maker import photo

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
    path.write_text(path.read_text("utf-8").replace(old, new), "utf-8")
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
    assert "New title" in (out / "powers.ipynb").read_text("utf-8")
    hand_in(out, "powers", solved(assignment))
    assert run("release", assignment.path, "--out", out) == 1
    assert "x ** 2" in (out / "powers.ipynb").read_text("utf-8")
    assert run("release", out / "powers.ipynb", "--out", tmp_path / "again") == 1
    assert "student's copy" in capsys.readouterr().err


@pytest.mark.slow
def test_data_goes_with_the_code_that_names_it(tmp_path):
    assignment = make_assignment(tmp_path / "own")
    for name in ("shown.txt", "hidden.txt", "unrelated.txt"):
        (tmp_path / "own" / name).write_text("1", "utf-8")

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
    hand_in(tmp_path / "class", "secretly wrong", wrapped(assignment, LEAK))
    hand_in(tmp_path / "class", "visibly wrong", wrapped(assignment, "return 0.123"))
    assert (
        run("grade", tmp_path / "class", "--timeout", 200) == 0
    )  # finds the assignment
    blank, model, secretly, visibly = read_csv(
        tmp_path / "class-graded" / "gradebook.csv"
    )
    cells = [c for c in assignment.master.cells if utils.is_grade(c) and is_test(c)]
    automatic = sum(c.metadata.nbgrader.points for c in cells)
    assert (blank["total"], blank["status"]) == ("0", "no answer was attempted")
    assert (float(model["total"]), model["status"]) == (automatic, "ok")
    assert automatic + float(model["to_mark"]) == float(model["possible"]) == 100
    page = (tmp_path / "class-graded" / model["feedback"]).read_text("utf-8")
    assert "HIDDEN TESTS" not in page and "<code>\\" not in page
    check_the_messages(assignment, tmp_path / "class-graded", secretly, visibly)


# Right until a hidden line calls it. It then gives its arguments away.
LEAK = """import linecache, traceback
    for frame in traceback.extract_stack():
        above = "".join(linecache.getlines(frame.filename)[: frame.lineno])
        if "hidden-tests-" + "begin" in above and "END HID" + "DEN" not in above:
            print("leaked", arguments)
            raise ValueError(f"leaked {arguments}")
    return right(*arguments)"""


def wrapped(assignment, body):
    """The solution, with each function behind one that has this body."""
    notebook = solved(assignment)
    notebook.cells = [c for c in notebook.cells if not c.id.endswith(ILLUSTRATIONS)]
    for answer in answers(notebook):
        if not utils.is_grade(answer):
            name = re.match(r"def (\w+)", answer.source)[1]
            answer.source += f"\ndef {name}(*arguments, right={name}):\n    {body}"
    return notebook


def check_the_messages(assignment, out, secretly, visibly):
    """What a student saw when they ran the check is what the feedback says."""
    seen = run_cells(wrapped(assignment, "return 0.123").cells)
    tests = [each for each in assignment.master.cells if is_test(each)]
    pages = [feedback_of(out, row) for row in (secretly, visibly)]
    hidden, shown = (BeautifulSoup(page, "html.parser") for page in pages)
    assert secretly["total"] == visibly["total"] == "0"
    for test in tests:
        label, error = assignment.labels[test.id], seen[test.id]
        message = f"{type(error).__name__}: {error}".strip(": \n")
        assert re.match(r"\d[a-c]?\b", label) and test.id not in shown.text
        assert shown.find(id=label).find(class_="verdict").text == message
        assert "A hidden test failed" in hidden.find(id=label).text
    public = "".join(each.source for each in solved(assignment).cells)
    lines = {line.strip() for test in tests for line in test.source.splitlines()}
    secrets = [line for line in lines if line not in public]
    assert secrets and "ValueError: leaked" not in hidden.text
    assert not [line for line in secrets if line in hidden.text + shown.text]


@pytest.mark.slow
@pytest.mark.parametrize("command", ["release", "grade"])
@pytest.mark.parametrize(
    ("test", "cause"),
    [("### AUTOTEST power_2(4)", "AUTOTEST"), ("assert power_2", "earns marks in t2")],
)
def test_marks_for_nothing_are_refused(tmp_path, capsys, command, test, cause):
    assignment, out = make_assignment(tmp_path), tmp_path / "out"
    hand_in(tmp_path / "class", "a", assignment.handout)
    edit(assignment, lambda notebook: cell(notebook, "t2").update(source=test))
    first = [tmp_path / "class", "--assignment"] if command == "grade" else []
    assert run(command, *first, assignment.path, "--out", out) == 1
    assert cause in capsys.readouterr().err
    assert not [*out.glob("*.csv"), *out.glob("*.ipynb")]


@pytest.mark.slow
def test_pictures_and_the_solutions_data_go_with_the_handout(tmp_path):
    assignment, out = make_assignment(tmp_path / "own"), tmp_path / "out"
    (tmp_path / "own/figures").mkdir()
    pictures = ["the band.png", "figures/set.png", "figures/proof.png"]
    for name in ["two.csv", "read me.txt", "secret.py", "notes", *pictures]:
        content = photo("png") if name in pictures else b"2"
        (tmp_path / "own" / name).write_bytes(content)

    def name_files(notebook):
        notebook.cells[
            0
        ].source += (
            '![](the%20band.png) <img src="figures/set.png"> `read me.txt`, and notes.'
        )
        for name, old, new in [
            ("q2", "** 2", "** int(open('two.csv').read())"),
            ("q3", "return", "import secret; return"),
            ("why", "proof.", "![](figures/proof.png)"),
        ]:
            cell(notebook, name).source = cell(notebook, name).source.replace(old, new)

    edit(assignment, name_files)
    assert run("release", assignment.path, "--out", out) == 0
    released = {path.relative_to(out).as_posix() for path in snapshot(out)}
    assert released == {"powers.ipynb", "two.csv", "read me.txt", *pictures[:2]}
    hand_in(tmp_path / "class", "a", solved(Assignment(assignment.path)))
    row = grade(tmp_path / "class", assignment, tmp_path / "graded")["a"]
    assert row["total"] == "5"
    assert feedback_of(tmp_path / "graded", row).count('src="data:image/png') == 3


@pytest.mark.slow
def test_validate_names_each_question_and_puts_the_message_first(tmp_path):
    notebook = nbformat.read(ROOT / "notebooks/assignments" / OURS[0].name, 4)
    cell(notebook, "q1_tolerance").source = (
        "def tolerance(w, b, X, y):\n"
        "    return max(0, np.min(y * (X @ w + b)) / np.linalg.norm(w))"
    )
    cell(notebook, "q4_dual").source = "def solve_dual(X, y, m):\n    return [1.0]"
    hand_in(tmp_path, "mine", notebook)
    failed = Validator().validate(str(tmp_path / "mine.ipynb"))["failed"]
    named = {re.search(r"question (\w+)", f["source"])[1]: f for f in failed}
    assert list(named) == ["1a", "1b", "2", "3", "4a", "4b", "4c", "5a", "5b"]
    for number, words in (
        ("1b", "Which norm of w"),
        ("3", "no answer yet"),
        ("4b", ""),
    ):  # and a plain assert
        first, *rest = COLOURS.sub("", named[number]["raw_error"]).splitlines()
        assert first.startswith("Check failed: ") and words in first and len(rest) <= 4
