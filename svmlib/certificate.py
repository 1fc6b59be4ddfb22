"""The proof that comes with every fit: dual ≤ optimum ≤ primal (chapter 2).

Any feasible α gives a lower bound on the best objective, and any f gives an upper one.
`problem` computes the two, and this file judges whether they are close enough. Read
`solvers.smo` next or, before chapter 8, `machine`.
"""

from dataclasses import dataclass, field, replace
from math import isfinite

LARGEST_RELATIVE_GAP = 0.01


@dataclass(frozen=True)
class Certificate:
    """The proof that comes with a fit, computed from the solution alone.

    Attributes
    ----------
    primal, dual
        The best possible objective lies between them: dual ≤ optimum ≤ primal.
    kkt_violation
        How far the worst point is from its KKT condition.
    iterations
        The steps that the solver took.
    converged
        Whether the violation is within `tol`, and the gap is under 1 %.
    convex
        Whether Q is positive semi-definite; None if unknown. If it is not, a small
        gap does not prove that the solution is the best one.
    constant
        Whether f is all but the same at every training point. It may still be optimal.

    Examples
    --------
    >>> from svmlib import SVC
    >>> certificate = SVC(kernel="linear").fit([[0], [2]], [0, 1]).certificate_
    >>> certificate.primal, certificate.dual, certificate.gap
    (0.5, 0.5, 0.0)
    """

    primal: float
    dual: float | None
    kkt_violation: float | None
    iterations: int
    converged: bool | None
    convex: bool | None
    constant: bool = field(default=False, repr=False)

    @property
    def gap(self) -> float | None:
        """primal − dual: the most by which the solution can miss the optimum."""
        return None if self.dual is None else self.primal - self.dual

    @property
    def relative_gap(self) -> float | None:
        """The gap as a share of the objective."""
        return None if self.dual is None else _relative_gap(self.primal, self.dual)

    def __str__(self) -> str:
        lines = []
        for name in ("primal", "dual", "gap", "kkt_violation", "converged", "convex"):
            value = getattr(self, name)
            if isinstance(value, float):
                # Rounding noise differs between machines and means nothing.
                noise = name in ("gap", "kkt_violation") and value < 1e-9
                value = "below 1e-9" if noise else f"{value:.7g}"
            lines.append(f"{name:<15}{value}")
        if self.convex is False:
            lines.append(
                "The kernel is not positive semi-definite: the gap is no proof."
            )
        if self.constant:
            lines.append("f has collapsed to a constant.")
        return "\n".join(lines)


def judge(
    evidence: Certificate, tol: float, rounding: float, negligible: float = 0.0
) -> Certificate:
    """The same certificate with its verdict, `converged`.

    float64 blurs a violation by about `rounding`, and an objective by `negligible`.
    """
    primal, dual, violation = evidence.primal, evidence.dual, evidence.kkt_violation
    assert dual is not None and violation is not None
    if primal < dual <= primal + 1e-7 * abs(dual):
        dual = primal  # only rounding has crossed the two bounds

    meets_kkt = violation <= tol and rounding <= tol
    gap_is_small = abs(_relative_gap(primal, dual)) <= LARGEST_RELATIVE_GAP
    is_negligible = max(abs(primal), abs(dual)) < negligible
    optimum_is_zero = evidence.constant and is_negligible  # beside 0, no gap is small
    converged = meets_kkt and (gap_is_small or optimum_is_zero)
    return replace(evidence, dual=dual, converged=bool(converged))


def is_constant(variation: float, terms: float, wanted: float) -> bool:
    """Whether an f that varies by so much over the training points has collapsed.

    `wanted` is the range of the targets. `terms` is the size of those that f adds up:
    where they are large and cancel, what is left is only the solver's tolerance.
    """
    return bool(variation <= min(1e-6 * max(terms, wanted), 1e-2 * wanted))


def _relative_gap(primal: float, dual: float) -> float:
    gap = primal - dual
    return gap / max(abs(primal), abs(dual)) if gap and isfinite(gap) else gap
