from math import comb

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import sparse
from sklearn.metrics import pairwise

from svmlib import kernels


@pytest.mark.parametrize("wrap", [np.asarray, sparse.csr_matrix])
@pytest.mark.parametrize("d", [2, 40])
@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("linear", {}),
        ("polynomial", {"degree": 4, "gamma": 0.3, "coef0": 2}),
        ("rbf", {"gamma": 0.03}),
        ("sigmoid", {"gamma": 0.3, "coef0": -1}),
    ],
)
def test_kernels_match_scikit_learn(name, options, d, wrap):
    X, Z = np.split(np.random.default_rng(0).normal(size=(12, d)), [7])
    expected = getattr(pairwise, f"{name}_kernel")(X, Z, **options)
    assert_allclose(getattr(kernels, name)(wrap(X), wrap(Z), **options), expected)


@pytest.mark.parametrize("wrap", [np.asarray, sparse.csr_matrix])
def test_rbf_keeps_its_precision_far_from_the_origin(wrap):
    X = np.random.default_rng(0).integers(0, 3, (6, 40)).astype(float)
    far = wrap(X + 1e9)
    assert_allclose(kernels.rbf(far, far, 0.1), kernels.rbf(X, X, 0.1))


@pytest.mark.parametrize(("d", "degree"), [(1, 4), (2, 2), (5, 3)])
def test_polynomial_features_give_the_kernel(d, degree):
    X = np.random.default_rng(0).normal(size=(6, d))
    phi = kernels.polynomial_features(X, degree, gamma=0.5, coef0=2)
    assert phi.shape[1] == comb(d + degree, degree)
    assert_allclose(phi @ phi.T, kernels.polynomial(X, X, degree, 0.5, 2))


@pytest.mark.parametrize("gamma", [0.1, 1, 3])
def test_rbf_features_give_the_kernel(gamma):
    x = np.linspace(-1.5, 1.5, 7)
    phi = kernels.rbf_features(x, gamma, terms=70)
    assert_allclose(phi @ phi.T, kernels.rbf(x[:, None], x[:, None], gamma), atol=1e-12)


def test_wrong_shapes_are_explained():
    with pytest.raises(ValueError, match="one point a row"):
        kernels.rbf([1, 2], [[1, 2]])
    with pytest.raises(ValueError, match="X has 1 features and Z has 2"):
        kernels.linear([[1]], [[1, 2]])


@pytest.mark.parametrize("left", [np.asarray, sparse.csr_matrix, sparse.coo_matrix])
@pytest.mark.parametrize("right", [np.asarray, sparse.csr_matrix])
def test_rbf_tells_near_points_apart_in_clusters_that_are_far_apart(left, right):
    X = np.random.default_rng(0).normal(size=(9, 3))
    X[:, 0] += np.repeat([0, 1e7, -1e12], 3)
    expected = np.exp(-((X[:, None] - X) ** 2).sum(axis=2))
    assert_allclose(kernels.rbf(left(X), right(X)), expected, atol=1e-12)


def summed(X, Z):
    return pairwise.laplacian_kernel(X, Z) + kernels.linear(X, Z)


@pytest.mark.parametrize("wrap", [np.asarray, sparse.csr_matrix])
@pytest.mark.parametrize("name", ["linear", "poly", "rbf", "sigmoid", summed])
def test_the_diagonal_is_that_of_the_whole_matrix(name, wrap):
    X = wrap(np.random.default_rng(0).normal(size=(600, 4)))  # more than one part
    kernel = kernels.Kernel(name, gamma=0.3, degree=4, coef0=-0.5)
    assert_allclose(kernel.diagonal(X), kernel(X, X).diagonal(), atol=1e-12)
