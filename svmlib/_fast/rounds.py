"""What `solver="auto"` tries next: more SMO, the exact finish, or `low_rank`.

Each of the last two gets effort in proportion to what SMO has had, so none of them can
waste much. Effort is in microseconds, by the model of `active_set`.
"""

from collections.abc import Callable

import numpy as np

from svmlib._arrays import Array
from svmlib._fast import low_rank, working_set
from svmlib._fast.gram import DoubledGram, Gram, WholeGram
from svmlib._fast.loops import KERNEL
from svmlib.problem import DualProblem

NEWTON_STEPS = 30  # fewer are not worth starting the active-set method for
SMALL_EFFORT = 2e4  # for the finish of a problem that is solved exactly
SHORTCUT_SHARE = 16  # times SMO's effort, while SMO is far from the end


class Rounds:
    """A `smo.Round` for one problem.

    `finish_effort` gives that of one active-set step, from the counts of all the
    variables and of the free ones.
    """

    def __init__(
        self,
        problem: DualProblem,
        report: Callable,
        finish_effort: Callable[[int, int], float],
        shrinking: bool,
    ) -> None:
        self.K = problem.K if isinstance(problem.K, Gram) else WholeGram(problem.K)
        self.report, self.finish_effort, self.shrinking = (
            report,
            finish_effort,
            shrinking,
        )
        self.patience = 2000.0  # the crawling allowed before the finish has a turn
        self.crawled = 0.0  # since its last
        self.next_look: float = 3 * len(problem.y) + 500  # steps, until the shortcut's
        self.objective, self.tried = np.inf, 0.0  # at its last look, and its effort
        self.first_tol: float | None = None
        self.is_over = False  # whether float64 allows no better α

    def __call__(
        self, problem: DualProblem, alpha: Array, tol: float, done: int, left: int
    ) -> tuple[Array, int, float]:
        if self.is_over:
            return alpha, 0, 0.0
        n, self.first_tol = len(alpha), self.first_tol or tol
        KERNEL.ready(done * working_set.step_seconds(n))  # a long job may well go on
        if n <= working_set.EXACT:
            search = working_set.Search(problem, self.K, alpha, left)
            effort = SMALL_EFFORT if search.exactly(tol) else 0.0
            return search.alpha, search.steps, effort

        steps = int(min(left, max(n, self.next_look - done)))
        search = working_set.Search(problem, self.K, alpha, steps, self.shrinking)
        search.crawled = self.crawled
        if tol < self.first_tol:
            tol /= 4  # so that the spare room fits within it
            search.wanted += problem.y * self._spare_room(problem, search.target(tol))
        needs_finish = search.in_rounds(
            tol,
            lambda free: max(self.patience, NEWTON_STEPS * self.finish_effort(n, free)),
            lambda steps, violation: self.report(done + steps, violation),
        )
        self.crawled, done = search.crawled, done + search.steps
        if done >= self.next_look and search.steps < left:
            found, effort = self._shortcut(problem, search.alpha, tol, done)
            if found is not None:
                return found, search.steps, effort
        if not needs_finish:
            return search.alpha, search.steps, 0.0
        effort = max(self.crawled, self.patience)
        self.crawled, self.patience = 0.0, 2 * effort
        return search.alpha, search.steps, effort

    def _shortcut(
        self, problem: DualProblem, alpha: Array, tol: float, done: int
    ) -> tuple[Array | None, float]:
        """What `low_rank` finds, and the effort that finishing it is worth."""
        n, self.next_look = len(alpha), 2 * done
        gradient = problem.gradient(alpha)
        before, self.objective = self.objective, alpha @ (gradient + problem.p) / 2
        is_far = abs(before - self.objective) > 0.15 * abs(self.objective)
        is_last = done > problem.patience(alpha, gradient, tol)
        share = SHORTCUT_SHARE if is_far and not is_last else 4
        effort = share * done * working_set.step_effort(n)
        if effort < 1.5 * self.tried:
            return None, 0.0
        self.tried = effort
        found, is_stand_in = low_rank.shortcut(problem, self.K, alpha, tol, effort)
        if found is None:
            return None, 0.0
        n_free = int(np.count_nonzero((found > 0) & (found < problem.C)))
        wanted = NEWTON_STEPS * self.finish_effort(n, n_free)
        self.next_look, self.is_over = np.inf, is_stand_in and wanted > effort
        return found, wanted if wanted <= effort else 0.0

    def _spare_room(self, problem: DualProblem, violation: float) -> float:
        """How far to aim clear of the margin, when the gap is wide though `tol` is met.

        C is then so large that the least slack costs more than all of ½‖w‖².
        """
        if not isinstance(self.K, DoubledGram):
            return 2 * violation
        epsilon = float(problem.p[0] + problem.p[self.K.n]) / 2
        return min(2 * violation, epsilon / 2)
