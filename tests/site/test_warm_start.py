"""A warm start saves steps, and changes nothing that is shown."""

import numpy as np
import pytest

from svmlib import datasets, kernels, scenes
from svmlib.problem import DualProblem
from svmlib.solvers import SOLVERS, auto
from worker import warm

pytestmark = pytest.mark.usefixtures("plain_solver")


def test_a_small_move_takes_a_few_steps():
    X, y = datasets.moons(200)
    for gamma in (1, 1.12):
        problem = DualProblem(kernels.rbf(X, X, gamma), y, 10, known_psd=True)
        solution = warm.solve(problem, 1e-3, -1)
    cold = auto.solve(problem, 1e-3, -1)
    assert solution.alpha == pytest.approx(cold.alpha, abs=1e-6)
    assert solution.certificate.iterations < cold.certificate.iterations / 5


@pytest.mark.parametrize("name", ["first_svm", "many_classes", "playground"])
def test_the_readout_does_not_depend_on_the_path(name, monkeypatch):
    random = np.random.default_rng(0)
    pair = {s: scenes.build(name, scenes.prepare(name)) for s in (warm, auto)}
    for step in range(30):
        key = ("C", "gamma")[step % 2]
        stops = random.integers(-2, 3) if step % 5 else random.integers(-25, 25)
        readouts = []
        for solver, scene in pair.items():
            monkeypatch.setitem(SOLVERS, "auto", solver.solve)
            if "kernel" in scene.controls:
                scene.move("kernel", "rbf")
            control = scene.controls[key]
            value = control.value * 10 ** (stops / 20)
            scene.move(key, float(np.clip(value, control.low, control.high)))
            readouts.append(scene.draw().readout)
        assert readouts[0] == readouts[1]
