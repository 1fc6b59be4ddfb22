"""Answers known by hand or from the literature."""

from itertools import islice

import numpy as np
import pytest
from numpy.testing import assert_allclose
from quadprog import solve_qp
from sklearn.datasets import load_svmlight_file
from sklearn.metrics import confusion_matrix
from sklearn.model_selection import cross_val_score, train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler

from svmlib import SVC, LinearSVC, NotSeparableError, datasets, kernels
from svmlib.problem import DualProblem
from svmlib.solvers import gradient_steps, solve
from tests.helpers import KERNEL_SOLVERS, SOLVERS, line_of, published

X, y = datasets.setosa()
IRIS_LINE = [-22 / 17, -14 / 17, 322 / 85]


@pytest.mark.parametrize("solver", SOLVERS)
def test_iris_hard_margin_is_exact(solver):
    model = SVC(kernel="linear", C=np.inf, solver=solver).fit(X, y)
    assert_allclose(line_of(model), IRIS_LINE, rtol=1e-12)
    assert 1 / np.linalg.norm(model.coef_) == pytest.approx(0.651920, abs=1e-6)
    assert sorted(model.support_) == [44, 98]
    assert_allclose(model.alpha_[[44, 98]], 20 / 17, rtol=1e-12)
    proof = model.certificate_
    assert_allclose([proof.primal, proof.dual], 20 / 17, rtol=1e-12)
    assert proof.converged and proof.convex


def test_a_ridge_on_the_bias_moves_the_sixth_decimal():
    A = y[:, None] * np.column_stack([X, np.ones(150)])
    z = solve_qp(np.diag([1, 1, 1e-6]), np.zeros(3), A.T, np.ones(150))[0]
    assert_allclose(z[:2], [-1.294116, -0.823532], atol=6e-7, rtol=0)


def test_a_ridge_on_the_dual_changes_the_problem():
    alpha = solve(DualProblem(X @ X.T + 5e-4 * np.eye(150), y)).alpha
    assert_allclose((alpha * y) @ X, [-1.293357, -0.823045], atol=6e-7, rtol=0)


def test_the_bias_comes_from_the_support_vectors():
    model = SVC(kernel="linear", C=np.inf).fit(X, y)
    wanted = y - X @ model.coef_[0]
    assert model.intercept_[0] == pytest.approx(wanted[model.support_].mean())
    assert model.intercept_[0] == pytest.approx(3.788, abs=1e-3)
    assert wanted.mean() == pytest.approx(5.518, abs=1e-3)


@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf", "sigmoid"])
def test_no_kernel_separates_versicolor_from_virginica(kernel):
    with pytest.raises(NotSeparableError, match="same point.*finite C"):
        SVC(kernel=kernel, C=np.inf).fit(*datasets.versicolor_virginica())


@pytest.mark.parametrize("solver", SOLVERS)
def test_versicolor_against_virginica(solver):
    def fit(C):
        model = SVC(kernel="linear", C=C, solver=solver)
        return model.fit(*datasets.versicolor_virginica())

    assert [len(fit(C).support_) for C in (0.001, 100)] == [100, 12]
    # Equal rows on the margin may share their α in any way.
    assert len(fit(0.01).support_) in ((94,) if solver == "smo" else (94, 95))
    assert len(fit(1).support_) in ((24, 25) if solver == "smo" else (24, 25, 26))
    assert_allclose(fit(1).coef_[0], [2.183, 2.254], atol=1e-3)


def breast_cancer_table(model):
    data = datasets.load("breast_cancer")
    X_train, X_test, y_train, y_test = train_test_split(
        *data, test_size=0.2, random_state=0
    )
    pipeline = make_pipeline(StandardScaler(), model).fit(X_train, y_train)
    return confusion_matrix(y_test, pipeline.predict(X_test)).ravel().tolist()


def test_breast_cancer_with_the_plain_hinge():
    assert breast_cancer_table(SVC(kernel="linear")) == [46, 1, 1, 66]


def test_breast_cancer_with_the_squared_hinge():
    assert breast_cancer_table(LinearSVC()) == [45, 2, 4, 63]


def ascent(X, steps, **options):
    steps = islice(gradient_steps(DualProblem(X @ X.T, y), **options), steps - 1, None)
    alpha = next(steps)
    return [*(alpha * y) @ X, alpha @ y]


@pytest.mark.slow
def test_gradient_ascent_regularises_the_bias_and_is_slow():
    optimum = np.array([-40, -60, 143]) / 43
    assert np.abs(ascent(X, 100_000) - optimum).max() > 1e-2
    assert_allclose(ascent(X, 300_000), optimum, atol=1e-3)
    model = SVC(kernel="linear", C=np.inf, solver="gradient_ascent").fit(X, y)
    assert_allclose(line_of(model), optimum, atol=0.01)
    assert model.certificate_.dual == pytest.approx(optimum @ optimum / 2, rel=1e-4)


@pytest.mark.slow
def test_gradient_ascent_with_a_larger_penalty():
    assert_allclose(ascent(X, 900_000, penalty=10), [-1.161, -1.032, 0.362], atol=1e-3)


def test_gradient_ascent_on_standardised_petals():
    Z = StandardScaler().fit_transform(X)
    exact = line_of(LinearSVC(loss="hinge", C=1e3, tol=1e-7).fit(Z, y))
    assert_allclose(ascent(Z, 24_000), exact, atol=1e-3)
    assert np.abs(ascent(Z, 200, eta=0.05)).max() > 1e6  # far past 2/L


def test_gradient_ascent_reports_inseparable_data():
    with pytest.raises(NotSeparableError):
        SVC(kernel="linear", C=np.inf, solver="gradient_ascent").fit(
            [[0], [1], [2]], [0, 1, 0]
        )


def test_the_sigmoid_is_not_a_mercer_kernel():
    Z = StandardScaler().fit_transform(X)
    assert np.linalg.eigvalsh(kernels.sigmoid(Z, Z))[0] == pytest.approx(
        -25.5, abs=0.05
    )


@pytest.mark.parametrize("solver", KERNEL_SOLVERS)
def test_heart_scale(solver):
    X, y = load_svmlight_file(published("heart_scale"))
    model = SVC(C=1, gamma=1 / 13, solver=solver).fit(X, y)
    assert model.certificate_.dual == pytest.approx(100.87729, abs=1e-5)
    assert model.intercept_[0] == pytest.approx(-0.4245, abs=1e-4)
    assert (len(model.support_), np.sum(model.alpha_ == 1)) == (132, 107)
    assert np.sum(model.predict(X) == y) == 234


def read_guide(name):
    if name == "svmguide1":
        X, y = load_svmlight_file(published(name))
        return X.toarray(), y
    table = np.loadtxt(published(name), delimiter=",")
    return table[:, 1:], table[:, 0]


@pytest.mark.parametrize(
    ("train", "test", "scaled", "C", "gamma", "dual", "right"),
    [
        ("svmguide1", "svmguide1.t.csv", False, 1, 1 / 4, 1061.5289, 2677),
        ("svmguide1", "svmguide1.t.csv", True, 1, 1 / 4, 507.3070, 3846),
        ("svmguide1", "svmguide1.t.csv", True, 2, 2, 595.5956, 3875),
        ("svmguide3.csv", "svmguide3.t.csv", False, 1, 1 / 21, None, 1),
        ("svmguide3.csv", "svmguide3.t.csv", True, 1, 1 / 21, None, 5),
        ("svmguide3.csv", "svmguide3.t.csv", True, 128, 1 / 8, None, 36),
    ],
)
def test_the_practical_guide(train, test, scaled, C, gamma, dual, right):
    model = SVC(C=C, gamma=gamma)
    pipeline = make_pipeline(MinMaxScaler((-1, 1)) if scaled else None, model)
    X_test, y_test = read_guide(test)
    correct = pipeline.fit(*read_guide(train)).predict(X_test) == y_test
    # The published runs stop at tol = 1e-3, so a score nearer 0 than that can fall
    # either way. One does: LIBSVM's own 3846 becomes our 3845 at tol = 1e-4.
    close = np.abs(pipeline.decision_function(X_test)) < 1e-3
    assert np.sum(correct & ~close) <= right <= np.sum(correct | close)
    assert close.sum() <= 1
    if dual:
        assert model.certificate_.dual == pytest.approx(dual, rel=1e-6)


def test_penguins_need_scaling():
    penguins = datasets.load("penguins")
    scaled = make_pipeline(StandardScaler(), SVC())
    assert cross_val_score(SVC(), *penguins).mean() == pytest.approx(0.73, abs=0.01)
    assert cross_val_score(scaled, *penguins).mean() == pytest.approx(0.98, abs=0.01)
