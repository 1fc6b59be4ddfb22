"""Straight boundaries, found and checked without svmlib, for chapters 1 to 3."""

import numpy as np
from numpy.testing import assert_allclose
from scipy.optimize import nnls

from svmlib.plots.marks import Area, Text
from tests.geometry import assert_level_set


def widest_band(X, y, ridge=0.0):
    """w, b and α of the hard margin, or of the one whose dual has this ridge.

    It finds the shortest bridge between the hulls, by non-negative least squares.
    """
    heavy = 1e5  # the weight of "each class's shares add up to 1"
    rows = [(y[:, None] * X).T, np.sqrt(ridge) * np.eye(len(y))]
    A = np.vstack([*rows, heavy * np.array([y > 0, y < 0])])
    shares = nnls(A, np.r_[np.zeros(len(A) - 2), heavy, heavy], maxiter=10_000)[0]
    alpha = 2 * shares / np.sum((A[:-2] @ shares) ** 2)
    w = (alpha * y) @ X
    return w, (y * (1 - ridge * alpha) - X @ w)[alpha.argmax()], alpha


def assert_band(panel, w, b):
    """The boundary is at f = 0, and the dashes and the shading's edges at f = ±1."""
    assert panel.equal
    assert_level_set(panel, "boundary", lambda Z: Z @ w + b, 0)
    assert_level_set(panel, "margin", lambda Z: Z @ w + b, -1, 1)
    (strip,) = (mark for mark in panel.marks if isinstance(mark, Area))
    assert_allclose(np.sort(strip.points @ w + b), [-1, -1, 1, 1], atol=1e-4)


def assert_in_view(panel, points):
    x, y = np.reshape(points, (-1, 2)).T
    for values, (low, high) in ((x, panel.x.limits), (y, panel.y.limits)):
        room = (high - low) / 100
        assert low + room < values.min() and values.max() < high - room


def texts(panel):
    return [mark for mark in panel.marks if isinstance(mark, Text)]
