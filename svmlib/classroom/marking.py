"""`svmlib mark --by-question`: a page in the Jupyter server that serves Formgrader.

Jupyter's token guards it, and each mark goes straight into nbgrader's database.
"""

import re
from html import escape
from itertools import takewhile
from pathlib import Path
from typing import Any

from jupyter_server.base.handlers import JupyterHandler
from jupyter_server.utils import url_path_join
from nbformat import NotebookNode
from nbgrader import utils
from tornado import web

from svmlib.classroom.answers import answer_to, is_blank, students_cells, work_on
from svmlib.classroom.assignment import Assignment, grade_id, is_test
from svmlib.classroom.course import Course, Record
from svmlib.classroom.database import url_of
from svmlib.classroom.execution import error_of
from svmlib.classroom.feedback import describe
from svmlib.classroom.markup import comment_html, to_html
from svmlib.classroom.pictures import address_of, attachment, is_picture

HERE = Path(__file__).parent
POLICY = "default-src 'self'; img-src data:; frame-ancestors 'none'"
MARKER = re.compile(r"^.*(BEGIN|END) (SOLUTION|MARK SCHEME).*\n?", re.MULTILINE)
RUBRIC = {
    "markdown": re.compile(r"^(\*\*|#+ )Rubric.*", re.MULTILINE | re.DOTALL),
    "code": re.compile(r"^# Rubric.*\n(#.*\n)*", re.MULTILINE),
}


class _Handler(JupyterHandler):
    content_security_policy = POLICY

    @property
    def course(self) -> Course:
        """Read once, and again whenever `svmlib grade` has been run since."""
        folder = Path(self.serverapp.root_dir if self.serverapp else "")
        written = (folder / ".svmlib" / "course.json").stat().st_mtime_ns
        if self.settings.get("svmlib_course", (None,))[0] != written:
            self.settings["svmlib_course"] = written, Course.for_marking(folder)
        return self.settings["svmlib_course"][1]

    def records(self) -> dict[str, Record]:
        """In an order that follows no name."""
        records = sorted(self.course.read_records(), key=lambda each: each.key[::-1])
        return {each.key: each for each in records if each.current and each.graded}

    def asked_for(self) -> tuple[Record, str]:
        record = self.records().get(self.get_argument("student"))
        question = self.get_argument("question")
        if record is None or question not in self.course.assignment.questions:
            raise web.HTTPError(404)
        return record, question


class _Page(_Handler):
    @web.authenticated
    def get(self, name: str = "marking.html") -> None:
        kind = {"html": "text/html", "js": "text/javascript", "css": "text/css"}
        self.xsrf_token  # noqa: B018  (reading it sets the cookie that a save returns)
        self.set_header("Content-Type", f"{kind[name.split('.')[1]]}; charset=utf-8")
        self.finish((HERE / name).read_bytes())


class _Class(_Handler):
    @web.authenticated
    def get(self) -> None:
        """Every question, with each student's mark and comment for it."""
        assignment, records = self.course.assignment, self.records()
        marks = self.course.database.marks(list(records))
        questions = []
        for name, points in assignment.questions.items():
            holder = grade_id(answer_to(assignment.master, name))
            answers = [
                {
                    "student": key,
                    "waits": name in marks[key].waiting,
                    "comment": marks[key].own_comments.get(holder, ""),
                }
                for key in records
            ]
            about = {"id": name, "label": assignment.labels[name], "points": points}
            questions.append(about | _guide(assignment, name) | {"answers": answers})
        self.finish({"assignment": assignment.name, "questions": questions})


class _Answer(_Handler):
    @web.authenticated
    def get(self) -> None:
        record, question = self.asked_for()
        notebook = self.course.notebook(record)
        whole = f"formgrader/submissions/{self.course.database.id_of(record.key)}/"
        self.finish(
            self._state(record, question)
            | {
                "name": f"{record.sender.name} {record.sender.id}".strip(),
                "seen": record.answers[question],
                "work": _work(notebook, question),
                "elsewhere": self._elsewhere(record, notebook, question),
                "whole": url_path_join(self.base_url, whole),
            }
        )

    @web.authenticated
    def put(self) -> None:
        """Only what is sent is changed, so a comment never disturbs a mark."""
        (record, question), given = self.asked_for(), self.get_json_body() or {}
        most, mark = self.course.assignment.questions[question], given.get("mark")
        if given.get("seen") != record.answers[question]:
            return self._refuse(409, "This answer has just been resubmitted. Reload.")
        is_fair = mark is None or type(mark) in (int, float) and 0 <= mark <= most
        if not (is_fair or mark == self._state(record, question)["mark"]):
            return self._refuse(400, f"Give a mark from 0 to {most:g}.")
        if "mark" in given:
            waits = bool(given.get("waits"))
            self.course.database.give_mark(record.key, question, mark, waits)
        if "comment" in given and (holder := self._comment_holder(question)):
            self.course.database.give_comment(record.key, holder, str(given["comment"]))
        self.finish(self._state(record, question))

    def _refuse(self, status: int, message: str) -> None:
        self.set_status(status)
        self.finish({"message": message})

    def _comment_holder(self, question: str) -> str:
        cell = answer_to(self.course.assignment.master, question)
        return "" if is_test(cell) else grade_id(cell)

    def _state(self, record: Record, question: str) -> dict[str, Any]:
        marks = self.course.database.marks([record.key])[record.key]
        holder = self._comment_holder(question)
        comment = marks.own_comments.get(holder, "")
        return {
            "mark": marks.own_scores.get(question),
            "score": marks.score[question],
            "waits": question in marks.waiting,
            "comment": comment if holder else None,
            "preview": comment_html(comment),
        }

    def _elsewhere(self, record: Record, notebook: NotebookNode, question: str) -> str:
        """Other files, and for a blank, all other text that may be its answer."""
        parts, here = [], work_on(notebook, question)
        if is_blank(answer := answer_to(notebook, question)) and not is_test(answer):
            text = students_cells(notebook)
            others = [c for c in text if c not in here and c.cell_type == "markdown"]
            parts += [_shown(cell) for cell in others]
        for name, link in record.links_to_loose_files(notebook).items():
            opening = f'<a href="{escape(link)}" target="_blank">'
            parts.append(f"<p>{opening}{escape(name)}</a></p>")
            if is_picture(name):
                raw = self.course.kept(record.beside[name]).read_bytes()
                parts.append(_picture(address_of(name, {name: attachment(name, raw)})))
        return "".join(parts)


class _File(_Handler):
    @web.authenticated
    def get(self) -> None:
        """A file that came beside the notebook. Only a PDF opens in the browser."""
        record, name = (
            self.records().get(self.get_argument("student")),
            self.get_argument("name"),
        )
        if record is None or not record.beside.get(name):
            raise web.HTTPError(404)
        if name.lower().endswith(".pdf"):
            self.set_header("Content-Type", "application/pdf")
        else:
            self.set_header("Content-Type", "application/octet-stream")
            self.set_attachment_header(name.rpartition("/")[2])
        self.finish(self.course.kept(record.beside[name]).read_bytes())


def _guide(assignment: Assignment, question: str) -> dict[str, Any]:
    """The question, its model answer and its rubric, from the teacher's notebook."""
    cells = assignment.teacher.cells
    answer = answer_to(assignment.teacher, question)
    above = reversed(cells[: cells.index(answer)])
    asked = takewhile(lambda c: not (utils.is_solution(c) or utils.is_grade(c)), above)
    model = MARKER.sub("", answer.source)
    found = RUBRIC["code" if answer.cell_type == "code" else "markdown"].search(model)
    rubric = found[0] if found else ""
    model = model.replace(rubric, "")
    return {
        "automatic": is_test(next(c for c in cells if grade_id(c) == question)),
        "asked": "".join(
            _shown(c) for c in list(asked)[::-1] if c.cell_type == "markdown"
        ),
        "model": _shown(NotebookNode(answer | {"source": model})),
        "rubric": to_html(re.sub(r"(?m)^# ", "", rubric)),
    }


def _work(notebook: NotebookNode, question: str) -> str:
    parts = [
        '<p class="missing">This answer is blank.</p>'
        if utils.is_solution(cell) and is_blank(cell)
        else _shown(cell)
        for cell in work_on(notebook, question)
    ]
    test = next(cell for cell in notebook.cells if grade_id(cell) == question)
    if is_test(test) and (error := error_of(test)):
        parts.append(f'<p class="verdict">{escape(describe(error))}</p>')
    return "".join(parts)


def _shown(cell: NotebookNode) -> str:
    if cell.cell_type == "markdown":
        return to_html(cell.source, cell.get("attachments"))
    parts = [f"<pre>{escape(cell.source)}</pre>"]
    for output in cell.get("outputs", ()):
        data = output.get("data", {})
        if output.output_type == "error":
            parts.append(f'<p class="verdict">{escape(describe(output))}</p>')
        elif "image/png" in data:
            parts.append(_picture(f"data:image/png;base64,{data['image/png']}"))
        else:
            text = output.get("text") or data.get("text/plain", "")
            parts.append(f'<pre class="output">{escape(text)}</pre>')
    return "".join(parts)


def _picture(address: str) -> str:
    return f'<img alt="picture" src="{escape(address)}">' if address else ""


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _load_jupyter_server_extension(server: Any) -> None:
    if formgrader := server.web_app.settings.get("nbgrader_formgrader"):
        # It puts the folder's name into a URL as it stands, and so misreads a %20.
        formgrader.coursedir.db_url = url_of(Path(server.root_dir, "gradebook.db"))
    # Formgrader's own cookie would hold only below the page that was opened first.
    server.identity_provider.cookie_options.setdefault("path", server.base_url)
    routes = {
        "marking": _Page,
        r"marking/(marking\.js|marking\.css|writing\.css)": _Page,
        "marking/class": _Class,
        "marking/answer": _Answer,
        "marking/file": _File,
    }
    server.web_app.add_handlers(
        ".*$",
        [(url_path_join(server.base_url, path), to) for path, to in routes.items()],
    )
