"""Turns all that is on screen into a points file, and back."""

from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from svmlib._arrays import Array
from svmlib.scenes.playground import files, settings
from svmlib.scenes.playground.board import ASPECT, Board, State
from svmlib.scenes.playground.presets import OWN_POINTS

EDGES = ("left", "right", "bottom", "top")


class Loaded(NamedTuple):
    state: State
    values: dict[str, Any]  # for those controls that the file can set
    problems: list[str]


def to_bytes(state: State, controls: dict[str, Any]) -> bytes:
    values = {name: control.value for name, control in controls.items()}
    view = dict(zip(EDGES, state.limits.ravel().tolist()))
    return files.to_csv(state.points, values | view)


def load(path: Path, board: Board, controls: dict[str, Any]) -> Loaded:
    """The points, with every setting that can be used and a word on the others."""
    contents = files.read(path)
    if contents.settings is None:
        return Loaded(board.state_of(contents.points), {}, contents.problems)
    values: dict[str, Any] = {}
    unusable = []
    names = {name.lower(): name for name in (*controls, *EDGES)}
    for key, text in contents.settings.items():
        name = names.get(key, key)
        try:
            if name in EDGES:
                values[name] = float(text)
            else:
                values[name] = settings.parse(controls[name], text)
        except (KeyError, ValueError):
            unusable.append(f"{name}={text}"[:30])
    missing = [name for key, name in names.items() if key not in contents.settings]
    problems = [
        f"{path.name} {fault}: {', '.join(which[:6])}{', …' * (len(which) > 6)}."
        for fault, which in [
            ("has damaged or unknown settings, which were skipped", unusable),
            ("lacks some settings, which stay as they were", missing),
        ]
        if which
    ]
    state = board.state_of(contents.points, values.pop("preset", OWN_POINTS))
    limits = np.reshape([values.pop(edge, np.nan) for edge in EDGES], (2, 2))
    if _frames(limits, contents.points.X):
        state = state._replace(limits=limits)
    return Loaded(state, values, problems + contents.problems)


def _frames(limits: Array, X: Array) -> bool:
    """Whether this view has the picture's shape, and holds every point."""
    low, high = limits.T
    if not (np.abs(limits) < 1e15).all() or (low >= high).any():
        return False
    width, height = high - low
    slop = width / 100  # a point at the edge may have been rounded outwards
    holds = np.array_equal(X, X.clip(low - slop, high + slop))
    return bool(holds and np.isclose(width / height, ASPECT, rtol=0.01))
