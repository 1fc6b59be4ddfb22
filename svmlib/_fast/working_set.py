"""`solver="auto"`: SMO on a thousand or two variables at a time (chapter 8).

Each round chooses some variables that want to move, solves for them with the others
held still, and then tells the others what changed. That last step needs many kernel
values at once, which is what BLAS and several cores are good at. A variable that is
pressed against a wall is not told any more ("shrinking"). The certificate, computed
afresh for every variable, shows whether that was safe; if not, we go round again.
"""

from collections.abc import Callable

import numpy as np

from svmlib._arrays import EPS, Array
from svmlib._fast.gram import Gram
from svmlib._fast.loops import KERNEL
from svmlib._fast.threads import checkpoint
from svmlib.problem import DualProblem

EXACT = 256  # so few variables are solved down to rounding, whatever `tol` is
MOST_CHOSEN = 2500
NEWLY_CHOSEN = 700  # beside the free variables
SETTLING = 0.2  # a round ends when its violation has fallen to this share
FEWEST_ROWS_IN_THREADS = 600  # smaller fits are mostly Python, where threads take turns


def numpy_seconds(n: int) -> float:
    """About what the compiled loops save on an ordinary fit."""
    return 1e-3 + 1e-5 * n + 3e-9 * n**2


def step_seconds(n: int) -> float:
    """The same for one step of SMO on n variables."""
    return 2e-5 + 8e-9 * min(n, MOST_CHOSEN)


def step_effort(n: int) -> float:
    """A step's microseconds, by the model of `active_set`."""
    return (min(n, MOST_CHOSEN) + 100) / 1000 + (0 if KERNEL.loaded else 15)


def prepare_for(n: int) -> None:
    KERNEL.ready(numpy_seconds(n))


def suits_threads(n: int, n_fits: int) -> bool:
    """The compiled loops release the GIL."""
    return KERNEL.ready(n_fits * numpy_seconds(n)) and n >= FEWEST_ROWS_IN_THREADS


class Search:
    """One pass from an exact gradient to the next. β = y·α."""

    def __init__(
        self,
        problem: DualProblem,
        K: Gram,
        alpha: Array,
        limit: int,
        shrinking: bool = True,
    ) -> None:
        y, self.shrinking = problem.y, shrinking
        self.problem, self.K, self.left, self.steps = problem, K, limit, 0
        self.beta, self.wanted = y * alpha, -y * problem.gradient(alpha)
        self.crawled = 0.0  # the effort of the rounds that did not settle
        wall = y * problem.C
        self.low, self.high = np.minimum(wall, 0.0), np.maximum(wall, 0.0)
        self.group = (~problem.groups[0]).astype(np.int64)  # there are at most two

    @property
    def alpha(self) -> Array:
        return np.abs(self.beta)

    def exactly(self, tol: float) -> bool:
        """Returns whether the finish is needed."""
        n = len(self.beta)
        if not KERNEL.loaded:  # the finish's few steps are then quicker than SMO's many
            self._descend(None, self.target(tol), max(50, 2 * n))
            KERNEL.spend(1e-3)
            return True
        tol = 1e-12 * self.problem.unit(self.alpha, -self.problem.y * self.wanted)
        return not self._descend(None, tol, n * min(n + 5, 200))

    def in_rounds(
        self, tol: float, patience: Callable[[int], float], report: Callable
    ) -> bool:
        """Returns whether SMO has crawled for so long that the finish should try."""
        problem, n = self.problem, len(self.beta)
        in_one_piece = n <= MOST_CHOSEN or self.K.fits_in_memory
        if in_one_piece and self._descend(None, self.target(tol), n):
            return False
        active, random = np.arange(n), np.random.default_rng(0)
        for _ in range(100 + n // 100):
            violation, active, chosen, n_free = self._choose(active, random)
            checkpoint()
            report(self.steps, violation)
            target = self.target(tol)
            if violation <= target or not self.left:
                return False
            if self.crawled > patience(n_free):
                break
            others = active[~chosen]
            chosen, steps = active[chosen], self.steps
            before = self.beta[chosen]
            enough = max(target, SETTLING * violation) if len(others) else target
            if not self._descend(chosen, enough, 5 * max(len(chosen), 1000)):
                self.crawled += (self.steps - steps) * step_effort(len(chosen))
            change = self.beta[chosen] - before
            (moved,) = change.nonzero()
            if not len(moved) or problem.rounding(self.alpha) > 1:
                break
            if len(others):
                self.wanted[others] -= self.K.combine(
                    chosen[moved], change[moved], others
                )
        return True

    def target(self, tol: float) -> float:
        alpha, problem = self.alpha, self.problem
        unit = problem.unit(alpha, -problem.y * self.wanted)
        return max(tol * unit, 4 * problem.rounding(alpha))

    def _descend(self, chosen: Array | None, tol: float, most_steps: int) -> bool:
        """Run SMO on the chosen variables, or on all. Returns whether it met `tol`."""
        K, part = self.K, slice(None) if chosen is None else chosen
        beta, wanted = self.beta[part], self.wanted[part]
        loops = KERNEL.loops
        is_exact = len(self.beta) <= EXACT and KERNEL.loaded
        loop = loops.descend_exactly if is_exact else loops.descend
        steps, settled = loop(
            *K.rows(chosen),
            K.diagonal()[part],
            self.low[part],
            self.high[part],
            self.group[part],
            beta,
            wanted,
            tol,
            EPS * self.problem.largest or EPS,
            min(most_steps, self.left),
        )
        self.beta[part], self.wanted[part] = beta, wanted
        self.steps, self.left = self.steps + steps, self.left - steps
        KERNEL.spend(steps * step_seconds(len(beta)))
        return settled

    def _choose(
        self, active: Array, random: np.random.Generator
    ) -> tuple[float, Array, Array, int]:
        """The violation, who stays active, which of them move, and the free count."""
        beta, wanted = self.beta[active], self.wanted[active]
        can_rise, can_fall = beta < self.high[active], beta > self.low[active]
        free, stays = can_rise & can_fall, np.full(len(active), not self.shrinking)
        violation, sides = 0.0, []
        for group in self.problem.groups:
            up = np.where(can_rise & group[active], wanted, -np.inf)
            down = np.where(can_fall & group[active], wanted, np.inf)
            top, bottom = up.max(), down.min()
            doubt = max(0, top - bottom) / 4  # a wrong guess costs a whole new pass
            stays |= (up >= bottom - doubt) | (down <= top + doubt)
            if top > bottom:
                violation, inside = max(violation, top - bottom), free & group[active]
                b = wanted[inside].mean() if inside.any() else (top + bottom) / 2
                sides += [up - b, b - down]
        n_free = int(np.count_nonzero(free))
        size = min(MOST_CHOSEN, n_free + NEWLY_CHOSEN)
        if np.count_nonzero(stays) <= size or not sides:
            return violation, active[stays], stays[stays], n_free
        chosen = free & (n_free <= 0.75 * size)
        each = (size - np.count_nonzero(chosen)) // len(sides)
        for urge in sides:
            (candidates,) = ((urge > -np.inf) & stays & ~chosen).nonzero()
            if len(candidates) > each:
                urge = urge[candidates]
                # The worst offenders tend to be alike, so that moving one settles the
                # rest. A nearly even draw among all offenders gets further.
                luck = random.random(len(urge)) ** 16
                rank = np.where(urge > 0, urge * luck, urge)
                rank[urge.argmax()] = np.inf
                candidates = candidates[np.argpartition(rank, -each)[-each:]]
            chosen[candidates] = True
        return violation, active[stays], chosen[stays], n_free
