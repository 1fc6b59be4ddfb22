"""The playground from the kernel's side, with the events that a browser sends."""

import pickle
import re
import warnings
from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from svmlib import SVC, widgets
from svmlib.plots.marks import Dots
from svmlib.scenes.playground.presets import PRESETS
from svmlib.scenes.playground.settings import MODELS
from tests.widgets.test_explorers import ends, require_no_error, seen


@pytest.fixture
def play(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    play = widgets.playground()
    yield play
    require_no_error(play)
    play.close()


def choose(play, **values):
    for name, value in values.items():
        play.controls[name].value = value
    require_no_error(play)


def point(play, kind, at, erase=False):
    play._on_event(
        {"type": kind, "x": at[0], "y": at[1], "reach": 0.03, "erase": erase}
    )


def press(play, *keys):
    for key in keys:
        play._on_event({"type": "key", "key": key, "shift": False})


def visible(play):
    return {name for name, c in play.controls.items() if c.layout.display != "none"}


def test_the_function_and_the_old_import_path_do_not_collide():
    from svmlib.widgets.playground import Playground, playground

    assert widgets.playground is playground and widgets.Playground is Playground


def test_add_drag_delete_and_undo_with_the_pointer(play):
    start = play.X
    press(play, "2")
    point(play, "down", (2, 1.2))
    point(play, "up", (2, 1.2))
    assert (play.X[-1].tolist(), play.y[-1]) == ([2, 1.2], 2)
    for kind, x in (("down", 2), ("move", 1.5), ("move", 1.2), ("up", 1)):
        point(play, kind, (x, 1.2))
    assert play.X[-1].tolist() == [1, 1.2]
    expected = SVC(**play.model.get_params()).fit(play.X, play.y)
    assert_allclose(play.model.alpha_, expected.alpha_)
    point(play, "down", (1, 1.2), erase=True)
    assert_array_equal(play.X, start)
    play.undo()
    assert play.X[-1].tolist() == [1, 1.2]
    play.undo()  # the whole drag is one step
    assert play.X[-1].tolist() == [2, 1.2]
    play.undo()
    play.undo()
    assert_array_equal(play.X, start)


def test_the_keyboard_can_do_it_all(play):
    choose(play, preset="empty")
    press(play, "ArrowLeft", "Enter", "2", *["ArrowRight"] * 9, "Enter")
    assert play.y.tolist() == [1, 2] and play.model is not None
    before = play.X
    press(play, "n", "ArrowUp", "ArrowUp")
    assert play.X[0, 1] > before[0, 1] and "row 0" in play.canvas.tip["text"]
    press(play, "z")
    assert_array_equal(play.X, before)
    press(play, "p", "Delete")
    assert play.y.tolist() == [1] and play.model is None


def test_pointing_tells_each_kind_of_point_and_refits_nothing(play):
    play.set_points(
        [[0, 0], [0, 0.5], [1, 0], [3, 0], [4, 0], [4, 0.5], [-1, 0]], [1] * 3 + [2] * 4
    )
    choose(play, kernel="linear", C=1)
    model, tips = play.model, []
    for row in (3, 4, 6):
        point(play, "move", play.X[row])
        tips.append(play.canvas.tip["text"])
    assert "α = 0.889   ξ = 0   y·f(x) = 1\n0 < α < C" in tips[0]
    assert "not a support vector" in tips[1]
    assert "α = 1   ξ = 2.67   y·f(x) = −1.67\nα = C" in tips[2]
    assert play.figure.readout["margin width"] == "3"
    point(play, "move", (2, 1))
    assert play.canvas.tip == {} and play.model is model


def test_the_held_out_error_of_own_points_waits_for_a_rest(play):
    assert play.figure.readout["held-out error"].endswith("%")
    play.set_points(play.X, play.y)
    assert play.canvas.frame["unfinished"]
    play._on_event({"type": "rest"})
    assert play.figure.readout["held-out error"].endswith("%")
    assert not play.canvas.frame["unfinished"]


def test_controls_that_do_not_apply_are_hidden(play):
    always = {"preset", "model"}
    choose(play, model="OneClassSVM", kernel="poly")
    expected = {"kernel", "nu", "gamma", "degree", "coef0", "solver", "stepping"}
    assert visible(play) == always | expected
    choose(play, model="LinearSVC", preset="iris")
    assert visible(play) == always | {
        "loss",
        "C",
        "strategy",
        "linear_solver",
        "balanced",
    }
    choose(play, preset="sine", kernel="linear")
    assert visible(play) == always | {"kernel", "C", "epsilon", "solver", "stepping"}


STATES = {
    "no points": (np.empty((0, 2)), []),
    "one point": ([[1, 1]], [1]),
    "one class": ([[0, 0], [1, 1]], [1, 1]),
    "coincident": ([[1, 1]] * 4, [1, 2, 1, 2]),
    "inseparable": ([[0, 0], [1, 1], [2, 2], [3, 3], [1, 2]], [1, 2, 1, 2, 3]),
    "huge": ([[0, 1e9], [1e9, 0], [1e9, 1e9]], [1, 2, 2]),
}


@pytest.mark.slow
@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("state", STATES)
def test_every_control_at_both_ends_in_every_state(play, model, state):
    choose(play, model=model)
    normal, start = seen(play), {name: c.value for name, c in play.controls.items()}
    play.set_points(*STATES[state])
    for kernel, hard, stepping in [
        ("rbf", 0, 0),
        ("poly", 1, 0),
        ("linear", 1, 1),
        ("sigmoid", 0, 1),
    ]:
        choose(play, kernel=kernel, hard=bool(hard), stepping=bool(stepping))
        for name in sorted(visible(play) - {"preset", "model", "kernel"}):
            control = play.controls[name]
            for value in [*ends(control), control.value]:
                choose(play, **{name: value})
                press(play, "n")
                play._on_event({"type": "rest"})
                assert play.model is not None or play.figure.note
                assert not play.canvas.message
                assert not re.search("∞|undefined", str(play.figure.readout))
    play.undo()
    choose(play, **start)
    assert seen(play) == normal


def test_every_control_changes_the_picture_somewhere(play):
    alive = set()
    for model, extra in [
        ("SVC", {"stepping": True, "step": 2}),
        *product(MODELS, [{}]),
    ]:
        choose(
            play,
            **{"preset": "three blobs", "stepping": False, "kernel": "poly"} | extra,
            model=model,
        )
        play.set_points(play.X[:-4], play.y[:-4])  # so that "balanced" has work to do
        for name in sorted(visible(play) - alive - {"preset"}):
            control, before = play.controls[name], seen(play)
            for value in [*ends(control), control.value]:
                choose(play, **{name: value})
                alive |= {name} if seen(play) != before else set()
    assert alive == set(play.controls) - {"preset"}


def run_the_code(play):
    """The variables that the program leaves, and the figure on its last line."""
    *body, last = play.code.splitlines()
    names = {}
    with warnings.catch_warnings(action="ignore"):  # the note says the same
        exec("\n".join(body), names)
    return names, eval(last, names)


def dots(figure):
    return {
        mark.label.removesuffix(", sized by α"): (
            mark.shape,
            mark.colour,
            {*map(tuple, mark.points)},
        )
        for mark in figure.panels[0].marks
        if isinstance(mark, Dots) and len(mark.points)
        if mark.label not in ("the pair", "")
    }


def require_the_code_to_make_the_screen(play):
    names, figure = run_the_code(play)
    (drawn,), (shown,) = figure.panels, play.figure.panels
    assert (drawn.x.label, drawn.y.label) == (shown.x.label, shown.y.label)
    assert dots(figure) == dots(play.figure)
    remarks = " ".join(re.findall("^# (.*)", play.code, re.MULTILINE))
    assert play.figure.note in remarks
    if play.model is None:
        assert "model" not in names and "There is no model on screen" in remarks
        return
    assert names["model"].get_params() == play.model.get_params()
    assert names["model"].certificate_ == play.model.certificate_
    f = "decision_function" if hasattr(play.model, "decision_function") else "predict"
    made, on_screen = (getattr(m, f)(names["X"]) for m in (names["model"], play.model))
    assert_array_equal(made, on_screen)
    drawn_from = play._scene.fit  # the model is fitted apart from it, when asked for
    assert_allclose(drawn_from.f(names["X"]), on_screen, atol=1e-8)
    ours, its = drawn_from.certificate, play.model.certificate_
    if len(drawn_from.machines) == 1 or play.model.solver != "auto":
        assert ours == its
    else:  # the model solves its pairs together, so it rounds in another way
        assert (ours.converged, ours.convex) == (its.converged, its.convex)
        assert_allclose([ours.primal, ours.dual], [its.primal, its.dual], rtol=1e-9)


@pytest.mark.parametrize(("preset", "model"), list(product(PRESETS, MODELS)))
def test_the_code_makes_what_is_on_screen(play, preset, model):
    choose(play, preset=preset, model=model, hard=preset in ("blobs", "iris"))
    require_the_code_to_make_the_screen(play)


@pytest.mark.parametrize("preset", ["moons", "three blobs"])
@pytest.mark.parametrize("model", ["SVC", "NuSVC", "SVR", "OneClassSVM"])
def test_the_code_stops_where_the_stepping_has(play, preset, model):
    choose(play, preset=preset, model=model, stepping=True)
    for step in (0, 3, play.controls["step"].max):
        choose(play, step=step)
        require_the_code_to_make_the_screen(play)
        assert f"Stops SMO after step {step}." in play.code
        assert ("SMO has not finished" in play.code) == (step <= 3)


def test_the_code_keeps_the_names_and_shapes_of_classes(play):
    play.set_points(play.X, np.where(play.y == 1, "it's =inf", "class 4"))
    assert {*dots(play.figure)} == {"it's =inf", "class 4", "support vector"}
    require_the_code_to_make_the_screen(play)


@pytest.mark.parametrize("model", ["SVC", "NuSVC", "SVR", "OneClassSVM"])
def test_stepping_ends_at_the_fitted_model(play, model):
    choose(play, model=model)
    best = play.model.certificate_.dual
    choose(play, stepping=True, step=2)
    assert play.model.n_iter_ == 2 and play.model.certificate_.dual < best - 0.01
    choose(play, step=play.controls["step"].max)
    assert pickle.loads(pickle.dumps(play.model)).certificate_.dual == pytest.approx(
        best, 1e-4
    )


@pytest.mark.parametrize(
    "values",
    [
        {"kernel": "sigmoid"},
        {"kernel": "sigmoid", "preset": "iris"},
        {"kernel": "sigmoid", "gamma": 0.001},
        {"kernel": "poly", "coef0": -1},
        {"kernel": "poly", "coef0": -0.5, "degree": 2, "stepping": True, "step": 4},
        {"kernel": "sigmoid", "model": "NuSVC"},
        {"kernel": "sigmoid", "model": "SVR"},
        {"kernel": "sigmoid", "model": "OneClassSVM"},
    ],
    ids=str,
)
def test_an_indefinite_kernel_has_no_margin_and_no_proof(play, values):
    choose(play, **values)
    for name, text in play.figure.readout.items():
        if "margin" in name or "gap" in name:
            assert text == "not defined"
    assert "indefinite" in play.figure.note


def test_early_steps_of_smo_claim_no_margin_and_no_gap_that_they_lack(play):
    choose(play, hard=True, stepping=True)
    assert play.figure.readout["margin width"] == "not defined"
    assert play.figure.readout["duality gap"] == "not defined"
    assert "w = 0" in play.figure.note
    choose(play, step=1)
    assert float(play.figure.readout["margin width"]) > 0
    assert play.figure.readout["training error"] != "0 %"
    assert play.figure.readout["duality gap"] == "not defined"
    choose(play, step=play.controls["step"].max)
    assert play.figure.note == "SMO has finished."
    assert float(play.figure.readout["duality gap"]) > 0
    choose(play, kernel="linear", step=1000)  # which cannot separate the moons
    assert "has not finished" in play.figure.note


SQUARE = [[-1, -1], [1, 1], [-1, 1], [1, -1]], [1, 1, 2, 2]


@pytest.mark.parametrize(
    ("points", "values", "why"),
    [
        (None, {"model": "OneClassSVM", "kernel": "linear"}, "w = 0"),
        (None, {"model": "OneClassSVM", "kernel": "poly", "degree": 1}, "accepts"),
        (
            None,
            {"model": "OneClassSVM", "kernel": "poly", "coef0": 0, "nu": 0.1},
            "w = 0",
        ),
        (None, {"model": "NuSVC", "kernel": "linear", "nu": 0.1}, "no margin"),
        (
            None,
            {"preset": "iris", "model": "NuSVC", "kernel": "linear", "nu": 0.01},
            "no margin",
        ),
        (None, {"preset": "sine", "epsilon": 1.5}, "Lower ε"),
        (None, {"preset": "iris", "C": 0.001}, "every point virginica"),
        (SQUARE, {"kernel": "linear"}, "w = 0"),
        (SQUARE, {"kernel": "poly", "coef0": 0}, "w = 0"),
        (SQUARE, {"model": "LinearSVC"}, "w = 0"),
        (SQUARE, {"model": "SVR", "kernel": "linear"}, "w = 0"),
        (STATES["coincident"], {}, "w = 0"),
        (
            (SQUARE[0] + [[5, 0]], SQUARE[1] + [3]),
            {"kernel": "linear"},
            "class 2 against",
        ),
    ],
)
def test_a_collapsed_fit_says_so(play, points, values, why):
    if points:
        play.set_points(*points)
    choose(play, **values)
    assert "collapsed" in play.figure.note and why in play.figure.note
    assert play.figure.readout.get("margin width", "not defined") == "not defined"
    assert "margin" not in [mark.label for mark in play.figure.legend()]


@pytest.mark.parametrize("scale", [1e-3, 1, 1e9])
def test_a_small_or_a_large_w_is_no_collapse(play, scale):
    play.set_points(np.array([[0, 0], [2, 0]]) * scale, [1, 2])
    choose(play, kernel="linear", hard=True)
    assert float(play.figure.readout["margin width"]) == pytest.approx(2 * scale)
    assert not play.figure.note
    choose(play, preset="moons", kernel="rbf", hard=False, C=0.001, gamma=0.001)
    assert float(play.figure.readout["margin width"]) > 1000 and not play.figure.note


@pytest.mark.parametrize(
    ("values", "advice"),
    [
        ({"kernel": "linear", "hard": True}, 'Untick "hard margin"'),
        ({"preset": "iris", "model": "NuSVC", "nu": 1}, 'Lower ν, or tick "balanced"'),
        ({"model": "SVR", "solver": "gradient_ascent"}, "Choose another solver"),
        ({"solver": "quadprog_primal"}, "Choose another solver"),
        ({"solver": "gradient_ascent", "C": 1e5}, "did not converge"),
        ({"preset": "sine", "model": "SVC"}, "SVR and OneClassSVM"),
    ],
)
def test_advice_names_the_controls(play, values, advice):
    choose(play, **values)
    assert advice in play.figure.note
    assert not re.search(r"\w=|max_iter|finite C|Scal", play.figure.note)


def menus(play):
    return play.controls["preset"].value, play.controls["model"].value


def test_undo_puts_back_the_menus_with_the_points(play):
    choose(play, model="NuSVC")
    screens = []
    for change in (
        lambda: choose(play, preset="sine"),
        lambda: choose(play, preset="iris"),
        lambda: play.set_points([[0, 0], [1, 1], [2, 0]]),
        lambda: choose(play, preset="empty"),
        lambda: press(play, "Enter"),
    ):
        screens.append((menus(play), seen(play), play._brush.options))
        change()
    assert [screen[0] for screen in screens] + [menus(play)] == [
        ("moons", "NuSVC"),
        ("sine", "SVR"),
        ("iris", "SVC"),
        ("your own", "SVR"),
        ("empty", "SVC"),
        ("your own", "SVC"),
    ]
    for screen in reversed(screens):
        press(play, "z")
        assert (menus(play), seen(play), play._brush.options) == screen


def test_your_own_in_the_menu_brings_your_own_points_back(play):
    choose(play, preset="your own")  # with none yet, these are adopted
    assert len(play.X) == 60 and play.figure.readout["held-out error"] == "…"
    play.set_points(*SQUARE)
    choose(play, preset="sine")
    choose(play, preset="your own")
    assert play.X.tolist() == SQUARE[0] and menus(play) == ("your own", "SVC")


def test_the_brush_names_its_class_and_outlasts_a_change_of_data(play):
    press(play, "2")
    choose(play, preset="iris")
    assert (play._brush.value, play._brush.label) == (2, "class 2 (versicolor)")


def test_a_control_never_moves_those_above_it(play):
    names = list(play.controls)
    for name in ("model", "kernel", "hard", "solver", "stepping"):
        above, control = set(names[: names.index(name) + 1]), play.controls[name]
        before = visible(play) & above
        for value in [*ends(control), control.value]:
            choose(play, **{name: value})
            assert visible(play) & above == before


def test_rounding_does_not_decide_a_tie_with_a_machine_that_gave_up(play):
    choose(play, preset="empty", kernel="linear", strategy="ovr", C=100)
    for label, x in enumerate([-1, 0, 1], start=1):  # no line parts the middle class
        press(play, str(label))
        for y in (-1, 1):
            point(play, "down", (x, y))
            point(play, "up", (x, y))
    fit = play._scene.fit
    left, middle, right = fit.f.machines
    assert_allclose(middle(fit.data.X), -1)
    errors = set()
    for rounding in (-1e-12, 1e-12):
        machines = [left, replace(middle, b=middle.b + rounding), right]
        errors.add(replace(fit, f=replace(fit.f, machines=machines)).error(fit.data))
    assert len(errors) == 1
