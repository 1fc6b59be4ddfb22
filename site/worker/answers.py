"""Runs a reader's answer as its notebook cell would, and has the checker judge it."""

import linecache
import traceback
from contextlib import redirect_stderr, redirect_stdout
from io import StringIO
from typing import Any

import numpy as np

from svmlib.exercises import check
from svmlib.exercises.describe import verbatim
from svmlib.exercises.kinds import Choice, Code, Exercise, Number
from svmlib.exercises.verdict import MARKS, Verdict

FILE = "your answer"
MOST_PRINTED = 4000  # characters
NOT_HERE = "This page has only NumPy and the standard library. No exercise needs more."
NOT_A_NUMBER = (
    "That is not a number. Write one such as `0.25`, with a point, or a formula such "
    "as `1/4` or `np.exp(-2)`."
)


class Printed(StringIO):
    """Keeps only the start, since an endless loop may print."""

    def write(self, text: str) -> int:
        super().write(text[: max(0, MOST_PRINTED - self.tell())])
        return len(text)


def judge(number: str, text: str) -> dict[str, str]:
    """The verdict's status, its title, and its message in Markdown."""
    exercise, printed = check(number, ...).exercise, Printed()
    with redirect_stdout(printed), redirect_stderr(printed):
        try:
            verdict = check(number, _answer(exercise, text))
        except BaseException as error:  # their code may raise anything
            verdict = Verdict(number, "wrong", _explain(exercise, error), exercise)
    message = verdict.message
    if printed.tell():
        message += f"\n\nYour code printed:\n\n{verbatim(printed.getvalue().rstrip())}"
    title = f"{MARKS[verdict.status]} {verdict._heading}."
    return {"status": verdict.status, "title": title, "message": message}


def _answer(exercise: Exercise, text: str) -> Any:
    names = {"np": np, "__name__": "__main__"}
    if isinstance(exercise, Choice):
        return text
    if not isinstance(exercise, Code):
        # The page's own minus is −, and ^ would be Python's exclusive or.
        value = eval(text.strip().replace("−", "-").replace("^", "**"), names)
        return float(value)  # 0,5 is a pair
    linecache.cache[FILE] = (len(text), None, text.splitlines(keepends=True), FILE)
    exec(compile(text, FILE, "exec"), names)
    name = exercise.solution.__name__
    if name not in names:
        raise NameError(f"Your code must define a function called {name}.")
    return names[name]


def _explain(exercise: Exercise, error: BaseException) -> str:
    if isinstance(exercise, Number):
        return NOT_A_NUMBER
    if isinstance(error, ModuleNotFoundError):
        return f"{NOT_HERE}\n\n{verbatim(str(error))}"
    frames = traceback.extract_tb(error.__traceback__)
    theirs = [f"line {f.lineno}: {f.line}\n" for f in frames if f.filename == FILE]
    report = "".join(theirs[-1:] + traceback.format_exception_only(error))
    return f"Your code did not run.\n\n{verbatim(report.rstrip())}"
