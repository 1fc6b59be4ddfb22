"""A learner's JupyterLab as `svmlib start` opens it, with no setting of the tests'."""

import re
from contextlib import contextmanager
from io import BytesIO

import nbformat
import numpy as np
import pytest
from nbformat.v4 import new_code_cell, new_notebook
from PIL import Image
from playwright.sync_api import expect

from svmlib.lab.folder import add_missing
from tests.helpers import NOTEBOOKS
from tools.lab import Lab, server

LAPTOP = {"width": 1366, "height": 768}
PICTURES = ".jp-RenderedImage img, .svm-picture[aria-label]"


@contextmanager
def started(browser, scratch, *command):
    with server(scratch, *command or ("svmlib", "start", ".")) as (url, token):
        yield Lab(browser, url, token, scratch / "course")


@pytest.fixture(scope="module")
def learner(browser, tmp_path_factory):
    with started(browser, tmp_path_factory.mktemp("learner")) as lab:
        yield lab


def cell_with(page, code):
    """Scrolls to the cell, since JupyterLab draws only those that are near."""
    place = page.evaluate(
        """async (code) => {
            const { content } = jupyterapp.shell.currentWidget;
            const holds = (cell) => cell.model.sharedModel.source.includes(code);
            const place = content.widgets.findIndex(holds);
            await content.scrollToItem(place, "start");
            return place;
        }""",
        code,
    )
    return page.locator(f".jp-Cell[data-windowed-list-index='{place}']")


def lightness(locator):
    """The background's lightness on screen, and the share of ink that stands out."""
    grey = np.array(Image.open(BytesIO(locator.screenshot())).convert("L"), int)
    ground = np.bincount(grey.ravel()).argmax()
    return ground, np.mean(np.abs(grey - ground) > 180)


def expect_theme(picture, dark):
    for _ in range(300):
        ground, ink = lightness(picture)
        if (ground < 50 if dark else ground > 205) and ink > 0.002:
            return
        picture.page.wait_for_timeout(100)
    raise AssertionError(f"background {ground}, and {ink:.2%} of ink")


def switch_theme(notebook, name):
    notebook.command("apputils:change-theme", theme=f"JupyterLab {name}")
    body = notebook.page.locator("body")
    expect(body).to_have_attribute("data-jp-theme-name", f"JupyterLab {name}")
    expect(notebook.page.locator("#jupyterlab-splash")).to_have_count(0)


def test_the_landing_page_shows_its_question_picture_and_readout_alone(learner):
    notebook = learner.open("00_start_here.ipynb", **LAPTOP)
    page = notebook.page
    question = page.locator("strong", has_text="Which kind is it?")
    expect(page.locator(PICTURES).first).to_be_in_viewport(ratio=1)
    page.get_by_role("textbox").filter(has_text="first_svm").press("Shift+Enter")
    readout = page.locator(".svm-readout")
    expect(readout).to_contain_text("training error: 6.67 %test error: 6.15 %")
    for part in (question, page.locator(".widget-slider").first, readout):
        expect(part).to_be_in_viewport(ratio=1)
    expect(page.locator("em", has_text="Opened alone")).not_to_be_in_viewport()
    notebook.close()


def test_each_chapter_opens_on_its_question_and_its_picture(learner):
    notebook = learner.open(NOTEBOOKS[0].name, **LAPTOP)
    page = notebook.page
    no_kernel = {"shouldStart": False, "canStart": False}
    for path in NOTEBOOKS[1:-1]:
        notebook.command("docmanager:open", path=path.name, kernelPreference=no_kernel)
        title = page.locator("h1", has_text=re.compile(rf"^{int(path.name[:2])}\. "))
        shown = page.locator(".jp-NotebookPanel", has=title)
        expect(title).to_be_in_viewport(ratio=0.99)
        output = shown.locator(".jp-OutputArea-output").first
        # Positions are rounded, so a part that is wholly in view can read 0.997.
        expect(output, path.name).to_be_in_viewport(ratio=0.99)
    notebook.close()


def panels(page):
    expect(page.locator(".jp-Toolbar").get_by_text("Validate")).to_be_visible()
    return {
        "menu": page.get_by_role("menuitem", name="Nbgrader").count(),
        "Create Assignment": page.get_by_title("Create Assignment").count(),
        "news": page.get_by_text("official Jupyter news").count(),
    }


def test_a_learner_gets_validate_and_no_news_or_teachers_panel(learner):
    notebook = learner.open("assignments/1_primal_and_dual.ipynb", **LAPTOP)
    page = notebook.page
    page.locator(".jp-Toolbar").get_by_text("Validate").click()
    expect(page.get_by_role("dialog")).to_contain_text("failed", timeout=300_000)
    assert panels(page) == {"menu": 0, "Create Assignment": 0, "news": 0}
    assert notebook.errors == []
    notebook.close()


def test_a_teacher_who_asks_gets_the_panels(browser, tmp_path):
    with started(browser, tmp_path, "svmlib", "start", ".", "--teacher") as lab:
        notebook = lab.open("00_start_here.ipynb")
        assert panels(notebook.page) == {"menu": 1, "Create Assignment": 1, "news": 0}
        notebook.close()


def test_explorers_and_stills_follow_the_theme(learner):
    notebook = learner.open("01_primal.ipynb", **LAPTOP)
    page = notebook.page

    def picture(code):
        return cell_with(page, code).locator(PICTURES)

    switch_theme(notebook, "Dark")
    expect_theme(picture("plots.lines("), dark=True)  # before any cell has run
    notebook.run_all()
    for name in ("Light", "Dark", "Light"):
        for code in ("widgets.remove_a_point", "widgets.beat_the_margin"):
            expect(picture(code)).to_have_class("svm-picture")
        switch_theme(notebook, name)
        # One explorer is in view as the theme changes, and the other is far away.
        for code in ("widgets.beat_the", "widgets.remove_a_point", "plots.lines("):
            expect_theme(picture(code), dark=name == "Dark")
    assert notebook.errors == []
    notebook.close()


@pytest.mark.parametrize("command", [(), ("jupyterlab",)], ids=["ours", "plain"])
def test_the_course_is_still_there_on_the_second_day(browser, tmp_path, command):
    add_missing(tmp_path / "course")
    widgets = {
        "00_start_here.ipynb": "widgets.first_svm",
        "mine.ipynb": "widgets.Workbench",
    }
    sources = [
        "from svmlib import widgets\nwidgets.Workbench()",
        "from ipywidgets import interact\ninteract(lambda x: x, x=1);",
    ]
    mine = new_notebook(cells=[*map(new_code_cell, sources)])
    mine.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    nbformat.write(mine, tmp_path / "course" / "mine.ipynb")
    with started(browser, tmp_path, *command) as lab:
        for name in widgets:
            notebook = lab.open(name, **LAPTOP)
            if name.startswith("00"):
                editor = cell_with(notebook.page, 'check("0.3"').get_by_role("textbox")
                editor.fill('check("0.3", -2)')
            notebook.run_all()
            cell = cell_with(notebook.page, widgets[name])
            expect(cell.locator(".widget-label:not(:empty)").first).to_be_visible()
            notebook.command("docmanager:save")
            notebook.close()

    with started(browser, tmp_path, *command) as lab:
        for name in reversed(widgets):
            notebook = lab.open(name, **LAPTOP)
            page = notebook.page
            output = cell_with(page, widgets[name]).locator(".jp-OutputArea-output")
            if not name.startswith("00"):
                outputs = page.locator(".jp-OutputArea-output")
                expect(outputs).to_contain_text(["choose Run → Run All Cells"] * 2)
                expect(page.get_by_text("Error displaying widget")).to_have_count(0)
                notebook.close()
        expect(output.locator("img")).to_be_visible()
        answer = cell_with(page, 'check("0.3", -2)')
        expect(answer).to_contain_text("Correct")

        advice = cell_with(page, "## Coming back").locator(".jp-RenderedMarkdown")
        expect(advice).to_contain_text("first choose Run → Run All Cells")
        page.get_by_role("menuitem", name="Run", exact=True).click()
        page.locator(".lm-Menu").get_by_text("Run All Cells", exact=True).click()
        explorer = cell_with(page, "widgets.first_svm").locator(".svm-explorer")
        notebook.drag_slider(explorer.locator(".widget-slider").first, 0)
        expect(explorer).to_contain_text("120 of 120")
        assert notebook.python("check('0.3', -2).passed") == "True"
        notebook.close()
