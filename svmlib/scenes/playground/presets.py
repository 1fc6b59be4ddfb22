"""The playground's ready-made points. Classes are numbered from 1, like the keys."""

from collections.abc import Callable
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from svmlib import datasets
from svmlib.datasets import Dataset

CLASS_NAMES = {k: f"class {k}" for k in range(1, 6)}
OWN_POINTS = "your own"
DECIMALS = 3  # so that the points can be printed in full as code


class Preset(NamedTuple):
    points: Dataset
    held_out: Dataset | None


def _renumbered(data: Dataset, names: dict[int, str] | None = None) -> Dataset:
    y = np.unique(data.y, return_inverse=True)[1] + 1
    return Dataset(
        data.X.round(DECIMALS), y, data.features, CLASS_NAMES | (names or {})
    )


def _drawn(make: Callable[..., Dataset], n: int, **options: float) -> Preset:
    points, held_out = make(n, seed=0, **options), make(500, seed=1, **options)
    return Preset(_renumbered(points), _renumbered(held_out))


def _iris() -> Preset:
    iris = datasets.iris_petals()
    iris = _renumbered(iris, {k + 1: name for k, name in iris.classes.items()})
    held = np.arange(150) % 3 == 0
    return Preset(iris.rows(~held), iris.rows(held))


def _outlier() -> Preset:
    preset = _drawn(datasets.blobs, 30, noise=0.45)
    preset.points.X[1] = [-0.7, 0.9]
    return preset


def _sine_in_the_plane(n: int, seed: int) -> Dataset:
    x, t = datasets.sine(n, seed=seed)
    return Dataset(np.column_stack([x, t]), np.ones(n), ["x", "target t"])


def _empty() -> Preset:
    return Preset(
        Dataset(np.empty((0, 2)), np.empty(0, int), classes=CLASS_NAMES), None
    )


PRESETS: dict[str, Callable[[], Preset]] = {
    "moons": partial(_drawn, datasets.moons, 60, noise=0.2),
    "blobs": partial(_drawn, datasets.blobs, 40, noise=0.55),
    "three blobs": partial(_drawn, datasets.blobs, 45, noise=0.6, classes=3),
    "circles": partial(_drawn, datasets.circles, 60),
    "XOR": partial(_drawn, datasets.xor, 60),
    "spiral": partial(_drawn, datasets.spiral, 160),
    "an outlier": _outlier,
    "iris": _iris,
    "sine": partial(_drawn, _sine_in_the_plane, 50),
    "empty": _empty,
}


@cache
def every_preset() -> dict[str, Preset]:
    return {name: make() for name, make in PRESETS.items()}
