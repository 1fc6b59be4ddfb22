"""Many small classifiers' problems as tables, with a row for each (chapters 4 and 11).

This is `DualProblem` and its certificate again, with an axis more, in the variables
βᵢ = yᵢαᵢ. It judges only the plain cases, and leaves any other to the original.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from svmlib._arrays import EPS, Array
from svmlib.certificate import LARGEST_RELATIVE_GAP, is_constant


class Verdicts(NamedTuple):
    b: Array
    rho: Array  # the margin's level: 1, unless there is a ν
    primal: Array
    dual: Array
    violation: Array
    rounding: Array
    converged: Array
    constant: Array


@dataclass
class Batch:
    """A short problem's row ends in points with y = 0 and C = 0, which do nothing."""

    y: Array
    C: Array
    largest: Array  # of each problem's kernel values
    nu: float | None

    def __post_init__(self) -> None:
        self.low = np.where(self.y < 0, -self.C, 0)
        self.high = np.where(self.y > 0, self.C, 0)
        self.sides = [self.y > 0, self.y < 0] if self.nu else [self.y != 0]
        self.group = (~self.sides[0] & (self.y != 0)).astype(np.int64)
        self.at_zero = self.y * (self.nu is None)  # the b that each wants while β = 0

    def start(self) -> Array:
        if self.nu is None:
            return np.zeros(self.y.shape)
        half = self.nu * self.C.sum(axis=1, keepdims=True) / 2
        up, down = (
            np.clip(half - (room.cumsum(axis=1) - room), 0, room)
            for room in (self.high, -self.low)
        )
        return up - down

    @np.errstate(divide="ignore", invalid="ignore")  # a NaN fails every test
    def certify(self, beta: Array, wanted: Array, tol: float) -> Verdicts:
        """`wanted` is −y·(Qα + p), computed afresh from β."""
        alpha, values = np.abs(beta), self.at_zero - wanted  # wᵀφ(xᵢ)
        total, half_square = alpha.sum(axis=1), _dot(beta, values) / 2
        biases = [self._bias(side, beta, wanted) for side in self.sides]
        b, rho = (biases[0] + biases[-1]) / 2, (biases[-1] - biases[0]) / 2
        r = self.y * (b[:, None] - wanted) - rho[:, None]
        slack = np.maximum(-r, 0)
        if np.isinf(self.C[0, 0]):
            primal = half_square / np.maximum(0, 1 - slack.max(axis=1)) ** 2
        else:
            primal = half_square + _dot(self.C, slack) - rho * total
        dual = (0 if self.nu else total) - half_square
        violation = np.maximum(slack * (alpha < self.C), r * (alpha > 0)).max(axis=1)

        rho = rho if self.nu else np.ones(len(b))
        rounding = EPS * (self.largest * total + (self.nu is None))
        size = np.maximum(np.abs(primal), np.abs(dual))
        converged = (
            (np.maximum(violation, rounding) <= tol * np.minimum(rho, 1))
            & (primal - dual <= LARGEST_RELATIVE_GAP * size)
            & (dual - primal <= 1e-7 * size)
            & np.isfinite(primal)
            & (np.abs(beta.sum(axis=1)) <= 1e-8 * total)
        )
        constant = np.zeros(len(b))
        if self.nu:  # and a thin margin needs its warning
            converged &= rho > 1e-5 * total * self.largest
        else:
            variation = np.abs(values * self.y).max(axis=1)
            for m in (variation < 1).nonzero()[0]:
                constant[m] = is_constant(variation[m], self.largest[m] * total[m], 2)
        dual = np.minimum(dual, primal)
        return Verdicts(
            b, rho, primal, dual, violation + 0.0, rounding, converged, constant
        )

    def _bias(self, side: Array, beta: Array, wanted: Array) -> Array:
        can_rise, can_fall = side & (beta < self.high), side & (beta > self.low)
        free = can_rise & can_fall
        b = _dot(wanted, free) / free.sum(axis=1)
        if (m := np.isnan(b)).any():
            lowest = np.where(can_rise[m], wanted[m], -np.inf).max(axis=1)
            highest = np.where(can_fall[m], wanted[m], np.inf).min(axis=1)
            b[m] = (
                np.where(lowest > -np.inf, lowest, highest)
                + np.where(highest < np.inf, highest, lowest)
            ) / 2
        return b


def _dot(A: Array, B: Array) -> Array:
    return np.einsum("ij,ij->i", A, B)
