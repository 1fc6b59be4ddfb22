"""Axis limits and ticks, worked out once for both the still and the canvas."""

import numpy as np
from numpy.typing import ArrayLike

from svmlib.plots.marks import Axis, Limits

SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def number(value: float, digits: int = 3) -> str:
    """A short form of a number, with a true minus sign."""
    if not np.isfinite(value):
        return {np.inf: "∞", -np.inf: "−∞"}.get(value, "undefined")
    rounded = float(f"{value:.{digits}g}") + 0.0
    return f"{rounded:.{max(digits, 6)}g}".replace("-", "−")


def span(values: ArrayLike, pad: float = 0.06) -> Limits:
    """Limits that hold the finite values, with some room to spare."""
    values = np.asarray(values, dtype=float)
    values = values[np.isfinite(values)]
    low, high = (values.min(), values.max()) if len(values) else (0.0, 0.0)
    room = pad * (high - low) if high > low else max(1.0, abs(high) / 10)
    return float(low - room), float(high + room)


def linear_axis(limits: Limits, label: str = "", most: int = 7) -> Axis:
    low, high = limits
    rough = (high - low) / most
    unit = 10 ** np.floor(np.log10(rough))
    step = next(k * unit for k in (1, 2, 5, 10) if k * unit >= rough)
    first, last = np.ceil(low / step - 1e-9), np.floor(high / step + 1e-9)
    places = step * np.arange(first, last + 1)
    return Axis(limits, label, [(float(v), number(v, 10)) for v in places])


def log_axis(limits: Limits, label: str = "") -> Axis:
    """An axis whose `limits` are powers of ten."""
    powers = range(int(np.ceil(limits[0])), int(np.floor(limits[1])) + 1)
    if len(powers) < 2:
        values = linear_axis((10 ** limits[0], 10 ** limits[1]), most=9).ticks
        ticks = [(np.log10(v), name) for v, name in values]
        spaced = ticks[:1]  # even steps crowd together at the high end
        for tick in ticks[1:]:
            if tick[0] - spaced[-1][0] > (limits[1] - limits[0]) / 9:
                spaced.append(tick)
        return Axis(limits, label, spaced)
    powers = powers[:: 1 + len(powers) // 9]
    plain = max(map(abs, powers)) <= 3
    names = [
        number(10.0**k) if plain else "10" + str(k).translate(SUPERSCRIPTS)
        for k in powers
    ]
    return Axis(limits, label, list(zip(powers, names)))
