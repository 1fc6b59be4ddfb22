"""A chapter as a lecture: a little on each slide, and all its prose in the notes.

A cell gives its displayed formulas, tables, lists, quotations and picture, unless the
list `slideshow.show` in its metadata says otherwise; docs/slides.md describes it.
"""

import re
from dataclasses import dataclass, field
from html import escape
from math import ceil
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode
from mdit_py_plugins.dollarmath import dollarmath_plugin
from nbformat import NotebookNode
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from book import CannotBuild, figures

# Rough heights in a slide's pixels, as deck.css sets them. A test finds any overflow.
ROOM, LINE, CODE_LINE, TABLE_ROW, PICTURE, GAP = 440, 29, 19, 36, 290, 14
LETTERS_A_LINE = 88
BLOCKS = ("math_block", "table", "bullet_list", "ordered_list", "blockquote")


def _formula(tex: str, options: dict) -> str:
    left, right = (r"\[", r"\]") if options["display_mode"] else (r"\(", r"\)")
    return left + escape(tex) + right


markdown = MarkdownIt().enable("table").use(dollarmath_plugin, renderer=_formula)


class Part(NamedTuple):
    html: str
    height: float
    is_caption: bool = False


@dataclass
class Slide:
    title: str
    steps: list[str] = field(default_factory=list)  # shown one at a time
    height: float = 0
    notes: str = ""


def slides(notebook: NotebookNode, pictures: dict[str, str]) -> list[Slide]:
    deck: list[Slide] = []
    for cell in notebook.cells:
        if cell.metadata.get("slideshow", {}).get("slide_type") in ("skip", "notes"):
            continue
        is_prose = cell.cell_type == "markdown"
        nodes = SyntaxTreeNode(markdown.parse(cell.source * is_prose)).children
        for heading in (node for node in nodes if node.type == "heading"):
            title = markdown.renderInline(heading.children[0].content)
            _begin(deck, re.sub("^Play: (.)", lambda found: found[1].upper(), title))
        if figures.scene_in(cell):
            _add_explorer(deck, pictures[cell.id])
            continue
        parts = _of_prose(cell, nodes) if is_prose else _of_code(cell, pictures)
        landed = [_add(deck, step) for step in _steps(parts)]
        prose = "".join(_html(node) for node in nodes if node.type != "heading")
        for slide in {id(s): s for s in landed or deck[-1:]}.values():
            slide.notes += _for_the_speaker(prose)
    return deck


def _begin(deck: list[Slide], title: str) -> None:
    """A section that showed nothing has no slide, and its notes pass to the next."""
    notes = deck.pop().notes if deck and not deck[-1].steps else ""
    deck.append(Slide(title, notes=notes))


def _add(deck: list[Slide], step: Part) -> Slide:
    if deck[-1].steps and deck[-1].height + step.height > ROOM:
        deck.append(Slide(deck[-1].title))
    deck[-1].steps.append(step.html)
    deck[-1].height += step.height
    return deck[-1]


def _add_explorer(deck: list[Slide], html: str) -> None:
    """It fills the slide, under its question, so that the room can vote on it."""
    last = deck[-1]
    if len(deck) > 1 and len(last.steps) > 1:
        asks = 'class="predict"' in last.steps[-1]
        deck.append(Slide(last.title, [last.steps.pop()] if asks else []))
    deck[-1].steps = ["".join(deck[-1].steps) + html]
    deck[-1].height = ROOM


def _steps(parts: list[Part]) -> list[Part]:
    """A caption comes with the formula or table that follows it."""
    steps: list[Part] = []
    for part in parts:
        if steps and steps[-1].is_caption and not part.is_caption:
            caption = steps.pop()
            part = Part(caption.html + part.html, caption.height + part.height)
        steps.append(part)
    return steps


def _of_prose(cell: NotebookNode, nodes: list[SyntaxTreeNode]) -> list[Part]:
    if cell.source.startswith("<details>"):  # what the room should see for itself
        return []
    texts = [_html(node) for node in nodes]
    if cell.source.startswith("# "):  # the chapter's title, and its question
        return [Part(f'<div class="question">{texts[1]}</div>', 3 * LINE)]
    asked = next((k for k, t in enumerate(texts) if "<strong>Predict" in t), len(texts))
    blocks = [_block(node) for node in nodes[:asked] if node.type in BLOCKS]
    parts = []
    for item in cell.metadata.slideshow.get("show", range(1, len(blocks) + 1)):
        if isinstance(item, str):
            parts.append(Part(markdown.render(item), _lines(item) + GAP, True))
        elif 1 <= item <= len(blocks):
            parts.append(blocks[item - 1])
        else:
            raise CannotBuild(f"Cell {cell.id} has no block {item}. Mend its `show`.")
    if question := "".join(
        texts[asked : asked + 1]
        + [t for t in texts[asked + 1 :] if t.startswith("<ol")]
    ):
        parts.append(
            Part(f'<div class="predict">{question}</div>', 2 * LINE + GAP, True)
        )
    return parts


def _of_code(cell: NotebookNode, pictures: dict[str, str]) -> list[Part]:
    parts = []
    for item in cell.metadata.slideshow.get("show", ["picture"]):
        if item == "code":
            html = highlight(cell.source, PythonLexer(), HtmlFormatter())
            parts.append(Part(html, _code_lines(cell.source)))
        elif item == "output":
            parts += map(_output, cell.outputs)
        elif item != "picture":
            raise CannotBuild(f'Cell {cell.id} can show "code", "output" or "picture".')
        elif cell.id in pictures:
            parts.append(Part(pictures[cell.id], PICTURE))
        elif stored := figures.stored_picture(cell):
            source = f"data:image/png;base64,{stored.data['image/png']}"
            alt = escape(stored.metadata["image/png"]["alt"])
            parts.append(Part(f'<img src="{source}" alt="{alt}">', PICTURE))
    return parts


def _output(output: NotebookNode) -> Part:
    if html := output.get("data", {}).get("text/html"):
        return Part(html, TABLE_ROW * html.count("<tr"))
    text = output.get("text", "").rstrip()
    return Part(f'<pre class="output">{escape(text)}</pre>', _code_lines(text))


def _block(node: SyntaxTreeNode) -> Part:
    html = _html(node)
    if node.type == "math_block":
        is_tall = re.search(r"\\(sum|frac|underbrace|sqrt)", node.content)
        rows = 1 + len(re.findall(r"\\\\", node.content.split("pmatrix}, ")[-1]))
        return Part(html, rows * (62 if is_tall else 36) + GAP)
    if node.type == "table":
        return Part(html, TABLE_ROW * html.count("<tr") + GAP)
    return Part(
        html, sum(_lines(item) + 8 for item in html.split("<li>")[1:] or [html])
    )


def _lines(text: str) -> float:
    letters = len(re.sub(r"<[^>]*>|\\[a-zA-Z]+|[$*{}_^]", "", text))
    return LINE * ceil(letters / LETTERS_A_LINE)


def _code_lines(text: str) -> float:
    return CODE_LINE * len(text.splitlines()) + 2 * GAP


def _html(node: SyntaxTreeNode) -> str:
    html = markdown.renderer.render(node.to_tokens(), markdown.options, {})
    return re.sub(r'href="(\w+)\.ipynb"', r'href="../notebooks/\1.html"', html)


def _for_the_speaker(html: str) -> str:
    """Nothing is folded, and the formulas are left for deck.js."""
    html = html.replace("<details>", "<details open>")
    return re.sub(r'class="math \w+"', 'class="tex"', html)
