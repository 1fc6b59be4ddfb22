"""One-against-one with no Python for each machine (chapter 6).

The pairs of classes are solved in batches. A machine that is large, or that SMO does
not plainly settle, is left for the ordinary way, which has the finish and the warnings.
"""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np

from svmlib._arrays import Array, Matrix
from svmlib._fast import lockstep
from svmlib._fast.batch import Batch, Verdicts
from svmlib._fast.loops import KERNEL
from svmlib._fast.sources import Source, sources
from svmlib._fast.threads import all_cores, spread
from svmlib._fast.working_set import EXACT, MOST_CHOSEN
from svmlib.kernels import Kernel, is_psd

MOST_ENTRIES = 2**15  # of a batch's tables, so that they stay in the cache
MOST_WORK = 2**23  # its machines' rows × rows; more would delay Ctrl-C
LEAST_WORK = 2**19  # less is not worth handing to another thread


def solve(
    X: Matrix,
    members: Sequence[Array],
    C: Array,
    nu: float | None,
    kernel: Kernel,
    tol: float,
    max_iter: int,
    cache_size: float,
    found: Any,
    done: Callable[[int], object],
) -> Array:
    """Fill in `found`, a `packing.Packed`. Returns the machines that are left."""
    job = _Job(members, C, nu, kernel, tol, max_iter, found, done)
    sizes = job.sizes[job.first] + job.sizes[job.second]
    todo = np.argsort(-sizes, kind="stable")
    todo = todo[sizes[todo] <= MOST_CHOSEN]
    seconds = 5e-9 * sizes**2 + 2.5e-6 * sizes  # that compiling would save on each
    if not KERNEL.ready(seconds[todo].sum()):  # NumPy gains only on the tiny ones
        todo = todo[sizes[todo] <= EXACT]
        KERNEL.spend(seconds[todo].sum())
    with all_cores(np.square(sizes[todo]).sum()):
        for source in sources(kernel, X, members, cache_size) if len(todo) else ():
            served = (
                source.has_class[job.first[todo]] & source.has_class[job.second[todo]]
            )
            spread(partial(job.solve, source), list(_batches(todo[served], sizes)))
            todo = todo[~served]
    return (~job.is_solved).nonzero()[0]


def _batches(numbers: Array, sizes: Array) -> Iterator[Array]:
    """Runs of machines, which come largest first."""
    total = float(np.square(sizes[numbers]).sum())
    parts = 2 * min(3, -(-total // (8 * LEAST_WORK))) if total > LEAST_WORK else 1
    work = min(MOST_WORK, 1.1 * total / parts)
    while len(numbers):
        n = sizes[numbers[0]]
        count = MOST_ENTRIES // n
        if KERNEL.loaded:
            count = min(count, int(-(-work // n**2)))
        yield numbers[:count]
        numbers = numbers[count:]


class _Job:
    def __init__(
        self,
        members: Sequence[Array],
        C: Array,
        nu: float | None,
        kernel: Kernel,
        tol: float,
        max_iter: int,
        found: Any,
        done: Callable[[int], object],
    ) -> None:
        self.nu, self.kernel, self.tol = nu, kernel, tol
        self.max_iter = max_iter if max_iter >= 0 else 2**62
        self.found, self.done = found, done
        self.sizes = np.array([len(rows) for rows in members])
        self.first, self.second = np.triu_indices(len(members), 1)
        self.steps = np.zeros(len(self.first), dtype=int)
        self.is_solved = np.full(len(self.first), False)
        self.own = threading.local()  # fresh memory costs more than filling it does
        # Row N, past the last, belongs to no class and pads the short ones.
        self.C, self.codes = np.append(C, 0), np.full(len(C) + 1, -1)
        width = min(self.sizes.max(), MOST_CHOSEN)
        self.members = np.full((len(members), width), len(C))
        for c, rows in enumerate(members):
            self.members[c, : len(rows)], self.codes[rows] = rows[:width], c

    def solve(
        self, source: Source, numbers: Array, aim: Any = None, beta: Any = None
    ) -> None:
        """Store the machines that converge, and try again those that nearly do."""
        i, j = self.first[numbers], self.second[numbers]
        sizes = self.sizes[i] + self.sizes[j]
        sides = [self.members[c, : self.sizes[c].max()] for c in (i, j)]
        rows = np.sort(np.hstack(sides), axis=1)[:, : sizes.max()]
        codes, index = self.codes[rows], source.place[rows]
        y = 1.0 * (codes == j[:, None]) - (codes == i[:, None])
        diagonal = source.diagonal[index] * np.abs(y)
        largest = np.abs(diagonal).max(axis=1)
        if not self.kernel.known_psd:
            first_row = source.K[index[:, :1], index] * y
            largest = np.maximum(largest, np.abs(first_row).max(axis=1))
        batch = Batch(y, self.C[rows], largest, self.nu)

        is_exact = sizes <= EXACT
        aim = np.where(is_exact, 1e-12, self.tol) if aim is None else aim
        beta = batch.start() if beta is None else beta[:, : sizes.max()].copy()
        wanted = batch.at_zero.copy()
        state = diagonal, batch.low, batch.high, batch.group, beta, wanted, aim
        left = self.max_iter - self.steps[numbers]
        steps, settled = self._descend(source, index, sizes, state, left)
        self.steps[numbers] += steps

        proof = batch.certify(beta, wanted, self.tol)
        good = proof.converged & settled
        # The ordinary way can narrow an exact solution's gap, and centres linear X.
        good &= ~is_exact | (proof.primal - proof.dual <= 1e-6 * np.abs(proof.dual))
        if self.kernel.name == "linear":
            good &= proof.rounding <= 1e-9
        convex = np.ones(len(y))
        for m in () if self.kernel.known_psd else good.nonzero()[0]:
            convex[m] = _is_psd(source.K, index[m, : sizes[m]])
        self._store(numbers, good, rows, beta, proof, convex)

        may_gain = settled & ~is_exact & (aim > 1e-4 * self.tol) & (proof.rho > 0)
        if (again := may_gain & ~proof.converged).any():
            aim = np.minimum(aim / 10, self.tol * proof.rho / 2)
            self.solve(source, numbers[again], aim[again], beta[again])

    def _descend(
        self, source: Source, index: Array, sizes: Array, state: tuple, left: Array
    ) -> tuple[Array, Array]:
        """Each machine's steps, and whether it stopped short of its limit."""
        steps = np.zeros(len(sizes), dtype=np.int64)
        if not KERNEL.loaded:
            limit = np.minimum(left, 4 * sizes + 20)
            lockstep.descend_each(source.K, index, (*state, limit, steps))
        else:
            each = np.where(sizes <= EXACT, np.minimum(sizes + 5, 200), 50)
            limit = np.minimum(left, sizes * each)
            if len(getattr(self.own, "space", ())) < sizes.max() ** 2:
                self.own.space = np.empty(sizes.max() ** 2)
            values = source.K, source.left, source.shape, index, sizes
            KERNEL.loops.descend_each(*values, *state, limit, steps, self.own.space)
        return steps, steps < limit

    def _store(
        self,
        numbers: Array,
        good: Array,
        rows: Array,
        beta: Array,
        proof: Verdicts,
        convex: Array,
    ) -> None:
        m, k = (beta * good[:, None]).nonzero()
        coef, i, j = (
            beta[m, k] / proof.rho[m],
            self.first[numbers],
            self.second[numbers],
        )
        self.found.coef[np.where(coef > 0, i[m], j[m] - 1), rows[m, k]] = coef
        kept = numbers[good]
        self.found.b[kept] = proof.b[good] / proof.rho[good]
        figures = proof.primal, proof.dual, proof.violation, self.steps[numbers]
        table = np.column_stack([*figures, good, convex, proof.constant])
        self.found.proofs[kept], self.is_solved[kept] = table[good], True
        self.done(len(kept))


def _is_psd(K: Array, rows: Array) -> bool | None:
    """`kernels.is_psd`, after a quicker test that suffices if it passes."""
    block = K[rows[:, None], rows]
    if len(rows) <= 1000:
        with suppress(np.linalg.LinAlgError):
            np.linalg.cholesky(
                block + 1e-7 * block.diagonal().max() * np.eye(len(rows))
            )
            return True
    return is_psd(block)
