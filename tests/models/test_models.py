"""Every model: against scikit-learn, inside its tools, and on hard inputs."""

import pickle
import warnings

import numpy as np
import pytest
import sklearn.svm
from hypothesis import assume, given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import sparse
from sklearn.base import clone, is_classifier
from sklearn.calibration import CalibratedClassifierCV
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from svmlib import SVC, SVR, LinearSVC, NuSVC, NuSVR, OneClassSVM, datasets
from tests.helpers import (
    KERNEL_SOLVERS,
    assert_same_scores,
    column,
    equivalent_C,
    fit_peer,
    line_of,
    random_task,
    seeds,
)
from tests.models.test_hard_inputs import CONTAINERS, GOOD, not_a_kernel

KERNEL_MODELS = [SVC, NuSVC, SVR, NuSVR, OneClassSVM]
MODELS = [*KERNEL_MODELS, LinearSVC]
every_model = pytest.mark.parametrize("kind", MODELS)
kernel_models = pytest.mark.parametrize("kind", KERNEL_MODELS)


def scores(model, X):
    return getattr(model, "decision_function", model.predict)(X)


def mean_prediction(model, X, y):
    return np.mean(model.predict(X))


def seeded(kind, **options):
    return kind(**options | ({"random_state": 0} if kind is LinearSVC else {}))


@kernel_models
@given(seeds, st.booleans(), st.booleans(), st.sampled_from(KERNEL_SOLVERS))
def test_kernel_models_match_scikit_learn(kind, seed, is_sparse, weighted, solver):
    X, y, options = random_task(seed)
    random = np.random.default_rng(seed)
    if kind in (NuSVC, OneClassSVM):
        options["nu"] = random.uniform(0.3, 0.6)
        del options["C"]
    if kind is SVR:
        y, options["epsilon"] = np.sin(X[:, 0]) + y, random.uniform(0, 0.5)
    if kind is NuSVR:
        y, options["nu"] = np.sin(X[:, 0]) + y, random.uniform(0.05, 1)
    factors = random.uniform(0.7, 1.4, len(y)) if weighted else None
    limits = np.ones(len(y)) if factors is None else factors
    if kind is SVC and weighted:
        options["class_weight"] = {0: 2.0, 1: 0.5}
        limits = limits * np.where(y, 0.5, 2)
    X = sparse.csr_matrix(X * (random.random(X.shape) < 0.8)) if is_sparse else X
    with warnings.catch_warnings(record=True, action="always") as caught:
        model = kind(solver=solver, tol=1e-7, **options).fit(X, y, factors)
    assume(not any("collapsed" in str(w.message) for w in caught))
    assert model.certificate_.converged
    peer = getattr(sklearn.svm, kind.__name__)(**options)
    size = equivalent_C(model, limits) if kind is NuSVC else 1  # it scales any error
    assume(size < 30)
    peer = fit_peer(peer, X, y, sample_weight=factors)
    ceilings = options.get("C", size) * limits[model.support_]
    free = np.abs(model.dual_coef_[0]) < ceilings * (1 - 1e-9)
    if kind is NuSVC:  # b and ρ are unique only if each class has a free vector
        assume(len(set(y[model.support_][free])) == 2)
    if kind is NuSVR:  # the same goes for b and ε
        free &= len(set(np.sign(model.dual_coef_[0][free]))) == 2
    assert_same_scores(scores(model, X), scores(peer, X), free.any())


@given(seeds, st.booleans(), st.booleans(), st.sampled_from(["hinge", "squared_hinge"]))
def test_linear_svc_matches_scikit_learn(seed, is_sparse, weighted, loss):
    X, y, task = random_task(seed, classes=2 + seed % 2)
    random = np.random.default_rng(seed)
    options = {
        "C": task["C"],
        "loss": loss,
        "fit_intercept": seed % 5 > 0,
        "intercept_scaling": 1 + seed % 3,
        # LIBLINEAR leaves "the rest" unweighted, which we do not copy.
        "class_weight": "balanced" if weighted and seed % 2 == 0 else None,
        "random_state": 0,
    }
    factors = random.uniform(0.3, 3, len(y)) if weighted else None
    X = sparse.csr_matrix(X * (random.random(X.shape) < 0.8)) if is_sparse else X
    model = LinearSVC(tol=1e-7, **options).fit(X, y, factors)
    peer = sklearn.svm.LinearSVC(dual=True, **options)
    peer = fit_peer(peer, X, y, sample_weight=factors)
    assert_same_scores(model.decision_function(X), peer.decision_function(X))
    assert model.certificate_.converged and model.certificate_.relative_gap < 1e-4


@pytest.mark.parametrize("loss", ["hinge", "squared_hinge"])
@pytest.mark.parametrize("wrap", [np.asarray, sparse.csr_matrix])
def test_sgd_comes_close_and_claims_no_proof(loss, wrap):
    X, y = datasets.clouds(3000, features=5)
    weights = np.where(X[:, 0] > 0, 3.0, 0.5)
    exact, rough = (
        LinearSVC(C=0.1, loss=loss, solver=solver, random_state=0).fit(
            wrap(X), y, weights
        )
        for solver in ("cd", "sgd")
    )
    proof = rough.certificate_
    assert exact.certificate_.dual <= proof.primal < 1.002 * exact.certificate_.primal
    assert_allclose(line_of(rough), line_of(exact), atol=0.03)
    assert proof.dual is proof.gap is proof.kkt_violation is proof.converged is None


@pytest.mark.parametrize(("C", "excess"), [(1, 0.005), (100, 0.5)])
def test_sgd_on_unscaled_features_does_not_stall_in_silence(C, excess):
    iris = datasets.versicolor_virginica()
    optimum = LinearSVC(C=C, loss="hinge").fit(*iris).certificate_.dual
    with pytest.warns(ConvergenceWarning, match="scale X"):
        rough = LinearSVC(C=C, loss="hinge", solver="sgd", random_state=0).fit(*iris)
    assert rough.certificate_.primal < (1 + excess) * optimum


@pytest.mark.parametrize("solver", ["cd", "sgd"])
def test_a_linear_fit_that_stops_short_warns(solver):
    with pytest.warns(ConvergenceWarning, match="Raise max_iter"):
        LinearSVC(solver=solver, max_iter=2).fit(*datasets.moons())


def test_linear_svc_with_many_features_and_a_large_C():
    X = sparse.random(300, 2000, density=0.02, random_state=0) + sparse.eye(300, 2000)
    model = LinearSVC(
        C=1e3, loss="hinge", intercept_scaling=30, dual=True, random_state=0
    )
    assert (
        model.fit(X, np.arange(300) % 2).n_iter_ > 30
    )  # so Newton's method finished it
    assert model.certificate_.converged


WEIGHTS_AS_REPEATS = [
    f"check_sample_weight_equivalence_on_{kind}_data" for kind in ("dense", "sparse")
]
SCALE = 'gamma="scale" uses the unweighted variance, as in scikit-learn'
TOO_UNEVEN = "the check's classes are too uneven for the default nu, so fit refuses"
EXPECTED_FAILURES = [
    (SVC(), dict.fromkeys(WEIGHTS_AS_REPEATS, SCALE)),
    (SVR(), dict.fromkeys(WEIGHTS_AS_REPEATS, SCALE)),
    (NuSVR(), dict.fromkeys(WEIGHTS_AS_REPEATS, SCALE)),
    (OneClassSVM(), dict.fromkeys(WEIGHTS_AS_REPEATS, SCALE)),
    (
        NuSVC(),
        dict.fromkeys(
            [*WEIGHTS_AS_REPEATS, "check_class_weight_classifiers"], TOO_UNEVEN
        ),
    ),
    (LinearSVC(), {}),
    (SVC(gamma="auto", strategy="ovr"), {}),
    (SVR(gamma="auto"), {}),
    (NuSVR(gamma="auto"), {}),
    (OneClassSVM(gamma="auto"), {}),
]


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(("model", "expected"), EXPECTED_FAILURES, ids=str)
def test_scikit_learns_own_checks(model, expected):
    results = check_estimator(model, on_fail=None)
    failed = {
        r["check_name"]: r["exception"] for r in results if r["status"] == "failed"
    }
    assert len(results) > 40
    assert set(failed) == set(expected), failed


@every_model
def test_it_pickles_and_works_in_a_pipeline_and_a_search(kind):
    X, y = datasets.load("wine")
    pipeline = make_pipeline(StandardScaler(), seeded(kind))
    name = f"{kind.__name__.lower()}__{'nu' if 'nu' in kind().get_params() else 'C'}"
    scoring = mean_prediction if kind is OneClassSVM else None
    search = GridSearchCV(
        pipeline, {name: [0.1, 0.3]}, scoring=scoring, error_score="raise"
    )
    restored = pickle.loads(pickle.dumps(search.fit(X, y)))
    assert_allclose(scores(restored, X), scores(search, X), rtol=0)
    assert restored.score(X, y) > 0.7
    if is_classifier(pipeline):
        calibrated = CalibratedClassifierCV(pipeline).fit(X, y)
        assert np.mean(calibrated.predict_proba(X).argmax(axis=1) == y) > 0.95


@every_model
@pytest.mark.parametrize("convert", CONTAINERS)
def test_every_type_gives_the_float64_model(kind, convert):
    X = np.random.default_rng(0).integers(0, 2, (30, 8))
    y = X[:, 0] ^ X[:, 1]
    expected = scores(seeded(kind).fit(X.astype(float), y), X)
    assert_allclose(
        scores(seeded(kind).fit(convert(X), y), convert(X)), expected, atol=1e-7
    )


@every_model
def test_a_zero_weight_is_a_missing_row_and_shifts_no_index(kind):
    X, y = column(9, 0, 1, 3, 4), np.array([0, 0, 0, 1, 1])
    model = seeded(kind, **({} if kind is LinearSVC else {"gamma": 0.3}))
    weighted, shorter = clone(model).fit(X, y, [0, 1, 1, 1, 1]), model.fit(X[1:], y[1:])
    assert_allclose(scores(weighted, X), scores(shorter, X), atol=1e-9)
    if kind is not LinearSVC:
        assert weighted.support_.tolist() == (shorter.support_ + 1).tolist()


@every_model
def test_row_order_does_not_matter(kind):
    X, y = datasets.moons(30)
    forwards, backwards = seeded(kind).fit(X, y), seeded(kind).fit(X[::-1], y[::-1])
    assert_allclose(scores(forwards, X), scores(backwards, X), atol=1e-3)


@pytest.mark.parametrize("kind", [SVC, NuSVC, LinearSVC])
@pytest.mark.parametrize("strategy", ["ovo", "ovr"])
def test_class_weights_are_sample_weights_and_predict_is_the_argmax(kind, strategy):
    X, y = datasets.blobs(45, noise=1.2, classes=3)
    by_class = seeded(kind, strategy=strategy, class_weight={1: 1.5}).fit(X, y)
    by_row = seeded(kind, strategy=strategy).fit(X, y, np.where(y == 1, 1.5, 1))
    Z = np.random.default_rng(0).normal(size=(500, 2))
    assert_allclose(scores(by_class, Z), scores(by_row, Z))
    assert (by_class.predict(Z) == scores(by_class, Z).argmax(axis=1)).all()
    assert len(by_class.estimators_) == 3


@every_model
@pytest.mark.parametrize(
    ("data", "message"),
    [
        ({"X": np.empty((0, 2)), "y": []}, "X has no rows"),
        ({"X": [[0, 1], [1, 1], [2, np.nan]]}, "X has NaN in row 2, column 1"),
        ({"X": [[0, 1], [np.inf, 1], [2, 0]]}, "X has infinity in row 1, column 0"),
        ({"sample_weight": [1, np.nan, 1]}, "sample_weight is nan in row 1"),
    ],
)
def test_bad_data_is_named(kind, data, message):
    with pytest.raises(ValueError, match=message):
        kind().fit(**GOOD | data)


@pytest.mark.parametrize(
    ("model", "y", "message"),
    [
        (SVR(), [0, np.nan, 1], "y has NaN in row 1"),
        (SVR(), [0, 1], "X has 3 rows but y has 2"),
        (SVR(), ["a", "b", "c"], "y has 'a' in row 0"),
        (SVR(C=np.inf), None, "C must be a finite"),
        (SVR(epsilon=-1), None, "epsilon"),
        (SVR(gamma=-1), None, "gamma"),
        (SVR(solver="gradient_ascent"), None, "suits only SVC"),
        (SVR(solver="quadprog_primal", kernel="linear"), None, "suits only SVC"),
        (NuSVC(solver="gradient_ascent"), None, "suits only SVC"),
        (NuSVR(nu=0), None, "nu"),
        (NuSVR(C=np.inf), None, "no hard tube"),
        (NuSVC(nu=0), None, "nu"),
        (NuSVC(nu=0.7), None, "largest possible is 0.6666"),
        (NuSVC(), [1, 1, 1], "one class"),
        (OneClassSVM(nu=1.5), None, "nu"),
        (OneClassSVM(kernel="cubic"), None, "kernel"),
        (LinearSVC(C=0), None, "C must"),
        (LinearSVC(C=np.inf), None, "hard margin"),
        (LinearSVC(loss="log"), None, "loss"),
        (LinearSVC(solver="smo"), None, "solver"),
        (LinearSVC(), [1, 1, 1], "one class"),
    ],
)
def test_a_bad_argument_is_named(model, y, message):
    with pytest.raises(ValueError, match=message):
        model.fit(GOOD["X"], GOOD["y"] if y is None else y)


@pytest.mark.parametrize("solver", KERNEL_SOLVERS)
def test_tiny_and_extreme_nu(solver):
    X = column(0, 1, 2, 3, 4)
    tiny = OneClassSVM(gamma=0.1, nu=1e-4, solver=solver).fit(X)
    assert (tiny.predict(X) == 1).all() and (tiny.decision_function(X) >= 0).all()
    assert (tiny.decision_function(X)[1:4] > 1e-7).all()
    assert tiny.predict([[4.01]]) == -1
    whole = OneClassSVM(gamma=0.1, nu=1, solver=solver).fit(X)
    assert whole.offset_[0] == pytest.approx(whole.score_samples(X).max())


@given(seeds, st.floats(1e-4, 1), st.sampled_from([0.01, 1, 100]))
def test_both_nu_bounds_hold(seed, nu, gamma):
    X = random_task(seed)[0]
    model = OneClassSVM(nu=nu, gamma=gamma).fit(X)
    assert np.mean(model.predict(X) < 0) <= nu <= len(model.support_) / len(X) + 1e-9


def test_nu_at_its_limit_fits_and_the_limit_is_over_all_pairs():
    X, y = column(0, 1, 2, 3, 4), [0, 0, 0, 1, 1]
    assert np.isfinite(NuSVC(nu=0.8).fit(X, y).decision_function(X)).all()
    with pytest.raises(ValueError, match="largest possible is 0.4,"):
        NuSVC(nu=0.9).fit(column(*range(7)), [0, 1, 1, 2, 2, 2, 2])


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_a_small_nu_on_noise_warns_that_the_margin_has_collapsed(kernel):
    X = np.random.RandomState(0).normal(size=(100, 2))
    with warnings.catch_warnings(record=True, action="always") as caught:
        model = NuSVC(nu=0.05, kernel=kernel).fit(X, np.arange(100) % 2)
    assert "margin has collapsed" in str(caught[0].message)
    assert np.isfinite(model.decision_function(X)).all()


@kernel_models
def test_a_kernel_that_is_not_one(kind):
    with warnings.catch_warnings(record=True, action="always") as caught:
        model = kind(kernel=not_a_kernel).fit(column(0, 1, 2, 3), [0, 1, 0, 1])
    assert any("not positive semi-definite" in str(w.message) for w in caught)
    assert model.certificate_.convex is False


@pytest.mark.parametrize(
    "model",
    [
        SVR(kernel="linear", C=100),
        NuSVC(kernel="linear", nu=0.2),
        OneClassSVM(kernel="linear"),
        LinearSVC(C=100, random_state=0),
        LinearSVC(C=100, loss="hinge", random_state=0),
    ],
    ids=str,
)
@pytest.mark.filterwarnings("ignore:The margin has collapsed")
def test_unscaled_features_converge(model):
    proof = model.fit(*datasets.load("breast_cancer")).certificate_
    assert proof.converged and proof.relative_gap <= 1e-3


def test_a_large_C_does_not_crawl():
    X, y = column(0, 1, 2), [0, 1, 0]
    regressor = SVR(kernel="linear", C=1e6).fit(X, y)
    assert_allclose(line_of(regressor), [0, 0.1], atol=1e-7)
    classifier = LinearSVC(loss="hinge", C=1e6).fit(X, y)
    assert_allclose(line_of(classifier), [0, -1], atol=1e-3)
    assert max(regressor.n_iter_, classifier.n_iter_) < 200


@pytest.mark.parametrize("unit", [1e-6, 1e6])
def test_regression_follows_the_targets_unit(unit):
    X, t = datasets.sine()
    scaled = SVR(C=unit, epsilon=0.1 * unit).fit(X, unit * (t + 1e3))
    assert_allclose(
        scaled.predict(X) / unit - 1e3, SVR().fit(X, t).predict(X), atol=1e-6
    )


def test_a_tube_that_holds_everything_needs_no_support_vector():
    model = SVR(epsilon=5).fit(column(0, 1, 2), [1, 2, 5])
    assert len(model.support_) == 0
    assert_allclose(model.predict(column(7)), 3)


@pytest.mark.slow
@every_model
@given(seeds, st.integers(-8, 8), st.integers(-8, 8))
def test_a_degenerate_problem_is_certified_or_warns(kind, seed, scale, power):
    X, y, options = random_task(seed)
    X = [X.round(), X[:, :1] * np.arange(3), X][seed % 3] * 10.0**scale
    options |= {"C": 10.0**power, "loss": ["hinge", "squared_hinge"][seed % 2]}
    model = seeded(
        kind, **{k: v for k, v in options.items() if k in kind().get_params()}
    )
    with warnings.catch_warnings(record=True, action="always") as caught:
        model.fit(X, y)
    kinds = {w.category for w in caught}
    assert RuntimeWarning not in kinds and np.isfinite(scores(model, X)).all()
    assert (ConvergenceWarning in kinds) != model.certificate_.converged
