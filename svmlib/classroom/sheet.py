"""A personal problem sheet, as the notebook that `svmlib sheet` writes uses it.

Handouts name what is here, so its names and the numbers that it draws must not change.
"""

import hashlib
import os
from dataclasses import dataclass
from random import Random
from string import ascii_lowercase
from typing import Any

from svmlib.classroom import checks  # noqa: F401  (it puts a check's message first)
from svmlib.exercises import practice
from svmlib.exercises.notation import plain
from svmlib.exercises.parts import UNFORESEEN, Part, Pick
from svmlib.exercises.problems import Problem
from svmlib.exercises.reading import numbers_in

__all__ = ["Sheet"]


@dataclass(repr=False)
class Sheet:
    """One student's problems, with numbers from their id and the teacher's seed."""

    student: str
    seed: int
    topics: list[str]
    edition: str

    def __post_init__(self) -> None:
        self.student = plain_id(self.student)
        if edition_of(self.topics) != self.edition:
            raise RuntimeError(
                "This svmlib draws other numbers than the one that set the sheet. "
                "Install the version that came with it."
            )

    def show(self, number: int) -> None:
        """Display a problem."""
        from IPython.display import Markdown, display

        problem = drawn(self, number)
        before, after = map(Markdown, wording(number, problem))
        display(*filter(None, [before, problem.figure, after]))

    def read(self, label: str, answer: Any) -> None:
        """Say what the answer is read as, or fail if it cannot be. It may be wrong."""
        part, running = _part(self, label), os.environ.get("NBGRADER_EXECUTION")
        if running == "autograde":  # `mark` follows, and says more
            return
        if _is_blank(answer):
            if running == "validate":
                raise AssertionError(f"{label} has no answer yet.")
            return print(f"{label} has no answer yet.")
        status, message = _judged(part, answer)
        if status == "untouched":
            raise AssertionError(f"Your answer to {label} cannot be read. {message}")
        print(f"{label} is read as {_as_read(part, answer)}. It is marked later.")


def mark(sheet: Sheet, label: str, answer: Any) -> None:
    """The hidden test. Its message goes into the feedback."""
    part = _part(sheet, label)
    status, message = _judged(part, answer)
    if status != "right":
        gave = "nothing" if _is_blank(answer) else answer
        hint = "" if _is_blank(answer) or message == UNFORESEEN else f" {message}"
        raise AssertionError(
            f"You gave {gave}.{hint} The answer is {exact_answer(part)}."
        )


def plain_id(student: Any) -> str:
    return str(student).strip().casefold()


def drawn(sheet: Sheet, number: int) -> Problem:
    if not sheet.student:
        raise AssertionError(
            "Type your student id between the quotes in the first cell. Then choose "
            "Run → Run All Cells."
        )
    seed = Random(f"sheet {sheet.seed} {number} {sheet.student}").getrandbits(48)
    return practice(sheet.topics[number - 1], seed)


def wording(number: int, problem: Problem) -> tuple[str, str]:
    """The text before the problem's picture, and after it."""
    asks = []
    for label, part in labelled(number, problem):
        marks = f"{part.marks} mark{'s' * (part.marks > 1)}"
        form = part.form().strip('[]"')
        asks.append(f"**{label}** *({marks}; give {form})* {part.question()}")
    return problem.setting, "\n\n".join(asks)


def labelled(number: int, problem: Problem) -> list[tuple[str, Part]]:
    return [(f"{number}{k}", part) for k, part in zip(ascii_lowercase, problem.parts)]


def exact_answer(part: Any) -> str:
    return part.answer if isinstance(part.answer, str) else plain(part.answer)


def edition_of(topics: list[str]) -> str:
    """Changes if a family comes to draw other numbers, and not if it is reworded."""
    problems = (practice(topic, seed) for topic in topics for seed in range(3))
    answers = [exact_answer(part) for problem in problems for part in problem.parts]
    return hashlib.sha256(repr(answers).encode()).hexdigest()[:8]


def _part(sheet: Sheet, label: str) -> Part:
    number = int(label[:-1])
    return dict(labelled(number, drawn(sheet, number)))[label]


def _is_blank(answer: Any) -> bool:
    return answer is ... or answer is None or not str(answer).strip()


def _judged(part: Part, answer: Any) -> tuple[str, str]:
    status, message = part.judge(answer)
    return status, message.replace("`", "").replace('"', "")  # it is not Markdown here


def _as_read(part: Part, answer: Any) -> str:
    if isinstance(part, Pick):
        return str(answer).strip().upper()
    wanted = 1 if part.form() == "a number" else None
    numbers = numbers_in(answer, wanted) or ()
    return ", ".join(f"{x:g}" if isinstance(x, float) else str(x) for x in numbers)
