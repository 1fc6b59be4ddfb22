"""Puts a learner's result into words: what it was, and how it differs."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from svmlib._arrays import dense, is_sparse


def as_numbers(value: Any) -> Any:
    """An array of floats, or None if the value is anything but real numbers."""
    try:
        array = dense(value)
        if array.dtype.kind == "c":  # np.linalg.eig may give real values this type
            array = np.real_if_close(array)
        return array.astype(float) if array.dtype.kind in "biufO" else None
    except (TypeError, ValueError, OverflowError):
        return None


def verbatim(text: str) -> str:
    """A Markdown block that no text can break out of."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}text\n{text}\n{fence}"


def listing(values: Mapping[str, Any], digits: int = 4) -> str:
    """A line for each name and its value, with the equals signs in a column."""
    width = max(map(len, values))
    indent = "\n" + " " * (width + 3)
    return "\n".join(
        f"{name:>{width}} = " + brief(value, digits).replace("\n", indent)
        for name, value in values.items()
    )


def brief(value: Any, digits: int = 4) -> str:
    if callable(value):
        return getattr(value, "__name__", "a function")
    if is_sparse(value):
        value = value.toarray()
    if not isinstance(value, np.ndarray) and as_numbers(value) is None:
        return repr(value)[:300]
    return np.array2string(np.asarray(value), precision=digits, threshold=40)


def wrong_form(given: Any, expected: Any) -> str:
    """Why one result cannot even be compared with the right one, or ""."""
    in_pieces = isinstance(given, tuple | list)
    given, expected = as_numbers(given), as_numbers(expected)
    if given is None:
        joining = " `np.append` joins arrays." * (in_pieces and expected.ndim == 1)
        return f"Return one {'array' if expected.ndim else 'value'}.{joining}"
    if given.shape != expected.shape and not (given.size == 1 and expected.ndim == 0):
        wanted = f"have shape {expected.shape}" if expected.ndim else "be one number"
        return f"Your result has shape {given.shape}, but should {wanted}."
    if not np.isfinite(given).all():
        return (
            "Your result has NaN or infinity in it. Look for a division by zero, the "
            "root of a negative number, or an average of nothing."
        )
    return ""


def pattern(given: Sequence, expected: Sequence) -> str:
    """What can be said of a mistake that nobody foresaw, if it holds in every case."""
    if not any(map(wrong_form, given, expected)):
        theirs, right = (
            np.concatenate([as_numbers(result).ravel() for result in results])
            for results in (given, expected)
        )
        factor = theirs @ right / (right @ right)
        if np.allclose(theirs, -right):
            return "The size is right but the sign is reversed."
        if abs(factor - 1) > 1e-3 and factor and np.allclose(theirs, factor * right):
            return (
                f"Your result is {factor:.4g} times the right one. Check the factors."
            )
    return "Your result differs. Work this case by hand and compare each step."
