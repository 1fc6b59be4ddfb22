"""ipywidgets controls in one size and style."""

from collections.abc import Callable, Mapping, Sequence
from math import log10
from typing import Any

import ipywidgets as ipw
import traitlets

KERNELS = {"linear": "linear", "polynomial": "poly", "RBF": "rbf"}


class _Unechoed(ipw.Widget):
    """Skips the message that tells the browser its own move, which delays the frame."""

    def trait_metadata(self, name: str, key: str, default: Any = None) -> Any:
        return key != "echo_update" and super().trait_metadata(name, key, default)


class _Slider(_Unechoed, ipw.FloatSlider):
    pass


class _LogSlider(_Unechoed, ipw.FloatLogSlider):
    pass


def _look(label: str) -> dict[str, Any]:
    return {
        "description": label,
        "style": {"description_width": "95px"},
        "layout": {"width": "390px", "max_width": "98%"},
    }


def slider(label: str, value: float, low: float, high: float, step: float) -> Any:
    decimals = len(f"{step:g}".partition(".")[2])
    return _Slider(
        value,
        min=low,
        max=high,
        step=step,
        readout_format=f".{decimals}f",
        **_look(label),
    )


def whole_slider(label: str, value: int, low: int, high: int) -> Any:
    return ipw.IntSlider(value, min=low, max=high, **_look(label))


def log_slider(label: str, value: float, low: float, high: float) -> Any:
    # The browser would move a value that lies between two steps, and draw twice.
    return _LogSlider(
        10 ** (round(20 * log10(value)) / 20),
        min=log10(low),
        max=log10(high),
        step=0.05,
        readout_format=".3r",
        **_look(label),
    )


def menu(
    label: str, options: Mapping[str, Any] | Sequence[str], value: Any = None
) -> Any:
    pairs = list(options.items()) if isinstance(options, Mapping) else list(options)
    chosen = {} if value is None else {"value": value}
    return ipw.Dropdown(options=pairs, **chosen, **_look(label))


def tick(label: str, value: bool = False) -> Any:
    layout = {"width": "auto", "margin": "2px 16px"}
    return ipw.Checkbox(value, description=label, indent=False, layout=layout)


def button(label: str, action: Callable[[], None], hint: str = "") -> Any:
    made = ipw.Button(
        description=label, tooltip=hint or label, layout={"width": "auto"}
    )
    made.on_click(lambda _: action())
    return made


class Stepper(ipw.HBox):
    """Play, pause, step and scrub through the whole numbers from 0 to `max`.

    If they stand for something else, `names` says what the slider shows for each.
    """

    value, min, max = traitlets.Int(), traitlets.Int(), traitlets.Int()

    def __init__(
        self,
        label: str,
        value: int,
        last: int,
        milliseconds: int,
        names: Sequence[str] = (),
    ) -> None:
        if names:
            options = list(zip(names, range(last + 1), strict=True))
            self.slider = _selection_slider(label, value, options)
        else:
            self.slider = whole_slider(label, value, 0, last)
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


def listed_slider(label: str, value: float, values: Sequence[float]) -> Any:
    return _selection_slider(label, value, [(f"{v:g}", v) for v in values])


def _selection_slider(label: str, value: float, options: Sequence[tuple]) -> Any:
    made = ipw.SelectionSlider(options=options, value=value, **_look(label))
    return made.add_class("svm-listed")
