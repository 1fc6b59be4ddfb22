"""The points, what the pointer and the keys do to them, and undo."""

from collections import deque
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from svmlib._arrays import Array
from svmlib.datasets import Dataset
from svmlib.plots.axes import span
from svmlib.scenes.playground.points import MOST_POINTS
from svmlib.scenes.playground.presets import DECIMALS, OWN_POINTS, Preset

ERASER = 0
ASPECT = 1.35  # the picture's width over its height
ARROWS = {
    "ArrowLeft": (-1, 0),
    "ArrowRight": (1, 0),
    "ArrowUp": (0, 1),
    "ArrowDown": (0, -1),
}


class State(NamedTuple):
    points: Dataset
    held_out: Dataset | None
    limits: Array  # one row an axis; fixed, so that nothing shifts under a drag
    preset: str  # where the points came from


class Board:
    """Edits never change an array in place, so an old `State` can be gone back to."""

    def __init__(self, presets: dict[str, Preset]) -> None:
        self.presets = {
            name: State(points, held_out, _limits(points.X), name)
            for name, (points, held_out) in presets.items()
        }
        self.state = next(iter(self.presets.values()))
        # Each earlier state, with the settings to put back when it returns.
        self.history: deque[tuple[State, dict[str, Any]]] = deque(maxlen=500)
        self.selected: int | None = None
        self.hovered: int | None = None
        self.cursor: Array | None = None  # where the keyboard would add a point
        self._grip: Array | None = None  # from the pointer to the point that it holds
        self._mid_gesture = False  # so that a whole drag is one step of undo

    def state_of(self, points: Dataset, preset: str = OWN_POINTS) -> State:
        """Points keep a preset's name and spare points, while one of it is left."""
        if preset != OWN_POINTS:
            original = self.presets[preset]
            places = set(map(tuple, original.points.X.tolist()))
            one_is_left = not places.isdisjoint(map(tuple, points.X.tolist()))
            if one_is_left or not len(points.y):
                return State(points, original.held_out, _limits(points.X), preset)
        return State(points, None, _limits(points.X), OWN_POINTS)

    def load(self, state: State, settings: dict[str, Any]) -> None:
        self.history.append((self.state, settings))
        self._reset(state)

    def undo(self) -> dict[str, Any]:
        """Go back a step, and return the settings to put back."""
        state, settings = self.history.pop() if self.history else (self.state, {})
        self._reset(state)
        return settings

    def own(self) -> State:
        """The user's own points as they last were. With none, these become theirs."""
        earlier = (state for state, _ in reversed(self.history))
        adopted = self.state._replace(held_out=None, preset=OWN_POINTS)
        return next((state for state in earlier if state.preset == OWN_POINTS), adopted)

    def delete_selected(self) -> None:
        if self.selected is not None:
            keep = np.arange(len(self.state.points.y)) != self.selected
            self.load(self._with(self.state.points.rows(keep)), {})

    def handle(self, event: dict[str, Any], brush: int) -> None:
        if event["type"] == "key":
            self._press(event["key"], event["shift"], brush)
        elif event["type"] == "leave":
            self._grip = self.hovered = None
        else:
            self._point(event, brush)

    def _point(self, event: dict[str, Any], brush: int) -> None:
        at = np.array([event["x"], event["y"]])
        if self._grip is not None and event["type"] != "down":
            self._move_selected(at + self._grip)
            self._grip = self._grip if event["type"] == "move" else None
            return
        distances = np.linalg.norm(self.state.points.X - at, axis=1)
        near = distances.min(initial=np.inf) <= event["reach"]
        self.hovered = int(distances.argmin()) if near else None
        if event["type"] == "down":
            self.selected, self.cursor, self._mid_gesture = self.hovered, None, False
            if event["erase"] or brush == ERASER:
                self.delete_selected()
            elif near or self._add(at, brush):
                self._grip = self.state.points.X[self.selected] - at

    def _press(self, key: str, shift: bool, brush: int) -> None:
        X, limits = self.state.points.X, self.state.limits
        cursor = limits.mean(axis=1) if self.cursor is None else self.cursor
        cursor = cursor if self.selected is None else X[self.selected]
        if key in ARROWS:
            stride = np.ptp(limits[0]) / (20 if shift else 100)
            self.cursor = np.clip(cursor + stride * np.array(ARROWS[key]), *limits.T)
            self._move_selected(self.cursor)
        elif key in ("Enter", " "):
            if self.selected is None and brush != ERASER:
                self._add(cursor, brush)
            self.selected, self.cursor = None, cursor
        elif key in ("Delete", "Backspace"):
            self.delete_selected()
        elif key.lower() in ("n", "p") and len(X):
            step = 1 if key.lower() == "n" else -1
            last = min(0, -step) if self.selected is None else self.selected
            self.selected, self._mid_gesture = (last + step) % len(X), False
        self.hovered = self.selected

    def _add(self, at: Array, label: int) -> bool:
        X, y = self.state.points
        if len(y) < MOST_POINTS:
            self._mid_gesture = False
            self._edit(X=np.vstack([X, self._tidy(at)]), y=np.append(y, label))
            self.selected = self.hovered = len(y)
        return len(y) < MOST_POINTS

    def _move_selected(self, to: Array) -> None:
        X = self.state.points.X.copy()
        if self.selected is not None and not np.allclose(
            to, X[self.selected], 1e-12, 0
        ):
            X[self.selected] = self._tidy(to)
            self._edit(X=X)

    def _tidy(self, at: Array) -> Array:
        limits = self.state.limits
        decimals = DECIMALS - int(np.floor(np.log10(np.ptp(limits[0]))))
        return np.clip(at, *limits.T).round(decimals)

    def _edit(self, **arrays: Any) -> None:
        if not self._mid_gesture:
            self.history.append((self.state, {}))
        self._mid_gesture = True
        self.state = self._with(replace(self.state.points, **arrays))

    def _with(self, points: Dataset) -> State:
        state = self.state_of(points, self.state.preset)
        return state._replace(limits=self.state.limits)

    def _reset(self, state: State) -> None:
        self.state, self._mid_gesture = state, False
        self.selected = self.hovered = self._grip = self.cursor = None


def _limits(X: Array) -> Array:
    """A view of the picture's shape that holds the points, with room to add more."""
    if len(X) == 0:
        X = np.array([[-1.5, -1.5], [1.5, 1.5]])
    tight = np.array([span(column, pad=0.12) for column in X.T])
    half = (np.ptp(tight, axis=1) / [ASPECT, 1]).max() / 2
    return tight.mean(axis=1)[:, None] + half * np.array([[-ASPECT, ASPECT], [-1, 1]])
