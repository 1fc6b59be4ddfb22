"""The folder that grading fills: an nbgrader course, and a record of each student.

    .svmlib/course.json   the format, the assignment, and the teacher's choices
    .svmlib/records/      a `Record` for each student
    .svmlib/kept/         every file that was taken in, named by its digest
    .svmlib/teacher/      the teacher's notebook, for the model answers

Only the main thread touches it, because nbgrader's database allows one writer.
"""

import json
import re
import sqlite3
import unicodedata
from collections.abc import Iterator
from contextlib import closing, contextmanager
from copy import deepcopy
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

import nbformat
from nbformat import NotebookNode
from nbgrader import utils

from svmlib._files import write_new, write_whole
from svmlib.classroom.answers import work_digest
from svmlib.classroom.assignment import Assignment, digest, grade_id, is_test, to_bytes
from svmlib.classroom.database import Database
from svmlib.classroom.formgrader import for_formgrader
from svmlib.classroom.senders import Sender, named_together

FORMAT = 2


@dataclass
class Record:
    """What became of one student's work. `key` is their student ID in nbgrader."""

    key: str
    file: str
    sender: Sender
    content: str = ""  # digests: of the file, and of all that its marks depend on
    graded_as: str = ""
    graded: bool = False
    notes: list[str] = field(default_factory=list)
    answers: dict[str, str] = field(default_factory=dict)  # each one's digest
    scans: list[str] | None = None  # and those of the loose files, when it was graded
    fault: str = ""  # why the file cannot be read
    beside: dict[str, str] = field(default_factory=dict)  # their other files' digests
    passed_over: list[str] = field(default_factory=list)  # their other attempts
    in_doubt: bool = False  # as to which attempt counts
    replaced: list[str] = field(default_factory=list)  # the digests of earlier files
    matched: str = ""  # the id that the teacher gave with --match
    added: bool = False  # with --add, so it stays when the download is graded again
    is_first: bool = True  # whether this very file came with the class's first files
    current: bool = True  # whether it has a row in the gradebook
    displaced: list[str] = field(default_factory=list)  # keys whose row it took over
    inherited: list[str] = field(default_factory=list)  # keys whose marks it took over

    def links_to_loose_files(self, notebook: NotebookNode) -> dict[str, str]:
        """Each file that the notebook does not use, and where the server offers it."""
        return {
            name: "marking/file?" + urlencode({"student": self.key, "name": name})
            for name, content in self.beside.items()
            if content in notebook.metadata.get("loose_work", ())
        }


class Course:
    def __init__(self, folder: Path, assignment: Assignment) -> None:
        self.folder, self.assignment = folder.resolve(), assignment
        self.private = self.folder / ".svmlib"
        self.database = Database(self.folder / "gradebook.db", assignment.name)
        self.set_aside: list[Path] = []
        self.about = about(folder)

    @classmethod
    def for_marking(cls, folder: Path) -> "Course":
        name = about(folder).get("assignment")
        if not (path := folder / ".svmlib" / "teacher" / f"{name}.ipynb").exists():
            raise ValueError(
                f"{folder} does not hold the model answers yet. Run `svmlib grade` on "
                "the submissions once more: your marks stay."
            )
        return cls(folder, Assignment(path))

    @contextmanager
    def opened(self) -> Iterator[None]:
        self.private.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(self.private / "lock", timeout=0)) as lock:
            try:
                lock.execute("BEGIN EXCLUSIVE")  # released however we end
            except sqlite3.OperationalError:
                raise ValueError(
                    f"Another run is grading into {self.folder}. Wait for it to end."
                ) from None
            self._require_ours()
            self.remember(format=FORMAT, assignment=self.assignment.name)
            self._migrate()
            self.records = self.read_records()
            yield

    def register(self) -> None:
        """Tell nbgrader of the assignment, and keep it for the marking page."""
        name = self.assignment.name
        self.database.register(self.assignment.master, self.assignment.questions)
        teacher = deepcopy(self.assignment.teacher)
        self.assignment.attach_pictures(teacher)
        write_whole(self.private / "teacher" / f"{name}.ipynb", to_bytes(teacher))
        self.remember(notebook=str(self.assignment.path.resolve()))
        # Formgrader lists only the assignments that have a source folder.
        (self.folder / "source" / name).mkdir(parents=True, exist_ok=True)

    def remember(self, **choices: Any) -> None:
        self.about |= choices
        write_whole(self.private / "course.json", json.dumps(self.about).encode())

    def read_records(self) -> list[Record]:
        stored = (json.loads(path.read_bytes()) for path in self._record_paths())
        return [
            Record(**each | {"sender": Sender(**each["sender"])}) for each in stored
        ]

    def new_record(self, file: str, sender: Sender) -> Record:
        plain = unicodedata.normalize("NFKD", sender.name).encode("ascii", "ignore")
        slug = re.sub(r"\W+", "-", plain.decode()).strip("-")[:40] or "student"
        key = f"{slug}-{digest(file)[:8]}"
        while any(record.key == key for record in self.records):
            key += "x"
        self.records.append(Record(key, file, sender))
        return self.records[-1]

    def save(self, record: Record) -> None:
        path = self.private / "records" / f"{record.key}.json"
        write_whole(path, json.dumps(asdict(record)).encode())

    def keep(self, content: bytes) -> str:
        """Store a file, so that a later run does not need the download. Its digest."""
        if not self.kept(name := digest(content)).exists():
            write_whole(self.kept(name), content)
        return name

    def kept(self, content: str) -> Path:
        return self.private / "kept" / content[:32]

    def save_marks(self, record: Record, notebook: NotebookNode) -> None:
        """Score the executed notebook. A teacher's own marks stay."""
        answers = self._answers(record, notebook)
        changed = {
            name for name in answers if answers[name] != record.answers.get(name)
        }
        links = record.links_to_loose_files(notebook)
        scans = sorted(record.beside[name] for name in links)
        if record.scans not in (None, scans):  # any answer may be in one of them
            changed = set(answers)
        write_whole(
            self.notebook_path(record), to_bytes(for_formgrader(notebook, links))
        )
        # Formgrader counts the submissions by these folders.
        counted = self.folder / "submitted" / record.key / self.assignment.name
        counted.mkdir(parents=True, exist_ok=True)
        self.database.score(record.key, record.sender.name, notebook, changed)
        record.answers, record.scans = answers, scans

    def notebook_path(self, record: Record) -> Path:
        name = self.assignment.name
        return self.folder / "autograded" / record.key / name / f"{name}.ipynb"

    def notebook(self, record: Record) -> NotebookNode:
        """As it ran, with its Markdown as it was written."""
        stored = json.loads(self.notebook_path(record).read_bytes())
        notebook = nbformat.v4.to_notebook_json(stored)  # we wrote it: no need to check
        for cell in notebook.cells:
            cell.source = cell.metadata.pop("as_written", cell.source)
        return notebook

    def publish(self, name: str, content: bytes | None) -> None:
        """Write a file for the teacher, or withdraw it. Their edited one is kept."""
        path, seal = self.folder / name, self.private / "written" / digest(name)
        if path.exists():
            old = path.read_bytes()
            ours = seal.read_text("ascii") if seal.exists() else ""
            if old != content and digest(old) != ours:
                kept = write_new(path.with_stem(f"{path.stem}-edited"), old)
                self.set_aside.append(kept)
        if content is None:
            path.unlink(missing_ok=True)
        else:
            write_whole(path, content)
            write_whole(seal, digest(content).encode())

    def _answers(self, record: Record, notebook: NotebookNode) -> dict[str, str]:
        """A test depends on the whole file, and an answer on the work round it."""
        return {
            grade_id(cell): record.content
            if is_test(cell) and not utils.is_task(cell)
            else work_digest(notebook, grade_id(cell))
            for cell in notebook.cells
            if grade_id(cell) in self.assignment.questions
        }

    def _record_paths(self) -> list[Path]:
        return sorted((self.private / "records").glob("*.json"))

    def _require_ours(self) -> None:
        name = self.assignment.name
        if self.about.get("assignment", name) != name:
            raise ValueError(
                f"{self.folder} holds the marks for {self.about['assignment']}. Choose "
                f"another --out folder for {name}."
            )
        if self._record_paths() and not self.database.path.exists():
            raise ValueError(
                f"gradebook.db is missing from {self.folder}, and the marks were in "
                "it. Put it back, or choose another --out folder."
            )

    def _migrate(self) -> None:
        """Format 1 had a name for a sender, and other digests of the answers."""
        stored = [json.loads(path.read_bytes()) for path in self._record_paths()]
        senders = named_together([each["file"] for each in stored])
        table = self.folder / "gradebook.csv"
        listed = table.read_bytes() if table.exists() else b""
        with_rows = [each["key"] for each in stored if each["key"].encode() in listed]
        for each, sender in zip(stored, senders):
            if "sender" not in each:
                name = each.pop("student")
                record = Record(**each, sender=sender or Sender(name))
                record.current = record.key in with_rows or not with_rows
                if self.notebook_path(record).exists():
                    record.answers = self._answers(record, self.notebook(record))
                self.save(record)


def about(folder: Path) -> dict[str, Any]:
    path = folder / ".svmlib" / "course.json"
    found = json.loads(path.read_bytes()) if path.exists() else {}
    if found.get("format", FORMAT) > FORMAT:
        raise ValueError(f"A newer svmlib wrote {folder}. Upgrade svmlib.")
    return found
