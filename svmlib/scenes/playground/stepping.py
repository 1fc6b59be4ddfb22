"""A fit with SMO stopped part of the way (chapter 8)."""

from itertools import islice
from typing import Any, NamedTuple

from svmlib.problem import DualProblem, Solution
from svmlib.solvers.smo import runs_away, smo_steps

MOST_STEPS = 1000


class Progress(NamedTuple):
    step: int
    last: int  # the steps that the slowest machine takes, up to MOST_STEPS
    finishes: bool  # whether SMO stops there of its own accord
    pair: list[int]  # the rows just moved, if there is only one machine

    @property
    def finished(self) -> bool:
        return self.finishes and self.step == self.last


class StopAfter:
    """The solver "smo_steps", which also runs on to see how long SMO would take."""

    def __init__(self, step: int) -> None:
        self._step = step
        self._lengths: list[int] = []
        self._pair: list[int] = []
        self._finishes = True

    def __call__(self, problem: DualProblem, tol: float, **_: Any) -> Solution:
        alpha, length, ran_away = problem.start(), 0, False
        for move in islice(smo_steps(problem, tol), MOST_STEPS):
            if ran_away := runs_away(problem, move.alpha):
                break
            length += 1
            if length <= self._step:
                alpha, self._pair = move.alpha, [move.i, move.j]
        self._lengths.append(length)
        if ran_away or length == MOST_STEPS:
            self._finishes = False
        return problem.solution(alpha, tol, min(self._step, length))

    def progress(self, n_points: int) -> Progress:
        last, alone = max(self._lengths), len(self._lengths) == 1
        rows = [k % n_points for k in self._pair] if alone else []  # SVR has 2 α a row
        return Progress(min(self._step, last), last, self._finishes, rows)
