"""The arithmetic of one Newton step, for the linear solvers (chapter 9).

With a Hessian H and a gradient g, the direction v solves Hv = −g. The step then goes
along v for as long as the objective falls.
"""

from collections.abc import Callable

import numpy as np

from svmlib._arrays import EPS, Array, Matrix, dense, take

MOST_DIRECT = 500  # unknowns; past this, conjugate gradients solve the system
MOST_EXACT = 256  # rows; so small a problem is worth solving far beyond tol
BLOCK = 2048  # rows that stay in the processor's cache


def hessian_of(X: Matrix, rows: Array, factors: Array) -> Array:
    """Σ factor · xxᵀ over these rows of X."""
    hessian, root = np.zeros((X.shape[1], X.shape[1])), np.sqrt(factors)[:, None]
    for start in range(0, len(rows), BLOCK):
        part = slice(start, start + BLOCK)
        block = dense(take(X, rows[part]))
        block *= root[part]
        hessian += block.T @ block
    return hessian


def solve_directly(hessian: Array, right: Array) -> Array:
    unit = np.sqrt(hessian.diagonal())  # balances features of unlike scales
    balanced = hessian / unit / unit[:, None]
    np.fill_diagonal(balanced, 1 + 4 * len(unit) * EPS)  # twin features make H singular
    return np.linalg.solve(balanced, right / unit) / unit


def solve_iteratively(
    times: Callable,
    right: Array,
    share: float,
    diagonal: Array | float = 1.0,
    most: int = 300,
) -> tuple[Array, bool]:
    """Conjugate gradients, which need only `times(v)` = Hv, and at best H's diagonal.

    Returns v, and whether the residual came down to this share of `right`.
    """
    v, residual = np.zeros(len(right)), right.copy()
    direction = residual / diagonal
    size = first = residual @ direction
    for _ in range(most):
        if size <= share**2 * first:
            break
        bent = times(direction)
        curvature = direction @ bent
        if curvature <= 0:
            break
        v += size / curvature * direction
        residual -= size / curvature * bent
        balanced = residual / diagonal
        last, size = size, residual @ balanced
        direction = balanced + size / last * direction
    return v, size <= share**2 * first


def best_length(slope: Callable[[float], float], furthest: float = 1.0) -> float:
    """How far to go, up to `furthest` Newton steps, before the objective rises."""
    (short, falling), (far, rising) = (0.0, slope(0)), (1.0, slope(1))
    if falling >= 0:
        return 0.0
    flat = -falling / 100
    while rising < -flat and far < furthest:
        short, falling, far = far, rising, 2 * far
        rising = slope(far)
    if rising <= flat:
        return far
    for _ in range(100):  # false position; halving the end that stays keeps it moving
        t = short + (far - short) * falling / (falling - rising)
        value = slope(t)
        if abs(value) <= flat:
            return t
        if value < 0:
            short, falling, rising = t, value, rising / 2
        else:
            far, rising, falling = t, value, falling / 2
    return short
