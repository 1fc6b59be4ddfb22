"""Choosing C and γ by cross-validation (chapter 7).

The fits of a grid have much in common. One Gram matrix serves every C, and each C
starts from the α of the one before.
"""

import warnings
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from joblib import Parallel, delayed
from numpy.typing import ArrayLike
from sklearn.base import clone
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import check_cv
from sklearn.pipeline import make_pipeline
from sklearn.utils import _safe_indexing
from tqdm.auto import tqdm

from svmlib import _speed, multiclass
from svmlib._arrays import Array, Matrix, take
from svmlib._checks import check_choice, check_number
from svmlib.engine import Engine
from svmlib.kernels import Kernel
from svmlib.machine import Machine
from svmlib.models import SVC
from svmlib.models.validation import check_labels, check_points, weigh_classes
from svmlib.plots import Figure, charts
from svmlib.problem import DualProblem, Solution

__all__ = ["GridSearch", "grid_search"]


@dataclass(repr=False)
class GridSearch:
    """What `grid_search` found. In a notebook it shows itself as a heat map.

    Attributes
    ----------
    C, gamma
        The values tried.
    scores
        Mean held-out accuracy, with a row for each C and a column for each γ.
    best_params_, best_score_
        The first cell with the highest score, and that score.
    best_estimator_
        Its model, refitted on all the rows.
    """

    C: Array
    gamma: Array
    scores: Array
    best_params_: dict[str, float]
    best_score_: float
    best_estimator_: Any

    def heat_map(self) -> Figure:
        """The scores as a figure."""
        return charts.heat_map(self.scores, self.C, self.gamma)

    def __repr__(self) -> str:
        return (
            f"<GridSearch: best {self.best_params_}, accuracy {self.best_score_:.4f}>"
        )

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict, dict]:
        return self.heat_map()._repr_mimebundle_()


class _Fold(NamedTuple):
    X: Matrix
    y: Array
    X_held: Matrix
    y_held: Array


def grid_search(
    X: Matrix,
    y: ArrayLike,
    C: Sequence[float] | Array = (0.01, 0.1, 1, 10, 100, 1000),
    gamma: Sequence[float] | Array = (0.0001, 0.001, 0.01, 0.1, 1, 10),
    cv: Any = 5,
    n_jobs: int | None = None,
    *,
    kernel: str = "rbf",
    preprocess: Any = None,
    progress: bool = True,
) -> GridSearch:
    """Cross-validate an `SVC` for every C and γ.

    Parameters
    ----------
    X, y
        The training rows and their labels.
    C, gamma
        The values to try.
    cv
        The number of stratified folds, a scikit-learn splitter, or a list of splits.
    n_jobs
        How many of joblib's workers to use.
    kernel
        "rbf", "linear", "poly" or "sigmoid".
    preprocess
        A transformer, such as `StandardScaler()`. It is fitted inside each fold, so
        nothing leaks, and `best_estimator_` is then a pipeline.
    progress
        Whether to show a progress bar, in a notebook or a terminal.

    Examples
    --------
    >>> from svmlib import datasets
    >>> grid_search(*datasets.circles(), C=[1], gamma=[0.001, 1], progress=False)
    <GridSearch: best {'C': 1.0, 'gamma': 1.0}, accuracy 1.0000>
    """
    check_choice("kernel", kernel, ["rbf", "linear", "poly", "sigmoid"])
    prices, gammas = _check_grid("C", C), _check_grid("gamma", gamma)
    points = check_points(SVC(), X, fitting=True) if preprocess is None else X
    labels = check_labels(y, np.shape(points)[0])
    weigh_classes(labels, np.ones(len(labels)), None)
    splits = list(check_cv(cv, labels, classifier=True).split(points, labels))

    def jobs() -> Iterator:
        for train, held in splits:
            fold = _make_fold(points, labels, train, held, preprocess)
            yield from (
                delayed(_score)(fold, prices, Kernel(kernel, g)) for g in gammas
            )

    n_fits = len(splits) * len(gammas) * len(prices)
    # Threads start at once, where processes take seconds.
    prefer = "threads" if _speed.suits_threads(len(labels), n_fits) else None
    results = Parallel(n_jobs, return_as="generator", prefer=prefer)(jobs())
    total, hidden = len(splits) * len(gammas), None if progress else True
    bar = tqdm(results, "grid search", total, leave=False, disable=hidden)
    with _speed.all_cores(len(labels) ** 2):
        accuracies, converged = zip(*bar)
    if not all(converged):
        warnings.warn(
            "Some fits in the grid did not converge, so their scores are unreliable. "
            "Scale X (with preprocess=StandardScaler(), say), or try a lower C.",
            ConvergenceWarning,
            stacklevel=2,
        )
    scores = np.reshape(accuracies, (len(splits), len(gammas), -1)).mean(axis=0).T
    i, j = np.unravel_index(scores.round(12).argmax(), scores.shape)
    best = {"C": float(prices[i]), "gamma": float(gammas[j])}
    model = SVC(kernel=kernel).set_params(**best)
    model = model if preprocess is None else make_pipeline(clone(preprocess), model)
    return GridSearch(
        prices, gammas, scores, best, float(scores[i, j]), model.fit(X, labels)
    )


def _check_grid(name: str, values: Any) -> Array:
    if np.ndim(values) != 1 or len(values) == 0:
        raise ValueError(
            f"{name} must be a list of values to try, such as [0.1, 1, 10]."
        )
    for value in values:
        check_number(f"Each {name}", value, above=0)
    return np.array(values, dtype=float)


def _make_fold(X: Any, y: Array, train: Array, held: Array, preprocess: Any) -> _Fold:
    parts = [_safe_indexing(X, rows) for rows in (train, held)]
    if preprocess is not None:
        fitted = clone(preprocess)
        parts = [fitted.fit_transform(parts[0], y[train]), fitted.transform(parts[1])]
    if len(np.unique(y[train])) < 2:
        raise ValueError(
            "cv leaves a training fold with one class. Stratify or shuffle it."
        )
    X_train, X_held = (check_points(SVC(), part, fitting=True) for part in parts)
    return _Fold(X_train, y[train], X_held, y[held])


def _score(fold: _Fold, prices: Array, kernel: Kernel) -> tuple[list, bool]:
    """The accuracy at each C, and whether every fit converged."""
    engine, classes = Engine(kernel, reused=True), np.unique(fold.y)
    scores, converged = [], True
    for _, rows, signs in multiclass.Tasks(fold.y, classes, "ovo"):
        machine = engine.fit(_every_price, engine.part(fold.X, rows), signs, prices)
        scores.append(machine(fold.X_held).T)
        converged = converged and bool(machine.certificate.converged)
    accuracies = []
    for at_one_price in np.stack(scores, axis=-1):
        decisions = multiclass.decision(at_one_price, len(classes), "ovo")
        predicted = multiclass.winners(decisions, classes)
        accuracies.append(np.mean(predicted == fold.y_held))
    return accuracies, converged


def _every_price(
    X: Matrix,
    y: Array,
    prices: Array,
    kernel: Kernel,
    solve: Callable[..., Solution],
) -> Machine:
    """`machine.classifier` at every C, as one machine with a column for each."""
    K, found = kernel(X, X), {}
    alpha, last = np.zeros(len(y)), 1.0
    for C in np.unique(prices):
        # If most were at the ceiling they still are; if not, α is nearly done.
        at_ceiling = np.count_nonzero(alpha == last) > np.count_nonzero(alpha) / 2
        start = alpha / last * C if at_ceiling else alpha
        found[C] = solve(DualProblem(K, y, C, known_psd=kernel.known_psd), start=start)
        alpha, last = found[C].alpha, C
    alpha = np.column_stack([found[C].alpha for C in prices])
    b: Any = np.array([found[C].b for C in prices])
    proof = multiclass.combine([solution.certificate for solution in found.values()])
    support = np.flatnonzero(alpha.any(axis=1))
    coef = alpha[support] * y[support, None]
    return Machine(kernel, support, take(X, support), coef, b, alpha, proof)
