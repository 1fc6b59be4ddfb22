"""`LinearSVC` and `LinearSVR`, against scikit-learn and against general solvers."""

import pickle
import tracemalloc
import warnings

import numpy as np
import pytest
import quadprog
import sklearn.svm
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy import optimize, sparse
from sklearn.datasets import load_diabetes, make_classification
from sklearn.exceptions import ConvergenceWarning
from sklearn.preprocessing import OneHotEncoder, scale
from sklearn.utils.estimator_checks import check_estimator

from svmlib import LinearSVC, LinearSVR, datasets
from svmlib.l1_problem import L1Problem
from svmlib.linear_problem import TubeProblem
from svmlib.solvers import coordinate_descent
from tests.helpers import column, fit_peer, seeds

TUBE, SQUARED_TUBE = "epsilon_insensitive", "squared_epsilon_insensitive"
CLASSIFIERS = [
    ("l2", "squared_hinge", True),
    ("l2", "squared_hinge", False),
    ("l2", "hinge", True),
    ("l2", "hinge", "auto"),
    ("l1", "squared_hinge", False),
]
REGRESSORS = [(TUBE, True), (TUBE, "auto"), (SQUARED_TUBE, True), (SQUARED_TUBE, False)]


def task(seed):
    """Points, some of them sparse; a noisy linear target; weights; and arguments."""
    random = np.random.default_rng(seed)
    n, d = random.integers(8, 40), random.integers(1, 7)
    X = random.normal(size=(n, d)) * (random.random((n, d)) < 0.8)
    t = X @ random.normal(size=d) + random.choice([0.01, 1]) * random.normal(size=n) + 1
    options = {
        "C": 10 ** random.uniform(-0.5, 1),
        "fit_intercept": bool(random.random() < 0.8),
        "intercept_scaling": random.choice([1.0, 3.0]),
        "random_state": 0,
    }
    X = sparse.csr_matrix(X) if random.random() < 0.4 else X
    return X, t, random.uniform(0.3, 3, n), options


def signs_of(t):
    return np.where(t > np.median(t), 1, -1)


def padded(model, X):
    constant = model.intercept_scaling * model.fit_intercept
    return np.c_[sparse.csr_matrix(X).toarray(), np.full(X.shape[0], constant)]


def weights_of(model):
    return np.append(model.coef_, model.intercept_ / model.intercept_scaling)


def objective(model, w, X, y, weights=1.0):
    """What `model` minimises, at w. It serves for scikit-learn's models too."""
    f = padded(model, X) @ w
    missed = np.abs(y - f) - model.epsilon if "epsilon" in model.loss else 1 - y * f
    loss = np.maximum(0, missed) ** (2 if "squared" in model.loss else 1)
    is_l1 = getattr(model, "penalty", "l2") == "l1"
    return (np.abs(w).sum() if is_l1 else w @ w / 2) + model.C * np.sum(weights * loss)


def assert_optimal(model, peer, *data):
    """The certificate is true of the model, and the peer can do no better."""
    proof, theirs = model.certificate_, objective(peer, weights_of(peer), *data)
    assert proof.converged
    assert proof.primal == pytest.approx(objective(model, weights_of(model), *data))
    assert proof.dual <= theirs * (1 + 1e-9) and proof.primal <= theirs * (1 + 1e-4)


@pytest.mark.filterwarnings("ignore:The model has collapsed")
@pytest.mark.parametrize(("penalty", "loss", "dual"), CLASSIFIERS)
@settings(max_examples=20)
@given(seeds)
def test_the_classifier_agrees_with_scikit_learn(penalty, loss, dual, seed):
    X, t, weights, options = task(seed)
    y, options["dual"] = signs_of(t), dual
    model = LinearSVC(penalty, loss, tol=1e-7, **options).fit(X, y, weights)
    peer = sklearn.svm.LinearSVC(penalty, loss, **options)
    fit_peer(peer, X, y, sample_weight=weights)
    assert_optimal(model, peer, X, y, weights)
    assert_allclose(model.decision_function(X), peer.decision_function(X), atol=0.01)


@pytest.mark.filterwarnings("ignore:The model has collapsed")
@pytest.mark.parametrize(("loss", "dual"), REGRESSORS)
@settings(max_examples=20)
@given(seeds, st.sampled_from([0.0, 0.3]))
def test_the_regressor_agrees_with_scikit_learn(loss, dual, seed, epsilon):
    X, t, weights, options = task(seed)
    options |= {"loss": loss, "dual": dual, "epsilon": epsilon}
    model = LinearSVR(tol=1e-7, **options).fit(X, t, weights)
    peer = fit_peer(sklearn.svm.LinearSVR(**options), X, t, sample_weight=weights)
    assert_optimal(model, peer, X, t, weights)
    assert_allclose(model.predict(X), peer.predict(X), atol=0.01)
    assert model.coef_.shape == peer.coef_.shape
    assert np.shape(model.intercept_) == np.shape(peer.intercept_)


@pytest.mark.parametrize("kind", [LinearSVC, LinearSVR])
def test_every_argument_of_scikit_learn_is_taken_with_its_default(kind):
    theirs = getattr(sklearn.svm, kind.__name__)().get_params()
    assert theirs.items() <= kind().get_params().items()


@pytest.mark.filterwarnings("ignore:The model has collapsed")
@pytest.mark.parametrize(
    "model", [LinearSVR(), LinearSVR(loss=SQUARED_TUBE), LinearSVC("l1")], ids=str
)
def test_check_estimator(model):
    check_estimator(model, on_skip=None)


def rival(model, X, y):
    """A general solver's w for the model's problem, or 0 if it gives up."""
    A, C = padded(model, X), model.C
    n, d = A.shape
    if getattr(model, "penalty", "l2") == "l1":  # w = (u − v) / size, with u, v ≥ 0
        size = np.tile(np.linalg.norm(A, axis=0) + 1e-100, 2)
        B = y[:, None] * np.c_[A, -A] / size

        def value_and_slope(u):
            slack = np.maximum(0, 1 - B @ u)
            return u @ (1 / size) / C + slack @ slack, 1 / size / C - 2 * slack @ B

        bounds, exact = [(0, None)] * 2 * d, {"ftol": 0, "gtol": 0, "maxiter": 300}
        u = optimize.minimize(
            value_and_slope, np.zeros(2 * d), jac=True, bounds=bounds, options=exact
        ).x
        return (u / size)[:d] - (u / size)[d:]
    # The unknowns are w and the slacks, and each side of a band is a constraint.
    if isinstance(model, LinearSVR):
        sides = [(A, y - model.epsilon), (-A, -y - model.epsilon)]
    else:
        sides = [(y[:, None] * A, np.ones(n))]
    sides.append((0 * A, np.zeros(n)))
    rows = np.vstack([np.c_[side, np.eye(n)] for side, _ in sides])
    least = np.concatenate([bound for _, bound in sides])
    squared = "squared" in model.loss
    curvature = np.r_[np.ones(d), np.full(n, 2 * C if squared else 1e-6 * C)]
    price = np.r_[np.zeros(d), np.full(n, 0.0 if squared else C)]
    try:
        return quadprog.solve_qp(np.diag(curvature), -price, rows.T, least)[0][:d]
    except ValueError:
        return np.zeros(d)


def check_claims(model, X, y):
    """Either no rival beats the model's bounds, or it has warned."""
    with warnings.catch_warnings(record=True) as told:
        warnings.simplefilter("always")
        proof = model.fit(X, y).certificate_
    categories = {warning.category for warning in told}
    assert RuntimeWarning not in categories
    assert (ConvergenceWarning in categories) == (not proof.converged)
    if proof.converged:
        ours = objective(model, weights_of(model), X, y)
        theirs = objective(model, rival(model, X, y), X, y)
        assert ours == pytest.approx(proof.primal, rel=0.01, abs=0)
        assert proof.dual <= theirs * (1 + 1e-6) and 0.99 * proof.primal <= theirs


powers = st.integers(-8, 8)


def distorted(X, seed, power):
    X, random = sparse.csr_matrix(X).toarray(), np.random.default_rng(seed)
    units = 10.0 ** random.integers(-3, 4, X.shape[1])
    return [X, X * units, X + 1e3, np.c_[X, X]][seed % 4] * 10.0**power


@settings(max_examples=100)
@given(seeds, st.sampled_from(CLASSIFIERS + CLASSIFIERS[-1:]), powers, powers)
def test_the_classifier_claims_only_what_is_true(seed, choices, C_power, X_power):
    (X, t, _, options), (penalty, loss, dual) = task(seed), choices
    model = LinearSVC(penalty, loss, dual=dual, **options | {"C": 10.0**C_power})
    check_claims(model, distorted(X, seed, X_power), signs_of(t))


@settings(max_examples=80)
@given(seeds, st.sampled_from(REGRESSORS), powers, powers, powers)
def test_the_regressor_claims_only_what_is_true(seed, choices, C_power, X_power, power):
    (X, t, _, options), (loss, dual) = task(seed), choices
    options |= {"C": 10.0**C_power, "epsilon": seed % 3 * 10.0 ** (power - 1)}
    model = LinearSVR(loss=loss, dual=dual, **options)
    check_claims(model, distorted(X, seed, X_power), t * 10.0**power)


@settings(max_examples=30)
@given(seeds)
def test_any_point_gives_true_bounds_and_no_verdict_of_converged(seed):
    X, t, C, _ = task(seed)
    random, y = np.random.default_rng(seed), signs_of(t)
    plain = {"fit_intercept": False}
    w, alpha = random.normal(size=X.shape[1]), C * random.uniform(-1, 1, len(t))
    tube = TubeProblem(X, np.ones(len(t)), C, False, t, 0.2)
    for proof, model, target in [
        (L1Problem(X, y, C).certify(w, 1e-4, 0), LinearSVC("l1", **plain), y),
        (tube.certify(alpha, 1e-4, 0), LinearSVR(epsilon=0.2, **plain), t),
    ]:
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            best = weights_of(model.fit(X, target, C))
        assert proof.dual < objective(model, best, X, target, C) < proof.primal
        assert proof.converged is False


@pytest.mark.parametrize("C", [1e2, 1e4, 1e6])
@pytest.mark.parametrize(("penalty", "loss", "dual"), CLASSIFIERS)
def test_a_large_C_converges(penalty, loss, dual, C):
    for name in ("iris", "breast_cancer"):
        X, y = datasets.load(name)
        model = LinearSVC(penalty, loss, dual=dual, C=C, random_state=0)
        assert model.fit(scale(X), y).certificate_.converged


@pytest.mark.parametrize("unit", [1e-6, 1e6])
@pytest.mark.parametrize(("loss", "dual"), REGRESSORS)
def test_regression_follows_the_targets_unit(loss, dual, unit):
    X, t = load_diabetes(return_X_y=True)
    X, t, options = scale(X), scale(t), {"loss": loss, "dual": dual, "random_state": 0}
    expected = LinearSVR(epsilon=0.1, **options).fit(X, t).predict(X)
    C = unit if loss == TUBE else 1.0  # the same problem, in other units
    model = LinearSVR(C=C, epsilon=0.1 * unit, **options).fit(X, unit * t)
    assert_allclose(model.predict(X) / unit, expected, atol=2e-3)
    assert model.n_iter_ < 200
    assert model.set_params(C=1.0).fit(X, unit * t).n_iter_ < 200


def test_l1_sets_the_weights_that_scikit_learn_does_to_exactly_zero():
    X, y = make_classification(300, 40, n_informative=4, n_redundant=0, random_state=0)
    model = LinearSVC("l1", C=0.03).fit(X, y)
    peer = fit_peer(sklearn.svm.LinearSVC("l1", C=0.03, random_state=0), X, y)
    assert_array_equal(model.coef_ == 0, peer.coef_ == 0)
    assert 0 < np.count_nonzero(model.coef_) < 30


def words(n, d, length):
    """Sparse rows with a few common columns and many rare ones, and random signs."""
    random = np.random.default_rng(0)
    columns = (d * random.random(n * length) ** 3).astype(int)
    cells = random.random(n * length), (np.repeat(np.arange(n), length), columns)
    return sparse.csr_matrix(cells, (n, d)), random.choice([-1, 1], n)


def twins():
    X, y = datasets.load("breast_cancer")
    return np.c_[X, X, -2 * X[:, :5], np.zeros(len(y))], 2 * y - 1


def genes():
    X, y = make_classification(40, 600, random_state=0)
    return X * np.logspace(-2, 2, 600), 2 * y - 1


@pytest.mark.parametrize("data", [twins(), genes(), words(700, 2000, 10)])
@pytest.mark.parametrize(("penalty", "loss", "dual"), CLASSIFIERS[1:])
def test_unscaled_correlated_and_wide_data_converge(data, penalty, loss, dual):
    model = LinearSVC(penalty, loss, dual=dual, random_state=0).fit(*data)
    peer = sklearn.svm.LinearSVC(penalty, loss, random_state=0)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        theirs = objective(peer, weights_of(peer.fit(*data)), *data)
    proof, ours = model.certificate_, objective(model, weights_of(model), *data)
    assert proof.converged and proof.primal == pytest.approx(ours)
    assert proof.dual <= theirs * (1 + 1e-9)


@pytest.mark.parametrize("strategy", ["ovr", "ovo"])
@pytest.mark.parametrize("penalty", ["l1", "l2"])
def test_empty_rows_and_columns_and_zero_weights_change_nothing(penalty, strategy):
    X, y = datasets.load("iris")
    X, weights = scale(X) * (np.arange(150) % 7 > 0)[:, None], np.arange(150) % 3
    model = LinearSVC(penalty, strategy=strategy, tol=1e-7, random_state=0)
    expected = model.fit(np.repeat(X, weights, 0), np.repeat(y, weights)).coef_
    wide, used = sparse.lil_matrix((150, 9000)), [3, 70, 800, 8999]
    wide[:, used] = X
    model.fit(wide, y, weights)
    assert_allclose(model.coef_[:, used], expected, atol=1e-5)
    assert not np.delete(model.coef_, used, axis=1).any()


@pytest.mark.parametrize(
    "model",
    [
        LinearSVC("l1", C=1e-4),
        LinearSVC("l1", C=1e-4, intercept_scaling=1e6),  # the bias is all there is
        LinearSVC(C=1e-12),
        LinearSVR(epsilon=5),
        LinearSVR(epsilon=5, dual=True, loss=SQUARED_TUBE),
    ],
    ids=str,
)
def test_a_constant_says_so(model):
    X, y = datasets.versicolor_virginica()
    with pytest.warns(UserWarning, match="collapsed to a constant"):
        model.fit(scale(X)[:80], y[:80])
    assert model.certificate_.constant and model.certificate_.converged


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("solver", ["auto", "cd", "sgd"])
def test_the_bias_is_no_variation(solver):
    model, y = LinearSVC(solver=solver, random_state=0), np.arange(40) < 10
    assert model.fit(np.zeros((40, 2)), y).certificate_.constant
    assert model.intercept_[0] < -0.3
    assert not model.fit(column(*y), y).certificate_.constant


@pytest.mark.parametrize("max_iter", [0, 1])
@pytest.mark.parametrize(
    "model",
    [LinearSVC(), LinearSVC("l1"), LinearSVC(dual=True), LinearSVR()],
    ids=str,
)
def test_max_iter_is_kept_to(model, max_iter):
    with pytest.warns(ConvergenceWarning, match="Raise max_iter"):
        model.set_params(max_iter=max_iter).fit(*datasets.versicolor_virginica())
    assert model.n_iter_ == max_iter and model.coef_.any() <= max_iter


@pytest.mark.parametrize(("dual", "is_random"), [(True, True), (False, False)])
def test_dual_chooses_the_method(dual, is_random):
    X, y = datasets.clouds(100, features=3)
    a, b = (LinearSVC(C=0.01, dual=dual, random_state=k).fit(X, y) for k in (0, 1))
    assert (a.coef_ != b.coef_).any() == is_random  # only the dual shuffles the rows
    assert_allclose(a.coef_, b.coef_, atol=1e-4)


@pytest.mark.parametrize("wrap", [np.asarray, sparse.csr_matrix, sparse.csr_array])
@pytest.mark.parametrize("classes", [2, 3])
def test_coefficients_may_be_sparsified_and_assigned(wrap, classes):
    points, y = datasets.blobs(60, classes=classes)
    X = wrap(points)
    model = LinearSVC("l1").fit(X, y)
    scores = model.decision_function(X)
    assert sparse.issparse(model.sparsify().coef_)
    assert_allclose(model.decision_function(X), scores)
    assert isinstance(model.densify().coef_, np.ndarray)
    model.coef_, model.intercept_ = 2 * model.coef_, 2 * model.intercept_ + 1
    assert_allclose(model.decision_function(X), 2 * scores + 1)


@pytest.mark.parametrize("model", [LinearSVC(verbose=2), LinearSVR(verbose=1)], ids=str)
def test_verbose_may_be_an_integer(model, capsys):
    model.fit(*datasets.moons())
    assert type(model).__name__ in capsys.readouterr().err


@pytest.mark.parametrize("kind", [LinearSVC, LinearSVR])
def test_a_model_keeps_nothing_as_long_as_its_data(kind):
    data = datasets.clouds(5000, features=20)
    model, peer = kind().fit(*data), getattr(sklearn.svm, kind.__name__)(tol=10)
    assert len(pickle.dumps(model)) < 3 * len(pickle.dumps(peer.fit(*data)))


def test_a_wide_fit_holds_its_coefficients_once():
    X, _ = words(60, 2**18, 5)
    model = LinearSVC(random_state=0).fit(X, np.arange(60) % 2)  # loads what it needs
    model.set_params(dual=False)
    tracemalloc.start()
    model.fit(X, np.arange(60) % 6).predict(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1.2 * model.coef_.nbytes


@pytest.mark.parametrize(
    ("model", "cure"),
    [
        (LinearSVC("l1", "hinge", dual=False), 'loss="squared_hinge"'),
        (LinearSVC("l1", "hinge", dual=True), 'loss="squared_hinge"'),
        (LinearSVC("l1", "hinge"), 'loss="squared_hinge"'),
        (LinearSVC("l1", dual=True), 'dual="auto"'),
        (LinearSVC("l2", "hinge", dual=False), 'dual="auto"'),
        (LinearSVR(dual=False), f'loss="{SQUARED_TUBE}"'),
    ],
    ids=str,
)
def test_what_scikit_learn_refuses_is_refused_with_a_cure(model, cure):
    penalty = getattr(model, "penalty", "l2")
    named = f"penalty='{penalty}'.*loss='{model.loss}'.*dual={model.dual}"
    with pytest.raises(ValueError, match=f"^Unsupported set of arg.*{named}.*{cure}"):
        model.fit(*datasets.moons())


@pytest.mark.parametrize(
    ("model", "words"),
    [
        (LinearSVC("elasticnet"), "penalty must be one of"),
        (LinearSVC(dual="yes"), "dual must be"),
        (LinearSVC(fit_intercept="no"), "fit_intercept must be"),
        (LinearSVC(multi_class="crammer_singer"), 'not offered.*"ovr" or "ovo"'),
        (LinearSVC(multi_class="ovo"), "multi_class must be.*strategy="),
        (LinearSVC("l1", solver="sgd"), 'Use solver="auto"'),
        (LinearSVC(max_iter=-1), "max_iter must be"),
        (LinearSVC(verbose=-1), "verbose must be"),
        (LinearSVR(epsilon=-1), "epsilon must be"),
        (LinearSVR(loss="hinge"), "loss must be one of"),
        (LinearSVR(C=0), "C must be"),
        (LinearSVR(C=np.inf), "C must be a finite"),
        (LinearSVR(tol=0), "tol must be"),
        (LinearSVR(intercept_scaling=0), "intercept_scaling must be"),
    ],
    ids=str,
)
def test_a_bad_argument_is_named(model, words):
    with pytest.raises(ValueError, match=words):
        model.fit(*datasets.moons())


def test_bad_data_is_named():
    X, t = sparse.csr_matrix(column(1, 2, 3)), np.array([1.0, 2.0, 4.0])
    with pytest.raises(ValueError, match="X is too large.*Scale X"):
        LinearSVR().fit(1e200 * X, t)
    with pytest.raises(ValueError, match="y is too large.*Divide"):
        LinearSVR().fit(X, 1e200 * t)
    model = LinearSVR().fit(X, t)
    with pytest.raises(ValueError, match="has 2 features"):
        model.predict(sparse.hstack([X, X], format="csr"))
    model.coef_[0] = 0  # a weight of 0 must not hide the gap
    for each in (model, pickle.loads(pickle.dumps(model)).sparsify()):
        with pytest.raises(ValueError, match="NaN in row 1"):
            each.predict(sparse.csr_matrix(column(1, np.nan)))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("amounts", [0, 30])
@pytest.mark.parametrize("C", [1, 1e4])
def test_sparse_categories_and_raw_amounts_give_the_dense_answer(amounts, C):
    random = np.random.default_rng(0)
    X = OneHotEncoder().fit_transform(random.integers(0, 40, (3000, 7)))
    y = X @ random.normal(size=280) + random.normal(size=3000) > 0
    raw = sparse.random(3000, amounts, 0.3, rng=0) @ sparse.diags(
        np.logspace(0, 4, amounts)
    )
    X = sparse.hstack([X, raw], format="csr")
    ours, plain = (LinearSVC(C=C).fit(each, y) for each in (X, X.toarray()))
    assert ours.certificate_.primal == pytest.approx(plain.certificate_.primal)


def test_crawling_epochs_leave_newtons_method_its_turn(monkeypatch):
    monkeypatch.setattr(coordinate_descent, "VISITS_BEFORE_NEWTON", 10**6)
    X, y = datasets.load("breast_cancer")
    model = LinearSVC(dual=True, random_state=0).fit(X[:60], y[:60])
    assert model.certificate_.converged and 800 < model.n_iter_ < 1000
