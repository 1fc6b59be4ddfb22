"""The widget that paints a `Figure` in the browser. `paint.js` does the drawing."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import anywidget
import traitlets

from svmlib.plots.figure import Figure
from svmlib.scenes.frame import encode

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
