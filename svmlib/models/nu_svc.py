"""The classifier with ν in place of C: `nu.classifier` for any labels (chapter 11)."""

import warnings
from typing import Any, Self

from numpy.typing import ArrayLike

from svmlib import multiclass, nu
from svmlib._arrays import Matrix
from svmlib._checks import check_number
from svmlib.models.classifier import Classifier
from svmlib.models.kernel_model import KernelModel
from svmlib.models.reporting import progress_of, warn_if_unproven
from svmlib.models.support_vectors import keep_machines


class NuSVC(Classifier, KernelModel):
    """Support vector classifier, tuned by the share of points inside the margin.

    Parameters
    ----------
    nu
        At most this share of the points are inside the margin or misclassified, and
        at least this share are support vectors. It cannot exceed twice the smaller
        class's share.
    kernel, degree, gamma, coef0, class_weight, strategy
        As for `SVC`.
    tol, cache_size, max_iter, solver, verbose
        As for `SVC`.

    Attributes
    ----------
    support_, alpha_, dual_coef_, coef_, intercept_, estimators_
        As for `SVC`, scaled so that the margins are at f = ±1.
    certificate_
        The proof for the problem before that scaling.

    Examples
    --------
    >>> NuSVC(kernel="linear", nu=0.25).fit([[0], [1], [3], [4]], [0, 0, 1, 1]).coef_
    array([[1.]])
    """

    _equivalent_C: float  # that of the `SVC` with the same f

    def __init__(
        self,
        *,
        nu: float = 0.5,
        kernel: Any = "rbf",
        degree: int = 3,
        gamma: float | str = "scale",
        coef0: float = 0.0,
        tol: float = 1e-3,
        cache_size: float = 200,
        class_weight: Any = None,
        max_iter: int = -1,
        strategy: str = "ovo",
        solver: str = "auto",
        verbose: bool = False,
    ) -> None:
        self.nu = nu
        self.kernel = kernel
        self.degree = degree
        self.gamma = gamma
        self.coef0 = coef0
        self.tol = tol
        self.cache_size = cache_size
        self.class_weight = class_weight
        self.max_iter = max_iter
        self.strategy = strategy
        self.solver = solver
        self.verbose = verbose

    def fit(
        self, X: Matrix, y: ArrayLike, sample_weight: ArrayLike | None = None
    ) -> Self:
        """Learn from the rows of X and their labels y. Weights bound each α."""
        X = self._check_kernel_and_points(X)
        check_number("nu", self.nu, above=0, most=1)
        labels, classes, weights = self._check_classes(X, y, sample_weight)

        tasks = multiclass.tasks(labels, classes, self.strategy, weights)
        nu.require_feasible(self.nu, tasks, weights)
        with progress_of(self, len(tasks)) as progress:
            engine = self._engine(progress.report)

            def fit_task(task: multiclass.Task) -> nu.NuMachine:
                points, bounds = engine.part(X, task.rows), weights[task.rows]
                machine = engine.fit(nu.classifier, points, task.signs, self.nu, bounds)
                progress.machine_done()
                return machine

            machines = engine.each(fit_task, tasks)

        keep_machines(self, X, labels, classes, tasks, machines)
        for member, machine in zip(self.estimators_, machines):
            member._equivalent_C = machine.C
        if any(machine.collapsed for machine in machines):
            warnings.warn(
                "The margin has collapsed: the classes overlap more than "
                f"nu={self.nu:g} allows, and the model may be noise. Raise nu, or "
                "scale X.",
                stacklevel=2,
            )
        warn_if_unproven(self)
        return self
