"""The machines with ν: a classifier (chapter 11), and a regressor. The first is

    minimise ½‖w‖² − νN·ρ + Σ max(0, ρ − yᵢf(xᵢ))

The margin's level ρ is an unknown. Dividing f by it gives the classifier with C = 1/ρ.
"""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from svmlib import machine
from svmlib._arrays import Array, Matrix
from svmlib.kernels import Kernel
from svmlib.machine import Machine, Solver, keep
from svmlib.multiclass import Tasks
from svmlib.problem import DualProblem, Solution, fill

THINNEST_MARGIN = 1e-3  # as a share of the data's radius in feature space


class NuProblem(DualProblem):
    """The dual with a second equality, Σα = total.

    Together the equalities fix each class's Σα at half the total. The second one's
    multiplier is the margin's level ρ, so r = Qα + p + b·y − ρ.
    """

    def __init__(
        self,
        K: Matrix,
        y: Array,
        C: Array,
        total: float,
        known_psd: bool,
        p: ArrayLike = 0.0,
    ) -> None:
        super().__init__(K, y, C, p, known_psd=known_psd)
        self.total, self.groups = float(total), [self.y > 0, self.y < 0]

    def start(self) -> Array:
        return np.sum([fill(self.C * side, self.total / 2) for side in self.groups], 0)

    def bias(self, alpha: Array, gradient: Array) -> float:
        positive, negative = (self.bias_of(g, alpha, gradient) for g in self.groups)
        return (negative + positive) / 2

    def rho(self, alpha: Array, gradient: Array) -> float:
        positive, negative = (self.bias_of(g, alpha, gradient) for g in self.groups)
        return (negative - positive) / 2

    def residuals(self, alpha: Array, gradient: Array, b: float) -> tuple[Array, float]:
        rho = self.rho(alpha, gradient)
        return gradient + b * self.y - rho, -rho * self.total

    def imbalance(self, alpha: Array) -> float:
        return max(super().imbalance(alpha), abs(alpha.sum() - self.total))


class MarginProblem(NuProblem):
    """The classifier's, where p = 0."""

    def is_thin(self, level: float) -> bool:
        return bool(level <= THINNEST_MARGIN**2 * self.total * self.largest)

    def patience(self, alpha: Array, gradient: Array, tol: float) -> float:
        # The best w is shorter still, and with no slack ‖w‖² would be ρ·Σα.
        is_short = self.is_thin(3 * (alpha @ gradient) / self.total)
        is_noise = is_short and self.is_thin(self.rho(alpha, gradient))
        return max(10_000, 3 * len(alpha)) if is_noise else np.inf

    def unit(self, alpha: Array, gradient: Array) -> float:
        # The machine divides f by ρ, and any violation with it.
        return float(np.clip(self.rho(alpha, gradient), 0, 1))


@dataclass(frozen=True, eq=False, repr=False)
class NuMachine(Machine):
    C: float  # what f was multiplied by: 1/ρ, or 1 if there is no ρ > 0
    collapsed: bool  # whether the margin is so thin that f may be noise


def classifier(
    X: Matrix,
    y: Array,
    nu: float,
    weights: Array,
    kernel: Kernel,
    solve: Solver,
) -> NuMachine:
    """Its margins are at f = ±1. Its certificate is for f before that scaling."""
    K, total = kernel(X, X), nu * weights.sum()
    problem = MarginProblem(K, y, weights, total, kernel.known_psd)
    found = solve(problem)
    rho = problem.rho(found.alpha, problem.gradient(found.alpha))
    # Dividing by a ρ that is all rounding would only magnify the rounding.
    C = 1 / rho if rho > 10 * problem.rounding(found.alpha) else 1.0
    scaled = Solution(C * found.alpha, C * found.b, found.certificate)
    kept = keep(kernel, X, scaled.alpha * y, scaled.b, scaled)
    return NuMachine(**vars(kept), C=C, collapsed=problem.is_thin(rho))


def regressor(
    X: Matrix, t: Array, C: Array, nu: float, kernel: Kernel, solve: Solver
) -> Machine:
    """Regression with ν in place of ε, which becomes an unknown (chapter 10)::

        minimise ½‖w‖² + Σ Cᵢ (ν·ε + max(0, |tᵢ − f(xᵢ)| − ε))

    It is `machine.regressor`'s problem with Σ(α + α*) = ν ΣC, whose multiplier is −ε.
    """
    n, level = len(t), float(np.median(t))
    problem = NuProblem(
        K=np.tile(kernel(X, X), (2, 2)),
        y=np.repeat([1, -1], n),
        C=np.tile(C, 2),
        total=nu * C.sum(),
        known_psd=kernel.known_psd,
        p=np.concatenate([level - t, t - level]),
    )
    found = solve(problem)
    if not found.certificate.converged:
        # At a large C the tube shuts. Then α and α* are both huge, and their difference
        # is lost in rounding; but ε = 0 gives the same machine.
        shut = machine.regressor(X, t, C, 0.0, kernel, solve)
        is_better = shut.certificate.primal < found.certificate.primal
        if is_better and np.abs(shut.coef).sum() <= problem.total:
            return shut
    coef = found.alpha[:n] - found.alpha[n:]
    if not coef.any():  # which the gradient may be too blurred to show
        found = replace(found, certificate=replace(found.certificate, constant=True))
    return keep(kernel, X, coef, found.b + level, found)


def require_feasible(nu: float, tasks: Tasks, weights: Array) -> None:
    """Each class must supply half of Σα = νN, with no α above its weight."""
    sizes = np.array([weights[rows].sum() for rows in tasks.members])
    rivals = np.sort(sizes)[-1:] if tasks.in_pairs else sizes.sum() - sizes
    largest = (2 * np.minimum(sizes, rivals) / (sizes + rivals)).min()
    if nu > largest * (1 + 1e-12):
        raise ValueError(
            f"nu={nu:g} is infeasible: the largest possible is {largest:.12g}, twice "
            "the smaller class's share. Lower nu, or balance the classes with "
            'class_weight="balanced".'
        )
