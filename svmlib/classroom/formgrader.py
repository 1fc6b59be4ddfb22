"""A graded notebook as it is stored for nbgrader's Formgrader to show.

Left to itself, Formgrader would run a student's script, fetch MathJax, and fail on a
picture that is missing. So Markdown goes in as our own HTML, which it passes through
unchanged, and the cell's metadata keeps it `as_written`.
"""

import re
from copy import deepcopy
from html import escape

from nbformat import NotebookNode

from svmlib.classroom.markup import STYLE, to_html


def for_formgrader(notebook: NotebookNode, links: dict[str, str]) -> NotebookNode:
    notebook = deepcopy(notebook)
    top = f"<style>.svmlib {{ {' '.join(STYLE.split())} }}</style>"
    for name, link in links.items():
        anchor = f'<a href="../../../{escape(link)}" target="_blank">{escape(name)}</a>'
        top += f'<p class="verdict">Also sent: {anchor}</p>'
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            html, top = top + to_html(cell.source, cell.get("attachments")), ""
            html = re.sub(r"[\n$\\]", lambda sign: f"&#{ord(sign[0])};", html)
            cell.metadata.as_written = cell.source
            cell.source = f'<div class="svmlib tex2jax_ignore">{html}</div>'
    return notebook
