"""A scene: some controls, and a function from their values to a `Figure`."""

import warnings
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, NamedTuple, TypeAlias

from svmlib.plots.figure import Figure
from svmlib.problem import NotSeparableError
from svmlib.scenes.controls import Control
from svmlib.separability import SingularGramError

PENDING = "…"  # a readout that is worked out once the input comes to rest

Rules: TypeAlias = Mapping[str, Callable[[dict[str, Any]], bool]]


class CannotDraw(Exception):
    """These settings have no picture. The text says why; it is not a bug."""


REFUSALS = (CannotDraw, NotSeparableError, SingularGramError)


class Scene:
    """An explorer with no screen. A host shows its controls and paints its pictures.

    The host calls `move` when the user moves a control, `handle` with the pointer's
    events if the scene `listens`, and then `draw`. Any of these may change `controls`,
    so it reads them again afterwards.

    Attributes
    ----------
    controls
        The controls by name, each with its `value`.
    rows
        Their names in rows, if they must keep their places as some come and go.
    listens
        "", "clicks" or "everything".
    tip
        A few words to show beside a point: `text`, `columns`, and where it is `at`.

    Examples
    --------
    >>> from svmlib import scenes
    >>> scene = scenes.build("first_svm", scenes.prepare("first_svm"))
    >>> scene.move("C", 0.01)
    >>> scene.draw().readout["support vectors"]
    '120 of 120'
    """

    def __init__(
        self,
        draw: Callable[..., Figure],
        *rows: Mapping[str, Control],
        shown_when: Rules | None = None,
        on_click: Callable[[float, float], dict[str, Any]] | None = None,
        **controls: Control,
    ) -> None:
        in_rows = {name: control for row in rows for name, control in row.items()}
        self.controls: dict[str, Any] = in_rows | controls
        self.rows = [list(row) for row in rows]
        self.listens = "clicks" if on_click else ""
        self.tip: dict[str, Any] = {}
        self._draw, self._shown_when, self._on_click = draw, shown_when or {}, on_click

    @property
    def values(self) -> dict[str, Any]:
        return {name: control.value for name, control in self.controls.items()}

    @property
    def hidden(self) -> set[str]:
        """The controls that do not apply to the others' values."""
        values = self.values
        return {name for name, rule in self._shown_when.items() if not rule(values)}

    def move(self, name: str, value: Any) -> None:
        self.controls[name].value = value

    def handle(self, event: dict[str, Any]) -> bool:
        """Take an event, as pointer.js describes. Returns whether to draw again."""
        moves = self._on_click(event["x"], event["y"]) if self._on_click else {}
        for name, value in moves.items():
            self.move(name, value)
        return bool(moves)

    def draw(self) -> Figure:
        """The picture. If there is none, it raises one of `REFUSALS` to say why."""
        return noting_warnings(lambda: self._draw(**self.values))


class Recipe(NamedTuple):
    """A scene in two parts, so that they can run in different places."""

    prepare: Callable[..., dict[str, Any]]  # makes its arrays, with any library
    build: Callable[..., Scene]  # takes them by name, and needs only NumPy


def prepared_by(prepare: Callable[..., dict[str, Any]]) -> Callable[..., Recipe]:
    return lambda build: Recipe(prepare, build)


def nothing() -> dict[str, Any]:
    return {}


def noting_warnings(draw: Callable[[], Figure]) -> Figure:
    """Draw, and put the first warning of a fit under the picture."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", UserWarning)
        figure = draw()
    told = [str(w.message) for w in caught if issubclass(w.category, UserWarning)]
    return replace(figure, note=" ".join([figure.note, *told[:1]]).strip())
