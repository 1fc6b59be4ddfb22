from contextlib import contextmanager
from unittest.mock import patch

from svmlib._fast import compiling, numpy_loops
from svmlib._fast.loops import KERNEL


@contextmanager
def loops_of(library):
    """Run on the loops of "numba", or on those of "numpy" as a new process does."""
    if library == "numba":
        KERNEL.load()
        yield
        return
    with (
        patch.object(KERNEL, "loaded", False),
        patch.object(compiling, "LOADING", float("inf")),
        patch.dict(vars(KERNEL.loops), vars(numpy_loops), clear=True),
    ):
        yield
