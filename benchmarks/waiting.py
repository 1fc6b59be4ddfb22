"""The waits that an average hides: a process's first fit, and degenerate problems.

python -m benchmarks.waiting [first] [degenerate]
"""

import os
import pickle
import subprocess
import sys
import warnings
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Any

import numpy as np
from sklearn.datasets import make_blobs, make_classification
from sklearn.preprocessing import scale

from benchmarks.speed import heading
from benchmarks.workloads import text
from svmlib import SVC, SVR, NuSVC, _speed, datasets
from svmlib.cli import fill_cache

ONE_FIT = """
import importlib, pickle, sys, time, warnings
warnings.simplefilter("ignore")
with open(sys.argv[2], "rb") as file:
    name, options, X, y = pickle.load(file)
model = getattr(importlib.import_module(sys.argv[1]), name)(**options)
start = time.perf_counter()
model.fit(X, y)
print(time.perf_counter() - start)
"""


def scaled(name: str) -> tuple:
    X, y = datasets.load(name)
    return scale(X), scale(y) if name == "diabetes" else y


def first() -> None:
    fill_cache()
    fits = {
        "moons": ("SVC", {}, *datasets.moons(200)),
        "iris": ("SVC", {}, *scaled("iris")),
        "breast cancer": ("SVC", {}, *scaled("breast_cancer")),
        "diabetes": ("SVR", {}, *scaled("diabetes")),
        "vowel": ("SVC", {"C": 10}, *scaled("vowel")),
        "digits": ("SVC", {}, *scaled("digits")),
        "5,000 rows": ("SVC", {}, *make_classification(5000, 20, random_state=0)),
        "10 classes": ("SVC", {}, *make_blobs(3000, 10, centers=10, random_state=0)),
        "100 classes": ("SVC", {}, *make_blobs(3000, 10, centers=100, random_state=0)),
        "iris, linear": ("LinearSVC", {}, *scaled("iris")),
        "breast cancer, linear": ("LinearSVC", {}, *scaled("breast_cancer")),
        "breast cancer, L1": ("LinearSVC", {"penalty": "l1"}, *scaled("breast_cancer")),
        "diabetes, linear": ("LinearSVR", {}, *scaled("diabetes")),
        "speeches": ("LinearSVC", {}, *text()),
        "speeches, hinge": ("LinearSVC", {"loss": "hinge"}, *text()),
    }
    heading(
        "Data | Model | scikit-learn (ms) | With a cache (ms) | Times as long | "
        "With none (ms) | Times as long"
    )
    for name, fit in fits.items():
        with TemporaryDirectory() as folder:
            (job := Path(folder) / "job").write_bytes(pickle.dumps(fit))
            runs: Any = (
                ("sklearn.svm", {}),
                ("svmlib", {}),
                ("svmlib", {"NUMBA_CACHE_DIR": folder}),
            )
            turns = [[_new_process(job, *run) for run in runs] for _ in range(5)]
        peer, *ours = (1000 * median(times) for times in zip(*turns))
        cells = " | ".join(f"{ms:,.1f} | {ms / peer:.1f}" for ms in ours)
        print(f"| {name} | `{fit[0]}` | {peer:,.1f} | {cells} |", flush=True)


def _new_process(job: Path, library: str, variables: dict[str, str]) -> float:
    command = [sys.executable, "-c", ONE_FIT, library, str(job)]
    return float(subprocess.check_output(command, env=os.environ | variables))


def degenerate() -> None:
    _speed.compile_now()
    X, y = make_classification(4000, 20, random_state=0)
    random = np.random.default_rng(0)
    t = scale(X @ random.normal(size=20) + random.normal(size=4000))
    classes, numbers = _fit(SVC(), X, y)[0], _fit(SVR(), X, t)[0]
    print(f"\nOrdinary fits: SVC {1000 * classes:.0f} ms, SVR {1000 * numbers:.0f} ms")
    heading("Model | Features | Time (ms) | Times the ordinary fit | Outcome")
    for model, features in [
        (NuSVC(nu=0.05), 3),
        (NuSVC(nu=0.05), 5),
        (NuSVC(nu=0.05, kernel="linear"), 20),
        (SVC(C=np.inf), 2),
        (SVC(C=np.inf), 3),
        (SVC(C=np.inf, kernel="linear"), 20),
        (SVC(C=np.inf, kernel="poly", degree=2, coef0=1), 20),
        (SVR(epsilon=1e-7, kernel="linear"), 20),
        (SVR(epsilon=1e-7), 2),
        (SVR(epsilon=1e-7), 5),
        (SVR(epsilon=1e-7), 20),
        (SVC(C=1e6, kernel="linear"), 20),
        (SVC(C=1e6), 2),
    ]:
        targets, ordinary = (
            (1e-6 * t, numbers) if isinstance(model, SVR) else (y, classes)
        )
        seconds, outcome = _fit(model, X[:, :features], targets)
        print(
            f"| `{model}` | {features} | {1000 * seconds:,.0f} | "
            f"{seconds / ordinary:.1f} | {outcome} |",
            flush=True,
        )


def _fit(model: Any, X: np.ndarray, y: np.ndarray) -> tuple[float, str]:
    times = []
    for _ in range(3):
        start = perf_counter()
        with warnings.catch_warnings(record=True, action="always") as told:
            try:
                model.fit(X, y)
                outcome = "a warning" if told else "the answer"
            except ValueError:
                outcome = "a refusal"
        times.append(perf_counter() - start)
    return median(times), outcome


if __name__ == "__main__":
    parts = {part.__name__: part for part in (first, degenerate)}
    if not set(sys.argv[1:]) <= set(parts):
        sys.exit(f"Name any of: {', '.join(parts)}.")
    for name in sys.argv[1:] or parts:
        parts[name]()
