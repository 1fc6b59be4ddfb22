"""An explorer in a page, and the same scene in native Python, moved together."""

from math import log10

from playwright.sync_api import expect

from svmlib import scenes
from svmlib.scenes import controls
from svmlib.scenes.scene import REFUSALS
from tools.lab import ON_SCREEN

PUBLISHED = "https://example.org/course/"


def without_python(page):
    page.route("**/python/*", lambda route: route.abort())
    return page


class Pair:
    def __init__(self, page, name):
        self.figure = page.locator(f'[data-scene="{name}"]')
        self.canvas = self.figure.locator(".svm-picture")
        self.scene = scenes.build(name, scenes.prepare(name))
        expect(self.figure).to_have_attribute("data-state", "live", timeout=120_000)

    def control(self, name):
        return self.figure.locator(f'[data-name="{name}"]')

    def move(self, name, value):
        """As a reader would: by choosing, ticking, typing or sliding."""
        control, shown = self.scene.controls[name], self.control(name)
        if isinstance(control, controls.Menu):
            text = next(t for t, v in control.options.items() if v == value)
            shown.locator("select").select_option(label=text)
        elif isinstance(control, controls.Tick):
            shown.locator("input").set_checked(value)
        elif isinstance(control, controls.TextBox):
            shown.locator("input").fill(value)
        elif isinstance(control, controls.ListedSlider):
            shown.get_by_role("slider").fill(str(list(control.stops).index(value)))
        elif isinstance(control, controls.LogSlider):
            place = round(20 * log10(value)) / 20
            shown.get_by_role("slider").fill(f"{place:g}")
            value = 10**place
        elif isinstance(control, controls.Slider):
            value = round(value, 3)
            shown.get_by_role("textbox").fill(str(value))
            shown.get_by_role("textbox").press("Enter")
        else:
            shown.get_by_role("slider").fill(str(value))
        self.scene.move(name, value)

    def on_screen(self, x, y):
        self.canvas.scroll_into_view_if_needed()
        return self.canvas.evaluate(ON_SCREEN, [float(x), float(y)])

    def pixels(self):
        return self.canvas.evaluate("(canvas) => canvas.toDataURL()")

    def agree(self):
        expect(self.figure).to_have_attribute("aria-busy", "false")
        message = self.figure.locator(".svm-message")
        try:
            figure = self.scene.draw()
        except REFUSALS:
            expect(message).to_be_visible()
            expect(message).not_to_contain_text("went wrong")
            return
        expect(message).to_be_hidden()
        readout = [f"{name}: {text}" for name, text in figure.readout.items()]
        expect(self.figure.locator(".svm-readout > span")).to_have_text(readout)
        expect(self.figure.locator(".svm-note")).to_have_text(figure.note)
        titles = "(canvas) => canvas.boxes.map((box) => box.panel.title)"
        assert self.canvas.evaluate(titles) == [p.title for p in figure.panels]
        hidden = self.figure.locator(".control[hidden]")
        names = hidden.evaluate_all("(all) => all.map((each) => each.dataset.name)")
        assert set(names) == self.scene.hidden
