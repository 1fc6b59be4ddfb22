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


def clumps(X: Array) -> Iterator[tuple[Array, str]]:
    """Ways to number the clumps of similar rows, each with how plain the clumps are.

    They are "copies", a few that stand "apart", or mere "regions". Of a large table
    only one part is taken, so that its clumps stay whole. The other rows get −1.
    """
    part = np.argsort(((X - X[0]) ** 2).sum(axis=1))[:MOST_TRIED]
    tree, n = linkage(X[part], "ward"), len(part)
    costs = tree[::-1, 2] + 1e-6  # of going from k + 2 clumps to k + 1

    def spread(numbers: Array) -> Array:
        groups = np.full(len(X), -1)
        groups[part] = numbers
        return groups

    many = max(20, n // 16)
    for kind, counts, least in [
        ("copies", np.arange(many, int(0.8 * n)), 2),
        ("apart", np.arange(6, min(many, n // 8)), 1.6),
    ]:
        jumps = costs[counts - 2] / costs[counts - 1]
        if jumps.max(initial=0) > least:
            yield spread(fcluster(tree, counts[jumps.argmax()], "maxclust")), kind
    sizes = tree[:, 3].copy()
    for size in [min(16, n // 14), *([32, 64] if n > 180 else [])]:
        if 1 < size <= n / 5:
            yield spread(fcluster(tree, size, "monocrit", monocrit=sizes)), "regions"
