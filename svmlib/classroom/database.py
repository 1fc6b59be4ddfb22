"""nbgrader's database, which holds every mark and comment, whoever gave it."""

import re
from pathlib import Path
from typing import NamedTuple

from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from nbformat import NotebookNode
from nbgrader import utils
from nbgrader.api import Grade, Gradebook, SubmittedNotebook
from nbgrader.dbutil import ALEMBIC_DIR
from nbgrader.preprocessors import SaveCells
from sqlalchemy import URL, NullPool, create_engine

from svmlib.classroom.answers import is_blank, work_on
from svmlib.classroom.assignment import QUIET, apply, grade_id

COURSE = "default_course"  # the name that Formgrader looks for with no configuration


class Marks(NamedTuple):
    score: dict[str, float]
    waiting: set[str]  # questions that a teacher has yet to mark, or to look at again
    comments: dict[str, str]
    own_scores: dict[str, float] = {}  # those that a teacher gave
    own_comments: dict[str, str] = {}


def url_of(path: Path) -> str:
    return URL.create("sqlite", database=str(path)).render_as_string()


class Database:
    def __init__(self, path: Path, assignment: str) -> None:
        self.path, self.name = path, assignment
        self.url = url_of(path)

    def register(self, master: NotebookNode, points: dict[str, float]) -> None:
        # nbgrader would stamp a new database by running `alembic` from the PATH.
        with create_engine(self.url, poolclass=NullPool).begin() as connection:
            versions = MigrationContext.configure(connection)
            if not versions.get_current_revision():
                versions.stamp(ScriptDirectory(ALEMBIC_DIR), "head")
        with self._book() as book:
            book.update_or_create_assignment(self.name)
            for grade in book.db.query(Grade).filter(Grade.manual_score.isnot(None)):
                if grade.max_score != points.get(grade.name, grade.max_score):
                    grade.needs_manual_grade = True  # it was out of another maximum
            book.db.commit()
        try:
            names = {"notebook": self.name, "assignment": self.name}
            apply(master, SaveCells, db_url=self.url, **names)
        except RuntimeError:
            raise ValueError(
                f"Cells have been added to or removed from {self.name} since it was "
                f"graded into {self.path.parent}. Undo that, or choose another --out "
                "folder."
            ) from None

    def score(
        self, key: str, student: str, notebook: NotebookNode, changed: set[str]
    ) -> None:
        """Store the automatic marks. A teacher's waits again if its work changed."""
        cells = {grade_id(cell): cell for cell in notebook.cells}
        with self._book() as book:
            # Formgrader puts names into its pages as they are.
            plain = re.sub(r"[<>&\"']", " ", student)[:128]
            book.update_or_create_student(key, first_name=plain)
            with book.db.no_autoflush:  # or SQLAlchemy warns of a half-built row
                book.update_or_create_submission(self.name, key)
            sent = self._sent(book, key)
            for grade in sent.grades:
                grade.auto_score = _automatic(notebook, cells[grade.name])
                if grade.manual_score is None:
                    grade.needs_manual_grade = grade.auto_score is None
                elif grade.name in changed:
                    grade.needs_manual_grade = True
            for comment in sent.comments:
                is_silent = _is_unanswered(notebook, cells[comment.name])
                comment.auto_comment = "No response." if is_silent else None
            book.db.commit()

    def marks(self, keys: list[str]) -> dict[str, Marks]:
        with self._book() as book:
            return {key: _marks_of(self._sent(book, key)) for key in keys}

    def id_of(self, key: str) -> str:
        """What Formgrader calls this student's notebook."""
        with self._book() as book:
            return self._sent(book, key).id

    def give_mark(
        self, key: str, question: str, mark: float | None, waits: bool = False
    ) -> None:
        """As Formgrader does, when a mark is typed into it."""
        with self._book() as book:
            grade = book.find_grade(question, self.name, self.name, key)
            grade.manual_score = mark
            is_unmarked = mark is None and grade.auto_score is None
            grade.needs_manual_grade = waits or is_unmarked
            book.db.commit()

    def give_comment(self, key: str, answer: str, text: str) -> None:
        with self._book() as book:
            comment = book.find_comment(answer, self.name, self.name, key)
            comment.manual_comment = text or None
            book.db.commit()

    def inherit(
        self, key: str, earlier: str, same: set[str], all_of_them: bool
    ) -> None:
        """Fill gaps from an earlier record. Only `same` answers need no new look."""
        with self._book() as book:
            new, old = self._sent(book, key), self._sent(book, earlier)
            grades = {grade.name: grade for grade in old.grades}
            for grade in new.grades:
                given, is_same = grades[grade.name], grade.name in same
                is_gap = grade.manual_score is None and given.manual_score is not None
                if is_gap and (is_same or all_of_them):
                    grade.manual_score = given.manual_score
                    grade.extra_credit = given.extra_credit
                    grade.needs_manual_grade = given.needs_manual_grade or not is_same
            texts = {comment.name: comment.manual_comment for comment in old.comments}
            for comment in new.comments:
                if comment.name in same or all_of_them:
                    comment.manual_comment = (
                        comment.manual_comment or texts[comment.name]
                    )
            book.db.commit()

    def disinherit(self, key: str, earlier: str) -> None:
        """Remove what `inherit` copied, but not a mark that a teacher has confirmed."""
        with self._book() as book:
            new, old = self._sent(book, key), self._sent(book, earlier)
            scores = {grade.name: grade.manual_score for grade in old.grades}
            for grade in new.grades:
                if (
                    grade.needs_manual_grade
                    and grade.manual_score == scores[grade.name]
                ):
                    grade.manual_score = grade.extra_credit = None
                    grade.needs_manual_grade = grade.auto_score is None
            texts = {comment.name: comment.manual_comment for comment in old.comments}
            for comment in new.comments:
                if comment.manual_comment == texts[comment.name]:
                    comment.manual_comment = None
            book.db.commit()

    def _book(self) -> Gradebook:
        return Gradebook(self.url, COURSE)

    def _sent(self, book: Gradebook, key: str) -> SubmittedNotebook:
        return book.find_submission_notebook(self.name, self.name, key)


def _marks_of(sent: SubmittedNotebook) -> Marks:
    return Marks(
        {grade.name: grade.score for grade in sent.grades},
        {grade.name for grade in sent.grades if grade.needs_manual_grade},
        {each.name: each.comment for each in sent.comments if each.comment},
        {g.name: g.manual_score for g in sent.grades if g.manual_score is not None},
        {c.name: c.manual_comment for c in sent.comments if c.manual_comment},
    )


def _automatic(notebook: NotebookNode, cell: NotebookNode) -> float | None:
    if utils.is_solution(cell) or utils.is_task(cell):
        return 0 if _is_unanswered(notebook, cell) else None
    return utils.determine_grade(cell, QUIET)[0]


def _is_unanswered(notebook: NotebookNode, cell: NotebookNode) -> bool:
    """A blank gets no marks unseen only if its answer cannot be somewhere else."""
    if utils.is_task(cell) or not is_blank(cell):
        return False
    is_alone = len(work_on(notebook, grade_id(cell))) == 1
    return not utils.is_grade(cell) or is_alone and not notebook.metadata.loose_work
