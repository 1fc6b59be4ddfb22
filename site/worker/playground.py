"""The playground's host: its brush, its files, and the link that holds a set-up.

A link ends in `#points=` and a points file, packed by zlib and written in URL-safe
base 64. So it is read by the same code as a file, and is only ever data.
"""

import zlib
from base64 import b64decode, urlsafe_b64encode
from codecs import BOM_UTF8
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from svmlib.scenes.controls import Control
from svmlib.scenes.playground.files import is_a_save
from svmlib.scenes.playground.play import Play
from worker.host import Host, value_of

LONGEST_LINK = 100_000  # characters; 5,000 points that were clicked in take 40,000
LARGEST_FILE = 1_000_000  # bytes
DAMAGED = (
    "This link is damaged, so its points are not shown. It may have been cut short: "
    "ask for it again."
)
HUGE = "This link is too large to open. Ask for the points as a file, and Load that."
NOT_OURS = (
    "Only files that the playground has saved can be loaded here. The playground in "
    "Jupyter also reads other tables."
)


class Playground(Host):
    scene: Play

    def __init__(self, scene: Play) -> None:
        super().__init__(scene)
        solvers = scene.controls["solver"]
        solvers.options = {  # quadprog has no build for a browser
            text: name for text, name in solvers.options.items() if "quad" not in name
        }

    @property
    def controls(self) -> dict[str, Control]:
        first = {"preset": self.scene.controls["preset"], "brush": self.scene.brush}
        return first | self.scene.controls

    def act(self, action: dict[str, Any], reply: dict[str, Any]) -> bool:
        match action:
            case {"type": "control", "name": "brush", "value": text}:
                self.scene.brush.value = value_of(self.scene.brush, text)
            case {"type": "save"}:
                reply["file"] = self.scene.to_bytes()
            case {"type": "describe"}:
                self.scene.draw()  # the code is that of the last fit
                reply |= {"link": pack(self.scene.to_bytes()), "code": self.scene.code}
            case {"type": "load", "file": name, "base64": text}:
                reply["told"] = self._load_file(name, b64decode(text))
                return True
            case {"type": "link", "text": text}:
                reply["told"] = self._load_link(text)
                return True
            case _:
                return super().act(action, reply)
        return False

    def _load_file(self, name: str, content: bytes) -> str:
        try:
            problems = self._load(name, content)
        except ValueError as reason:
            return str(reason)
        count = len(self.scene.board.state.points.y)
        loaded = f"Loaded {count} point{'s' * (count != 1)} from {name}."
        return " ".join([loaded, *problems])

    def _load_link(self, text: str) -> str:
        try:
            return " ".join(self._load("The link", unpack(text)))
        except OverflowError:
            return HUGE
        except (ValueError, zlib.error):
            return DAMAGED

    def _load(self, name: str, content: bytes) -> list[str]:
        with TemporaryDirectory() as folder:
            path = Path(folder, Path(name).name)
            path.write_bytes(content)
            if not is_a_save(path):
                raise ValueError(NOT_OURS)
            try:
                return self.scene.load(path)
            except ModuleNotFoundError:  # other tables are read by pandas
                raise ValueError(NOT_OURS) from None


def pack(content: bytes) -> str | None:
    """A points file as a link's text, or None if `unpack` would refuse it."""
    text = urlsafe_b64encode(zlib.compress(content, 9)).decode().rstrip("=")
    return text if len(text) <= LONGEST_LINK and len(content) <= LARGEST_FILE else None


def unpack(text: str) -> bytes:
    if len(text) > LONGEST_LINK:
        raise OverflowError
    packed = b64decode(text + "=" * (-len(text) % 4), b"-_", validate=True)
    unpacker = zlib.decompressobj()
    content = unpacker.decompress(packed, LARGEST_FILE + 1)
    if len(content) > LARGEST_FILE:
        raise OverflowError
    # Without our first bytes it might be an archive, which would be unpacked in turn.
    if not unpacker.eof or not content.startswith(BOM_UTF8):
        raise ValueError(DAMAGED)
    return content
