"""A picture as a host sends it to `widgets/paint.js`."""

from dataclasses import asdict
from typing import Any

import numpy as np

from svmlib.plots.figure import Figure
from svmlib.plots.marks import Dots, Image, Line, Mark, Text
from svmlib.plots.style import DASHES
from svmlib.scenes.scene import PENDING


def encode(figure: Figure) -> dict[str, Any]:
    """A figure as JSON, with its arrays as bytes."""
    return {
        "panels": [
            vars(panel)
            | {
                "x": asdict(panel.x),
                "y": asdict(panel.y),
                "marks": [_encode_mark(mark) for mark in panel.marks],
            }
            for panel in figure.panels
        ],
        "legend": [_look(mark) for mark in figure.legend()],
        "readout": list(figure.readout.items()),
        "unfinished": PENDING in figure.readout.values(),
        "alt": figure.alt,
        "note": figure.note,
        "columns": figure.columns,
        "height": figure.height,
    }


def _look(mark: Mark) -> dict[str, Any]:
    plain = {k: v for k, v in vars(mark).items() if isinstance(v, str | int | float)}
    if isinstance(mark, Line):
        plain["dash"] = DASHES[mark.dash]  # type: ignore[assignment]
    return plain | {"kind": type(mark).__name__}


def _encode_mark(mark: Mark) -> dict[str, Any]:
    if isinstance(mark, Image):
        height, width, _ = mark.pixels.shape
        shape = {"width": width, "height": height, "extent": list(mark.extent)}
        return _look(mark) | shape | {"pixels": mark.pixels.tobytes()}
    if isinstance(mark, Text):
        return _look(mark) | {"at": [float(value) for value in mark.at]}
    points = np.asarray(mark.points, dtype="<f8")
    encoded = _look(mark) | {"points": points.tobytes()}
    if isinstance(mark, Dots):
        encoded["size"] = np.atleast_1d(mark.size).round(1).tolist()
    return encoded
