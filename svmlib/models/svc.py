"""The support vector classifier: `machine.classifier` for any labels."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from svmlib._arrays import Array, Matrix
from svmlib._checks import check_number
from svmlib.machine import Machine
from svmlib.models.kernel_classifier import KernelClassifier
from svmlib.models.reporting import progress_of, warn_if_unproven
from svmlib.multiclass import Task, Tasks
from svmlib.packing import Packed


class SVC(KernelClassifier):
    """Support vector classifier, with a hard or a soft margin.

    Parameters
    ----------
    C
        The price of a unit of slack. `float("inf")` is the hard margin.
    kernel
        "linear", "poly", "rbf", "sigmoid", "precomputed", or a function of two sets
        of points that returns their matrix of kernel values. With a function, X may
        also be a list of strings or other objects.
    degree, gamma, coef0
        A named kernel's parameters; a function is not given them. `gamma="scale"` is
        1 / (features × variance of X) and `"auto"` is 1 / features.
    shrinking
        Whether "auto" may set aside the points that seem settled. It changes the time,
        and not the answer.
    probability
        Whether to fit `predict_proba` too, by Platt scaling. It takes five more fits.
    tol
        The largest KKT violation that counts as converged.
    cache_size
        Megabytes of kernel values to keep.
    class_weight
        A dict of factors on C, or "balanced" to give each class the same total.
    max_iter
        The most steps for each machine, or −1 for no limit.
    decision_function_shape
        "ovr" for a column a class, or "ovo" for a column a pair of classes.
    break_ties
        Whether a tied vote goes to the most confident class. If not it goes to the
        first, which is scikit-learn's default.
    random_state
        Seeds the folds for `probability`. Nothing else is random.
    strategy
        What to train for more than two classes: "ovo" or "ovr".
    solver
        "auto", "smo", "quadprog", or "quadprog_primal" for the linear kernel.
        Two more are for study: "smo_steps" is SMO alone, to stop with `max_iter`, and
        "gradient_ascent" is slow and regularises the bias.
    verbose
        Whether to show progress.

    Attributes
    ----------
    support_, support_vectors_, n_support_
        The rows with α > 0, grouped by class; those points; their count by class.
    alpha_, dual_coef_
        α for every row, and yᵢαᵢ for the support vectors. With more than two
        classes, each of `estimators_` has its own, and `dual_coef_` packs them all as
        scikit-learn does.
    coef_, intercept_
        w (linear kernel only) and b.
    estimators_
        The two-class machines.
    certificate_
        The proof of optimality: see `svmlib.Certificate`.

    Raises
    ------
    NotSeparableError
        From `fit`, if C is infinite and no hard margin exists.
    numpy.linalg.LinAlgError
        From `fit`, if one exists but the Gram matrix is numerically singular.

    Examples
    --------
    >>> model = SVC(kernel="linear", C=float("inf")).fit([[0], [2]], ["no", "yes"])
    >>> model.coef_, model.intercept_
    (array([[1.]]), array([-1.]))
    >>> model.predict([[3]]).tolist()
    ['yes']
    """

    def __init__(
        self,
        *,
        C: float = 1.0,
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
        self.C = C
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
        """Learn from the rows of X and their labels y. Weights multiply C."""
        X = self._check_kernel_and_points(X)
        check_number("C", self.C, above=0, most=np.inf)
        self._check_options()
        labels, classes, weights = self._check_classes(X, y, sample_weight)

        # Two classes are one task. More are one for each pair, or for each class.
        tasks = Tasks(labels, classes, self.strategy, weights)
        self._keep_machines(X, self._solve(X, tasks, weights))
        if self.probability:
            self._calibrate(X, tasks, weights, sample_weight)
        warn_if_unproven(self)
        return self

    def _solve(self, X: Matrix, tasks: Tasks, weights: Array) -> Packed:
        with progress_of(self, len(tasks)) as progress:
            engine = self._engine(progress.report)
            C = np.where(weights > 0, self.C, 0) * weights  # as C may be infinite

            def fit_task(task: Task) -> Machine:
                points = engine.part(X, task.rows)
                return engine.classifier(points, task.signs, C[task.rows], task.rows)

            return engine.each(fit_task, tasks, X, C, done=progress.machine_done)
