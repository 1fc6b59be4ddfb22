"""`fit_table` beside a hand-built pipeline, and how the readers scale.

python -m benchmarks.tables [quality] [large] [reading]
"""

import sys
import tempfile
import tracemalloc
import warnings
from functools import partial
from pathlib import Path
from time import perf_counter
from typing import Any

import numpy as np
import pandas as pd
from sklearn import svm
from sklearn.compose import TransformedTargetRegressor, make_column_transformer
from sklearn.datasets import dump_svmlight_file, load_svmlight_file
from sklearn.impute import SimpleImputer
from sklearn.model_selection import GridSearchCV, KFold, StratifiedKFold
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from svmlib import _speed, datasets, fit_table

SPLITS = 5
TABLES = ["penguins", "breast_cancer", "glass", "vehicle", "diabetes"]


def real_table(name: str) -> pd.DataFrame:
    if name == "penguins":
        notes = datasets.read_table(datasets.field_notes(), skip=[1, 2])
        notes = notes.drop(columns=["record no.", "region", "filed under"])
        return notes.rename(columns={"species": "target"})
    data = datasets.load(name)
    return pd.DataFrame(data.X, columns=data.features).assign(target=data.y)


def by_hand(train: pd.DataFrame, task: str) -> Any:
    """Impute, scale, one-hot code, and search 9 × 9 powers of 4 with 5 folds."""
    X, y = train.drop(columns="target"), train.target
    numbers = list(X.select_dtypes("number"))
    encode = make_column_transformer(
        (make_pipeline(SimpleImputer(strategy="median"), StandardScaler()), numbers),
        remainder=OneHotEncoder(handle_unknown="ignore"),
    )
    model, prefix, folds = svm.SVC(), "svm__", StratifiedKFold
    if task == "regression":
        model = TransformedTargetRegressor(svm.SVR(), transformer=StandardScaler())
        prefix, folds = "svm__regressor__", KFold
    grid = {
        f"{prefix}C": 2.0 ** np.r_[-5:12:2],
        f"{prefix}gamma": 2.0 ** np.r_[-13:4:2],
    }
    pipeline = Pipeline([("encode", encode), ("svm", model)])
    cv = folds(5, shuffle=True, random_state=0)
    return GridSearchCV(pipeline, grid, cv=cv, n_jobs=-1).fit(X, y)


def quality() -> None:
    print("| Table | `fit_table` | By hand | Difference |\n|---|---|---|---|")
    for name in TABLES:
        table, scores = real_table(name), []
        for seed in range(SPLITS):
            report = fit_table(table, "target", random_state=seed, progress=False)
            held = table.loc[report.held_out.index]
            peer = by_hand(table.drop(index=held.index), report.task)
            scores.append((report.score, peer.score(held.iloc[:, :-1], held.target)))
        ours, theirs = 100 * np.mean(scores, axis=0)
        print(
            f"| {name} | {ours:.1f} | {theirs:.1f} | {ours - theirs:+.1f} |", flush=True
        )


def mixed_table(n: int) -> pd.DataFrame:
    """Eight numbers with gaps, four categories, an identifier and a noisy amount."""
    random = np.random.default_rng(0)
    X, codes = random.normal(size=(n, 8)), random.integers(0, 6, (n, 4))
    amount = X[:, 0] * X[:, 1] + np.sin(2 * X[:, 2]) + codes[:, 0] % 2
    table = pd.DataFrame(np.where(random.random(X.shape) < 0.02, np.nan, X).round(4))
    table[list("abcd")] = np.char.add("kind ", codes.astype(str))
    return table.assign(id=np.arange(n), target=amount + 0.5 * random.normal(size=n))


def large() -> None:
    table = mixed_table(30_000)
    for frame in (table.assign(target=table.target > 0.5), table):
        start = perf_counter()
        report = fit_table(frame, "target", progress=False)
        print(
            f"30,000 rows, {report.task}: {perf_counter() - start:.0f} s, score "
            f"{report.score:.3f}",
            flush=True,
        )


def cost(read: Any, path: Path) -> np.ndarray:
    start = perf_counter()
    read(path)
    seconds = perf_counter() - start
    tracemalloc.start()
    read(path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return np.array([seconds, peak / 1e6])


def reading() -> None:
    print(
        "| Reader | 100,000 rows (s) | (MB) | Time over 10,000 rows' | Memory | Time "
        "over the peer's |\n" + "|---" * 6 + "|"
    )
    readers = {
        "csv": (datasets.read_table, pd.read_csv),
        "xlsx": (datasets.read_table, partial(pd.read_excel, engine="calamine")),
        "svm": (datasets.read_libsvm, load_svmlight_file),
    }
    with tempfile.TemporaryDirectory() as scratch:
        for n in (10_000, 100_000):
            table = mixed_table(n).add_prefix("x")
            table.to_csv(Path(scratch, f"{n}.csv"), index=False)
            table.to_excel(Path(scratch, f"{n}.xlsx"), index=False)
            dump_svmlight_file(
                *datasets.clouds(n, 10), f"{scratch}/{n}.svm", zero_based=False
            )
        for ending, (ours, peer) in readers.items():
            small, big = (Path(scratch, f"{n}.{ending}") for n in (10_000, 100_000))
            one, ten, theirs = cost(ours, small), cost(ours, big), cost(peer, big)
            ratios = " | ".join(f"{r:.1f}" for r in [*ten / one, ten[0] / theirs[0]])
            reader = f"`{ours.__name__}`, .{ending}"
            print(f"| {reader} | {ten[0]:.1f} | {ten[1]:.0f} | {ratios} |")


if __name__ == "__main__":
    warnings.simplefilter("ignore", UserWarning)  # of glass's small classes
    _speed.compile_now()
    for part in (quality, large, reading):
        if part.__name__ in sys.argv or not sys.argv[1:]:
            part()
