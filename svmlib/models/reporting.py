"""What a model says as it fits: its progress, and a warning when it falls short."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, NamedTuple

from sklearn.base import is_regressor
from sklearn.exceptions import ConvergenceWarning

from svmlib import multiclass
from svmlib.engine import doubts
from svmlib.solvers.progress import Report, ignore

TINY_TARGETS = " If y is tiny, scale it up: C is the price of one unit of it."


class Progress(NamedTuple):
    report: Report  # for the solver
    machine_done: Callable[..., object]  # with how many, if not just one


@contextmanager
def progress_of(
    model: Any, machines: int = 1, unit: str = "step", measure: str = "KKT violation"
) -> Iterator[Progress]:
    """If the model is `verbose`, a bar of its machines or, with one, of the steps."""
    if not model.verbose:
        yield Progress(ignore, lambda *_: None)
        return
    from tqdm.auto import tqdm

    total, unit = (machines, "machine") if machines > 1 else (None, unit)
    with tqdm(desc=type(model).__name__, total=total, unit=f" {unit}s") as bar:

        def report(steps: int, value: float) -> None:
            bar.set_postfix_str(f"{measure} {value:.3g}", refresh=False)
            bar.update(max(0, steps - bar.n))

        yield (
            Progress(ignore, bar.update) if total else Progress(report, lambda *_: None)
        )


def warn_if_unproven(model: Any) -> None:
    softer = "a lower C" if hasattr(model, "C") else "a larger nu"
    proof, which = model.certificate_, ""
    table: Any = getattr(model, "_proofs", ())
    if proof.converged is False and len(table) > 1:
        # The sums could hide the figures of one machine.
        (short,) = (table[:, 4] == 0).nonzero()
        proof = replace(multiclass.from_row(table[short[0]]), convex=proof.convex)
        which = (
            f" These figures are of estimators_[{short[0]}]; {len(short)} of the "
            f"{len(table)} machines fell short."
        )
    for field, doubt in doubts(proof, model.max_iter, softer).items():
        category = ConvergenceWarning if field == "converged" else UserWarning
        if field == "converged":
            doubt += TINY_TARGETS if is_regressor(model) else which
        warnings.warn(doubt, category, stacklevel=3)
    proof = model.certificate_
    if proof.constant and (
        proof.converged is not False or not 0 <= model.max_iter <= proof.iterations
    ):
        warnings.warn(
            f"The model has collapsed to a constant: {_cause_of_collapse(model)}",
            stacklevel=3,
        )


def _cause_of_collapse(model: Any) -> str:
    if hasattr(model, "offset_"):
        return (
            "no plane parts these points from the origin, or the kernel cannot tell "
            'them apart. Use kernel="rbf", or raise gamma.'
        )
    cures = ["raise C"] if hasattr(model, "C") else []
    if getattr(model, "epsilon", 0):
        cures.append("lower epsilon")
    if hasattr(model, "kernel"):
        cures.append("change the kernel or its gamma")
    return (
        "f(x) is all but the same at every training point. Scale X (with "
        f"StandardScaler, say), or {', or '.join(cures)}."
    )
