"""Chapter 0 shows what it says."""

import numpy as np

from svmlib import datasets
from tests.course.cover import draws, follows, values
from tests.geometry import assert_machine, assert_readout, marks, peer


@draws("first_svm", {"C": 0.1}, {"C": 1000, "gamma": 0.1}, {"gamma": 10})
def test_first_svm(explorer):
    (X, y), test = datasets.moons(120), datasets.moons(2000, seed=1)
    model = peer(X, y, **values(explorer))
    assert_machine(explorer.figure.panels[0], X, y, model)
    expected = {
        "support vectors": (len(model.support_), 120),
        "training error": 100 * (1 - model.score(X, y)),
        "test error": 100 * (1 - model.score(*test)),
    }
    assert_readout(explorer.figure, expected)


@follows("00-091")
def test_what_gamma_and_C_do(reader):
    reader.quotes("falls from 6.67 %", "training error")
    reader.quotes("rises from 6.15 %", "test error")
    reader.set(gamma=100)
    reader.quotes(r"At $\gamma = 100$", "gamma")
    reader.quotes("to 1.67 %", "training error")
    reader.quotes("to 16.2 %", "test error")
    reader.set(gamma=1, C=0.01)
    reader.quotes(r"$\gamma$ back at 1", "gamma")
    reader.quotes("At $C = 0.01$", "C")
    reader.quotes("All 120 points", "support vectors")
    assert reader.number("support vectors") == 120
    reader.says("its dashed edges leave the picture")
    (margin,) = marks(reader.figure.panels[0], "margin")
    assert np.isnan(margin.points).all()
