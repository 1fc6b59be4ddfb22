"""The linear models' problem, stated in w, with no N × N matrix (chapter 9).

    minimise ½‖w‖² + Σ Cᵢ · loss(1 − yᵢ wᵀxᵢ)

The loss is max(0, ·) or its square. The bias is one more weight, on a constant
feature, so the dual has no equality:

    maximise Σαᵢ − ½‖Σ αᵢyᵢxᵢ‖² − ½ Σ Dᵢαᵢ²   subject to   0 ≤ αᵢ ≤ Uᵢ

For the hinge Dᵢ = 0 and Uᵢ = Cᵢ. For its square Dᵢ = 1/(2Cᵢ) and Uᵢ = ∞.

Regression (chapter 10) has every yᵢ = 1, and pays loss(|tᵢ − wᵀxᵢ| − ε) for missing a
target tᵢ on either side. So αᵢ may fall to −Uᵢ, and Σαᵢ becomes Σ tᵢαᵢ − ε Σ|αᵢ|.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from svmlib._arrays import EPS, Array, Matrix
from svmlib._rows import column_norms, row_norms
from svmlib.certificate import Certificate, is_constant, judge


class LinearSolution(NamedTuple):
    w: Array
    alpha: Array  # NaN for SGD, which has none
    certificate: Certificate
    settled: bool = True  # False if SGD was still moving when its epochs ran out


@dataclass
class LinearProblem:
    """The classifier's problem: every target is 1, and there is no tube."""

    X: Matrix
    y: Array
    C: Array
    squared: bool
    targets: Array | float = 1.0
    epsilon: float = 0.0

    @cached_property
    def D(self) -> Array:
        return self.squared / (2 * self.C)

    @cached_property
    def U(self) -> Array:
        return np.full(len(self.C), np.inf) if self.squared else self.C

    @cached_property
    def L(self) -> Array | float:
        """The least that α may be."""
        return 0.0

    @cached_property
    def norms(self) -> Array:
        """‖xᵢ‖²."""
        return row_norms(self.X)

    @cached_property
    def column_norms(self) -> Array:
        return column_norms(self.X)

    def weights(self, alpha: Array) -> Array:
        return self.X.T @ (alpha * self.y)

    def shortfall(self, w: Array) -> Array:
        return self.targets - self.y * (self.X @ w)

    def slack(self, shortfall: Array) -> Array:
        """The part of each shortfall that is paid for."""
        return np.maximum(0, shortfall)

    def loss(self, shortfall: Array) -> float:
        slack = self.slack(shortfall)
        return float(self.C @ (slack**2 if self.squared else np.abs(slack)))

    def primal(self, w: Array) -> float:
        return float(w @ w / 2) + self.loss(self.shortfall(w))

    def certify(
        self, alpha: Array, tol: float, iterations: int, w: Array | None = None
    ) -> Certificate:
        """Judge α with its own weights, v = Σ αᵢyᵢxᵢ, or else with a w found apart."""
        v = self.weights(alpha)
        w = v if w is None else w
        shortfall = self.shortfall(w)
        primal = float(w @ w / 2) + self.loss(shortfall)
        dual = self._reward(alpha) - float(v @ v / 2 + self.D @ alpha**2 / 2)

        # KKT: w = v, and no αᵢ that is free to rise, or to fall, would gain by it.
        rising, falling = self._slopes(alpha, shortfall - self.D * alpha)
        slopes = np.maximum(rising * (alpha < self.U), falling * (alpha > self.L))
        violation = float(max(np.abs(w - v).max(), slopes.max()))

        terms = self.terms(alpha)
        flat = self.is_flat(shortfall, terms)
        evidence = Certificate(primal, dual, violation, iterations, None, True, flat)
        rounding = EPS * terms if w is v else self.rounding_apart(alpha, w)
        return judge(evidence, self.tolerance(tol, rounding), rounding)

    def _reward(self, alpha: Array) -> float:
        return float(alpha.sum())

    def _slopes(self, alpha: Array, slope: Array) -> tuple[Array, Array]:
        return slope, -slope

    # The rest is about scale. Skip it on a first reading.

    @cached_property
    def spread(self) -> float:
        """The range of the values that f is asked to take."""
        return 2.0

    def tolerance(self, tol: float, rounding: float = 0.0) -> float:
        """`tol` itself, unless the targets are on an extreme scale.

        For tiny ones it is a share of their range. For huge ones it gives way to the
        rounding in f, while that is small beside their range.
        """
        blur = min(rounding, tol * self.spread / 2)
        return max(tol * min(1.0, self.spread), blur)

    def terms(self, alpha: Array) -> float:
        """The size of the terms that f(x) = Σ αᵢyᵢ xᵢᵀx adds up."""
        lengths = np.sqrt(self.norms)
        return float(lengths.max() * (lengths @ np.abs(alpha)))

    def rounding_apart(self, alpha: Array, w: Array) -> float:
        """About how much float64 blurs v, and an f that is computed from w."""
        lengths = np.sqrt(self.column_norms)
        return EPS * float(lengths.max() * np.linalg.norm(alpha) + lengths @ np.abs(w))

    def is_flat(self, shortfall: Array, terms: float) -> bool:
        """Whether f is the same at every point, be its bias what it may."""
        f = self.y * (self.targets - shortfall)
        return is_constant(float(f.max() - f.min()), terms, self.spread)


class TubeProblem(LinearProblem):
    """The regressor's problem. A point below its tube has a negative slack and α."""

    @cached_property
    def L(self) -> Array:
        return -self.U

    def slack(self, shortfall: Array) -> Array:
        return shortfall - shortfall.clip(-self.epsilon, self.epsilon)

    def _reward(self, alpha: Array) -> float:
        return float((self.targets * alpha - self.epsilon * np.abs(alpha)).sum())

    def _slopes(self, alpha: Array, slope: Array) -> tuple[Array, Array]:
        """To move away from 0 costs ε, and to move towards it earns ε."""
        rising = slope - np.where(alpha >= 0, self.epsilon, -self.epsilon)
        falling = -slope - np.where(alpha <= 0, self.epsilon, -self.epsilon)
        return rising, falling

    @cached_property
    def spread(self) -> float:
        low, high = float(np.min(self.targets)), float(np.max(self.targets))
        return high - low or abs(high) or 1.0
