"""Many classes from two-class machines (chapter 6).

One-against-rest trains a machine for each class, and the highest f(x) wins.
One-against-one trains a machine for each pair of classes, and they vote.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from math import isnan
from typing import Any, NamedTuple

import numpy as np

from svmlib._arrays import Array, Matrix
from svmlib.certificate import Certificate
from svmlib.machine import Machine

STRATEGIES = ("ovo", "ovr")


class Task(NamedTuple):
    """One machine's work: to give these rows these signs."""

    labels: Array  # what −1 and +1 stand for; False and True against the rest
    rows: Array
    signs: Array


class Tasks(Sequence[Task]):
    """Every machine's work, made when it is asked for: 300 classes have 44,850 pairs.

    A row with no weight takes part in none.
    """

    def __init__(
        self, y: Array, classes: Array, strategy: str, weights: Array | None = None
    ) -> None:
        counts = np.ones(len(y), dtype=bool) if weights is None else weights > 0
        self.classes, self.n_rows = classes, len(y)
        self.members = [((y == label) & counts).nonzero()[0] for label in classes]
        self.in_pairs = strategy == "ovo" or len(classes) == 2

    def __len__(self) -> int:
        k = len(self.classes)
        return k * (k - 1) // 2 if self.in_pairs else k

    def __getitem__(self, number: Any) -> Any:
        if self.in_pairs:
            i, j = pairs(len(self.classes))[number]
            labels, sides = self.classes[[i, j]], [self.members[i], self.members[j]]
        else:
            labels, sides, j = np.array([False, True]), self.members, number
        signs = np.zeros(self.n_rows)
        for side in sides:
            signs[side] = -1
        signs[self.members[j]] = 1
        (rows,) = signs.nonzero()
        return Task(labels, rows, signs[rows])

    def sizes(self) -> Array:
        """How many rows each task has."""
        each = np.array([len(rows) for rows in self.members])
        if self.in_pairs:
            return each[pairs(len(each))].sum(axis=1)
        return np.full(len(each), each.sum())


@lru_cache(4)
def pairs(n_classes: int) -> Array:
    """The classes of each one-against-one machine: (0, 1), (0, 2), … (1, 2), …"""
    return np.column_stack(np.triu_indices(n_classes, 1))


def count_votes(scores: Array, n_classes: int) -> tuple[Array, Array]:
    """Each class's votes and summed confidence, from one column of f(x) a pair."""
    votes, confidence = np.zeros((2, n_classes, len(scores)))
    rest = scores.T
    for i in range(n_classes - 1):
        # These machines set class i against each later one, which wins if f > 0.
        f, rest = rest[: n_classes - 1 - i], rest[n_classes - 1 - i :]
        won, each = (f > 0).astype(float), np.ones(len(f))
        votes[i] += len(f) - each @ won
        votes[i + 1 :] += won
        confidence[i] -= each @ f
        confidence[i + 1 :] += f
    return votes.T, confidence.T


def decision(scores: Array, n_classes: int, strategy: str) -> Array:
    """From a column of f(x) a machine, a column a class. Two classes need only f."""
    if n_classes == 2:
        return scores[:, 0]
    if strategy == "ovr":
        return scores
    votes, confidence = count_votes(scores, n_classes)
    tie_break = confidence / (3 * (np.abs(confidence) + 1))  # too small to undo a vote
    return votes + tie_break


def winners(decisions: Array, classes: Array) -> Array:
    """The label with the highest score; for two classes, by the sign of f(x)."""
    if decisions.ndim == 1:
        return classes[(decisions > 0).astype(int)]
    return classes[decisions.argmax(axis=1)]


@dataclass(frozen=True, eq=False)
class Committee:
    """The machines for some tasks. Call it on points for their `decision`."""

    classes: Array
    strategy: str
    tasks: Sequence[Task]
    machines: list[Machine]

    def __call__(self, Z: Matrix) -> Array:
        scores = np.column_stack([machine(Z) for machine in self.machines])
        return decision(scores, len(self.classes), self.strategy)

    @property
    def support(self) -> Array:
        """The rows that are support vectors of any machine."""
        used = [task.rows[m.support] for task, m in zip(self.tasks, self.machines)]
        return np.unique(np.concatenate(used))


def combine(certificates: Sequence[Certificate]) -> Certificate:
    """One certificate for several machines: sums, and the worst of the rest."""
    return combine_rows(np.array([as_row(each) for each in certificates]))


# Thousands of certificates are kept as a table, with a row each and NaN for None.


def as_row(proof: Certificate) -> Array:
    values = proof.primal, proof.dual, proof.kkt_violation, proof.iterations
    return np.array([*values, proof.converged, proof.convex, proof.constant], float)


def from_row(row: Sequence[float] | Array) -> Certificate:
    kinds = float, float, float, int, bool, bool, bool
    fields: Any = [None if isnan(x) else kind(x) for kind, x in zip(kinds, row)]
    return Certificate(*fields)


def combine_rows(table: Array) -> Certificate:
    if len(table) == 1:
        return from_row(table[0].tolist())
    primal, dual, _, iterations, *_ = table.sum(axis=0)
    verdicts = table[:, 4:]
    every = np.where((verdicts == 0).any(axis=0), 0, verdicts.min(axis=0))
    return from_row([primal, dual, table[:, 2].max(), iterations, *every])
