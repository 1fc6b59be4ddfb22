import os
from pathlib import Path

import numpy as np
import pytest
from hypothesis import reject
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn.exceptions import ConvergenceWarning

ROOT = Path(__file__).resolve().parents[1]
NOTEBOOKS = sorted((ROOT / "notebooks").glob("*.ipynb"))
STORED = ROOT / "tests" / "stored"
SOLVERS = ["auto", "smo", "quadprog", "quadprog_primal"]
KERNEL_SOLVERS = ["auto", "smo", "quadprog"]

seeds = st.integers(0, 2**31 - 1)


def column(*values):
    return np.array(values, dtype=float)[:, None]


def line_of(model):
    """(w, b) as one flat list."""
    return [*model.coef_[0], *model.intercept_]


def fit_peer(peer, *data, **weights):
    """Fit scikit-learn's model tightly, and drop the example if LIBSVM gives up.

    It holds kernel values in float32; asked for more than this, it may never stop.
    """
    getattr(peer, "estimator", peer).set_params(tol=1e-6, max_iter=10**6)
    try:
        return peer.fit(*data, **weights)
    except ConvergenceWarning:
        reject()


def assert_same_scores(ours, theirs, bias_is_unique=True):
    shift = 0 if bias_is_unique else np.mean(ours - theirs)
    assert_allclose(ours - shift, theirs, atol=1e-3, rtol=1e-3)


def equivalent_C(model, weights=1.0):
    """That of the `SVC` with a `NuSVC`'s f: 1/ρ, by which it multiplied Σα = νN."""
    return model.alpha_.sum() / (model.nu * (weights + 0 * model.alpha_).sum())


def has_free_vector(alpha, C):
    """With none, a whole interval of biases is optimal."""
    return bool(((alpha > 0) & (alpha < C)).any())


def published(name):
    folder = Path(os.environ.get("SVMLIB_TEST_DATA", ROOT.parent / "shared" / "data"))
    if not (folder / name).exists():
        pytest.skip(f"{name} is not ours to ship: set SVMLIB_TEST_DATA to its folder")
    return folder / name


def random_task(seed, classes=2):
    """Overlapping clouds, with a random size, kernel and C."""
    random = np.random.default_rng(seed)
    n, d = random.integers(4 * classes, 60), random.integers(1, 6)
    y = random.permutation(np.arange(n) % classes)
    X = random.normal(size=(n, d)) + random.normal(size=(classes, d))[y]
    options = {
        "kernel": str(random.choice(["linear", "poly", "rbf"])),
        "C": 10 ** random.uniform(-2, 1.5),
        "gamma": 10 ** random.uniform(-1, 0) / d,
        "degree": int(random.integers(2, 4)),
        "coef0": 1.0,
    }
    return X, y, options
