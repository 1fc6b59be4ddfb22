"""Controls as plain data. A host makes each into a slider, a menu or a box."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import log10
from typing import Any, TypeAlias

STOPS_A_DECADE = 20


@dataclass
class Slider:
    label: str
    value: float
    low: float
    high: float
    step: float

    def __post_init__(self) -> None:
        self.value = float(self.value)


@dataclass
class WholeSlider:
    label: str
    value: int
    low: int
    high: int


@dataclass
class LogSlider:
    label: str
    value: float
    low: float
    high: float

    def __post_init__(self) -> None:
        # A browser would move a value that lies between two stops, and draw twice.
        stop = round(STOPS_A_DECADE * log10(self.value))
        self.value = 10 ** (stop / STOPS_A_DECADE)


@dataclass
class ListedSlider:
    label: str
    value: float
    stops: Sequence[float]
    wide: bool = False


@dataclass
class Menu:
    """`options` gives the value for each text. By default the first is chosen."""

    label: str
    options: Mapping[str, Any]
    value: Any = None

    def __post_init__(self) -> None:
        if self.value is None:
            self.value = next(iter(self.options.values()), None)


@dataclass
class Tick:
    label: str
    value: bool = False


@dataclass
class TextBox:
    label: str
    value: str


@dataclass
class Stepper:
    """Plays the whole numbers from 0 to `high`, which its scene may change.

    If they stand for something else, `names` says what to show for each.
    """

    label: str
    value: int
    high: int
    milliseconds: int
    names: Sequence[str] = ()
    low = 0

    def end_at(self, high: int) -> None:
        self.high, self.value = high, min(self.value, high)


Control: TypeAlias = (
    Slider | WholeSlider | LogSlider | ListedSlider | Menu | Tick | TextBox | Stepper
)


def plain(*names: str) -> dict[str, str]:
    """A menu's options, where each text is its own value."""
    return {name: name for name in names}
