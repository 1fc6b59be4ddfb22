"""Flags on copied answers, and problem sheets whose numbers are each student's own."""

import json
import re
import shutil
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_markdown_cell

from svmlib.classroom import likeness
from svmlib.classroom.assignment import Assignment, to_bytes
from svmlib.classroom.course import Record
from svmlib.classroom.repair import repair
from svmlib.classroom.results import Result
from svmlib.classroom.senders import Sender
from svmlib.classroom.sheet import Sheet, drawn, edition_of, exact_answer, labelled
from svmlib.exercises import topics
from tests.classroom import cell, feedback_of, grade, hand_in, importers, run
from tests.helpers import ROOT
from tools import lms_maker as lms
from tools.class_maker import solved

FIRST = Assignment(ROOT / "assignments/1_primal_and_dual.ipynb")
ESSAY = (
    "The worst error pushes the bird straight at the line, so the score falls by the "
    "length of the push times the length of the weights, and no other push of that "
    "length can lower it further, whichever of the two labels the bird may carry."
)
OTHER_ESSAY = (
    "Only the inner product with the error changes. Bound it from below by the usual "
    "inequality, and then pick an error along the weights to see that the bound is "
    "reached. The same works one coordinate at a time for the second kind of error."
)


def flags_of(**students):
    """Each student is given as {cell: answer}."""
    results = []
    for name, answers in students.items():
        notebook = nbformat.from_dict(FIRST.handout)
        for where, text in answers.items():
            cell(notebook, where).source = text
        record = Record(name, name, Sender(name), content=name)
        mended = repair(to_bytes(notebook), FIRST)[0]
        results.append(Result(name, "", record=record, notebook=mended))
    likeness.flag(FIRST, results)
    return {result.name: "; ".join(result.flags) for result in results}


def model(name):
    return cell(solved(FIRST), name).source


def test_copied_words_are_flagged_though_a_few_are_changed():
    reworded = ESSAY.replace("pushes", "moves").upper() + " That is all."
    flags = flags_of(
        a={"q1_worst_case": ESSAY},
        b={"q1_worst_case": reworded},
        c={"q1_worst_case": OTHER_ESSAY},
    )
    assert flags == {"a": "matches b in 1a", "b": "matches a in 1a", "c": ""}


def test_the_teachers_code_is_flagged_under_other_names():
    names = ("q3_primal", "q4_dual", "q5_robust")
    disguised = {
        k: re.sub(r"\b(G|Q|N)\b", r"my_\1", model(k)) + " # mine" for k in names
    }
    flags = flags_of(a=disguised, b={k: model(k) for k in names})
    assert set(flags.values()) == {"matches the teacher's solution in 3, 4b, 5a"}


def test_what_two_honest_students_would_share_is_not_flagged():
    formulas = " ".join(re.findall(r"\$[^$]+\$", model("q2_by_hand")))
    shared = {
        "q1_tolerance": model("q1_tolerance"),
        "q4_recover": model("q4_recover"),
        "q2_by_hand": formulas,
        "q1_worst_case": cell(FIRST.handout, "q1").source,
        "q5_limit": "No such line exists.",
    }
    assert flags_of(a=shared, b=shared, c={}, d={}) == dict.fromkeys("abcd", "")


@pytest.mark.parametrize(("students", "flagged"), [(3, 3), (8, 0)])
def test_code_that_much_of_the_class_wrote_is_no_evidence(students, flagged):
    path = ROOT / "svmlib/solvers/gradient_ascent.py"  # as if a chapter had shown it
    answers = {"q4_dual": path.read_text("utf-8")}
    flags = flags_of(**{f"s{k}": answers for k in range(students)})
    assert sum(map(bool, flags.values())) == flagged


def test_one_photograph_from_two_students_is_flagged():
    pasted = {"q2_by_hand": "![](data:image/png;base64,AAAA)"}
    assert flags_of(a=pasted, b=pasted)["a"] == "the same picture as b"


@pytest.mark.slow
def test_copies_keep_their_marks_and_only_the_teacher_sees_the_flag(tmp_path):
    source, out, notebook = tmp_path / "class", tmp_path / "out", solved(FIRST)
    notebook.cells = [new_markdown_cell("Mine."), cell(notebook, "q1_tolerance")]
    for name in ("author", "friend"):
        hand_in(source, name, notebook)
    shutil.copy(FIRST.path, source / "public.ipynb")
    rows = grade(source, FIRST, out, "--timeout", 200)
    assert rows["public"]["total"] == "55"
    assert rows["public"]["flags"].startswith("matches the teacher's solution in 1a")
    assert rows["friend"]["flags"] == "the same file as author"
    for row in rows.values():
        assert not re.search("matches the teacher|same file", feedback_of(out, row))


@pytest.fixture(scope="module")
def sheet(tmp_path_factory):
    out = tmp_path_factory.mktemp("sheets") / "week3"
    command = "sheet", "--seed", 7, "--chapters", "1-3", "--marks", 12, "--out", out
    assert run(*command) == 0
    assert run(*command, "--seed", 8) == 1  # it would replace the first
    return Assignment(out / "teacher/week3.ipynb"), out / "week3.ipynb"


def filled_in(sheet, typed, numbers_of):
    assignment, handout = sheet
    notebook, theirs = nbformat.read(handout, 4), Sheet(numbers_of, **assignment.sheet)
    cell(notebook, "student").source = f"STUDENT_ID = {typed!r}"
    for k in range(1, len(theirs.topics) + 1):
        answers = labelled(k, drawn(theirs, k))
        lines = [f"answer_{label} = {exact_answer(part)!r}" for label, part in answers]
        cell(notebook, f"answers_{k}").source = "\n".join(lines)
    return to_bytes(notebook)


@pytest.mark.slow
def test_a_sheet_is_marked_on_each_students_own_numbers(sheet, tmp_path):
    pupils = [lms.Pupil(str(k), "Number", f"n{k}", "") for k in range(4401, 4407)]
    works = [
        filled_in(sheet, " U4401", "u4401"),
        filled_in(sheet, "u4402", "u4401"),  # the first student's answers
        filled_in(sheet, "u4401", "u4401"),  # and their id too
        filled_in(sheet, "u4440", "u4440"),  # a slip of the finger
        sheet[1].read_bytes(),
        filled_in(sheet, "", "u4406"),
    ]
    files = {f"n_{p.id}_9{p.id}_week3.ipynb": work for p, work in zip(pupils, works)}
    source, out = lms.write_zip(tmp_path / "class.zip", files), tmp_path / "out"
    roster = lms.write_csv(tmp_path / "r.csv", lms.canvas_roster(pupils, "12.00"))
    rows = grade(source, sheet[0], out, "--roster", roster, "--column", 5512)
    honest, copier, impostor, slip, blank, nameless = rows.values()
    assert "no student id" in nameless["status"]
    assert (honest["status"], honest["flags"], blank["flags"]) == ("ok", "", "")
    assert "the id of n4401, Number" in impostor["flags"]
    assert "not on the roster" in slip["flags"]
    marks = importers.canvas_marks(out / "upload/marks.csv", 5512)
    assert marks.pop("4402") < 6
    assert marks == {"4401": 12, "4403": "", "4404": 12, "4405": 0, "4406": ""}
    page, theirs = feedback_of(out, copier), Sheet("u4402", **sheet[0].sheet)
    label, part = labelled(1, drawn(theirs, 1))[0]
    assert f"The answer is {exact_answer(part)}." in page and "<math" in page
    assert (
        f"Question {label}: 0 of" in page and "hidden" not in page.split("</style>")[1]
    )
    rows = grade(source, sheet[0], out, "--match", "n_4403_94403_week3.ipynb=4403")
    assert rows["n4403, Number"]["upload"] == "12.00"


@pytest.mark.slow
def test_a_sheet_tells_a_student_if_an_answer_can_be_read_and_no_more(sheet, capsys):
    assignment, handout = sheet
    assert not re.search(r"SOLUTION|mark\(|example", handout.read_text("utf-8"))
    mine = Sheet("u1", **assignment.sheet)
    right = exact_answer(labelled(1, drawn(mine, 1))[0][1])
    for typed, read in (("5^2", "25"), ("6/4", "3/2"), ("0.5", "0.5")):
        mine.read("1a", re.sub(r"[^(), ]+", typed, right))
        said = capsys.readouterr().out
        assert re.fullmatch(
            rf"1a is read as {read}(, {read})*\. It is marked later\.\n", said
        )
    mine.read("1a", "")
    assert capsys.readouterr().out == "1a has no answer yet.\n"
    with pytest.raises(AssertionError, match="cannot be read"):
        mine.read("1a", "13.8%")
    with pytest.raises(AssertionError, match="Type your student id"):
        Sheet("", **assignment.sheet).show(1)
    with pytest.raises(RuntimeError, match="other numbers"):
        Sheet("u1", **assignment.sheet | {"edition": "0"})


@pytest.mark.parametrize("topic", topics())
def test_every_student_has_the_same_parts_and_marks_and_a_readable_answer(topic):
    shapes, edition = set(), edition_of([topic])
    for student in range(20):
        parts = drawn(Sheet(student, 1, [topic], edition), 1).parts
        shapes.add(tuple(part.marks for part in parts))
        assert {part.judge(exact_answer(part))[0] for part in parts} == {"right"}
    assert len(shapes) == 1


def test_a_sheet_that_has_been_handed_out_keeps_its_numbers():
    """To change a family's numbers, add a family with a new name."""
    editions = json.loads(Path(__file__).with_name("sheet_editions.json").read_bytes())
    assert {topic: edition_of([topic]) for topic in editions} == editions
    assert set(editions) == set(topics())
    topic, edition = "scores_and_errors", editions["scores_and_errors"]
    assert drawn(Sheet("u1", 7, [topic], edition), 1).seed == 166257143103582
