"""The class list: Canvas's gradebook export, Moodle's worksheet, or ids and names."""

import csv
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from svmlib._files import encoding_of
from svmlib.classroom.senders import Sender

ID_TITLES = ["id", "studentid", "userid", "username", "studentnumber", "idnumber"]
NAME_TITLES = ["name", "fullname", "student", "studentname"]
NAME_PARTS = ["firstname", "givenname", "lastname", "surname", "familyname"]
OTHER_IDS = re.compile(r"id$|^idnumber$|email|^username$|^studentnumber$")
PARTICIPANT = re.compile(r"(\D+?)\s*(\d+)")  # Moodle's "Participant 101"


@dataclass
class Student:
    id: str
    name: str
    row: list[str]
    aliases: set[str]  # the id, and every other way in which the roster knows them
    late: bool = False


@dataclass
class Roster:
    lms: str  # "canvas", "moodle", or "" for a plain list
    rows: list[list[str]]
    delimiter: str
    students: dict[str, Student] = field(default_factory=dict)

    def find(self, sender: Sender) -> Student | None:
        """The one student whom this can be. Two candidates are as good as none."""
        if sender.lms == "blackboard":  # its id is Assignment_username
            parts = sender.id.casefold().split("_")
            endings = {"_".join(parts[k:]) for k in range(1, len(parts))}
            usernames = {each for each in endings if len(each) >= len(sender.name)}
            found = [s for s in self if s.aliases & usernames]
        elif sender.lms:
            student = self.students.get(sender.id)
            found = [student] if student and self._agrees(sender, student) else []
        else:
            found = [s for s in self if _spells(sender.name, s)]
        return found[0] if len(found) == 1 else None

    def known_as(self, text: str) -> Student | None:
        """The student with this id, login or address."""
        found = [s for s in self if text.strip().casefold() in s.aliases]
        exact = self.students.get(text.strip())
        return exact or (found[0] if len(found) == 1 else None)

    def __iter__(self) -> Iterator[Student]:
        return iter(self.students.values())

    def _agrees(self, sender: Sender, student: Student) -> bool:
        """A student's number may also be a group's, or mean another in another LMS."""
        if sender.lms == "anonymous" or self.lms not in ("", sender.lms):
            return False
        if self.lms == "canvas" or not student.name:
            return True
        known = words(student.name) + words(student.row[0]) * (self.lms == "moodle")
        squashed = "".join(words(sender.name))
        if sender.lms == "canvas":  # it runs a name's words together
            return any(word in squashed for word in known)
        return bool(set(known) & set(words(sender.name))) or squashed in "".join(known)


def words(name: str) -> list[str]:
    letters = unicodedata.normalize("NFKD", name.casefold())
    return re.findall(
        r"[^\W_]+", "".join(c for c in letters if not unicodedata.combining(c))
    )


def _spells(name: str, student: Student) -> bool:
    """Whether a file's name is this student's whole name, an id of theirs, or both."""
    given, own = Counter(words(name)), Counter(words(student.name))
    ids = (Counter(words(alias)) for alias in student.aliases)
    return bool(given) and (
        given == own or any(each <= given <= each + own for each in ids if each)
    )


def read_roster(content: bytes, called: str) -> Roster:
    text = content.decode(encoding_of(content), "replace").lstrip("\ufeff")
    csv.field_size_limit(2**31 - 1)  # a worksheet holds what students typed online
    delimiter = max(",;\t", key=text.partition("\n")[0].count)
    try:
        rows = list(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter))
    except csv.Error:
        rows = []
    header, *body = [row for row in rows if row] or [[""]]
    for row in body:
        row += [""] * (len(header) - len(row))
    body = [row for row in body if any(cell.strip() for cell in row)]
    roster = Roster(_lms_of(header, body), rows, delimiter)
    read = {"canvas": _canvas, "moodle": _moodle, "": _plain}[roster.lms]
    for student in read(header, body):
        if not student.id or student.id in roster.students:
            fault = (
                f"the id {student.id} twice" if student.id else "a student with no id"
            )
            raise ValueError(
                f"{called} has {fault} ({student.name}). Give each student one row, "
                "with an id of their own."
            )
        student.aliases = {a.strip().casefold() for a in student.aliases if a.strip()}
        roster.students[student.id] = student
    if not roster.students:
        raise ValueError(
            f"{called} lists no students. Give Canvas's gradebook export, Moodle's "
            "grading worksheet, or a CSV file with columns titled id and name."
        )
    return roster


def moodle_grade_column(header: list[str], body: list[list[str]]) -> int | None:
    """Titles are in the teacher's language, but Grade is just before the maximum."""
    if "Grade" in header:
        return header.index("Grade")
    for k in reversed(range(3, len(header) - 2)):
        values = {row[k] for row in body}
        if len(values) == 1 and re.fullmatch(r"\d+[.,]\d+", values.pop()):
            return k - 1
    return None


def _lms_of(header: list[str], body: list[list[str]]) -> str:
    if {"ID", "Section"} <= set(header) and header[0] in ("Student", "LastName"):
        return "canvas"
    numbered = body and all(PARTICIPANT.fullmatch(row[0]) for row in body)
    is_worksheet = header[0] == "Identifier" or len(header) > 6
    found = numbered and is_worksheet and moodle_grade_column(header, body)
    return "moodle" if found else ""


def _canvas(header: list[str], body: list[list[str]]) -> Iterator[Student]:
    first, last = header.index("ID"), header.index("Section")
    ids = [k for k in range(first, last) if header[k].endswith("ID")]
    for row in body:
        if row[first].strip():  # unlike Points Possible
            name = ", ".join(row[:first])
            yield Student(row[first].strip(), name, row, {row[k] for k in ids})


def _moodle(header: list[str], body: list[list[str]]) -> Iterator[Student]:
    grade = moodle_grade_column(header, body) or 0
    # Between Identifier and the status come the name and other ids, unless it is blind.
    status = header.index("Status") if "Status" in header else grade - 1
    ids = [k for k in range(2, status) if _tells_apart([row[k] for row in body])]
    for row in body:
        number = re.split(r"\D+", row[0])[-1]
        name = row[1] if status > 1 else row[0]
        late = bool(re.search(r"\blate\b", row[status]))
        yield Student(number, name, row, {number, *(row[k] for k in ids)}, late)


def _plain(header: list[str], body: list[list[str]]) -> Iterator[Student]:
    titles = ["".join(words(title)) for title in header]
    numbers = [titles.index(title) for title in ID_TITLES if title in titles]
    names = [titles.index(title) for title in NAME_TITLES if title in titles][:1]
    names = names or [titles.index(title) for title in NAME_PARTS if title in titles]
    ids = [k for k, title in enumerate(titles) if OTHER_IDS.search(title)]
    for row in body if numbers else ():
        name = " ".join(row[k].strip() for k in names)
        yield Student(row[numbers[0]].strip(), name, row, {row[k] for k in ids})


def _tells_apart(values: list[str]) -> bool:
    filled = list(filter(None, values))
    return len(set(filled)) == len(filled)
