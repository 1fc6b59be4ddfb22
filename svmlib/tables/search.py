"""Choosing C and γ for a table, on its training rows alone."""

import warnings
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.ndimage import uniform_filter
from sklearn.base import clone
from sklearn.compose import TransformedTargetRegressor
from sklearn.model_selection import KFold, StratifiedKFold
from sklearn.preprocessing import StandardScaler
from tqdm.auto import tqdm

from svmlib._arrays import Array
from svmlib.models import SVC, SVR
from svmlib.selection import grid_search
from svmlib.tables.design import Design, Split

PRICES = np.array([0.1, 0.3, 1, 3, 10, 30, 100, 1000])
WIDTHS = np.array([0.01, 0.03, 0.1, 0.3, 1, 3, 10])  # γ, times the rows' total variance


class Search(NamedTuple):
    C: Array
    gamma: Array
    scores: Array
    best: tuple[int, int]
    folds: int


def machine(design: Design, **parameters: Any) -> Any:
    if design.task == "classification":
        return SVC(class_weight="balanced" if design.balanced else None, **parameters)
    # With the target scaled too, one ε and one range of C suit every table.
    return TransformedTargetRegressor(
        SVR(**parameters), transformer=StandardScaler(), check_inverse=False
    )


def search(
    table: pd.DataFrame, design: Design, encoder: Any, is_sample: bool, progress: bool
) -> Search:
    variance = clone(encoder).fit_transform(table).var(axis=0).sum() or 1.0
    gammas = np.array([float(f"{width / variance:.2g}") for width in WIDTHS])
    prices = PRICES if design.task == "classification" else PRICES[:-1]
    with warnings.catch_warnings(action="ignore"):  # the report speaks of the final fit
        cv = _folds(design, 3 if is_sample else 5)
        if design.task == "classification" and not design.balanced:
            options: dict = {"preprocess": encoder, "progress": progress}
            scores = grid_search(table, design.y, prices, gammas, cv, **options).scores
        else:
            scores = _pooled(table, design, encoder, prices, gammas, cv, progress)
    best = _choose(scores, len(table), is_sample)
    return Search(prices, gammas, scores, best, len(cv))


def _folds(design: Design, count: int) -> list[Split]:
    y = design.y
    if not design.is_random:
        return design.usable_folds(count)
    if design.task == "regression":
        return list(KFold(count, shuffle=True, random_state=0).split(y))
    count = min(count, np.unique(y, return_counts=True)[1].max())
    return list(StratifiedKFold(count, shuffle=True, random_state=0).split(y, y))


def _pooled(
    table: pd.DataFrame,
    design: Design,
    encoder: Any,
    prices: Array,
    gammas: Array,
    cv: list[Split],
    progress: bool,
) -> Array:
    """The score of the held-out predictions of all the folds together."""
    y, shape = design.y, (len(prices), len(gammas))
    predictions = np.empty((*shape, len(y)), y.dtype)
    total, hidden = len(cv) * len(prices) * len(gammas), None if progress else True
    with tqdm(desc="grid search", total=total, leave=False, disable=hidden) as bar:
        for train, held in cv:
            fitted = clone(encoder).fit(table.iloc[train])
            X, X_held = (fitted.transform(table.iloc[rows]) for rows in (train, held))
            for i, j in np.ndindex(shape):
                model = machine(design, C=prices[i], gamma=gammas[j])
                predictions[i, j, held] = model.fit(X, y[train]).predict(X_held)
                bar.update()
    tested = np.sort(np.concatenate([held for _, held in cv]))
    credits = design.take(tested).credits
    return np.apply_along_axis(credits, 2, predictions[..., tested]).mean(axis=2)


def _choose(scores: Array, n: int, is_sample: bool) -> tuple[int, int]:
    """The best cell; among equals, the one with the best neighbours."""
    good = scores >= scores.max() - 1e-12
    if is_sample:
        # More rows need less C, and a large C makes the final fit slow. So take the
        # smallest C that the sample cannot tell from the best.
        top = np.clip(scores.max(), 0, 1)
        good = scores >= scores.max() - np.sqrt(top * (1 - top) / n) / 2
        good[good.any(axis=1).argmax() + 1 :] = False
    rank = np.where(good, scores + 1e-6 * uniform_filter(scores, 3), -np.inf)
    i, j = np.unravel_index(rank.argmax(), scores.shape)
    return int(i), int(j)
