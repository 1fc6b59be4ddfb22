"""Where the playground's controls go: beside the picture, with the tools below."""

from typing import Any

import ipywidgets as ipw

WRAP = {"flex_flow": "row wrap", "align_content": "flex-start"}


def arrange(
    controls: list[Any], canvas: ipw.Widget, tools: list[ipw.Widget]
) -> list[ipw.Widget]:
    *parameters, stepper = controls
    for control in parameters:
        control.layout.margin = "1px 3px"
        if not isinstance(control, ipw.Checkbox):
            control.layout.width, control.style.description_width = "98%", "76px"
    stepper.layout.flex_flow, stepper.slider.layout.width = "row wrap", "294px"
    stepper.slider.style.description_width = "76px"
    canvas.layout.flex, canvas.layout.min_width = "1 1 420px", "0"
    side = ipw.Box(controls, layout=WRAP | {"flex": "0 0 300px"})
    return [ipw.Box([side, canvas], layout=WRAP), ipw.Box(tools, layout=WRAP)]
