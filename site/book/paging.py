"""Shares a section's steps among slides, evenly, by their rough heights."""

from dataclasses import dataclass
from functools import cache

ROOM = 440  # under a slide's title, in the pixels of deck.css


@dataclass
class Step:
    """What one press of Space shows."""

    html: str
    height: float
    cell: str  # the id of the cell that it comes from
    leads_in: bool = False  # a caption, which comes with the formula after it


def pages(steps: list[Step]) -> list[list[Step]]:
    """The fewest slides, evenly filled, with cells kept whole where they can be."""

    @cache
    def best(first: int) -> tuple[float, list[list[Step]]]:
        """The cost and the slides, for the steps from this one on."""
        if first == len(steps):
            return 0, []
        ways = []
        for end in range(first + 1, len(steps) + 1):
            page = steps[first:end]
            spare = ROOM - sum(step.height for step in page)
            if spare < 0 and len(page) > 1:
                break
            splits_a_cell = end < len(steps) and steps[end].cell == page[-1].cell
            cost, rest = best(end)
            cost += 2 + (spare / ROOM) ** 2 + splits_a_cell / 2
            ways.append((cost, [page, *rest]))
        return min(ways, key=lambda way: way[0])

    return best(0)[1]
