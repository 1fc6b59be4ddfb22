"""The data sets of the speed benchmark, each with the model that is fitted to it."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.datasets import make_blobs
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.preprocessing import MinMaxScaler, OneHotEncoder, StandardScaler, normalize

from svmlib import datasets


class Workload(NamedTuple):
    X: Any
    y: np.ndarray
    X_test: Any
    y_test: np.ndarray
    options: dict[str, Any]
    model: str = "SVC"


def split(
    data: Any, n: int, scaler: Any = None, shuffle: bool = True, **options: Any
) -> Workload:
    """The first n rows train and the rest test. A scaler is fitted on the first."""
    X, y = data
    order = (
        np.random.RandomState(0).permutation(len(y)) if shuffle else np.arange(len(y))
    )
    train, test = order[:n], order[n:]
    scale = scaler.fit(X[train]).transform if scaler else lambda rows: rows
    model = "SVR" if "epsilon" in options else "SVC"
    return Workload(scale(X[train]), y[train], scale(X[test]), y[test], options, model)


def stored(name: str) -> tuple[np.ndarray, np.ndarray]:
    table = pd.read_csv(Path(__file__).parent / "data" / f"{name}.csv.xz")
    y = np.unique(table.pop("class").to_numpy(str), return_inverse=True)[1]
    return table.to_numpy(float), y


def text() -> tuple[Any, np.ndarray]:
    table = datasets.speeches()
    words = TfidfVectorizer(max_features=10_000).fit_transform(table.text)
    return words.sorted_indices(), (table.year > 1945).to_numpy(int)


def half_alphabet() -> tuple[np.ndarray, np.ndarray]:
    X, y = datasets.load("letter")
    return X, y // 13


def centre_pixel() -> tuple[np.ndarray, np.ndarray]:
    """One band of satimage's centre pixel, from its eight neighbours."""
    X = datasets.load("satimage").X
    return np.delete(X, range(16, 20), axis=1), X[:, 16] / X[:, 16].std()


def unit() -> MinMaxScaler:
    return MinMaxScaler((-1, 1))


load, standard = datasets.load, StandardScaler
WORKLOADS: dict[str, Callable[[], Workload]] = {
    "moons": lambda: split(datasets.moons(5200), 200),
    "breast cancer": lambda: split(load("breast_cancer"), 455, standard()),
    "vowel": lambda: split(load("vowel"), 800, standard(), C=10),
    "digits": lambda: split(load("digits"), 1400, C=10),
    "dna": lambda: split(stored("dna"), 2000, C=8, gamma=2**-6),
    "speeches": lambda: split(text(), 3000, C=10),
    "satimage": lambda: split(load("satimage"), 4435, unit(), False, C=16, gamma=1),
    "pixel regression": lambda: split(centre_pixel(), 5000, standard(), epsilon=0.1),
    "letter": lambda: split(load("letter"), 15_000, unit(), False, C=16, gamma=4),
    "letter, two classes": lambda: split(half_alphabet(), 15_000, standard(), C=10),
    "clouds": lambda: split(datasets.clouds(25_000), 20_000),
    "shuttle": lambda: split(stored("shuttle"), 50_000, standard(), C=10),
}


def blobs(classes: int) -> Workload:
    return split(make_blobs(4000, 10, centers=classes, random_state=0), 3000)


def hashed(columns: int, classes: int, n: int = 1500) -> tuple[Any, np.ndarray]:
    """20 entries a row. Five are among its class's 100 words; the rest are noise."""
    random, y = np.random.default_rng(0), np.arange(n) % classes
    words = random.integers(0, columns, (classes, 100))
    own = words[y[:, None], random.integers(0, 100, (n, 5))]
    drawn = np.hstack([own, random.integers(0, columns, (n, 15))]).ravel()
    rows = np.repeat(np.arange(n, dtype=np.int32), 20)
    return sparse.csr_matrix((random.random(20 * n), (rows, drawn)), (n, columns)), y


def with_prices() -> tuple[Any, np.ndarray]:
    X, y = hashed(49_999, 2)
    prices = np.random.default_rng(0).normal(2e5, 5, (len(y), 1)).round(2)
    return sparse.hstack([X, prices], format="csr"), y


SHAPES: dict[str, Callable[[], Workload]] = {
    "10 classes": lambda: blobs(10),
    "100 classes": lambda: blobs(100),
    "300 classes": lambda: blobs(300),
    "hashed words, 20 classes, linear": lambda: split(
        hashed(2**20, 20), 1000, kernel="linear"
    ),
    "words and a price": lambda: split(with_prices(), 1000, gamma=0.1),
}


def categories(n: int) -> tuple[Any, np.ndarray]:
    random = np.random.default_rng(0)
    X = OneHotEncoder().fit_transform(random.integers(0, 20, (n, 15)))
    return X, (X @ random.normal(size=X.shape[1]) + random.normal(size=n) > 0) * 1


SMALL_LINEAR: dict[str, Callable[[], Workload]] = {
    "breast cancer": lambda: split(load("breast_cancer"), 455, standard()),
    "breast cancer, hinge": lambda: split(
        load("breast_cancer"), 455, standard(), loss="hinge"
    ),
    "speeches": lambda: split(text(), 3000),
    "categories": lambda: split(categories(6000), 5000),
}


def documents(n: int, words: int = 50_000, length: int = 40) -> tuple[Any, np.ndarray]:
    """Generated bags of words with Zipf's frequencies, and noisy linear labels."""
    random = np.random.default_rng(0)
    share = 1 / np.arange(10, words + 10)
    drawn = random.choice(words, n * length, p=share / share.sum())
    rows = np.repeat(np.arange(n, dtype=np.int32), length)
    X = normalize(sparse.csr_matrix((np.ones(n * length), (rows, drawn)), (n, words)))
    return X, (X @ random.normal(size=words) + 0.3 * random.normal(size=n) > 0) * 1
