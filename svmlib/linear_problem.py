"""The linear classifier's problem, stated in w, with no N × N matrix (chapter 9).

    minimise ½‖w‖² + Σ Cᵢ · loss(1 − yᵢ wᵀxᵢ)

The loss is max(0, ·) or its square. The bias is one more weight, on a constant
feature, so the dual has no equality:

    maximise Σαᵢ − ½‖Σ αᵢyᵢxᵢ‖² − ½ Σ Dᵢαᵢ²   subject to   0 ≤ αᵢ ≤ Uᵢ

For the hinge Dᵢ = 0 and Uᵢ = Cᵢ. For its square Dᵢ = 1/(2Cᵢ) and Uᵢ = ∞.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from svmlib._arrays import EPS, Array, Matrix, squared_norms
from svmlib.certificate import Certificate, judge


class LinearSolution(NamedTuple):
    w: Array
    alpha: Array  # NaN for SGD, which has none
    certificate: Certificate
    settled: bool = True  # False if SGD was still moving when its epochs ran out


@dataclass
class LinearProblem:
    X: Matrix
    y: Array
    C: Array
    squared: bool

    @cached_property
    def D(self) -> Array:
        return self.squared / (2 * self.C)

    @cached_property
    def U(self) -> Array:
        return np.full(len(self.C), np.inf) if self.squared else self.C

    @cached_property
    def norms(self) -> Array:
        """‖xᵢ‖²."""
        return squared_norms(self.X)

    def weights(self, alpha: Array) -> Array:
        return self.X.T @ (alpha * self.y)

    def shortfall(self, w: Array) -> Array:
        return 1 - self.y * (self.X @ w)

    def primal(self, w: Array) -> float:
        slack = np.maximum(0, self.shortfall(w))
        return float(w @ w / 2 + self.C @ (slack**2 if self.squared else slack))

    def certify(self, alpha: Array, tol: float, iterations: int) -> Certificate:
        w = self.weights(alpha)
        dual = float(alpha.sum() - w @ w / 2 - self.D @ alpha**2 / 2)
        slope = self.shortfall(w) - self.D * alpha
        violation = float(np.max([slope * (alpha < self.U), -slope * (alpha > 0)]))
        rounding = EPS * float(np.sqrt(self.norms.max()) * np.sqrt(self.norms) @ alpha)
        primal = self.primal(w)
        evidence = Certificate(primal, dual, abs(violation), iterations, None, True)
        return judge(evidence, tol, rounding)
