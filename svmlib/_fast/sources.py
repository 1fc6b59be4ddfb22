"""Where `pairs` gets its kernel values: from the points, or from matrices of them."""

from collections.abc import Iterator, Sequence
from itertools import combinations, compress
from typing import NamedTuple

import numpy as np

from svmlib._arrays import Array, Matrix, take
from svmlib._fast import gram, tiles
from svmlib._fast.loops import KERNEL
from svmlib.kernels import Kernel

CACHED_ROWS = 1200  # of a matrix that the processor's cache can hold


class Source(NamedTuple):
    """The values among some classes' rows. They are in K or, if it is empty, to be
    computed from `left`."""

    has_class: Array
    place: Array  # of each row of X in K or `left`, and then a spare 0
    diagonal: Array
    K: Array
    left: Array = gram.NOTHING
    shape: int = 0


def sources(
    kernel: Kernel, X: Matrix, members: Sequence[Array], cache_size: float
) -> Iterator[Source]:
    """Between them they hold each pair of classes, unless it is too large to."""
    n, every = X.shape[0], np.full(len(members), True)
    as_given = np.append(np.arange(n), 0)
    if kernel.name == "precomputed":
        yield Source(every, as_given, X.diagonal(), X)
        return
    if KERNEL.loaded and kernel.known_psd and (points := gram.cheap_points(kernel, X)):
        diagonal = kernel.diagonal(X)
        yield Source(every, as_given, diagonal, gram.NOTHING, points.left, points.shape)
        return

    sizes = [len(rows) for rows in members]
    most_rows = (cache_size * 2**20 / 16) ** 0.5  # two such matrices are held at once
    if not gram.is_costly(kernel, X):  # to compute twice is quicker than to miss
        most_rows = min(most_rows, max(CACHED_ROWS, 4 * max(sizes)))
    band = _bands(sizes, most_rows / 2 if sum(sizes) > most_rows else np.inf)
    for two in list(combinations(np.unique(band), 2)) or [(band[0], band[0])]:
        inside = np.isin(band, two)
        used = np.concatenate(list(compress(members, inside)))
        if len(used) <= most_rows:
            part, place = take(X, used), np.zeros(n + 1, dtype=int)
            K, place[used] = tiles.matrix(kernel, part, part), np.arange(len(used))
            yield Source(inside, place, K.diagonal(), K)


def _bands(sizes: list[int], most_rows: float) -> Array:
    """A band for each class, such that no band of several has more rows than that."""
    band, rows = np.zeros(len(sizes), dtype=int), 0
    for c, size in enumerate(sizes):
        is_full = rows + size > most_rows
        band[c], rows = band[c - 1] + is_full, size if is_full else rows + size
    return band
