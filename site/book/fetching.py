"""What the site copies in from npm and PyPI. Each is fetched once, and is pinned."""

import hashlib
import shutil
import subprocess
import sys
from pathlib import Path

from book import CACHE, SITE, CannotBuild

BROWSERS_PYTHON = ["--python-version=3.14", "--platform=pyemscripten_2026_0_wasm32"]


def digest(*contents: bytes) -> str:
    return hashlib.sha256(b"\0".join(contents)).hexdigest()[:12]


def node_modules() -> Path:
    npm = shutil.which("npm")
    if npm is None:
        raise CannotBuild("The site needs npm. Install Node.js, and run this again.")
    command = [npm, "ci", "--silent", "--no-audit", "--no-fund"]
    return (
        _fetched("npm", command, "package.json", "package-lock.json") / "node_modules"
    )


def wheels() -> list[Path]:
    command = [sys.executable, "-m", "pip", "download", "--quiet", "--no-deps"]
    command += ["--disable-pip-version-check", *BROWSERS_PYTHON, "-rrequirements.txt"]
    return sorted(_fetched("pip", command, "requirements.txt").glob("*.whl"))


def _fetched(tool: str, command: list[str], *lists: str) -> Path:
    """The folder in which the command has run, beside copies of these lists."""
    folder = CACHE / f"{tool}-{digest(*((SITE / n).read_bytes() for n in lists))}"
    if not (folder / "complete").exists():
        folder.mkdir(parents=True, exist_ok=True)
        for name in lists:
            shutil.copy(SITE / name, folder)
        if subprocess.run(command, cwd=folder).returncode:
            raise CannotBuild(
                f"{tool} could not fetch what site/{lists[0]} lists. Go online, and "
                "run this again."
            )
        (folder / "complete").touch()
    return folder
