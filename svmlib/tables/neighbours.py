"""Which rows are near each other, as the kernel sees them."""

from collections.abc import Iterator

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from sklearn.neighbors import NearestNeighbors

from svmlib._arrays import Array

MOST_TRIED = 2000  # rows


def nearest_pairs(X: Array) -> Array:
    """Each of the first rows, beside the row that is nearest to it."""
    nearest = NearestNeighbors(n_neighbors=2).fit(X)
    return nearest.kneighbors(X[:MOST_TRIED], return_distance=False)


def clumps(X: Array) -> Iterator[tuple[Array, bool]]:
    """Ways to number the clumps of similar rows, and whether these stand well apart.

    Of a large table only one region is taken, so that its clumps stay whole. The other
    rows get −1.
    """
    region = np.argsort(((X - X[0]) ** 2).sum(axis=1))[:MOST_TRIED]
    tree, n = linkage(X[region], "ward"), len(region)
    costs = tree[::-1, 2] + 1e-6  # of going from k + 2 clumps to k + 1
    counts = np.arange(max(20, n // 16), int(0.8 * n))
    jumps, ways = costs[counts - 2] / costs[counts - 1], []
    if jumps.max(initial=0) > 2:
        ways.append((fcluster(tree, counts[jumps.argmax()], "maxclust"), True))
    for size in (min(16, n // 14), 32, 64):
        if 1 < size <= n / 5 and (size <= 16 or n > 200):
            ways.append(
                (fcluster(tree, size, "monocrit", monocrit=tree[:, 3].copy()), False)
            )
    for numbers, are_apart in ways:
        groups = np.full(len(X), -1)
        groups[region] = numbers
        yield groups, are_apart
