"""Batches of machines, by either set of loops, against the ordinary way."""

import warnings
from dataclasses import astuple
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import sparse
from sklearn.datasets import make_blobs
from sklearn.exceptions import ConvergenceWarning

from svmlib import SVC, NotSeparableError, NuSVC, _speed, multiclass, nu
from svmlib._fast import pairs
from svmlib.engine import Engine
from svmlib.problem import DualProblem
from tests.fast import loops_of
from tests.helpers import equivalent_C, seeds

either = pytest.mark.parametrize("loops", ["numba", "numpy"])


def task(seed):
    random = np.random.default_rng(seed)
    sizes = random.integers(8, 20, random.integers(3, 8))
    X, y = make_blobs(sizes, random.choice([3, 70]), cluster_std=4, random_state=seed)
    options = {
        "kernel": str(random.choice(["linear", "poly", "rbf"])),
        "cache_size": random.choice([200, 0.08]),  # the second needs bands
        "coef0": 1.0,
    }
    weights = random.choice([0, 1, 1, 1, 1, 1, 1, 1.3], len(y))
    return sparse.csr_matrix(X / 9) if seed % 3 == 0 else X / 9, y, weights, options


@either
@settings(max_examples=50)
@given(seeds, st.sampled_from([SVC(), SVC(C=30), NuSVC(nu=0.3)]), st.booleans())
def test_a_batch_gives_the_machines_and_proofs_of_the_core(loops, seed, model, exact):
    X, y, weights, options = task(seed)
    model.set_params(**options)
    with warnings.catch_warnings(action="ignore"):
        with patch.object(_speed, "FAST", False):
            plain = model.set_params(tol=1e-8).fit(X, y, weights).estimators_
        with (
            loops_of(loops),
            patch.object(pairs, "EXACT", 256 * (exact or loops == "numpy")),
        ):
            model.set_params(tol=1e-5).fit(X, y, weights)
    for ours, theirs in zip(model.estimators_, plain):
        if theirs.certificate_.converged:
            f = theirs.decision_function(X)
            assert_allclose(ours.decision_function(X), f, atol=1e-6 if exact else 1e-2)
            assert_allclose(
                astuple(ours.certificate_)[:3], judged(ours, X, y, weights), atol=1e-9
            )
            assert ours.certificate_.converged and ours.certificate_.convex


def judged(member, X, y, weights):
    """What the core's own problem makes of this α."""
    ((_, rows, signs),) = multiclass.Tasks(y, member.classes_, "ovo", weights)
    K, alpha = member._kernel(X[rows], X[rows]), member.alpha_[rows]
    if isinstance(member, SVC):
        problem = DualProblem(K, signs, member.C * weights[rows])
    else:
        total = member.nu * weights[rows].sum()
        problem = nu.MarginProblem(K, signs, weights[rows], total, True)
        alpha = alpha / equivalent_C(member, weights * np.isin(y, member.classes_))
        alpha = np.where(np.isclose(alpha, problem.C, 1e-12, 0), problem.C, alpha)
    return astuple(problem.certify(alpha))[:3]


@either
@pytest.mark.parametrize(
    "model",
    [
        SVC(),
        SVC(max_iter=999),
        SVC(C=np.inf),
        SVC(kernel="linear"),
        NuSVC(),
        SVC(kernel="precomputed"),
    ],
    ids=str,
)
@pytest.mark.parametrize("wrap", [np.asarray, sparse.csr_matrix])
def test_ordinary_machines_need_no_python_of_their_own(loops, model, wrap):
    X, y = make_blobs(400, 10, centers=40, random_state=0)
    X = X @ X.T if model.kernel == "precomputed" else X
    with (
        loops_of(loops),
        patch.object(Engine, "fit", autospec=True, side_effect=Engine.fit) as alone,
    ):
        assert model.fit(wrap(X), y).score(X, y) == 1
    assert alone.call_count < 780 / 20
    assert model.certificate_.converged and model.certificate_.convex


@either
def test_what_a_batch_cannot_settle_still_gets_its_error_or_warning(loops):
    X, y = make_blobs(60, 2, centers=6, cluster_std=3, random_state=0)
    with loops_of(loops):
        with pytest.raises(NotSeparableError):
            SVC(kernel="linear", C=np.inf).fit(X, y)
        with pytest.warns(UserWarning, match="not positive semi-definite"):
            SVC(kernel="sigmoid").fit(X, y)
        with pytest.warns(ConvergenceWarning, match="Raise max_iter"):
            assert SVC(max_iter=3).fit(X, y).n_iter_ == 3 * 15
        with warnings.catch_warnings(record=True, action="always") as told:
            NuSVC(kernel="linear", nu=0.05).fit(X, y)
    assert "margin has collapsed" in str(told[0].message)
