"""Widgets in a real JupyterLab. `tests/course/` reads the chapters in one."""

import pytest
from playwright.sync_api import expect

from tests.course.reader import KERNEL_ERRORS, WIDGETS


def test_running_a_cell_again_leaks_nothing_and_copies_are_independent(lab):
    make = "widgets.first_svm()"
    notebook = lab.run("from svmlib import widgets", make, make)
    alive = notebook.python(f"len({WIDGETS})")
    notebook.run_all()
    assert notebook.python(f"len({WIDGETS})") == alive
    expect(notebook.page.locator(".svm-picture[aria-label]")).to_have_count(2)
    first, second = notebook.explorers.all()
    untouched = notebook.pixels(second)
    before = notebook.pixels(first)
    notebook.drag_slider(first.locator(".widget-slider").first, 0.93)
    notebook.await_change(first, before)
    assert notebook.pixels(second) == untouched
    assert notebook.errors == []
    notebook.close()


@pytest.mark.parametrize("change", ["ink", "frame"])
def test_a_picture_catches_up_with_what_changed_while_it_was_hidden(lab, change):
    notebook = lab.run("from svmlib import widgets\nshown = widgets.first_svm()\nshown")
    page, explorer = notebook.page, notebook.explorers.first
    expect(explorer.locator(".svm-readout")).to_contain_text("test error")
    before = notebook.pixels(explorer)
    # JupyterLab hides the page as it changes theme, too briefly for a ResizeObserver
    # to report. Nor does one report on skipped content, which holds that moment open.
    unnoticed = page.add_style_tag(
        content=".jp-OutputArea { content-visibility: hidden }"
        ".svm-canvas { display: none }"
    )
    if change == "ink":
        page.add_style_tag(content=".svm-explorer .svm-canvas { color: red }")
    else:
        notebook.python("setattr(shown.controls['C'], 'value', 100)")
    page.wait_for_timeout(1000)  # for the attempt to paint
    unnoticed.evaluate("(style) => style.remove()")
    notebook.await_change(explorer, before)
    notebook.close()


def test_a_number_that_cannot_be_set_by_typing_cannot_be_typed_over(lab):
    notebook = lab.run("from svmlib import widgets\nwidgets.random_features()")
    expect(notebook.page.locator(".svm-readout")).to_contain_text("test error")
    number = notebook.explorers.first.locator(".widget-readout")
    number.click(force=True)
    notebook.page.keyboard.type("00")
    expect(number).to_have_text("8")
    notebook.close()


def test_an_error_in_a_callback_is_shown_as_text_and_the_explorer_lives_on(lab):
    notebook = lab.run(
        "import ipywidgets\nfrom svmlib import plots, widgets\n"
        "def draw(x):\n"
        "    if x == 0: raise RuntimeError('<b>bad</b>')\n"
        "    return plots.curves([0, 1], {'<i>line</i>': [0, x]}, 'x', 'y')\n"
        "widgets.Explorer(draw, x=ipywidgets.IntSlider(1, max=2))"
    )
    explorer = notebook.explorers.first
    expect(explorer.locator(".svm-legend")).to_have_text("<i>line</i>")
    notebook.drag_slider(explorer.locator(".widget-slider"), 0)
    expect(explorer.locator(".svm-message")).to_contain_text("<b>bad</b>")
    assert "RuntimeError" in notebook.python(KERNEL_ERRORS)
    notebook.drag_slider(explorer.locator(".widget-slider"), 1)
    expect(explorer.locator(".svm-message")).to_be_hidden()
    notebook.close()
