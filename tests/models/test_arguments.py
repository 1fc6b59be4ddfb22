"""scikit-learn's arguments and attributes mean here what they mean there."""

import inspect
import pickle

import numpy as np
import pytest
import sklearn.svm
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn.calibration import CalibratedClassifierCV
from sklearn.datasets import make_blobs
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss

from svmlib import SVC, SVR, NuSVC, NuSVR, datasets, models, multiclass, platt
from tests.helpers import column, fit_peer, has_free_vector, random_task, seeds

pytestmark = pytest.mark.filterwarnings("ignore:.*probability.*:FutureWarning")
OWN_DEFAULTS = {"break_ties": True, "probability": False}


@pytest.mark.parametrize("name", models.__all__)
def test_every_argument_is_taken_with_its_default(name):
    ours = inspect.signature(getattr(models, name)).parameters
    for key, theirs in inspect.signature(getattr(sklearn.svm, name)).parameters.items():
        assert ours[key].kind == theirs.kind
        assert ours[key].default == OWN_DEFAULTS.get(key, theirs.default)


@settings(max_examples=40)
@given(seeds)
def test_many_classes_are_laid_out_as_scikit_learns(seed):
    X, y, options = random_task(seed, classes=3 + seed % 3)
    options |= {"kernel": "rbf", "gamma": 1.0, "decision_function_shape": "ovo"}
    ours = SVC(break_ties=False, **options).fit(X + np.eye(*X.shape), y)
    theirs = fit_peer(sklearn.svm.SVC(**options), X + np.eye(*X.shape), y)
    assume(all(has_free_vector(m.alpha_, m.C) for m in ours.estimators_))
    assume(X.shape[1] > 1 and len(ours.support_) == len(theirs.support_))
    assert_array_equal(ours.support_, theirs.support_)
    assert_allclose(ours.dual_coef_, theirs.dual_coef_, atol=1e-2)
    Z = np.random.default_rng(seed).normal(size=(200, X.shape[1]))
    f = theirs.decision_function(Z)
    assert_allclose(ours.decision_function(Z), f, atol=1e-4)
    clear = np.abs(f).min(axis=1) > 1e-4
    assert_array_equal(ours.predict(Z)[clear], theirs.predict(Z)[clear])


@pytest.mark.parametrize("shape", ["ovr", "ovo"])
@pytest.mark.parametrize("break_ties", [True, False])
def test_a_tied_vote_goes_where_it_is_told(shape, break_ties):
    data, tie = ([[2, 2], [4, 1], [3, 3], [3, 1]], [0, 1, 2, 2]), [[4, 4]]
    options = {"kernel": "linear", "C": 100, "break_ties": break_ties}
    ours = SVC(decision_function_shape=shape, **options).fit(*data)
    assert ours.predict(tie) == sklearn.svm.SVC(**options).fit(*data).predict(tie)
    assert (ours.predict(tie) == 0) != break_ties


@pytest.mark.parametrize("kind", [SVC, SVR])
def test_shrinking_changes_no_answer(kind):
    data = datasets.clouds(3000, features=5)
    on, off = (kind(shrinking=flag).fit(*data).certificate_ for flag in (True, False))
    assert on.converged and off.converged
    assert on.dual <= off.primal and off.dual <= on.primal


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"shrinking": "yes"}, "shrinking must be True or False"),
        ({"probability": "deprecated"}, "probability must be True or False"),
        ({"break_ties": None}, "break_ties must be True or False"),
        ({"decision_function_shape": None}, "decision_function_shape must be one of"),
        ({"decision_function_shape": "ovo", "strategy": "ovr"}, 'needs strategy="ovo"'),
    ],
)
def test_a_bad_option_is_named(options, message):
    with pytest.raises(ValueError, match=message):
        SVC(**options).fit(*datasets.moons(20))


def test_the_attributes_that_other_code_reads():
    X, y = datasets.load("wine")
    ours, theirs = (
        k(class_weight="balanced").fit(X, y) for k in (SVC, sklearn.svm.SVC)
    )
    for name in ("class_weight_", "shape_fit_", "fit_status_", "_gamma", "n_support_"):
        assert_allclose(getattr(ours, name), getattr(theirs, name), err_msg=name)


@pytest.mark.parametrize("kind", [SVC, SVR])
def test_a_kernel_on_strings(kind):
    def shared_letters(A, B):
        return np.array([[len(set(a) & set(b)) for b in B] for a in A])

    words, y = ["moon", "noon", "mono", "star", "rats", "tsar"], [0, 0, 0, 1, 1, 1]
    model = kind(kernel=shared_letters).fit(words, y)
    assert model.predict(["on", "arts"]).round().tolist() == [0, 1]


@given(seeds)
def test_nu_bounds_the_points_outside_the_regressors_tube(seed):
    X, _, options = random_task(seed)
    random = np.random.default_rng(seed)
    t, nu = X[:, 0] + random.normal(size=len(X)), random.uniform(0.05, 0.9)
    model = NuSVR(nu=nu, **options).fit(X, t)
    errors, coef = np.abs(model.predict(X) - t), np.abs(model.dual_coef_[0])
    assert np.sum(coef == model.C) <= nu * len(X) + 1e-9
    if errors[model.support_].min() > 1e-6:  # the tube has a width
        assert len(coef) >= nu * len(X) - 1e-9
        assert coef.sum() == pytest.approx(nu * model.C * len(X))


# Probabilities

X, Y = make_blobs(1500, 2, centers=4, cluster_std=1.6, random_state=0)


@pytest.mark.parametrize("kind", [SVC, NuSVC])
@pytest.mark.parametrize("classes", [2, 4])
def test_probabilities_are_scikit_learns_but_for_the_folds(kind, classes):
    train, test = (np.flatnonzero(classes > Y)[k::2] for k in (0, 1))
    ours, theirs = (
        k(probability=True, random_state=0, **({"nu": 0.7} if kind is NuSVC else {}))
        for k in (kind, getattr(sklearn.svm, kind.__name__))
    )
    p, q = (m.fit(X[train], Y[train]).predict_proba(X[test]) for m in (ours, theirs))
    assert_allclose(p.sum(axis=1), 1)
    assert np.abs(p - q).mean() < 0.01
    assert log_loss(Y[test], p) < 1.02 * log_loss(Y[test], q)
    assert_allclose(ours.probA_, theirs.probA_, rtol=0.2)
    assert_allclose(ours.predict_log_proba(X[test]), np.log(p))


@pytest.mark.parametrize("classes", [2, 4])
def test_against_the_rest_they_are_the_calibrators(classes):
    data = X[classes > Y], Y[classes > Y]
    ours = SVC(strategy="ovr", probability=True, random_state=0).fit(*data)
    wrapped = CalibratedClassifierCV(SVC(strategy="ovr"), ensemble=False).fit(*data)
    assert np.abs(ours.predict_proba(X) - wrapped.predict_proba(X)).mean() < 0.01


@pytest.mark.parametrize("strategy", ["ovo", "ovr"])
def test_probability_changes_nothing_else_and_is_seeded(strategy):
    plain = SVC(strategy=strategy).fit(X[:300], Y[:300])
    first, again, other = (
        SVC(strategy=strategy, probability=True, random_state=seed).fit(
            X[:300], Y[:300]
        )
        for seed in (0, 0, 1)
    )
    assert not hasattr(plain, "predict_proba")
    assert_array_equal(first.decision_function(X), plain.decision_function(X))
    restored = pickle.loads(pickle.dumps(again))
    assert_array_equal(first.predict_proba(X), restored.predict_proba(X))
    assert (first.probA_ != other.probA_).all()
    for member in first.estimators_:
        f, p = member.decision_function(X), member.predict_proba(X)[:, 1]
        assert (np.diff(p[f.argsort()]) >= 0).all() and p[np.abs(f).argmin()] < 0.8


def test_the_scores_are_held_out():
    """A machine that has only memorised noise must not be sure of anything."""
    noise = np.random.default_rng(0).normal(size=(300, 5))
    model = SVC(C=1e3, gamma=2, probability=True, random_state=0)
    assert model.fit(noise, np.arange(300) % 2).score(noise, np.arange(300) % 2) == 1
    assert model.predict_proba(noise).max() < 0.8


def test_probabilities_with_every_form_of_input():
    def fitted(points, y=Y[:100], weights=None, **options):
        options = {"kernel": "linear", "probability": True, "random_state": 0} | options
        return SVC(**options).fit(points, y, weights)

    A, expected = X[:100], fitted(X[:100]).predict_proba(X[:100])
    for points, model in [
        (A @ A.T, fitted(A @ A.T, kernel="precomputed")),
        (A, fitted(sparse.csr_matrix(A))),
        (A, fitted(A, np.array(list("abcd"))[Y[:100]])),
        (A, fitted(X[:150], Y[:150], np.arange(150) < 100)),
    ]:
        assert_allclose(model.predict_proba(points), expected, atol=1e-6)


@pytest.mark.parametrize("y", [[0, 1], [0, 1, 1, 1, 2], [0, 0, 1]])
def test_classes_of_one_row(y):
    points = column(*range(len(y)))
    p = SVC(probability=True, random_state=0).fit(points, y).predict_proba(points)
    assert p.min() > 0.01
    assert_allclose(p.sum(axis=1), 1)


def test_a_nu_at_its_limit_suits_every_fold():
    points, y = column(*range(10)), [0] * 7 + [1] * 3
    model = NuSVC(nu=0.6, probability=True, random_state=0).fit(points, y)
    assert model.predict_proba(points).argmax(axis=1)[[0, -1]].tolist() == [0, 1]


@given(seeds, st.sampled_from([1e-9, 1, 1e9]))
def test_a_curve_is_logistic_regression_on_softened_labels(seed, unit):
    random = np.random.default_rng(seed)
    positive = np.arange(40) < random.integers(1, 40)
    f, n = random.normal(size=40) + random.uniform(0, 9) * positive, positive.sum()
    t = np.where(positive, (n + 1) / (n + 2), 1 / (42 - n))
    peer = LogisticRegression(C=1e12, tol=1e-10, solver="newton-cg")
    peer.fit(np.r_[f, f][:, None], np.repeat([1, 0], 40), np.r_[t, 1 - t])
    A, B = platt.fit_curves(unit * f, positive, np.zeros(40, int), np.ones(40))
    assert_allclose([*A * unit, *B], [*peer.coef_[0], *peer.intercept_], atol=1e-4)


def test_coupling_recovers_probabilities_that_agree():
    p = np.random.default_rng(0).dirichlet(np.ones(5), 20)
    i, j = multiclass.pairs(5).T
    assert_allclose(platt.couple(p[:, i] / (p[:, i] + p[:, j]), 5), p, atol=1e-9)
