"""A class of 150, from Canvas's or Moodle's download to its upload."""

import json
import re
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from tests.classroom import (
    each_program_run_once,
    feedback_of,
    gradebook,
    importers,
    make_assignment,
)
from tests.classroom.test_browser_marking import marking_page, marking_server
from tools import lms_maker as lms

pytestmark = pytest.mark.slow
AUTOMATIC = {"absent": 0, "only a PDF": 0, "wrong": 3, "resubmits": 3}


def mark_of(pupil):
    return int(pupil.id) % 11 / 2


@pytest.fixture(scope="module", params=["canvas", "moodle"])
def term(request, tmp_path_factory):
    """Graded blind, on the day of the deadline."""
    root, is_canvas = tmp_path_factory.mktemp(request.param), request.param == "canvas"
    assignment, out = make_assignment(root), root / "graded"
    pupils = lms.make_class(assignment, 150)
    files = lms.canvas_files if is_canvas else lms.moodle_files
    on_time = [pupil for pupil in pupils if pupil.habit != "late"]

    def run(who, attempt, blind, *options):
        download = files(who, attempt, blind) | {"index.html": b"<p>Files</p>"}
        source = lms.write_zip(root / "download.zip", download)
        rows = (
            lms.canvas_roster(pupils) if is_canvas else lms.moodle_roster(pupils, blind)
        )
        roster = lms.write_csv(root / "roster.csv", rows)
        options += ("--column", "Homework 1") * is_canvas
        with each_program_run_once():
            return gradebook(source, assignment, out, "--roster", roster, *options)

    run(on_time, 0, True)
    rows = run([p for p in pupils if p.habit == "late"], 0, True, "--add")
    return SimpleNamespace(**locals())


def test_a_whole_term(term, browser):
    pupils, out = term.pupils, term.out
    graded = [p for p in pupils if p.habit not in ("absent", "only a PDF")]
    check_the_blind_gradebook(term, graded)
    with marking_server(out) as address:
        page = marking_page(browser, *address)
        links = mark_by_question(page, {pupil.id: pupil for pupil in graded})
        assert len(set(links.values())) == len(graded) == 130
        page.goto(address[0])
        for link in ("powers", "powers"):
            page.locator("tbody").get_by_role("link", name=link).first.click()
            page.wait_for_load_state("networkidle")
        expect(page.locator("tbody a", has_text="Submission #")).to_have_count(130)
        for pupil in graded:
            check_in_formgrader(page, address[0].rstrip("/") + links[pupil.id], pupil)
        page.close()
    # Names are shown, and ten students have sent better code with the same words.
    rows = term.run(pupils, 1, False)
    totals = {p.id: (3 if p.habit == "wrong" else 5) + mark_of(p) for p in graded}
    assert set(rows) == {pupil.id for pupil in pupils}
    for pupil in pupils:
        row = rows[pupil.id]
        assert (float(row["total"]), row["to_mark"]) == (totals.get(pupil.id, 0), "0")
        assert pupil.given in row["student"] and not row["flags"]
        assert bool(row["late"]) == (pupil.habit == "late")
        if pupil.habit == "absent":
            assert row["status"] == "nothing handed in"
    check_the_upload(term, totals)
    for pupil in graded:
        page = feedback_of(out, rows[pupil.id])
        assert re.findall(r"(?:number|Seen) (\d+)", page) == [pupil.id] * 2


def check_the_blind_gradebook(term, graded):
    expected = [p for p in term.pupils if p.attempts or not term.is_canvas]
    assert len(term.rows) == len(expected)
    for pupil in expected:
        row = term.rows["x" * term.is_canvas + pupil.id]
        assert float(row["total"]) == AUTOMATIC.get(pupil.habit, 5)
        assert row["to_mark"] == ("5" if pupil in graded else "0")
        assert bool(row["late"]) == (pupil.habit == "late")
    assert not (term.out / "upload/feedback.zip").exists()
    marks = term.out / "upload/marks.csv"
    assert (
        not marks.exists() if term.is_canvas else not importers.moodle_marks(marks, 10)
    )


def mark_by_question(page, pupils):
    """With the keys alone. Returns each student's address in Formgrader."""
    links = {}
    for place in range(1, len(pupils) + 1):
        expect(page.locator("#number")).to_have_value(str(place))
        expect(page.locator("#mark")).to_be_editable()
        seen = page.evaluate(
            """() => ({
                text: work.innerText, link: whole.getAttribute("href"),
                maths: work.querySelectorAll("math").length,
                pictures: sheet.querySelectorAll("img[src]").length,
            })"""
        )
        pupil = pupils[re.search(r"number (\d+)", seen["text"])[1]]
        assert seen["maths"] == 1 and pupil.id not in links
        assert seen["pictures"] == (pupil.habit in ("photo", "scan"))
        assert ("is missing" in seen["text"]) == (pupil.habit == "lost picture")
        links[pupil.id] = seen["link"]
        page.keyboard.insert_text(str(mark_of(pupil)))
        page.keyboard.press("Tab")
        page.keyboard.insert_text(f"Seen {pupil.id}")
        page.keyboard.press("Control+Enter")
    expect(page.locator("#notice")).to_contain_text("Every answer is marked")
    return links


def check_in_formgrader(page, address, pupil):
    assert page.goto(address).status == 200
    expect(page.locator("input#why")).to_have_value(f"{mark_of(pupil):g}")
    assert pupil.words in page.inner_text("body")
    if pupil.habit == "scan":
        link = page.get_by_role("link", name="working.pdf").evaluate("e => e.href")
        assert pupil.words in page.request.get(link).text()


def check_the_upload(term, totals):
    upload = term.out / "upload"
    if term.is_canvas:
        marks = importers.canvas_marks(upload / "marks.csv", 5512)
        assert marks == {pupil.id: totals.get(pupil.id, "") for pupil in term.pupils}
        download = lms.canvas_files(term.pupils, 1, False)
        comments = importers.canvas_comments(upload / "feedback.zip", download)
        assert all(name.endswith(".ipynb") for name, _ in comments.values())
        pages = {k: str(json.loads(text)["cells"]) for k, (_, text) in comments.items()}
    else:
        assert importers.moodle_marks(upload / "marks.csv", 10) == totals
        pages = importers.moodle_files(upload / "feedback.zip")
    assert set(pages) == set(totals)
    for number, page in pages.items():
        assert f"Seen {number}" in page and f"{totals[number]:g} of 10" in page
        assert "4321" not in re.sub(r"[\w+/]{60,}", "", page)
    given, filled = map(
        importers.table, (term.root / "roster.csv", upload / "marks.csv")
    )
    column = given[0].index(lms.CANVAS_COLUMN if term.is_canvas else "Grade")
    for before, after in zip(given, filled, strict=True):
        after[column] = before[column]
        assert after == before
