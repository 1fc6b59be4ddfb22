"""How a long solve tells of its progress."""

from collections.abc import Callable
from typing import TypeAlias

# It is called now and then with the steps so far and the KKT violation. SGD, which has
# none, gives its objective.
Report: TypeAlias = Callable[[int, float], None]


def ignore(steps: int, value: float) -> None:
    """The report for when nobody is watching."""
