"""Markdown as HTML that runs no script and asks nothing of the network.

The parser is nbconvert's, which knows where Jupyter finds maths. Whatever it makes of
the text then passes through nh3, which keeps only the tags that are listed here.
"""

import re
from functools import lru_cache
from html import escape
from pathlib import Path
from string import ascii_lowercase

import nh3
from mistune import HTMLRenderer
from nbconvert.filters import markdown_mistune as jupyter

from svmlib.classroom.formulas import mathml
from svmlib.classroom.pictures import Pictures, address_of

STYLE = Path(__file__).with_name("writing.css").read_text("utf-8")
MATHS_TAGS = """math menclose mfrac mi mmultiscripts mn mo mover mpadded mphantom mroot
mrow mspace msqrt mstyle msub msubsup msup mtable mtd mtext mtr munder munderover"""
MATHS_ATTRIBUTES = """accent columnalign columnlines depth display displaystyle fence
form height largeop linethickness lspace mathcolor mathsize mathvariant maxsize minsize
movablelimits notation rowlines rspace scriptlevel stretchy voffset width"""
TAGS = {*nh3.ALLOWED_TAGS, *MATHS_TAGS.split(), "font"}
ATTRIBUTES = {tag: set(MATHS_ATTRIBUTES.split()) for tag in MATHS_TAGS.split()} | {
    "a": {"href"},
    "img": {"src", "alt", "width"},
    "ol": {"start"},
    "font": {"color"},
    "td": {"colspan", "rowspan"},
    "th": {"colspan", "rowspan"},
}
# These reach our own check, so that a picture which was left behind gets a note.
SCHEMES = {"http", "https", "data", "attachment", "file", "blob", *ascii_lowercase}


class _Inline(jupyter.MathInlineParser):
    r"""Also reads \( and \[, as Colab does, and does not take "$5" for a formula."""

    SPECIFICATION = jupyter.MathInlineParser.SPECIFICATION | {
        "inline_math_latex": r"(?s:\\?\\\((?P<math_inline_latex>.+?)\\?\\\))",
        "block_math_latex": r"(?s:\\?\\\[(?P<math_block_latex>.+?)\\?\\\])",
        "inline_math_tex": r"(?!\$\d[^$]*[\s(]\$)"
        + jupyter.MathInlineParser.SPECIFICATION["inline_math_tex"],
    }


class _Blocks(jupyter.MathBlockParser):
    SPECIFICATION = jupyter.MathBlockParser.SPECIFICATION | {
        "multiline_math": jupyter.MathBlockParser.MULTILINE_MATH
        + r"|(?s:\\\[\s*\n.*?\\\])"
    }
    # A block of HTML would hide the Markdown and the maths inside it.
    DEFAULT_RULES = tuple(
        rule for rule in jupyter.MathBlockParser.DEFAULT_RULES if rule != "raw_html"
    )


class _Renderer(HTMLRenderer):
    def inline_math(self, body: str) -> str:
        return mathml(body, "inline")

    def block_math(self, body: str) -> str:
        return mathml(body, "block")

    def latex_environment(self, name: str, body: str) -> str:
        return mathml(rf"\begin{{{name}}}{body}\end{{{name}}}", "block")

    def image(self, text: str, url: str, title: str | None = None) -> str:
        return f'<img alt="picture" src="{escape(url)}">'

    def inline_html(self, html: str) -> str:
        """What the sanitiser would drop is shown instead: <w x> may be a product."""
        tag = re.match(r"</?([\w-]+)", html)
        return escape(html) if tag and tag[1].lower() not in TAGS else html


class _CommentRenderer(_Renderer):
    def inline_html(self, html: str) -> str:
        return escape(html)

    def linebreak(self) -> str:
        return "<br>"

    softbreak = linebreak


def to_html(text: str, attachments: Pictures | None = None) -> str:
    if attachments or "data:" in text:
        return _rendered(text, _Renderer(escape=False), attachments or {})
    return _without_pictures(text)


@lru_cache(maxsize=256)  # the questions are the same in every student's notebook
def _without_pictures(text: str) -> str:
    return _rendered(text, _Renderer(escape=False), {})


def comment_html(text: str) -> str:
    """A marker's comment is typed in a plain box: its lines and its < stay as typed."""
    return _rendered(text, _CommentRenderer(), {})


def _rendered(text: str, renderer: _Renderer, pictures: Pictures) -> str:
    missing = []

    def checked(tag: str, attribute: str, value: str) -> str | None:
        if attribute == "href":
            return value if value.startswith(("https://", "http://")) else None
        if attribute != "src":
            return value
        if not (address := address_of(value, pictures)):
            missing.append(value.removeprefix("attachment:")[:100])
        return address or None

    parser = jupyter.MarkdownWithMath(renderer, _Blocks(), _Inline())
    html = nh3.clean(
        parser.render("\n".join(map(_without_bars, text.split("\n")))),
        tags=TAGS,
        attributes=ATTRIBUTES,
        attribute_filter=checked,
        url_schemes=SCHEMES,
    )
    note = '<p class="missing">[A picture is missing, or cannot be shown: {}]</p>'
    return html + "".join(note.format(escape(name)) for name in missing)


def _without_bars(line: str) -> str:
    """In a table's row, the parser would end a column at the bars of $|w|$."""

    def named(formula: re.Match) -> str:
        return formula[0].replace(r"\|", r"\Vert ").replace("|", r"\vert ")

    pattern = _Inline.SPECIFICATION["inline_math_tex"]
    return re.sub(pattern, named, line) if line.startswith("|") else line
