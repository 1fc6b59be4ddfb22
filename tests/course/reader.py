"""A reader who does what a "Predict first" and its "What you saw" say to do."""

import os
import re
import time
from pathlib import Path

import ipywidgets as ipw
import numpy as np
from playwright.sync_api import expect

from svmlib import widgets
from svmlib.plots.marks import Dots, Line, Text
from tests.course.cover import cells_of, path_of, results_of
from tests.geometry import NUMBER, last_place

FOLD = "<details>\n<summary><b>What you saw</b></summary>\n\n"
NOT_QUOTED = r"[Cc]hapters? \d+|^\d\. |[_^]\d|\\t?frac\d\d"
WIDGETS = "__import__('ipywidgets').widgets.widget._instances"
KERNEL_ERRORS = f"[e for w in {WIDGETS}.values() for e in getattr(w, 'errors', [])]"
ON_CANVAS = """(canvas) => canvas.boxes.flatMap((box) => box.panel.marks)
    .filter((mark) => ["Line", "Dots"].includes(mark.kind))
    .map(({ points: { buffer, byteOffset: from, byteLength } }) =>
        new Float64Array(buffer.slice(from, from + byteLength))
            .filter(Number.isFinite).reduce((sum, v) => sum + Math.abs(v), 0))"""


def numbers_in(text):
    text = re.sub(NOT_QUOTED, " ", text, flags=re.M).replace("−", "-")
    text = re.sub(r"(?:([\d.]+) \\times )?10\^\{(-?\d+)\}", _as_exponent, text)
    return [
        digits.replace(",", "") for digits in NUMBER.findall(text.replace("{,}", ""))
    ]


def _as_exponent(match):
    return f"{match[1] or 1}e{match[2]}"


class Reader:
    """Works the last explorer above the fold, or reads the last cell's output.

    `finish` fails if the prose holds a number that no step has accounted for.
    """

    def __init__(self, fold_id):
        path = path_of(fold_id)
        cells = cells_of(path)
        self.place = [cell.id for cell in cells].index(fold_id)
        above = cells[: self.place][::-1]
        ask = next(cell for cell in above if "**Predict" in cell.source).source
        self.prose = ask[ask.index("**Predict") :] + "\n" + cells[self.place].source
        self.fold_id, self.unread = fold_id, _one_line(self.prose)
        code = next(cell for cell in above if cell.cell_type == "code")
        self.code_place, self.ran = cells.index(code), results_of(path)[code.id]
        self.explorer = None
        if isinstance(self.ran.shown, widgets.Explorer):  # one that nobody has moved
            self.explorer = eval(code.source.splitlines()[-1], self.ran.names)

    @property
    def figure(self):
        return self.explorer.figure

    def set(self, **values):
        """Move controls, by name. A slider stops at its nearest step."""
        for name, value in values.items():
            control = self.explorer.controls[name]
            assert control.layout.display != "none", f"{name} is hidden"
            self._move(control, _reachable(getattr(control, "slider", control), value))
            assert not self.explorer.errors, self.explorer.errors
        return self

    def click(self, x, y):
        """Click the first panel, in its own coordinates."""
        event = {"type": "down", "x": x, "y": y}
        self.explorer.canvas._handle_custom_msg([event], [])

    def number(self, name):
        """The first number in a readout."""
        return float(numbers_in(self.figure.readout[name])[0])

    def says(self, phrase):
        """The prose has these words. The test goes on to check that they are true."""
        assert not numbers_in(phrase), "use `quotes` or `states` for a number"
        self._cross_off(phrase)

    def quotes(self, phrase, *where):
        """The prose has these words, and each number in them is now on screen.

        `where` names, for each number in turn, its readout or its control; "note" for
        the note or message; "picture" for a title or a text; or "output".
        """
        self._cross_off(phrase)
        for digits, place in zip(numbers_in(phrase), where, strict=True):
            shown = self._text_at(place)
            seen = np.array(numbers_in(shown), dtype=float)
            assert (abs(seen - float(digits)) <= last_place(digits) / 2).any(), (
                f"the prose says {digits}, but {place!r} shows {shown!r}"
            )

    def states(self, phrase, *values):
        """The prose has these words, whose numbers are worked out and not read off."""
        self._cross_off(phrase)
        for digits, value in zip(numbers_in(phrase), values, strict=True):
            assert abs(float(digits) - value) <= last_place(digits) / 2, (phrase, value)

    def finish(self):
        assert not numbers_in(self.unread), f"numbers are unchecked in: {self.unread}"

    def _cross_off(self, phrase):
        assert phrase in _one_line(self.prose), f"the prose does not say {phrase!r}"
        self.unread = self.unread.replace(phrase, "…")

    def _move(self, control, value):
        control.value = value

    def _text_at(self, place):
        if place == "output":
            return self.ran.printed + repr(self.ran.shown)
        if place == "note":
            return self.explorer.canvas.message or self.figure.note
        if place == "picture":
            marks = [mark for panel in self.figure.panels for mark in panel.marks]
            texts = [mark.text for mark in marks if isinstance(mark, Text)]
            return " ; ".join([panel.title for panel in self.figure.panels] + texts)
        if place in self.figure.readout:
            assert not self.explorer.canvas.message, "a message hides the readout"
            return self.figure.readout[place]
        return self._control_text(self.explorer.controls[place])

    def _control_text(self, control):
        if isinstance(control, ipw.FloatLogSlider):
            return f"{control.value:.3g}"
        return str(getattr(control, "label", control.value))


class BrowserReader(Reader):
    """Does the same with a mouse and keys, and requires the page to show the same.

    With SVMLIB_SCREENSHOTS set to a folder, it saves the picture after each step.
    """

    def __init__(self, fold_id, notebook):
        super().__init__(fold_id)
        self.notebook, self.page, self.steps = notebook, notebook.page, 0
        cells = self.page.locator(".jp-Notebook .jp-Cell")
        self.output = cells.nth(self.code_place).locator(".jp-OutputArea")
        self.output.scroll_into_view_if_needed()
        self._await_the_same()
        self.fold = cells.nth(self.place).locator(".jp-RenderedMarkdown details")
        expect(self.fold.locator("p").first).to_be_hidden()

    def click(self, x, y):
        super().click(x, y)
        canvas = self.output.locator(".svm-picture")
        script = "(c, [x, y]) => ({ x: c.boxes[0].toX(x), y: c.boxes[0].toY(y) })"
        canvas.click(position=canvas.evaluate(script, [x, y]))
        self._await_the_same()

    def finish(self):
        super().finish()
        self.fold.locator("summary").click()
        expect(self.fold.locator("p").first).to_be_visible()
        assert "$" not in self.fold.inner_text()
        assert_nothing_went_wrong(self.notebook)

    def _move(self, control, value):
        super()._move(control, value)
        control = getattr(control, "slider", control)
        if isinstance(control, ipw.Checkbox):
            self._find(control).locator("input").set_checked(value)
        elif isinstance(control, ipw.Dropdown):
            self._find(control).locator("select").select_option(label=control.label)
        elif isinstance(control, ipw.Text):
            self._find(control).locator("input").fill(value)
        else:
            self._slide(self._find(control), *_position(control))
        self._await_the_same()

    def _find(self, control):
        name = self.page.get_by_text(control.description, exact=True)
        labelled = self.page.locator("label").and_(name)
        has = name if isinstance(control, ipw.Checkbox) else labelled
        return self.output.locator(".widget-inline-hbox:visible", has=has)

    def _slide(self, slider, low, high, step, wanted):
        """Drag to about the place, and finish with the arrow keys."""
        self.notebook.drag_slider(slider, (wanted - low) / (high - low))
        track = slider.locator(".noUi-target")
        now = float(track.evaluate("(track) => track.noUiSlider.get(true)"))
        for _ in range(round(abs(wanted - now) / step)):
            key = "ArrowRight" if wanted > now else "ArrowLeft"
            slider.locator(".noUi-handle").press(key)

    def _text_at(self, place):
        if place == "output":
            return self.output.inner_text()
        return super()._text_at(place)

    def _control_text(self, control):
        if isinstance(control, ipw.Dropdown | ipw.Text):
            return super()._control_text(control)
        slider = self._find(getattr(control, "slider", control))
        return slider.locator(".widget-readout").inner_text()

    def _await_the_same(self):
        if self.explorer is None:
            return
        figure, message = self.figure, self.explorer.canvas.message
        expect(self.output.locator(".svm-message")).to_have_text(message)
        if not message:
            readout = [f"{name}: {text}" for name, text in figure.readout.items()]
            expect(self.output.locator(".svm-readout > span")).to_have_text(readout)
            expect(self.output.locator(".svm-note")).to_have_text(figure.note)
            self._await_the_marks()
        if folder := os.environ.get("SVMLIB_SCREENSHOTS"):
            self.output.screenshot(
                path=Path(folder, f"{self.fold_id}-{self.steps}.png")
            )
        self.steps += 1

    def _await_the_marks(self):
        wanted = [
            np.abs(np.ma.masked_invalid(np.asarray(mark.points, float))).filled(0).sum()
            for panel in self.figure.panels
            for mark in panel.marks
            if isinstance(mark, Line | Dots)
        ]
        canvas, deadline = self.output.locator(".svm-picture"), time.monotonic() + 60
        while True:
            painted = canvas.evaluate(ON_CANVAS)
            if len(painted) == len(wanted) and np.allclose(painted, wanted, rtol=1e-4):
                return
            assert time.monotonic() < deadline, "the page shows another picture"
            self.page.wait_for_timeout(50)


def assert_nothing_went_wrong(notebook):
    """Not in the kernel, in a cell's output, in a formula or in the page's scripts."""
    assert notebook.python(KERNEL_ERRORS) == "[]"
    stderr = "[data-mime-type='application/vnd.jupyter.stderr']"
    expect(notebook.page.locator(f"{stderr}, mjx-merror")).to_have_count(0)
    assert notebook.errors == []


def _one_line(prose):
    return " ".join(re.sub(r"^\d\. ", "", prose, flags=re.M).split())


def _position(slider):
    """The track's ends, its step, and the handle's place on it."""
    if isinstance(slider, ipw.SelectionSlider):
        return 0, len(slider.options) - 1, 1, slider.index
    is_log = isinstance(slider, ipw.FloatLogSlider)
    place = np.log10(slider.value) if is_log else slider.value
    return slider.min, slider.max, slider.step, place


def _reachable(control, value):
    if not hasattr(control, "step"):
        return value
    is_log = isinstance(control, ipw.FloatLogSlider)
    steps = round(((np.log10(value) if is_log else value) - control.min) / control.step)
    place = round(control.min + steps * control.step, 10)
    assert control.min <= place <= control.max, f"the slider does not reach {value}"
    return 10**place if is_log else place
