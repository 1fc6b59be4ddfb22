"""Stand-ins for the Gram matrix Kᵢⱼ = K(xᵢ, xⱼ), as a solver reads it (chapter 8).

It can be held whole, computed afresh whenever it is asked for, or stored a row at a
time as the solver needs it.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np

from svmlib._arrays import Array, LazyMatrix, Matrix, is_sparse
from svmlib._fast import tiles
from svmlib._fast.loops import KERNEL
from svmlib._fast.threads import checkpoint, spread
from svmlib.kernels import Kernel

NOTHING = np.empty((0, 0))
ALWAYS_STORED = 2500  # rows; past this, fetching a cheap value saves little


class Rows(NamedTuple):
    """A Gram matrix as compiled SMO reads it: row i is K[slot[i]].

    Where slot[i] is −1, SMO computes the row from `points` and `columns` into the next
    free row of `store`, which is K again, but writable.
    """

    K: Array
    store: Array
    slot: Array
    points: Array
    columns: Array
    shape: int


class Gram(LazyMatrix, ABC):
    """Turns the core's array expressions into `row`, `block` and `combine`."""

    fits_in_memory = False

    def __init__(self, diagonal: Array) -> None:
        self._diagonal, self.shape = diagonal, (len(diagonal), len(diagonal))
        # A solve asks for one product several times, and first for that with 0.
        self._last = bytes(diagonal.nbytes), np.zeros(len(diagonal))

    def diagonal(self) -> Array:
        return self._diagonal

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, tuple):  # np.ix_(rows, rows)
            return self.block(index[0].ravel())
        return _SomeRows(self, index) if np.ndim(index) else self.row(index)

    def __matmul__(self, weights: Array) -> Array:
        if (key := (weights + 0.0).tobytes()) != self._last[0]:  # −0.0 becomes 0.0
            (used,) = weights.nonzero()
            self._last = key, self.combine(used, weights[used])
        return self._last[1]  # which the core only reads

    def __array_function__(self, function: Any, _: Any, args: tuple, __: Any) -> Any:
        is_doubling = function is np.tile and args[1:] == ((2, 2),)
        return DoubledGram(self) if is_doubling else NotImplemented

    @abstractmethod
    def row(self, i: int) -> Array:
        """K[i, :]."""

    @abstractmethod
    def block(self, indices: Array) -> Array:
        """The square part of K on the given rows and columns."""

    @abstractmethod
    def combine(self, indices: Array, weights: Array, at: Array | None = None) -> Array:
        """The weighted sum of the given rows, in every column or in those `at`."""

    def rows(self, indices: Array | None = None) -> Rows:
        """The whole matrix, or the block on `indices`, for compiled SMO."""
        K = self.block(np.arange(self.shape[0]) if indices is None else indices)
        return WholeGram(K).rows()


class _SomeRows:
    """K[rows], which is wanted only for `weights @ K[rows]`."""

    __array_ufunc__ = None  # so that NumPy leaves `@` to us

    def __init__(self, K: Gram, rows: Array) -> None:
        self.K, self.rows = K, rows

    def __rmatmul__(self, weights: Array) -> Array:
        checkpoint()
        return self.K.combine(self.rows, weights)


class WholeGram(Gram):
    fits_in_memory = True

    def __init__(self, K: Array) -> None:
        super().__init__(K.diagonal().copy())
        self.K = np.ascontiguousarray(K)

    def row(self, i: int) -> Array:
        return self.K[i]

    def block(self, indices: Array) -> Array:
        return _gather(self.K, indices, indices)

    def combine(self, indices: Array, weights: Array, at: Array | None = None) -> Array:
        total = KERNEL.loops.add_rows(self.K, indices, weights)
        return total if at is None else total[at]

    def rows(self, indices: Array | None = None) -> Rows:
        K = self.K if indices is None else self.block(indices)
        return Rows(K, NOTHING, np.arange(len(K)), NOTHING, NOTHING, 0)


class LazyGram(Gram):
    """Computes what is asked for, and holds no more than a few recent rows."""

    def __init__(self, kernel: Kernel, X: Matrix, rows_kept: int) -> None:
        super().__init__(kernel.diagonal(X))
        self.kernel, self.X, self.rows_kept = kernel, X, rows_kept

    @cached_property
    def _row(self) -> Callable[[int], Array]:
        kernel, X = self.kernel, self.X  # without `self`, the rows are freed at once
        return lru_cache(self.rows_kept)(lambda i: kernel(X[i : i + 1], X)[0])

    def row(self, i: int) -> Array:
        return self._row(int(i))

    def block(self, indices: Array) -> Array:
        points = self.X[indices]
        return tiles.matrix(self.kernel, points, points)

    def combine(self, indices: Array, weights: Array, at: Array | None = None) -> Array:
        if self.kernel.name == "linear":
            total = self.X @ (self.X[indices].T @ weights)
            return total if at is None else total[at]
        points = self.X[indices]
        return tiles.sums(self.kernel, points, weights[:, None], self.X, at)[0, 0]

    def rows(self, indices: Array | None = None) -> Rows:
        X = self.X if indices is None else self.X[indices]
        store, slot = np.empty((X.shape[0],) * 2), np.full(X.shape[0], -1)
        return _on_demand(self.kernel, X, store, slot) or super().rows(indices)


class StoringGram(LazyGram):
    """Keeps the rows that it computes first, until its store is full."""

    def __init__(self, kernel: Kernel, X: Matrix, rows_kept: int) -> None:
        super().__init__(kernel, X, 0)
        self.store = np.empty((min(rows_kept, X.shape[0]), X.shape[0]))
        self.slot = np.full(X.shape[0], -1)
        self.fits_in_memory = rows_kept >= X.shape[0]

    def block(self, indices: Array) -> Array:
        if self.fits_in_memory:
            self._keep(indices)
        if self.slot[indices].min(initial=0) < 0:
            return super().block(indices)
        return _gather(self.store, self.slot[indices], indices)

    def combine(self, indices: Array, weights: Array, at: Array | None = None) -> Array:
        slots = self.slot[indices]
        if not np.count_nonzero(slots < 0) or (slots := self._keep(indices)).min() >= 0:
            total = KERNEL.loops.add_rows(self.store, slots, weights)
            return total if at is None else total[at]
        kept = slots >= 0
        rest = super().combine(indices[~kept], weights[~kept], at)
        return rest + self.combine(indices[kept], weights[kept], at)

    def rows(self, indices: Array | None = None) -> Rows:
        whole = indices is None and self.fits_in_memory
        if whole and (found := _on_demand(self.kernel, self.X, self.store, self.slot)):
            return found
        if whole:
            self._keep(np.arange(len(self.slot)))
            return Rows(self.store, NOTHING, self.slot, NOTHING, NOTHING, 0)
        return super().rows(indices)

    def _keep(self, indices: Array) -> Array:
        """Store these rows as far as there is room, and return their slots."""
        missing = indices[self.slot[indices] < 0]
        if len(missing) and (used := self.slot.max() + 1) < len(self.store):
            new = np.unique(missing)[: len(self.store) - used]
            slots = slice(used, used + len(new))
            points = self.X if len(new) == len(self.slot) else self.X[new]
            tiles.matrix(self.kernel, points, self.X, self.store[slots])
            self.slot[new] = np.r_[slots]
        return self.slot[indices]


def repays_storing(kernel: Kernel, X: Matrix, rows_kept: int) -> bool:
    is_small = X.shape[0] <= min(rows_kept, ALWAYS_STORED)
    return kernel.name != "linear" and (is_small or is_costly(kernel, X))


def is_costly(kernel: Kernel, X: Matrix) -> bool:
    is_wide = is_sparse(X) or X.shape[1] > tiles.CHEAP_FEATURES
    return is_wide or kernel.name not in tiles.COMPILED


def cheap_points(kernel: Kernel, X: Matrix) -> tiles.Extended | None:
    """None unless SMO had best compute each row when it first needs it."""
    return None if is_costly(kernel, X) else tiles.extended(kernel, X)


def _on_demand(kernel: Kernel, X: Matrix, store: Array, slot: Array) -> Rows | None:
    if (points := cheap_points(kernel, X)) is None:
        return None
    columns = KERNEL.loops.by_coordinate(points.left)
    return Rows(store, store, slot, points.left, columns, points.shape)


def _gather(K: Array, rows: Array, columns: Array) -> Array:
    block = np.empty((len(rows), len(columns)))
    parts = tiles.cut(len(rows), tiles.SHORTEST_JOB // max(1, len(columns)))
    spread(lambda i: KERNEL.loops.gather(K, rows[i], columns, block[i]), parts)
    return block


class DoubledGram(Gram):
    """[[K, K], [K, K]], never formed: regression has two multipliers a point."""

    def __init__(self, once: Gram) -> None:
        super().__init__(np.tile(once.diagonal(), 2))
        self.once, self.n = once, once.shape[0]

    def row(self, i: int) -> Array:
        return np.concatenate(2 * [self.once.row(i % self.n)])

    def block(self, indices: Array) -> Array:
        return self.once.block(indices % self.n)

    def rows(self, indices: Array | None = None) -> Rows:
        return self.once.rows(
            (np.arange(2 * self.n) if indices is None else indices) % self.n
        )

    def combine(self, indices: Array, weights: Array, at: Array | None = None) -> Array:
        needed = np.full(2 * self.n, at is None)
        needed[[] if at is None else at] = True
        points, total = np.flatnonzero(needed.reshape(2, -1).any(0)), np.empty(self.n)
        net = np.bincount(indices % self.n, weights, self.n)  # α − α*
        (used,) = net.nonzero()
        total[points] = self.once.combine(used, net[used], points)
        return np.tile(total, 2) if at is None else total[at % self.n]
