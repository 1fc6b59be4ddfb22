"""Compiles the linear solvers' own loops, which they write once with `_rows`."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from svmlib._arrays import Array
from svmlib._fast.compiling import Bundle, compiled
from svmlib._rows import Rows, add, dot


def fastest(loop: Callable, seconds: float) -> Callable:
    bundle = _bundle_of(loop)
    if bundle.ready(seconds):
        return bundle.loops.run
    bundle.spend(seconds)
    return loop


@cache
def _bundle_of(loop: Callable) -> Bundle:
    def make() -> dict[str, Any]:
        _teach_numba()
        return {"run": compiled(fastmath=False)(loop)}

    return Bundle(make, [Path(loop.__code__.co_filename)], cost=1.0)


@cache
def _teach_numba() -> None:
    """Compiled, plain loops beat slices, which would allocate for every row."""
    from numba.extending import overload

    def loop_dot(rows: Rows, i: int, w: Array) -> float:
        values, columns, starts = rows
        x, at, total = values[starts[i] : starts[i + 1]], columns[starts[i] :], 0.0
        for k in range(len(x)):
            total += x[k] * (w[at[k]] if len(columns) else w[k])
        return total

    def loop_add(rows: Rows, i: int, w: Array, amount: float) -> None:
        values, columns, starts = rows
        x, at = values[starts[i] : starts[i + 1]], columns[starts[i] :]
        for k in range(len(x)):
            w[np.uint64(at[k] if len(columns) else k)] += amount * x[k]

    overload(dot, strict=False)(lambda rows, i, w: loop_dot)
    overload(add, strict=False)(lambda rows, i, w, amount: loop_add)
