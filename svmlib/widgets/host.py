"""Shows any scene in Jupyter. It knows nothing of what the scene is about."""

import inspect
from collections.abc import Callable
from typing import Any

import ipywidgets as ipw

from svmlib.plots.figure import Figure
from svmlib.scenes import RECIPES, Scene
from svmlib.widgets.controls import follow, widget_for
from svmlib.widgets.explorer import Explorer


class Host(Explorer):
    """Keeps a widget for each of the scene's controls, and the two in step."""

    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._agreed = scene.values  # what both sides held when they last met
        made = {name: widget_for(control) for name, control in scene.controls.items()}
        super().__init__(self._draw_scene, **made)
        if scene.listens:
            self.canvas.listen(self._on_event, to=scene.listens)

    def _arrange(self) -> list[ipw.Widget]:
        if not self._scene.rows:
            return super()._arrange()
        # Ranged left, so that no control moves when another appears.
        layout = {"flex_flow": "row wrap", "min_height": "32px", "margin": "0 auto"}
        layout |= {"width": "800px", "max_width": "100%"}
        rows = ([self.controls[name] for name in row] for row in self._scene.rows)
        return [*(ipw.Box(row, layout=layout) for row in rows), self.canvas]

    def _refresh(self, change: Any = None) -> None:
        is_our_own_move = change is not None and any(
            widget is change["owner"] and widget.value == self._agreed[name]
            for name, widget in self.controls.items()
        )
        if not is_our_own_move:
            super()._refresh()

    def _draw_scene(self, **values: Any) -> Figure:
        for name, value in values.items():
            if value != self._agreed[name]:
                self._agreed[name] = value
                self._scene.move(name, value)
        try:
            return self._scene.draw()
        finally:
            self._follow_scene()

    def _follow_scene(self) -> None:
        """Move only what the scene has moved: the user may be dragging the rest."""
        scene, hidden = self._scene, self._scene.hidden
        for name, control in scene.controls.items():
            moved = control.value != self._agreed[name]
            self._agreed[name] = control.value
            follow(self.controls[name], control, moved)
            self.controls[name].layout.display = "none" if name in hidden else None
        self.canvas.tip = scene.tip

    def _on_event(self, event: dict[str, Any]) -> None:
        with self._guard():
            if self._scene.handle(event):
                self._refresh()
            else:
                self.canvas.tip = self._scene.tip


def hosted(name: str) -> Callable[..., Explorer]:
    """The function that opens a scene, with its name and its help."""
    prepare, build = RECIPES[name]

    def show(*arguments: Any, **named: Any) -> Explorer:
        return Host(build(**prepare(*arguments, **named)))

    show.__name__ = show.__qualname__ = name
    show.__module__, show.__doc__ = "svmlib.widgets", build.__doc__
    signature = inspect.signature(prepare).replace(return_annotation=Explorer)
    vars(show)["__signature__"] = signature
    return show
