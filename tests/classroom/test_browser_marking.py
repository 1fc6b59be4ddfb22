"""A teacher marks a written answer in Formgrader, and grades again."""

from playwright.sync_api import expect

from tests.classroom import cell, grade, hand_in, make_assignment
from tools.class_maker import solved
from tools.lab import server


def test_a_mark_typed_into_formgrader_reaches_the_gradebook(browser, tmp_path):
    assignment, out = make_assignment(tmp_path), tmp_path / "out"
    notebook = solved(assignment)
    cell(notebook, "why").source = "Because <script>document.title = 'run'</script>"
    hand_in(tmp_path / "class", "Zoë", notebook)
    grade(tmp_path / "class", assignment, out)
    with server(tmp_path, "svmlib", "mark", str(out)) as (url, token):
        page = browser.new_page()
        # Formgrader asks a CDN for MathJax.
        page.route(
            lambda address: not address.startswith(url), lambda route: route.abort()
        )
        page.goto(f"{url}?token={token}")
        for link in ("powers", "powers", "Submission #1"):
            with page.expect_navigation():
                page.locator("tbody").get_by_role("link", name=link).click()
        expect(page.locator("body")).to_contain_text("script>document.title")
        expect(page.locator("input#t2")).to_have_value("")
        page.wait_for_load_state("networkidle")
        for box, text in (("input#why", "4"), ("textarea#why-comment", "Nearly")):
            with page.expect_response(
                lambda response: response.request.method == "PUT"
            ):
                page.locator(box).fill(text)
                page.locator(box).blur()
        assert page.title() != "run"
        page.close()
    row = grade(tmp_path / "class", assignment, out, "--timeout", 99)[
        "Zoë"
    ]  # runs it again
    assert (row["total"], row["to_mark"]) == ("9", "0")
    assert "Nearly" in (out / row["feedback"]).read_text("utf-8")
