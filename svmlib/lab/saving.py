"""Saves a widget as its still picture.

A widget lives in a running Python. Saved as it is, it would open the next day as
"Error displaying widget", and hide the still that is stored beside it.
"""

import re
from typing import Any

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
USES_SVMLIB = re.compile(r"^\s*(from|import) svmlib\b", re.MULTILINE)
ASLEEP = "To bring back what was here, choose Run → Run All Cells."


def keep_stills(model: dict[str, Any], **_: Any) -> None:
    """Jupyter's hook before a save. It leaves notebooks that are not ours alone."""
    if model.get("type") != "notebook" or not model.get("content"):
        return
    notebook = model["content"]
    code = [cell for cell in notebook["cells"] if cell["cell_type"] == "code"]
    is_ours = any(USES_SVMLIB.search("".join(cell["source"])) for cell in code)
    # JupyterLab has a setting that stores the widgets' state; respect that choice.
    if not is_ours or "widgets" in notebook["metadata"]:
        return
    for cell in code:
        for output in cell["outputs"]:
            data = output.get("data", {})
            if data.pop(WIDGET_VIEW, None) and set(data) <= {"text/plain"}:
                data["text/plain"] = ASLEEP
