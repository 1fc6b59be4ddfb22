"""A quadratic plus ‖z‖₁, which each step of `proximal_newton` minimises (chapter 9).

    minimise ‖z‖₁ − gᵀ(z − w) + ½‖Aᵀ(z − w)‖²

Two methods take turns. Coordinate descent is good at finding which zⱼ are zero, and the
signs of the rest. With those fixed ‖z‖₁ is linear, so Newton's method finds the sizes,
however correlated the features are.
"""

import numpy as np
from scipy.linalg.lapack import dpotrf, dpotrs

from svmlib import _speed
from svmlib._arrays import Array, Matrix, dense, take
from svmlib._rows import SECONDS_A_ROW, Rows, add, dot, row_norms, rows_of
from svmlib.solvers.newton_step import solve_iteratively

FEW, MANY = 200, 1500  # weights, for which an exact Newton step is cheap, and too dear
RIDGE = 1e-11  # added to a Hessian's diagonal, as a share of it, in case it is singular


def solve(A: Matrix, g: Array, w: Array, tol: float) -> Array:
    """A z that is better than w. A large problem settles for forces within `tol`."""
    rows, curvature, z = rows_of(A), row_norms(A), w.copy()
    epochs = min(1 + len(z) // 10, 10)
    for most_exact in (FEW, FEW, MANY):  # a dear exact step is the last resort
        moved = A.T @ (z - w)
        epoch = _speed.compiled_loop(_epoch, epochs * len(z) * SECONDS_A_ROW)
        for _ in range(epochs):
            if epoch(rows, g, curvature, z, moved) <= tol and len(z) > FEW:
                return z
        held = np.flatnonzero(z)
        if not len(held):
            break
        force = (g - A @ moved - np.sign(z))[held]
        if len(held) <= most_exact:
            z[held] = _exact_step(take(A, held), force, z[held])
            break
        z[held] = _rough_step(take(A, held), force, z[held], curvature[held])
    return z


def _epoch(rows: Rows, g: Array, curvature: Array, z: Array, moved: Array) -> float:
    """Update each zⱼ once, and moved = Aᵀ(z − w). Returns the largest force met."""
    largest = 0.0
    for j in range(len(z)):
        pull = g[j] - dot(rows, j, moved) + curvature[j] * z[j]  # were zⱼ at 0
        is_held = abs(pull) <= 1 or curvature[j] == 0
        best = 0.0 if is_held else (pull - np.sign(pull)) / curvature[j]
        if best != z[j]:
            add(rows, j, moved, best - z[j])
            force = abs(pull - curvature[j] * z[j] - np.sign(z[j] or best))
            largest, z[j] = max(largest, force), best
    return largest


def _exact_step(A: Matrix, force: Array, z: Array) -> Array:
    """Newton's step from z. A weight that reaches zero stops, and the rest go on."""
    H = dense(A @ A.T)
    np.fill_diagonal(H, H.diagonal() * (1 + RIDGE))
    factor, failed = dpotrf(H)  # Cholesky's
    if failed:
        return z
    step = dpotrs(factor, force)[0]
    # With some weights stopped, H⁻¹ becomes H⁻¹ − VᵀV: there is no need to start again.
    V = np.empty_like(H)
    for stopped in range(len(z)):
        crossing = np.flatnonzero(z * (z + step) < 0)
        if not len(crossing):
            break
        reach = -z[crossing] / step[crossing]
        j, t = crossing[reach.argmin()], reach.min()
        z, step = z + t * step, (1 - t) * step
        column = dpotrs(factor, np.arange(len(z)) == j)[0]
        column -= V[:stopped, j] @ V[:stopped]
        z[j] = 0
        if column[j] <= 0:  # rounding has taken over
            return z
        V[stopped] = column / np.sqrt(column[j])
        step = (step - step[j] / column[j] * column) * (z != 0)
    return z + step


def _rough_step(A: Matrix, force: Array, z: Array, curvature: Array) -> Array:
    """The same for many weights, by conjugate gradients."""
    AT = A.T
    step, _ = solve_iteratively(lambda v: A @ (AT @ v), force, 0.1, curvature, most=20)
    for t in 0.25 ** np.arange(6):
        move = np.where(z * (z + t * step) < 0, -z, t * step)
        if force @ move > np.sum((AT @ move) ** 2) / 2:
            return z + move
    return z
