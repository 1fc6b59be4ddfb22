"""From data to f(x): classes, regression and one class (chapters 1 to 4, 10 and 11).

Each machine is the same three steps. Compute the Gram matrix K. State a `DualProblem`
and solve it for α and b. Keep the points whose α is not 0, which give

    f(x) = Σ coefᵢ K(xᵢ, x) + b.

The models, such as `SVC`, call these functions. To follow one fit before chapter 8,
begin at `classifier`, go on to `problem`, and take the solver on trust.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from svmlib._arrays import Array, Matrix, take
from svmlib._checks import check_number, finite_points, one_each
from svmlib.certificate import Certificate
from svmlib.kernels import Kernel, KernelFunction, as_kernel
from svmlib.problem import DualProblem, Solution
from svmlib.solvers import smo

__all__ = ["Machine", "classifier", "one_class", "regressor"]

LINEAR = Kernel("linear")
Solver: TypeAlias = Callable[[DualProblem], Solution]


@dataclass(frozen=True, eq=False, repr=False)
class Machine:
    """A fitted f(x) = Σ coefᵢ K(xᵢ, x) + b. Call it on points, one a row.

    Attributes
    ----------
    support, points, coef
        The support vectors: their rows of X, those points, and their weights in f.
    b
        The bias.
    alpha, certificate
        The solution of the dual problem, and its proof.
    """

    kernel: KernelFunction
    support: Array
    points: Matrix
    coef: Array
    b: float
    alpha: Array
    certificate: Certificate

    def __call__(self, Z: Matrix) -> Array:
        Z = finite_points(Z, features=self.points.shape[1])
        return self.kernel(Z, self.points) @ self.coef + self.b

    def __repr__(self) -> str:
        return f"<Machine with {len(self.support)} support vectors\n{self.certificate}>"


def classifier(
    X: Matrix,
    y: ArrayLike,
    C: ArrayLike = 1.0,
    kernel: KernelFunction = LINEAR,
    solve: Solver = smo.solve,
) -> Machine:
    """The widest margin between points with signs y. The sign of f is the class::

        minimise ½‖w‖² + C Σξᵢ   subject to   yᵢ f(xᵢ) ≥ 1 − ξᵢ,  ξᵢ ≥ 0

    `C=np.inf` allows no slack: it is the hard margin.

    Examples
    --------
    >>> from svmlib import datasets
    >>> X, y = datasets.setosa()
    >>> f = classifier(X, y, C=np.inf)
    >>> w = f.coef @ f.points  # the linear kernel's φ(x) is x
    >>> w.round(3), round(f.b, 3), f.certificate.converged
    (array([-1.294, -0.824]), 3.788, True)
    """
    X = finite_points(X)
    kernel = as_kernel(kernel, X)
    K = kernel(X, X)
    problem = DualProblem(K, y, C, p=-1.0, delta=0.0, known_psd=kernel.known_psd)
    if abs(problem.y.sum()) == len(problem.y):
        raise ValueError("y has only one sign. A classifier needs points of both.")
    solution = solve(problem)
    coef = solution.alpha * problem.y  # w = Σ αᵢyᵢ φ(xᵢ)
    return keep(kernel, X, coef, solution.b, solution)


def regressor(
    X: Matrix,
    t: ArrayLike,
    C: ArrayLike = 1.0,
    epsilon: float = 0.1,
    kernel: KernelFunction = LINEAR,
    solve: Solver = smo.solve,
) -> Machine:
    """The flattest f that keeps the targets t in a tube of half-width ε (chapter 10)::

        minimise ½‖w‖² + C Σ max(0, |tᵢ − f(xᵢ)| − ε)

    Each point appears twice: with sign +1 and multiplier α for the tube's top, and with
    sign −1 and α* for its bottom.

    Examples
    --------
    >>> regressor([[0], [1]], [0, 3], C=10, epsilon=0.5)([[0], [1]])
    array([0.5, 2.5])
    """
    check_number("epsilon", epsilon, least=0)
    X = finite_points(X)
    kernel = as_kernel(kernel, X)
    n = X.shape[0]
    t, C = one_each(t, n, "t"), one_each(C, n, "C")
    level = float(np.median(t))  # taking it from t moves only b, and keeps precision
    problem = DualProblem(
        K=np.tile(kernel(X, X), (2, 2)),  # [[K, K], [K, K]]
        y=np.repeat([1, -1], n),
        C=np.tile(C, 2),
        p=np.concatenate([epsilon - (t - level), epsilon + (t - level)]),
        known_psd=kernel.known_psd,
    )
    solution = solve(problem)
    coef = solution.alpha[:n] - solution.alpha[n:]  # α − α*
    return keep(kernel, X, coef, solution.b + level, solution)


def one_class(
    X: Matrix,
    nu: float = 0.5,
    weights: ArrayLike = 1.0,
    kernel: KernelFunction = LINEAR,
    solve: Solver = smo.solve,
) -> Machine:
    """A region f ≥ 0 that holds all but a share ν of the points (chapter 11)::

        minimise ½‖w‖² − νN·ρ + Σ max(0, ρ − wᵀφ(xᵢ)),       b = −ρ

    Examples
    --------
    >>> from svmlib.kernels import rbf
    >>> one_class([[0], [0.5], [1]], nu=0.1, kernel=rbf)([[0.4], [9]]) >= 0
    array([ True, False])
    """
    check_number("nu", nu, above=0, most=1)
    X = finite_points(X)
    kernel = as_kernel(kernel, X)
    y, C = np.ones(X.shape[0]), one_each(weights, X.shape[0], "weights")
    K, total = kernel(X, X), nu * C.sum()  # Σα = νN
    problem = DualProblem(K, y, C, p=0.0, delta=total, known_psd=kernel.known_psd)
    solution = solve(problem)
    # The region grows by the fit's own error, so that a point on its edge is inside.
    error = solution.certificate.kkt_violation or 0.0
    error += 1e4 * problem.rounding(solution.alpha)
    return keep(kernel, X, solution.alpha, solution.b + error, solution)


def keep(
    kernel: KernelFunction, X: Matrix, coef: Array, b: float, solution: Solution
) -> Machine:
    """The machine with a coef for each row of X, of which it needs those not 0."""
    (support,) = coef.nonzero()
    points, alpha, proof = take(X, support), solution.alpha, solution.certificate
    return Machine(kernel, support, points, coef[support], b, alpha, proof)
