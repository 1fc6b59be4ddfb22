"""The kernel machines' compiled loops, which are not imported until they are wanted."""

from pathlib import Path
from typing import Any

from svmlib._fast.compiling import Bundle


def _import() -> dict[str, Any]:
    from svmlib._fast import kernel_loops, smo_loops

    return vars(kernel_loops) | vars(smo_loops)


SOURCES = [Path(__file__).with_name(f"{name}_loops.py") for name in ("kernel", "smo")]
KERNEL = Bundle(_import, SOURCES, cost=5.0)
