"""A student is an id: rosters, late work, and what is listed because it is unsure."""

import json
import os
import subprocess
import sys

import pytest

from svmlib.classroom.assignment import to_bytes
from svmlib.classroom.roster import read_roster
from svmlib.classroom.senders import named_by_lms
from tests.classroom import (
    cell,
    feedback_of,
    give,
    importers,
    make_assignment,
    read_csv,
    run,
    snapshot,
)
from tools import lms_maker as lms
from tools.class_maker import solved

pytestmark = pytest.mark.usefixtures("quickly")
PUPILS = [
    lms.Pupil("4401", "Twin", "Name", ""),
    lms.Pupil("4402", "Twin", "Name", ""),
    lms.Pupil("4403", "Élève", "Seule", ""),
]
PLAIN = [["Student ID", "First name", "Last name"]]
PLAIN += [[pupil.id, pupil.given, pupil.family] for pupil in PUPILS]


class Desk:
    def __init__(self, root, assignment):
        self.root, self.assignment, self.out = root, assignment, root / "out"

    def work(self, words):
        notebook = solved(self.assignment)
        cell(notebook, "why").source = words
        return to_bytes(notebook)

    def command(self, files, roster=None, *options):
        """A file's content may be given as its written answer."""
        files = {k: self.work(v) if isinstance(v, str) else v for k, v in files.items()}
        if roster:
            options += "--roster", lms.write_csv(self.root / "roster.csv", roster)
        source = lms.write_zip(self.root / "download.zip", files)
        ours = "--assignment", self.assignment.path, "--out", self.out
        return run("grade", source, *ours, *options)

    def grade(self, *details):
        assert self.command(*details) == 0
        rows = read_csv(self.out / "gradebook.csv")
        found = {row["id"] or row["file"]: row for row in rows}
        assert len(found) == len(rows)
        return found


@pytest.fixture
def desk(tmp_path, assignment):
    return Desk(tmp_path, assignment)


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("name_4401_990011_hw_2026_123_b.ipynb", ("canvas", "4401", False)),
        ("two_words_LATE_7_990011_hw.ipynb", ("canvas", "7", True)),
        ("name_4401_text.html", ("canvas", "4401", False)),
        ("name_4401_990011_work.zip/a_1_234_b.ipynb", ("canvas", "4401", False)),
        ("LATE_anon_12345_990011_hw.ipynb", ("anonymous", "12345", True)),
        ("Participant_101_assignsubmission_file_/hw.ipynb", ("moodle", "101", False)),
        ("top/A B_101_assignsubmission_file_hw.ipynb", ("moodle", "101", False)),
        ("HW_a_b_attempt_2026-10-01-09-30-00.txt", ("blackboard", "HW_a_b", False)),
        ("12-567 - A B - Oct 1, 2026 930 AM/hw.ipynb", ("brightspace", "12", False)),
        ("cs_229_2026_hw/a.ipynb", None),
    ],
)
def test_a_name_in_a_download_gives_its_id(path, expected):
    sender = named_by_lms(path)
    assert (sender and (sender.lms, sender.id, sender.late)) == expected


@pytest.mark.slow
def test_with_no_roster_namesakes_have_a_row_each_and_side_files_none(desk):
    rows = desk.grade(
        {
            "nametwin_4401_990011_hw.ipynb": "One.",
            "nametwin_4401_990013_data.csv": b"1",
            "nametwin_4402_990012_hw.pdf": b"%PDF",
            "Participant_7_assignsubmission_file/hw.ipynb": "Seven.",
            "Participant_8_assignsubmission_file/hw.ipynb": "Eight.",
            "Participant_8_assignsubmission_file/blank.ipynb": to_bytes(
                desk.assignment.handout
            ),
            "a_2026_101_hw.ipynb": "Not from Canvas.",
            "b_2026_102_hw.ipynb": "Nor this.",
            "index.html": b"<p>",
        }
    )
    totals = {key: row["total"] for key, row in rows.items()}
    plain = ["a_2026_101_hw.ipynb", "b_2026_102_hw.ipynb"]
    assert totals == dict.fromkeys(["4401", "7", "8", *plain], "5") | {"4402": "0"}
    assert "choose" not in str(rows) and "--match" not in str(rows)
    assert [r["file"] for r in read_csv(desk.out / "unmatched.csv")] == ["index.html"]
    assert list(rows["7"])[:10] == [
        *("student", "file", "total", "possible", "status", "to_mark", "feedback"),
        *("t2", "t3", "why"),
    ]


@pytest.mark.slow
def test_what_fits_no_one_student_is_listed_until_the_teacher_matches_it(desk):
    files = {
        "Twin Name.ipynb": "Whose?",
        "seule eleve.ipynb": "Mine.",
        "hw 4.ipynb": "?",
    }
    rows = desk.grade(files, PLAIN)
    assert rows["4403"]["total"] == "5" and rows["4403"]["student"] == "Élève Seule"
    assert rows["4401"]["status"] == "nothing handed in, unless it is in unmatched.csv"
    listed = [row["file"] for row in read_csv(desk.out / "unmatched.csv")]
    assert listed == ["hw 4.ipynb", "Twin Name.ipynb"]
    give(desk.out, rows["Twin Name.ipynb"], 4)
    assert desk.command(files, None, "--match", "Twin Name.ipynb=9") == 1
    assert desk.command(files, None, "--match", "nothing.ipynb=4402") == 1
    for options in (["--match", "Twin Name.ipynb=4402"], []):  # it is remembered
        rows = desk.grade(files, None, *options)
        assert [rows[k]["total"] for k in ("4401", "4402")] == ["0", "9"]
    rows = desk.grade(files, None, "--match", "Twin Name.ipynb=4401")  # a correction
    assert [rows[k]["total"] for k in ("4401", "4402")] == ["9", "0"]


@pytest.mark.slow
def test_a_groups_number_is_not_taken_for_a_students(desk):
    files = {
        "Group B_4401_assignsubmission_file/hw.ipynb": "Ours.",
        "Élève Seule_4403_assignsubmission_file/hw.ipynb": "Mine.",
    }
    assert desk.command(files, lms.moodle_roster(PUPILS, False)) == 0
    rows = {row["student"]: row for row in read_csv(desk.out / "gradebook.csv")}
    assert "not matched" in rows["Group B"]["status"]
    assert rows["Twin Name"]["total"] == "0"


@pytest.mark.slow
def test_of_two_attempts_the_later_counts_or_the_teacher_is_asked(desk):
    folder = "Twin Name_4401_assignsubmission_file/"
    files = {f"{folder}a.ipynb": "First.", f"{folder}b.ipynb": "Second."}
    row = desk.grade(files, lms.moodle_roster(PUPILS, False))["4401"]
    give(desk.out, row, 2)
    assert "say which counts" in desk.grade(files)["4401"]["status"]
    assert importers.moodle_marks(desk.out / "upload/marks.csv", 10) == {}
    desk.grade(files, None, "--match", "b.ipynb=4401")
    assert importers.moodle_marks(desk.out / "upload/marks.csv", 10) == {"4401": 7}


@pytest.mark.slow
@pytest.mark.parametrize(
    "names",
    [
        ["name_4401_999_a.ipynb", "name_4401_1000_a.ipynb"],
        [f"4401-5 - Twin - Oct 1, 2026 {t} AM - a.ipynb" for t in (930, 1005)],
        [f"HW_4401_attempt_2026-10-0{day}-09-30-00_a.ipynb" for day in (1, 2)],
    ],
)
def test_an_lms_says_which_attempt_is_the_later(desk, names):
    (row,) = desk.grade(dict(zip(names, ["First.", "Second."]))).values()
    assert row["file"] == names[1] and names[0] in row["status"]


@pytest.mark.slow
def test_a_blackboard_username_may_hold_underscores(desk):
    roster = [["Username", "Name"], ["lee", "One"], ["a_lee", "Two"], ["x", "Three"]]
    files = {
        f"hw_1_{user}_attempt_2026-10-01-09-30-00{ending}": content
        for user in ("lee", "a_lee", "b_lee")
        for ending, content in (("_hw.ipynb", user), (".txt", b"Receipt"))
    }
    rows = desk.grade(files, roster)
    assert all(f"hw_1_{user}_att" in rows[user]["file"] for user in ("lee", "a_lee"))
    assert "not matched" in rows["hw_1_b_lee"]["status"]


@pytest.mark.slow
def test_late_work_joins_the_class_and_stays(desk, capsys):
    on_time = {"4401.ipynb": "One.", "4403.ipynb": "Three."}
    assert desk.command(on_time, None, "--add") == 1
    give(desk.out, desk.grade(on_time, PLAIN)["4401"], 4)
    assert "--add" in desk.grade({"4402.ipynb": "Two."})["4401"]["status"]
    assert "not among these files: 2" in capsys.readouterr().out
    desk.grade(on_time)
    desk.grade({"4402.ipynb": "Two."}, None, "--add")
    desk.grade({"4403.ipynb": "Three again."}, None, "--add")
    rows = desk.grade(on_time, None, "--timeout", 99)
    seen = [(row["total"], row["late"]) for _, row in sorted(rows.items())]
    assert seen == [("9", ""), ("5", "late"), ("5", "late")]
    assert "Three again." in feedback_of(desk.out, rows["4403"])


@pytest.mark.slow
@pytest.mark.parametrize("roster", [None, PLAIN])
def test_two_mailed_files_of_one_name_are_two_students(desk, roster):
    desk.grade({"4403.ipynb": "Three."}, roster)
    give(desk.out, desk.grade({"powers.ipynb": "A."}, None, "--add")["powers.ipynb"], 4)
    assert desk.command({"powers.ipynb": "B."}, None, "--add") == 0
    rows = read_csv(desk.out / "gradebook.csv")
    assert sorted(r["total"] for r in rows if r["file"] == "powers.ipynb") == ["5", "9"]


@pytest.mark.slow
def test_a_copy_does_not_bring_its_authors_marks(desk):
    first, second = "name_4401_111_hw.ipynb", "name_4402_222_hw.ipynb"
    give(desk.out, desk.grade({first: "Same."})["4401"], 4, "Yours.")
    row = desk.grade({second: "Same."})["4402"]
    assert row["total"] == "5" and "Yours." not in feedback_of(desk.out, row)


@pytest.mark.slow
def test_canvas_gets_the_named_column_scaled_and_in_its_own_dialect(desk, capsys):
    roster = lms.canvas_roster(PUPILS, points="2,50")
    roster[3][6], roster[4][6] = "1,00", "EX"
    files = {f"name_{p.id}_9{p.id}_hw.ipynb": f"<b>{p.id}" for p in PUPILS}
    path = lms.write_csv(desk.root / "export.csv", roster, ";")
    rows = desk.grade(files, None, "--roster", path)
    assert "--column" in capsys.readouterr().out and not (desk.out / "upload").exists()
    assert desk.command(files, None, "--column", "Homework") == 1
    for number in ("4401", "4402"):
        give(desk.out, rows[number], 4, "# Good <script>")
    rows = desk.grade(files, None, "--column", "homework 1")
    said, marks = capsys.readouterr().out, desk.out / "upload/marks.csv"
    assert "1 of them replacing" in said and "scaled to the LMS's 2.5" in said
    assert importers.canvas_marks(marks, 5512) == {
        "4401": 2.25,
        "4402": "EX",
        "4403": "",
    }
    assert importers.table(marks, ";")[3][6] == "2,25"
    assert rows["4403"]["upload"] == "no: waits for marking"
    comments = importers.canvas_comments(desk.out / "upload/feedback.zip", files)
    assert set(comments) == {"4401", "4402"} and "<script" not in comments["4401"][1]
    assert json.loads(comments["4401"][1])["nbformat"] == 4


@pytest.mark.slow
@pytest.mark.parametrize("blind", [False, True])
def test_a_moodle_worksheet_in_another_language(desk, blind):
    roster = lms.moodle_roster(PUPILS, blind, points="10,00")
    roster[0] = [f"Spalte {k}" for k in range(len(roster[0]))]
    for row in roster[1:]:
        row[0] = row[0].replace("Participant ", "Teilnehmer/in ")
    name = "Teilnehmerin" if blind else "Élève Seule"
    files = {f"{name}_4403_assignsubmission_file/hw.ipynb": "Darum."}
    give(desk.out, desk.grade(files, roster)["4403"], 7)  # over the most, in Formgrader
    desk.grade(files)
    titles = [f"Spalte {k}" for k in ((0, 2, 6) if blind else (0, 4, 8))]
    marks = importers.moodle_marks(desk.out / "upload/marks.csv", 10, titles)
    assert marks == {"4403": 10}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("delimiter", ",;\t")
def test_a_roster_is_read_as_a_spreadsheet_saves_it(encoding, delimiter):
    rows = [["Name", "ID"], ["Élève Seule", "007"], [""] * 2, ["Zoë", " 8"]]
    text = "".join(delimiter.join(row) + "\r\n" for row in rows)
    roster = read_roster(text.encode(encoding), "it")
    assert [(s.id, s.name) for s in roster] == [("007", "Élève Seule"), ("8", "Zoë")]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "lists no students"),
        (b"who,what\na,b\n", "titled id and name"),
        (b"PK\x03\x04\x00\x00\xff\xfe\x81", "lists no students"),
        (b"id,name\n1,a\n1,b\n", "the id 1 twice"),
        (b"id,name\n1,a\n,b\n", r"no id \(b\)"),
    ],
)
def test_a_roster_that_cannot_be_used_says_why(content, cause):
    with pytest.raises(ValueError, match=cause):
        read_roster(content, "it")


@pytest.mark.slow
def test_another_assignments_worksheet_is_refused(desk, capsys):
    files = {f"Twin Name_{k}_assignsubmission_file/a.ipynb": "A." for k in (1, 2)}
    assert desk.command(files, lms.moodle_roster(PUPILS, False)) == 1
    assert "this very assignment's" in capsys.readouterr().err


@pytest.mark.slow
def test_grading_needs_no_activated_environment_nor_a_plain_folder_name(desk):
    source = lms.write_zip(desk.root / "class.zip", {"a.ipynb": desk.work("A.")})
    out = desk.root / "my%20marks #1 é"
    ours = "--assignment", desk.assignment.path, "--out", out
    command = [sys.executable, "-m", "svmlib", "grade", source, *ours]
    subprocess.run(command, env=os.environ | {"PATH": os.defpath}, check=True)
    assert read_csv(out / "gradebook.csv")[0]["total"] == "5"
    assert (out / "gradebook.db").exists()


def uploaded(desk):
    return importers.moodle_marks(desk.out / "upload/marks.csv", 10)


FROM_MOODLE = {
    "Twin Name_4401_assignsubmission_file/a.ipynb": "First.",
    "Twin Name_4402_assignsubmission_file/powers.ipynb": "Theirs.",
}


@pytest.mark.slow
@pytest.mark.parametrize("at_once", [False, True])
def test_mailed_work_counts_once_matched_and_a_slip_can_be_taken_back(desk, at_once):
    rows = desk.grade(FROM_MOODLE, lms.moodle_roster(PUPILS, False))
    give(desk.out, rows["4401"], 1, "For the first.")
    give(desk.out, rows["4402"], 2, "For the second.")
    mailed = {"powers.ipynb": "Better."}
    if not at_once:
        assert "--match" in desk.grade(mailed, None, "--add")["powers.ipynb"]["status"]
        assert desk.command(FROM_MOODLE, None, "--match", "powers.ipynb=4401") == 1
    desk.grade(mailed, None, "--add", "--match", "powers.ipynb=4402")
    desk.grade(FROM_MOODLE)
    rows = desk.grade(mailed, None, "--add", "--match", "powers.ipynb=4401")
    assert uploaded(desk) == {"4402": 7} and rows["4401"]["total"] == "6"
    page = feedback_of(desk.out, rows["4401"])
    assert "For the first." in page and "For the second." not in page
    give(desk.out, rows["4401"], 5)
    for options in ([], ["--add"], []):
        rows = desk.grade(FROM_MOODLE, None, *options)
        assert uploaded(desk) == {"4401": 10, "4402": 7} and len(rows) == 3


@pytest.mark.slow
def test_a_choice_settles_nothing_about_later_work(desk):
    folder = "Twin Name_4401_assignsubmission_file"
    files = FROM_MOODLE | {f"{folder}/b.ipynb": "B."}
    desk.grade(files, lms.moodle_roster(PUPILS, False), "--match", "b.ipynb=4401")
    assert "say which" not in desk.grade(files)["4401"]["status"]
    row = desk.grade(files | {f"{folder}/c.ipynb": "C."})["4401"]
    assert "say which" in row["status"] and row["file"].endswith("b.ipynb")
    desk.grade({f"{folder}/d.ipynb": "D."}, None, "--add")
    assert desk.grade(files)["4401"]["file"].endswith("d.ipynb")


@pytest.mark.slow
def test_two_notebooks_in_one_attempt_are_asked_about(desk):
    inner = {name: desk.work(name) for name in ("draft.ipynb", "final.ipynb")}
    content = lms.write_zip(desk.root / "inner.zip", inner).read_bytes()
    assert "say which" in desk.grade({"a_4401_999_hw.zip": content})["4401"]["status"]


@pytest.mark.slow
def test_the_right_download_undoes_the_wrong_one(desk):
    right = {"a_4401_901_hw.ipynb": "A."}
    give(desk.out, desk.grade(right)["4401"], 4)
    other = to_bytes(solved(make_assignment(desk.root, "roots", (5, 7))))
    assert desk.grade({"a_4401_902_roots.ipynb": other})["4401"]["total"] == "0"
    row = desk.grade(right)["4401"]
    assert (row["total"], row["to_mark"]) == ("9", "0")


@pytest.mark.slow
def test_a_mark_waits_again_when_its_questions_points_change(desk):
    files, path = {"a_4401_901_hw.ipynb": "A."}, desk.assignment.path
    give(desk.out, desk.grade(files)["4401"], 5)
    path.write_bytes(path.read_bytes().replace(b'"points": 5', b'"points": 4'))
    assert desk.grade(files)["4401"]["to_mark"] == "4"


@pytest.mark.slow
@pytest.mark.parametrize(
    "names",
    [
        ["hw_1_20261001_a", "hw_1_20261002_b"],
        ["hw_2026_101_a", "hw_2026_102_b", "hw_2026_103_c"],
        ["powers-1", "powers-2"],
    ],
)
def test_a_number_in_a_plain_name_is_not_an_id(desk, names):
    files = {f"{name}.ipynb": name for name in names}
    assert set(desk.grade(files)) == set(files)
    assert desk.command(files, [["id", "name"], ["1", "One"], ["2", "Two"]]) == 1


@pytest.mark.slow
def test_with_no_roster_a_name_that_came_by_mail_needs_the_teachers_word(desk):
    desk.grade({"a.ipynb": "A."})
    desk.grade({"late/b.ipynb": "B."}, None, "--add")
    desk.grade({"a (1).ipynb": "A again."}, None, "--add")
    rows = desk.grade({"late/c.ipynb": "C."}, None, "--add")
    assert set(rows) == {"a (1).ipynb", "late/b.ipynb", "late/c.ipynb"}
    rows = desk.grade({"new.ipynb": "A3."}, None, "--add", "--match", "new.ipynb=a")
    assert rows["a"]["file"] == "new.ipynb" and len(rows) == 3
    assert desk.grade({"a.ipynb": "A."})["a"]["file"] == "new.ipynb"


@pytest.mark.slow
def test_a_scan_that_was_added_stays(desk):
    files = {"4401.ipynb": "YOUR ANSWER HERE"}
    assert desk.grade(files, PLAIN)["4401"]["to_mark"] == "0"
    desk.grade({"4401.jpg": lms.photo()}, None, "--add")
    row = desk.grade(files)["4401"]
    assert (row["total"], row["to_mark"], row["late"]) == ("5", "5", "")


@pytest.mark.slow
def test_an_anonymous_row_does_not_outlast_the_names(desk):
    desk.grade(
        {"anon_a_901_hw.ipynb": "A."}, lms.canvas_roster(PUPILS), "--column", 5512
    )
    desk.grade({"LATE_anon_b_902_hw.ipynb": "B."}, None, "--add")
    rows = desk.grade({"a_4401_901_hw.ipynb": "A.", "b_4402_903_hw.ipynb": "New."})
    assert set(rows) == {"4401", "4402", "4403"}
    assert (desk.out / "upload/marks.csv").exists()


@pytest.mark.slow
def test_a_late_file_does_not_regrade_the_class_under_other_limits(desk):
    desk.grade({"a.ipynb": "A."}, None, "--timeout", 300)
    ran = snapshot(desk.out / "autograded")
    desk.grade({"b.ipynb": "B."}, None, "--add")
    assert ran.items() < snapshot(desk.out / "autograded").items()
