"""The playground's machines, fitted by scikit-learn or by a plain SMO."""

from dataclasses import dataclass, field
from itertools import combinations

import numpy as np
from scipy.optimize import lsq_linear
from sklearn import svm
from sklearn.metrics.pairwise import pairwise_kernels


@dataclass
class Peer:
    """f(x) = Σ coefᵢ K(xᵢ, x) + b, with a coefficient and a ceiling for every row."""

    f: object
    coef: np.ndarray
    ceiling: np.ndarray
    w_squared: float
    gap: float = 0.0
    pair: list = field(default_factory=list)
    signs: np.ndarray = None  # 0 for a row that takes no part
    classes: tuple = ()


def settings_of(explorer):
    """As they are printed beside the sliders."""
    return {
        name: float(f"{c.value:.3g}") if isinstance(c.value, float) else c.value
        for name, c in explorer.controls.items()
    }


def kernel_options(v):
    return {name: v[name] for name in ("kernel", "gamma", "degree", "coef0")}


def kernel(v, X, Z):
    options = kernel_options(v)
    return pairwise_kernels(X, Z, options.pop("kernel"), filter_params=True, **options)


def expansion(v, X, coef, b, ceiling, **more):
    def f(Z):
        return kernel(v, Z, X) @ coef + b

    return Peer(f, coef, ceiling, coef @ kernel(v, X, X) @ coef, **more)


def from_libsvm(v, X, fitted, ceiling):
    coef = np.zeros(len(X))
    coef[fitted.support_] = fitted.dual_coef_[0]
    return expansion(v, X, coef, fitted.intercept_[0], ceiling)


def smo(K, y, C, p, alpha, steps, groups):
    """Fan, Chen and Lin's rule. Gives α, each group's bias, and the last pair."""
    pair = []
    for step in range(steps + 1):
        wanted = -(K @ (y * alpha) + y * p)
        low, high = np.minimum(0, y * C), np.maximum(0, y * C)  # the box of y·α
        rise, fall = high - y * alpha, y * alpha - low
        moves = []
        for group in groups:
            tops = np.where(group & (rise > 1e-12), wanted, -np.inf)
            i = np.flatnonzero(tops >= tops.max() - 1e-12)[0]
            for j in np.flatnonzero(group & (fall > 1e-12) & (wanted < wanted[i])):
                slope = wanted[i] - wanted[j]
                kappa = max(K[i, i] + K[j, j] - 2 * K[i, j], 1e-15)
                moves.append((slope**2 / kappa, i, j, slope / kappa))
        if step < steps:
            _, i, j, t = max(moves, key=lambda move: move[0])
            t, pair = min(t, rise[i], fall[j]), [i, j]
            alpha[pair] += t * np.array([y[i], -y[j]])
    biases = []
    for group in groups:
        up, down = group & (rise > 1e-12), group & (fall > 1e-12)
        middle = (wanted[up].max() + wanted[down].min()) / 2
        biases.append(wanted[up & down].mean() if (up & down).any() else middle)
    return alpha * (alpha > 1e-12), biases, pair


def stepped(v, X, y, C, p, start, groups=None):
    """Stopped part of the way. y may have two variables for each row, as in SVR."""
    rows = np.arange(len(y)) % len(X)
    K = kernel(v, X, X)[np.ix_(rows, rows)]
    alpha, biases, pair = smo(K, y, C, p, start, v["step"], groups or [y != 0])
    b, rho = np.mean(biases), (biases[-1] - biases[0]) / 2  # ρ is 0 but for ν
    r = y * (K @ (y * alpha) + b) + p - rho
    gap = alpha @ r + C @ np.maximum(0, -r)
    scale = 1 / rho if groups else 1
    coef, ceiling = np.bincount(rows, y * alpha) * scale, C[: len(X)] * scale
    return expansion(v, X, coef, b * scale, ceiling, gap=gap, pair=rows[pair])


def regressor(v, x, t):
    n, C, epsilon = len(t), v["C"], v["epsilon"]
    if v["stepping"]:
        y, p = np.repeat([1, -1], n), np.r_[epsilon - t, epsilon + t]
        return stepped(v, x, y, np.full(2 * n, C), p, np.zeros(2 * n))
    fitted = svm.SVR(C=C, epsilon=epsilon, tol=1e-9, **kernel_options(v)).fit(x, t)
    return from_libsvm(v, x, fitted, np.full(n, C))


def one_class(v, X):
    n, ones = len(X), np.ones(len(X))
    if v["stepping"]:
        return stepped(v, X, ones, ones, 0, np.clip(v["nu"] * n - np.arange(n), 0, 1))
    fitted = svm.OneClassSVM(nu=v["nu"], tol=1e-9, **kernel_options(v)).fit(X)
    return from_libsvm(v, X, fitted, ones)


def two_classes(v, X, y, weights):
    n, options = len(y), kernel_options(v) | {"tol": 1e-9}
    if v["model"] == "LinearSVC":
        return linear(v, X, y, v["C"] * weights)
    if v["model"] == "NuSVC":
        return nu_classifier(v, X, y, weights)
    C = weights * (np.inf if v["hard"] else v["C"])
    if v["stepping"]:
        return stepped(v, X, y, C, -1, np.zeros(n))
    if v["solver"] == "gradient_ascent":
        return without_bias(v, X, y, C, squared=False)
    return from_libsvm(v, X, svm.SVC(**options).fit(X, y, C.clip(max=1e8)), C)


def nu_classifier(v, X, y, weights):
    half, sides = v["nu"] * weights.sum() / 2, [y > 0, y < 0]
    if v["stepping"]:
        rooms = [weights * side for side in sides]
        start = sum(np.clip(half - (room.cumsum() - room), 0, room) for room in rooms)
        return stepped(v, X, y, weights, 0, start, sides)
    fitted = svm.NuSVC(nu=v["nu"], tol=1e-9, **kernel_options(v)).fit(X, y, weights)
    scale = np.abs(fitted.dual_coef_).sum() / (2 * half)
    return from_libsvm(v, X, fitted, weights * scale)


def linear(v, X, y, C):
    squared = v["loss"] == "squared_hinge"
    peer = without_bias(v | {"kernel": "linear"}, X, y, C, squared)
    fitted = svm.LinearSVC(loss=v["loss"], tol=1e-9, max_iter=10**6).fit(X, y, C)
    np.testing.assert_allclose(peer.f(X), fitted.decision_function(X), atol=1e-4)
    return peer


def without_bias(v, X, y, C, squared):
    """The dual when b is one more weight: least squares in a box."""
    Q = np.outer(y, y) * (kernel(v, X, X) + 1) + np.diag(squared / (2 * C) + 1e-9)
    R, top = np.linalg.cholesky(Q).T, np.full(len(y), np.inf) if squared else C
    target = np.linalg.solve(R.T, np.ones(len(y)))
    alpha = lsq_linear(R, target, (0, top), "bvls", tol=1e-14, max_iter=5000).x
    return expansion(v, X, y * alpha * (alpha > 1e-9), y @ alpha, top)


class Committee:
    def __init__(self, v, X, y):
        self.classes, self.machines = np.unique(y), []
        weights = np.ones(len(y))
        if v["balanced"]:
            weights = len(y) / len(self.classes) / (y == y[:, None]).sum(axis=1)
        self.votes = v["strategy"] == "ovo" or len(self.classes) == 2
        pairs = combinations(self.classes, 2)
        for against, label in (
            pairs if self.votes else [(None, k) for k in self.classes]
        ):
            rows = np.isin(y, [against, label]) | (against is None)
            signs = np.where(y == label, 1, -1) * rows
            peer = two_classes(v, X[rows], signs[rows], weights[rows])
            for name in ("coef", "ceiling"):
                spread = np.zeros(len(y))
                spread[rows] = getattr(peer, name)
                setattr(peer, name, spread)
            peer.signs, peer.classes = signs, (against, label)
            self.machines.append(peer)

    def predict(self, Z):
        """The most votes wins, and then the greatest sum of f."""
        score = dict.fromkeys(self.classes, 0.0)
        for machine in self.machines:
            (against, label), f = machine.classes, machine.f(Z)
            score[label] = score[label] + f + 1e6 * (f > 0) * self.votes
            if self.votes:
                score[against] = score[against] - f + 1e6 * (f <= 0)
        return self.classes[np.argmax([*score.values()], axis=0)]
