"""The core by itself: it fits each task, and what is read is what runs."""

from functools import partial

import numpy as np
import pytest
import sklearn.svm
from hypothesis import given
from numpy.testing import assert_allclose

from svmlib import SVC, SVR, NuSVC, OneClassSVM, datasets, kernels, machine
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
        (DualProblem, "certify", "rbf"),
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
