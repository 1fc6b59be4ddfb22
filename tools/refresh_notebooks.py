"""Run notebooks and store their outputs as the repository keeps them.

    python -m tools.refresh_notebooks [NOTEBOOK ...]

A stored widget has no kernel behind it and would show as an error, so only its still
picture is kept. A cell that uses `interact` gets one if its metadata has `alt` text.
With no notebook named, it runs them all, and writes the students' copies of the
assignments again too.
"""

import sys
import tomllib
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbclient.output_widget import OutputWidget

from svmlib import __version__
from svmlib.classroom.release import release
from svmlib.classroom.repair import ALONE
from svmlib.lab.editions import stamp
from svmlib.lab.saving import WIDGET_VIEW

WIDGET_STATE = "application/vnd.jupyter.widget-state+json"
ROOT = Path(__file__).resolve().parents[1]
NOTEBOOKS = ROOT / "notebooks"
WHEEL = f"svmlib-{__version__}-py3-none-any.whl"


class SilentOutput(OutputWidget):
    """nbclient's stand-in for an `interact` area, without its echo to the kernel.

    The echo goes out on the socket that awaits the cell's reply. It can swallow the
    signal of that reply, and the run then hangs.
    """

    def sync_state(self) -> None:
        pass


def picture_inside(state: dict, model_id: str) -> str:
    """The PNG that an `interact` widget shows in its output area."""
    area = state[model_id]["state"]["children"][-1].removeprefix("IPY_MODEL_")
    return state[area]["state"]["outputs"][-1]["data"]["image/png"]


def site_address() -> str:
    """Where the site is published, or "" while it is not."""
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
    return settings["tool"]["svmlib"]["site"]


def install_note(site: str) -> str:
    wheel = f"{site.rstrip('/')}/{WHEEL}" if site else "WHEEL"
    note = (
        f"{ALONE} In Colab, first run `%pip install --no-deps {wheel} quadprog "
        "python-calamine`. Elsewhere, leave out `--no-deps`, and then restart the "
        "kernel."
    )
    where = " WHEEL is the path or address of the course's wheel, which is not on PyPI."
    return f"{note}{'' if site else where}*"


def say_what_to_install(notebook: nbformat.NotebookNode, site: str) -> None:
    """Bring the note up to date, at the end of the cell that holds it."""
    for cell in notebook.cells:
        if ALONE in cell.source:
            cell.source = cell.source.partition(ALONE)[0] + install_note(site)


def refresh(path: Path) -> None:
    notebook = nbformat.read(path, as_version=4)
    say_what_to_install(notebook, site_address())
    client = NotebookClient(notebook, record_timing=False, coalesce_streams=True)
    client.widget_registry["@jupyter-widgets/output"]["OutputModel"] = SilentOutput
    client.execute(cwd=path.parent)
    saved = notebook.metadata.pop("widgets", {}).get(WIDGET_STATE, {})
    for cell in notebook.cells:
        if "practice" in cell.metadata.get("tags", ()):
            cell.outputs = []  # the reader's own run would replace a stored problem
        for output in list(cell.get("outputs", [])):
            view = output.get("data", {}).pop(WIDGET_VIEW, None)
            if view and "alt" in cell.metadata:
                output.data["image/png"] = picture_inside(saved["state"], view.model_id)
                output.metadata["image/png"] = {"alt": cell.metadata.alt}
            elif view and not output.data["text/plain"].startswith("<"):  # progress
                cell.outputs.remove(output)
    notebook.metadata.language_info = {"name": "python", "pygments_lexer": "ipython3"}
    stamp(notebook)
    nbformat.write(notebook, path)


def refresh_assignments() -> None:
    assignments = sorted((ROOT / "assignments").glob("*.ipynb"))
    for path in assignments:
        notebook = nbformat.read(path, as_version=4)
        say_what_to_install(notebook, site_address())
        nbformat.write(notebook, path)
    release(assignments, NOTEBOOKS / "assignments")


if __name__ == "__main__":
    named = [Path(name) for name in sys.argv[1:]]
    for path in named or sorted(NOTEBOOKS.glob("*.ipynb")):
        print(path.name, flush=True)
        refresh(path)
    if not named:
        refresh_assignments()
