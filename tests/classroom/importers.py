"""What Canvas and Moodle would make of an upload, by the rules in their source.

Canvas: lib/gradebook_importer.rb, and infer_comment_context_from_filename in
app/models/abstract_assignment.rb. Moodle, under mod/assign/feedback:
offline/locallib.php, offline/importgradeslib.php and file/importziplib.php.
"""

import csv
import io
import re
import zipfile


def table(path, delimiter=","):
    text = path.read_bytes().decode("utf-8-sig")
    return list(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter))


def canvas_marks(path, assignment_id):
    """{user id: mark}. A blank cell clears a mark, so it is given too."""
    widths = {sign: {len(row) for row in table(path, sign)[:3]} for sign in ",;"}
    count = {sign: min(w) if len(w) == 1 else 0 for sign, w in widths.items()}
    header, *rows = table(path, ";" if count[";"] > count[","] else ",")
    assert len(header) > 3 and "Student" in header[0] and "ID" in header[1]
    assert header[2:5] == ["SIS User ID", "SIS Login ID", "Section"]
    (column,) = (k for k, t in enumerate(header) if t.endswith(f" ({assignment_id})"))
    marks = {}
    for row in rows:
        is_policy = all(
            re.fullmatch(r"\s*(Muted|Manual Posting.*)?\s*", c) for c in row
        )
        if not (is_policy or "Points Possible" in row[0]):
            assert row[1] not in marks
            mark = row[column].strip()
            if re.fullmatch(r"-?[0-9.,]+", mark):
                *whole, last = re.split("[,.]", mark)
                mark = float(f"{''.join(whole)}.{last}" if whole else last)
            marks[row[1]] = mark
    return marks


def canvas_comments(path, download):
    """{user or anonymous id: (the name that it is shown under, content)}"""

    def ids(name):
        parts = [part for part in name.rpartition("/")[2].split("_") if part != "LATE"]
        assert not parts[-1].startswith("link") and not name.startswith("._")
        if parts[0] == "anon":
            return tuple(parts[1:3])
        return tuple(part for part in parts if part.isdecimal())[:2]

    attachments = {ids(name): name for name in download}
    with zipfile.ZipFile(path) as archive:
        found = {
            ids(name)[0]: (attachments[ids(name)], archive.read(name).decode())
            for name in archive.namelist()
        }
        assert len(found) == len(archive.namelist())
    return found


def moodle_marks(
    path, maximum, titles=("Identifier", "Grade", "Last modified (grade)")
):
    """{participant: mark}. It skips a blank, and whatever is out of range."""
    header, *rows = table(path)
    who, grade, _ = map(header.index, titles)
    assert {len(row) for row in rows} == {len(header)}
    given = {r[who].rpartition(" ")[2]: r[grade].replace(",", ".") for r in rows}
    assert len(given) == len(rows)
    return {k: float(v) for k, v in given.items() if v and 0 <= float(v) <= maximum}


def moodle_files(path):
    """{participant: content}"""
    found = {}
    with zipfile.ZipFile(path) as archive:
        for name in archive.namelist():
            folder, file = name.split("/")
            _, participant, *plugin = folder.split("_", 4)
            assert plugin[:2] == ["assignsubmission", "file"] and file[0] not in ".~"
            assert participant.isdecimal() and participant not in found
            found[participant] = archive.read(name).decode()
    return found
