"""Right, wrong and not attempted look different, wherever a verdict is shown."""

import nbformat
import pytest
from markdown_it import MarkdownIt
from playwright.sync_api import expect

from svmlib.exercises import check

ANSWERS = {"right": 0.125, "wrong": 0.25, "untouched": ...}
TITLES = {
    "right": "✓ Exercise 2.1: Correct.",
    "wrong": "✗ Exercise 2.1: Not yet right.",
    "untouched": "○ Exercise 2.1: Not attempted yet.",
}
MARKUP = "\r```\n</blockquote><img src=x> $a_1$ **b** &amp; {x}`y` ✓"
RAISES = f"def raises(X, w, b):\n    raise RuntimeError({MARKUP!r})\n"
# What can be told of a title with the colours taken away.
SHAPE = """(title) => {
    const output = title.closest(".jp-RenderedMarkdown, body");
    const sides = new Set();
    for (let box = title; box !== output; box = box.parentElement)
        for (const side of ["Top", "Right", "Bottom", "Left"])
            if (parseFloat(getComputedStyle(box)[`border${side}Width`]) >= 3)
                sides.add(side);
    const { fontWeight, fontStyle } = getComputedStyle(title);
    return [sides.size, fontWeight >= 600 ? "bold" : fontStyle];
}"""
SHAPES = {"right": [4, "bold"], "wrong": [1, "bold"], "untouched": [0, "italic"]}


def verdicts():
    names = {}
    exec(RAISES, names)
    return [*(check("2.1", x) for x in ANSWERS.values()), check("0.1", names["raises"])]


def stored_notebook():
    """The verdicts as outputs that no one has signed, so that they are sanitised."""
    cells = [nbformat.v4.new_markdown_cell("# Verdicts")]
    for verdict in verdicts():
        data = {"text/markdown": verdict._repr_markdown_(), "text/plain": repr(verdict)}
        output = nbformat.v4.new_output("display_data", data)
        cells.append(nbformat.v4.new_code_cell("check(...)", outputs=[output]))
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": kernel})


def shapes(page):
    return {
        status: page.get_by_text(title, exact=True).evaluate(SHAPE)
        for status, title in TITLES.items()
    }


def assert_text_stayed_text(page):
    crash = page.locator("blockquote", has_text="Exercise 0.1")
    expect(crash.locator("pre")).to_contain_text(MARKUP.strip())
    expect(page.locator("img[src=x], mjx-container")).to_have_count(0)


def test_plain_text_has_a_tick_a_cross_or_neither():
    right, wrong, untouched, _ = map(repr, verdicts())
    assert right == "✓ Exercise 2.1. Correct."
    assert wrong.startswith("✗ Exercise 2.1. Not yet right. That is Σα")
    assert untouched.startswith("Exercise 2.1. Not attempted yet.")


def test_the_three_differ_where_styles_are_removed(lab):
    page = lab.browser.new_page()
    text = "\n\n".join(verdict._repr_markdown_() for verdict in verdicts())
    page.set_content(MarkdownIt().render(text))
    page.locator("[style]").evaluate_all(
        "(all) => all.forEach((each) => each.removeAttribute('style'))"
    )
    assert [font for _, font in shapes(page).values()] == ["bold", "bold", "italic"]
    quoted = page.locator("blockquote", has_text="Exercise 2.1")
    expect(quoted).to_have_count(1)
    expect(quoted).to_contain_text(TITLES["wrong"])
    assert_text_stayed_text(page)


@pytest.mark.parametrize("outputs", ["live", "stored"])
def test_the_three_differ_in_both_of_jupyterlabs_themes(lab, outputs):
    if outputs == "live":
        notebook = lab.run(
            f"from svmlib.exercises import check\n{RAISES}",
            *(f"check('2.1', {answer})" for answer in ANSWERS.values()),
            "check('0.1', raises)",
        )
    else:
        nbformat.write(stored_notebook(), lab.folder / "verdicts.ipynb")
        notebook = lab.open("verdicts.ipynb")
    page = notebook.page
    for theme in ("JupyterLab Dark", "JupyterLab Light"):
        notebook.command("apputils:change-theme", theme=theme)
        expect(page.locator("body")).to_have_attribute("data-jp-theme-name", theme)
        assert shapes(page) == SHAPES
        assert_text_stayed_text(page)
    expect(page.locator(".jp-RenderedMarkdown details")).to_have_count(7)
    expect(page.locator(".jp-RenderedMarkdown details[open]")).to_have_count(0)
    notebook.close()


def test_an_edit_that_misses_the_planted_mistake_is_not_called_no_attempt():
    verdict = check("8.1", lambda a, H, eta, C: a.clip(0, C) + eta * (1 - H @ a))
    assert not verdict and repr(verdict).startswith("Exercise 8.1. Still to mend.")
