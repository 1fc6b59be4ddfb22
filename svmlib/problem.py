"""The one problem behind every kernel machine (chapters 2 and 4)::

    minimise    ½ αᵀQα + pᵀα,       Qᵢⱼ = yᵢ yⱼ Kᵢⱼ
    subject to  yᵀα = Δ,   0 ≤ αᵢ ≤ Cᵢ

With p = −1 and Δ = 0 this is the classifier's dual, "maximise Σα − ½αᵀQα", with the
sign turned. In the source, the notes to the right of the lines are for that case. Read
`certificate` next.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from svmlib._arrays import EPS, Array, Matrix
from svmlib._checks import as_gram, as_signs, one_each
from svmlib.certificate import Certificate, is_constant, judge
from svmlib.kernels import is_psd

__all__ = ["DualProblem", "NotSeparableError", "Solution"]


class NotSeparableError(ValueError):
    """No hard margin exists, because no boundary separates the two classes."""

    def __init__(self, message: str = "") -> None:
        super().__init__(
            message
            or "No hard margin exists: this kernel cannot separate the classes. "
            "Use a finite C, which allows mistakes."
        )


@dataclass(frozen=True)
class Solution:
    """The multipliers α, the bias b, and their certificate."""

    alpha: Array
    b: float
    certificate: Certificate


class DualProblem:
    """Minimise ½αᵀQα + pᵀα subject to yᵀα = Δ and 0 ≤ α ≤ C.

    Parameters
    ----------
    K
        The Gram matrix; Qᵢⱼ = yᵢyⱼKᵢⱼ.
    y
        Signs, each −1 or +1.
    C
        The upper bound, for all or for each variable. Infinity is the hard margin.
    p, delta
        The linear term and Δ. The defaults give the classifier.
    known_psd
        Whether K is sure to be positive semi-definite. If not, it is tested.

    Examples
    --------
    >>> problem = DualProblem(K=[[0, 0], [0, 4]], y=[-1, 1])
    >>> problem.certify(alpha=[0.5, 0.5], b=-1).gap
    0.0
    >>> problem.certify(alpha=[0.4, 0.4], b=-1).converged
    False
    """

    def __init__(
        self,
        K: Matrix,
        y: ArrayLike,
        C: ArrayLike = np.inf,
        p: ArrayLike = -1.0,
        delta: float = 0.0,
        *,
        known_psd: bool = False,
    ) -> None:
        self.y = as_signs(y)
        self.K = as_gram(K, len(self.y))
        self.C = one_each(C, len(self.y), "C")
        self.p = one_each(p, len(self.y), "p")
        self.delta = float(delta)
        self.known_psd = known_psd
        self.hard_margin = bool(self.C.max() == np.inf)
        # Points that share an equality can trade α. Until chapter 11's ν-classifier
        # there is one equality, and so one group: every point.
        self.groups = [np.full(len(self.y), True)]
        self._require_sense()
        self._measure()

    def gradient(self, alpha: ArrayLike) -> Array:
        """Qα + p."""
        return self.y * (self.K @ (self.y * alpha)) + self.p  # yᵢ wᵀφ(xᵢ) − 1

    def start(self) -> Array:
        """A feasible α."""
        if self.delta == 0:
            return np.zeros(len(self.y))
        return fill(self.C * (self.y == np.sign(self.delta)), abs(self.delta))

    def movable(self, alpha: Array) -> tuple[Array, Array]:
        """Masks of the variables for which yᵢαᵢ can still rise, and still fall."""
        positive, below_top, above_zero = self.y > 0, alpha < self.C, alpha > 0
        can_rise = np.where(positive, below_top, above_zero)
        can_fall = np.where(positive, above_zero, below_top)
        return can_rise, can_fall

    def bias(self, alpha: Array, gradient: Array) -> float:
        """The b that goes with α."""
        return self.bias_of(self.groups[0], alpha, gradient)

    def bias_of(self, group: Array, alpha: Array, gradient: Array) -> float:
        """The b that puts the group's free points, with 0 < αᵢ < Cᵢ, on the margin."""
        wanted = -self.y * gradient  # yᵢ − wᵀφ(xᵢ), the b that makes yᵢ f(xᵢ) = 1
        votes = wanted[group & (alpha > 0) & (alpha < self.C)]
        if len(votes) == 0:  # a whole interval of b is then optimal: take its middle
            can_rise, can_fall = self.movable(alpha)
            lowest = wanted[group & can_rise].max(initial=-np.inf)
            highest = wanted[group & can_fall].min(initial=np.inf)
            votes = np.array([end for end in (lowest, highest) if np.isfinite(end)])
        return float(votes.sum()) / len(votes)

    def certify(
        self,
        alpha: ArrayLike,
        b: float | None = None,
        tol: float = 1e-3,
        iterations: int = 0,
    ) -> Certificate:
        """Judge any α and b, however they were found. By default b follows from α.

        An α that breaks a constraint proves no bound, so its `dual` is −∞.
        """
        alpha = one_each(alpha, len(self.y), "alpha")
        gradient = self.gradient(alpha)
        b = self.bias(alpha, gradient) if b is None else b
        return self._certificate(alpha, gradient, b, tol, iterations)

    def solution(self, alpha: Array, tol: float, iterations: int) -> Solution:
        """What a solver returns: its α, with the b and the certificate that follow."""
        gradient = self.gradient(alpha)
        b = self.bias(alpha, gradient)
        proof = self._certificate(alpha, gradient, b, tol, iterations)
        return self._stretched(Solution(alpha, b, proof), tol)  # mostly unchanged

    def _certificate(
        self, alpha: Array, gradient: Array, b: float, tol: float, iterations: int
    ) -> Certificate:
        # rᵢ is the room by which a point clears the band: negative inside it.
        r, constant = self.residuals(alpha, gradient, b)  # rᵢ = yᵢ f(xᵢ) − 1
        slack = np.maximum(0.0, -r)  # ξᵢ
        half_square = float(alpha @ (gradient - self.p)) / 2  # ½αᵀQα = ½‖w‖²

        dual = 0.0 - half_square - float(alpha @ self.p)  # Σα − ½‖w‖²
        if self.hard_margin:
            closest = float(r.min()) + 1  # w and b, divided by this, need no slack
            primal = half_square / closest**2 if closest > 0 else np.inf
        else:
            primal = half_square + float(self.C @ slack) + constant  # ½‖w‖² + C Σξ

        # KKT: only a point with α = C may be inside the band, and only one with α = 0
        # may be clear of it. The violation is the worst offender's |rᵢ|.
        inside, outside = slack * (alpha < self.C), r * (alpha > 0)
        violation = abs(float(np.maximum(inside, outside).max()))

        total = float(np.abs(alpha).sum())
        breach = max(self.imbalance(alpha), np.maximum(-alpha, alpha - self.C).max())
        if breach > 1e-8 * total:
            violation = max(violation, float(breach))
            return Certificate(primal, -np.inf, violation, iterations, False, self.psd)
        flat = self._is_flat(gradient, total)
        evidence = Certificate(
            primal, dual, violation, iterations, None, self.psd, flat
        )
        # `unit` and `rounding` matter only for data on an extreme scale.
        tol, rounding = tol * self.unit(alpha, gradient), self.rounding(alpha)
        return judge(evidence, tol, rounding, negligible=10 * rounding * total)

    def residuals(self, alpha: Array, gradient: Array, b: float) -> tuple[Array, float]:
        """r = Qα + p + by, and the term bΔ that the equality adds to the primal."""
        return gradient + b * self.y, b * self.delta

    def imbalance(self, alpha: Array) -> float:
        """How far α is from yᵀα = Δ."""
        return float(abs(self.y @ alpha - self.delta))

    @cached_property
    def psd(self) -> bool | None:
        """Whether the problem is convex, without which `dual` is no bound."""
        return True if self.known_psd else is_psd(self.K)

    # The rest guards against float64 and bad input. Skip it on a first reading.

    def _measure(self) -> None:
        """Note the sizes of K's entries, of p, and of the spread of r."""
        # For a true kernel, the diagonal bounds the rest.
        self.largest = float(np.abs(self.K.diagonal()).max())
        if not self.known_psd:
            self.largest = max(self.largest, float(np.abs(self.K[0]).max()))
        targets = self.p * self.y
        low, high = float(targets.min()), float(targets.max())
        self._largest_p = max(-low, high)
        self._spread = high - low or self.largest * abs(self.delta)

    def rounding(self, alpha: Array) -> float:
        """About how much float64 blurs r: no smaller violation can be seen."""
        return EPS * (self.largest * float(np.abs(alpha).sum()) + self._largest_p)

    def unit(self, alpha: Array, gradient: Array) -> float:
        """What `tol` is a share of: 1, or less where all of r is smaller than that."""
        return min(1.0, self._spread) or 1.0

    def _is_flat(self, gradient: Array, total: float) -> bool:
        """Whether w = 0 or, with one class, every point has the same features."""
        values = self.y * (gradient - self.p)  # wᵀφ(xᵢ)
        low, high = float(values.min()), float(values.max())
        levels = 0.0, self.largest * self.delta
        variation = min(max(high - level, level - low) for level in levels)
        return is_constant(variation, self.largest * total, self._spread)

    def patience(self, alpha: Array, gradient: Array, tol: float) -> float:
        """How many steps the problem is worth: any number, unless it is degenerate."""
        unit, n = self.unit(alpha, gradient), len(alpha)
        if self.rounding(alpha) > tol * unit and not self.hard_margin:
            return max(10_000, 3 * n)  # no proof could be seen
        if self._largest_p and unit < 1e-4 * min(1, self.largest * self.C.max()):
            return max(
                90_000, 12 * n
            )  # beside such tiny targets, C is all but infinite
        return np.inf

    def require_a_margin(self, alpha: Array) -> None:
        """Raise if α shows that the hard margin is too thin to tell from none."""
        if self.hard_margin and alpha.any():
            w_squared = alpha @ (self.gradient(alpha) - self.p)
            squared_margin = w_squared / alpha.sum() ** 2  # any α bounds it by ‖w‖/Σα
            if squared_margin <= 100 * EPS * self.largest:
                raise NotSeparableError

    def _stretched(self, found: Solution, tol: float) -> Solution:
        """At a huge C, a point that rounding leaves just inside its margin is fined
        heavily. Stretching f by a hair puts it outside."""
        alpha, proof = found.alpha, found.certificate
        assert proof.relative_gap is not None and proof.kkt_violation is not None
        is_close = proof.kkt_violation <= tol
        if is_close and proof.relative_gap > 1e-6 and (alpha < self.C).all():
            by = 1 + 2 * proof.kkt_violation + 20 * self.rounding(alpha)
            stretched = self.certify(by * alpha, by * found.b, tol, proof.iterations)
            if stretched.converged and stretched.primal < proof.primal:
                return Solution(by * alpha, by * found.b, stretched)
        return found

    def _require_sense(self) -> None:
        C, delta = self.C, self.delta
        if not C.min() > 0:
            raise ValueError("C must be positive.")
        if self.hard_margin and (delta or (self.p != -1).any() or C.min() < np.inf):
            raise ValueError(
                "An infinite C is the classifier's hard margin: it needs p = −1, "
                "delta = 0 and every C infinite. Otherwise use a finite C."
            )
        if delta and abs(delta) > C[self.y == np.sign(delta)].sum():
            raise ValueError(f"No α in the box has yᵀα = {delta:g}; raise C.")


def fill(room: Array, total: float) -> Array:
    """Pour `total` into the variables in order, each up to its room."""
    return np.clip(total - (np.cumsum(room) - room), 0, room)
