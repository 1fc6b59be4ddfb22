"""Gradient ascent on the classifier's penalised dual (chapter 8).

    maximise Σα − ½αᵀQα − ½λ(yᵀα)²   over   0 ≤ α ≤ C

Step uphill, then clip to the box. It converges for η < 2/L, where L is the largest
eigenvalue of Q + λyyᵀ, and slowly. The bias is b = λ·yᵀα.
"""

from collections.abc import Iterator
from itertools import islice

import numpy as np
from numpy.typing import ArrayLike

from svmlib._arrays import Array
from svmlib.problem import DualProblem, Solution
from svmlib.solvers import smo
from svmlib.solvers.progress import Report, ignore

MOST_VARIABLES = 2000
MOST_WORK = 2e10  # multiplications, when max_iter sets no limit


class PenalisedProblem(DualProblem):
    """The classifier's dual with ½λ(yᵀα)² in place of yᵀα = 0 (chapter 8).

    That is the same as adding λ to the kernel. The bias λ·yᵀα is then inside Qα, and
    is regularised like a weight.
    """

    def __init__(self, original: DualProblem, penalty: float) -> None:
        super().__init__(
            original.K, original.y, original.C, known_psd=original.known_psd
        )
        self.penalty = penalty

    def gradient(self, alpha: ArrayLike) -> Array:
        return super().gradient(alpha) + self.penalty * (self.y @ alpha) * self.y

    def bias(self, alpha: Array, gradient: Array) -> float:
        return 0.0

    def imbalance(self, alpha: Array) -> float:
        return 0.0


def gradient_steps(
    problem: DualProblem, eta: float | None = None, penalty: float = 1.0
) -> Iterator[Array]:
    """α after each step, without end. η is 1.9/L by default, and `penalty` is λ.

    Examples
    --------
    >>> next(gradient_steps(DualProblem(K=[[0, 0], [0, 4]], y=[-1, 1]), eta=0.1))
    array([0.1, 0.1])
    """
    if (problem.p != -1).any() or problem.delta:
        raise ValueError('Gradient ascent suits only SVC. Use solver="auto".')
    if len(problem.y) > MOST_VARIABLES:
        raise ValueError(
            f"Gradient ascent is too slow for more than {MOST_VARIABLES:,} rows. "
            'Use solver="auto".'
        )
    if not (penalty > 0 and (eta is None or eta > 0)):
        raise ValueError("eta and penalty must be positive.")
    y, alpha = problem.y, problem.start()
    K = problem.K[np.ix_(range(len(y)), range(len(y)))]
    hessian = np.outer(y, y) * (K + penalty)
    eta = eta or 1.9 / np.abs(np.linalg.eigvalsh(hessian)).max()
    while True:
        alpha = np.minimum(
            np.maximum(alpha + eta * (1 - hessian @ alpha), 0), problem.C
        )
        yield alpha


def solve(
    problem: DualProblem, tol: float, max_iter: int, report: Report = ignore
) -> Solution:
    """Solve with λ = 1, and certify that problem, not the original."""
    steps, penalised = gradient_steps(problem), PenalisedProblem(problem, 1.0)
    n = len(problem.y)
    limit = max_iter if max_iter >= 0 else int(MOST_WORK / (n**2 + 20_000))
    if problem.hard_margin and n <= MOST_VARIABLES:
        smo.solve(problem, tol, -1)  # raises if there is none; the ascent cannot tell
    alpha, iterations = problem.start(), 0
    while True:
        batch = min(100 + iterations // 20, limit - iterations)
        alpha = next(islice(steps, batch - 1, None)) if batch else alpha
        iterations += batch
        proof = penalised.certify(alpha, 0.0, tol, iterations)
        report(iterations, proof.kkt_violation or 0.0)
        if proof.converged or iterations == limit:
            return Solution(alpha, float(problem.y @ alpha), proof)
