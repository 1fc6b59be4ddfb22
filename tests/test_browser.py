"""The course in a real JupyterLab, in a real browser."""

import pandas as pd
import pytest
from playwright.sync_api import expect

from svmlib import datasets
from tests.helpers import NOTEBOOKS

WIDGETS = "__import__('ipywidgets').widgets.widget._instances"
KERNEL_ERRORS = f"[e for w in {WIDGETS}.values() for e in getattr(w, 'errors', [])]"


def move_a_control(notebook, explorer):
    before = notebook.pixels(explorer)
    sliders = explorer.locator(".widget-slider:visible")
    if explorer.locator("input[type=text]").count() and not sliders.count():
        explorer.locator("input[type=text]").fill("the treasury of which")
    elif sliders.count():
        now = float(
            sliders.first.locator(".noUi-handle").get_attribute("aria-valuenow")
        )
        top = float(
            sliders.first.locator(".noUi-handle").get_attribute("aria-valuemax")
        )
        notebook.drag_slider(sliders.first, 0.3 if now == top else 0.93)
    else:
        menu = explorer.locator("select").first
        menu.select_option(label=menu.locator("option").first.text_content())
    notebook.await_change(explorer, before)


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_every_explorer_responds_and_nothing_goes_wrong(lab, path):
    notebook = lab.open(path.name)
    page = notebook.page
    expect(page.locator(".jp-OutputArea", has_text="Error displaying")).to_have_count(0)
    notebook.run_all()
    wanted = path.read_text("utf-8").count("<Explorer:")
    assert wanted > 0
    expect(page.locator(".svm-picture[aria-label]")).to_have_count(wanted)
    for explorer in notebook.explorers.all():
        move_a_control(notebook, explorer)
    assert notebook.python(KERNEL_ERRORS) == "[]"
    expect(
        page.locator("[data-mime-type='application/vnd.jupyter.stderr']")
    ).to_have_count(0)
    expect(page.locator("mjx-merror")).to_have_count(0)
    assert notebook.errors == []
    notebook.close()


def test_the_C_and_gamma_sliders_each_change_the_boundary(lab):
    notebook = lab.open("00_start_here.ipynb")
    notebook.run_all()
    explorer = notebook.explorers.first
    expect(explorer.locator(".svm-readout")).to_contain_text("29 of 120")
    for label, to, count in (("C", 0, "120 of 120"), ("γ", 1, "120 of 120")):
        before = notebook.pixels(explorer)
        notebook.drag_slider(explorer.locator(".widget-slider", has_text=label), to)
        notebook.await_change(explorer, before)
        expect(explorer.locator(".svm-readout")).to_contain_text(count)
    notebook.close()


def test_the_readers_own_explorer_redraws_in_place(lab):
    notebook = lab.open("04_soft_margin.ipynb")
    notebook.run_all()
    own = notebook.page.locator(".widget-interact")
    before = own.locator("img").get_attribute("src")
    notebook.drag_slider(own.locator(".widget-slider"), 0.9)
    expect(own.locator("img")).not_to_have_attribute("src", before)
    expect(own.locator("img")).to_have_count(1)
    notebook.close()


def test_running_a_cell_again_leaks_nothing_and_copies_are_independent(lab):
    make = "widgets.first_svm()"
    notebook = lab.run("from svmlib import widgets", make, make)
    alive = notebook.python(f"len({WIDGETS})")
    notebook.run_all()
    assert notebook.python(f"len({WIDGETS})") == alive
    expect(notebook.page.locator(".svm-picture[aria-label]")).to_have_count(2)
    first, second = notebook.explorers.all()
    untouched = notebook.pixels(second)
    move_a_control(notebook, first)
    assert notebook.pixels(second) == untouched
    assert notebook.errors == []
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


def test_a_file_is_uploaded_fitted_and_predicted_and_its_names_stay_text(lab, tmp_path):
    X, y = datasets.moons(60)
    columns = {"$a$ or $b$": X[:, 0], "<img src=x>": X[:, 1], "<i>y</i>": y}
    pd.DataFrame(columns).to_csv(tmp_path / "mine.csv", index=False)
    notebook = lab.run(
        "from svmlib import widgets\nbench = widgets.Workbench()\nbench", "bench.report"
    )
    page, bench = notebook.page, notebook.page.locator(".svm-workbench")

    def upload(place):
        with page.expect_file_chooser() as chooser:
            bench.get_by_role("button", name="Upload").nth(place).click()
        chooser.value.set_files(tmp_path / "mine.csv")

    upload(0)
    expect(bench).to_contain_text("60 rows and 3 columns")
    bench.get_by_role("button", name="Fit").click()
    expect(bench).to_contain_text("Predicting <i>y</i>: accuracy")
    upload(1)
    expect(bench).to_contain_text("Saved 60 predictions as predictions.csv")
    bench.get_by_label("new rows").fill("predictions.csv")
    bench.get_by_label("new rows").press("Enter")
    expect(bench).to_contain_text("as predictions-2.csv")
    notebook.command("notebook:move-cursor-down")
    notebook.command("notebook:run-cell")
    expect(page.get_by_role("cell", name="$a$ or $b$")).to_have_count(2)
    expect(page.locator("mjx-container, img[src=x]")).to_have_count(0)
    assert notebook.python(KERNEL_ERRORS) == "[]" and notebook.errors == []
    notebook.close()
