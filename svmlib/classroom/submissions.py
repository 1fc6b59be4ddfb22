"""Finding the submissions in a folder or a zip, and whose they are.

Files are only ever read. Nothing is unpacked to disk, so no name inside a zip can
choose where anything is written.
"""

import io
import lzma
import os
import re
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import IO

from svmlib.classroom.assignment import digest
from svmlib.classroom.senders import Sender, named_by_lms, named_plainly, named_together

MOST_BYTES = 50_000_000
CLUTTER = re.compile(r"\.[^.].*|__MACOSX|__pycache__|Thumbs\.db|desktop\.ini")
UNREADABLE = (OSError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error)
Opener = Callable[[], IO[bytes]]


class Ungradable(ValueError):
    """This file cannot be graded; the message goes in its row."""


@dataclass
class File:
    path: str
    sender: Sender
    open: Opener

    @property
    def is_notebook(self) -> bool:
        return is_notebook(self.path)

    @property
    def own_path(self) -> str:
        """Without what the LMS put before it."""
        prefix = self.sender.prefix
        return self.path.partition(prefix)[2].lstrip("/") if prefix else self.path

    @cached_property
    def content(self) -> str:
        """Its digest."""
        try:
            return digest(self.read())
        except Ungradable:
            return digest(self.path)

    def read(self) -> bytes:
        return _read(self.open)


def collect(source: Path, assignment: str) -> list[File]:
    """Every file but clutter, each with what its name says of its sender."""
    is_zip = source.suffix.lower() == ".zip" or (
        not source.suffix and zipfile.is_zipfile(source)
    )
    if source.is_dir():
        files, folder = dict(_in_folder(source)), source.name
    elif source.is_file() and not is_zip:
        files, folder = {source.name: partial(io.FileIO, source)}, source.parent.name
    elif is_zip and zipfile.is_zipfile(source):
        files, folder = dict(_in_zip(zipfile.ZipFile(source))), source.stem
    else:
        raise ValueError(f"{source} is not a folder, a readable zip or a notebook.")
    # One student's folder may be named alone, and its name is then all that says whose.
    top = f"{folder}/" if named_by_lms(f"{folder}/") else ""
    files = {
        unicodedata.normalize("NFC", top + name): opener
        for name, opener in _with_inner_zips(files)
        if not any(map(CLUTTER.fullmatch, name.split("/")))
    }
    tops = {name.partition("/")[0] for name in files}
    wrapped = len(tops) == 1 and sum(map(is_notebook, files)) > 1
    names = sorted(files)
    senders = [
        sender or named_plainly(name.split("/")[wrapped:], assignment)
        for name, sender in zip(names, named_together(names))
    ]
    return [File(name, sender, files[name]) for name, sender in zip(names, senders)]


def is_notebook(name: str) -> bool:
    # Some browsers add an ending when they download a notebook.
    return name.lower().endswith((".ipynb", ".ipynb.json", ".ipynb.txt"))


def _read(opener: Opener) -> bytes:
    try:
        with opener() as file:
            content = file.read(MOST_BYTES + 1)
    except (*UNREADABLE, lzma.LZMAError) as error:
        raise Ungradable(f"the file cannot be read ({error})") from None
    if len(content) > MOST_BYTES:
        raise Ungradable("the file is over 50 MB; ask for it with outputs cleared")
    return content


def _in_folder(folder: Path) -> Iterator[tuple[str, Opener]]:
    for path in folder.rglob("*"):
        if path.is_file():
            name = os.fsencode(path.relative_to(folder).as_posix())
            yield name.decode("utf-8", "backslashreplace"), partial(io.FileIO, path)


def _in_zip(archive: zipfile.ZipFile) -> Iterator[tuple[str, Opener]]:
    seen: set[str] = set()
    for entry in archive.infolist():
        name = entry.filename.replace("\\", "/")
        if not entry.flag_bits & 0x800:  # macOS writes UTF-8 without saying so
            mended = name.encode("cp437", "replace").decode("utf-8", "replace")
            name = name if "\ufffd" in mended else mended
        if not name.endswith("/"):
            name = "/".join(p for p in name.split("/") if p not in ("", ".", ".."))
            while name in seen:  # a zip may hold one name twice
                name = re.sub(r"(\.[^./]*)?$", r" (2)\1", name, count=1)
            seen.add(name)
            yield name, partial(archive.open, entry)


def _with_inner_zips(files: dict[str, Opener]) -> Iterator[tuple[str, Opener]]:
    """A student's own zip counts as their folder."""
    for name, opener in files.items():
        inner = {}
        if name.lower().endswith(".zip"):
            try:
                inner = dict(_in_zip(zipfile.ZipFile(io.BytesIO(_read(opener)))))
            except (*UNREADABLE, Ungradable):
                inner = {}  # it gets a row as a file that is not a notebook
        yield from ((f"{name}/{part}", each) for part, each in inner.items())
        if not inner:
            yield name, opener
