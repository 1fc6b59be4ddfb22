"""JupyterLab as the course's home: a learner's folder, opening it, and saving in it.

Installing svmlib also enables this package as an extension of Jupyter's server.
"""

from typing import Any

from svmlib.lab.saving import keep_stills

__all__: list[str] = []


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _load_jupyter_server_extension(server: Any) -> None:
    server.contents_manager.register_pre_save_hook(keep_stills)
