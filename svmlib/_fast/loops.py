"""The kernel machines' loops: NumPy's, until the compiled ones repay their import."""

from pathlib import Path
from typing import Any

from svmlib._fast import numpy_loops
from svmlib._fast.compiling import Bundle


def _import() -> dict[str, Any]:
    from svmlib._fast import kernel_loops, smo_loops

    return vars(kernel_loops) | vars(smo_loops)


SOURCES = [Path(__file__).with_name(f"{name}_loops.py") for name in ("kernel", "smo")]
KERNEL = Bundle(_import, SOURCES, cost=15.0)
vars(KERNEL.loops).update(vars(numpy_loops))
