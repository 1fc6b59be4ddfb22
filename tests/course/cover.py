"""Ties a test to the explorer, the still or the "What you saw" that it checks.

A cell is named by its id, such as "04-018", which starts with its chapter's number.
`test_coverage.py` requires that nothing in the course is left out.
"""

from functools import cache

import nbformat
import pytest

from tests.chapters import run_cells
from tests.helpers import NOTEBOOKS

COVERED = {"explorers": set(), "stills": set(), "folds": set()}
QUICK_CHAPTERS = range(6)  # the later ones take five seconds or more to run


def draws(name, *settings):
    """Give the test `explorer`: as it opens, and then at each of these settings."""
    COVERED["explorers"].add(name)
    cases = [
        pytest.param((name, values), id=",".join(f"{k}={v}" for k, v in values.items()))
        for values in ({}, *settings)
    ]
    assert len(cases) >= 3, "try several settings"
    return pytest.mark.parametrize("explorer", cases, indirect=True)


def shows(cell_id):
    """Give the test `still`: that cell's figure, with the chapter's variables."""
    COVERED["stills"].add(cell_id)
    case = pytest.param(cell_id, marks=_speed(cell_id))
    return pytest.mark.parametrize("still", [case], indirect=True)


def follows(cell_id):
    """Give the test a `reader` of that "What you saw": in Python, then in a browser."""
    COVERED["folds"].add(cell_id)
    cases = [
        pytest.param((cell_id, "python"), id="python", marks=_speed(cell_id)),
        pytest.param((cell_id, "browser"), id="browser", marks=pytest.mark.slow),
    ]
    return pytest.mark.parametrize("reader", cases, indirect=True)


def _speed(cell_id):
    return () if int(cell_id[:2]) in QUICK_CHAPTERS else pytest.mark.slow


def values(explorer):
    return {name: control.value for name, control in explorer.controls.items()}


def path_of(cell_id):
    (path,) = (path for path in NOTEBOOKS if path.name[:2] == cell_id[:2])
    return path


@cache
def cells_of(path):
    return nbformat.read(path, 4).cells


@cache
def results_of(path):
    """What each code cell of the notebook shows when it is run, by its id."""
    return {ran.cell.id: ran for ran in run_cells(nbformat.read(path, 4))}
