"""From a file to its text: unpacked, decoded, and refused if it is too large."""

import gzip
import io
import zlib
from os import PathLike
from pathlib import Path
from typing import IO, Any, TypeAlias

from svmlib._files import encoding_of

Source: TypeAlias = str | PathLike[str] | IO[bytes]

MOST_BYTES = 200_000_000


class Question(ValueError):
    """A file can be read in two ways. `answers` has each option's likely values."""

    def __init__(self, doubt: str, **answers: list) -> None:
        super().__init__(doubt)
        self.doubt, self.answers = doubt, answers

    def __str__(self) -> str:
        cures = (f"{k}={v!r}" for k, values in self.answers.items() for v in values)
        return f"{self.doubt} Pass {' or '.join(cures)} when you read the file."


def read_bytes(source: Source) -> tuple[str, bytes]:
    """The file's name, for messages, and its unpacked content."""
    if isinstance(source, str | PathLike):
        path = Path(source).expanduser()
        if not path.exists() or path.is_dir():
            cure = f"Check the name; a relative path starts from {Path.cwd()}."
            raise FileNotFoundError(f"There is no file {str(path)!r}. {cure}")
        require_small(name := path.name, path.stat().st_size)
        with path.open("rb") as file:
            content = _read_limited(name, file)
    else:
        name = str(getattr(source, "name", "The file"))
        content = _read_limited(name, source)
    if content.startswith(b"\x1f\x8b"):
        try:
            content = _read_limited(name, gzip.GzipFile(fileobj=io.BytesIO(content)))
        except (OSError, EOFError, zlib.error):
            raise ValueError(f"{name} is a damaged gzip file. Get it again.") from None
    return name, content


def _read_limited(name: str, file: Any) -> bytes:
    content = bytearray()
    while piece := file.read(2**18):
        content += piece.encode() if isinstance(piece, str) else piece
        require_small(name, len(content))
    return bytes(content)


def require_small(name: str, size: int) -> None:
    if size > MOST_BYTES:
        limit = f"the limit of {MOST_BYTES / 1e6:g} MB"
        raise ValueError(f"{name} unpacked is more than {limit}. Save a part of it.")


def decode(name: str, content: bytes, encoding: str | None = None) -> tuple[str, str]:
    """The text, with \\n at the end of each line, and its encoding."""
    encoding = encoding or encoding_of(content)
    try:
        text = content.decode(encoding).lstrip("\ufeff").rstrip("\x1a")
    except (LookupError, UnicodeError) as error:
        line = content.count(b"\n", 0, getattr(error, "start", 0)) + 1
        doubt = f"Line {line} of {name} is not {encoding} text. Save it as UTF-8."
        raise Question(doubt, encoding=["cp1250", "cp850", "mac_roman"]) from None
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise ValueError(f"Line {line} of {name} is binary. Save it as CSV or .xlsx.")
    text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    return text, encoding
