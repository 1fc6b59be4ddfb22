"""The still and the canvas each put a `Figure`'s marks where the `Figure` says."""

import inspect
from io import BytesIO

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from PIL import Image
from playwright.sync_api import expect

RED, GREEN, BLUE, PINK = (255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 0, 255)
WHITE = (255, 255, 255)
PLACES = {
    (1, 1): RED,  # the line's first stroke
    (2.5, 2): WHITE,  # where the pen is lifted
    (3.5, 2): RED,
    (7, 1): BLUE,
    (7, 3): WHITE,  # inside the ring
    (5.2, 0.7): GREEN,
    (5.8, 1.3): WHITE,  # beside the triangle
    (1, 3.75): PINK,  # the image's top row
    (1, 3.25): BLUE,
}


def sample():
    import numpy as np

    from svmlib.plots.figure import Figure
    from svmlib.plots.marks import Area, Axis, Dots, Image, Line, Panel

    pixels = np.array([[[255, 0, 255, 255]], [[0, 0, 255, 255]]], dtype=np.uint8)
    marks = [
        Image(pixels, (0.5, 1.5, 3, 4), smooth=False),
        Line([[0, 0], [2, 2], [np.nan, np.nan], [3, 2], [4, 2]], "#ff0000", 5),
        Area([[5, 0.5], [6, 0.5], [5, 1.5]], "#00ff00", 1),
        Dots([[7, 1]], "#0000ff", size=10),
        Dots([[7, 3]], "#0000ff", size=20, hollow=True),
    ]
    return Figure([Panel(Axis((0, 8)), Axis((0, 4)), marks, equal=True)], "A sample.")


def require_marks_in_place(pixels):
    """Finds the panel by its frame, and trusts no painter's word for where it is."""
    grey = (np.ptp(pixels, axis=2) < 8) & (pixels.max(axis=2) < 225)
    (top, *_, bottom), (left, *_, right) = (
        np.flatnonzero(grey.sum(axis=axis) > 200) for axis in (1, 0)
    )
    assert abs((right - left) / (bottom - top) - 2) < 0.02, "the scales are unequal"
    for (x, y), colour in PLACES.items():
        row, column = bottom - y / 4 * (bottom - top), left + x / 8 * (right - left)
        assert tuple(pixels[round(row), round(column)]) == colour, (x, y)


def test_the_still():
    canvas = FigureCanvasAgg(sample().to_matplotlib())
    canvas.draw()
    require_marks_in_place(np.array(canvas.buffer_rgba(), int)[..., :3])


def test_the_canvas(lab):
    show = "from svmlib import widgets\nwidgets.Explorer(sample)"
    notebook = lab.run(inspect.getsource(sample), show, "")
    picture = notebook.explorers.first.locator(".svm-picture")
    expect(picture).to_have_attribute("aria-label", "A sample.")
    shot = Image.open(BytesIO(picture.screenshot())).convert("RGB")
    require_marks_in_place(np.array(shot, int))
    notebook.close()


def test_a_long_label_stays_inside_a_low_picture(lab):
    notebook = lab.run(
        "from dataclasses import replace\nfrom svmlib import plots, widgets",
        "chart = plots.curves([0, 1], {'': [0, 1]}, 'x', 'a long label, ' * 3)",
        "widgets.Explorer(lambda: replace(chart, height=150))",
    )
    picture = notebook.explorers.first.locator(".svm-picture[aria-label]")
    inked = """(canvas, rows) =>
        canvas.getContext("2d").getImageData(0, 0, 25, rows).data.some(Boolean)"""
    assert picture.evaluate(inked, 20) and not picture.evaluate(inked, 1)
    notebook.close()
