"""The course on Colab's versions of its packages. Colab itself is not run.

It is one file so that one process installs, and one kernel runs all the chapters.
"""

import json
from importlib.metadata import version

import nbformat
import numpy as np
import pandas as pd
import pytest
from jupyter_client import KernelManager
from jupyter_client.kernelspec import KernelSpecManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError
from playwright.sync_api import expect

from svmlib import SVC, datasets, widgets
from svmlib.lab.saving import WIDGET_VIEW
from tests.colab import environment
from tests.colab.classic import Classic, ClassicReader
from tests.helpers import NOTEBOOKS, ROOT
from tests.scenes.tour import another_value
from tools.lab import jupyter

pytestmark = pytest.mark.slow

ASSIGNMENTS = sorted(ROOT.glob("notebooks/assignments/*.ipynb"))
EXPLORERS = sorted(
    {name for name in widgets.__all__ if name.islower()} - {"playground"}
)
WIDGETS = "__import__('ipywidgets').Widget.widgets.values()"
TROUBLE = f"[repr(e) for w in {WIDGETS} for e in getattr(w, 'errors', [])]"
MESSAGES = f"[w.message for w in {WIDGETS} if getattr(w, 'message', '')]"
PIXELS = "(canvas) => canvas.toDataURL()"
AFRESH = "__import__('ipywidgets').Widget.close_all()\n%reset -f"


def over(paths):
    return pytest.mark.parametrize("path", paths, ids=lambda path: path.stem)


def cells(*sources):
    return [nbformat.v4.new_code_cell(source) for source in sources]


@pytest.fixture(scope="module")
def python(tmp_path_factory):
    python = environment.colabs_python()
    environment.install_as_documented(python, tmp_path_factory.mktemp("wheel"))
    return python


@pytest.fixture(scope="module")
def run(python, tmp_path_factory):
    """Runs cells with no names left from before, and fails on any sign of trouble."""
    folder = tmp_path_factory.mktemp("content")
    command = [str(python), "-m", "ipykernel_launcher", "-f", "{connection_file}"]
    (folder / "colab").mkdir()
    (folder / "colab/kernel.json").write_text(json.dumps({"argv": command}), "utf-8")
    specs = KernelSpecManager(kernel_dirs=[str(folder)])
    manager = KernelManager(kernel_name="colab", kernel_spec_manager=specs)
    manager.client_class = "jupyter_client.asynchronous.AsyncKernelClient"
    manager.start_kernel(cwd=folder, env=environment.variables(python, folder))

    def run(given):
        check = f"trouble = {TROUBLE} + {MESSAGES}\nassert not trouble, trouble"
        notebook = nbformat.v4.new_notebook(cells=cells(AFRESH) + given + cells(check))
        client = NotebookClient(notebook, manager, timeout=600)
        try:
            client.execute()
        finally:
            client.kc.stop_channels()
        ran = notebook.cells[1:-1]
        caught = [state.get("outputs", []) for state in client.widget_state.values()]
        for outputs in [cell.get("outputs", []) for cell in ran] + caught:
            for output in outputs:
                assert output["output_type"] != "error", output
                assert output.get("name") != "stderr", output
        return ran

    yield run
    manager.shutdown_kernel(now=True)


def test_it_has_colabs_versions_and_the_wheel_and_no_more(run):
    listing = (
        "import importlib.metadata, svmlib\nprint(svmlib.__file__)\n"
        "for d in importlib.metadata.distributions(): print(f'{d.name}=={d.version}')"
    )
    [cell] = run(cells(listing))
    place, *found = "".join(output.text for output in cell.outputs).splitlines()
    found = {line.lower() for line in found}
    lines = environment.REQUIREMENTS.read_text("utf-8").splitlines()
    assert {line for line in lines if not line.startswith("#")} <= found
    assert "site-packages" in place and f"svmlib=={version('svmlib')}" in found
    names = {line.partition("==")[0] for line in found}
    assert not names & {"nbgrader", "jupyterlab", "latex2mathml"}


@over(NOTEBOOKS)
def test_a_chapter_runs_and_shows_each_explorer_once_live_and_still(run, path):
    stored = nbformat.read(path, 4).cells
    expected = [str(cell.get("outputs")).count("<Explorer:") for cell in stored]
    assert any(expected)
    for cell, count in zip(run(stored), expected, strict=True):
        shown = [o.data for o in cell.get("outputs", []) if "<Explorer:" in str(o)]
        assert len(shown) == count, cell.source
        assert all({WIDGET_VIEW, "image/png"} <= set(data) for data in shown)


@over(ASSIGNMENTS)
def test_an_assignment_runs_as_far_as_its_first_answer(run, path):
    code = [cell for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"]
    is_answer = [cell.metadata.get("nbgrader", {}).get("solution") for cell in code]
    set_up = run(code[: is_answer.index(True)])
    assert any("svmlib" in cell.source for cell in set_up)


@pytest.mark.parametrize(
    ("source", "complaint"),
    [
        ("widgets.Explorer(lambda: 1 / 0)", "ZeroDivisionError"),
        ("widgets.first_svm().canvas.message = 'No picture'", "No picture"),
        (
            "bench = widgets.Workbench()\nwith bench._guard(bench._status): 1 / 0",
            "ZeroDivisionError",
        ),
        ("ipywidgets.interact(lambda x: 1 / x, x=0)", "ZeroDivisionError"),
    ],
)
def test_trouble_in_a_callback_fails_these_tests(run, source, complaint):
    with pytest.raises((CellExecutionError, AssertionError), match=complaint):
        run(cells("import ipywidgets\nfrom svmlib import widgets", source))


def test_an_explorer_asks_for_colabs_custom_widget_manager_and_the_form_does_not(run):
    """Colab reads that from an output's metadata, and adds it only to a `display`."""
    imitation = """
import sys
from unittest import mock
from svmlib import widgets
colab = sys.modules["google.colab.output"] = mock.Mock()
colab._widgets._installed_url = "the manager"
"""
    after = (
        "del sys.modules['google.colab.output']\n"
        "colab.enable_custom_widget_manager.assert_called_once()"
    )
    ran = run(cells(imitation, "widgets.first_svm()", "widgets.Workbench()", after))
    [explorer], [form] = ran[1].outputs, ran[2].outputs
    asked = {"colab": {"custom_widget_manager": {"url": "the manager"}}}
    assert explorer.metadata[WIDGET_VIEW] == asked
    # That manager's upload button speaks as in ipywidgets 8, which 7 would not hear.
    assert form.output_type == "execute_result" and not form.metadata
    assert WIDGET_VIEW in form.data


@pytest.fixture(scope="module")
def opened(python, browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("classic")
    variables = environment.variables(python, folder)
    program = [str(python), "-m", "notebook"]
    with jupyter(program, folder, variables, folder / "server.log") as (url, token):
        notebook = Classic(browser, url, token, folder)
        notebook.run("import ipywidgets\nfrom svmlib import _speed, widgets")
        # Or it might change to the compiled loops between two drawings of one picture.
        notebook.run("_speed.compile_now()")
        assert notebook.value("ipywidgets.__version__").startswith("7.")
        yield notebook
        notebook.page.close()


@pytest.fixture
def classic(opened):
    yield opened
    errors, opened.errors = opened.errors + opened.value(TROUBLE), []
    complaints = opened.page.locator(".output_error, .output_stderr").all_inner_texts()
    opened.run("ipywidgets.Widget.close_all()")
    assert errors + complaints == []


@pytest.mark.parametrize("name", EXPLORERS)
def test_a_control_of_an_explorer_brings_the_right_picture(classic, name):
    reader = ClassicReader(classic, name)
    expect(reader.output.locator(".svm-explorer")).to_have_count(1)
    expect(reader.output.locator("img")).to_have_count(0)
    canvas = reader.output.locator(".svm-picture")
    before = canvas.evaluate(PIXELS)
    for key, control in reader.explorer._scene.controls.items():
        if (value := another_value(control)) != control.value:
            reader.set(**{key: value})
            break
    assert canvas.evaluate(PIXELS) != before


def test_a_click_on_a_picture_moves_its_sliders(classic):
    reader = ClassicReader(classic, "pick_a_cell")
    numbers = reader.output.locator(".widget-readout")
    before = numbers.all_inner_texts()
    reader.click(4, -4)
    after = [control.label for control in reader.explorer.controls.values()]
    expect(numbers).to_have_text(after)
    assert after != before


@pytest.mark.parametrize(
    ("name", "key"), [("step_through_smo", "step"), ("climb_the_dual", "frame")]
)
def test_a_stepper_plays_pauses_steps_and_stops(classic, name, key):
    reader, stepper = ClassicReader(classic, name), f"shown.controls[{key!r}]"
    play, pause, stop = reader.output.locator(".widget-play button:visible").all()
    start = classic.value(f"{stepper}.value")
    play.click()
    classic.wait_for(f"{stepper}.value >= {start + 2}")
    pause.click()
    classic.wait_for(f"not {stepper}.play._playing")
    classic.wait_for(f"{stepper}.value == {stepper}.play.value")
    reached = classic.value(f"{stepper}.value")
    reader.catch_up(**{key: reached})
    reader.output.get_by_title("One step back").click()
    reader.catch_up(**{key: reached - 1})
    stop.click()
    reader.catch_up(**{key: 0})


def test_the_playground_under_a_mouse_and_keys(classic):
    output, page = classic.run("play = widgets.playground()\nplay"), classic.page
    output.get_by_label("data", exact=True).select_option(label="blobs")
    output.get_by_label("kernel", exact=True).select_option(label="linear")
    output.get_by_label("hard margin").check()
    readout = output.locator(".svm-readout")

    def shows_the_margin():
        X, y = classic.value("play.X.tolist(), play.y.tolist()")
        width = 2 / np.linalg.norm(SVC(kernel="linear", C=np.inf).fit(X, y).coef_)
        expect(readout).to_contain_text(f"margin width: {width:.3g}")
        return width

    classic.wait_for("play.model.C > 1e9")
    before, row = shows_the_margin(), classic.value("int(play.model.support_[0])")
    start = np.array(classic.value(f"play.X[{row}].tolist()"))
    end = (start + [0.3, 0.2]).tolist()
    page.mouse.move(*classic.on_screen(start.tolist()))
    expect(output.locator(".svm-tip")).to_contain_text("y·f(x)")
    page.mouse.down()
    page.mouse.move(*classic.on_screen(end), steps=8)
    page.mouse.up()
    classic.wait_for(f"abs(play.X[{row}] - {end}).max() < 0.03")
    assert shows_the_margin() != pytest.approx(before, abs=0.01)

    output.get_by_label("hard margin").uncheck()
    output.get_by_label("data", exact=True).select_option(label="moons")
    expect(output.locator(".svm-legend")).to_contain_text("slack")
    classic.wait_for("len(play.X) == 60")
    for x in (1.5, 1.75, 2):
        page.mouse.click(*classic.on_screen([x, 1.4]))
    classic.wait_for("len(play.X) == 63 and abs(play.X[-1] - [2, 1.4]).max() < 0.03")
    page.mouse.click(*classic.on_screen([2, 1.4]), button="right")
    classic.wait_for("len(play.X) == 62")
    for key in ("3", "ArrowUp", "Enter", "n", "Delete", "z"):
        page.keyboard.press(key)
    classic.wait_for("play.y[-1] == 3 and len(play.X) == 63")
    expect(page.locator(".cell")).to_have_class(["cell code_cell rendered selected"])


def test_the_playgrounds_menus_files_and_code(classic):
    output = classic.run("play = widgets.playground()\nplay")

    def press(name):
        output.get_by_role("button", name=name, exact=True).click()

    press("Save")
    expect(output).to_contain_text("Saved points.csv")
    assert len((classic.folder / "points.csv").read_text("utf-8").splitlines()) == 61
    press("Export figure")
    expect(output).to_contain_text("Saved points.png")
    assert (classic.folder / "points.png").read_bytes().startswith(b"\x89PNG")
    output.get_by_label("code", exact=True).check()
    output.get_by_label("data", exact=True).select_option(label="sine")
    expect(output.locator(".svm-code")).to_contain_text("model = SVR(")
    expect(output.get_by_label("model", exact=True)).to_have_value("SVR")
    press("Load")
    expect(output).to_contain_text("Loaded 60 points")
    expect(output.locator(".svm-code")).to_contain_text("model = SVC(")
    expect(output.get_by_label("model", exact=True)).to_have_value("SVC")
    expect(output.locator(".svm-readout")).not_to_contain_text("…")
    press("Undo")
    expect(output.locator(".svm-code")).to_contain_text("model = SVR(")


def test_the_form_takes_uploads_fits_and_predicts(classic, tmp_path):
    output = classic.run("bench = widgets.Workbench()\nbench")
    X, y = datasets.moons(60)
    table = pd.DataFrame({"a": X[:, 0], "b": X[:, 1], "moon": y})

    def upload(place, rows):
        rows.to_csv(tmp_path / "mine.csv", index=False)
        with classic.page.expect_file_chooser() as chooser:
            output.get_by_title("For files under 10 MB").nth(place).click()
        chooser.value.set_files(tmp_path / "mine.csv")

    upload(0, table.head(30))
    expect(output).to_contain_text("30 rows and 3 columns")
    upload(0, table)  # the same name again
    expect(output).to_contain_text("60 rows and 3 columns")
    output.get_by_role("button", name="Fit").click()
    expect(output).to_contain_text("Predicting moon: accuracy")
    upload(1, table[["a", "b"]])
    expect(output).to_contain_text("Saved 60 predictions as predictions.csv")
    saved = pd.read_csv(classic.folder / "predictions.csv")
    assert (saved.filter(like="moon").iloc[:, 0] == y).mean() > 0.8
    output.get_by_label("new rows").fill("predictions.csv")
    output.get_by_label("new rows").press("Enter")
    expect(output).to_contain_text("as predictions-2.csv")
    table.to_excel(classic.folder / "mine.xlsx", index=False)
    output.get_by_label("new rows").fill("mine.xlsx")
    output.get_by_label("new rows").press("Enter")
    expect(output).to_contain_text("as predictions.xlsx")
