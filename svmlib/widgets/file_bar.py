"""The file box, and which file each of its buttons means by the name in it.

Nothing is overwritten, so one name stands for a series: points.csv, points-2.csv, …
Save adds to the end of the series, and Load reads the last of it.
"""

import os
import re
from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path

import ipywidgets as ipw

from svmlib.scenes.playground.files import is_a_save
from svmlib.widgets.controls import button

PICTURE_TYPES = (".png", ".svg", ".pdf")
IMAGE_TYPES = (
    *PICTURE_TYPES,
    ".jpg",
    ".jpeg",
    ".gif",
    ".tif",
    ".tiff",
    ".eps",
    ".webp",
)
TEXT_TYPES = (".csv", ".txt")
KNOWN_TYPES = (*IMAGE_TYPES, *TEXT_TYPES, ".tsv", ".xlsx", ".xls", ".ipynb", ".py")


class FileBar:
    """`load` returns what to tell the user; `save` and `export`, the path written."""

    def __init__(
        self,
        save: Callable[[Path], Path],
        load: Callable[[Path], str],
        export: Callable[[Path], Path],
        guard: Callable[[], AbstractContextManager],
    ) -> None:
        self._save, self._load, self._export, self._guard = save, load, export, guard
        self.saved: list[Path] = []  # in this session, in order
        self.box = ipw.Text(
            "points.csv",
            description="file",
            style={"description_width": "25px"},
            layout={"width": "160px"},
        )
        self.status = ipw.Label(layout={"flex": "1 1 0"})
        self._exact = self._button("Load that very file", self._load)
        self._exact.layout.display = "none"
        self.buttons = [
            self._button("Save", self._save_next),
            self._button("Load", self._load_last),
            self._button("Export figure", self._export_picture),
        ]
        self.replies = ipw.Box([self.status, self._exact], layout={"flex": "1 1 280px"})
        self.box.observe(lambda _: self.tell(""), "value")

    def tell(self, text: str) -> None:
        self.status.value, self._exact.layout.display = text, "none"

    def _button(self, label: str, action: Callable[[Path], str]) -> ipw.Button:
        def run() -> None:
            with self._guard():
                self.tell("")
                try:
                    name = self.box.value.strip().strip('"') or "points.csv"
                    self.status.value = action(Path(os.path.expanduser(name)))
                except OSError as error:
                    reason = f"{error.strerror}: {error.filename}. Check the name."
                    self.status.value = reason if error.strerror else str(error)
                except ValueError as error:
                    self.status.value = str(error)

        return button(label, run)

    def _save_next(self, typed: Path) -> str:
        first = _of_type(typed, TEXT_TYPES)
        number = max(_series(first), default=0) + 1
        path = first if number == 1 else first.with_stem(f"{first.stem}-{number}")
        if typed.suffix.lower() not in IMAGE_TYPES:
            return f"Saved {self._save(path)}"
        # The name asks for the picture and the button for the points, so keep both.
        return f"{self._export_picture(typed)}, and its points as {self._save(path)}"

    def _load_last(self, typed: Path) -> str:
        first = _of_type(typed, TEXT_TYPES)
        saves = [path for _, path in sorted(_series(first).items()) if is_a_save(path)]
        recent = [path for path in self.saved if path in saves]
        can_read = typed.is_file() and typed.suffix.lower() not in IMAGE_TYPES
        last = [typed if can_read else first, *saves, *recent][-1]
        try:
            return self._load(last)
        finally:  # the first of the series has no name of its own, so it gets a button
            if can_read and last != typed:
                self._exact.description = f"Load {typed.name}"
                self._exact.layout.display = None

    def _export_picture(self, typed: Path) -> str:
        return f"Saved {self._export(_of_type(typed, PICTURE_TYPES))}"


def _of_type(path: Path, suffixes: tuple[str, ...]) -> Path:
    """The same name, with the first of the suffixes unless it has one of them."""
    if path.suffix.lower() in suffixes:
        return path
    stem = path.stem if path.suffix.lower() in KNOWN_TYPES else path.name
    return path.parent / (stem + suffixes[0])


def _series(first: Path) -> dict[int, Path]:
    """The files of this name, by their numbers. Four digits would be a year."""
    stem, suffix = re.escape(first.stem), re.escape(first.suffix)
    pattern = re.compile(rf"{stem}-([2-9]|[1-9]\d\d?){suffix}")
    matches = (pattern.fullmatch(path.name) for path in first.parent.iterdir())
    later = {int(match[1]): first.with_name(match[0]) for match in matches if match}
    return later | ({1: first} if first.exists() else {})
