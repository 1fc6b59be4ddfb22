"""Made-up points, generated from a seed. Two classes are labelled −1 and +1."""

import numpy as np

from svmlib.datasets.dataset import Dataset

SIGNS = {-1: "y = −1", 1: "y = +1"}


def moons(n: int = 100, noise: float = 0.25, seed: int = 0) -> Dataset:
    """Two interlocking crescents.

    Examples
    --------
    >>> moons(10)
    Dataset(X of shape (10, 2), y of shape (10,))
    """
    from sklearn.datasets import make_moons

    X, y = make_moons(n, noise=noise, random_state=seed)
    return Dataset(X, 2 * y - 1, classes=SIGNS)


def circles(n: int = 60, noise: float = 0.08, seed: int = 0) -> Dataset:
    """A small ring (+1) inside a large one (−1).

    Examples
    --------
    >>> int(circles(10).y.sum())
    0
    """
    from sklearn.datasets import make_circles

    X, y = make_circles(n, noise=noise, factor=0.45, random_state=seed)
    return Dataset(X, 2 * y - 1, classes=SIGNS)


def xor(n: int = 80, noise: float = 0.35, seed: int = 0) -> Dataset:
    """Four clouds at the corners of a square; opposite corners share a label.

    Examples
    --------
    >>> xor(4, noise=0).y.tolist()
    [1, -1, 1, -1]
    """
    corners = np.array([[1, 1], [1, -1], [-1, -1], [-1, 1]])[np.arange(n) % 4]
    X = corners + noise * np.random.RandomState(seed).normal(size=(n, 2))
    return Dataset(X, corners.prod(axis=1), classes=SIGNS)


def blobs(n: int = 40, noise: float = 0.5, seed: int = 0, classes: int = 2) -> Dataset:
    """Round clouds spaced on a circle. More than two classes are numbered from 0.

    Examples
    --------
    >>> blobs(6, classes=3).y.tolist()
    [0, 1, 2, 0, 1, 2]
    """
    y = np.arange(n) % classes
    angle = np.pi * (1 + 2 * y / classes)
    centres = 1.5 * np.column_stack([np.cos(angle), np.sin(angle)])
    X = centres + noise * np.random.RandomState(seed).normal(size=(n, 2))
    if classes == 2:
        return Dataset(X, 2 * y - 1, classes=SIGNS)
    return Dataset(X, y, classes={k: f"class {k}" for k in range(classes)})


def spiral(n: int = 160, noise: float = 0.07, seed: int = 0) -> Dataset:
    """Two arms that wind round each other one and a half times.

    Examples
    --------
    >>> spiral(4).y.tolist()
    [-1, 1, -1, 1]
    """
    y, along = np.resize([-1, 1], n), np.sqrt(np.linspace(0.02, 1, n))
    arm = np.column_stack([np.cos(3 * np.pi * along), np.sin(3 * np.pi * along)])
    X = (2 * y * along)[:, None] * arm
    X += noise * np.random.RandomState(seed).normal(size=(n, 2))
    return Dataset(X, y, classes=SIGNS)


def clouds(n: int = 100_000, features: int = 20, seed: int = 0) -> Dataset:
    """Two overlapping Gaussian clouds, as large as you like.

    Their centres are 2.5 standard deviations apart, so no classifier can expect more
    than 89.4 % right, and a hyperplane achieves that.

    Examples
    --------
    >>> clouds()
    Dataset(X of shape (100000, 20), y of shape (100000,))
    """
    y = np.resize([-1, 1], n)
    X = np.random.RandomState(seed).normal(size=(n, features))
    X += 1.25 / np.sqrt(features) * y[:, None]
    return Dataset(X, y, [f"feature {k}" for k in range(features)], SIGNS)


def sine(n: int = 60, noise: float = 0.2, seed: int = 0) -> Dataset:
    """Noisy values of sin x at random places from 0 to 2π, for regression.

    Examples
    --------
    >>> sine()
    Dataset(X of shape (60, 1), y of shape (60,))
    """
    random = np.random.RandomState(seed)
    x = random.uniform(0, 2 * np.pi, n)
    return Dataset(x[:, None], np.sin(x) + noise * random.normal(size=n), ["x"])
