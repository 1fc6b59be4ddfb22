"""Seeded random problems: the solvers against each other, theory and scikit-learn."""

import warnings

import numpy as np
import pytest
import sklearn.svm
from hypothesis import assume, given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.optimize import linprog
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics.pairwise import pairwise_kernels
from sklearn.multiclass import OneVsRestClassifier

from svmlib import SVC, NotSeparableError
from svmlib.problem import DualProblem
from svmlib.solvers import solve
from svmlib.solvers.smo import smo_steps
from tests.helpers import (
    KERNEL_SOLVERS,
    SOLVERS,
    assert_same_scores,
    fit_peer,
    has_free_vector,
    random_task,
    seeds,
)


def gram(X, options):
    """By scikit-learn, so that our kernels are not their own judge."""
    return pairwise_kernels(X, metric=options["kernel"], filter_params=True, **options)


def random_problem(seed):
    X, y, options = random_task(seed)
    return DualProblem(gram(X, options), 2 * y - 1, options["C"])


@given(seeds)
def test_the_solvers_agree_with_each_other_and_with_scikit_learn(seed):
    X, y, options = random_task(seed)
    solvers = SOLVERS if options["kernel"] == "linear" else KERNEL_SOLVERS
    first, *others = (SVC(solver=s, tol=1e-8, **options).fit(X, y) for s in solvers)
    scores = first.decision_function(X)
    for other in others:
        assert_allclose(other.decision_function(X), scores, atol=1e-6)
    peer = fit_peer(sklearn.svm.SVC(**options), X, y)
    unique = has_free_vector(first.alpha_, first.C)
    assert_same_scores(scores, peer.decision_function(X), unique)


@given(seeds, st.sampled_from(KERNEL_SOLVERS))
def test_the_kkt_conditions_hold_and_the_certificate_is_true(seed, solver):
    X, labels, options = random_task(seed)
    model = SVC(solver=solver, tol=1e-7, **options).fit(X, labels)
    y, alpha, C, K = 2 * labels - 1, model.alpha_, options["C"], gram(X, options)
    margins = y * (K @ (alpha * y) + model.intercept_[0])
    assert alpha.min() >= 0 and alpha.max() <= C
    assert abs(alpha @ y) <= 1e-9 * alpha.sum()
    assert (margins[alpha < C] >= 1 - 1e-6).all()
    assert (margins[alpha > 0] <= 1 + 1e-6).all()
    half = (alpha * y) @ K @ (alpha * y) / 2
    proof = model.certificate_
    assert proof.primal == pytest.approx(half + C * np.maximum(0, 1 - margins).sum())
    assert proof.dual == pytest.approx(alpha.sum() - half)
    assert 0 <= proof.relative_gap < 1e-5
    assert proof.converged and proof.convex


SPOILERS = {
    "shrunk": lambda alpha, b, C: (0.7 * alpha, b),
    "bias moved": lambda alpha, b, C: (alpha, b + 3),
    "unbalanced": lambda alpha, b, C: (
        alpha * (np.arange(len(alpha)) != alpha.argmax()),
        b,
    ),
    "out of the box": lambda alpha, b, C: (alpha * 1.5 * C / alpha.max(), b),
    "zeroed": lambda alpha, b, C: (0 * alpha, b),
}


@given(seeds, st.sampled_from(list(SPOILERS)))
def test_the_certificate_exposes_a_spoiled_solution(seed, how):
    problem = random_problem(seed)
    best = solve(problem, tol=1e-8)
    spoiled = problem.certify(*SPOILERS[how](best.alpha, best.b, problem.C))
    assert best.certificate.converged and not spoiled.converged
    assert spoiled.gap > 1e-3 * best.certificate.dual
    # Spoiled or not, the bounds are true.
    assert spoiled.dual <= best.certificate.primal + 1e-9
    assert spoiled.primal >= best.certificate.dual - 1e-9


@given(seeds)
def test_each_smo_step_moves_one_pair_uphill_and_alone_reaches_the_optimum(seed):
    problem = random_problem(seed)
    alpha, value = problem.start(), 0.0
    for count, step in enumerate(smo_steps(problem, tol=1e-4)):
        assert set(np.flatnonzero(step.alpha != alpha)) == {step.i, step.j}
        alpha = step.alpha
        if count < 30:
            before, value = value, problem.certify(alpha).dual
            assert value > before - 1e-12
    best = solve(problem, tol=1e-8).certificate.dual
    assert problem.certify(alpha).dual == pytest.approx(best, rel=1e-4)


def test_smo_picks_its_second_point_by_gain_and_not_by_slope():
    x = np.array(
        [0.0, 9, 1]
    )  # both negatives disagree equally; the near one gains more
    step = next(smo_steps(DualProblem(np.outer(x, x), [1, -1, -1])))
    assert (step.i, step.j) == (0, 2)


@given(seeds, st.sampled_from(["ovo", "ovr"]))
def test_many_classes_match_scikit_learn(seed, strategy):
    X, y, options = random_task(seed, classes=3 + seed % 2)
    model = SVC(strategy=strategy, tol=1e-8, **options).fit(X, y)
    assume(all(has_free_vector(m.alpha_, m.C) for m in model.estimators_))
    peer = sklearn.svm.SVC(**options)
    peer = fit_peer(peer if strategy == "ovo" else OneVsRestClassifier(peer), X, y)
    assert_same_scores(model.decision_function(X), peer.decision_function(X))
    assert model.certificate_.dual == pytest.approx(
        sum(machine.certificate_.dual for machine in model.estimators_)
    )
    if strategy == "ovo" and options["kernel"] == "linear":
        assert_allclose(model.coef_, peer.coef_, atol=1e-3)
        assert_allclose(model.intercept_, peer.intercept_, atol=1e-3)


@given(seeds)
def test_every_way_to_give_a_kernel_is_the_same_model(seed):
    X, y, options = random_task(seed, classes=2 + seed % 2)
    named = SVC(tol=1e-8, **options).fit(X, y)
    K, C = gram(X, options), options["C"]
    for model, given_X in [
        (SVC(kernel="precomputed", C=C), K),
        (SVC(kernel=named._kernel, C=C), X),
        (SVC(cache_size=1e-4, **options), X),  # room for two rows
    ]:
        scores = model.set_params(tol=1e-8).fit(given_X, y).decision_function(given_X)
        assert_allclose(scores, named.decision_function(X), atol=1e-5)


@given(seeds, st.sampled_from(KERNEL_SOLVERS))
def test_the_hard_margin_is_found_exactly_when_a_line_exists(seed, solver):
    X, labels, _ = random_task(seed)
    X, y = X[:14], np.r_[-1, 1, 2 * labels[2:14] - 1]
    A = y[:, None] * np.column_stack([X, np.ones(len(y))])
    exists = linprog(0 * A[0], -A, -np.ones(len(y)), bounds=(None, None)).success
    model = SVC(kernel="linear", C=np.inf, solver=solver)
    if exists:
        assert (y * model.fit(X, y).decision_function(X)).min() == pytest.approx(
            1, 1e-3
        )
    else:
        with pytest.raises(NotSeparableError):
            model.fit(X, y)


@given(seeds, st.integers(-8, 8), st.integers(-8, 10), st.sampled_from(KERNEL_SOLVERS))
def test_a_degenerate_problem_is_certified_or_warns(seed, scale, power, solver):
    X, y, options = random_task(seed)
    X = [X.round(), X[:, :1] * np.arange(3), X][seed % 3] * 10.0**scale
    model = SVC(solver=solver, **options | {"C": 10.0**power})
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", ConvergenceWarning)
        model.fit(X, y)
    told = [
        w.category for w in caught if "collapsed to a constant" not in str(w.message)
    ]
    assert told == [ConvergenceWarning] * (not model.certificate_.converged)
    if model.certificate_.converged:
        margins = (2 * y - 1) * model.decision_function(X)
        assert (margins[model.alpha_ < model.C] > 0.99).all()
        assert (margins[model.alpha_ > 0] < 1.01).all()
