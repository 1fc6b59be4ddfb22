"""Makes up a class's download and roster, as Canvas and Moodle write them."""

import csv
import io
import json
import zipfile
from base64 import b64encode
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from nbformat import NotebookNode
from PIL import Image, ImageDraw

from svmlib.classroom.answers import is_written
from svmlib.classroom.assignment import Assignment, to_bytes
from tools.class_maker import answers, solved

# Every fifteen students have one of each, in this order.
HABITS = [
    *("plain", "namesake", "namesake", "absent", "late", "resubmits", "colab", "scan"),
    *("wrong", "photo", "lost picture", "only a PDF", "plain", "plain", "plain"),
]
CANVAS_COLUMN = "Homework 1 (5512)"


@dataclass
class Pupil:
    id: str
    given: str
    family: str
    habit: str
    attempts: list[dict[str, bytes]] = field(default_factory=list)

    @property
    def words(self) -> str:
        """What their written answers say, and nobody else's."""
        return f"Answer of number {self.id}."


def photo(
    kind: str = "JPEG", size: tuple[int, int] = (302, 403), text: str = ""
) -> bytes:
    picture, content = Image.new("RGB", size, "ivory"), io.BytesIO()
    ImageDraw.Draw(picture).text((20, 20), text, "navy", font_size=size[0] / 12)
    picture.save(content, kind)
    return content.getvalue()


def saved_by_colab(notebook: NotebookNode) -> bytes:
    """Colab writes format 4.0, with each cell's id in its metadata."""
    raw = json.loads(to_bytes(notebook))
    for cell in raw["cells"]:
        cell["metadata"]["id"] = cell.pop("id")
        cell.pop("attachments", None)
    drive = "from google.colab import drive\ndrive.mount('/content/drive')"
    for source in (drive, "%pip install --no-deps svmlib quadprog"):
        cell = {"cell_type": "code", "source": source, "metadata": {"id": source[:4]}}
        raw["cells"].insert(0, cell | {"outputs": [], "execution_count": None})
    raw["metadata"] = {"colab": {"provenance": []}}
    return json.dumps(raw | {"nbformat_minor": 0}).encode()


def make_class(assignment: Assignment, size: int) -> list[Pupil]:
    pupils = []
    for k in range(size):
        habit, batch = HABITS[k % len(HABITS)], k // len(HABITS)
        given = "Twin" if habit == "namesake" else "Élève" + "abcdefghijklmno"[k % 15]
        pupils.append(
            Pupil(str(4401 + k), given, "Batch" + "abcdefghij"[batch % 10], habit)
        )
        pupils[-1].attempts = _attempts(assignment, pupils[-1])
    return pupils


def _attempts(assignment: Assignment, pupil: Pupil) -> list[dict[str, bytes]]:
    right, wrong, name = solved(assignment), solved(assignment), assignment.path.name
    answers(wrong)[0].source = answers(assignment.handout)[0].source
    for cell in filter(is_written, right.cells + wrong.cells):
        cell.source = pupil.words + r" So $\lVert w \rVert = 2$."
        if pupil.habit in ("photo", "lost picture"):
            cell.source += "\n\n![page](attachment:page.webp)"
        if pupil.habit == "photo":
            page = b64encode(photo("WEBP", text=pupil.words)).decode()
            cell.attachments = {"page.webp": {"image/webp": page}}
    pdf = {"working.pdf": b"%PDF-1.4 " + pupil.words.encode()}
    special = {
        "absent": [],
        "only a PDF": [pdf],
        "wrong": [{name: to_bytes(wrong)}],
        "colab": [{f"Copy of {name}": saved_by_colab(right)}],
        "scan": [{name: to_bytes(right), "page.jpg": photo(text=pupil.words)} | pdf],
        "resubmits": [
            {name: to_bytes(wrong)},
            {f"{assignment.path.stem}-1.ipynb": to_bytes(right)},
        ],
    }
    return special.get(pupil.habit, [{name: to_bytes(right)}])


def canvas_files(pupils: list[Pupil], attempt: int, blind: bool) -> dict[str, bytes]:
    files = {}
    for pupil in (pupil for pupil in pupils if pupil.attempts):
        late = "LATE_" * (pupil.habit == "late")
        name = f"{pupil.family}{pupil.given}".lower()
        prefix = f"{late}anon_x{pupil.id}" if blind else f"{name}_{late}{pupil.id}"
        k = min(attempt, len(pupil.attempts) - 1)
        numbers = count(int(f"9{k}{pupil.id}0"))
        for own, content in pupil.attempts[k].items():
            files[f"{prefix}_{next(numbers)}_{own}"] = content
    return files


def moodle_files(pupils: list[Pupil], attempt: int, blind: bool) -> dict[str, bytes]:
    files = {}
    for pupil in (pupil for pupil in pupils if pupil.attempts):
        name = "Participant" if blind else f"{pupil.given} {pupil.family}"
        prefix = f"{name}_{pupil.id}_assignsubmission"
        for own, content in pupil.attempts[
            min(attempt, len(pupil.attempts) - 1)
        ].items():
            files[f"{prefix}_file/{own}"] = content
        if pupil.habit == "scan":
            files[f"{prefix}_onlinetext/onlinetext.html"] = b"<p>See my scan.</p>"
    return files


def canvas_roster(pupils: list[Pupil], points: str = "10.00") -> list[list[str]]:
    who = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]
    rows = [
        [*who, "Quiz (5500)", CANVAS_COLUMN, "Current Score"],
        [*[""] * 5, "", "Manual Posting", ""],
        ["    Points Possible", *[""] * 4, "5.00", points, "(read only)"],
    ]
    for p in pupils:
        ids = [p.id, f"00{p.id}7", f"u{p.id}"]
        rows.append([f"{p.family}, {p.given}", *ids, "A", "4.50", "", "90.00"])
    return rows


def moodle_roster(
    pupils: list[Pupil], blind: bool, points: str = "10.00"
) -> list[list[str]]:
    header = ["Identifier", "Full name", "Email address", "Status", "Grade"]
    header += ["Maximum Grade", "Grade can be changed", "Last modified (submission)"]
    rows = [[*header, "Last modified (grade)", "Feedback comments"]]
    for p in pupils:
        status = "Submitted for grading" if p.attempts else "No submission"
        status += " - 3 hours 2 mins late" * (p.habit == "late")
        who = [f"Participant {p.id}", f"{p.given} {p.family}", f"u{p.id}@example.org"]
        rows.append([*who, status, "", points, "Yes", "-", "-", ""])
    return [row[:1] + row[3:] for row in rows] if blind else rows


def write_zip(path: Path, files: dict[str, bytes]) -> Path:
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


def write_csv(path: Path, rows: list[list[str]], delimiter: str = ",") -> Path:
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file, delimiter=delimiter).writerows(rows)
    return path
