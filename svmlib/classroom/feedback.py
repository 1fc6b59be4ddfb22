"""A student's feedback: one page, with no script, that asks nothing of the network.

nbgrader's own page shows the hidden tests, and runs HTML that a student wrote. Printed
output is left out too, because a student's code can print a hidden test's inputs.
"""

import re
from collections.abc import Iterator
from html import escape
from typing import Literal, NamedTuple

import nbformat
from nbformat import NotebookNode
from nbgrader import utils

from svmlib.classroom import sheet_setting
from svmlib.classroom.answers import is_blank
from svmlib.classroom.assignment import (
    KERNEL,
    Assignment,
    grade_id,
    is_test,
    new_cell,
    to_bytes,
)
from svmlib.classroom.execution import PLAIN_ERRORS, error_of
from svmlib.classroom.markup import STYLE, comment_html, to_html
from svmlib.classroom.pictures import Pictures
from svmlib.classroom.results import Result
from svmlib.classroom.rewriting import COLOURS

HEAD = """<!DOCTYPE html><html lang="en"><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
 content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<style>
body { max-width: 52em; margin: auto; }
html { padding: 1em; }
section { border-left: 4px solid #0072b2; padding-left: 1em; margin: 1em 0; }
"""


class Block(NamedTuple):
    """A piece of the feedback. A question's pieces go from a "score" to an "end"."""

    kind: Literal[
        "title", "table", "note", "score", "end", "code", "markdown", "comment"
    ]
    text: str = ""
    pictures: Pictures = {}


def blocks(assignment: Assignment, result: Result, show_hidden: bool) -> list[Block]:
    possible = sum(assignment.questions.values())
    total = f"{result.total:g} of {possible:g}" + " so far" * bool(result.marks.waiting)
    file = ", ".join(
        [result.record.file, *result.record.beside] if result.record else []
    )
    found = [
        Block("title", f"{assignment.name}: feedback for {result.name}"),
        Block("note", f"{total}, for {file}"),
    ]
    if result.notes:
        found.append(Block("note", "\n".join(["The grader noticed:", *result.notes])))
    if result.notebook is not None:
        scores = (_score(assignment, result, name) for name in assignment.questions)
        found.append(Block("table", "\n".join(scores)))
        found.append(Block("markdown", "*Printed output and plots are left out here.*"))
        found += _work(assignment, result, result.notebook, show_hidden)
    return found


def page(blocks: list[Block]) -> bytes:
    parts = [HEAD, STYLE, "</style>", *map(_html, blocks)]
    return "\n".join(parts).encode("utf-8", "replace")


def notebook(blocks: list[Block]) -> bytes:
    made = nbformat.v4.new_notebook(metadata={"kernelspec": KERNEL})
    for k, block in enumerate(block for block in blocks if block.kind != "end"):
        made.cells.append(new_cell("markdown", _markdown(block), f"feedback-{k}"))
        made.cells[-1].attachments = block.pictures
    return to_bytes(made)


def describe(error: NotebookNode) -> str:
    if error.ename in ("CellTimeoutError", "Stopped"):
        return f"This cell {PLAIN_ERRORS.get(error.ename, error.evalue)}"
    return COLOURS.sub("", f"{error.ename}: {error.evalue}".strip(": \n"))[:1000]


def _work(
    assignment: Assignment, result: Result, ran: NotebookNode, show_hidden: bool
) -> Iterator[Block]:
    secrets = set() if show_hidden else _hidden_lines(assignment)
    shown = assignment.master if show_hidden else assignment.blank
    public = {cell.id: cell for cell in shown.cells}
    problems = sheet_setting.problems_in(assignment, ran)
    for cell in ran.cells:
        name = grade_id(cell)
        is_ours = utils.is_locked(cell) or (utils.is_solution(cell) and is_blank(cell))
        source = public.get(cell.id, cell).source if is_ours else cell.source
        if name in assignment.questions:
            yield Block("score", _score(assignment, result, name))
        if name in problems:
            yield Block("markdown", *problems[name])
        elif cell.cell_type == "markdown":
            yield Block("markdown", source, cell.get("attachments", {}))
        elif not (problems and utils.is_locked(cell)):
            yield Block("code", source)
        # A sheet's hidden part only judges the answer, and its message names the slip.
        is_open = (
            source == cell.source or bool(problems) or cell.metadata.get("in_view")
        )
        if error := error_of(cell):
            yield Block("note", _verdict(error, secrets, is_open or not is_test(cell)))
        if name in result.marks.comments:
            yield Block("comment", result.marks.comments[name])
        if name in assignment.questions:
            yield Block("end")


def _score(assignment: Assignment, result: Result, name: str) -> str:
    score = f"{result.marks.score[name]:g} of {assignment.questions[name]:g}"
    waits = " (awaits marking)" * (name in result.marks.waiting)
    return f"{assignment.labels[name]}: {score}{waits}"


def _verdict(error: NotebookNode, secrets: set[str], is_open: bool) -> str:
    if not is_open and error.ename not in ("CellTimeoutError", "Stopped"):
        return "A hidden test failed. It tries your answer on other inputs."
    if any(line in error.evalue or line in error.ename for line in secrets):
        return "This cell raised an error."
    if (error.ename, error.evalue) == ("NotImplementedError", ""):
        return "Your code stopped at `raise NotImplementedError()`."
    return describe(error)


def _hidden_lines(assignment: Assignment) -> set[str]:
    master, blank = (
        {line.strip() for cell in copy.cells for line in cell.source.splitlines()}
        for copy in (assignment.master, assignment.blank)
    )
    return {line for line in master - blank if len(line) > 12}


def _html(block: Block) -> str:
    text = escape(block.text)
    match block.kind:
        case "title":
            return f"<title>{text}</title><h1>{text}</h1>"
        case "table":
            rows = (line.rpartition(": ") for line in text.splitlines())
            body = "".join(f'<tr><td><a href="#{q}">{q}</a><td>{m}' for q, _, m in rows)
            return f"<table><tr><th>Question<th>Marks{body}</table><hr>"
        case "note":
            return f'<p class="verdict">{text}</p>'
        case "score":
            return f'<section id="{text.rpartition(": ")[0]}"><b>Question {text}</b>'
        case "end":
            return "</section>"
        case "code":
            return f"<pre>{text}</pre>"
        case "comment":
            return (
                f'<div class="comment"><b>Comment</b>{comment_html(block.text)}</div>'
            )
    return to_html(block.text, block.pictures)


def _markdown(block: Block) -> str:
    plain = re.sub(
        r"[\\`*_\[\]#|~$]", lambda c: f"&#{ord(c[0])};", escape(block.text, False)
    )
    match block.kind:
        case "title":
            return f"# {plain}"
        case "table":
            rows = (line.rpartition(": ") for line in plain.splitlines())
            body = "".join(f"\n| {question} | {marks} |" for question, _, marks in rows)
            return f"| Question | Marks |\n|---|---|{body}"
        case "note":
            return "> " + plain.replace("\n", "<br>")
        case "score":
            return f"### Question {plain}"
        case "code":
            fence = "`" * max(
                [3, *(len(run) + 1 for run in re.findall("`+", block.text))]
            )
            return f"{fence}python\n{block.text}\n{fence}"
        case "comment":
            lines = re.sub(r"<(?=[A-Za-z/!])", "< ", block.text).replace("\n", "  \n")
            return f"---\n\n#### Your teacher's comment\n\n{lines}\n\n---"
    return block.text
