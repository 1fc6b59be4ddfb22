"""Every control of every explorer, driven from the kernel's side."""

from itertools import product

import ipywidgets as ipw
import numpy as np
import pytest
from ipywidgets.widgets.widget import _instances

from svmlib import NotSeparableError, datasets, plots, widgets
from svmlib.scenes.controls import Slider
from svmlib.widgets.controls import widget_for

NAMES = [name for name in widgets.__all__ if name.islower()]


def ends(control):
    if isinstance(control, ipw.FloatLogSlider):
        return [10**control.min, 10**control.max]
    if hasattr(control, "options"):
        return [o[1] if isinstance(o, tuple) else o for o in control.options]
    if isinstance(control.value, bool):
        return [not control.value, control.value]
    if isinstance(control.value, str):
        return ["", "war and <b>peace</b> $1 and $2 " * 30]
    return [control.min, control.max]


def seen(explorer):
    return repr((explorer.canvas.frame, explorer.canvas.message))


def require_no_error(explorer):
    if explorer.errors:
        raise explorer.errors[0]


@pytest.fixture(params=NAMES)
def explorer(request):
    explorer = getattr(widgets, request.param)()
    yield explorer
    explorer.close()


def test_it_opens_with_a_picture_and_a_still(explorer):
    require_no_error(explorer)
    assert explorer.figure.panels and not explorer.canvas.message
    data, metadata = explorer._repr_mimebundle_()
    assert {"image/png", "application/vnd.jupyter.widget-view+json"} <= set(data)
    assert metadata["image/png"]["alt"] == explorer.figure.alt


@pytest.mark.parametrize("explorer", sorted({*NAMES} - {"playground"}), indirect=True)
def test_every_control_is_alive_at_both_ends_in_any_company(explorer):
    controls = explorer.controls
    start, first = {name: c.value for name, c in controls.items()}, seen(explorer)
    corners = list(product(*map(ends, controls.values())))
    np.random.default_rng(0).shuffle(corners)
    alive = set()
    for values in [[*start.values()], *corners[:24]]:
        for control, value in zip(controls.values(), values):
            control.value = value
            require_no_error(explorer)
        for name, value in zip(controls, values):
            for end in [] if name in alive else [*ends(controls[name]), value]:
                before = seen(explorer)
                controls[name].value = end
                require_no_error(explorer)
                if seen(explorer) != before:
                    alive.add(name)
    assert alive == set(controls)
    for name, value in start.items():
        controls[name].value = value
    assert seen(explorer) == first


def test_closing_releases_every_widget():
    before = set(_instances)
    for name in NAMES:
        getattr(widgets, name)().close()
    assert set(_instances) == before


def toy(draw):
    def drawing(x):
        draw(x)
        return plots.curves([0, 1], {"line": [0, x]}, "x", "y")

    return widgets.Explorer(drawing, x=widget_for(Slider("x", 1, 0, 2, 1)))


def test_a_callback_that_raises_is_shown_survived_and_caught_by_these_tests():
    explorer = toy(lambda x: 1 / x)
    explorer.controls["x"].value = 0
    assert "ZeroDivisionError" in explorer.canvas.message
    with pytest.raises(ZeroDivisionError):
        require_no_error(explorer)
    explorer.controls["x"].value = 2
    assert explorer.canvas.message == ""


def test_a_missing_hard_margin_is_a_message_and_not_an_error():
    def draw(x):
        raise NotSeparableError

    explorer = toy(draw)
    assert "finite C" in explorer.canvas.message and not explorer.errors


def test_two_copies_draw_once_each_for_their_own_moves():
    calls = [], []
    first, _ = toy(calls[0].append), toy(calls[1].append)
    first.controls["x"].value = 2
    assert calls == ([1, 2], [1])


def test_plots_take_users_labels_as_text_and_explain_bad_input():
    X = np.array([[0, 0], [1, 1.0]])
    figure = plots.points((X, ["$\\frac$", "_<b>"]))
    assert figure._repr_mimebundle_()[0]["image/png"]
    texts = figure.to_matplotlib().legends[0].get_texts()
    assert [text.get_text() for text in texts] == ["$\\frac$", "_<b>"]
    with pytest.raises(ValueError, match="two features"):
        plots.points(datasets.load("iris"))
    with pytest.raises(ValueError, match="many points"):
        plots.boundary((X, [0, 1]), lambda Z: 1.0)


def test_an_upright_boundary_is_drawn_where_it_is():
    figure = plots.boundary(([[0, 0], [3, 1]], [-1, 1]), lambda Z: Z[:, 0] - 2)
    path = figure.legend()[0].points
    assert np.nanmax(np.abs(path[:, 0] - 2)) < 1e-9
    assert figure.panels[0].equal
