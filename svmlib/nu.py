"""The classifier with ν in place of C (chapter 11).

    minimise ½‖w‖² − νN·ρ + Σ max(0, ρ − yᵢf(xᵢ))

The margin's level ρ is an unknown. Dividing f by it gives the classifier with C = 1/ρ.
"""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from svmlib._arrays import Array, Matrix
from svmlib.kernels import Kernel
from svmlib.machine import Machine, Solver, keep
from svmlib.multiclass import Task
from svmlib.problem import DualProblem, Solution, fill

THINNEST_MARGIN = 1e-3  # as a share of the data's radius in feature space


class NuProblem(DualProblem):
    """The dual with p = 0 and a second equality, Σα = total.

    Together the equalities fix each class's Σα at half the total. The second one's
    multiplier is the margin's level ρ, so r = Qα + b·y − ρ.
    """

    def __init__(
        self, K: Matrix, y: Array, C: Array, total: float, known_psd: bool
    ) -> None:
        super().__init__(K, y, C, p=0.0, known_psd=known_psd)
        self.total, self.groups = total, [self.y > 0, self.y < 0]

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
    problem = NuProblem(K, y, weights, total, kernel.known_psd)
    found = solve(problem)
    rho = problem.rho(found.alpha, problem.gradient(found.alpha))
    collapsed = rho <= THINNEST_MARGIN**2 * total * problem.largest
    # Dividing by a ρ that is all rounding would only magnify the rounding.
    C = 1 / rho if rho > 10 * problem.rounding(found.alpha) else 1.0
    scaled = Solution(C * found.alpha, C * found.b, found.certificate)
    machine = keep(kernel, X, scaled.alpha * y, scaled.b, scaled)
    return NuMachine(**vars(machine), C=C, collapsed=collapsed)


def require_feasible(nu: float, tasks: Iterable[Task], weights: Array) -> None:
    """Each class must supply half of Σα = νN, with no α above its weight."""
    sizes = [np.bincount(task.signs > 0, weights[task.rows]) for task in tasks]
    largest = min(2 * pair.min() / pair.sum() for pair in sizes)
    if nu > largest * (1 + 1e-12):
        raise ValueError(
            f"nu={nu:g} is infeasible: the largest possible is {largest:.12g}, twice "
            "the smaller class's share. Lower nu, or balance the classes with "
            'class_weight="balanced".'
        )
