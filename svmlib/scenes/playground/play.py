"""The playground as a scene, which joins the points, the controls and the picture."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from svmlib.plots import style
from svmlib.plots.figure import Figure
from svmlib.plots.marks import Dots, Mark
from svmlib.scenes.controls import Menu
from svmlib.scenes.playground import picture, readout, saving, settings
from svmlib.scenes.playground.board import Board, State
from svmlib.scenes.playground.fitting import Fit, fit_model
from svmlib.scenes.playground.points import checked
from svmlib.scenes.playground.presets import (
    CLASS_NAMES,
    OWN_POINTS,
    Preset,
    every_preset,
)
from svmlib.scenes.playground.program import program
from svmlib.scenes.playground.stepping import MOST_STEPS
from svmlib.scenes.scene import PENDING, Scene, prepared_by


class Play(Scene):
    """Beside its controls it has a `brush`, which says what a click does."""

    def __init__(self, presets: dict[str, Preset]) -> None:
        self.board = Board(presets)
        self.brush = Menu("click adds", settings.brushes(CLASS_NAMES))
        self.fit = Fit(self.board.state.points, {})
        self.picture = Figure([], picture.ALT)  # of the fit, without the cursor
        rules = settings.when_shown(lambda: len(np.unique(self.board.state.points.y)))
        super().__init__(self._draw_all, shown_when=rules, **settings.make_controls())
        self.listens = "everything"

    @property
    def code(self) -> str:
        return program(self.fit, self.picture.note)

    def move(self, name: str, value: Any) -> None:
        if name == "preset":
            board = self.board
            self._replace(board.own() if value == OWN_POINTS else board.presets[value])
        else:
            super().move(name, value)

    def handle(self, event: dict[str, Any]) -> bool:
        board, key = self.board, event.get("key", "")
        if event["type"] == "rest":
            return self.finish_readout()
        if key.lower() == "z":
            self.undo()
            return True
        if key.isdigit():
            self.brush.value = int(key)
        state, selected = board.state, board.selected
        board.handle(event, self.brush.value)
        # A host may hand over several events before it draws, and so before the refit.
        is_as_drawn = board.state is state and state.points is self.fit.data
        if is_as_drawn and board.selected == selected and not key:
            self._show_tip()
            return False
        self._put({})
        return True

    def set_points(self, X: ArrayLike, y: ArrayLike | None = None) -> None:
        labels = np.ones(np.shape(X)[:1], dtype=int) if y is None else y
        state = self.board.state_of(checked(X, labels))
        self._replace(state, {"model": self._model_for(state, y is None)})

    def undo(self) -> None:
        self._put(self.board.undo())

    def to_bytes(self) -> bytes:
        """A points file."""
        return saving.to_bytes(self.board.state, self.controls)

    def load(self, path: Path) -> list[str]:
        """Read a points file. Returns a sentence on each thing that was skipped."""
        state, values, problems = saving.load(path, self.board, self.controls)
        self._replace(state, values)
        return problems

    def finish_readout(self) -> bool:
        """Work out what was too slow for a drag. Returns whether there was any."""
        pending = [k for k, text in self.picture.readout.items() if text == PENDING]
        for name in pending:
            self.picture.readout[name] = readout.held_out_by_second_fit(self.fit)
        return bool(pending)

    def _replace(self, state: State, values: dict[str, Any] | None = None) -> None:
        """Show other points under these settings, as one step that can be undone."""
        is_one_class = len(np.unique(state.points.y)) == 1
        values = {"model": self._model_for(state, is_one_class)} | (values or {})
        self.board.load(state, {name: self.controls[name].value for name in values})
        self._put(values)

    def _model_for(self, new: State, lacks_classes: bool) -> str:
        model, old = self.controls["model"].value, self.board.state
        if new.preset == "sine" or lacks_classes and model in settings.CLASSIFIERS:
            return "SVR"
        was_a_curve = old.preset == "sine" or len(np.unique(old.points.y)) == 1
        is_a_curve = len(np.unique(new.points.y)) == 1
        return "SVC" if model == "SVR" and was_a_curve and not is_a_curve else model

    def _put(self, values: dict[str, Any]) -> None:
        """Set these controls, and those that follow from the points."""
        state = self.board.state
        if "step" in values:
            self.controls["step"].high = MOST_STEPS  # the next fit will lower it
        for name, value in (values | {"preset": state.preset}).items():
            self.controls[name].value = value
        self.brush.options = settings.brushes(state.points.classes)

    def _draw_all(self, **values: Any) -> Figure:
        state, hidden = self.board.state, self.hidden
        shown = {name: value for name, value in values.items() if name not in hidden}
        if self.fit.data is not state.points or self.fit.shown != shown:
            fit = fit_model(state.points, shown)
            self.picture = picture.draw(fit, state.limits, state.held_out)
            self.fit = fit
            if fit.progress:
                self.controls["step"].end_at(fit.progress.last)
                shown["step"] = fit.progress.step
        self._show_tip()
        (panel,) = self.picture.panels
        marks = panel.marks + self._cursor()
        return replace(self.picture, panels=[replace(panel, marks=marks)])

    def _show_tip(self) -> None:
        row = self.board.hovered
        self.tip = {} if row is None else readout.tip(self.fit, row)

    def _cursor(self) -> list[Mark]:
        board = self.board
        if board.selected is not None:
            at = board.state.points.X[board.selected]
            return [Dots(at, style.PINK, "square", 28, True)]
        if board.cursor is not None:
            return [Dots(board.cursor, style.PINK, "cross", 14)]
        return []


playground = prepared_by(lambda: {"presets": every_preset()})(Play)
