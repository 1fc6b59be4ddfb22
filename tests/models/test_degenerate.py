"""Degenerate problems end in a proof, a warning or a clear error."""

import warnings
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

from svmlib import SVC, SVR, LinearSVC, NuSVC, OneClassSVM
from tests.helpers import equivalent_C, seeds

CURES = ("Scale X", "finite C", "Lower nu", "Use solver", 'solver="smo"')


def degenerate(seed, sizes=(4, 12, 40)):
    random = np.random.default_rng(seed)
    n, d = random.choice(sizes), random.integers(1, 5)
    X = random.normal(size=(n, d))
    X = [
        X,
        X[random.integers(0, 3, n)],  # three points, each many times
        np.outer(X[:, 0], random.normal(size=d)),  # rank one
        X * 10.0 ** random.integers(-4, 5, d),  # unlike units
        X + 1e5,
        0 * X + 1,
    ][random.integers(6)] * 10.0 ** random.integers(-8, 9)
    y = (X[:, 0] > np.median(X[:, 0])) ^ (random.random(n) < random.choice([0, 0.3]))
    y[:2] = False, True
    options = {
        "C": 10.0 ** random.integers(-8, 9),
        "gamma": ["scale", 10.0 ** random.integers(-8, 9)][random.integers(2)],
        "kernel": str(random.choice(["linear", "poly", "rbf"])),
    }
    return (
        (sparse.csr_matrix(X) if random.random() < 0.2 else X),
        y.astype(int),
        options,
    )


def proven(model, X, y):
    """Whether the fit claims a proof. If it does not, it must have said so."""
    with warnings.catch_warnings(record=True) as told:
        warnings.simplefilter("always")
        try:
            model.fit(X, y)
        except ValueError as error:
            assert any(cure in str(error) for cure in CURES), error
            return False
    assert not [w for w in told if issubclass(w.category, RuntimeWarning)]
    assert np.isfinite(model.predict(X)).all()
    assert model.certificate_.converged or any(
        "converge" in str(w.message) for w in told
    )
    return model.certificate_.converged and not told


def check_margins(model, X, y):
    """The KKT conditions, from what the user can see."""
    margins, alpha = (2 * y - 1) * model.decision_function(X), model.alpha_
    ceiling = getattr(model, "C", None) or equivalent_C(model)
    assert (margins[alpha < ceiling * (1 - 1e-9)] > 1 - 0.01).all()
    assert (margins[alpha > 0] < 1 + 0.01).all()


@settings(max_examples=400)
@given(seeds, st.sampled_from(["auto", "smo", "quadprog"]), st.booleans())
def test_the_classifier(seed, solver, is_hard):
    X, y, options = degenerate(seed)
    model = SVC(solver=solver, **options | ({"C": np.inf} if is_hard else {}))
    if proven(model, X, y):
        check_margins(model, X, y)


@settings(max_examples=40)
@given(seeds)
def test_the_classifier_past_the_size_that_is_solved_exactly(seed):
    X, y, options = degenerate(seed, sizes=[300])
    if proven(model := SVC(max_iter=200_000, **options), X, y):
        check_margins(model, X, y)


@given(seeds, st.sampled_from(["auto", "smo"]))
def test_the_other_kernel_machines(seed, solver):
    X, y, options = degenerate(seed)
    C, options["solver"] = options.pop("C"), solver
    if proven(model := SVR(C=C, **options), X, y):
        inside = np.ones(len(y), dtype=bool)
        inside[model.support_[np.abs(model.dual_coef_[0]) > C * (1 - 1e-9)]] = False
        assert (np.abs(model.predict(X) - y)[inside] < 0.11).all()
    if proven(model := NuSVC(nu=0.2, **options), X, y):
        check_margins(model, X, y)
    if proven(model := OneClassSVM(nu=0.3, **options), X, y):
        assert (
            np.mean(model.predict(X) < 0) <= 0.3 <= len(model.support_) / len(y) + 1e-9
        )


@given(
    seeds, st.sampled_from(["auto", "cd"]), st.sampled_from(["hinge", "squared_hinge"])
)
def test_the_linear_classifier_in_exact_arithmetic(seed, solver, loss):
    X, y, options = degenerate(seed)
    model = LinearSVC(C=options["C"], loss=loss, solver=solver, random_state=0)
    if proven(model, X, y):
        exact = np.vectorize(Fraction, otypes=[object])
        w, b = exact(model.coef_[0]), Fraction(model.intercept_[0])
        f = exact(sparse.csr_matrix(X).toarray()) @ w + b
        slack = np.maximum(0, 1 - (2 * y - 1) * f) ** (1 if loss == "hinge" else 2)
        primal = float((w @ w + b * b) / 2 + Fraction(model.C) * slack.sum())
        allowance = model.C * len(y) * 1e-9  # rounding, on points at their margin
        assert model.certificate_.primal == pytest.approx(
            primal, rel=0.01, abs=allowance
        )


@pytest.mark.parametrize(
    "model",
    [
        *(
            SVC(kernel="linear", solver=name)
            for name in ("quadprog", "quadprog_primal", "gradient_ascent")
        ),
        *(kind(solver="quadprog") for kind in (SVR, NuSVC, OneClassSVM)),
    ],
    ids=str,
)
def test_a_solver_that_is_out_of_its_depth_names_another(model):
    X = np.random.default_rng(0).normal(size=(50_000, 2))
    with pytest.raises(ValueError, match='Use solver="auto"'):
        model.fit(X, X[:, 0] > 0)
