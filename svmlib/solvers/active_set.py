"""The exact finish: Newton's method on the free variables (chapters 2 and 8).

Once we know which αᵢ sit at 0 and which at Cᵢ, the KKT conditions for the rest are
linear equations. Solve them; if the answer leaves the box, stop at the wall and fix
that variable; if it does not, free the fixed variable that most wants to move.
"""

import numpy as np

from svmlib._arrays import EPS, Array
from svmlib.problem import DualProblem

MOST_FREE = 3000


# The finish gets as much effort as SMO has just had, so neither can waste much. Effort
# is in rough microseconds: a model, not a clock, so that every run is the same.


def effort_of_smo(n: int, steps: int) -> float:
    return max(steps * (40 + n / 50), 2e4)


def effort_of_step(n: int, n_free: int) -> float:
    return 120 + n / 50 + n_free * n / 2000 + n_free**2 / 60 + n_free**3 / 1e5


def finish(
    problem: DualProblem, alpha: Array, effort: float, max_steps: int
) -> tuple[Array, int]:
    """Improve a feasible α until it is optimal or the effort is spent.

    Returns the new α and the number of steps.
    """
    problem.require_a_margin(alpha)
    if effort == 0:
        return alpha, 0
    K, y, C = problem.K, problem.y, problem.C
    alpha, gradient = alpha.copy(), problem.gradient(alpha)
    steps, blocked = 0, False
    while True:
        is_free = (alpha > 0) & (alpha < C)
        # After hitting a wall, settle the remaining variables before freeing more.
        if not blocked and not _free_worst(problem, alpha, gradient, is_free):
            break
        free = np.flatnonzero(is_free)
        effort -= effort_of_step(len(y), len(free))
        if effort < 0 or steps >= max_steps or len(free) > MOST_FREE:
            break
        direction, length = _newton(problem, free, gradient[free])
        wall = np.where(direction > 0, C[free], 0)
        with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
            room = np.where(direction != 0, (wall - alpha[free]) / direction, np.inf)
        length = min(length, room.min(initial=np.inf))
        if length == 0 and not blocked:
            break
        moved = np.clip(alpha[free] + length * direction, 0, C[free])
        moved[room <= length] = wall[room <= length]
        gradient += y * ((y[free] * (moved - alpha[free])) @ K[free])
        alpha[free] = moved
        problem.require_a_margin(alpha)
        steps, blocked = steps + 1, bool((room <= length).any())
    return _snap(problem, alpha, gradient), steps


def _free_worst(
    problem: DualProblem, alpha: Array, gradient: Array, is_free: Array
) -> bool:
    """Mark the most violating variables free; return False if α is optimal."""
    wanted = -problem.y * gradient
    can_rise, can_fall = problem.movable(alpha)
    noise = 4 * problem.rounding(alpha)
    offers = []
    for group in problem.groups:
        b = problem.bias_of(group, alpha, gradient)
        excess = np.where(can_rise & group, wanted - b, -np.inf)
        shortfall = np.where(can_fall & group, b - wanted, -np.inf)
        worst = np.maximum(excess, shortfall)
        if not (is_free & group).any():  # one variable cannot move alone
            offers.append((worst.max(), [excess.argmax(), shortfall.argmax()]))
        elif worst[is_free].max() > max(noise, worst.max() / 1000):
            return True  # the free variables themselves still disagree
        else:
            offers.append((worst.max(), [worst.argmax()]))
    violation, chosen = max(offers)
    is_free[chosen] = True
    return bool(violation > noise)


def _newton(problem: DualProblem, free: Array, gradient: Array) -> tuple[Array, float]:
    """A direction that keeps the equalities, and the best step length along it."""
    y = problem.y[free]
    # The first free variable of each group, its pivot, pays for the others' moves.
    pivot = np.arange(len(free))
    for group in problem.groups:
        pivot[group[free]] = pivot[group[free]][:1]
    others = np.flatnonzero(pivot != np.arange(len(free)))
    pivot = pivot[others]
    direction = np.zeros(len(free))
    if len(others) == 0:
        return direction, 0.0
    K = problem.K[np.ix_(free, free)]
    K = K[others] - K[pivot]
    hessian = K[:, others] - K[:, pivot]
    slope = (y * gradient)[others] - (y * gradient)[pivot]
    # Where the Hessian is singular, this ridge turns the step into a long slide
    # along the flat direction, to the next wall.
    ridge = 4 * EPS * len(free) * problem.largest or EPS
    ridged = hessian + ridge * np.eye(len(others))
    try:
        np.linalg.cholesky(ridged)  # which fails unless the problem is convex here
        move = np.linalg.solve(ridged, -slope)
    except np.linalg.LinAlgError:  # leave it to SMO
        return direction, 0.0
    if not move.any():
        return direction, 0.0
    move /= np.abs(move).max()
    direction[others] = move
    np.subtract.at(direction, pivot, move)
    curvature = max(move @ hessian @ move, ridge * (move @ move) / 100)
    return y * direction, max(0.0, float(-slope @ move / curvature))


def _snap(problem: DualProblem, alpha: Array, gradient: Array) -> Array:
    """Put on its wall any α that only rounding keeps off it."""
    effect = 1e-10 * problem.unit(alpha, gradient) / (problem.largest or 1.0)
    hair = min(1e-11 * alpha.max(), effect)
    alpha = np.where(problem.C - alpha <= np.minimum(hair, alpha), problem.C, alpha)
    return np.where((alpha <= hair) & (alpha < problem.C), 0.0, alpha)
