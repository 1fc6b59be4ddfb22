"""What we take from a submitted notebook, whichever program saved it."""

import json
import re
from typing import Any, NamedTuple

import nbformat
from nbgrader import utils

from svmlib.classroom.assignment import NAME_TAG, Assignment
from svmlib.classroom.pictures import Pictures
from svmlib.classroom.submissions import Ungradable


class Cell(NamedTuple):
    """Its outputs and tags count for nothing."""

    kind: str
    source: str
    grade_id: str = ""
    identity: str = ""
    pictures: Pictures = {}
    as_released: bool = False  # though perhaps from an earlier wording of the handout


def read_cells(content: bytes) -> tuple[list[Cell], str]:
    """The cells, and the name of the assignment that the file says it is."""
    if not content.strip():
        raise Ungradable("the file is empty; ask for it again")
    try:
        raw = json.loads(content)
        cells = [_read_cell(cell) for cell in raw["cells"]]
    except (ValueError, TypeError, KeyError, RecursionError):
        raise Ungradable("the file is corrupt, or is not a notebook") from None
    return cells, str(_inside(raw, "metadata", "svmlib", "assignment") or "")


def resemblance(cells: list[Cell], assignment: Assignment) -> float:
    """The share of the handout's fixed cells that appear unchanged."""
    sources = {cell.source for cell in cells}
    fixed = [c for c in assignment.blank.cells if not utils.is_solution(c)]
    return sum(c.source.strip() in sources for c in fixed) / max(1, len(fixed))


def _read_cell(raw: dict) -> Cell:
    source = "".join(raw["source"] or "").encode("utf-8", "replace").decode()
    attached = _inside(raw, "attachments")
    pictures = {
        name: {
            kind: re.sub(r"[^\w+/=]", "", "".join(data))
            for kind, data in bundle.items()
            if re.fullmatch(r"image/[\w+.-]+", kind)
        }
        for name, bundle in (attached.items() if isinstance(attached, dict) else ())
        if isinstance(bundle, dict)
    }
    return Cell(
        raw["cell_type"],
        NAME_TAG.sub("", source.replace("\r\n", "\n")).strip(),
        str(_inside(raw, "metadata", "nbgrader", "grade_id") or ""),
        str(raw.get("id") or _inside(raw, "metadata", "id")),  # Colab's is the second
        pictures,
        _matches_its_checksum(raw | {"source": source}),
    )


def _matches_its_checksum(raw: dict) -> bool:
    try:
        cell = nbformat.from_dict(raw)
        return cell.metadata.nbgrader.checksum == utils.compute_checksum(cell)
    except (AttributeError, KeyError, TypeError, ValueError):
        return False


def _inside(value: Any, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value
