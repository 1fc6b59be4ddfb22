"""One-against-one with no Python for each machine (chapter 6).

The pairs of classes are solved in batches. A machine that is large, or that SMO does
not plainly settle, is left for the ordinary way, which has the finish and the warnings.
"""

import threading
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np

from svmlib._arrays import Array, Matrix, take
from svmlib._fast import gram, lockstep, tiles
from svmlib._fast.batch import Batch
from svmlib._fast.loops import KERNEL
from svmlib._fast.threads import all_cores, spread
from svmlib._fast.working_set import EXACT, MOST_CHOSEN
from svmlib.kernels import Kernel, is_psd

MOST_ENTRIES = 2**15  # of a batch's tables, so that they stay in the cache
MOST_WORK = 2**23  # its rows × rows; more would delay Ctrl-C
LEAST_WORK = 2**19  # less is not worth handing to another thread


def solve(
    X: Matrix,
    members: Sequence[Array],
    C: Array,
    nu: float | None,
    kernel: Kernel,
    tol: float,
    cache_size: float,
    found: Any,
    done: Callable[[int], object],
) -> Array:
    """Fill in `found`, a `packing.Packed`. Returns the machines that are left."""
    job = _Job(members, C, nu, kernel, tol, found, done)
    sizes = job.sizes[job.first] + job.sizes[job.second]
    (small,) = (sizes <= MOST_CHOSEN).nonzero()
    small = small[np.argsort(-sizes[small], kind="stable")]
    work = float(np.square(sizes[small]).sum())
    seconds = 5e-9 * work + 2.5e-6 * sizes[small].sum()
    compiled = KERNEL.ready(seconds)
    if not compiled:  # NumPy gains only on the tiny ones
        small = small[sizes[small] <= EXACT]
        KERNEL.spend(seconds * len(small) / len(sizes))
    if not len(small):
        return np.arange(len(sizes))
    with all_cores(work):
        for source, numbers in job.sources(X, small, cache_size, compiled):
            spread(
                lambda some, source=source: job.solve(source, some),  # type: ignore[misc]
                list(_batches(numbers, sizes, compiled)),
            )
    return (found.proofs[:, 4] != 1).nonzero()[0]


@dataclass
class _Source:
    """Where the kernel values of some rows come from: K, or else `left`."""

    place: Array  # of each row of X, in those
    diagonal: Array
    K: Array
    left: Array
    shape: int = 0


class _Job:
    def __init__(
        self,
        members: Sequence[Array],
        C: Array,
        nu: float | None,
        kernel: Kernel,
        tol: float,
        found: Any,
        done: Callable[[int], object],
    ) -> None:
        self.C, self.nu, self.kernel, self.tol = np.append(C, 0), nu, kernel, tol
        self.found, self.done = found, done
        self.own = threading.local()  # fresh memory costs more than filling it does
        self.sizes = np.array([len(rows) for rows in members])
        self.first, self.second = np.triu_indices(len(members), 1)
        # Row N, past the last, belongs to no class and pads the short ones.
        self.members = np.full(
            (len(members), min(self.sizes.max(), MOST_CHOSEN)), len(C)
        )
        self.codes = np.full(len(C) + 1, -1)
        for c, rows in enumerate(members):
            self.members[c, : len(rows)], self.codes[rows] = rows[:MOST_CHOSEN], c

    def sources(
        self, X: Matrix, numbers: Array, cache_size: float, compiled: bool
    ) -> Iterator[tuple[_Source, Array]]:
        """Each source, and the machines that it serves."""
        kernel, n = self.kernel, X.shape[0]
        if compiled and (points := gram.cheap_points(kernel, X)) and kernel.known_psd:
            place = np.arange(n + 1) % n
            yield (
                _Source(
                    place, kernel.diagonal(X), gram.NOTHING, points.left, points.shape
                ),
                numbers,
            )
            return
        if kernel.name == "precomputed":
            yield _Source(np.arange(n + 1) % n, X.diagonal(), X, gram.NOTHING), numbers
            return
        # Classes go in bands, so that two bands' matrix fits in half of the cache.
        most_rows = (cache_size * 2**20 / 16) ** 0.5
        if not gram.is_costly(
            kernel, X
        ):  # computing twice is quicker than a cache miss
            most_rows = min(most_rows, max(1200, 4 * self.members.shape[1]))
        band, rows = np.zeros(len(self.sizes), dtype=int), 0
        for c, size in enumerate(self.sizes * (self.sizes.sum() > most_rows)):
            is_full = rows + size > most_rows / 2
            band[c], rows = band[c - 1] + is_full, size + (0 if is_full else rows)
        for bands in list(combinations(np.unique(band), 2)) or [(band[0],)]:
            inside = np.isin(band, bands)
            served = inside[self.first[numbers]] & inside[self.second[numbers]]
            (used,) = np.append(inside, False)[self.codes].nonzero()
            if served.any() and len(used) <= most_rows:
                part, place = take(X, used), np.zeros(n + 1, dtype=int)
                K, place[used] = tiles.matrix(kernel, part, part), np.arange(len(used))
                yield _Source(place, K.diagonal(), K, gram.NOTHING), numbers[served]
                numbers = numbers[~served]

    def solve(
        self, source: _Source, numbers: Array, aim: Any = None, beta: Any = None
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

        is_first, is_exact = aim is None, sizes <= EXACT
        aim = np.where(is_exact, 1e-12, self.tol) if is_first else aim
        beta = batch.start() if is_first else beta[:, : sizes.max()].copy()
        wanted, steps = batch.at_zero.copy(), np.zeros(len(y), dtype=np.int64)
        state = diagonal, batch.low, batch.high, batch.group, beta, wanted, aim
        if KERNEL.loaded:
            limit = sizes * np.where(is_exact, np.minimum(sizes + 5, 200), 50)
            if len(getattr(self.own, "space", ())) < sizes.max() ** 2:
                self.own.space = np.empty(sizes.max() ** 2)
            values = source.K, source.left, source.shape, index, sizes
            KERNEL.loops.descend_each(*values, *state, limit, steps, self.own.space)
        else:
            limit = 4 * sizes + 20
            lockstep.descend_each(source.K, index, *state, limit, steps)

        proof = batch.certify(beta, wanted, self.tol)
        self.found.proofs[numbers, 3] += steps
        good = proof.converged & (steps < limit)
        # The ordinary way can narrow an exact solution's gap, and centres linear X.
        good &= ~is_exact | (proof.primal - proof.dual <= 1e-6 * np.abs(proof.dual))
        good &= proof.rounding <= (1e-9 if self.kernel.name == "linear" else np.inf)
        (kept,) = good.nonzero()
        m, k = (beta * good[:, None]).nonzero()
        coef = beta[m, k] / proof.rho[m]
        self.found.coef[np.where(coef > 0, i[m], j[m] - 1), rows[m, k]] = coef
        self.found.b[numbers[kept]] = proof.b[kept] / proof.rho[kept]
        convex = np.ones(len(y))
        for m in () if self.kernel.known_psd else kept:
            convex[m] = _is_psd(source.K, index[m, : sizes[m]])
        table = (
            proof.primal,
            proof.dual,
            proof.violation,
            self.found.proofs[numbers, 3],
            good,
            convex,
            proof.constant,
        )
        self.found.proofs[numbers[kept]] = np.column_stack(table)[kept]
        self.done(len(kept))

        again = (
            ~proof.converged
            & ~is_exact
            & (steps < limit)
            & (aim > self.tol * 1e-4)
            & (proof.rho > 0)
        )
        if again.any():
            aim = np.minimum(aim / 10, self.tol * proof.rho / 2)
            self.solve(source, numbers[again], aim[again], beta[again])


def _batches(numbers: Array, sizes: Array, compiled: bool) -> Iterator[Array]:
    """Runs of machines, which come largest first."""
    total = float(np.square(sizes[numbers]).sum())
    parts = 2 * min(3, -(-total // (8 * LEAST_WORK))) if total > LEAST_WORK else 1
    work = min(MOST_WORK, 1.1 * total / parts) if compiled else np.inf
    while len(numbers):
        n = sizes[numbers[0]]
        count = max(
            1, int(min(MOST_ENTRIES // n, -(-work // n**2) if compiled else np.inf))
        )
        yield numbers[:count]
        numbers = numbers[count:]


def _is_psd(K: Array, rows: Array) -> bool | None:
    """`kernels.is_psd`, after a quicker test that suffices if it passes."""
    block = K[rows[:, None], rows]
    if len(rows) <= 1000:
        try:
            np.linalg.cholesky(
                block + 1e-7 * block.diagonal().max() * np.eye(len(rows))
            )
            return True
        except np.linalg.LinAlgError:
            pass
    return is_psd(block)
