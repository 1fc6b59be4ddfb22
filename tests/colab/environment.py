"""A Python with Colab's versions, and svmlib installed in it as the docs say."""

import hashlib
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from tests.helpers import ROOT

REQUIREMENTS = Path(__file__).with_name("requirements.txt")
PROGRAMS = "Scripts" if sys.platform == "win32" else "bin"


def pip(python, *arguments):
    command = [sys.executable, "-m", "pip", "--python", python, *arguments]
    subprocess.run([*command, "--quiet", "--no-compile"], check=True)


def colabs_python():
    """Made once, and kept in build/ until the versions change."""
    state = REQUIREMENTS.read_text("utf-8") + sys.version + str(ROOT)
    folder, finished = ROOT / "build/colab", ROOT / "build/colab/finished"
    python = folder / PROGRAMS / Path(sys.executable).name
    stamp = hashlib.sha256(state.encode()).hexdigest()
    if not finished.exists() or finished.read_text("utf-8") != stamp:
        venv = [sys.executable, "-m", "venv", "--clear", "--without-pip", folder]
        subprocess.run(venv, check=True)
        pip(python, "install", "-r", REQUIREMENTS)
        finished.write_text(stamp, "utf-8")
    return python


def install_as_documented(python, scratch):
    junk = shutil.ignore_patterns(".*", "build", "__pycache__", "*.egg-info")
    source = shutil.copytree(ROOT, scratch / "source", ignore=junk)
    build = [sys.executable, "-m", "build", "--wheel", "-o", scratch, source]
    subprocess.run(build, check=True)
    [wheel] = scratch.glob("*.whl")
    page = (ROOT / "docs/install.md").read_text("utf-8")
    [line] = re.findall(r"^%pip (.*)", page, re.M)
    words = [wheel if word == "WHEEL" else word for word in shlex.split(line)]
    pip(python, *words, "--force-reinstall")  # the last run's has the same version


def variables(python, scratch):
    """For a process that must find that Python's kernel, and nobody's settings."""
    # Nothing was compiled on install, so let Python keep what it does import.
    unwanted = ("PYTHONPATH", "PYTHONDONTWRITEBYTECODE", "JUPYTER", "MPLBACKEND")
    kept = {k: v for k, v in os.environ.items() if not k.startswith(unwanted)}
    private = [f"JUPYTER_{kind}_DIR" for kind in ("CONFIG", "DATA", "RUNTIME")]
    folders = {name: str(scratch / name.lower()) for name in [*private, "IPYTHONDIR"]}
    search = os.pathsep.join([str(python.parent), kept["PATH"]])
    return kept | folders | {"PATH": search}
