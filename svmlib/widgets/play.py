"""The playground's host: its scene, with a file bar and the code on request."""

import html
import warnings
from io import BytesIO
from os import PathLike
from pathlib import Path
from typing import Any

import ipywidgets as ipw
from numpy.typing import ArrayLike

from svmlib import models
from svmlib._arrays import Array
from svmlib._files import write_new
from svmlib.scenes.controls import Tick
from svmlib.scenes.playground.fitting import Fit
from svmlib.scenes.playground.play import Play
from svmlib.scenes.playground.presets import every_preset
from svmlib.widgets.controls import button, follow, widget_for
from svmlib.widgets.file_bar import IMAGE_TYPES, PICTURE_TYPES, FileBar
from svmlib.widgets.host import Host

__all__ = ["Playground", "playground"]

WRAP = {"flex_flow": "row wrap", "align_content": "flex-start"}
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


class Playground(Host):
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

    _scene: Play

    def __init__(self) -> None:
        scene = Play(every_preset())
        self._modelled: tuple[Fit | None, Any] = None, None
        self._brush = widget_for(scene.brush)
        self._files = FileBar(self.save, self._load_and_tell, self.export, self._guard)
        self._show_code, self._code = widget_for(Tick("code")), ipw.HTML()
        super().__init__(scene)
        self.layout.max_width = "100%"
        self.add_class("svm-playground")
        self._show_code.observe(self._refresh, "value")
        self._brush.observe(self._on_brush, "value")
        self.controls["preset"].observe(lambda _: self._files.tell(""), "value")

    @property
    def X(self) -> Array:
        return self._scene.board.state.points.X.copy()

    @property
    def y(self) -> Array:
        return self._scene.board.state.points.y.copy()

    @property
    def model(self) -> Any:
        fit = self._scene.fit
        if self._modelled[0] is not fit:
            self._modelled = fit, None if fit.f is None else _model_of(fit)
        return self._modelled[1]

    @property
    def code(self) -> str:
        return self._scene.code

    def set_points(self, X: ArrayLike, y: ArrayLike | None = None) -> None:
        """Replace the points. `undo` brings the old ones back."""
        self._scene.set_points(X, y)
        self._show_other_points()

    def undo(self) -> None:
        """Take back the last change to the points, and any that it made to settings."""
        self._scene.undo()
        self._show_other_points()

    def save(self, path: str | PathLike = "points.csv") -> Path:
        """Write the points and settings as CSV, never over an existing file.

        Returns the path, which has a number added if the name was taken.
        """
        path = Path(path)
        path = path.with_suffix(".csv") if path.suffix.lower() in IMAGE_TYPES else path
        written = write_new(path, self._scene.to_bytes())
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
        drawing = self._scene.picture.to_matplotlib()
        drawing.savefig(content, format=path.suffix[1:], dpi=200, bbox_inches="tight")
        return write_new(path, content.getvalue())

    def _load(self, path: Path) -> list[str]:
        problems = self._scene.load(path)
        self._show_other_points()
        return problems

    def _load_and_tell(self, path: Path) -> str:
        before, problems = self.controls["model"].value, self._load(path)
        now, count = self.controls["model"].value, len(self.y)
        loaded = f"Loaded {count} point{'s' * (count != 1)} from {path}"
        return " ".join([loaded + f", under {now}" * (now != before) + ".", *problems])

    def _show_other_points(self) -> None:
        self._files.tell("")
        self._refresh()

    def _arrange(self) -> list[ipw.Widget]:
        """The controls beside the picture, with the tools below."""
        preset, *parameters, stepper = self.controls.values()
        controls = [preset, self._brush, *parameters]
        for control in controls:
            control.layout.margin = "1px 3px"
            if not isinstance(control, ipw.Checkbox):
                control.layout.width, control.style.description_width = "98%", "76px"
        stepper.layout.flex_flow, stepper.slider.layout.width = "row wrap", "294px"
        stepper.slider.style.description_width = "76px"
        self.canvas.layout.flex, self.canvas.layout.min_width = "1 1 420px", "0"
        side = ipw.Box([*controls, stepper], layout=WRAP | {"flex": "0 0 300px"})
        tools = [
            button("Undo", self.undo),
            button("Delete point", lambda: self._on_event(DELETE)),
            self._files.box,
            *self._files.buttons,
            self._show_code,
            self._files.replies,
        ]
        top = ipw.Box([side, self.canvas], layout=WRAP)
        return [top, ipw.Box(tools, layout=WRAP), self._code]

    def _on_brush(self, change: Any) -> None:
        self._scene.brush.value = change["new"]

    def _on_event(self, event: dict[str, Any]) -> None:
        if event.get("key", "").lower() == "z":
            self._files.tell("")
        super()._on_event(event)

    def _follow_scene(self) -> None:
        super()._follow_scene()
        follow(self._brush, self._scene.brush, moved=True)
        shown = self._show_code.value
        self._code.value = (
            f"<pre class='svm-code'>{html.escape(self.code)}</pre>" if shown else ""
        )

    def _finish_readout(self) -> None:
        if self._scene.finish_readout():
            self._refresh()

    def _repr_mimebundle_(self, **options: Any) -> tuple[dict, dict]:
        self._finish_readout()  # a still cannot wait for it
        return super()._repr_mimebundle_(**options)


def _model_of(fit: Fit) -> Any:
    """The scikit-learn model with the f that is on screen."""
    model = getattr(models, fit.shown["model"])(**fit.arguments)
    with warnings.catch_warnings(action="ignore"):  # the note says the same
        model.fit(*fit.inputs)
    if fit.lacks_allowance:
        model.intercept_ -= model.certificate_.kkt_violation
        model.offset_ = -model.intercept_
    return model
