"""LaTeX as MathML, which a browser draws with no script and no network."""

import re
from html import escape, unescape
from itertools import pairwise
from xml.etree.ElementTree import Element, tostring

from latex2mathml.converter import convert_to_element
from latex2mathml.symbols_parser import convert_symbol

CLOSING = set(")]}|‖⌉⌋!%∞…⋯")
# What MathJax draws and latex2mathml lacks, beside the nearest thing that it has.
STAND_INS = {
    r"(?<=\\begin\{)(aligned|align|flalign|eqnarray)\*?(?=\})": "split",
    r"(?<=\\end\{)(aligned|align|flalign|eqnarray|alignat)\*?(?=\})": "split",
    r"(?<=\\begin\{)alignat\*?\}\{\d+(?=\})": "split",
    r"(?<=\\begin\{)(gathered|gather|multline)\*?(?=\})": "matrix",
    r"(?<=\\end\{)(gathered|gather|multline)\*?(?=\})": "matrix",
    r"\\(begin|end)\{equation\*?\}|\\label\{[^}]*\}|\\nonumber|\\notag": "",
    r"(\\math[a-z]+)\s+(\w)": r"\1{\2}",
}


def mathml(latex: str, display: str) -> str:
    plain = latex
    for lacking, stand_in in STAND_INS.items():
        plain = re.sub(lacking, stand_in, plain)
    try:
        root = convert_to_element(plain, display=display)
        if root.find("./mrow/mspace[@linebreak]") is not None:  # browsers ignore it
            lines = rf"\begin{{matrix}}{plain}\end{{matrix}}"
            root = convert_to_element(lines, display=display)
    except Exception:  # a student's LaTeX can be wrong in any way at all
        return f"<code>{escape(latex)}</code>"
    for element in root.iter():
        element.text = unescape(element.text or "")  # it holds symbols as entities
        if element.text.startswith("\\") and (code := convert_symbol(element.text)):
            element.text = chr(int(code, 16))  # it leaves the bar of \Big\| as it is
    _space_as_tex_does(root)
    return tostring(root, encoding="unicode", short_empty_elements=False)


def _space_as_tex_does(root: Element) -> None:
    """A browser would space (−2, 1/3) as two sums, and stretch one bar of a norm."""
    for parent in root.iter():
        for before, symbol in pairwise([None, *parent]):
            if symbol is None or symbol.tag != "mo":
                continue
            starts = before is None or before.tag == "mo" and before.text not in CLOSING
            is_sign = symbol.text in ("−", "+", "±") and starts
            if is_sign or symbol.text in ("/", "|", "‖"):
                symbol.attrib |= {"lspace": "0", "rspace": "0"}
                symbol.attrib.setdefault("stretchy", "false")
