"""`svmlib release`: write the students' copies."""

from collections.abc import Sequence
from pathlib import Path

import nbformat

from svmlib._files import write_whole
from svmlib.classroom.assignment import Assignment, fingerprint, to_bytes
from svmlib.classroom.execution import Limits, refuse_free_marks

CHECKOUT = Path(__file__).resolve().parents[2]


def default_notebooks() -> list[Path]:
    """The teacher's notebooks in ./assignments or, failing that, in our repository."""
    for folder in (Path("assignments"), CHECKOUT / "assignments"):
        paths = sorted(folder.glob("*.ipynb"))
        if found := [path for path in paths if b'"untouched"' not in path.read_bytes()]:
            return found
    raise ValueError(
        "There is no assignments folder here that holds teachers' notebooks. Name the "
        "notebook (with --assignment, to grade), or run this in the repository: the "
        "package has only students' copies."
    )


def release(notebooks: Sequence[Path], out: Path) -> list[Path]:
    """Write every copy or, if one would replace somebody's work, none."""
    planned: dict[Path, bytes] = {}
    assignments = [Assignment(path) for path in notebooks or default_notebooks()]
    for assignment in assignments:
        files = {assignment.path.name: to_bytes(assignment.handout)}
        for name, content in (files | assignment.files_to_release()).items():
            if planned.setdefault(out / name, content) != content:
                raise ValueError(f"Two different files are named {name}. Rename one.")
    for path, content in planned.items():
        if path.exists() and path.read_bytes() != content and not _is_untouched(path):
            raise ValueError(
                f"{path} exists and is not an untouched copy, so nothing was written. "
                "Move it, or choose another --out folder."
            )
    for assignment in assignments:
        refuse_free_marks(assignment, Limits())
    for path, content in planned.items():
        write_whole(path, content)
    return list(planned)


def _is_untouched(path: Path) -> bool:
    try:
        notebook = nbformat.read(path, as_version=4)
        return notebook.metadata.svmlib.untouched == fingerprint(notebook)
    except (ValueError, AttributeError, nbformat.ValidationError):
        return False
