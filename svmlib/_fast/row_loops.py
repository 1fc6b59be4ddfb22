"""Compiles the linear solvers' own loops, which they write once with `_rows`."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from svmlib._arrays import Array
from svmlib._fast.compiling import Bundle, compiled
from svmlib._rows import Rows, add, dot, look_ahead


def fastest(loop: Callable, seconds: float) -> Callable:
    bundle = _bundle_of(loop)
    return bundle.loops.run if bundle.begin(seconds) else loop


@cache
def _bundle_of(loop: Callable) -> Bundle:
    def make() -> dict[str, Any]:
        _teach_numba()
        return {"run": compiled(fastmath=False)(loop)}

    return Bundle(make, [Path(loop.__code__.co_filename)], cost=3.0)


@cache
def _teach_numba() -> None:
    """Compiled, plain loops beat slices, which would allocate for every row."""
    from numba.extending import overload

    prefetch = _prefetch()

    # Unsigned indices spare numba the test for a negative one.
    def loop_dot(rows: Rows, i: int, w: Array) -> float:
        values, columns, starts = rows
        start, end, total = np.uint64(starts[i]), np.uint64(starts[i + 1]), 0.0
        if len(columns):
            for k in range(start, end):
                total += values[k] * w[columns[k]]
        else:
            for k in range(end - start):
                total += values[start + k] * w[k]
        return total

    def loop_add(rows: Rows, i: int, w: Array, amount: float) -> None:
        values, columns, starts = rows
        start, end = np.uint64(starts[i]), np.uint64(starts[i + 1])
        if len(columns):
            for k in range(start, end):
                w[columns[k]] += amount * values[k]
        else:
            for k in range(end - start):
                w[k] += amount * values[start + k]

    def loop_ahead(rows: Rows, table: Array, order: Array, k: int) -> None:
        """In a random order, most of a visit would be spent waiting for memory."""
        values, columns, starts = rows
        last = len(order) - 1
        soon, later = order[min(k + 2, last)], order[min(k + 8, last)]
        prefetch(starts, later)
        prefetch(table, later * table.shape[1])
        prefetch(table, (later + 1) * table.shape[1] - 1)
        for at in range(starts[soon], min(starts[soon + 1] + 7, starts[soon] + 64), 8):
            prefetch(values, at)
            prefetch(columns, at * (len(columns) > 0))

    inline: Any = {"forceinline": True}
    in_any_order = inline | {"fastmath": {"reassoc"}}  # so that sums are vectorised
    overload(dot, in_any_order, strict=False)(lambda rows, i, w: loop_dot)
    overload(add, inline, strict=False)(lambda rows, i, w, amount: loop_add)
    overload(look_ahead, inline, strict=False)(lambda rows, table, order, k: loop_ahead)


def _prefetch() -> Callable:
    """The processor's hint that array.flat[at] will be read. Any `at` is safe."""
    from llvmlite import ir
    from numba import types
    from numba.extending import intrinsic

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        array = context.make_array(signature.args[0])(context, builder, arguments[0])
        address, whole = ir.IntType(8).as_pointer(), ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [address, whole, whole, whole])
        hint = builder.module.declare_intrinsic("llvm.prefetch", [address], kind)
        place = builder.bitcast(builder.gep(array.data, [arguments[1]]), address)
        builder.call(hint, [place, whole(0), whole(3), whole(1)])  # read, keep, data

    return intrinsic(lambda context, array, at: (types.void(array, at), generate))
