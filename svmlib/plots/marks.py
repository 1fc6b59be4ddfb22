"""A picture as plain data: panels of marks.

matplotlib draws it as a still, and the canvas draws the same data live, so the two
cannot disagree.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

from numpy.typing import ArrayLike

from svmlib._arrays import Array
from svmlib.plots.style import POINT_SIZE

Limits: TypeAlias = tuple[float, float]


@dataclass
class Line:
    """A path through (x, y) rows. A row of NaN lifts the pen."""

    points: ArrayLike
    colour: str = "ink"
    width: float = 2.0
    dash: str = "solid"
    label: str = ""


@dataclass
class Dots:
    points: ArrayLike
    colour: str = "ink"
    shape: str = "circle"
    size: ArrayLike = POINT_SIZE
    hollow: bool = False
    label: str = ""


@dataclass
class Area:
    """A filled polygon."""

    points: ArrayLike
    colour: str = "muted"
    opacity: float = 0.2
    label: str = ""


@dataclass
class Image:
    """RGBA bytes, top row first, stretched over (left, right, bottom, top)."""

    pixels: Array
    extent: tuple[float, float, float, float]
    smooth: bool = True


@dataclass
class Text:
    at: Sequence[float] | Array
    text: str
    colour: str = "ink"
    align: str = "center"
    size: float = 13.0


Mark: TypeAlias = Line | Dots | Area | Image | Text


@dataclass
class Axis:
    """A logarithmic axis holds log₁₀ of its values, and says so in its ticks."""

    limits: Limits
    label: str = ""
    ticks: Sequence[tuple[float, str]] = ()


@dataclass
class Panel:
    x: Axis
    y: Axis
    marks: list[Mark] = field(default_factory=list)
    title: str = ""
    equal: bool = False  # one unit is as long on both axes
    frame: bool = True


@dataclass(repr=False)
class Drawing:
    """What a `Figure` holds."""

    panels: list[Panel]
    alt: str
    readout: dict[str, str] = field(default_factory=dict)
    note: str = ""
    columns: int = 3
    height: int = 340  # the most that a row of panels may take

    def legend(self) -> list[Line | Dots | Area]:
        """The first mark with each label."""
        entries: dict[str, Line | Dots | Area] = {}
        for mark in (mark for panel in self.panels for mark in panel.marks):
            if isinstance(mark, Line | Dots | Area) and mark.label:
                entries.setdefault(mark.label, mark)
        return list(entries.values())
