"""In a browser: a student fills in a sheet, and a teacher marks, both ways."""

import re
from contextlib import contextmanager

import nbformat
import pytest
from playwright.sync_api import expect

from svmlib.classroom.assignment import Assignment
from tests.classroom import cell, feedback_of, grade, hand_in, make_assignment, run
from tools.class_maker import solved
from tools.lab import Lab, server
from tools.lms_maker import photo

SCRIPT = (
    "<script>document.title = 'run'</script><img src=x onerror=document.title='run'>"
)


@contextmanager
def marking_server(out, *options):
    with server(out.parent, "svmlib", "mark", str(out), *options) as address:
        yield address


def marking_page(browser, url, token, path="marking"):
    """With no network: Formgrader asks a CDN for MathJax."""
    page = browser.new_page()
    page.route(re.compile(f"^(?!{re.escape(url)})"), lambda route: route.abort())
    page.goto(f"{url}{path}?token={token}")
    return page


def test_a_mark_typed_into_formgrader_reaches_the_gradebook(browser, tmp_path):
    assignment, out = make_assignment(tmp_path), tmp_path / "marks %20 [1]"
    notebook = solved(assignment)
    cell(notebook, "why").source = f"Because $w = 0$, for \\$5 or \\$6 {SCRIPT}"
    hand_in(tmp_path / "class", "Zoë", notebook)
    grade(tmp_path / "class", assignment, out)
    with marking_server(out) as (url, token):
        page = marking_page(browser, url, token, "")
        with page.expect_navigation():
            page.locator("tbody").get_by_role("link", name="Submission #1").click()
        expect(page.locator("body")).to_contain_text("$5 or $6 <script>document.title")
        expect(page.locator(".nbgrader_cell math")).to_have_text("w=0")
        expect(page.locator("input#t2")).to_have_value("")
        page.wait_for_load_state("networkidle")
        for box, text in (("input#why", "4"), ("textarea#why-comment", "Nearly")):
            with page.expect_response(
                lambda response: response.request.method == "PUT"
            ):
                page.locator(box).fill(text)
                page.locator(box).blur()
        assert page.title() != "run"
        page.goto(f"{url}marking")
        expect(page.locator("#mark")).to_have_value("4")
        expect(page.locator("#comment")).to_have_value("Nearly")
        page.close()
    row = grade(tmp_path / "class", assignment, out, "--timeout", 99)["Zoë"]
    assert (row["total"], row["to_mark"]) == ("9", "0")
    assert "Nearly" in feedback_of(out, row)


def test_run_all_shows_a_whole_sheet_and_goes_past_a_failed_check(browser, tmp_path):
    out = tmp_path / "course"
    assert (
        run("sheet", "--seed", 5, "--chapters", "1-8", "--marks", 25, "--out", out) == 0
    )
    sheet = nbformat.read(out / "course.ipynb", 4)
    cell(sheet, "student").source = 'STUDENT_ID = "u1"'
    cell(sheet, "answers_1").source += '\nanswer_1a = "?"'
    nbformat.write(sheet, out / "course.ipynb")
    last = sheet.cells[-1].id.removeprefix("q")
    with server(tmp_path, "svmlib.lab") as address:
        notebook = Lab(browser, *address, out).open("course.ipynb", height=9000)
        notebook.command("notebook:run-all-cells")
        outputs = notebook.page.locator(".jp-OutputArea-output")
        expect(outputs.filter(has_text=f"{last} has no answer yet")).to_have_count(1)
        (failure,) = outputs.filter(has_text="Check failed").all_inner_texts()
        assert failure.startswith("Check failed: Your answer to 1a cannot be read.")
        assert not notebook.page.locator(".jp-OutputArea").get_by_text("Error").count()
        notebook.close()


@pytest.mark.usefixtures("quickly")
def test_marking_by_question(browser, tmp_path):
    path, source, out = (
        make_assignment(tmp_path).path,
        tmp_path / "class",
        tmp_path / "out",
    )
    rubric = "A secret proof.\\n\\n**Rubric.** The bound 5."
    path.write_text(path.read_text("utf-8").replace("A secret proof.", rubric), "utf-8")
    assignment = Assignment(path)
    notebook = solved(assignment)
    for name in "abc":
        cell(notebook, "why").source = f"From {name}. {SCRIPT} ![](page.jpg)"
        hand_in(source / name, "powers", notebook)
        (source / name / "page.jpg").write_bytes(photo(size=(3024, 4032), text=name))
    grade(source, assignment, out)
    with marking_server(out, "--by-question") as (url, token):
        stranger = browser.new_page()
        for place in ("marking", "marking/class", "marking/answer", "marking/file"):
            assert stranger.request.get(url + place, max_redirects=0).status == 302
        page = marking_page(browser, url, token, "")
        mark, work, keys = page.locator("#mark"), page.locator("#work"), page.keyboard

        def whose(place):
            expect(page.locator("#number")).to_have_value(str(place))
            expect(mark).to_be_editable()
            return work.inner_text()[5]

        first = whose(1)
        expect(page.locator("#rubric")).to_have_text("Rubric. The bound 5.")
        expect(page.locator("#model")).to_have_text("A secret proof.")
        expect(page.locator("#name")).to_be_hidden()
        picture = work.locator("img[src]")
        assert picture.evaluate("e => e.naturalWidth") == 1200
        assert picture.bounding_box()["width"] <= work.bounding_box()["width"]
        keys.type("2/3\n", delay=100)
        expect(page.locator("#saved")).to_have_text(
            "Not saved. Give a mark from 0 to 5."
        )
        assert whose(1) == first
        page.reload()
        expect(page.locator("nav")).to_contain_text("3 to mark")
        assert whose(1) == first and mark.input_value() == ""
        mark.fill("3,5")
        page.locator("#comment").fill("Mind $b$.\nAnd <b> too.")
        expect(page.locator("#preview math")).to_have_text("b")
        keys.press("Control+Enter")
        second = whose(2)
        keys.type("2a")  # the mark, and the first of the comments
        expect(page.locator("#saved")).to_have_text("Saved ✓")
        page.reload()
        expect(page.locator("#comment")).to_have_value("Mind $b$.")
        assert whose(2) == second

        cell(notebook, "why").source = f"From {second}, again."
        hand_in(source / second, "powers", notebook)
        grade(source, assignment, out)
        mark.fill("1")
        expect(page.locator("#saved")).to_contain_text("just been resubmitted")
        page.on("dialog", lambda dialog: dialog.accept())
        page.reload()
        expect(page.locator("#notice")).to_contain_text("changed since it was marked")
        assert whose(2) == second
        keys.press("Enter")
        third = whose(3)
        keys.press("ArrowUp")
        assert whose(2) == second and page.title() == "Marking powers"
        page.locator("#automatic").select_option("t2")
        expect(work).to_contain_text("def power_2")
        assert whose(1) and mark.get_attribute("placeholder") == "2"
        keys.type("1")
        expect(page.locator("#saved")).to_have_text("Saved ✓")
        page.close()
    rows = grade(source, assignment, out)
    totals = [(rows[k]["total"], rows[k]["to_mark"]) for k in (first, second, third)]
    assert totals == [("7.5", "0"), ("7", "0"), ("5", "5")]
    page = feedback_of(out, rows[first])
    assert "<mi>b</mi></mrow></math>.<br>And &lt;b&gt; too." in page
