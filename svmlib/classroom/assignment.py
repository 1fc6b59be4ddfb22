"""A teacher's notebook, and the two copies that nbgrader derives from it."""

import hashlib
import json
import logging
import re
from collections import Counter
from copy import deepcopy
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import nbformat
from nbformat import NotebookNode
from nbgrader import preprocessors as steps
from nbgrader import utils
from nbgrader.nbgraderformat import ValidationError

from svmlib.classroom.pictures import attach, is_named

FORMAT = 1  # of a handout
KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}
SECRET_MARKER = re.compile(
    r"^\W*(begin|end)[ _-]*(solution|hidden[ _-]*test|mark[ _-]*scheme)s?\W*$",
    re.IGNORECASE | re.MULTILINE,
)
AUTOTEST = re.compile(r"^\s*#+\s*(HASHED\s+)?AUTOTEST\b", re.MULTILINE)
QUESTION = re.compile(r"^\*\*(?:Question )?(\d+[a-z]?) \(", re.MULTILINE)  # **1a (5…
# What a handout adds, so that nbgrader's Validate shows which question failed.
NAME_TAG = re.compile(
    r"\A# Checks for question .*\n"
    r"|(?<=YOUR ANSWER HERE) \(question [\w-]+( \(\d+ of \d+\))?\)"
)
# nbgrader logs whole cells before it raises; our own messages say it once.
QUIET = logging.Logger("svmlib.classroom", logging.CRITICAL)


class Assignment:
    """`master` has the hidden tests and no solutions; `blank` has neither.

    `handout` is the blank as students get it. `questions` has each graded cell's
    marks, and `labels` has what students call it.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self.name = re.sub(r"[^\w.-]+", "_", path.stem)
        self.teacher = teacher = _read(path)
        self.sheet = teacher.metadata.get("svmlib_sheet")
        _require_usable_markers(teacher, path)
        try:
            cleared = apply(teacher, steps.CheckCellMetadata, steps.LockCells)
            # A problem sheet's cells show for themselves where an answer goes.
            stub = {"code_stub": {"python": ""}} if self.sheet else {}
            cleared = apply(cleared, partial(steps.ClearSolutions, **stub))
            self.master = apply(cleared, steps.ComputeChecksums)
            self.blank = apply(
                self.master, steps.ClearHiddenTests, steps.ClearMarkScheme
            )
        except (RuntimeError, ValidationError) as error:
            raise ValueError(
                f"nbgrader cannot use {path.name}: {str(error).splitlines()[0]} "
                "Check each cell's nbgrader metadata and its BEGIN and END lines."
            ) from None
        self.questions = {
            grade_id(cell): float(cell.metadata.nbgrader.points)
            for cell in self.master.cells
            if utils.is_grade(cell) or utils.is_task(cell)
        }
        if not self.questions:
            raise ValueError(
                f"{path.name} has no cell that carries marks. Mark its answers and "
                "tests in JupyterLab's Create Assignment panel."
            )
        self._numbers = self._question_numbers()
        self.labels = self._labels()
        self.handout = apply(self._with_name_tags(), steps.ComputeChecksums)
        self._seal_handout()

    def name_of(self, cell: NotebookNode) -> str:
        """The question that this cell belongs to, as "question 1b", or else its id."""
        name = grade_id(cell)
        number = (self._numbers | self.labels).get(name, name)
        return name if number == name else f"question {number}"

    def files(self) -> dict[str, bytes]:
        """All that the teacher's notebook names, of the files beside it."""
        return self._files(*texts_of(self.teacher))

    def files_to_release(self) -> dict[str, bytes]:
        """What the handout names, and the data that the solutions read."""
        answers = [c for c in self.teacher.cells if utils.is_solution(c)]
        code = "\n".join(c.source for c in answers if c.cell_type == "code")
        data = self._files(code, "")
        return self._files(*texts_of(self.handout)) | {
            name: content for name, content in data.items() if not name.endswith(".py")
        }

    def attach_pictures(self, notebook: NotebookNode) -> None:
        attach(notebook, self._files("", texts_of(self.teacher)[1]))

    def _files(self, code: str, prose: str) -> dict[str, bytes]:
        folder, found = self.path.parent, {}
        for entry in sorted(folder.iterdir()):
            if entry.suffix == ".ipynb" or entry.name.startswith("."):
                continue
            whole = is_used(entry.name, code)
            if whole or is_named(entry.name + "/" * entry.is_dir(), prose):
                for file in filter(Path.is_file, [entry, *sorted(entry.rglob("*"))]):
                    name = file.relative_to(folder).as_posix()
                    if whole or _is_offered(name, prose):
                        found[name] = file.read_bytes()
        return found

    def _question_numbers(self) -> dict[str, str]:
        """A cell belongs to the last number above it, as in **1a (5 marks).**"""
        numbers, number = {}, ""
        for cell in self.blank.cells:
            if cell.cell_type == "markdown":
                number = [number, *QUESTION.findall(cell.source)][-1]
            if grade_id(cell) in self.questions or utils.is_solution(cell):
                numbers[grade_id(cell)] = number or grade_id(cell)
        return numbers

    def _labels(self) -> dict[str, str]:
        """Graded cells that share a number are told apart."""
        labels = {name: self._numbers[name] for name in self.questions}
        if self.sheet:
            return {name: name.removeprefix("q") for name in labels}
        uses, seen = Counter(labels.values()), Counter[str]()
        for name, number in labels.items():
            seen[number] += 1
            if uses[number] > 1:
                labels[name] = f"{number} ({seen[number]} of {uses[number]})"
        return labels

    def _with_name_tags(self) -> NotebookNode:
        notebook = deepcopy(self.blank)
        for cell in notebook.cells:
            label = self.labels.get(grade_id(cell))
            if label and is_test(cell):  # JupyterLab's Run All then goes on past it
                cell.metadata.tags = ["raises-exception"]
            if label and is_test(cell) and not cell.source.lstrip().startswith("%%"):
                cell.source = f"# Checks for question {label}\n{cell.source}"
            elif label and cell.source == "YOUR ANSWER HERE":
                cell.source += f" (question {label})"
        return notebook

    def _seal_handout(self) -> None:
        for number, cell in enumerate(self.handout.cells, 1):
            if stray := SECRET_MARKER.search(cell.source):
                raise ValueError(
                    f"Cell {number} of {self.path.name} has the line "
                    f"{stray[0].strip()!r}, which nbgrader does not recognise, so "
                    "students would see what follows. Write it in capitals, as in "
                    "### BEGIN SOLUTION or ### BEGIN HIDDEN TESTS."
                )
            for name in list(cell.get("attachments", ())):
                if f"attachment:{name}" not in cell.source:  # it was in a solution
                    del cell.attachments[name]
        self.handout.metadata.svmlib = {
            "format": FORMAT,
            "assignment": self.name,
            "untouched": fingerprint(self.handout),
        }


def apply(notebook: NotebookNode, /, *kinds: Any, **resources: str) -> NotebookNode:
    """A copy of the notebook, passed through nbgrader's preprocessors."""
    notebook = deepcopy(notebook)
    for kind in kinds:
        notebook, _ = kind(log=QUIET).preprocess(notebook, {"nbgrader": resources})
    return notebook


def grade_id(cell: NotebookNode) -> str:
    return cell.metadata.get("nbgrader", {}).get("grade_id", "")


def is_test(cell: NotebookNode) -> bool:
    return utils.is_grade(cell) and not utils.is_solution(cell)


def texts_of(notebook: NotebookNode) -> tuple[str, str]:
    """All of its code, and all of its prose."""
    code = [cell.source for cell in notebook.cells if cell.cell_type == "code"]
    prose = [cell.source for cell in notebook.cells if cell.cell_type != "code"]
    return "\n".join(code), "\n".join(prose)


def is_used(name: str, code: str) -> bool:
    """Whether the code names this file or folder in quotes, or imports it."""
    named = rf"""["'](\./)?{re.escape(name)}["'/]"""
    if name.endswith(".py"):
        named += rf"|\b(import|from) {re.escape(name[:-3])}\b"
    return bool(re.search(named, code))


def _is_offered(name: str, prose: str) -> bool:
    """Whether the prose shows the file, links to it or quotes its name."""
    quoted = rf"""[(<"'`](\./)?{re.escape(name)}[)>"'` ]"""
    return bool(re.search(quoted, unquote(prose)))


def fingerprint(notebook: NotebookNode) -> str:
    return digest([cell.source for cell in notebook.cells])


def digest(*parts: Any) -> str:
    text = json.dumps(parts, default=lambda raw: hashlib.sha256(raw).hexdigest())
    return hashlib.sha256(text.encode()).hexdigest()


def to_bytes(notebook: NotebookNode) -> bytes:
    return (nbformat.writes(notebook) + "\n").encode("utf-8", "replace")


def _read(path: Path) -> NotebookNode:
    """The notebook with only what grading needs: outputs and metadata can leak."""
    try:
        text = path.read_bytes().decode("utf-8-sig")
        given = nbformat.reads(text, as_version=4)
    except (ValueError, AttributeError, nbformat.ValidationError):
        raise ValueError(
            f"{path} is not a notebook. Name the teacher's .ipynb file."
        ) from None
    sources = "\n".join(cell.source for cell in given.cells)
    if "svmlib" in given.metadata and not SECRET_MARKER.search(sources):
        raise ValueError(
            f"{path} is a student's copy, with no solutions or hidden tests. Name the "
            "teacher's notebook; ours are in the repository's assignments folder."
        )
    notebook = nbformat.v4.new_notebook(metadata={"kernelspec": KERNEL})
    if "svmlib_sheet" in given.metadata:
        notebook.metadata.svmlib_sheet = given.metadata.svmlib_sheet
    for number, cell in enumerate(given.cells):
        kept = new_cell(cell.cell_type, cell.source, f"cell-{number}")
        if given.nbformat_minor >= 5 and f'"{cell.id}"' in text:
            kept.id = cell.id  # otherwise nbformat made it up, differently each time
        if "nbgrader" in cell.metadata:
            kept.metadata.nbgrader = cell.metadata.nbgrader
        if "attachments" in cell:
            kept.attachments = cell.attachments
        notebook.cells.append(kept)
    return notebook


def _require_usable_markers(notebook: NotebookNode, path: Path) -> None:
    for number, cell in enumerate(notebook.cells, 1):
        if cell.cell_type == "code" and AUTOTEST.search(cell.source):
            raise ValueError(
                f"Cell {number} of {path.name} has an AUTOTEST line, which svmlib does "
                "not expand, so it would test nothing. Write the check in Python, with "
                "assert or check_close."
            )
        # nbgrader drops an END with no BEGIN, and hands out what stood above it.
        for region in ("SOLUTION", "HIDDEN TESTS", "MARK SCHEME"):
            if cell.source.count(f"END {region}") > cell.source.count(
                f"BEGIN {region}"
            ):
                raise ValueError(
                    f"Cell {number} of {path.name} has END {region} with no line "
                    f"### BEGIN {region} above it. Add that line."
                )


def new_cell(kind: str, source: str, identity: str) -> NotebookNode:
    return getattr(nbformat.v4, f"new_{kind}_cell")(source, id=identity)
