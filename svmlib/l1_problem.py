"""The linear classifier whose penalty sets weights to exactly zero (chapter 9).

    minimise ‖w‖₁ + Σ Cᵢ · max(0, 1 − yᵢ wᵀxᵢ)²

A point pulls with αᵢ = 2Cᵢ · max(0, 1 − yᵢ wᵀxᵢ), so that the pull on weight j is
gⱼ = Σ αᵢyᵢxᵢⱼ. The penalty pulls back with a force of up to 1, like friction: at the
optimum gⱼ = sign(wⱼ), or else wⱼ = 0 and |gⱼ| ≤ 1. The dual is

    maximise Σαᵢ − Σ αᵢ²/(4Cᵢ)   subject to   αᵢ ≥ 0 and every |gⱼ| ≤ 1
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from svmlib._arrays import EPS, Array, Matrix
from svmlib._rows import row_norms
from svmlib.certificate import Certificate, is_constant, judge


@dataclass
class L1Problem:
    """Its solver reads columns, so a sparse X should be CSC."""

    X: Matrix
    y: Array
    C: Array

    @cached_property
    def norms(self) -> Array:
        """Each column's squared length."""
        return row_norms(self.X.T)

    def shortfall(self, w: Array) -> Array:
        return 1 - self.y * (self.X @ w)

    def alpha(self, shortfall: Array) -> Array:
        return 2 * self.C * np.maximum(0, shortfall)

    def pull(self, alpha: Array) -> Array:
        """g."""
        return self.X.T @ (alpha * self.y)

    def loss(self, shortfall: Array) -> float:
        return float(self.C @ np.maximum(0, shortfall) ** 2)

    def certify(self, w: Array, tol: float, iterations: int) -> Certificate:
        shortfall = self.shortfall(w)
        alpha, loss = self.alpha(shortfall), self.loss(shortfall)
        pull = self.pull(alpha)
        primal = float(np.abs(w).sum()) + loss

        # Shrunk until no pull is over 1, α is feasible. Σ αᵢ²/(4Cᵢ) is the loss.
        shrink = 1 / max(1.0, float(np.abs(pull).max()))
        dual = shrink * float(alpha.sum()) - shrink**2 * loss

        violation = float(violations(w, pull).max())
        flat = is_constant(float(np.ptp(self.y * (1 - shortfall))), 0.0, 2.0)
        evidence = Certificate(primal, dual, violation, iterations, None, True, flat)
        rounding = EPS * float(np.sqrt(self.norms.max()) * np.linalg.norm(alpha))
        return judge(evidence, tol, rounding)


def violations(w: Array, pull: Array) -> Array:
    """The force on each weight that the penalty does not balance."""
    return np.where(w == 0, np.maximum(0, np.abs(pull) - 1), np.abs(pull - np.sign(w)))
