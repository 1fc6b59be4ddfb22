"""Probabilities from scores, by Platt scaling (chapter 7).

    P(y = 1 | x) = 1 / (1 + exp(−(A·f(x) + B)))

A and B make the labels of held-out points as likely as they can be.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from svmlib import multiclass
from svmlib._arrays import Array

FOLDS = 5
LEAST = 1e-7  # no machine is quite sure


def logistic(z: Array) -> Array:
    return (1 + np.tanh(z / 2)) / 2  # 1 / (1 + e⁻ᶻ), in a form that cannot overflow


def folds(
    members: Sequence[Array], weights: Array, random: np.random.RandomState
) -> Iterator[tuple[Array, Array]]:
    """The rows to score, and the weights to train with, on which those have none.

    Each class keeps its whole weight, so that a fold's f is on the scale of the final
    one. A class with only one row cannot spare it.
    """
    dealt = np.concatenate([random.permutation(rows) for rows in members])
    for fold in range(min(FOLDS, len(dealt))):
        held, kept = np.sort(dealt[fold::FOLDS]), weights.copy()
        kept[held] = 0
        for rows in members:
            left = kept[rows] if kept[rows].any() else weights[rows]
            kept[rows] = left * (weights[rows].sum() / left.sum())
        yield held, kept


def fit_curves(
    f: Array, positive: Array, machine: Array, weights: Array
) -> tuple[Array, Array]:
    """Each machine's A and B, by Newton's method. `machine` says whose each f is."""

    def total(values: Array) -> Array:
        return np.bincount(machine.ravel(), values.ravel())

    # Platt softens the labels, so that A stays finite where the scores part them.
    n_positive, n_negative = total(positive), total(~positive)
    top, bottom = (n_positive + 1) / (n_positive + 2), 1 / (n_negative + 2)
    t = np.where(positive, top[machine], bottom[machine])
    weights = weights / total(weights + 0 * f)[machine]
    # With f standardised, the same steps suit scores of any size.
    mean = total(weights * f)
    spread = np.sqrt(total(weights * (f - mean[machine]) ** 2))
    spread[spread <= 1e-12 * np.abs(mean)] = np.inf  # a constant f says nothing
    f = (f - mean[machine]) / spread[machine]

    def loss(A: Array, B: Array) -> Array:
        z = A[machine] * f + B[machine]
        return total(weights * (np.logaddexp(0, z) - t * z))

    share = total(weights * t)
    A, B = np.zeros(len(mean)), np.log(share / (1 - share))
    lowest, length = loss(A, B), np.ones(len(mean))
    for _ in range(100):
        p = logistic(A[machine] * f + B[machine])
        error, bend = weights * (p - t), weights * p * (1 - p)
        slope_A, slope_B = total(error * f), total(error)
        if max(np.abs(slope_A).max(), np.abs(slope_B).max()) < 1e-7:
            break
        aa, ab, bb = total(bend * f * f) + 1e-12, total(bend * f), total(bend) + 1e-12
        step = length / (aa * bb - ab**2)
        new_A = A - step * (bb * slope_A - ab * slope_B)
        new_B = B - step * (aa * slope_B - ab * slope_A)
        new = loss(new_A, new_B)
        better = new <= lowest + 1e-14  # where it is not, try half as far next time
        A, B = np.where(better, new_A, A), np.where(better, new_B, B)
        lowest, length = np.minimum(lowest, new), np.where(better, 1, length / 2)
    return A / spread, B - A * mean / spread


def couple(first: Array, n_classes: int) -> Array:
    """Each class's probability p, from r, that of the first class of each pair.

    Ideally rᵢⱼ = pᵢ / (pᵢ + pⱼ). Wu, Lin and Weng (2004) take the p with Σp = 1 that
    makes Σ (rⱼᵢpᵢ − rᵢⱼpⱼ)² least. That is pᵀQp, so p is a multiple of (Q + 11ᵀ)⁻¹1.
    """
    r = np.clip(first, LEAST, 1 - LEAST)
    if n_classes == 2:
        return np.hstack([r, 1 - r])
    (i, j), k = multiclass.pairs(n_classes).T, np.arange(n_classes)
    table = np.zeros((len(r), n_classes, n_classes))
    table[:, i, j], table[:, j, i] = r, 1 - r
    Q = -table * table.transpose(0, 2, 1)
    Q[:, k, k] = (table**2).sum(axis=1)
    return normalise(np.linalg.solve(Q + 1, np.ones(n_classes)), least=1e-15)


def normalise(each: Array, least: float = LEAST) -> Array:
    """Scale each row to add up to 1."""
    each = np.maximum(each, least)
    return each / each.sum(axis=1, keepdims=True)
