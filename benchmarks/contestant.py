"""One library's side of `speed.py`, in a process of its own."""

import multiprocessing
import pickle
import threading
import warnings
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module
from itertools import combinations
from statistics import median
from time import perf_counter
from typing import Any

import numpy as np
import psutil
from sklearn.metrics.pairwise import pairwise_kernels
from sklearn.model_selection import GridSearchCV

from benchmarks.workloads import Workload
from svmlib import _speed, datasets
from svmlib.selection import grid_search
from svmlib.solvers import coordinate_descent, lasso

MODULES = {
    "svmlib": "svmlib",
    "scikit-learn": "sklearn.svm",
    "intelex": "sklearnex.svm",
}
state: dict[str, Any] = {}


class Contestant(ProcessPoolExecutor):
    def __init__(self, library: str, work: Workload) -> None:
        context = multiprocessing.get_context("spawn")
        super().__init__(1, context, _prepare, (library, work))
        self.ask(int)  # wait, so that its start-up disturbs nobody's turn

    def ask(self, function: Any, *arguments: Any) -> Any:
        return self.submit(function, *arguments).result()


def _prepare(library: str, work: Workload) -> None:
    warnings.simplefilter("ignore")
    kind = getattr(import_module(MODULES[library]), work.model)
    state.update(library=library, work=work, kind=kind)
    if library == "svmlib":
        _speed.compile_now()
        for solver in (coordinate_descent, lasso):
            _speed.compiled_loop(solver._epoch, seconds=np.inf)
    kind().fit(*datasets.clouds(1500))  # loads every library that a fit needs
    if work.model.startswith("Linear"):
        kind(**work.options).fit(work.X[:50_000], work.y[:50_000])


def first_fit() -> tuple[float, float]:
    """Its seconds, and the most megabytes added by it and a prediction."""
    process, done, work = psutil.Process(), threading.Event(), state["work"]
    sizes = [process.memory_info().rss]

    def watch() -> None:
        while not done.wait(0.002):
            sizes.append(process.memory_info().rss)

    threading.Thread(target=watch).start()
    start = perf_counter()
    state["model"] = state["kind"](**work.options).fit(work.X, work.y)
    seconds = perf_counter() - start
    state["model"].predict(work.X_test)
    done.set()
    return seconds, (max(*sizes, process.memory_info().rss) - sizes[0]) / 2**20


def turn(job: str) -> float:
    """The median seconds of as many calls as fit in a third of a second."""
    work, times = state["work"], [0.0]
    while sum(times) < 0.3:
        start = perf_counter()
        if job == "fit":
            state["kind"](**work.options).fit(work.X, work.y)
        else:
            state["model"].predict(work.X_test)
        times.append(perf_counter() - start)
    return median(times[1:])


def pickled_kilobytes() -> float:
    return len(pickle.dumps(state["model"])) / 2**10


def search(grid: dict, n_jobs: int) -> tuple[float, np.ndarray]:
    work, start = state["work"], perf_counter()
    if state["library"] == "svmlib":
        scores = grid_search(
            work.X, work.y, **grid, n_jobs=n_jobs, progress=False
        ).scores
    else:
        peer = GridSearchCV(state["kind"](), grid, n_jobs=n_jobs).fit(work.X, work.y)
        scores = peer.cv_results_["mean_test_score"]
    return perf_counter() - start, scores.ravel()


def quality() -> tuple[float, float]:
    """The test score, and the objective that was minimised, by one formula for all."""
    model, work = state["model"], state["work"]
    score = model.score(work.X_test, work.y_test)
    if work.model.startswith("Linear"):
        return score, _linear_objective(model, work)
    total, kernel = 0.0, {"metric": model.kernel, "gamma": _gamma(model, work)}
    for rows, coef in _machines(model, work):
        rows, coef = rows[coef != 0], coef[coef != 0]
        X = work.X[rows]
        for start in range(0, len(rows), 1000):
            K = pairwise_kernels(
                X[start : start + 1000], X, filter_params=True, **kernel
            )
            total += coef[start : start + 1000] @ K @ coef / 2
        if work.model == "SVR":
            total += model.epsilon * np.abs(coef).sum() - work.y[rows] @ coef
        else:
            total -= np.abs(coef).sum()
    return score, total


def _linear_objective(model: Any, work: Workload) -> float:
    if work.model == "LinearSVR":
        slack = np.abs(work.y - model.predict(work.X)) - model.epsilon
    else:
        slack = 1 - np.where(work.y > 0, 1, -1) * model.decision_function(work.X)
    loss = np.maximum(0, slack) ** (2 if "squared" in model.loss else 1)
    w = np.append(model.coef_, model.intercept_)
    is_l1 = getattr(model, "penalty", "l2") == "l1"
    return (np.abs(w).sum() if is_l1 else w @ w / 2) + model.C * loss.sum()


def _gamma(model: Any, work: Workload) -> float:
    if model.gamma != "scale":
        return model.gamma
    X = work.X
    square = (X * X if isinstance(X, np.ndarray) else X.multiply(X)).mean()
    return 1 / (X.shape[1] * (square - X.mean() ** 2))


def _machines(model: Any, work: Workload) -> list[tuple[np.ndarray, np.ndarray]]:
    """Each two-class machine's support rows and coefficients."""
    coef, support = model.dual_coef_, np.asarray(model.support_, dtype=int)
    coef = coef.toarray() if hasattr(coef, "toarray") else coef
    if len(coef) == 1:
        return [(support, coef[0])]
    members = [np.flatnonzero(work.y[support] == label) for label in model.classes_]
    return [  # LIBSVM's packed layout
        (np.r_[support[a], support[b]], np.r_[coef[j - 1, a], coef[i, b]])
        for (i, a), (j, b) in combinations(enumerate(members), 2)
    ]
