"""The core by itself: it fits each task, and what is read is what runs."""

from functools import partial

import numpy as np
import pytest
import sklearn.svm
from hypothesis import given
from numpy.testing import assert_allclose

from svmlib import SVC, SVR, NuSVC, OneClassSVM, datasets, kernels, machine, plots
from svmlib.problem import DualProblem, NotSeparableError
from svmlib.solvers import smo
from tests.helpers import (
    assert_same_scores,
    fit_peer,
    has_free_vector,
    random_task,
    seeds,
)

EXACTLY = partial(smo.solve, tol=1e-7)


@given(seeds)
def test_each_machine_matches_scikit_learn(seed):
    X, labels, options = random_task(seed)
    C, y, t = options.pop("C"), 2 * labels - 1, np.sin(X[:, 0]) + labels
    kernel = kernels.Kernel(options["kernel"], options["gamma"], options["degree"], 1.0)
    how = {"kernel": kernel, "solve": EXACTLY}
    for ours, peer, targets, ceiling in [
        (machine.classifier(X, y, C, **how), sklearn.svm.SVC(C=C), y, C),
        (machine.regressor(X, t, C, **how), sklearn.svm.SVR(C=C), t, C),
        (machine.one_class(X, **how), sklearn.svm.OneClassSVM(), None, 1),
    ]:
        fit_peer(peer.set_params(**options), X, targets)
        theirs = getattr(peer, "decision_function", peer.predict)(X)
        assert_same_scores(ours(X), theirs, has_free_vector(ours.alpha, ceiling))
        assert ours.certificate.converged and ours.certificate.convex


def test_a_hard_margin_that_does_not_exist_is_refused():
    with pytest.raises(NotSeparableError):
        machine.classifier(*datasets.versicolor_virginica(), C=np.inf)


@pytest.mark.parametrize("kind", [SVC, NuSVC, SVR, OneClassSVM])
@pytest.mark.parametrize(
    ("module", "name", "kernel"),
    [
        (kernels, "linear", "linear"),
        (kernels, "polynomial", "poly"),
        (kernels, "rbf", "rbf"),
        (kernels, "sigmoid", "sigmoid"),
        (smo, "smo_steps", "rbf"),
        (DualProblem, "_certificate", "rbf"),
    ],
)
def test_a_fit_runs_what_a_learner_reads(kind, module, name, kernel, monkeypatch):
    class Reached(Exception):
        pass

    def fail(*_, **__):
        raise Reached

    monkeypatch.setattr(module, name, fail)
    with pytest.raises(Reached):
        kind(kernel=kernel, solver="smo").fit(*datasets.moons(40))


def laplacian(X, Z, gamma=0.5):
    return np.exp(-gamma * np.abs(X[:, None] - Z).sum(axis=2))


@pytest.mark.parametrize("n", [40, 400])  # the second is solved in rounds
def test_a_kernel_can_be_added_as_a_function_or_by_name(n, monkeypatch):
    X, y = datasets.moons(n)
    peer = sklearn.svm.SVC(kernel="precomputed", tol=1e-6).fit(laplacian(X, X), y)
    expected = peer.decision_function(laplacian(X, X))
    monkeypatch.setitem(
        kernels.FORMULAS, "laplacian", lambda X, Z, k: laplacian(X, Z, k.gamma)
    )
    named = SVC(kernel="laplacian", gamma=0.5, tol=1e-6).fit(X, y)
    bare = machine.classifier(X, y, kernel=laplacian, solve=EXACTLY)
    assert_allclose(named.decision_function(X), expected, atol=1e-4)
    assert_allclose(bare(X), expected, atol=1e-4)
    assert named.certificate_.convex and bare.certificate.convex


X, y = datasets.moons(30)


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        ({"kernel": lambda A, B: np.exp(-(A[:, None] - B).sum(2))}, "is symmetric"),
        ({"kernel": lambda x, z: np.exp(-np.abs(x - z).sum())}, "two sets of points"),
        ({"kernel": lambda x, z: x @ z}, "two sets of points"),
        ({"kernel": "gaussian"}, "kernel must be one of"),
        ({"X": np.where(np.arange(30)[:, None] == 3, np.nan, X)}, "NaN .* in row 3"),
        ({"X": X.T}, "one y for each point, with the points as rows"),
        ({"y": y[1:]}, "y has 29 entries"),
        ({"y": (y + 1) // 2}, r"pass 2 \* y - 1"),
        ({"y": np.ones(30)}, "only one sign"),
        ({"C": laplacian}, "C must be a number"),
    ],
)
def test_a_newcomers_mistake_is_named(mistake, message):
    with pytest.raises(ValueError, match=message):
        machine.classifier(**{"X": X, "y": y} | mistake)


def test_scoring_checks_the_points_and_the_kernels_shape():
    with pytest.raises(ValueError, match="has 2 features, but these points have 1"):
        machine.classifier(X, y, kernel=laplacian)([[5], [1.7]])
    turned = machine.classifier(X, y, kernel=lambda A, B: laplacian(B, A))
    with pytest.raises(ValueError, match="one value for each pair of rows"):
        turned(X[:2])


def test_a_machine_shows_its_proof_and_its_support_vectors():
    f = machine.classifier(X, y, kernel="rbf")
    assert f"{len(f.support)} support vectors" in repr(f) and "no proof" not in repr(f)
    ringed = plots.boundary((X, y), f).legend()[-1]
    assert ringed.label == "support vector" and (ringed.points == X[f.alpha > 0]).all()
    unsound = machine.classifier(X, y, kernel=lambda A, B: 1 / laplacian(A, B))
    assert "the gap is no proof" in repr(unsound)
