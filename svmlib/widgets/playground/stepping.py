"""A fit with SMO stopped part of the way (chapter 8)."""

from itertools import islice
from typing import Any, NamedTuple

from svmlib.models import OneClassSVM
from svmlib.problem import DualProblem, Solution
from svmlib.solvers import smo_steps

MOST_STEPS = 1000


class Progress(NamedTuple):
    step: int
    last: int  # the steps that the slowest machine takes, up to MOST_STEPS
    finishes: bool  # whether SMO stops there of its own accord
    pair: list[int]  # the rows just moved, if there is only one machine

    @property
    def finished(self) -> bool:
        return self.finishes and self.step == self.last


def fit_until(model: Any, inputs: tuple, step: int) -> Progress:
    """Fit the model, with SMO stopped after `step` steps of each machine."""
    lengths: list[int] = []
    cut_short: list[bool] = []
    pair: list[int] = []

    def solve(problem: DualProblem) -> Solution:
        alpha, count, runs_away = problem.start(), 0, False
        for move in islice(smo_steps(problem), MOST_STEPS):
            runs_away = problem.hard_margin and problem.rounding(move.alpha) > 1
            if runs_away:
                break
            count += 1
            if count <= step:
                alpha, pair[:] = move.alpha, [move.i, move.j]
        lengths.append(count)
        cut_short.append(runs_away or count == MOST_STEPS)
        return problem.solution(alpha, model.tol, min(step, count))

    model._solve = solve
    model.fit(*inputs)
    for machine in {model, *getattr(model, "estimators_", [])}:
        del machine._solve
    n, last = len(inputs[0]), max(lengths)
    rows = [k % n for k in pair] if len(lengths) == 1 else []  # SVR has two α a row
    progress = Progress(min(step, last), last, not any(cut_short), rows)
    if isinstance(model, OneClassSVM) and not progress.finished:
        # It widens its region by its own error, which here would hide every outlier.
        model.intercept_ -= model.certificate_.kkt_violation
        model.offset_ = -model.intercept_
    return progress
