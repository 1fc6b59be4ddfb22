"""The teacher's side of a problem sheet: its notebook, and whose numbers it has."""

import ast
import json
from base64 import b64encode
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from svmlib._files import write_whole
from svmlib.classroom.answers import students_cells
from svmlib.classroom.assignment import KERNEL, Assignment, new_cell, to_bytes
from svmlib.classroom.likeness import who
from svmlib.classroom.pictures import Pictures
from svmlib.classroom.release import release
from svmlib.classroom.repair import ALONE
from svmlib.classroom.results import Result
from svmlib.classroom.roster import Roster
from svmlib.classroom.sheet import (
    Sheet,
    drawn,
    edition_of,
    exact_answer,
    labelled,
    plain_id,
    wording,
)
from svmlib.plots import still

EXAMPLE = "example"  # the student whose answers are in the teacher's copy
OPENING = """# Problem sheet: {name}

**These problems are for pencil and paper, and their numbers are yours alone.** There
are {marks} marks.

1. Type your student id between the quotes in the first cell, exactly as your teacher's
   class list has it. Then choose *Run → Run All Cells* to see your problems.
2. Type each answer between its quotes: a number as `"-5/2"`, several as `"1, 1/2"`, a
   letter as `"B"`. Give exact answers.
3. Run that cell and those below it, to see how each answer is read. They do not say
   whether it is right.

**Handing in.** Choose *Kernel → Restart Kernel and Run All Cells*, and save. Upload
this `.ipynb` file, and not a PDF of it. In Colab, get it with *File → Download →
Download .ipynb*.

{alone} Install svmlib first, as the top of each chapter says.*"""


def write_sheet(out: Path, seed: int, topics: list[str]) -> tuple[Path, Path]:
    """The file to hand out, and the teacher's copy that grades it."""
    name = out.resolve().name
    teacher, content = out / "teacher" / f"{name}.ipynb", _notebook(name, seed, topics)
    if teacher.exists() and teacher.read_bytes() != content:
        raise ValueError(
            f"{teacher} is already there, and is another sheet or has been edited. "
            "Name a new folder with --out."
        )
    write_whole(teacher, content)
    return release([teacher], out)[0], teacher


def problems_in(
    assignment: Assignment, notebook: NotebookNode
) -> dict[str, tuple[str, Pictures]]:
    """For the feedback: each problem as this student saw it, by its cell's id."""
    if not assignment.sheet or not (student := typed_id(notebook)):
        return {}
    sheet, found = Sheet(student, **assignment.sheet), {}
    for number in range(1, len(sheet.topics) + 1):
        problem, pictures = drawn(sheet, number), {}
        before, after = wording(number, problem)
        if problem.figure:
            png, width = still.png(problem.figure)
            pictures = {"figure.png": {"image/png": b64encode(png).decode()}}
            before += f'\n\n<img src="attachment:figure.png" width="{width}">'
        found[f"problem_{number}"] = f"{before}\n\n{after}", pictures
    return found


def typed_id(notebook: NotebookNode) -> str:
    """The last STUDENT_ID that the notebook sets."""
    typed = ""
    for cell in (cell for cell in notebook.cells if cell.cell_type == "code"):
        for line in cell.source.splitlines():
            name, _, value = line.partition("=")
            if name.strip() == "STUDENT_ID":
                with suppress(ValueError, SyntaxError, TypeError):
                    typed = plain_id(ast.literal_eval(value.strip()))
    return typed


def check_ids(results: list[Result], roster: Roster | None) -> None:
    """Marks for a classmate's numbers wait, until the teacher vouches with --match."""
    users: dict[str, list[Result]] = defaultdict(list)
    for result in results:
        if result.notebook and students_cells(result.notebook):
            users[typed_id(result.notebook)].append(result)
    for result in users.pop("", ()):
        _hold(result, "no student id can be read, so the numbers are unknown")
    for typed, together in users.items():
        holder = roster.known_as(typed) if roster else None
        for result in together:
            own = result.student.aliases if result.student else {result.id.casefold()}
            others = [other for other in together if other is not result]
            if typed in own:
                continue
            if holder:
                result.flags.append(f"typed {typed!r}, the id of {holder.name}")
            elif others:
                result.flags.append(f"typed {typed!r}, as did {who(others)}")
            elif len(own) > 1 or typed == EXAMPLE:  # the roster has students' own ids
                result.flags.append(f"typed {typed!r}, which is not on the roster")
            if holder or others or typed == EXAMPLE:
                _hold(result, "these may be another student's numbers")


def _hold(result: Result, reason: str) -> None:
    if result.record and not result.record.matched:
        cure = f"--match FILE={result.id or 'ID'}"
        result.queries.append(f"{reason}: to accept the marks, use {cure}")


def _notebook(name: str, seed: int, topics: list[str]) -> bytes:
    about = {"seed": seed, "topics": topics, "edition": edition_of(topics)}
    sheet = Sheet(EXAMPLE, seed, topics, edition_of(topics))
    problems = {k: drawn(sheet, k) for k in range(1, len(topics) + 1)}
    marks = sum(problem.marks for problem in problems.values())
    listed = "".join(f"    {json.dumps(topic)},\n" for topic in topics)
    cells = [
        _cell("markdown", "title", OPENING.format(name=name, marks=marks, alone=ALONE)),
        _cell("code", "student", _answers([("STUDENT_ID", EXAMPLE)]), solution=True),
        _cell(
            "code",
            "setup",
            f"from svmlib.classroom.sheet import Sheet\n\nTOPICS = [\n{listed}]\n"
            f'sheet = Sheet(STUDENT_ID, {seed}, TOPICS, edition="{sheet.edition}")',
        ),
    ]
    for k, problem in problems.items():
        parts = labelled(k, problem)
        heading = f"**{k} ({problem.marks} marks).** {problem.title}."
        answers = [(f"answer_{label}", exact_answer(part)) for label, part in parts]
        cells += [
            _cell("markdown", f"heading_{k}", heading),
            _cell("code", f"problem_{k}", f"sheet.show({k})"),
            _cell("code", f"answers_{k}", _answers(answers), solution=True),
            *(
                _cell("code", f"q{label}", _test(label), part.marks)
                for label, part in parts
            ),
        ]
    metadata = {"kernelspec": KERNEL, "svmlib_sheet": about}
    return to_bytes(nbformat.v4.new_notebook(cells=cells, metadata=metadata))


def _answers(answers: list[tuple[str, str]]) -> str:
    """Each is a variable and its answer. In quotes, no slip is a syntax error."""
    blank = [f'{name} = ""' for name, _ in answers]
    solved = [
        f"{name} = {json.dumps(right, ensure_ascii=False)}" for name, right in answers
    ]
    return "\n".join([*blank, "### BEGIN SOLUTION", *solved, "### END SOLUTION"])


def _test(label: str) -> str:
    return (
        f'sheet.read("{label}", answer_{label})\n'
        "### BEGIN HIDDEN TESTS\n"
        "from svmlib.classroom.sheet import mark\n\n"
        f'mark(sheet, "{label}", answer_{label})\n'
        "### END HIDDEN TESTS"
    )


def _cell(
    kind: str, name: str, source: str, points: int = 0, solution: bool = False
) -> NotebookNode:
    cell = new_cell(kind, source, name)
    cell.metadata.nbgrader = {
        "schema_version": 3,
        "grade_id": name,
        "grade": bool(points),
        "solution": solution,
        "locked": not solution,
        "task": False,
    } | ({"points": points} if points else {})
    return cell
