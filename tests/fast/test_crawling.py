"""Problems on which SMO alone takes millions of steps. Steps are counted, not time."""

import warnings
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given, settings
from sklearn.datasets import make_classification

from svmlib import SVC, SVR, NotSeparableError, NuSVC, NuSVR, datasets, nu
from svmlib._fast import gram, interior, low_rank
from svmlib.kernels import Kernel
from svmlib.problem import DualProblem
from svmlib.solvers import smo
from tests.fast import loops_of
from tests.helpers import random_task, seeds

X, Y = make_classification(2000, 20, random_state=0)
T = X @ np.random.default_rng(0).normal(size=20) / 4 + np.sin(np.arange(2000))
NOISE = X[:, np.abs(np.corrcoef(X.T, Y)[-1, :-1]).argsort()[:3]]
FEW = 30_000


@pytest.fixture(params=["numba", "numpy"], autouse=True)
def loops(request):
    with loops_of(request.param):
        yield


@pytest.mark.parametrize(
    ("model", "points", "y"),
    [
        (SVR(kernel="linear", epsilon=1e-7), X, T * 1e-6),
        (SVR(epsilon=1e-7), X[:, :1], T * 1e-6),
        (NuSVR(kernel="linear"), X, T * 1e-6),
        (SVC(kernel="linear", C=1e6), X, Y),
        (SVC(kernel="poly", degree=2, coef0=1, C=1e5), X[:, :4], Y),
    ],
    ids=lambda value: "" if isinstance(value, np.ndarray) else str(value),
)
def test_a_C_that_is_large_beside_the_targets_is_solved(model, points, y):
    proof = model.fit(points, y).certificate_
    assert proof.converged and proof.relative_gap < 1e-4 and proof.iterations < FEW


@pytest.mark.parametrize(
    ("model", "points", "y", "word"),
    [
        (NuSVC(nu=0.05), NOISE, Y, "margin has collapsed"),
        (SVC(kernel="linear"), X * 1e100, Y, "Scaling X"),
        (SVR(kernel="linear", epsilon=0), X, T * 1e-12, "a lower C"),
    ],
    ids=lambda value: "" if isinstance(value, np.ndarray) else str(value),
)
def test_a_hopeless_problem_stops_with_a_warning(model, points, y, word):
    with warnings.catch_warnings(record=True, action="always") as told:
        proof = model.fit(points, y).certificate_
    assert not proof.converged and proof.iterations < FEW
    assert word in str(told[0].message)


@pytest.mark.parametrize(
    ("options", "points", "error"),
    [
        ({}, NOISE[:, :2], np.linalg.LinAlgError),
        ({"kernel": "linear"}, X, NotSeparableError),
        ({"kernel": "poly", "coef0": 1}, X[:, :4], NotSeparableError),
    ],
    ids=["rbf", "linear", "poly"],
)
def test_an_impossible_hard_margin_is_refused(options, points, error):
    with pytest.raises(error, match="finite C"):
        SVC(C=np.inf, max_iter=FEW, **options).fit(points, Y)


def test_a_thin_hard_margin_is_found_and_not_refused():
    side = X[:, :5] @ np.arange(1, 6)
    points = X[:, :5] * [1, 1, 1, 100, 0.1]
    model = SVC(kernel="linear", C=np.inf, max_iter=FEW).fit(points, side > 0)
    assert model.certificate_.converged and model.score(points, side > 0) == 1


@pytest.mark.parametrize("kind", ["soft", "one class", "nu"])
@settings(max_examples=25)
@given(seed=seeds)
def test_the_shortcut_ends_where_smo_does(kind, seed):
    points, labels, options = random_task(seed)
    K, y = Kernel("poly", 0.3, 2, 1.0)(points, points), 2.0 * labels - 1
    C = np.random.default_rng(seed).uniform(0.8, 1.2, len(y))
    problem = {
        "soft": DualProblem(K, y, options["C"] * C),
        "one class": DualProblem(K, y**2, C, p=0.0, delta=0.3 * C.sum()),
        "nu": nu.NuProblem(K, y, C, 0.3 * C.sum(), True, p=-points[:, 0]),
    }[kind]
    found, _ = low_rank.shortcut(problem, gram.WholeGram(K), problem.start(), 1e-6, 1e7)
    best = smo.solve(problem, 1e-9).certificate.dual
    assert problem.certify(found).dual == pytest.approx(best, rel=1e-6)


def test_a_factor_that_is_out_of_reach_is_given_up_early():
    X = np.random.default_rng(0).normal(size=(1500, 16))
    K = gram.WholeGram(Kernel("rbf", 1e-3)(X, X))
    problem = DualProblem(K, np.sign(X[:, 0] * X[:, 1]), C=1e4, known_psd=True)
    with patch.object(K, "row", wraps=K.row) as row:
        found, _ = low_rank.shortcut(problem, K, problem.start(), 1e-3, effort=4e6)
    assert found is None and row.call_count < 400  # the effort would pay for 780


def test_smo_is_left_to_finish_what_it_has_nearly_done():
    X, y = datasets.load("letter")
    X, y = (X[:6000] - X.mean(axis=0)) / X.std(axis=0), y[:6000] // 13
    with loops_of("numba"), patch.object(interior, "solve") as dear:
        model = SVC(kernel="poly", coef0=1, C=100).fit(X, y)  # K has rank 969
    assert model.certificate_.converged and not dear.called
