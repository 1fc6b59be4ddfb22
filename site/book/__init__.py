"""Builds the site: the book, the lecture decks and the Python that runs in them."""

from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

SITE = Path(__file__).resolve().parents[1]
ROOT = SITE.parent
CACHE = ROOT / "build" / "cache"  # what was fetched or computed; safe to delete

_templates = Environment(
    loader=FileSystemLoader(SITE / "templates"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
)


class CannotBuild(Exception):
    """The text names the cause and the cure."""


def fill(template: str, **values: object) -> str:
    return _templates.get_template(template).render(values)


def write(path: Path, content: str | bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
