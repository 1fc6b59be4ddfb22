"""Small inputs of the kinds that trip SVM tools."""

import warnings

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import sparse
from sklearn.calibration import CalibratedClassifierCV
from sklearn.exceptions import ConvergenceWarning, NotFittedError

from svmlib import SVC, NotSeparableError, datasets
from tests.helpers import KERNEL_SOLVERS, SOLVERS, column, line_of

every_solver = pytest.mark.parametrize("solver", SOLVERS)
kernel_solvers = pytest.mark.parametrize("solver", KERNEL_SOLVERS)

LINES = {
    "large C": (column(0, 1, 2), [0, 1, 0], 1e6, [0, -1]),
    "tiny scale": (column(0, 1, 3, 4) * 1e-4, [0, 0, 1, 1], np.inf, [1e4, -2]),
    "huge scale": (column(0, 1, 3, 4) * 1e8, [0, 0, 1, 1], np.inf, [1e-8, -2]),
    "far from the origin": (column(0, 1, 3, 4) + 1e9, [0, 0, 1, 1], 9, [1, -2 - 1e9]),
    "bounded support vectors": (
        column(0, 0, 1, 3, 4, 4, -1),
        [0, 0, 0, 1, 1, 1, 1],
        1,
        [2 / 3, -1],
    ),
    "no free support vector": (column(0, 1, 3, 8), [0, 0, 1, 1], 0.01, [0.1, -0.4]),
    "rows in order": (column(0, 2), [0, 1], 1, [1, -1]),
    "rows reversed": (column(2, 0), [1, 0], 1, [1, -1]),
}


@every_solver
@pytest.mark.parametrize("name", LINES)
def test_known_lines(name, solver):
    X, y, C, expected = LINES[name]
    model = SVC(kernel="linear", C=C, solver=solver).fit(X, y)
    assert_allclose(line_of(model), expected, rtol=1e-9, atol=1e-9 * (expected[0] == 0))
    assert model.certificate_.converged
    assert model.n_iter_ < 100


@every_solver
def test_unscaled_features_converge(solver):
    model = SVC(kernel="linear", C=100, solver=solver)
    proof = model.fit(*datasets.load("breast_cancer")).certificate_
    assert proof.converged and proof.relative_gap <= 1e-3


def test_a_large_C_leaves_no_wide_gap():
    X, y = datasets.load("breast_cancer")
    model = SVC(kernel="linear", C=1e4).fit((X - X.mean(0)) / X.std(0), y)
    assert model.certificate_.relative_gap < 0.01
    model = SVC(kernel="linear", C=1e18).fit(*datasets.setosa())
    assert model.certificate_.relative_gap < 1e-9


@kernel_solvers
@pytest.mark.parametrize("start", [3e4, 3e6, 3e8])
def test_lost_precision_gives_right_labels_or_a_warning(start, solver):
    X = column(start, start + 1)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        model = SVC(kernel="poly", degree=2, gamma=1, solver=solver).fit(X, [0, 1])
    if model.certificate_.converged:
        assert model.predict(X).tolist() == [0, 1]
    else:
        assert "Scaling X" in str(caught[0].message)


@every_solver
def test_a_ridge_does_not_hide_inseparable_data(solver):
    with pytest.raises(NotSeparableError, match="finite C"):
        SVC(kernel="linear", C=np.inf, solver=solver).fit(column(0, 1, 2), [0, 1, 0])


@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf", lambda X, Z: X @ Z.T])
def test_one_point_with_both_labels(kernel):
    with pytest.raises(NotSeparableError, match="rows 0 and 2"):
        SVC(kernel=kernel, C=np.inf).fit(column(0.0, 5, -0.0), [0, 0, 1])


@kernel_solvers
def test_a_singular_gram_matrix_is_not_called_inseparable(solver):
    with pytest.raises(np.linalg.LinAlgError, match="numerically singular") as raised:
        SVC(C=np.inf, gamma=0.01, solver=solver).fit(*datasets.moons(100, noise=0.3))
    assert not isinstance(raised.value, NotSeparableError)


@every_solver
def test_zero_weights_shift_nothing(solver):
    model = SVC(kernel="linear", C=10, solver=solver)
    model.fit(column(9, 0, 1, 3, 4), [0, 0, 0, 1, 1], sample_weight=[0, 1, 1, 1, 1])
    assert model.support_.tolist() == [2, 3]
    assert_allclose(line_of(model), [1, -2])


def test_a_class_with_no_weight_is_left_out():
    model = SVC().fit(column(0, 1, 2, 3), list("abcc"), sample_weight=[1, 0, 1, 1])
    assert model.classes_.tolist() == ["a", "c"]


@pytest.mark.parametrize("strategy", ["ovo", "ovr"])
def test_ties_follow_the_decision_function(strategy):
    model = SVC(kernel="linear", C=100, strategy=strategy)
    model.fit([[2, 2], [4, 1], [3, 3], [3, 1]], [0, 1, 2, 2])
    Z = np.vstack([[4, 4], np.random.default_rng(0).uniform(0, 6, (500, 2))])
    assert (model.predict(Z) == model.decision_function(Z).argmax(axis=1)).all()
    if strategy == "ovo":
        assert model.decision_function(Z[:1]).round().tolist() == [[1, 1, 1]]


def test_calibrated_probability_rises_with_the_score():
    X, y = column(*range(20)), [0] * 10 + [1] * 10
    model = CalibratedClassifierCV(SVC(kernel="linear")).fit(X, y)
    assert (np.diff(model.predict_proba(X)[:, 1]) > 0).all()


def test_gamma_scale():
    X, y = column(0, 1, 3, 4), [0, 0, 1, 1]
    model, stretched = SVC().fit(X, y), SVC().fit(1000 * X, y)
    assert model.gamma_ == pytest.approx(0.4)
    assert SVC().fit(sparse.csr_matrix(X), y).gamma_ == pytest.approx(0.4)
    assert_allclose(model.decision_function(X), stretched.decision_function(1000 * X))
    assert SVC().fit(column(0.1, 0.1, 0.1), [0, 1, 1]).gamma_ == 1


def not_a_kernel(X, Z):
    return 5 * np.abs(X - Z.T)


def test_a_kernel_that_is_not_one():
    X, y = column(0, 1, 2, 3), [0, 1, 0, 1]
    with pytest.warns(UserWarning, match="not positive semi-definite"):
        assert SVC(kernel=not_a_kernel).fit(X, y).certificate_.convex is False
    for options in ({"solver": "quadprog"}, {"C": np.inf}):
        with pytest.raises(ValueError, match="positive semi-definite"):
            SVC(kernel=not_a_kernel, **options).fit(X, y)


def test_the_sigmoid_fits_but_is_not_called_convex():
    X, y = datasets.moons()
    with pytest.warns(UserWarning, match="not positive semi-definite"):
        model = SVC(kernel="sigmoid", gamma=0.3).fit(X, y)
    assert model.certificate_.convex is False
    assert model.score(X, y) > 0.75


def test_a_gram_matrix_too_large_to_check_is_not_called_convex():
    X, y = datasets.moons(1100)
    assert SVC(kernel="precomputed").fit(X @ X.T, y).certificate_.convex is None


def read_only(X):
    X = X.astype(float)
    X.flags.writeable = False
    return X


CONTAINERS = [
    lambda X: X,
    lambda X: X.astype(bool),
    lambda X: X.astype(np.uint8),
    lambda X: X.astype(np.float32),
    read_only,
    np.asfortranarray,
    np.ndarray.tolist,
    pd.DataFrame,
    sparse.csc_array,
    sparse.coo_matrix,
]


@pytest.mark.parametrize(
    "labels",
    [
        ["no", "no", "yes", "yes"],
        [False, False, True, True],
        [-7.0, -7.0, 3.0, 3.0],
        np.array([4, 4, 9, 9], dtype=object),
        pd.Series(["a", "a", "b", "c"], index=[9, 7, 5, 3]),
        pd.Series(["z", "z", "b", "b"], dtype="category"),
    ],
)
def test_any_labels(labels):
    X = column(0, 1, 3, 4)
    assert SVC(C=100).fit(X, labels).predict(X).tolist() == list(labels)


GOOD = {"X": [[0, 1], [1, 1], [2, 0]], "y": [0, 1, 1]}


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ({"X": np.empty((0, 2)), "y": []}, "X has no rows"),
        ({"X": [], "y": []}, "X has no rows"),
        ({"X": [0, 1, 2]}, "X must be a 2D array"),
        ({"X": [[0, 1], [1], [2, 0]]}, "X has rows of different lengths"),
        ({"X": [[0, 1], [1, 1], [2, np.nan]]}, "X has NaN in row 2, column 1"),
        ({"X": [[0, 1], [-np.inf, 1], [2, 0]]}, "X has infinity in row 1, column 0"),
        ({"X": sparse.csr_matrix([[0, 1], [0, np.nan], [2, 0]])}, "row 1, column 1"),
        ({"X": pd.DataFrame({"age": [1, None, 3]})}, r"row 1, column 0 \('age'\)"),
        ({"X": [[0, 1], [1, "red"], [2, 0]]}, "X has 'red' in row 1, column 1"),
        ({"y": [1, 1, 1]}, "y has no more than one class"),
        ({"y": [0, 1]}, "X has 3 rows but y has 2"),
        ({"y": [0, np.nan, 1]}, "y has no usable label in row 1"),
        ({"y": ["a", "b", None]}, "y has no usable label in row 2"),
        ({"y": ["a", np.nan, "b"]}, "y has no usable label in row 1"),
        ({"y": np.array(["a", 1, 1], dtype=object)}, "y mixes text and numbers"),
        ({"y": [0.5, 1.7, 2.1]}, "y is continuous"),
        ({"sample_weight": [1, -1, 1]}, "sample_weight is -1.0 in row 1"),
        ({"sample_weight": [1, 1]}, "sample_weight has shape"),
        ({"sample_weight": [0, 1, 1]}, "one class among the rows whose weight"),
    ],
)
def test_bad_data_is_named(data, message):
    with pytest.raises(ValueError, match=message):
        SVC().fit(**GOOD | data)


@pytest.mark.parametrize(
    "options",
    [
        {"C": 0},
        {"C": -1},
        {"C": np.nan},
        {"C": "1"},
        {"gamma": -1},
        {"gamma": np.inf},
        {"gamma": "big"},
        {"kernel": "gaussian"},
        {"kernel": lambda X, Z: 1.0},
        {"kernel": lambda X, Z: X[:, :1] - Z[:, 0]},
        {"kernel": "precomputed"},
        {"degree": 2.5},
        {"tol": 0},
        {"max_iter": -2},
        {"cache_size": 0},
        {"strategy": "all"},
        {"solver": "newton"},
        {"solver": "quadprog_primal"},
        {"class_weight": "equal"},
        {"class_weight": {0: -1}},
    ],
)
def test_a_bad_argument_is_named(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        SVC(**options).fit(**GOOD)


def test_overflow_advises_scaling():
    with pytest.raises(ValueError, match="Scale X"):
        SVC(kernel="poly", gamma=1).fit(column(1e120, 2e120), [0, 1])


def test_quadprog_refuses_a_large_problem():
    with pytest.raises(ValueError, match='solver="auto"'):
        SVC(solver="quadprog").fit(*datasets.moons(50_000))


def test_stopping_short_warns():
    with pytest.warns(ConvergenceWarning, match="Raise max_iter"):
        model = SVC(max_iter=3).fit(*datasets.moons())
    assert model.certificate_.converged is False
    assert model.n_iter_ == 3


def test_a_failed_refit_leaves_no_stale_model():
    model = SVC(kernel="linear", C=np.inf).fit(column(0, 1), [0, 1])
    with pytest.raises(NotSeparableError):
        model.fit(column(0, 1, 2), [0, 1, 0])
    with pytest.raises(NotFittedError):
        model.predict(column(0))
