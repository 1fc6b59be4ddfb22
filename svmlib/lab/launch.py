"""Opens JupyterLab with the course's settings, and changes none of the user's own.

The settings are Jupyter's usual files, in two folders beside this one. `everyone` has
no news pop-up and turns stills dark in a dark theme. `learner` hides all of nbgrader
but its Validate button.
"""

import os
import signal
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent


def open_lab(folder: Path, page: str, options: list[str], teacher: bool) -> int:
    """Become JupyterLab, so that Ctrl-C and the exit code are its own."""
    command = [sys.executable, "-m", "jupyterlab", *options]
    # JupyterLab rejects an option given twice, and another root lacks our page.
    elsewhere = ("default_url", "root_dir", "notebook-dir", ".ipynb")
    if not any(word in option for word in elsewhere for option in options):
        command.append(f"--LabApp.default_url={page}")
    if hasattr(os, "geteuid") and os.geteuid() == 0 and "--allow-root" not in options:
        command.append("--allow-root")  # as in a container
    if not any("custom" in option or "tornado" in option for option in options):
        styles = {"static_custom_path": [str(HERE / "everyone")]}
        command += ["--custom-css", f"--ServerApp.tornado_settings={styles!r}"]
    ours = [HERE / "everyone"] if teacher else [HERE / "everyone", HERE / "learner"]
    paths = [os.environ.get("JUPYTER_CONFIG_PATH"), *map(str, ours)]
    os.environ["JUPYTER_CONFIG_PATH"] = os.pathsep.join(filter(None, paths))
    os.environ.setdefault("JUPYTER_PREFER_ENV_PATH", "1")  # the kernel that has svmlib
    os.chdir(folder)
    if sys.platform != "win32":
        os.execv(command[0], command)
    # Windows has no true exec, and its imitation splits paths at spaces.
    signal.signal(signal.SIGINT, lambda *_: None)
    return subprocess.call(command)
