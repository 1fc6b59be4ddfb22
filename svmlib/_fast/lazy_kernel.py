"""A kernel that returns a stand-in for its matrix, so that the core need not know.

`kernel(X, X)` gives a `Gram`, which computes the rows that the solver asks for.
`kernel(Z, points) @ coef` is summed a tile at a time, and never held whole.
"""

from dataclasses import dataclass

from svmlib._arrays import BLOCK_ENTRIES, Array, Matrix, is_sparse
from svmlib._fast import gram, threads, tiles, working_set
from svmlib.kernels import Kernel


@dataclass(frozen=True, kw_only=True)
class LazyKernel(Kernel):
    cache_size: float
    for_auto: bool
    reused: bool

    @property
    def plain(self) -> Kernel:
        return Kernel(self.name, self.gamma, self.degree, self.coef0)

    def __call__(self, X: Matrix, Z: Matrix) -> Matrix:
        return self._gram(X) if X is Z else _Product(self.plain, X, Z)

    def diagonal(self, X: Matrix) -> Array:
        return self.plain.diagonal(X)

    def _gram(self, X: Matrix) -> Matrix:
        """Whichever is quickest within this thread's share of the cache."""
        kernel, n = self.plain, X.shape[0]
        if kernel.name == "precomputed":
            return gram.WholeGram(X)
        rows_kept = max(2, int(self.cache_size * 2**20 / (8 * n * threads.team_size())))
        if self.for_auto:
            working_set.prepare_for(n)
        if is_sparse(X) and kernel.name in tiles.COMPILED:
            from svmlib._fast.sparse_tiles import narrowed

            (X,) = narrowed(X.tocsr())
        if n <= rows_kept and not self.for_auto and n * n <= BLOCK_ENTRIES:
            return kernel(X, X)
        if n <= rows_kept and (self.reused or not self.for_auto):
            return gram.WholeGram(tiles.matrix(kernel, X, X))
        if self.for_auto and gram.repays_storing(kernel, X, rows_kept):
            return gram.StoringGram(kernel, X, rows_kept)
        return gram.LazyGram(kernel, X, rows_kept)


@dataclass
class _Product:
    kernel: Kernel
    Z: Matrix
    points: Matrix

    def __matmul__(self, coef: Array) -> Array:
        if self.kernel.name == "linear":
            return self.Z @ (self.points.T @ coef)
        columns = coef if coef.ndim == 2 else coef[:, None]
        with threads.all_cores(self.Z.shape[0] * len(coef)):
            total = tiles.sums(self.kernel, self.points, columns, self.Z)[0].T
        return total if coef.ndim == 2 else total[:, 0]


def scores(
    kernel: Kernel, Z: Matrix, points: Matrix, coef: Array, sizes: Array
) -> Array:
    has_small_w = points.shape[1] * coef.shape[1] <= max(points.size, Z.size)
    if kernel.name == "linear" and len(sizes) == 1 and has_small_w:
        return (Z @ (points.T @ coef)).T[None]
    with threads.all_cores(Z.shape[0] * coef.size):
        return tiles.sums(kernel, points, coef, Z, sizes=sizes)
