"""The widget that paints a `Figure` in the browser. `paint.js` does the drawing."""

from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Any

import anywidget
import numpy as np
import traitlets

from svmlib.plots.figure import Figure
from svmlib.plots.marks import Dots, Image, Line, Mark, Text
from svmlib.plots.style import DASHES
from svmlib.scenes.scene import PENDING

HERE = Path(__file__).parent


def _source(*names: str) -> str:
    return "\n".join((HERE / name).read_text(encoding="utf-8") for name in names)


class Canvas(anywidget.AnyWidget):
    """Shows the newest `frame`; a `message` is laid over it."""

    # anywidget loads one module, so the files are joined and share a scope.
    _esm = _source("paint.js", "pointer.js", "canvas.js")
    # The stills' style comes too, for a JupyterLab that `svmlib.lab` did not open.
    _css = _source("canvas.css", "../lab/everyone/custom.css")

    frame = traitlets.Dict().tag(sync=True)
    message = traitlets.Unicode().tag(sync=True)

    tip = traitlets.Dict().tag(sync=True)  # text, columns, and the point it is about
    listening = traitlets.Unicode().tag(sync=True)  # "", "clicks" or "everything"

    def listen(self, handler: Callable[[dict[str, Any]], None], to: str) -> None:
        """Pass the pointer's and the keyboard's events to `handler`; see pointer.js."""

        def receive(_widget: Any, events: list[dict[str, Any]], _buffers: Any) -> None:
            try:
                for event in events:
                    handler(event)
            finally:
                self.send("ready")

        self.listening = to
        self.on_msg(receive)

    def show(self, figure: Figure) -> None:
        with self.hold_sync():
            self.frame, self.message = encode(figure), ""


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
