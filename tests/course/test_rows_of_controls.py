"""In chapters 4 to 6, no control moves when another appears or disappears."""

import pytest
from playwright.sync_api import expect

NAMES = ["c_and_gamma", "shatter", "many_classes"]
PLACES = """(explorer) => {
    const { x, y } = explorer.getBoundingClientRect();
    const parts = [...explorer.querySelectorAll(".widget-inline-hbox, .svm-canvas")];
    return parts.map((part) => part.getBoundingClientRect())
        .map((box) => box.width ? [box.x - x, box.y - y] : null);
}"""


@pytest.fixture(scope="module")
def notebook(lab):
    makers = (f"from svmlib import widgets\nwidgets.{name}()" for name in NAMES)
    notebook = lab.run(*makers)
    expect(notebook.explorers).to_have_count(len(NAMES))
    yield notebook
    notebook.close()


@pytest.mark.parametrize(
    ("name", "menu", "choice", "shown"),
    [
        ("c_and_gamma", 0, "linear", 2),
        ("shatter", 0, "7 scattered", 10),
        ("many_classes", 3, "RBF", 6),
    ],
)
def test_the_rest_stay_put(notebook, name, menu, choice, shown):
    explorer = notebook.explorers.nth(NAMES.index(name))
    expect(explorer.locator(".svm-picture")).to_be_visible(timeout=60_000)
    before = explorer.evaluate(PLACES)
    explorer.locator("select").nth(menu).select_option(label=choice)
    visible = explorer.locator(".widget-inline-hbox:visible")
    expect(visible).to_have_count(shown, timeout=60_000)
    after = explorer.evaluate(PLACES)
    assert before != after
    assert all(old == new for old, new in zip(before, after) if old and new)
    if name == "shatter":  # the seven ticks share a row
        assert len({y for _, y in after[2:9]}) == 1
