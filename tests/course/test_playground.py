"""The playground shows what an independent fit does, and its suggestions work."""

import re

import numpy as np
import pytest
from numpy.testing import assert_allclose
from playwright.sync_api import expect

from svmlib import datasets, widgets
from svmlib.linear_problem import LinearProblem
from svmlib.solvers import coordinate_descent
from tests.course import playground_peers as peers
from tests.course.cover import cells_of, draws, path_of
from tests.course.reader import assert_nothing_went_wrong
from tests.geometry import (
    assert_borders,
    assert_classes,
    assert_dots,
    assert_level_set,
    assert_readout,
    assert_reads,
    assert_rings,
    assert_shading,
    marks,
    peer,
    points_of,
)
from tests.widgets.test_playground import choose, point, press
from tools.lab import PlaygroundPage

RING = "support vector, sized by α"
SPARE = {
    "moons": lambda: datasets.moons(500, noise=0.2, seed=1),
    "blobs": lambda: datasets.blobs(500, noise=0.55, seed=1),
    "three blobs": lambda: datasets.blobs(500, noise=0.6, classes=3, seed=1),
    "circles": lambda: datasets.circles(500, seed=1),
    "XOR": lambda: datasets.xor(500, seed=1),
    "spiral": lambda: datasets.spiral(500, seed=1),
    "an outlier": lambda: datasets.blobs(500, noise=0.45, seed=1),
    "iris": lambda: datasets.iris_petals().rows(slice(None, None, 3)),
    "sine": lambda: (np.column_stack([*datasets.sine(500, seed=1)]), np.ones(500)),
}


def held_out(explorer):
    """The rows that a second fit would learn from, if any, and the points to test."""
    X, y, preset = explorer.X, explorer.y, explorer.controls["preset"].value
    if preset in SPARE:
        Z, labels = SPARE[preset]()
        return None, Z.round(3), np.unique(labels, return_inverse=True)[1] + 1
    explorer._on_event({"type": "rest"})
    tested = sorted(range(len(y)), key=lambda row: y[row])[3::4]
    return np.delete(np.arange(len(y)), tested), X[tested], y[tested]


def is_indefinite(v):
    has_kernel = v["model"] != "LinearSVC"
    negative = v["kernel"] == "poly" and v["coef0"] < 0
    return has_kernel and (v["kernel"] == "sigmoid" or negative)


def check_marks_and_readout(explorer, machines, expected, slack=None):
    """What every model shows: rings, their count, the pair and the gap."""
    v, X, (panel,) = peers.settings_of(explorer), explorer.X, explorer.figure.panels
    alpha, slack = (
        np.abs([machine.coef for machine in machines]).max(axis=0),
        slack or {},
    )
    count, twins = np.sum(alpha > 0), len(X) - len(np.unique(X, axis=0))
    if count:
        assert_rings(panel, X, alpha > 0, RING)
    else:
        assert not marks(panel, RING)
    if count and not twins:
        areas = (
            marks(panel, RING)[0].size / marks(panel, RING)[0].size.max() * 2 - 1
        ) ** 2
        assert_allclose(areas, alpha[alpha > 0] / alpha.max(), atol=0.02)
    elif count:  # equal rows may share their α in any way
        count = len(points_of(panel, RING))
    if len(machines) == 1 and len(machines[0].pair):
        assert_dots(panel, "the pair", X[machines[0].pair])
    else:
        assert not marks(panel, "the pair")
    gap = sum(machine.gap for machine in machines) or "below 1e-9"
    if v["model"] == "LinearSVC" or v["solver"] == "gradient_ascent":
        # They stop at a tolerance, and what is left is each one's own.
        gap = sum(
            own_gap(v, X, *pair) for pair in zip(explorer.model.estimators_, machines)
        )
        slack["duality gap"] = 1e-9
    expected["duality gap"] = "not defined" if is_indefinite(v) else gap
    expected["support vectors"] = count, 100 * count / len(X)
    assert_readout(explorer.figure, expected, slack)


def own_gap(v, X, model, machine):
    """Primal minus dual at the model's α, when b is one more weight."""
    is_linear, y = v["model"] == "LinearSVC", machine.signs
    alpha = linear_alpha(v, X, model, machine) if is_linear else model.alpha_
    K = 1 + (X @ X.T if is_linear else peers.kernel(v, X, X))
    f = K @ (alpha * y)
    slack = np.maximum(0, 1 - y * f) * (y != 0)
    if is_linear and v["loss"] == "squared_hinge":
        penalty = v["C"] * slack @ slack + alpha @ alpha / (4 * v["C"])
    else:
        penalty = machine.ceiling @ slack
    return (alpha * y) @ f + penalty - alpha.sum()


def linear_alpha(v, X, model, machine):
    """`LinearSVC` keeps no α, so find again the one that gave its line."""
    rows, squared = machine.signs != 0, v["loss"] == "squared_hinge"
    C = np.full(len(X), v["C"]) if squared else machine.ceiling
    padded = np.column_stack([X, np.ones(len(X))])
    problem = LinearProblem(padded[rows], machine.signs[rows], C[rows], squared)
    found = coordinate_descent.solve(problem, 1e-4, 1000, np.random.RandomState(0))
    assert_allclose(found.w, np.append(model.coef_, model.intercept_), atol=1e-9)
    alpha = np.zeros(len(X))
    alpha[rows] = found.alpha
    return alpha


def check_tips(explorer, rows_of_table):
    """`rows_of_table(row)` gives each machine's name, α, ceiling, ξ and value."""
    X, v = explorer.X, peers.settings_of(explorer)
    # Gradient ascent stops at a tolerance, with f all but right and α still drifting.
    C, rough = v["C"], 0.02 if v["solver"] == "gradient_ascent" else 3e-3
    for row in np.flatnonzero((X[:, None] == X).all(axis=2).sum(axis=1) == 1):
        point(explorer, "move", X[row])
        heading, *cells = explorer.canvas.tip["text"].split("\n")
        assert heading == f"row {row}" and explorer.canvas.tip["at"] == [*X[row]]
        for name, alpha, ceiling, slack, value in rows_of_table(row):
            assert not name or cells.pop(0) == name
            numbers, kind = cells.pop(0), cells.pop(0)
            assert_reads(
                numbers, alpha, max(0, slack), value, slack=rough * (1 + alpha)
            )
            is_bounded = alpha > ceiling * (1 - 1e-6)
            word = "bounded " if is_bounded else "free " * bool(ceiling < np.inf)
            assert (
                kind.split(": ")[-1] == f"{word if alpha else 'not a '}support vector"
            )
            if top := re.search(r"α [=<] (C|[\d.]+): [bf]", kind):
                assert_reads(str(C) if top[1] == "C" else top[1], ceiling, slack=1e-4)
        assert not cells


def check_slack_strokes(panel, X, machine):
    """Each runs from an intruder to its own margin, and nowhere on it is nearer."""
    intrudes = machine.signs * machine.f(X) < 1 - 1e-3
    starts, ends, _ = points_of(panel, "slack").reshape(-1, 3, 2).swapaxes(0, 1)
    assert sorted(starts.tolist()) == sorted(X[intrudes].tolist())
    pixel = np.ptp(panel.x.limits) / 400
    turns = np.linspace(0, 2 * np.pi, 90)
    circle = np.column_stack([np.cos(turns), np.sin(turns)])
    low, high = np.transpose([panel.x.limits, panel.y.limits])
    for start, end in zip(starts, ends):
        sign = machine.signs[(start == X).all(axis=1) & intrudes][0]
        assert np.ptp(np.sign(sign * machine.f(end + 2 * pixel * circle) - 1)) == 2
        nearer = start + max(0, np.linalg.norm(end - start) - 2 * pixel) * circle
        assert (sign * machine.f(nearer.clip(low, high)) < 1).all()


def check_classifier(explorer):
    v, X, y = peers.settings_of(explorer), explorer.X, explorer.y
    kept, Z, labels = held_out(explorer)
    (panel,), model = explorer.figure.panels, peers.Committee(v, X, y)
    machines, dots = model.machines, assert_classes(panel, X, y)
    assert panel.equal
    assert_borders(panel, "boundary", model.predict)
    assert_shading(panel, model.predict, {k: mark.colour for k, mark in dots.items()})
    longest = max(machine.w_squared for machine in machines)
    if len(machines) == 1 and longest:
        assert_level_set(panel, "margin", machines[0].f, -1, 1)
        check_slack_strokes(panel, X, machines[0])
    else:
        assert not marks(panel, "margin") + marks(panel, "slack")
    tested = model if kept is None else peers.Committee(v, X[kept], y[kept])
    name = "margin width" if len(machines) == 1 else "narrowest margin"
    is_defined = longest and not is_indefinite(v)
    expected = {
        name: 2 / np.sqrt(longest) if is_defined else "not defined",
        "training error": 100 * np.mean(model.predict(X) != y),
        "held-out error": 100 * np.mean(tested.predict(Z) != labels),
    }
    check_marks_and_readout(explorer, machines, expected, {name: 1e-3})
    names = {k: mark.label for k, mark in dots.items()} | {None: "the rest"}

    def table(row):
        for m in (machine for machine in machines if machine.signs[row]):
            title = " against ".join(names[k] for k in m.classes[::-1])
            value = m.signs[row] * m.f(X[[row]])[0]
            title *= len(machines) > 1
            yield title, abs(m.coef[row]), m.ceiling[row], 1 - value, value

    check_tips(explorer, table)


@draws(
    "playground",
    {"C": 1000, "gamma": 10},
    {"C": 0.3, "kernel": "linear"},
    {"kernel": "poly", "degree": 5, "gamma": 0.5, "coef0": 2},
    {"kernel": "poly", "degree": 1, "coef0": -1},
    {"kernel": "sigmoid", "gamma": 0.2, "coef0": -1},
    {"preset": "blobs", "kernel": "linear", "hard": True},
    {"preset": "blobs", "kernel": "linear", "C": 0.03, "solver": "smo"},
    {"preset": "an outlier", "kernel": "linear", "solver": "quadprog_primal"},
    {"preset": "an outlier", "hard": True, "solver": "quadprog"},
    {"preset": "circles", "solver": "gradient_ascent"},
    {"preset": "XOR", "kernel": "poly", "degree": 2, "coef0": 0},
    {"preset": "spiral"},
    {"model": "NuSVC"},
    {"model": "NuSVC", "kernel": "linear", "nu": 0.55},
    {"model": "NuSVC", "preset": "circles", "kernel": "poly", "degree": 2, "nu": 0.31},
    {"model": "LinearSVC"},
    {"model": "LinearSVC", "preset": "an outlier", "loss": "squared_hinge"},
    {"stepping": True},
    {"stepping": True, "step": 1},
    {"stepping": True, "step": 12, "kernel": "poly"},
    {"stepping": True, "step": 15, "model": "NuSVC"},
)
def test_two_classes(explorer):
    check_classifier(explorer)


@pytest.mark.slow
@draws(
    "playground",
    {"preset": "three blobs"},
    {"preset": "three blobs", "kernel": "linear"},
    {"preset": "three blobs", "kernel": "poly", "strategy": "ovr"},
    {"preset": "three blobs", "model": "NuSVC", "strategy": "ovr"},
    {"preset": "three blobs", "model": "LinearSVC", "strategy": "ovr"},
    {"preset": "three blobs", "model": "LinearSVC", "loss": "squared_hinge"},
    {"preset": "three blobs", "stepping": True, "step": 5},
    {"preset": "iris"},
    {"preset": "iris", "strategy": "ovr", "balanced": True},
)
def test_many_classes(explorer):
    check_classifier(explorer)


@draws(
    "playground",
    {"balanced": True},
    {"balanced": True, "kernel": "linear"},
    {"balanced": True, "model": "NuSVC"},
    {"balanced": True, "model": "LinearSVC"},
    {"balanced": True, "stepping": True, "step": 3},
    {"balanced": True, "preset": "three blobs"},
)
def test_unequal_classes_of_your_own(explorer):
    X, y = explorer.X, explorer.y
    kept = (y != 2) | (np.arange(len(y)) % 3 == 0)
    explorer.set_points(X[kept], np.array([0, 5, 2, 4])[y[kept]])
    check_classifier(explorer)


def test_after_edits_the_picture_is_of_the_points_as_they_now_are():
    explorer = widgets.playground()
    press(explorer, "n", *["ArrowDown"] * 20, "n", "Delete", "2", "Enter")
    assert np.sum(explorer.y == 2) == 30 and explorer.X[0, 1] < -0.5
    check_classifier(explorer)
    explorer.close()


@draws(
    "playground",
    {"loss": "squared_hinge", "C": 0.1},
    {"preset": "blobs"},
)
def test_sgd_comes_near_the_optimum_and_claims_no_alpha(explorer):
    choose(explorer, model="LinearSVC", linear_solver="sgd")
    X, y, (panel,) = explorer.X, explorer.y, explorer.figure.panels
    (best,) = peers.Committee(peers.settings_of(explorer), X, y).machines
    assert_level_set(panel, "boundary", best.f, 0, near=0.02)
    assert_level_set(panel, "margin", best.f, -1, 1, near=0.02)
    w, b, (_, Z, labels) = (
        explorer.model.coef_[0],
        explorer.model.intercept_,
        held_out(explorer),
    )
    expected = {
        "margin width": 2 / np.linalg.norm(w),
        "training error": 100 * np.mean((X @ w + b > 0) != (y == 2)),
        "held-out error": 100 * np.mean((Z @ w + b > 0) != (labels == 2)),
        "duality gap": "SGD has none",
    }
    assert_readout(explorer.figure, expected)
    point(explorer, "move", X[0])
    assert not marks(panel, RING) and "α =" not in explorer.canvas.tip["text"]


@draws(
    "playground",
    {"preset": "sine"},
    {"preset": "sine", "epsilon": 0.05, "C": 100, "gamma": 3},
    {"preset": "sine", "epsilon": 0, "kernel": "linear"},
    {"preset": "sine", "kernel": "poly", "gamma": 0.1},
    {"preset": "sine", "kernel": "sigmoid", "gamma": 0.01, "coef0": -1},
    {"preset": "sine", "epsilon": 1.5},
    {"preset": "sine", "stepping": True, "step": 6},
)
def test_regression(explorer):
    choose(explorer, model="SVR")
    v, X, (panel,) = peers.settings_of(explorer), explorer.X, explorer.figure.panels
    x, t, epsilon, (_, Z, _) = X[:, :1], X[:, 1], v["epsilon"], held_out(explorer)
    model = peers.regressor(v, x, t)
    curve, tube = points_of(panel, "f(x)"), points_of(panel, "tube")
    assert (curve[0, 0], curve[-1, 0]) == panel.x.limits
    assert_allclose(curve[:, 1], model.f(curve[:, :1]), atol=5e-3)
    edges = np.repeat([epsilon, -epsilon], len(tube) // 2)
    assert_allclose(tube[:, 1] - model.f(tube[:, :1]), edges, atol=5e-3)
    assert_dots(panel, "data", X)
    miss = t - model.f(x)
    beyond = np.sign(miss) * np.maximum(0, np.abs(miss) - epsilon)
    starts, ends, _ = points_of(panel, "slack").reshape(-1, 3, 2).swapaxes(0, 1)
    assert_allclose(starts, X)
    assert_allclose(starts - ends, np.column_stack([0 * t, beyond]), atol=2e-3)
    expected = {
        "training RMSE": np.sqrt(np.mean(miss**2)),
        "held-out RMSE": np.sqrt(np.mean((Z[:, 1] - model.f(Z[:, :1])) ** 2)),
    }
    check_marks_and_readout(explorer, [model], expected)
    table = np.column_stack([np.abs(model.coef), model.ceiling, np.abs(beyond), miss])
    check_tips(explorer, lambda row: [("", *table[row])])


@draws(
    "playground",
    {"nu": 0.05, "gamma": 0.3},
    {"nu": 0.82, "gamma": 100, "preset": "circles"},
    {"kernel": "poly", "degree": 2, "nu": 0.41},
    # At some ν no support vector is free, and then two solvers may differ in ρ.
    {"kernel": "linear", "preset": "iris", "nu": 0.25},
    {"kernel": "sigmoid", "preset": "iris", "gamma": 0.01, "coef0": 0, "nu": 0.25},
    {"stepping": True, "step": 8},
)
def test_one_class(explorer):
    choose(explorer, model="OneClassSVM")
    v, X, (panel,) = peers.settings_of(explorer), explorer.X, explorer.figure.panels
    model, (_, Z, _) = peers.one_class(v, X), held_out(explorer)
    f = model.f(X)
    outside = f < -1e-5  # a point on the boundary is inside
    assert_level_set(panel, "boundary", model.f, 0)
    assert_dots(panel, "outlier", X[outside])
    assert_dots(panel, "inlier", X[~outside])
    expected = {
        "training outliers": 100 * outside.mean(),
        "held-out outliers": 100 * np.mean(model.f(Z) < -1e-5),
    }
    check_marks_and_readout(explorer, [model], expected)
    table = np.column_stack([model.coef, model.ceiling, -f, f])
    check_tips(explorer, lambda row: [("", *table[row])])


class Learner(PlaygroundPage):
    """Works the playground's own notebook on a laptop, with a mouse and keys."""

    def __init__(self, lab):
        self.notebook = lab.open("playground.ipynb", 1366, 768)
        self.notebook.run_all()
        self.page, self.explorer = self.notebook.page, self.notebook.explorers.first
        self.canvas = self.explorer.locator(".svm-picture[aria-label]")
        self.readout = self.explorer.locator(".svm-readout")
        self.explorer.scroll_into_view_if_needed()
        self.prose = " ".join(
            " ".join(cell.source for cell in cells_of(path_of("pl"))).split()
        )

    def reads(self, words):
        assert words in self.prose

    def type_in(self, label, value, argument):
        box = self.slider(label).locator(".widget-readout")
        box.fill(str(value))
        box.press("Enter")
        self.wait_for(f"play.model.{argument} == {value}")

    def number(self, name):
        text = self.value(f"play.figure.readout[{name!r}]")
        expect(self.readout).to_contain_text(f"{name}: {text}")
        return float(text.split()[0])

    def array(self, expression):
        return np.array(self.value(f"{expression}.tolist()"))

    def move(self, row, to):
        """Drag a point, and wait until it has arrived."""
        self.drag(self.array("play.X")[row], to)
        self.wait_for(f"abs(play.X[{row}] - {[*map(float, to)]}).max() < 0.03")


def drag_in_the_blobs(me):
    me.reads("Choose *blobs*, the linear kernel and the hard margin")
    me.choose("data", "blobs")
    me.choose("kernel", "linear")
    me.page.get_by_label("hard margin").check()
    me.wait_for("play.model.C > 1e9 and len(play.X) == 40")
    me.reads("nothing happens until it touches the band")
    X, y, w = me.array("play.X"), me.array("play.y"), me.array("play.model.coef_")[0]
    f = peer(X, y, np.inf, kernel="linear").decision_function(X)
    row, width = f.argmin(), me.number("margin width")
    me.move(row, X[row] + (-1.15 - f[row]) * w / (w @ w))
    assert_allclose(me.array("play.model.coef_")[0], w, atol=1e-9)
    me.move(row, X[row] + (-0.5 - f[row]) * w / (w @ w))
    assert me.number("margin width") < width
    me.reads("Then drag a ringed one")
    assert row in me.array("play.model.support_")
    width = me.number("margin width")
    me.move(row, X[row] + (-0.2 - f[row]) * w / (w @ w))
    assert me.number("margin width") < width


def switch_the_hard_margin(me):
    me.reads("Choose *an outlier*, and switch the hard margin off and on")
    me.choose("data", "an outlier")
    me.wait_for("len(play.X) == 30")
    names = "margin width", "training error", "held-out error"
    width, training, held = map(me.number, names)
    me.page.get_by_label("hard margin").uncheck()
    me.wait_for("play.model.C < 10")
    assert training == 0 < me.number("training error")
    assert me.number("margin width") > 5 * width
    assert me.number("held-out error") < held / 5


def lower_gamma_on_the_spiral(me):
    me.reads("On the *spiral*, with the RBF kernel")
    me.choose("data", "spiral")
    me.choose("kernel", "RBF")
    for gamma, works in ((2, True), (0.501, False)):
        me.type_in("γ", gamma, "gamma")
        assert (me.number("training error") == 0) == works
    me.reads("Does a larger $C$ let you go lower?")
    me.type_in("C", 10_000, "C")
    assert me.number("training error") == 0


def lower_the_degree_on_xor(me):
    me.reads(r"On *XOR*, with $C$ and $\gamma$ back at 1")
    me.choose("data", "XOR")
    me.type_in("C", 1, "C")
    me.type_in("γ", 1, "gamma")
    me.choose("kernel", "polynomial")
    me.reads("Does it need `coef0`? Does the next degree?")
    for coef0, working in ((1, {2, 3}), (0, {2})):
        me.type_in("coef0", coef0, "coef0")
        for degree in (1, 2, 3):
            me.type_in("degree", degree, "degree")
            error = me.number("held-out error")
            assert error < 3 if degree in working else error > 25


def pull_on_the_sine(me):
    me.reads(
        "On the *sine*, with the RBF kernel, drag a point near the middle straight"
    )
    me.choose("data", "sine")
    me.choose("kernel", "RBF")
    me.wait_for("len(play.X) == 50 and play.model.kernel == 'rbf'")
    X = me.array("play.X")
    row = np.abs(X[:, 0] - 2.3).argmin()
    x, t = X[row]
    curve = f"play.model.predict([[{x}]])"
    heights = [me.array(curve)[0]]
    for up in (1, 1.7):
        me.move(row, (x, t + up))
        heights.append(me.array(curve)[0])
        expect(me.explorer.locator(".svm-tip")).to_contain_text("α = C: bounded")
    me.reads("The curve follows at first")
    assert heights[1] > heights[0] + 0.03
    assert heights[2] == pytest.approx(heights[1], abs=1e-3)


def play_smo(me):
    me.reads("Tick *step through SMO* and press play")
    gap = me.explorer.locator(".svm-readout > span").last
    me.page.get_by_label("step through SMO").check()
    expect(me.explorer.locator(".svm-note")).to_contain_text("step 0 of")
    me.explorer.get_by_role("button", name="+1").click()
    me.wait_for("play.model.n_iter_ == 1")
    assert me.number("support vectors") == 2
    me.explorer.locator(".widget-play button").first.click()
    expect(me.explorer.locator(".svm-note")).to_have_text(
        "SMO has finished.", timeout=300_000
    )
    assert float(gap.locator("b").inner_text().replace("−", "-")) < 0.01


def test_the_things_to_try_one_after_another(lab):
    me = Learner(lab)
    things = [
        drag_in_the_blobs,
        switch_the_hard_margin,
        lower_gamma_on_the_spiral,
        lower_the_degree_on_xor,
        pull_on_the_sine,
        play_smo,
    ]
    (listed,) = (
        c.source for c in cells_of(path_of("pl")) if "Things to try" in c.source
    )
    assert len(re.findall(r"^\d\. ", listed, re.MULTILINE)) == len(things)
    for thing in things:
        thing(me)
    assert_nothing_went_wrong(me.notebook)
    me.notebook.close()


@pytest.mark.slow
def test_any_point_near_the_middle_of_the_sine_pulls_the_curve_only_so_far():
    explorer = widgets.playground()
    choose(explorer, preset="sine", C=1)
    X, v = explorer.X, peers.settings_of(explorer)
    for row in np.flatnonzero(np.abs(X[:, 0] - np.pi) < 1.5):
        x, heights = X[:, :1], []
        for height in (X[row, 1], 2.2, 2.7):
            t = np.where(np.arange(len(X)) == row, height, X[:, 1])
            heights.append(peers.regressor(v, x, t).f(x[[row]])[0])
        assert heights[0] < heights[1] == pytest.approx(heights[2], abs=1e-4)
    explorer.close()
