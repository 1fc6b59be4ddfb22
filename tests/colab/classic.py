"""Drives classic Notebook 6, whose widgets are those of ipywidgets 7, in a browser."""

import ast
import pickle
import time

import nbformat
import pytest
from playwright.sync_api import expect

from svmlib import widgets
from tests.course.reader import BrowserReader
from tools.lab import ON_SCREEN, PATIENCE

EXECUTE = """(value) => new Promise((resolve) => Jupyter.notebook.kernel.execute(
    "",
    { shell: { reply: (reply) => resolve(reply.content.user_expressions.value) } },
    { silent: true, user_expressions: { value } },
))"""
SLIDER_VALUE = """(track) =>
    Object.values(track).find((data) => data.uiSlider).uiSlider.value()"""


class Classic:
    """One notebook, in which each test runs cells of its own."""

    def __init__(self, browser, url, token, folder):
        kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
        notebook = nbformat.v4.new_notebook(metadata={"kernelspec": kernel})
        nbformat.write(notebook, folder / "scratch.ipynb")
        self.folder, self.errors = folder, []
        self.page = browser.new_page(viewport={"width": 1280, "height": 900})
        self.page.set_default_timeout(60_000)
        self.page.goto(f"{url}notebooks/scratch.ipynb?token={token}")
        self.page.wait_for_function(
            "window.Jupyter?.notebook?.kernel?.info_reply.status === 'ok'"
            " && Jupyter.notebook.kernel.widget_manager"
        )
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))

    def run(self, source):
        """Run this as the notebook's only cell, and give its output."""
        self.page.evaluate(
            """(source) => {
                const cell = Jupyter.notebook.get_cell(0);
                cell.set_text(source);
                cell.execute();
            }""",
            source,
        )
        prompt = self.page.locator(".input_prompt").first
        expect(prompt).not_to_contain_text("*", timeout=PATIENCE)
        expect(self.page.locator(".output_error, .output_stderr")).to_have_count(0)
        return self.page.locator(".output").first

    def value(self, expression):
        """Evaluated in the kernel, after whatever the page has sent it so far."""
        reply = self.page.evaluate(EXECUTE, f"repr(({expression}))")
        assert reply["status"] == "ok", f"{reply['ename']}: {reply['evalue']}"
        return ast.literal_eval(ast.literal_eval(reply["data"]["text/plain"]))

    def wait_for(self, condition):
        deadline = time.monotonic() + 60
        while not self.value(f"bool({condition})"):
            assert time.monotonic() < deadline, condition
            self.page.wait_for_timeout(50)

    def on_screen(self, at):
        """Where a point of the picture's first panel is on the page."""
        self.page.wait_for_timeout(100)  # for a picture that is on its way
        return self.page.locator(".svm-picture").evaluate(ON_SCREEN, list(at))


class ClassicReader(BrowserReader):
    """Opens an explorer, and works it on the page and on a twin in this process.

    After each move the kernel must hold the twin's values, and the page must show what
    the kernel draws afresh for them. The twin's own picture would not do: which of two
    equal points is the support vector depends on rounding, and so on NumPy's version.
    """

    figure = None

    def __init__(self, notebook, name):
        self.notebook, self.page = notebook, notebook.page
        self.fold_id, self.steps = f"classic-{name}", 0  # to name the screenshots
        self.output = notebook.run(f"shown = widgets.{name}()\nshown")
        self.explorer = getattr(widgets, name)()
        self._await_the_same()

    def catch_up(self, **values):
        """The page has moved these controls by itself."""
        for name, value in values.items():
            self.explorer.controls[name].value = value
        self._await_the_same()

    def _await_the_same(self):
        wanted, deadline = self.explorer._scene.values, time.monotonic() + 60
        while (held := self._fetch("shown._scene.values")) != pytest.approx(wanted):
            assert time.monotonic() < deadline, (held, wanted)
            self.page.wait_for_timeout(50)
        if not self.explorer.canvas.message:
            self.figure = self._fetch("shown._scene.draw()")
        super()._await_the_same()

    def _fetch(self, expression):
        dumps = "__import__('pickle').dumps"
        return pickle.loads(self.notebook.value(f"{dumps}({expression})"))

    def _slide(self, slider, low, high, step, wanted):
        """Drag to about the place, and finish with the arrow keys."""
        handle = slider.locator(".ui-slider-handle")
        handle.hover()
        track = slider.locator(".ui-slider").bounding_box()
        across = track["width"] * (wanted - low) / (high - low)
        self.page.mouse.down()
        self.page.mouse.move(track["x"] + across, track["y"], steps=2)
        self.page.mouse.up()
        now = slider.locator(".ui-slider").evaluate(SLIDER_VALUE)
        for _ in range(round(abs(wanted - now) / step)):
            handle.press("ArrowRight" if wanted > now else "ArrowLeft")
