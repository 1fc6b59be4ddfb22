"""How a verdict looks.

Right, wrong and not attempted each have their own mark, words and shape: a tick in a
frame, a cross beside a bar, and a ring in plain italics. GitHub removes styles, so the
styles only strengthen a difference that the Markdown already makes.
"""

from dataclasses import dataclass

from svmlib.exercises.kinds import Exercise, Status

MARKS = {"right": "✓", "wrong": "✗", "untouched": "○"}
HEADINGS = {
    "right": "Correct",
    "wrong": "Not yet right",
    "untouched": "Not attempted yet",
}
FRAME = (
    "display: inline-block; margin: 6px 0; padding: 8px 16px; font-size: 125%; "
    "border: 3px solid #009e73; border-radius: 12px"
)
BAR = "margin: 6px 0; padding: 4px 14px; border-left: 10px solid #d55e00"


@dataclass(repr=False)
class Verdict:
    """The result of a check. In a notebook it shows the hint and solution, folded."""

    number: str
    status: Status
    message: str
    exercise: Exercise

    @property
    def passed(self) -> bool:
        return self.status == "right"

    def __bool__(self) -> bool:
        return self.passed

    @property
    def _heading(self) -> str:
        # An edit that misses a planted mistake looks to us like no edit at all.
        if self.status == "untouched" and getattr(self.exercise, "planted", None):
            return "Still to mend"
        return HEADINGS[self.status]

    def __repr__(self) -> str:
        mark = "" if self.status == "untouched" else MARKS[self.status]
        return f"{mark} Exercise {self.number}. {self._heading}. {self.message}".strip()

    def _repr_markdown_(self) -> str:
        title = f"{MARKS[self.status]} Exercise {self.number}: {self._heading}."
        if self.status == "right":
            parts = [f'<div style="{FRAME}"><b>{title}</b></div>', self.message]
        elif self.status == "wrong":
            text = f"**{title}** {self.message}"
            parts = [f'<blockquote style="{BAR}">', text, "</blockquote>"]
        else:
            parts = [f"*{title}* {self.message}"]
        if not self.passed:
            parts.append(_fold("Hint", self.exercise.hint))
        parts.append(_fold("Worked solution", self.exercise.worked()))
        return "\n\n".join(part for part in parts if part)


def _fold(title: str, text: str) -> str:
    return f"<details><summary>{title}</summary>\n\n{text}\n\n</details>"
