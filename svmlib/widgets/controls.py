"""A scene's controls as ipywidgets, in one size and style."""

from collections.abc import Callable, Sequence
from dataclasses import astuple
from io import BytesIO
from math import log10
from typing import Any

import ipywidgets as ipw
import traitlets

from svmlib.scenes import controls as data


def widget_for(control: data.Control) -> Any:
    look = labelled(control.label)
    match control:
        case data.Slider(_, value, low, high, step):
            decimals = len(f"{step:g}".partition(".")[2])
            look["readout_format"] = f".{decimals}f"
            return _Slider(value, min=low, max=high, step=step, **look)
        case data.LogSlider(_, value, low, high):
            look |= {"readout_format": ".3r", "step": 1 / data.STOPS_A_DECADE}
            return _LogSlider(value, min=log10(low), max=log10(high), **look)
        case data.WholeSlider(_, value, low, high):
            return ipw.IntSlider(value, min=low, max=high, **look)
        case data.ListedSlider(label, value, stops, wide):
            made = _selection_slider(label, value, [(f"{v:g}", v) for v in stops])
            if wide:
                made.layout.width = "98%"
            return made
        case data.Menu(_, options, value):
            return ipw.Dropdown(options=list(options.items()), value=value, **look)
        case data.Tick(label, value):
            layout = {"width": "auto", "margin": "2px 16px"}
            return ipw.Checkbox(value, description=label, indent=False, layout=layout)
        case data.TextBox(label, value):
            return ipw.Text(value, description=label, layout={"width": "90%"})
        case data.Stepper():
            return Stepper(control)


def follow(widget: Any, control: data.Control, moved: bool) -> None:
    """Give a widget what its scene has changed: its range, and its value if `moved`."""
    value = control.value  # new options reset a menu, which may tell its scene so
    if isinstance(control, data.Stepper):
        widget.max = control.high
    if isinstance(control, data.Menu) and widget.options != (*control.options.items(),):
        widget.options, moved = tuple(control.options.items()), True
    if moved:
        widget.value = value


class _Unechoed(ipw.Widget):
    """Skips the message that tells the browser its own move, which delays the frame."""

    def trait_metadata(self, name: str, key: str, default: Any = None) -> Any:
        return key != "echo_update" and super().trait_metadata(name, key, default)


class _Slider(_Unechoed, ipw.FloatSlider):
    pass


class _LogSlider(_Unechoed, ipw.FloatLogSlider):
    pass


def labelled(label: str) -> dict[str, Any]:
    """The arguments that give a control its label, and the size of all the others."""
    return {
        "description": label,
        "style": {"description_width": "95px"},
        "layout": {"width": "390px", "max_width": "98%"},
    }


def button(label: str, action: Callable[[], None], hint: str = "") -> Any:
    made = ipw.Button(
        description=label, tooltip=hint or label, layout={"width": "auto"}
    )
    made.on_click(lambda _: action())
    return made


class Upload(ipw.FileUpload):
    """A button that takes one file, alike under ipywidgets 7 and 8."""

    tooltip = traitlets.Unicode().tag(sync=True)  # 7 has it only in the browser

    def take(self) -> BytesIO:
        """What was uploaded, with its `name`. The same file can then be sent again."""
        if isinstance(self.value, dict):  # ipywidgets 7 keeps the files by name
            [(name, upload)] = self.value.items()
        else:
            [upload] = self.value
            name = upload["name"]
        file: Any = BytesIO(upload["content"])
        file.name = name
        self.set_trait("value", type(self.value)())
        return file


class Stepper(ipw.HBox):
    """Play, pause, step and scrub through the whole numbers from 0 to `max`."""

    value, min, max = traitlets.Int(), traitlets.Int(), traitlets.Int()

    def __init__(self, control: data.Stepper) -> None:
        label, value, last, milliseconds, names = astuple(control)
        if names:
            options = list(zip(names, range(last + 1), strict=True))
            self.slider = _selection_slider(label, value, options)
        else:
            self.slider = ipw.IntSlider(value, min=0, max=last, **labelled(label))
        self.play = ipw.Play(
            value, min=0, max=last, interval=milliseconds, show_repeat=False
        )
        back, forward = ("−", "+") if names else ("−1", "+1")
        self.back = button(back, lambda: self._step(-1), "One step back")
        self.forward = button(forward, lambda: self._step(1), "One step on")
        super().__init__([self.slider, self.play, self.back, self.forward], max=last)
        traitlets.link((self.slider, "value"), (self, "value"))
        if not names:
            traitlets.link((self.slider, "max"), (self, "max"))
            traitlets.dlink((self.slider, "max"), (self.play, "max"))
        # Linked in the browser, so that a slow frame cannot drag the clock back.
        place = "index" if names else "value"
        self._link = ipw.jslink((self.slider, place), (self.play, "value"))

    def close(self) -> None:
        if self.comm is not None:
            self._link.close()
        super().close()

    def _step(self, by: int) -> None:
        if 0 <= self.slider.value + by <= self.max:
            self.slider.value += by


def _selection_slider(label: str, value: float, options: Sequence[tuple]) -> Any:
    made = ipw.SelectionSlider(options=options, value=value, **labelled(label))
    return made.add_class("svm-listed")
