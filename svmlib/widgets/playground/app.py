"""The playground widget, which joins the points, the controls and the picture."""

import html
import warnings
from dataclasses import replace
from io import BytesIO
from os import PathLike
from pathlib import Path
from typing import Any

import ipywidgets as ipw
import numpy as np
from numpy.typing import ArrayLike

from svmlib._arrays import Array
from svmlib._files import write_new
from svmlib.plots import style
from svmlib.plots.figure import Dots, Figure, Mark
from svmlib.widgets.canvas import PENDING
from svmlib.widgets.controls import button, menu, tick
from svmlib.widgets.explorer import Explorer
from svmlib.widgets.playground import layout, picture, readout, saving, settings
from svmlib.widgets.playground.board import Board, State, preset_state, state_of
from svmlib.widgets.playground.file_bar import IMAGE_TYPES, PICTURE_TYPES, FileBar
from svmlib.widgets.playground.fitting import Fit, fit_model
from svmlib.widgets.playground.points import checked
from svmlib.widgets.playground.presets import CLASS_NAMES, OWN_POINTS
from svmlib.widgets.playground.program import program
from svmlib.widgets.playground.stepping import MOST_STEPS

DELETE = {"type": "key", "key": "Delete", "shift": False}


def playground(X: ArrayLike | None = None, y: ArrayLike | None = None) -> "Playground":
    """Points to add, drag and delete, under any model. It starts with X and y if given.

    Examples
    --------
    >>> play = playground([[0, 0], [2, 0]], ["a", "b"])
    >>> play.controls["kernel"].value = "linear"
    >>> play.model.coef_
    array([[1., 0.]])
    """
    made = Playground()
    if X is not None:
        made.set_points(X, y)
    return made


class Playground(Explorer):
    """What `playground()` returns.

    Attributes
    ----------
    X, y
        Copies of the points, and of their classes, numbered from 1.
    model
        The fitted model on screen, or None if there is none. While stepping through
        SMO it is the unfinished one, as its `certificate_` says.
    code
        A short program that reproduces it.
    """

    def __init__(self) -> None:
        self._board = Board(preset_state("moons"))
        self._fit = Fit(self._board.state.points, {})
        self._picture = Figure([], picture.ALT)  # of the fit, without the cursor
        self._moving_controls = False
        self._brush = menu("click adds", settings.brushes(CLASS_NAMES))
        self._files = FileBar(self.save, self._load_and_tell, self.export, self._guard)
        self._show_code, self._code = tick("code"), ipw.HTML()
        rules = settings.when_shown(lambda: len(np.unique(self.y)))
        super().__init__(self._draw_all, rules, **settings.make_controls())
        self.layout.max_width = "100%"
        self.add_class("svm-playground")
        self._show_code.observe(self._refresh, "value")
        self.canvas.listen(self._on_event, to="everything")

    @property
    def X(self) -> Array:
        return self._board.state.points.X.copy()

    @property
    def y(self) -> Array:
        return self._board.state.points.y.copy()

    @property
    def model(self) -> Any:
        return self._fit.model

    @property
    def code(self) -> str:
        return program(self._fit, self._picture.note)

    def set_points(self, X: ArrayLike, y: ArrayLike | None = None) -> None:
        """Replace the points. `undo` brings the old ones back."""
        labels = np.ones(np.shape(X)[:1], dtype=int) if y is None else y
        state = state_of(checked(X, labels))
        self._replace(state, {"model": self._model_for(state, y is None)})

    def undo(self) -> None:
        """Take back the last change to the points, and any that it made to settings."""
        self._files.tell("")
        self._move_controls(self._board.undo())

    def save(self, path: str | PathLike = "points.csv") -> Path:
        """Write the points and settings as CSV, never over an existing file.

        Returns the path, which has a number added if the name was taken.
        """
        path = Path(path)
        path = path.with_suffix(".csv") if path.suffix.lower() in IMAGE_TYPES else path
        written = write_new(path, saving.to_bytes(self._board.state, self.controls))
        self._files.saved.append(written)
        return written

    def load(self, path: str | PathLike = "points.csv") -> None:
        """Replace the points with this very file's, and the settings if it has them.

        Settings that cannot be used are skipped, with a warning.
        """
        if problems := self._load(Path(path)):
            warnings.warn(" ".join(problems), stacklevel=2)

    def export(self, path: str | PathLike = "playground.png") -> Path:
        """Write the picture as PNG, SVG or PDF, never over an existing file."""
        path, content = Path(path), BytesIO()
        if path.suffix.lower() not in PICTURE_TYPES:
            raise ValueError(
                f"The name must end in one of {PICTURE_TYPES}: {path.name!r}."
            )
        self._finish_readout()
        drawing = self._picture.to_matplotlib()
        drawing.savefig(content, format=path.suffix[1:], dpi=200, bbox_inches="tight")
        return write_new(path, content.getvalue())

    def _load(self, path: Path) -> list[str]:
        state, values, problems = saving.load(path, self.controls)
        is_one_class = len(np.unique(state.points.y)) == 1
        self._replace(state, {"model": self._model_for(state, is_one_class)} | values)
        return problems

    def _load_and_tell(self, path: Path) -> str:
        before, problems = self.controls["model"].value, self._load(path)
        now, count = self.controls["model"].value, len(self.y)
        loaded = f"Loaded {count} point{'s' * (count != 1)} from {path}"
        return " ".join([loaded + f", under {now}" * (now != before) + ".", *problems])

    def _model_for(self, new: State, lacks_classes: bool) -> str:
        model, old = self.controls["model"].value, self._board.state
        if new.preset == "sine" or lacks_classes and model in settings.CLASSIFIERS:
            return "SVR"
        was_a_curve = old.preset == "sine" or len(np.unique(old.points.y)) == 1
        is_a_curve = len(np.unique(new.points.y)) == 1
        return "SVC" if model == "SVR" and was_a_curve and not is_a_curve else model

    def _replace(self, state: State, values: dict[str, Any]) -> None:
        """Show other points under these settings, as one step that can be undone."""
        self._files.tell("")
        self._board.load(state, {name: self.controls[name].value for name in values})
        self._move_controls(values)

    def _move_controls(self, values: dict[str, Any]) -> None:
        """Move several controls, and draw once."""
        self._moving_controls = True
        try:
            if "step" in values:
                self.controls["step"].max = MOST_STEPS  # the next fit will lower it
            for name, value in (values | {"preset": self._board.state.preset}).items():
                self.controls[name].value = value
        finally:
            self._moving_controls = False
        self._refresh()

    def _refresh(self, change: Any = None) -> None:
        if self._moving_controls:
            return
        if change is None or change["owner"] is not self.controls["preset"]:
            return super()._refresh()
        with self._guard():
            name = change["new"]
            state = self._board.own() if name == OWN_POINTS else preset_state(name)
            is_one_class = len(np.unique(state.points.y)) == 1
            self._replace(state, {"model": self._model_for(state, is_one_class)})

    def _arrange(self) -> list[ipw.Widget]:
        preset, *parameters = self.controls.values()
        tools = [
            button("Undo", self.undo),
            button("Delete point", lambda: self._on_event(DELETE)),
            self._files.box,
            *self._files.buttons,
            self._show_code,
            self._files.replies,
        ]
        controls = [preset, self._brush, *parameters]
        return [*layout.arrange(controls, self.canvas, tools), self._code]

    def _on_event(self, event: dict[str, Any]) -> None:
        with self._guard():
            board, key = self._board, event.get("key", "")
            if event["type"] == "rest":
                return self._finish_readout()
            if key.lower() == "z":
                return self.undo()
            if key.isdigit():
                self._brush.value = int(key)
            state, selected = board.state, board.selected
            board.handle(event, self._brush.value)
            if board.state is not state or board.selected != selected or key:
                self._move_controls({})
            else:
                self._show_tip()

    def _finish_readout(self) -> None:
        for name, text in self._picture.readout.items():
            if text == PENDING:
                self._picture.readout[name] = readout.held_out_by_second_fit(self._fit)
                self._refresh()

    def _repr_mimebundle_(self, **options: Any) -> tuple[dict, dict]:
        self._finish_readout()  # a still cannot wait for it
        return super()._repr_mimebundle_(**options)

    def _show_tip(self) -> None:
        row = self._board.hovered
        self.canvas.tip = {} if row is None else readout.tip(self._fit, row)

    def _draw_all(self, **values: Any) -> Figure:
        shown = {
            k: v for k, v in values.items() if self.controls[k].layout.display != "none"
        }
        state = self._board.state
        if self._fit.data is not state.points or self._fit.shown != shown:
            fit = fit_model(state.points, shown)
            self._picture = picture.draw(fit, state.limits, state.held_out)
            self._fit = fit
            if fit.progress:
                self.controls["step"].max = fit.progress.last
        self._show_tip()
        self._name_the_brushes()
        self._code.value = (
            f"<pre class='svm-code'>{html.escape(self.code)}</pre>"
            if self._show_code.value
            else ""
        )
        (panel,) = self._picture.panels
        marks = panel.marks + self._cursor()
        return replace(self._picture, panels=[replace(panel, marks=marks)])

    def _name_the_brushes(self) -> None:
        options = tuple(settings.brushes(self._board.state.points.classes).items())
        if options != tuple(self._brush.options):
            self._brush.options, self._brush.value = options, self._brush.value

    def _cursor(self) -> list[Mark]:
        board = self._board
        if board.selected is not None:
            return [Dots(self.X[board.selected], style.PINK, "square", 28, True)]
        if board.cursor is not None:
            return [Dots(board.cursor, style.PINK, "cross", 14)]
        return []
