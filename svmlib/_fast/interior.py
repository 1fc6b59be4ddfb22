"""An interior-point method for the dual problem, when K = GᵀG and G has few rows.

It keeps every α strictly inside its box, with a multiplier z for each floor and u for
each ceiling, and lets the products αz and (C − α)u fall to 0 together (Mehrotra, 1992).
That takes some tens of Newton steps however large C is, and with such a K each step is
a system with as many unknowns as G has rows (Fine and Scheinberg, 2001).
"""

from collections.abc import Callable

import numpy as np

from svmlib._arrays import EPS, Array
from svmlib._fast.threads import checkpoint, spread

MOST_STEPS = 80
BLOCK = 1024  # columns that stay in the processor's cache


class Factored:
    """Q = VᵀV and the equalities' rows A, with V = G·y. G repeats for regression."""

    def __init__(self, G: Array, y: Array, groups: list[Array]) -> None:
        self.G, self.y, self.A = G, y, np.array([y * group for group in groups])
        self.copies = len(y) // G.shape[1]
        # Without this ridge, rounding would swamp the steps of the free variables.
        self.ridge = 300 * EPS * (float(np.einsum("ij,ij->j", G, G).max()) or 1.0)

    def weights(self, alpha: Array) -> Array:
        """Vα."""
        return self.G @ self._folded(self.y * alpha)

    def margins(self, w: Array) -> Array:
        """Vᵀw."""
        return self.y * np.tile(w @ self.G, self.copies)

    def newton(self, stiffness: Array) -> Callable[[Array, Array], tuple[Array, Array]]:
        """What solves (Q + diag(stiffness))·Δα + AᵀΔb = f and AΔα = g."""
        give, r = 1 / (stiffness + self.ridge), len(self.G)
        root, parts = np.sqrt(self._folded(give)), {}

        def square(start: int) -> None:
            scaled = self.G[:, start : start + BLOCK] * root[start : start + BLOCK]
            parts[start] = scaled @ scaled.T

        spread(square, starts := range(0, len(root), BLOCK))
        inner = np.eye(r) + sum(parts[start] for start in starts)
        across = np.array([self.weights(give * row) for row in self.A])
        M = np.block([[inner, across.T], [across, (self.A * give) @ self.A.T]])
        size = np.sqrt(np.where(M.diagonal() > 0, M.diagonal(), 1))
        M = M / np.outer(size, size) + 4 * EPS * np.eye(len(M))

        def solve(f: Array, g: Array) -> tuple[Array, Array]:
            right = np.r_[self.weights(give * f), self.A @ (give * f) - g]
            w, b = np.split(np.linalg.solve(M, right / size) / size, [r])
            return give * (f - self.margins(w) - b @ self.A), b

        return solve

    def _folded(self, values: Array) -> Array:
        return values.reshape(self.copies, -1).sum(axis=0)


@np.errstate(all="ignore")  # the caller keeps an α only if it is better
def solve(
    Q: Factored, p: Array, C: Array, sums: Array, unit: float, shortest: float = -1.0
) -> Array:
    """Minimise ½αᵀQα + pᵀα subject to Aα = sums and 0 ≤ α ≤ C.

    `unit` is the size of a gradient that matters. A ‖w‖² of `shortest` is good enough.
    """
    n, b = len(p), np.zeros(len(sums))
    alpha = C * min(np.abs(sums).sum() / C.sum() or 0.5, 0.5)
    room = C - alpha
    pull = np.abs(Q.margins(Q.weights(alpha)) + p).mean() + unit
    z, u = pull * C / 2 / alpha, pull * C / 2 / room
    for _ in range(MOST_STEPS):
        checkpoint()
        w, missing = Q.weights(alpha), sums - Q.A @ alpha
        mean = (alpha @ z + room @ u) / (2 * n)
        if w @ w <= shortest and np.abs(missing).max() < 1e-9:
            return alpha
        if not mean > 1e-11 * alpha.max() * unit:
            break
        newton = Q.newton(z / alpha + u / room)
        slope = Q.margins(w) + p + b @ Q.A
        floor = ceiling = np.zeros(n)  # what αz and (C − α)u should become
        for is_trial in (True, False):
            move, db = newton(floor / alpha - ceiling / room - slope, missing)
            dz, du = (floor - z * move) / alpha - z, (ceiling + u * move) / room - u
            steepest = -np.min([move / alpha, -move / room, dz / z, du / u])
            t = 1 / max(1, steepest / 0.995)
            if is_trial:  # aim lower, the further that a step straight at 0 could go
                after = (alpha + t * move) @ (z + t * dz) + (room - t * move) @ (
                    u + t * du
                )
                aim = mean * (after / (2 * n) / mean) ** 3
                floor, ceiling = aim - move * dz, aim + move * du
        if not np.isfinite(steepest):
            break
        alpha, room = alpha + t * move, room - t * move
        z, u, b = z + t * dz, u + t * du, b + t * db

    # Put on its wall each α that is held there, and let the others make up for it.
    scale = alpha.max() / unit
    alpha = np.where(alpha < scale * z, 0, np.where(room < scale * u, C, alpha))
    for _ in range(4):
        newton = Q.newton(np.where((alpha > 0) & (alpha < C), 0, np.inf))
        slope = Q.margins(Q.weights(alpha)) + p + b @ Q.A
        move, db = newton(-slope, sums - Q.A @ alpha)
        alpha, b = np.clip(alpha + move, 0, C), b + db
    return alpha
