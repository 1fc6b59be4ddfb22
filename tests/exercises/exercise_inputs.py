"""Random inputs that each code exercise's question allows.

They have no exact ties and no value within rounding of a threshold, except where the
question speaks of them, since there a learner may take either side.
"""

from functools import cache

import numpy as np
from scipy.spatial.distance import cdist

from svmlib import SVC

CLEAR = 2e-3  # a multiplier or a slack is either 0 or more than this


def size(random):
    return 10 ** random.uniform(-1, 1)


def normal(random, *shape):
    return size(random) * random.normal(size=shape or None)


def sign(random):
    return int(random.choice([-1, 1]))


def labels(random, n):
    """Both classes, in any proportion and order."""
    return random.permutation(np.where(np.arange(n) < random.integers(1, n), 1, -1))


def cloud(random, d=None):
    return normal(random, random.integers(3, 14), d or random.integers(1, 6))


def line(random):
    X = cloud(random)
    return X, normal(random, X.shape[1]), normal(random)


def separated(random, d=None):
    """Points, their labels, and a line that separates them."""
    X = cloud(random, d)
    w = normal(random, X.shape[1])
    b = -np.quantile(X @ w, random.uniform(0.05, 0.95))
    return X, np.where(X @ w + b > 0, 1, -1), w, b


def gram(random):
    X = cloud(random)
    rbf = np.exp(-cdist(X, X, "sqeuclidean") / X.var())
    return [X @ X.T, (1 + X @ X.T / X.var()) ** 2, rbf][random.integers(3)]


def balanced(random, y):
    """Multipliers that meet Σαy = 0, some of them 0."""
    alpha = random.uniform(0.1, 1, len(y)) * (random.random(len(y)) < 0.8)
    alpha[[y.argmin(), y.argmax()]] += 0.1
    alpha[y > 0] *= alpha[y < 0].sum() / alpha[y > 0].sum()
    return size(random) * alpha


def optimum(X, y, C=np.inf):
    return SVC(kernel="linear", C=C, solver="quadprog").fit(X, y).alpha_


def is_clear(values):
    return ((values == 0) | (values > CLEAR)).all()


def hard_optimum(random):
    X, y, *_ = separated(random)
    alpha = optimum(X, y)
    return (alpha, X, y) if is_clear(alpha) and alpha.max() < 1e3 else None


def stopped_early(random):
    if not (found := hard_optimum(random)):
        return None
    best, X, y = found
    alpha = balanced(random, y)
    alpha *= random.uniform(0.05, 1.95) * alpha.sum() / np.sum((alpha * y @ X) ** 2)
    share = random.choice([0, 0.5, 0.9])
    return share * best * random.uniform(0.5, 1.5) + (1 - share) * alpha / 2, X, y


def soft_optimum(random):
    X, C = cloud(random), size(random)
    y = labels(random, len(X))
    alpha = optimum(X, y, C)
    has_free = ((alpha > 0) & (alpha < C)).any()
    return (alpha, X, y, C) if has_free and is_clear(np.r_[alpha, C - alpha]) else None


def any_line(random):
    X, w, b = line(random)
    return w, b, X, labels(random, len(X)), size(random)


def scored(random):
    f = cloud(random, 1)[:, 0]
    return labels(random, len(f)), f


def ranked(random):
    y, f = scored(random)
    return (y + 1) // 2, f.round(random.integers(3))


def point_and_line(random):
    X, w, b = line(random)
    return X[0], w, b


def symmetric(random):
    """A Gram matrix of modest size, or one whose eigenvalue is clearly negative."""
    K = gram(random)
    K *= size(random) / K.max()
    if random.random() < 0.5:
        values, vectors = np.linalg.eigh(K)
        values[: random.integers(1, len(K) + 1)] = -(10 ** random.uniform(-3, 1))
        K = vectors * values @ vectors.T
    if random.random() < 0.2:  # a point at the origin, which zeroes the leading minors
        K = np.pad(K, (1, 0))
    return ((K + K.T) / 2,)


def gram_and_labels(random):
    K = gram(random)
    y = labels(random, len(K))
    return K, y, balanced(random, y)


def gram_and_weights(random):
    K, _, alpha = gram_and_labels(random)
    return K, alpha


def multipliers(random):
    found = soft_optimum(random)
    return found and found[:1]


def confusion(random):
    k = random.integers(2, 7)
    table = random.integers(0, 30, (k, k)) * (random.random((k, k)) < 0.7)
    return (table,) if table.any(axis=1).all() else None


def duels(random):
    k = random.integers(2, 9)
    return (np.triu(normal(random, k, k), 1),)


def split(random):
    train = cloud(random) + normal(random)
    return normal(random, random.integers(1, 9), train.shape[1]), train


def gradient_step(random):
    H, C = gram(random), size(random)
    y = labels(random, len(H))
    alpha = np.clip(random.uniform(-0.3, 1.3, len(H)), 0, 1) * C
    return alpha, np.outer(y, y) * H, size(random) / H.max(), C


def pair(random):
    C = size(random)
    a, b = np.clip(random.uniform(-0.1, 1.1, 2), 0, 1) * C
    return a, sign(random), b, sign(random), C


def visit(random):
    (x, w, _), y = point_and_line(random), sign(random)
    if random.random() < 0.3:  # near the margin, where the order of the steps tells
        w = w / (y * w @ x) * (1 + sign(random) * random.uniform(CLEAR, 0.1))
    return w, x, y


def one_class_scores(random):
    f = cloud(random, 1)[:, 0]
    f += CLEAR * np.sign(f)
    noise = 10 ** random.uniform(-16, -12.3, len(f)) * np.sign(f)
    return (np.where(random.random(len(f)) < 0.4, noise, f),)


def with_gaps(random):
    train, test = (cloud(random, 1)[:, 0].round(1) for _ in range(2))
    for column in (train, test):
        column[random.random(len(column)) < 0.3] = np.nan
    return None if np.isnan(train).all() else (train, test)


def categories(random):
    names = np.array(list("abcdefg")) if random.random() < 0.5 else np.arange(-2, 9)
    known = random.permutation(names)[: random.integers(1, 6)]
    return random.choice(names, random.integers(1, 9)), known


DRAW = {
    "0.1": line,
    "0.4": scored,
    "1.1": point_and_line,
    "1.3": lambda r: separated(r, 2),
    "1.4": lambda r: (normal(r), normal(r, 2), normal(r)),
    "2.2": hard_optimum,
    "2.3": stopped_early,
    "3.2": lambda r: (gram(r),),
    "3.3": lambda r: (r.normal(), int(r.integers(8)), size(r)),
    "3.4": symmetric,
    "4.1": any_line,
    "4.2": soft_optimum,
    "5.2": gram_and_labels,
    "5.3": multipliers,
    "6.2": lambda r: (cloud(r, r.integers(2, 7)),),
    "6.3": confusion,
    "6.4": duels,
    "7.2": split,
    "7.3": ranked,
    "8.1": gradient_step,
    "8.3": pair,
    "9.2": lambda r: (*visit(r), size(r) / 5, size(r) / 20),
    "9.3": lambda r: (max(0.0, normal(r)), *visit(r), size(r)),
    "10.1": lambda r: (*cloud(r, 2).T, size(r)),
    "10.3": lambda r: (normal(r), normal(r), normal(r), size(r)),
    "11.2": one_class_scores,
    "11.3": gram_and_weights,
    "12.2": with_gaps,
    "12.3": categories,
}


@cache
def valid_inputs(number, count=200):
    random, found = np.random.default_rng(0), []
    while len(found) < count:
        if case := DRAW[number](random):
            found.append(case)
    return found
