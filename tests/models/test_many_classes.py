"""A model is stored in proportion to its support vectors, and loses nothing by it."""

import pickle
import tracemalloc

import numpy as np
import pytest
import sklearn.svm
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn.base import clone
from sklearn.datasets import make_blobs

from svmlib import SVC, NuSVC, datasets


@pytest.mark.parametrize("kind", [SVC, NuSVC])
@pytest.mark.parametrize("strategy", ["ovo", "ovr"])
@pytest.mark.parametrize("kernel", ["linear", "rbf"])
@pytest.mark.parametrize("wrap", [np.asarray, sparse.csr_matrix])
def test_each_member_is_the_model_of_its_own_task(kind, strategy, kernel, wrap):
    X, y = make_blobs(48, 3, centers=4, cluster_std=2, random_state=3)
    model = kind(kernel=kernel, gamma=0.1, strategy=strategy)
    model.set_params(**{"nu": 0.4} if kind is NuSVC else {}).fit(X := wrap(X), y)
    assert model.estimators_ is model.estimators_ and not hasattr(model, "alpha_")
    for k, member in enumerate(pickle.loads(pickle.dumps(model)).estimators_):
        task = (y, np.isin(y, member.classes_)) if strategy == "ovo" else (y == k,)
        alone = clone(model).fit(X, *task)
        names = ["classes_", "support_", "n_support_", "alpha_", "dual_coef_"]
        for name in [*names, "intercept_", *["coef_"] * (kernel == "linear")]:
            assert_allclose(getattr(member, name), getattr(alone, name), atol=1e-8)
        assert_allclose(
            member.decision_function(X), alone.decision_function(X), 0, 1e-8
        )
        assert member.certificate_.dual == pytest.approx(alone.certificate_.dual)
        assert member.certificate_.converged is True


def test_a_refit_forgets_what_was_made_on_demand():
    model = SVC().fit(*datasets.load("iris"))
    assert len(model.estimators_) == 3
    assert len(model.fit(*datasets.blobs(40, classes=4)).estimators_) == 6
    assert len(model.fit(*datasets.moons(30)).alpha_) == 30
    assert len(model.fit(*datasets.moons(20)).alpha_) == 20


def hashed(n):
    random = np.random.default_rng(0)
    entries = random.random(20 * n), random.integers(0, 2**20, 20 * n, dtype="i4")
    return sparse.csr_matrix((*entries, np.arange(0, 20 * n + 1, 20)), (n, 2**20))


@pytest.mark.parametrize(
    ("data", "kernel"),
    [
        (make_blobs(300, 10, centers=30, random_state=0), "rbf"),
        (make_blobs(120, 200, centers=30, random_state=0), "linear"),
        (make_blobs(3000, 2, centers=2, cluster_std=0.1, random_state=0), "linear"),
        ((hashed(120), np.arange(120) % 12), "linear"),
    ],
)
def test_a_pickle_is_about_the_size_of_scikit_learns(data, kernel):
    ours, theirs = (kind(kernel=kernel).fit(*data) for kind in (SVC, sklearn.svm.SVC))
    assert ours.estimators_[0].alpha_.any()  # looking must not make it larger
    assert len(pickle.dumps(ours)) < 1.5 * len(pickle.dumps(theirs))
    assert_array_equal(ours.predict(data[0]), theirs.predict(data[0]))


def test_wide_sparse_points_never_become_dense_even_to_be_shown():
    X, y = hashed(120), np.arange(120) % 12
    tracemalloc.start()
    model = SVC(kernel="linear").fit(X, y)
    assert model.score(X, y) == 1 and "SVC" in model._repr_html_()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 4 * 8 * X.shape[1]  # its 66 vectors w would take 66 of those
    w = model.estimators_[0].coef_
    assert type(w) is np.ndarray and w.shape == (1, 2**20)


@pytest.mark.parametrize("shift", [0, 1e8])
def test_linear_machines_keep_their_precision_far_from_the_origin(shift):
    X, y = make_blobs(24, 30, centers=12, random_state=0)
    near, far = (SVC(kernel="linear").fit(points, y) for points in (X, X + shift))
    assert_allclose(
        far.decision_function(X + shift), near.decision_function(X), 0, 1e-4
    )
    pairs = far.set_params(decision_function_shape="ovo").decision_function(X + shift)
    assert_allclose((X + shift) @ far.coef_.T + far.intercept_, pairs, atol=1e-6)
