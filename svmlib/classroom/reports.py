"""The gradebook, the class summary, and what the command says when it ends."""

from collections import Counter
from statistics import fmean

from svmlib._files import csv_bytes
from svmlib.classroom import feedback, likeness, sheet_setting, upload
from svmlib.classroom.assignment import Assignment, grade_id, is_test
from svmlib.classroom.course import Course
from svmlib.classroom.execution import error_of
from svmlib.classroom.parcels import owner
from svmlib.classroom.results import Result, gather
from svmlib.classroom.roster import Roster
from svmlib.classroom.submissions import File

COLUMNS = ["student", "file", "total", "possible", "status", "to_mark", "feedback"]
LAST_COLUMNS = ["id", "late", "flags", "upload"]  # after the questions
SUMMARY = "question,possible,mean,full_marks,no_marks,to_mark,commonest_error,number"


def write(
    course: Course, roster: Roster | None, strays: list[File], show_hidden: bool
) -> str:
    """Write all that the teacher gets. Returns a note on it."""
    assignment, results = course.assignment, gather(course, roster)
    if assignment.sheet:
        sheet_setting.check_ids(results, roster)
    else:
        likeness.flag(assignment, results)
    for result in results:
        if result.record:
            blocks = feedback.blocks(assignment, result, show_hidden)
            course.publish(_page(result), feedback.page(blocks))
    lines = upload.write(course, roster, results, show_hidden)
    names = [f"{n} (question)" if n in COLUMNS else n for n in assignment.questions]
    last = [f"{n} (svmlib)" if n in names else n for n in LAST_COLUMNS]
    rows = [_row(assignment, result) for result in results]
    course.publish("gradebook.csv", _table([COLUMNS + names + last, *rows]))
    summary = [_summarise(assignment, name, results) for name in assignment.questions]
    course.publish("summary.csv", _table([SUMMARY.split(","), *summary]))
    unmatched = _unmatched(results, strays)
    listing = _table([["file", "reason"], *unmatched]) if unmatched else None
    course.publish("unmatched.csv", listing)
    if unmatched:
        lines.append(f"Files of no known student: {len(unmatched)}. See unmatched.csv.")
    return _closing_note(course, roster, results, summary, lines)


def _page(result: Result) -> str:
    return f"feedback/{result.record.key}.html" if result.record else ""


def _row(assignment: Assignment, result: Result) -> list:
    questions, marks = assignment.questions, result.marks
    return [
        result.name,
        result.record.file if result.record else "",
        result.total,
        sum(questions.values()),
        result.status,
        sum(questions[name] for name in marks.waiting),
        _page(result),
        *(marks.score.get(name, "") for name in questions),
        result.id,
        "late" * result.is_late,
        "; ".join(result.flags),
        result.uploaded,
    ]


def _summarise(assignment: Assignment, name: str, results: list[Result]) -> list:
    points, errors, scores, waiting = assignment.questions[name], Counter[str](), [], 0
    for result in results:
        for cell in filter(is_test, result.notebook.cells if result.notebook else ()):
            if grade_id(cell) == name and (error := error_of(cell)):
                errors[feedback.describe(error)[:200]] += 1
        if name in result.marks.waiting:
            waiting += 1
        elif result.notebook:
            scores.append(result.marks.score[name])
    return [
        name,
        points,
        round(fmean(scores), 2) if scores else "",
        sum(score >= points for score in scores),
        sum(score <= 0 for score in scores),
        waiting,
        "".join(f"{count} × {text}" for text, count in errors.most_common(1)),
        assignment.labels[name],
    ]


def _unmatched(results: list[Result], strays: list[File]) -> list[list[str]]:
    graded = [
        [result.record.file, "graded, but its name fits no one student on the roster"]
        for result in results
        if result.record and result.is_unmatched
    ]
    return graded + [[file.path, "not a notebook, nor beside one"] for file in strays]


def _table(rows: list[list]) -> bytes:
    return csv_bytes([f"{v:g}" if isinstance(v, float) else v for v in r] for r in rows)


def _closing_note(
    course: Course,
    roster: Roster | None,
    results: list[Result],
    summary: list[list],
    more: list[str],
) -> str:
    sent = [result for result in results if result.record]
    graded = sum(result.notebook is not None for result in sent)
    here = {(owner(r.record, roster) or r.name) for r in sent if r.record}
    gone = {owner(r, roster) or r.sender.name for r in course.records} - here
    counts = {
        "Students with no work here": len(results) - len(sent),
        "Late": sum(result.is_late for result in sent),
        "Rows with a reason in the status column": sum(r.status != "ok" for r in sent),
        "Rows with a flag, for your eyes only": sum(bool(r.flags) for r in sent),
    }
    lines = [
        f"{course.assignment.name}: graded {graded} of {len(sent)} submissions.",
        f"gradebook.csv, summary.csv and feedback/ are in {course.folder}",
        *(f"{what}: {count}." for what, count in counts.items() if count),
    ]
    if failed := [row[-1] for row in summary if row[6] and row[4] == graded > 4]:
        lines.append(f"Nobody passed {', '.join(failed)}. Does your own solution?")
    if gone:
        lines.append(
            f"Students graded before and not among these files: {len(gone)}. Their "
            "marks are kept, and return when their files do. If these files were to "
            "join the class, grade the class's download again and then --add them."
        )
    lines += more + [f"Your edited copy is kept as {path}" for path in course.set_aside]
    if waiting := sum(row[5] for row in summary):
        lines.append(
            f"Answers waiting for your mark: {waiting}. "
            f'Run: svmlib mark "{course.folder}" --by-question'
            "\nThen grade again, to bring the totals and the feedback up to date."
        )
    return "\n".join(lines)
