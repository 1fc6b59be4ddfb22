"""The API reference: a page for each public module."""

import inspect
from importlib import import_module

PUBLIC = {
    "svmlib": "The models' classes",
    "svmlib.selection": "Grid search",
    "svmlib.tables": "Tables",
    "svmlib.datasets": "Data and file readers",
    "svmlib.kernels": "Kernels",
    "svmlib.problem": "The dual problem",
    "svmlib.solvers": "Solvers",
    "svmlib.machine": "Machines",
    "svmlib.theory": "Theory",
    "svmlib.plots": "Plots",
    "svmlib.widgets": "Explorers",
    "svmlib.scenes": "Scenes",
    "svmlib.exercises": "Exercises",
    "svmlib.classroom.checks": "Checks for assignments",
}


def page(module: str, title: str) -> str:
    lines = [title, "=" * len(title), "", f".. automodule:: {module}", ""]
    for name in import_module(module).__all__:
        thing = getattr(import_module(module), name)
        if not isinstance(thing, type):
            lines += [f".. autofunction:: {module}.{name}", ""]
            continue
        members = [
            member
            for member, method in inspect.getmembers(thing, inspect.isfunction)
            if method.__module__.startswith("svmlib") and method.__doc__
            if not member.startswith("_")
            if name != "DualProblem" or member in ("certify", "gradient")
        ]
        lines += [f".. autoclass:: {module}.{name}", ""]
        lines += [f"   .. automethod:: {member}\n" for member in members]
    return "\n".join(lines)
