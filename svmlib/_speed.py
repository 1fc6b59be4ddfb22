"""The one door to `_fast`, which holds all that exists only for speed.

Each function here says what it does without that folder. With it, the answers are the
same within the solver's tolerance.
"""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import Any

import numpy as np

from svmlib._arrays import Array, Matrix, in_runs
from svmlib.kernels import Kernel
from svmlib.problem import DualProblem

try:
    from svmlib._fast import (
        lazy_kernel,
        loops,
        pairs,
        rounds,
        row_loops,
        threads,
        working_set,
    )
except ModuleNotFoundError:  # the folder is gone, or only NumPy is installed
    FAST = False
else:
    FAST = True


def kernel(
    plain: Kernel, cache_size: float, for_auto: bool, reused: bool = False
) -> Kernel:
    """The kernel, made to compute only the values that are used, and in tiles.

    Its Gram matrix takes at most `cache_size` megabytes. It is laid out for
    `solver="auto"` if `for_auto`, and for many solves if `reused`.
    """
    if FAST:
        return lazy_kernel.LazyKernel(
            **vars(plain), cache_size=cache_size, for_auto=for_auto, reused=reused
        )
    return plain


def scores(
    plain: Kernel, Z: Matrix, points: Matrix, coef: Array, sizes: Array
) -> Array:
    """(K(Z, points) @ coef)ᵀ, in a part for each run of points of these sizes."""
    if FAST:
        return lazy_kernel.scores(plain, Z, points, coef, sizes)
    return in_runs(plain(Z, points), coef, sizes)


def quick_round(
    problem: DualProblem,
    report: Callable,
    finish_effort: Callable[[int, int], float],
    shrinking: bool,
) -> Callable | None:
    """A stand-in for `smo.smo_round`, or None if that is the one to use."""
    if FAST:
        return rounds.Rounds(problem, report, finish_effort, shrinking)
    return None


def solve_pairs(
    X: Matrix,
    members: Sequence[Array],
    C: Array,
    nu: float | None,
    plain: Kernel,
    tol: float,
    max_iter: int,
    cache_size: float,
    found: Any,
    done: Callable[[int], object],
) -> Array:
    """Put some one-against-one machines in `found`, and return the others' numbers."""
    if FAST:
        return pairs.solve(
            X, members, C, nu, plain, tol, max_iter, cache_size, found, done
        )
    return np.arange(len(found.b))


def compiled_loop(loop: Callable, seconds: float) -> Callable:
    """A loop over `_rows`, compiled if work that takes NumPy so long repays that."""
    return row_loops.fastest(loop, seconds) if FAST else loop


def all_cores(kernel_values: float) -> AbstractContextManager:
    """Lets work of this size use every core."""
    return threads.all_cores(kernel_values) if FAST else nullcontext()


def suits_threads(n_rows: int, n_fits: int = 1) -> bool:
    """Whether kernel machines of this size are best fitted side by side."""
    return FAST and working_set.suits_threads(n_rows, n_fits)


def side_by_side(work: Callable, items: Sequence, sizes: Array) -> None:
    """`work` on each item. An item's size is the rows of the machine that it fits."""
    if suits_threads(int(sizes.mean()), len(items)):
        threads.largest_first(work, items, sizes)
    else:
        for item in items:
            work(item)


def needs_compiling() -> bool:
    """Whether compiling now would save a later process the trouble."""
    return FAST and loops.KERNEL.is_missing_from_cache()


def compile_now() -> None:
    """Load the kernel machines' loops, without waiting for work that repays it."""
    if FAST:
        loops.KERNEL.load()
