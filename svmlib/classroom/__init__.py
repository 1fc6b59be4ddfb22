"""The teacher's commands, built on nbgrader: see `svmlib release` and `svmlib grade`.

Only `checks`, and the `Sheet` that a problem sheet names, are for use from Python.
"""

__all__: list[str] = []
