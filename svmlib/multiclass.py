"""Many classes from two-class machines (chapter 6).

One-against-rest trains a machine for each class, and the highest f(x) wins.
One-against-one trains a machine for each pair of classes, and they vote.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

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


def tasks(
    y: Array, classes: Array, strategy: str, weights: Array | None = None
) -> list[Task]:
    """A row with no weight takes part in none."""
    counts = np.ones(len(y), dtype=bool) if weights is None else weights > 0
    members = [(y == label) & counts for label in classes]

    def task(labels: Array, takes_part: Array, positive: Array) -> Task:
        (rows,) = takes_part.nonzero()
        return Task(labels, rows, np.where(positive[rows], 1.0, -1.0))

    if strategy == "ovr" and len(classes) > 2:
        return [task(np.array([False, True]), counts, member) for member in members]
    return [
        task(classes[[i, j]], members[i] | members[j], members[j])
        for i, j in combinations(range(len(classes)), 2)
    ]


def count_votes(scores: Array, n_classes: int) -> tuple[Array, Array]:
    """Each class's votes and summed confidence, from one column of f(x) a pair."""
    first, second = (np.eye(n_classes)[side] for side in np.triu_indices(n_classes, 1))
    swing = second - first  # a positive f moves the pair's vote to its second class
    return first.sum(axis=0) + (scores > 0) @ swing, scores @ swing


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
    tasks: list[Task]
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

    def known(name: str) -> list:
        values = [getattr(certificate, name) for certificate in certificates]
        return [] if None in values else values

    def every(name: str) -> bool | None:
        if any(getattr(certificate, name) is False for certificate in certificates):
            return False
        return True if known(name) else None

    return Certificate(
        primal=sum(known("primal")),
        dual=sum(known("dual")) if known("dual") else None,
        kkt_violation=max(known("kkt_violation"), default=None),
        iterations=sum(known("iterations")),
        converged=every("converged"),
        convex=every("convex"),
        constant=bool(every("constant")),
    )
