"""`converged` never claims too much, and a model that has collapsed says so."""

import warnings
from contextlib import nullcontext
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.datasets import make_classification, make_moons, make_regression
from sklearn.exceptions import ConvergenceWarning
from sklearn.preprocessing import scale

import svmlib
from svmlib import SVC, SVR, NuSVC, OneClassSVM, _speed, datasets
from tests.helpers import column, seeds
from tests.models.precise import optimum

KINDS = ["SVC", "NuSVC", "SVR", "NuSVR", "OneClassSVM"]


def fit_and_listen(model, *data):
    with warnings.catch_warnings(record=True, action="always") as told:
        model.fit(*data)
    return [str(w.message) for w in told], {w.category for w in told}


def extreme(kind, seed):
    random = np.random.default_rng(seed)

    def power(low, high):
        return 10.0 ** random.integers(low, high + 1) if random.random() < 0.6 else 1.0

    n, d = 2 * random.integers(2, 7), random.integers(1, 4)
    y, size = np.arange(n) % 2, power(-9, 9)
    X = random.normal(size=(n, d)) + random.choice([0, 4]) * y[:, None]
    X = [X, X.round(), X - X.mean(axis=0), X + 1e4][random.integers(4)] * size
    options = {
        "kernel": str(random.choice(["linear", "poly", "rbf"])),
        "gamma": power(-8, 4) / size**2,
    }
    if kind in ("SVC", "SVR", "NuSVR"):
        options["C"] = power(-12, 16)
    if kind in ("NuSVC", "NuSVR", "OneClassSVM"):
        options["nu"] = random.choice([1e-9, 1e-4, 0.05, 0.5, 0.999, 1])
    if kind.endswith("SVR"):
        unit = power(-9, 9)
        y = unit * (y + random.normal(size=n) / 3)
    if kind == "SVR":
        options["epsilon"] = random.choice([0, 0.1, 0.1 * unit])
    return X, y, options


def test_the_judge_knows_the_textbooks_answers():
    X, y = column(0, 2), np.array([0, 1])
    assert optimum("SVC", X, y, "linear", 1, C=1e9) == pytest.approx(0.5)
    assert optimum("SVC", X, y, "linear", 1, C=0.1) == pytest.approx(0.18)
    assert optimum("SVR", X, 5 * y, "linear", 1, C=9, epsilon=0.5) == pytest.approx(2)
    assert optimum("OneClassSVM", X + 1, y, "linear", 1) == pytest.approx(-0.5)


@pytest.mark.parametrize("kind", KINDS)
@given(seeds, st.sampled_from(["auto", "auto", "smo"]))
def test_a_fit_is_converged_only_if_a_precise_solver_agrees(kind, seed, solver):
    X, y, options = extreme(kind, seed)
    model = getattr(svmlib, kind)(solver=solver, **options)
    messages, categories = fit_and_listen(model, X, y)
    proof = model.certificate_
    assert (ConvergenceWarning in categories) != proof.converged
    assert RuntimeWarning not in categories
    says_collapsed = any("collapsed" in message for message in messages)

    if proof.converged:
        best = optimum(kind, X, y, **options)
        if not (says_collapsed and abs(best) < 1e-9 * natural_size(model, X) + 1e-60):
            slop = 1e-3 * abs(best)
            assert proof.dual - slop <= best <= proof.primal + slop
            assert proof.primal == pytest.approx(best, rel=0.011, abs=0)

    between = np.vstack([X, (X[1:] + X[:-1]) / 2, 3 * X])
    f = getattr(model, "decision_function", model.predict)(between)
    wanted = np.ptp(y) if kind != "OneClassSVM" else abs(model.offset_[0])
    if np.ptp(f) <= 1e-9 * wanted:
        assert says_collapsed


def natural_size(model, X):
    """That of the terms of ‖w‖², beside which an optimum can be 0."""
    return model._kernel(X, X).max() * np.abs(model.dual_coef_).sum() ** 2


def test_most_extreme_problems_are_still_proven():
    """Without this, the test above could pass by never claiming anything."""
    for kind in KINDS:
        proven = 0
        for seed in range(40):
            X, y, options = extreme(kind, seed)
            model = getattr(svmlib, kind)(**options)
            fit_and_listen(model, X, y)
            proven += model.certificate_.converged
        assert proven >= 15, kind


@pytest.mark.parametrize("fast", [True, False])
def test_a_huge_C_gives_a_true_proof_or_its_cause(fast):
    X, t = make_regression(300, 20, random_state=0)
    with nullcontext() if fast else patch.object(_speed, "FAST", False):
        messages, _ = fit_and_listen(model := SVR(gamma=0.05, C=1e14), X, t / t.std())
    if model.certificate_.converged:
        assert model.certificate_.relative_gap <= 0.01
    else:
        assert "too extreme for float64" in messages[0]


@pytest.mark.parametrize(("size", "word"), [(1e160, "large"), (1e-160, "small")])
@pytest.mark.parametrize("options", [{}, {"gamma": 1}, {"kernel": "linear"}])
def test_points_that_cannot_be_squared_are_refused(size, word, options):
    X, y = datasets.moons()
    with pytest.raises(ValueError, match=f"too {word} to square.*Scale X"):
        SVC(**options).fit(size * X, y)


X, Y = make_classification(400, 20, random_state=0)
X -= X.mean(axis=0)


@pytest.mark.parametrize(
    ("model", "y", "cure"),
    [
        (OneClassSVM(kernel="linear", nu=0.1), Y, "from the origin"),
        (OneClassSVM(gamma=1e-12), Y, "raise gamma"),
        (SVC(gamma=0), Y, "gamma"),
        (SVC(gamma=0), np.arange(400) % 5, "gamma"),
        (SVC(C=1e-12), Y, "raise C"),
        (SVC(kernel="linear"), np.arange(400) < 40, "raise C"),
        (SVR(), Y * 1e-6, "lower epsilon"),
    ],
    ids=lambda value: "" if isinstance(value, np.ndarray) else str(value),
)
def test_a_constant_says_so(model, y, cure):
    points = X[:, :2] if model.kernel == "linear" else X
    with pytest.warns(UserWarning, match=f"collapsed to a constant.*{cure}"):
        model.fit(points, y)
    assert model.certificate_.constant and "constant" in str(model.certificate_)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "model",
    [SVC(C=1e-4), SVC(C=1e8), SVC(gamma=1e4), NuSVC(), OneClassSVM(gamma=1e4), SVR()],
    ids=str,
)
def test_a_model_that_varies_is_not_called_a_constant(model):
    assert not model.fit(X, Y).certificate_.constant


def test_a_huge_C_with_no_slack_is_proven_as_the_hard_margin_is():
    X, y = make_moons(100, noise=0.15, random_state=42)
    model = SVC(kernel="poly", degree=10, coef0=100, C=5).fit(scale(X), y)
    assert model.certificate_.converged and model.certificate_.relative_gap < 1e-4


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("C", [1e3, 1e5])
def test_very_uneven_classes_converge_at_a_large_C(seed, C):
    random = np.random.RandomState(seed)
    y = np.repeat(np.arange(12), [400, 70, 1, 20, 70, 2, 1, 2, 2, 1, 1, 70])
    X = random.randn(12, 6)[y] + random.randn(640, 6)
    assert SVC(C=C).fit(X, y).certificate_.converged
    assert SVC(C=C).fit(X, y == 2 + seed).certificate_.converged


def test_an_infinite_C_and_a_zero_weight():
    X, y = datasets.load("iris")
    assert SVC(C=np.inf).fit(X, y, np.arange(150) % 2).certificate_.converged


def test_a_warning_is_about_the_machine_that_fell_short_and_its_own_arguments():
    X, y = datasets.load("iris")
    with pytest.warns(ConvergenceWarning, match=r"estimators_\[2\]; 1 of the 3"):
        SVC(kernel="linear", C=10, max_iter=20).fit(X, y)
    with pytest.warns(ConvergenceWarning, match="a larger nu"):
        OneClassSVM(max_iter=2).fit(X)
