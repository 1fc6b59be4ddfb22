"""An explorer: controls, and a function from their values to a `Figure`."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from threading import RLock
from typing import Any

import ipywidgets as ipw
from IPython.core.getipython import get_ipython

from svmlib.plots.figure import Figure
from svmlib.scenes.scene import REFUSALS, noting_warnings
from svmlib.widgets.canvas import Canvas
from svmlib.widgets.column import Column

HOW_TO_WAKE = (
    "A still picture. To wake it, run the cells down to here, or Run → Run All Cells."
)

# Callbacks may run beside a cell, on another thread, and catching warnings is global.
_drawing = RLock()
# For each cell, the run that last made explorers, and those explorers.
_made_in_cell: dict[str, tuple[str, list["Explorer"]]] = {}


class Explorer(Column):
    """A live picture. The functions in `svmlib.widgets` each return one.

    Attributes
    ----------
    controls
        The ipywidgets controls, by name. Set a `value` to move one from Python.
    figure
        The picture now shown.
    errors
        Unexpected exceptions raised while drawing, most recent last.

    Examples
    --------
    >>> from svmlib import widgets
    >>> explorer = widgets.first_svm()
    >>> explorer.controls["C"].value = 0.01
    >>> explorer.figure.readout["support vectors"]
    '120 of 120'
    """

    def __init__(
        self,
        draw: Callable[..., Figure],
        shown_when: Mapping[str, Callable[[dict[str, Any]], bool]] | None = None,
        **controls: Any,
    ) -> None:
        self.controls = controls
        self.canvas = Canvas(layout={"width": "100%"})
        self.figure = Figure([], "Nothing has been drawn yet.")
        self.errors: list[Exception] = []
        self._draw, self._shown_when = draw, shown_when or {}
        self._busy = self._stale = False
        super().__init__(self._arrange(), layout={"max_width": "900px"})
        self.add_class("svm-explorer")
        for control in controls.values():
            control.observe(self._refresh, "value")
        self._replace_earlier_runs()
        self._refresh()

    def close(self) -> None:
        """Release this explorer and every widget in it."""
        if self.comm is not None:
            for control in self.controls.values():
                control.unobserve_all()
            _close_parts(self)
        super().close()

    def _arrange(self) -> list[ipw.Widget]:
        layout = {"flex_flow": "row wrap", "justify_content": "center"}
        return [ipw.Box(list(self.controls.values()), layout=layout), self.canvas]

    def _refresh(self, _change: Any = None) -> None:
        """Draw the newest values. If that moves a control, draw again."""
        with self._guard():
            self._stale = True
            if self._busy:
                return
            self._busy = True
            try:
                with self.canvas.hold_sync():
                    while self._stale:
                        self._stale = False
                        self.figure = noting_warnings(
                            lambda: self._draw(**self._values())
                        )
                    self.canvas.show(self.figure)
            finally:
                self._busy = False

    def _values(self) -> dict[str, Any]:
        """The controls' values. Those that do not apply are hidden on the way."""
        values = {name: control.value for name, control in self.controls.items()}
        for name, applies in self._shown_when.items():
            self.controls[name].layout.display = None if applies(values) else "none"
        return values

    @contextmanager
    def _guard(self) -> Iterator[None]:
        """Show what goes wrong in a callback, which ipywidgets would hide in a log."""
        with _drawing:
            try:
                yield
            except REFUSALS as reason:
                self.canvas.message = str(reason)
            except Exception as error:
                self.errors = [*self.errors[-9:], error]
                self.canvas.message = (
                    f"Something went wrong: {type(error).__name__}: {error} "
                    "(Move a control to try again.)"
                )

    def _replace_earlier_runs(self) -> None:
        """Close the explorers that this cell made when it last ran."""
        request = getattr(get_ipython(), "parent_header", None) or {}
        cell = request.get("metadata", {}).get("cellId")
        if cell:
            run = request["header"]["msg_id"]
            earlier_run, explorers = _made_in_cell.get(cell, (run, []))
            while earlier_run != run and explorers:
                explorers.pop().close()
            _made_in_cell[cell] = run, [*explorers, self]

    def __repr__(self) -> str:
        return f"<Explorer: {self.figure.alt}>"

    def _repr_mimebundle_(self, **options: Any) -> tuple[dict, dict]:
        """The widget, and a still of it for a reader with no kernel."""
        still = replace(self.figure, note=self.canvas.message or HOW_TO_WAKE)
        data, metadata = still._repr_mimebundle_()
        if self.comm is not None:
            # In Colab, anywidget names there the widget manager that can show a canvas.
            metadata |= (self.canvas._repr_mimebundle_() or ({}, {}))[1]
        return data | super()._repr_mimebundle_(**options)[0], metadata


def _close_parts(widget: ipw.Widget) -> None:
    parts = [getattr(widget, name, None) for name in ("layout", "style")]
    for part in [*getattr(widget, "children", ()), *parts]:
        if isinstance(part, ipw.Widget):
            _close_parts(part)
            part.close()
