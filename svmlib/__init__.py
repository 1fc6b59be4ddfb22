"""Support vector machines, small enough to read.

Data flows one way: data, kernel, problem, solver, machine, model or scene. To see how,
read `kernels`, `problem`, `certificate`, `solvers.smo` and `machine`, in that order.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from svmlib.certificate import Certificate
from svmlib.problem import NotSeparableError

if TYPE_CHECKING:
    from svmlib.models import SVC, SVR, LinearSVC, LinearSVR, NuSVC, NuSVR, OneClassSVM
    from svmlib.tables import fit_table

__version__ = "0.1.0"
__all__ = [
    "SVC",
    "SVR",
    "Certificate",
    "LinearSVC",
    "LinearSVR",
    "NotSeparableError",
    "NuSVC",
    "NuSVR",
    "OneClassSVM",
    "fit_table",
]

# These are loaded on use, so that importing the core needs NumPy alone.
_MODULES = (
    "datasets",
    "exercises",
    "kernels",
    "machine",
    "models",
    "plots",
    "scenes",
    "selection",
    "solvers",
    "tables",
    "theory",
    "widgets",
)


def __getattr__(name: str) -> Any:
    if name in _MODULES:
        return import_module(f"svmlib.{name}")
    if name == "fit_table":
        return import_module("svmlib.tables").fit_table
    if name in __all__:
        return getattr(import_module("svmlib.models"), name)
    raise AttributeError(f"module 'svmlib' has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__, *_MODULES})
