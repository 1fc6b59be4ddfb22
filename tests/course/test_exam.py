"""Every boxed result in docs/exam.md, found again by another route.

Each function below returns one question's results, in the order of its boxes. None
uses svmlib: they use scikit-learn, SciPy's general optimisers, or brute force.
"""

import re
from fractions import Fraction
from itertools import combinations, count, product
from pathlib import Path

import numpy as np
import pytest
from scipy.optimize import brentq, linprog, minimize, minimize_scalar
from scipy.stats import bernoulli, binom
from sklearn import metrics
from sklearn.datasets import make_moons
from sklearn.metrics.pairwise import linear_kernel, polynomial_kernel, rbf_kernel
from sklearn.model_selection import ParameterGrid
from sklearn.preprocessing import OneHotEncoder
from sklearn.svm import SVC, SVR, OneClassSVM
from sklearn.utils.class_weight import compute_class_weight

from tests.course.separable import separable

PAGE = (Path(__file__).parents[2] / "docs" / "exam.md").read_text(encoding="utf-8")
QUESTIONS = dict(enumerate(re.split(r"^### Question \d+\n", PAGE, flags=re.M)[1:], 1))
HARD = 1e8


def fit(X, y, C=HARD, kernel="linear", **options):
    X = np.reshape(X, (len(y), -1))
    return SVC(C=C, kernel=kernel, tol=1e-10, **options).fit(X, y)


def multipliers(model, n):
    alpha = np.zeros(n)
    alpha[model.support_] = np.abs(model.dual_coef_[0])
    return alpha


def least(objective, start, walls=None, bounds=None):
    """Minimise, keeping every entry of walls(z) at or above zero."""
    constraints = [{"type": "ineq", "fun": walls}] if walls else []
    options = {"method": "SLSQP", "jac": "3-point", "tol": 1e-13}
    return minimize(objective, start, bounds=bounds, constraints=constraints, **options)


def lowest_stretch(function, start, stop):
    """The ends of the interval on which a function is least, and its value there."""
    grid = np.linspace(start, stop, 100 * (stop - start) + 1).round(2)
    values = np.array([function(point) for point in grid])
    lowest = grid[values < values.min() + 1e-9]
    return lowest[0], lowest[-1], values.min()


def question_1():
    w, b = np.array([3, -4]), 5
    X, y = np.array([[1, 1], [-1, 3], [3, 4]]), np.array([1, -1, 1])

    def distance(x):
        def to_the_line(s):
            return np.hypot(s - x[0], -(w[0] * s + b) / w[1] - x[1])

        return minimize_scalar(to_the_line).fun

    m = y * (X @ w + b)
    scale = brentq(lambda c: min(c * m[m > 0]) - 1, 0, 10)
    return [m, [distance(x) for x in X], scale * w, scale * b]


def question_2():
    x, y = [-3, 1, 5, 8], [-1, -1, 1, 1]
    model = fit(x, y)
    assert not separable([*x, 6], [*y, -1])
    return [model.coef_, model.intercept_, 1 / np.linalg.norm(model.coef_)]


def question_3():
    X, y, c = np.array([[0, 0], [1, 1]]), [-1, 1], np.array([3, -5])
    first, moved, stretched = fit(X, y), fit(X + c, y), fit(X * [1, 3], y)
    assert np.allclose(moved.coef_, first.coef_)
    assert np.allclose(moved.intercept_, first.intercept_ - first.coef_ @ c)
    return [
        result
        for model in (first, stretched)
        for result in (model.coef_, model.intercept_, model.decision_function([[2, 0]]))
    ]


def question_4():
    def wall(z):
        return z[0] + 2 * z[1] - 5

    def dual(alpha):
        return least(lambda z: z @ z / 2 - alpha * wall(z), [0, 0]).fun

    primal = least(lambda z: z @ z / 2, [0, 0], wall)
    price = minimize_scalar(lambda alpha: -dual(alpha)).x
    assert dual(price) == pytest.approx(primal.fun)
    return [dual(0.5), price, primal.x, primal.fun]


def question_5():
    X, y = np.array([[2, 2], [4, 1], [1, 0], [0, 1]]), np.array([1, 1, -1, -1])
    model = fit(X, y)
    alpha, w = multipliers(model, 4), model.coef_[0]
    assert np.allclose(alpha, np.array([4, 0, 2, 2]) / 9)
    dual = alpha.sum() - (alpha * y) @ X @ X.T @ (alpha * y) / 2
    return [w, model.intercept_, y * model.decision_function(X), w @ w / 2, dual]


def question_6():
    X, y = np.array([[1, 1], [1, -1], [-1, 1], [-1, -1]]), np.array([1, 1, -1, -1])
    model = fit(X, y)
    stationary = {"A_eq": np.vstack([X.T * y, y]), "b_eq": [*model.coef_[0], 0]}
    low, high = (linprog([sign, 0, 0, 0], **stationary).x for sign in (1, -1))
    assert np.allclose([low, high], [[s, 0.5 - s] * 2 for s in (low[0], high[0])])
    counts = [np.sum(alpha > 1e-9) for alpha in (low, high, (low + high) / 2)]
    assert counts[0] == counts[1]
    return [model.coef_, model.intercept_, low[0], high[0], counts[1:]]


def question_7():
    x, z = [[1, 2]], [[3, -1]]
    at_unit_distance = np.exp(-1 / (2 * 2**2))
    return [
        linear_kernel(x, z),
        polynomial_kernel(x, z, degree=3, gamma=1, coef0=1),
        rbf_kernel(x, z, gamma=0.1),
        -np.log(at_unit_distance),
    ]


def question_8():
    X = np.array(list(product((-1, 1), repeat=2)))
    y, options = X.prod(axis=1), {"degree": 2, "gamma": 1, "coef0": 1}
    K, model = polynomial_kernel(X, **options), fit(X, y, kernel="poly", **options)
    alpha = multipliers(model, 4)
    Z = np.random.RandomState(0).normal(size=(10, 2))
    assert np.allclose(model.decision_function(Z), Z.prod(axis=1))
    return [
        np.unique(K.diagonal()),
        np.unique(K[~np.eye(4, dtype=bool)]),
        np.unique(alpha.round(7)),
        model.intercept_,
        model.decision_function([[2, -3]]),
        1 / ((alpha * y) @ K @ (alpha * y)),
    ]


def question_9():
    z = np.array([1, 2, 0.3, 4.5])
    x = z[:, None]
    for K, phi in [
        (1 + np.log(x) * np.log(z), np.hstack([x**0, np.log(x)])),
        (2 ** (x + z) * (1 + x * z), np.hstack([2**x, 2**x * x])),
    ]:
        assert np.allclose(K, phi @ phi.T)
    x, z = x[:2], z[:2]
    return [np.linalg.eigvalsh((x - z) ** 2), np.linalg.det(x + z)]


def question_10():
    def margin(gamma):
        votes = fit([0, 1], [-1, 1], kernel="rbf", gamma=gamma).dual_coef_[0]
        return (votes @ rbf_kernel([[0], [1]], gamma=gamma) @ votes) ** -0.5

    model = fit([0, 1], [-1, 1], kernel="rbf", gamma=np.log(2))
    alpha, at_two = model.dual_coef_.max(), model.decision_function([[2]])
    return [model.intercept_, alpha, margin(np.log(2)), at_two, margin(50)]


def question_11():
    def deduce(C, w_squared, total):
        value = total - w_squared / 2
        slack = (value - w_squared / 2) / C
        return value, slack, np.floor(slack), np.ceil(total / 2 / C)

    # The question gives no data, so the reasoning is first tried on a real fit.
    X, labels = make_moons(80, noise=0.3, random_state=0)
    y = 2 * labels - 1
    model = fit(X, y, C=2)
    w, m = model.coef_[0], y * model.decision_function(X)
    value, slack, most, fewest = deduce(2, w @ w, np.abs(model.dual_coef_).sum())
    assert slack == pytest.approx(np.maximum(0, 1 - m).sum(), rel=1e-5)
    assert value == pytest.approx(w @ w / 2 + 2 * np.maximum(0, 1 - m).sum(), rel=1e-5)
    assert np.sum(m <= 0) <= most and model.n_support_.min() >= fewest
    return deduce(2, 6, 20)


def question_12():
    x, y = np.array([0, 2]), np.array([-1, 1])
    threshold = fit(x, y).dual_coef_.max()
    for C in (0.1, 0.4, 0.5, 3):
        assert np.allclose(multipliers(fit(x, y, C), 2), min(C, threshold))
    w = fit(x, y, C=0.25).coef_.item()

    def primal(b):
        return w**2 / 2 + 0.25 * np.maximum(0, 1 - y * (w * x + b)).sum()

    return [threshold, w, lowest_stretch(primal, -3, 3)]


def question_13():
    X, labels = make_moons(30, noise=0.3, random_state=0)
    y = 2 * labels - 1
    models = [fit(X, y, C) for C in (0.01, 0.1, 1, 50)]
    slacks = [np.maximum(0, 1 - y * m.decision_function(X)).sum() for m in models]
    assert (np.diff(slacks) < 0).all()
    assert (np.diff([np.linalg.norm(m.coef_) for m in models]) > 0).all()

    # Shrunk, so that C = 50 is far from the hard margin and no other C fits alike.
    X = X / 20
    scores = fit(X, y, 50).decision_function(X)
    return [
        C
        for C in 50 * 10.0 ** np.arange(-4, 2)
        if np.allclose(fit(10 * X, y, C).decision_function(10 * X), scores, atol=1e-4)
    ]


def question_14():
    def labellings(n):
        ends = product(np.arange(n + 1) - 0.5, repeat=2)
        return len({tuple(low < x < high for x in range(n)) for low, high in ends})

    return [max(n for n in range(1, 7) if labellings(n) == 2**n), labellings(5)]


def question_15():
    random = np.random.RandomState(0)

    def chance(X):
        return np.mean([separable(X, y) for y in product((-1, 1), repeat=len(X))])

    # Independent rows can be given any scores at all.
    patients = random.normal(size=(40, 60))
    shattered = float(np.linalg.matrix_rank(patients) == 40)
    return [[chance(random.normal(size=(6, d))) for d in (2, 3)], shattered]


def question_16():
    N, d = 10_000, 1000

    def bound(h):  # the gap at which Vapnik's tail probability is δ
        log_growth = h * np.log(2 * np.e * N / h)
        return brentq(lambda gap: np.log(4 / 0.05) + log_growth - gap**2 * N, 0, 9)

    sizes = [d + 1, min(np.ceil((3 / 0.5) ** 2), d) + 1]
    return [sizes, [bound(h) for h in sizes], 400 / N]


def question_17():
    lead = np.zeros((4, 4))  # of the column's class over the row's
    lead[np.triu_indices(4, 1)] = [2, -0.5, -0.5, 0.5, -1.5, -1]
    lead = lead - lead.T
    votes, confidence = (lead > 0).sum(axis=0), lead.sum(axis=0)
    return [votes, confidence, max(range(4), key=lambda c: (votes[c], confidence[c]))]


def question_18():
    y = np.repeat(range(10), 7)
    rest = np.array([len(y) for _ in set(y)])
    duels = np.array([np.isin(y, pair).sum() for pair in combinations(set(y), 2)])
    ratios = [np.sum(rest**p) / np.sum(duels**p) for p in (1, 2, 3)]
    return [ratios, len(rest), len(duels)]


def question_19():
    part = np.arange(200)
    y, flagged = part < 20, (part >= 5) & (part < 30)
    assert (flagged.sum(), (y & flagged).sum()) == (25, 15)
    return [
        metrics.confusion_matrix(y, flagged),
        metrics.accuracy_score(y, flagged),
        metrics.precision_score(y, flagged),
        metrics.recall_score(y, flagged),
        metrics.recall_score(~y, ~flagged),
        metrics.precision_score(~y, ~flagged),
        metrics.f1_score(y, flagged),
        metrics.accuracy_score(y, np.zeros_like(y)),
    ]


def question_20():
    f, y = np.array([2, 0.7, -0.3, 1.1, -0.1, -0.8, -1.5]), np.arange(7) < 3

    def cost(theta):
        return 5 * np.sum(y & (f <= theta)) + np.sum(~y & (f > theta))

    first, last, cheapest = lowest_stretch(cost, -2, 3)
    return [
        metrics.recall_score(y, f > 0),
        metrics.recall_score(~y, f <= 0),
        metrics.roc_auc_score(y, f),
        [cost(0), cheapest, first, last + 0.01],  # the upper end is excluded
    ]


def question_21():
    grid = ParameterGrid({"C": range(6), "gamma": range(5), "fold": range(5)})
    rows = next(n for n in count(1) if bernoulli.var(0.9) / n < 0.01**2 + 1e-15)
    return [len(grid) + 1, binom.std(100, 0.9) / 100, rows]


def question_22():
    x, y = np.array([0, 2]), np.array([-1, 1])
    H = np.outer(x * y, x * y) + np.outer(y, y)
    path = [np.zeros(2)]
    for _ in range(300):
        path.append(np.maximum(0, path[-1] + (1 - H @ path[-1]) / 4))
    primal = least(lambda z: z @ z / 2, [0, 0], lambda z: y * (z[0] * x + z[1]) - 1)
    assert np.allclose(primal.x, [(path[-1] * y) @ x, path[-1] @ y])
    return [H, 2 / np.linalg.norm(H, 2), path[1], path[2], path[-1], primal.x]


def question_23():
    X, y, C = np.array([[0, 0], [2, 0], [0, 3]]), np.array([1, -1, -1]), 0.25

    def dual(alpha):
        return alpha.sum() - np.sum(((alpha * y) @ X) ** 2) / 2

    def best_step(alpha):
        """Search along every pair, and take the one that ends highest."""
        options = []
        for i, j in combinations(range(3), 2):
            way = y * (np.eye(3)[i] - np.eye(3)[j])
            (t,) = least(
                lambda t, way=way: -dual(alpha + t * way),
                [0],
                lambda t, way=way: np.r_[alpha + t * way, C - alpha - t * way],
            ).x
            options.append(((i + 1, j + 1), alpha + t * way))
        return max(options, key=lambda option: dual(option[1]))

    first_pair, first = best_step(np.zeros(3))
    second_pair, second = best_step(first)
    model = fit(X, y, C)
    assert np.allclose(second, multipliers(model, 3), atol=1e-6)
    wishes = y - X @ X.T @ (first * y)
    return [first_pair, first, wishes, second_pair, second, model.intercept_]


def question_24():
    C, lam, start = 0.1, 1 / (0.1 * 100), np.array([1.0, -1])

    def step(w, x, y):
        def term(w):
            return lam * w @ w / 2 + max(0, 1 - y * (w @ x))

        return w - 0.5 * np.array(
            [(term(w + h) - term(w - h)) / 2e-5 for h in 1e-5 * np.eye(2)]
        )

    x, y = np.array([2, 1]), -1
    first = step(start, x, y)
    (alpha,) = least(
        lambda a: np.sum((start + a * y * x) ** 2) / 2 - a[0], [0], bounds=[(0, C)]
    ).x
    return [lam, first, step(first, [0, -1], 1), alpha, start + alpha * y * x]


def question_25():
    nodes, weights = np.polynomial.hermite_e.hermegauss(60)
    theta = np.linspace(0, 2 * np.pi, 16, endpoint=False)[:, None]

    def variance(k):
        x, z = 0.3, 1.3
        omega = np.sqrt(-2 * np.log(k)) * nodes
        Z = 2 * np.cos(omega * x + theta) * np.cos(omega * z + theta)
        mean, square = (np.average(v.mean(axis=0), weights=weights) for v in (Z, Z**2))
        assert mean == pytest.approx(k)
        return square - mean**2

    for k in (0.2, 0.9):
        assert variance(k) == pytest.approx((1 - k**2) ** 2 / 2 + 0.5)
    one = variance(0.5)
    return [one, next(m for m in count(1) if np.sqrt(one / m) <= 0.05)]


def question_26():
    # These targets, with K = I, make a fit that has the question's errors.
    t = np.array([0.2, -1.7, 3.3, 2.9, -2.8, -1.3])
    model = SVR(kernel="precomputed", C=2, epsilon=0.5, tol=1e-10).fit(np.eye(6), t)
    errors, beta = t - model.predict(np.eye(6)), np.zeros(6)
    beta[model.support_] = model.dual_coef_[0]
    assert np.allclose(errors, [0.2, -0.5, 1.3, 0.9, -0.8, -0.5])
    free = np.flatnonzero((beta != 0) & (np.abs(beta) < 2)) + 1
    return [np.maximum(0, np.abs(errors) - 0.5).sum(), beta, free]


def question_27():
    def answers(t):
        model = SVR(epsilon=0, tol=1e-10).fit(np.ones((5, 1)), t)
        assert np.ptp(model.predict([[1], [2], [9]])) < 1e-9
        stretch = lowest_stretch(lambda b: np.maximum(0, abs(t - b) - 1).sum(), 0, 9)
        mean = minimize_scalar(lambda b: np.sum((t - b) ** 2)).x
        return [model.intercept_[0], *stretch[:2], mean]

    before, after = (answers(np.array([1, 2, 4, 7, last])) for last in (30, 300))
    assert np.allclose(before[:3], after[:3])
    return [before, after[3]]


def question_28():
    K = np.array([[1, 0.5, 0], [0.5, 1, 0], [0, 0, 1]])
    low, high = (
        OneClassSVM(kernel="precomputed", nu=nu, tol=1e-10).fit(K)
        for nu in (1 / 3, 0.9)
    )
    return [
        multipliers(low, 3),
        low.offset_,
        low.decision_function([[0.8, 0.8, 0]]),
        multipliers(high, 3),
        high.offset_,
        high.decision_function(K)[2],
    ]


def question_29():
    X = np.arange(50.0)[:, None]
    model = OneClassSVM(nu=0.2, gamma=1000, tol=1e-10).fit(X)
    assert np.allclose(model.dual_coef_, 0.2)
    # At ν = 1 itself ρ has no upper limit, which scikit-learn refuses.
    full = OneClassSVM(nu=1 - 1e-10, gamma=0.1).fit(X)
    return [
        len(model.support_),
        np.sum(model.decision_function(X) < -1e-6),
        model.decision_function([[0.5]]),
        multipliers(full, 50).min(),
    ]


def question_30():
    regions = OneHotEncoder(sparse_output=False).fit_transform([[r] for r in "NESW"])
    added = {np.sum((u - v) ** 2) for u, v in combinations(regions, 2)}
    left = np.arange(1000) < 60
    weights = compute_class_weight("balanced", classes=np.array([True, False]), y=left)
    return [2 + regions.shape[1], list(added), weights]


def boxed(text):
    """Each boxed number, and how far from it the true value may be."""
    for rounded, box in re.findall(r"(\\approx )?\\boxed\{([^}]*)\}", text):
        for number in re.sub(r"[() ]", "", box).split(","):
            yield float(Fraction(number)), 5e-4 if rounded else 1e-5


@pytest.mark.parametrize("number", range(1, 31))
def test_the_boxed_results(number):
    found = np.concatenate([np.ravel(r) for r in globals()[f"question_{number}"]()])
    printed = [pytest.approx(v, abs=error) for v, error in boxed(QUESTIONS[number])]
    assert found.tolist() == printed, f"the computed results are {found.round(6)}"


@pytest.mark.parametrize("number", range(1, 31))
def test_the_marks_add_up_and_the_level_is_listed(number):
    question, answer = QUESTIONS[number].split("<details>")
    level, total = re.match(r"\s*(\w+), (\d+) marks\.", question).groups()
    marks = re.findall(r"\[(\d)\]$", question, flags=re.M)
    assert sum(map(int, marks)) == int(total)

    asked, answered = (re.findall(r"^\((\w)\) ", t, re.M) for t in (question, answer))
    assert asked == answered and len(asked) == len(marks)
    (listed,) = re.findall(rf"^\| {level} \|.*\| (.*) \|$", PAGE, flags=re.M)
    assert str(number) in listed.split(", ")


def test_there_are_thirty_questions_in_order():
    headings = re.findall(r"^### Question (\d+)$", PAGE, flags=re.M)
    assert headings == [str(number) for number in range(1, 31)]
