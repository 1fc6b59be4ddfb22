"""A learner's copy of the course: filling it, and bringing it up to date."""

import os
import warnings
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from svmlib._files import write_new, write_whole
from svmlib.lab import editions

PACKAGE = Path(__file__).resolve().parents[1]
INSTALLED = PACKAGE / "course"
COURSE = INSTALLED if INSTALLED.is_dir() else PACKAGE.parent / "notebooks"
EARLIER = "before-update"


def add_missing(folder: Path) -> int:
    """Add the files that the folder lacks, and touch no other."""
    added = 0
    for path in [*COURSE.glob("*.ipynb"), *COURSE.glob("assignments/*.ipynb")]:
        target = folder / path.relative_to(COURSE)
        if not os.path.lexists(target):
            write_whole(target, path.read_bytes())
            added += 1
    return added


def survey(folder: Path) -> tuple[list[Path], list[Path]]:
    """The chapters that have since been corrected, and those that we cannot read."""
    outdated, unknown = [], []
    for ours in sorted(COURSE.glob("*.ipynb")):
        path = folder / ours.name
        try:
            mine = _read(path)
            began_as = editions.edition(mine, path.name)
            is_ours = any(editions.digest(cell) in began_as for cell in mine.cells)
        except Exception:  # nbformat fails in many ways on what is not a notebook
            is_ours = False
        if not is_ours:
            unknown.append(path)
        elif began_as != editions.edition(_read(ours), ours.name):
            outdated.append(path)
    return outdated, unknown


def update(path: Path) -> tuple[int, int]:
    """Bring one chapter up to date.

    Returns how many of its cells are the learner's, and how many of those are now text.
    """
    mine = _read(path)
    began_as = editions.edition(mine, path.name)
    result = editions.merged(mine, began_as, _read(COURSE / path.name))
    content = (nbformat.writes(result) + "\n").encode("utf-8", "replace")
    (path.parent / EARLIER).mkdir(exist_ok=True)
    write_new(path.parent / EARLIER / path.name, path.read_bytes())
    write_whole(path, content)
    kept = sum(editions.is_work(cell, began_as) for cell in mine.cells)
    return kept, editions.count_set_aside(result) - editions.count_set_aside(mine)


def _read(path: Path) -> NotebookNode:
    with warnings.catch_warnings(action="ignore"):  # about cell ids, which we replace
        return nbformat.reads(path.read_text("utf-8-sig"), as_version=4)
