"""Anyone's points and labels, in the playground's form: classes numbered 1 to 5."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from svmlib.datasets import Dataset
from svmlib.plots.plane import as_dataset
from svmlib.scenes.playground.presets import CLASS_NAMES

MOST_POINTS = 5000
LARGEST = 1e12


def checked(
    X: Any,
    y: Any,
    features: Sequence[str] = ("x₁", "x₂"),
    known: Mapping[int, str] | None = None,
) -> Dataset:
    """The points, or a `ValueError`. Classes named in `known` keep those numbers."""
    X, y = as_dataset((X, y))
    labels, codes = np.unique(y, return_inverse=True)
    names = [_plain(str(label)) for label in labels]
    if len(X) > MOST_POINTS or len(names) > len(CLASS_NAMES):
        raise ValueError(
            f"The playground holds {MOST_POINTS:,} points of {len(CLASS_NAMES)} "
            f"classes, but these are {len(X):,} of {len(names)}. Pass a sample."
        )
    bad = np.flatnonzero(~(np.abs(X) <= LARGEST).all(axis=1))
    if len(bad):
        raise ValueError(
            f"Row {bad[0]} of the points is NaN, infinite or over {LARGEST:g}. "
            "Drop it, or scale the points."
        )
    classes = CLASS_NAMES | dict(known or {})
    are_numbers = all(re.fullmatch("(class )?[1-5]", name) for name in names)
    if are_numbers and classes == CLASS_NAMES:
        names = [CLASS_NAMES[int(name[-1])] for name in names]
    numbers = _numbered(names, classes)
    classes |= {number: name for name, number in numbers.items()}
    y = np.array([numbers[name] for name in names], dtype=int)[codes]
    return Dataset(X, y, features, classes)


def _numbered(names: list[str], classes: dict[int, str]) -> dict[str, int]:
    """A name such as "class 4" keeps its number; new names take the lowest free."""
    numbers = {name: k for k, name in classes.items() if name in names}
    for name in names:
        if name not in numbers:
            numbers[name] = min(classes.keys() - numbers.values())
    return numbers


def _plain(name: str) -> str:
    """As it would come back from a file."""
    return unicodedata.normalize("NFC", " ".join(name.split())) or "no name"
