"""One result for each student: their marks, and all that the teacher should know."""

from collections import Counter
from dataclasses import dataclass, field

from nbformat import NotebookNode

from svmlib.classroom.answers import students_cells
from svmlib.classroom.assignment import is_test
from svmlib.classroom.course import Course, Record
from svmlib.classroom.database import Marks
from svmlib.classroom.parcels import UNKNOWN, owner
from svmlib.classroom.repair import some
from svmlib.classroom.roster import Roster, Student


@dataclass
class Result:
    """With no `record`, it is that of a student on the roster who sent nothing."""

    name: str
    id: str
    student: Student | None = None
    record: Record | None = None
    notebook: NotebookNode | None = None
    marks: Marks = Marks({}, set(), {})
    is_late: bool = False
    is_unmatched: bool = False
    notes: list[str] = field(default_factory=list)  # for the student to see too
    queries: list[str] = field(default_factory=list)  # the teacher's to settle
    flags: list[str] = field(default_factory=list)
    uploaded: str = ""

    @property
    def total(self) -> float:
        return sum(self.marks.score.values())

    @property
    def is_final(self) -> bool:
        return self.notebook is not None and not (self.marks.waiting or self.queries)

    @property
    def status(self) -> str:
        return "; ".join(self.notes + self.queries) or "ok"


def gather(course: Course, roster: Roster | None) -> list[Result]:
    records = [record for record in course.records if record.current]
    marks = course.database.marks([record.key for record in records if record.graded])
    results = [_result(course, roster, record, marks) for record in records]
    files_from = Counter(each.name.casefold() for each in results if not each.id)
    for result in results:
        if not result.id and (count := files_from[result.name.casefold()]) > 1:
            result.queries.append(
                f"one of {count} files from this student: choose which counts"
            )
    # Each anonymous file is some student's, so nobody can be said to have sent nothing.
    if roster and not any(record.sender.lms == "anonymous" for record in records):
        results += _absentees(course, roster, results)
    return sorted(results, key=lambda result: (result.name.casefold(), result.id))


def _result(
    course: Course, roster: Roster | None, record: Record, marks: dict[str, Marks]
) -> Result:
    whose, sender = owner(record, roster), record.sender
    student = roster.students.get(whose) if roster else None
    name = student.name or sender.name if student else sender.name
    result = Result(name, whose.removeprefix(UNKNOWN), student, record)
    # Canvas knows of extensions, and says in each name whether the file was late.
    is_canvas = sender.lms in ("canvas", "anonymous")
    came_late = record.added and not (record.is_first or is_canvas)
    result.is_late = sender.late or came_late or bool(student and student.late)
    result.notes = ["late"] * result.is_late + record.notes
    if record.graded:
        result.notebook, result.marks = course.notebook(record), marks[record.key]
        result.notes += _reason_for_zero(result.notebook, result.marks)
    if record.in_doubt:
        result.queries.append(
            f"also sent {some(record.passed_over)}: say which counts, with --match "
            f"FILE={result.id}"
        )
    elif record.passed_over:
        result.notes.append(f"counts in place of {some(record.passed_over)}")
    if roster and not student and sender.lms != "anonymous":
        result.is_unmatched = True
        result.queries.append("not matched to the roster: use --match FILE=ID")
    return result


def _absentees(course: Course, roster: Roster, results: list[Result]) -> list[Result]:
    present = {result.student.id for result in results if result.student}
    earlier = {owner(record, roster) for record in course.records}
    reason = "nothing handed in"
    if len(present) < len(results):
        reason += ", unless it is in unmatched.csv"
    gone = "graded before, but not among these files: to join files to a class, --add"
    return [
        Result(each.name, each.id, each, notes=[gone if each.id in earlier else reason])
        for each in roster
        if each.id not in present
    ]


def _reason_for_zero(notebook: NotebookNode, marks: Marks) -> list[str]:
    if any(marks.score.values()):
        return []
    if not (students_cells(notebook) or notebook.metadata.get("loose_work")):
        return ["no answer was attempted"]
    return ["no test passed"] if any(map(is_test, notebook.cells)) else []
