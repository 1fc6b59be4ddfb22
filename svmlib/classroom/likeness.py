"""Flags for the teacher: answers too like the teacher's own, or another student's.

An answer is reduced to its tokens, and then to every run of a few tokens in a row. Code
loses its comments and its variables' names. Prose loses its formulas, which any two
right answers share. A run that is in the handout is no evidence. A flag is a reason to
look, and proves nothing by itself.
"""

import ast
import builtins
import re
from collections import Counter, defaultdict
from contextlib import suppress
from itertools import combinations
from typing import NamedTuple

from nbformat import NotebookNode
from nbgrader import utils

from svmlib.classroom.answers import is_blank, students_cells
from svmlib.classroom.assignment import Assignment, digest, grade_id
from svmlib.classroom.repair import some
from svmlib.classroom.results import Result


class Measure(NamedTuple):
    run: int  # tokens in a row
    share: float  # of the shorter answer's runs, that must be in the other
    enough: int  # shared runs, over all the answers, for a flag


CODE, PROSE = Measure(10, 0.9, 150), Measure(5, 0.6, 25)
COMMON, FEWEST_FOR_COMMON = 0.1, 5  # a share of the class, and a number of students
FORMULA = re.compile(
    r"\$\$.*?\$\$|\$[^$]*\$|\\\(.*?\\\)|\\\[.*?\\\]|\\begin\{(\w+\*?)\}.*?\\end\{\1\}"
    r"|!\[[^]]*\]\([^)]*\)|<img [^>]*>",
    re.DOTALL,
)
PASTED = re.compile(r"data:image/[\w+]+;base64,([\w+/=]+)")
Runs = dict[str, tuple[Measure, frozenset]]  # for each answer


def flag(assignment: Assignment, results: list[Result]) -> None:
    given = frozenset().union(*(_runs(cell)[1] for cell in assignment.blank.cells))
    names = {
        grade_id(c): assignment.name_of(c).removeprefix("question ")
        for c in assignment.blank.cells
    }
    sent = [(r, _answers(r.notebook, given)) for r in results if r.notebook]
    model = _answers(assignment.teacher, given)
    for result, answers in sent:
        if sum((found := _evidence(answers, model)).values()) >= 1:
            where = ", ".join(dict.fromkeys(names[name] for name in found))
            result.flags.append(f"matches the teacher's solution in {where}")
            for name in found:  # or all who copied it would match one another
                del answers[name]
    alike = _pairs(sent)
    for result, _ in sent:
        if others := alike[id(result)]:
            where = ", ".join(
                dict.fromkeys(names[n] for _, found in others for n in found)
            )
            result.flags.append(f"matches {who([r for r, _ in others])} in {where}")
    _flag_the_same(assignment, [result for result, _ in sent])


def who(results: list[Result]) -> str:
    return some([f"{r.name} ({r.id})" if r.id else r.name for r in results])


def _flag_the_same(assignment: Assignment, results: list[Result]) -> None:
    """However short the answers, two people do not make one file, or one photograph."""
    senders: dict[tuple[str, str], list[Result]] = defaultdict(list)
    ours = _pictures(assignment.teacher.cells)
    for result in results:
        if (
            result.record
            and result.notebook
            and (cells := students_cells(result.notebook))
        ):
            senders["file", result.record.content].append(result)
            for picture in _pictures(cells) - ours:
                senders["picture", picture].append(result)
    for (what, _), together in senders.items():
        for result in together:
            others = [r for r in together if (r.id, r.name) != (result.id, result.name)]
            if (
                others
                and (text := f"the same {what} as {who(others)}") not in result.flags
            ):
                result.flags.append(text)


def _pictures(cells: list[NotebookNode]) -> set[str]:
    bundles = (each for cell in cells for each in cell.get("attachments", {}).values())
    found = [data for bundle in bundles for data in bundle.values()]
    found += [data for cell in cells for data in PASTED.findall(cell.source)]
    return set(map(digest, found))


def _pairs(
    sent: list[tuple[Result, Runs]],
) -> dict[int, list[tuple[Result, list[str]]]]:
    """For each result, whom it matches and where. Common code is no evidence."""
    pairs = [
        (one, other, found)
        for (one, ours), (other, theirs) in combinations(sent, 2)
        if (found := _evidence(ours, theirs))
    ]
    code = {
        n for _, runs in sent for n, (measure, _) in runs.items() if measure is CODE
    }
    peers = Counter((id(r), n) for *both, found in pairs for r in both for n in found)
    many = max(FEWEST_FOR_COMMON, len(sent) * COMMON)
    alike = defaultdict(list)
    for one, other, found in pairs:
        common = {
            n for n in code if max(peers[id(one), n], peers[id(other), n]) >= many
        }
        rare = [name for name in found if name not in common]
        if sum(found[name] for name in rare) >= 1:
            alike[id(one)].append((other, rare))
            alike[id(other)].append((one, rare))
    return alike


def _evidence(one: Runs, other: Runs) -> dict[str, float]:
    """The answers that match, each with its share of what a flag needs."""
    found = {}
    for name, (measure, runs) in one.items():
        if name in other and runs and (theirs := other[name][1]):
            shared = len(runs & theirs)
            is_long = shared >= measure.enough / 10
            if is_long and shared >= measure.share * min(len(runs), len(theirs)):
                found[name] = shared / measure.enough
    return found


def _answers(notebook: NotebookNode, given: frozenset) -> Runs:
    answers = (c for c in notebook.cells if utils.is_solution(c) and not is_blank(c))
    found = {grade_id(cell): _runs(cell) for cell in answers}
    return {name: (measure, runs - given) for name, (measure, runs) in found.items()}


def _runs(cell: NotebookNode) -> tuple[Measure, frozenset]:
    if cell.cell_type == "code":
        measure, tokens = CODE, _code_tokens(cell.source)
    else:
        prose = FORMULA.sub(" ", cell.source).casefold()
        measure, tokens = PROSE, re.findall(r"[^\W\d_]+", prose)
    starts = range(len(tokens) - measure.run + 1)
    return measure, frozenset(hash(tuple(tokens[k : k + measure.run])) for k in starts)


def _code_tokens(source: str) -> list[str]:
    with suppress(SyntaxError, ValueError, RecursionError, MemoryError):
        source = ast.unparse(_without_names(ast.parse(source)))
    return re.findall(r"\w+|\S", source)


def _without_names(tree: ast.AST) -> ast.AST:
    for node in ast.walk(tree):
        if isinstance(node, ast.Name) and not hasattr(builtins, node.id):
            node.id = "name"
        elif isinstance(node, ast.arg):
            node.arg = "name"
        elif isinstance(node, ast.Constant) and isinstance(node.value, str):
            node.value = ""
    return tree
