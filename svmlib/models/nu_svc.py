"""The classifier with ν in place of C: `nu.classifier` for any labels (chapter 11)."""

import warnings
from typing import Any, Self

from numpy.typing import ArrayLike

from svmlib import nu
from svmlib._arrays import Array, Matrix
from svmlib._checks import check_number
from svmlib.models.kernel_classifier import KernelClassifier
from svmlib.models.reporting import progress_of, warn_if_unproven
from svmlib.multiclass import Task, Tasks
from svmlib.packing import Packed


class NuSVC(KernelClassifier):
    """Support vector classifier, tuned by the share of points inside the margin.

    Parameters
    ----------
    nu
        At most this share of the points are inside the margin or misclassified, and
        at least this share are support vectors. It cannot exceed twice the smaller
        class's share.
    kernel, degree, gamma, coef0, class_weight, strategy
        As for `SVC`.
    probability, decision_function_shape, break_ties, random_state
        As for `SVC`.
    shrinking, tol, cache_size, max_iter, solver, verbose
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

    def __init__(
        self,
        *,
        nu: float = 0.5,
        kernel: Any = "rbf",
        degree: int = 3,
        gamma: float | str = "scale",
        coef0: float = 0.0,
        shrinking: bool = True,
        probability: bool = False,
        tol: float = 1e-3,
        cache_size: float = 200,
        class_weight: Any = None,
        max_iter: int = -1,
        decision_function_shape: str = "ovr",
        break_ties: bool = True,
        random_state: Any = None,
        strategy: str = "ovo",
        solver: str = "auto",
        verbose: bool = False,
    ) -> None:
        self.nu = nu
        self.kernel = kernel
        self.degree = degree
        self.gamma = gamma
        self.coef0 = coef0
        self.shrinking = shrinking
        self.probability = probability
        self.tol = tol
        self.cache_size = cache_size
        self.class_weight = class_weight
        self.max_iter = max_iter
        self.decision_function_shape = decision_function_shape
        self.break_ties = break_ties
        self.random_state = random_state
        self.strategy = strategy
        self.solver = solver
        self.verbose = verbose

    def fit(
        self, X: Matrix, y: ArrayLike, sample_weight: ArrayLike | None = None
    ) -> Self:
        """Learn from the rows of X and their labels y. Weights bound each α."""
        X = self._check_kernel_and_points(X)
        check_number("nu", self.nu, above=0, most=1)
        self._check_options()
        labels, classes, weights = self._check_classes(X, y, sample_weight)

        tasks = Tasks(labels, classes, self.strategy, weights)
        nu.require_feasible(self.nu, tasks, weights)
        found = self._solve(X, tasks, weights)
        self._keep_machines(X, found)
        if self.probability:
            self._calibrate(X, tasks, weights, sample_weight)
        if found.collapsed:
            warnings.warn(
                "The margin has collapsed: the classes overlap more than "
                f"nu={self.nu:g} allows, and the model may be noise. Raise nu, or "
                "scale X.",
                stacklevel=2,
            )
        warn_if_unproven(self)
        return self

    def _solve(self, X: Matrix, tasks: Tasks, weights: Array) -> Packed:
        with progress_of(self, len(tasks)) as progress:
            engine = self._engine(progress.report)

            def fit_task(task: Task) -> nu.NuMachine:
                points, bounds = engine.part(X, task.rows), weights[task.rows]
                return engine.fit(nu.classifier, points, task.signs, self.nu, bounds)

            return engine.each(
                fit_task, tasks, X, weights, self.nu, done=progress.machine_done
            )
