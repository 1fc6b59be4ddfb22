"""Pictures that students and teachers put in Markdown, made fit for a page."""

import io
import mimetypes
from base64 import b64decode, b64encode
from functools import lru_cache
from urllib.parse import quote, unquote

from nbformat import NotebookNode
from PIL import Image, ImageOps

LONGEST_SIDE = 1600  # pixels: enough to read a page of handwriting
# A notebook's attachments: {name: {media type: base64}}.
Pictures = dict[str, dict[str, str]]


def is_picture(name: str) -> bool:
    return name.lower().endswith(
        (".png", ".jpg", ".jpeg", ".gif", ".webp", ".bmp", ".svg")
    )


def is_named(name: str, text: str) -> bool:
    return name in text or quote(name) in text


def attachment(name: str, raw: bytes) -> dict[str, str]:
    return {mimetypes.guess_type(name)[0] or "image/png": b64encode(raw).decode()}


def attach(notebook: NotebookNode, files: dict[str, bytes]) -> set[str]:
    """Put each picture into the cells that name it. Returns those that were used."""
    used = set()
    for cell in (cell for cell in notebook.cells if cell.cell_type == "markdown"):
        for name, raw in files.items():
            if is_picture(name) and is_named(name, cell.source):
                pasted = cell.get("attachments", {})
                cell.attachments = {name: attachment(name, raw)} | pasted
                used.add(name)
    return used


def address_of(source: str, pictures: Pictures) -> str:
    """A data address for an <img>'s source, or "" if we do not have the picture."""
    if source.startswith("data:"):  # how Colab pastes a picture
        kind, _, data = source.removeprefix("data:").partition(";base64,")
        return _fitted(kind, unquote(data))
    name = source.removeprefix("attachment:").removeprefix("./")
    bundle = pictures.get(name) or pictures.get(unquote(name), {})
    return next(filter(None, (_fitted(*each) for each in bundle.items())), "")


@lru_cache(maxsize=32)
def _fitted(kind: str, data: str) -> str:
    try:
        raw = b64decode(data)
        if kind != "image/svg+xml":  # inside an <img>, its scripts do not run
            kind, raw = _upright_and_small(raw)
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        return ""
    return f"data:{kind};base64,{b64encode(raw).decode()}"


def _upright_and_small(raw: bytes) -> tuple[str, bytes]:
    with Image.open(io.BytesIO(raw)) as given:
        kind = "jpeg" if given.format in ("JPEG", "MPO", "WEBP") else "png"
        given.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
        picture = ImageOps.exif_transpose(given).convert("RGBA")
    # Ink on a clear ground would vanish in a dark theme.
    paper = Image.new("RGBA", picture.size, "white")
    out = io.BytesIO()
    Image.alpha_composite(paper, picture).convert("RGB").save(out, kind, quality=85)
    return f"image/{kind}", out.getvalue()
