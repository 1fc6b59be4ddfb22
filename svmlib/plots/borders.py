"""The borders between many classes (chapter 6).

Votes jump at a border, so no level set finds it. We take the cells of a lattice whose
corners have different winners, and bisect their sides to see where the winner changes.
"""

from collections.abc import Callable

import numpy as np

from svmlib._arrays import Array

HALVINGS = 7  # of a side: to a small part of a pixel
QUARTERINGS = 3  # of a cell in which borders meet


def trace(
    lattice: Array, winners: Array, winner_at: Callable[[Array], Array]
) -> tuple[Array, Array]:
    """The starts and ends of short strokes along every border.

    `lattice[i, j]` is a point and `winners[i, j]` the class that wins there.
    `winner_at` gives the same for any rows of points.
    """
    cells, held = _corners(lattice), _corners(winners)
    for _ in range(QUARTERINGS):
        crossings = _crossed(held).sum(axis=1)
        plain, junctions = crossings == 2, crossings > 2
        if not junctions.any():
            break
        # Halfway from one corner to each of the four is a quarter of the cell.
        quarters = (cells[junctions, :, None] + cells[junctions, None, :]) / 2
        found = winner_at(quarters.reshape(-1, 2))
        cells = np.vstack([cells[plain], quarters.reshape(-1, 4, 2)])
        held = np.vstack([held[plain], found.reshape(-1, 4)])

    cell, side = _crossed(held).nonzero()
    near, far = cells[cell, side], cells[cell, side - 1]
    for _ in range(HALVINGS if len(cell) else 0):
        middle = (near + far) / 2
        same = winner_at(middle) == held[cell, side]
        near[same], far[~same] = middle[same], middle[~same]
    starts = (near + far) / 2

    # A cell's crossings are joined at their mean, which for two is a straight stroke.
    totals = np.zeros((len(cells), 2))
    np.add.at(totals, cell, starts)
    return starts, totals[cell] / np.bincount(cell)[cell, None]


def _corners(table: Array) -> Array:
    """A row for each cell, with the values at its four corners, in order round it."""
    around = table[:-1, :-1], table[:-1, 1:], table[1:, 1:], table[1:, :-1]
    return np.stack(around, axis=2).reshape(-1, 4, *table.shape[2:])


def _crossed(held: Array) -> Array:
    """Whether each corner's winner differs from that of the corner before it."""
    return held != np.roll(held, 1, axis=1)
