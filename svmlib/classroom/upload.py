"""The way back to Canvas or Moodle: its own file filled in, and a zip of feedback.

The rules are those of Canvas's `gradebook_importer.rb` and `abstract_assignment.rb`,
and of Moodle's `importgradeslib.php` and `importziplib.php`.
"""

import csv
import io
import re
import zipfile
from collections import Counter

from svmlib.classroom import feedback
from svmlib.classroom.course import Course
from svmlib.classroom.results import Result
from svmlib.classroom.roster import Roster, moodle_grade_column, words

CANVAS_COLUMN = re.compile(r"(?P<title>.*) \((?P<id>\d+)\)")


def choose_column(course: Course, roster: Roster, named: str | None) -> str:
    """The title of the Canvas column to fill, or "" if the teacher must name it."""
    if roster.lms != "canvas":
        if named:
            raise ValueError("--column is only for Canvas's export. Leave it out.")
        return ""
    columns = _canvas_columns(roster)
    earlier = CANVAS_COLUMN.fullmatch(course.about.get("column", ""))
    wanted = words(named or (earlier["id"] if earlier else course.assignment.name))
    found = [c[0] for c in columns if wanted in map(words, (c[0], *c.groups()))]
    if named and len(found) != 1:
        raise ValueError(
            f"--column {named!r} is not the title or number of one assignment in the "
            f"roster. It has: {', '.join(c[0] for c in columns) or 'none'}."
        )
    if not found and not earlier and len(columns) == 1:
        k = roster.rows[0].index(columns[0][0])
        if all(student.row[k] in ("", "N/A", "EX") for student in roster):
            return columns[0][0]  # the only one, and nothing in it can be lost
    return found[0] if len(found) == 1 else ""


def write(
    course: Course, roster: Roster | None, results: list[Result], show_hidden: bool
) -> list[str]:
    """Write upload/, set each result's `uploaded`, and say what has been done."""
    table, pages, lines = None, {}, list[str]()
    if roster and roster.lms:
        table, lines = _marks_file(course, roster, results)
        final = [result for result in results if result.is_final]
        for result in final:
            blocks = feedback.blocks(course.assignment, result, show_hidden)
            if roster.lms == "moodle":
                pages[_moodle_path(result)] = feedback.page(blocks)
            elif name := _canvas_name(result):
                pages[name] = feedback.notebook(blocks)
        if pages:
            count = len(pages)
            lines.append(f"Students with feedback in upload/feedback.zip: {count}.")
        if beyond := len(final) - len(pages):
            lines.append(
                f"Canvas takes feedback only on files sent through it. Send {beyond} "
                "more yourself, from feedback/."
            )
    course.publish("upload/marks.csv", table)
    course.publish("upload/feedback.zip", _zipped(pages) if pages else None)
    return lines


def _marks_file(
    course: Course, roster: Roster, results: list[Result]
) -> tuple[bytes | None, list[str]]:
    if any(r.record and r.record.sender.lms == "anonymous" for r in results):
        return None, [
            "Canvas imports no marks while students are anonymous. Once it shows their "
            "names, download again and grade into this folder: your marks stay."
        ]
    if roster.lms == "canvas" and not course.about["column"]:
        titles = ", ".join(c[0] for c in _canvas_columns(roster))
        return None, [
            "No marks file yet: name the assignment's column with --column. The roster "
            f"has: {titles or 'none, so publish the assignment and export it again'}."
        ]
    k, most = _column_and_maximum(course, roster)
    if roster.lms == "moodle" and _number(most) is None:
        return None, ["No marks file: Moodle grades this by a scale. Set it to points."]
    possible = sum(course.assignment.questions.values())
    maximum = _number(most) or possible
    rows = {id(row): list(row) for row in roster.rows}
    counts: Counter[str] = Counter()
    for result in results:
        if result.student is None or (withheld := _why_not(result, k)):
            result.uploaded = withheld if result.student else "no: not matched"
            continue
        mark = result.total * maximum / (possible or 1)
        if roster.lms == "moodle":  # it skips a mark that is out of range, in silence
            counts["cut to Moodle's range"] += not 0 <= mark <= maximum
            mark = min(max(mark, 0), maximum)
        result.uploaded = f"{mark:.2f}"
        held = _number(result.student.row[k])
        counts["replacing another mark"] += held not in (None, round(mark, 2))
        counts["filled in"] += 1
        point = "," if re.search(r",\d\d?$", most) else "."
        rows[id(result.student.row)][k] = result.uploaded.replace(".", point)
    filled = counts.pop("filled in", 0)
    more = "".join(
        f", {count} of them {what}" for what, count in counts.items() if count
    )
    lines = [
        f"upload/marks.csv has {filled} of {len(roster.students)} students' marks "
        f'under "{roster.rows[0][k]}"{more}. The upload column of gradebook.csv says '
        "why any is left out.",
        "Its other cells are as you exported them: if they have changed since, export "
        "again and give the new --roster.",
    ]
    if maximum != possible:
        lines.append(f"Totals out of {possible:g} are scaled to the LMS's {maximum:g}.")
    text = io.StringIO()
    delimiter = ";" if (roster.lms, roster.delimiter) == ("canvas", ";") else ","
    csv.writer(text, delimiter=delimiter).writerows(rows.values())
    return text.getvalue().encode("utf-8-sig"), lines


def _why_not(result: Result, column: int) -> str:
    if result.student and result.student.row[column].upper() == "EX":
        return "no: excused"
    if result.notebook is None:
        return "no: nothing was graded"
    if result.queries:
        return "no: see the status"
    return "no: waits for marking" if result.marks.waiting else ""


def _canvas_columns(roster: Roster) -> list[re.Match]:
    totals = re.compile(r"(Current|Final|Override) (Score|Points|Grade)")
    titles = (title for title in roster.rows[0] if not totals.search(title))
    return list(filter(None, map(CANVAS_COLUMN.fullmatch, titles)))


def _column_and_maximum(course: Course, roster: Roster) -> tuple[int, str]:
    header, rows = roster.rows[0], [student.row for student in roster]
    if roster.lms == "moodle":
        k = moodle_grade_column(header, rows) or 0
        if "Maximum Grade" in header:
            return k, rows[0][header.index("Maximum Grade")]
        return k, "".join(rows[0][k + 1 : k + 2])
    k = header.index(course.about["column"])
    maxima = [row[k] for row in roster.rows if row and "Points Possible" in row[0]]
    return k, "".join(maxima[:1])


def _number(text: str) -> float | None:
    """As Canvas reads one: only the last point or comma can be the decimal one."""
    if not re.fullmatch(r"-?\d[\d.,]*", text.strip()):
        return None
    return float(re.sub(r"[.,](?=.*[.,])", "", text).replace(",", "."))


def _canvas_name(result: Result) -> str:
    """Canvas shows it under the name of the student's own file, so it is a notebook."""
    sender = result.record.sender if result.record else None
    if (
        not sender
        or sender.lms not in ("canvas", "anonymous")
        or sender.id != result.id
    ):
        return ""
    return f"{sender.prefix}feedback.ipynb"


def _moodle_path(result: Result) -> str:
    sender = result.record.sender if result.record else None
    name = sender.name if sender and sender.lms == "moodle" else result.name
    name = re.sub(r"[_/\\]", " ", name)  # Moodle takes the id from after the first _
    return f"{name}_{result.id}_assignsubmission_file/feedback.html"


def _zipped(files: dict[str, bytes]) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, page in files.items():  # undated, so the same pages give the same zip
            archive.writestr(zipfile.ZipInfo(name), page, zipfile.ZIP_DEFLATED)
    return content.getvalue()
