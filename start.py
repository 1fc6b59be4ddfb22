"""Set up the course and open it in JupyterLab.

    python start.py [JupyterLab's options]    open the course
    python start.py --teacher                 the same, with nbgrader's panels
    python start.py test [pytest's options]   run every test
    python start.py test --quick              leave out the slow ones
    python start.py site [--open]             build the live book and the slides
    python start.py release|grade|mark ...    the teacher's `svmlib` commands,
    python start.py sheet|exam ...            with all their options

Uses only the standard library, and no syntax newer than Python 3.6, so that an old
Python gets as far as being told that it is too old.
"""

import hashlib
import os
import shutil
import signal
import subprocess
import sys


def stop(message: str) -> None:  # svmlib needs Python 3.11+. Try: python3 start.py
    # Python 2 cannot parse the line above, so it prints it, advice included.
    sys.exit("\n" + message)


OLDEST_PYTHON = (3, 11)
ROOT = os.path.dirname(os.path.abspath(__file__))
VENV = os.path.join(ROOT, ".venv")
OURS = os.path.join(VENV, "svmlib-made-this")
UNFINISHED = os.path.join(VENV, "svmlib-install-unfinished")
SERVER_SETTINGS = os.path.join(ROOT, "svmlib/lab/everyone/jupyter_server_config.d")
JUPYTER_SETTINGS = os.path.join(VENV, "etc/jupyter/jupyter_server_config.d")
LONGEST_FOLDER = 97  # characters: the deepest of the installed files adds 162
IMPORTS = "import anywidget, jupyterlab, quadprog, svmlib.widgets"


def venv_python(platform: str = sys.platform) -> str:
    if platform == "win32":
        return os.path.join(VENV, "Scripts", "python.exe")
    return os.path.join(VENV, "bin", "python")


def environment() -> "dict[str, str]":
    """What activating .venv would give, with its kernel ahead of the user's own."""
    variables = dict(os.environ, VIRTUAL_ENV=VENV, JUPYTER_PREFER_ENV_PATH="1")
    search = [os.path.dirname(venv_python()), variables.get("PATH", "")]
    variables["PATH"] = os.pathsep.join(search)
    variables.pop("PYTHONHOME", None)
    return variables


def succeeds(*arguments: str, quiet: bool = False) -> bool:
    output = subprocess.DEVNULL if quiet else None
    command = [venv_python(), *arguments]
    try:
        return not subprocess.call(
            command, cwd=ROOT, env=environment(), stdout=output, stderr=output
        )
    except OSError:
        return False


def read(path: str) -> str:
    if not os.path.exists(path):
        return ""
    with open(path, encoding="utf-8") as file:
        return file.read()


def write(path: str, text: str = "") -> None:
    with open(path, "w", encoding="utf-8") as file:
        file.write(text)


def fingerprint(requirements: str) -> str:
    """Changes when the dependencies do, or when the folder is moved."""
    names = ("pyproject.toml", "requirements.txt", requirements)
    texts = [ROOT] + [read(os.path.join(ROOT, name)) for name in names]
    return hashlib.sha256("\0".join(texts).encode("utf-8", "replace")).hexdigest()


def stamp(requirements: str) -> str:
    return os.path.join(VENV, "svmlib-installed-" + requirements)


def is_installed(requirements: str) -> bool:
    return read(stamp(requirements)) == fingerprint(requirements)


def make_venv() -> None:
    """Leave a working .venv, rebuilding it only if this script made it."""
    new_enough = f"import pip, sys; sys.exit(sys.version_info < {OLDEST_PYTHON})"
    works = succeeds("-c", new_enough, quiet=True)
    # An install that was cut short can leave half a package that pip thinks is whole.
    if os.path.exists(OURS) and (os.path.exists(UNFINISHED) or not works):
        print(
            "The last set-up is incomplete or broken. Starting it afresh.", flush=True
        )
        for name in set(os.listdir(VENV)) - {os.path.basename(OURS)}:
            path = os.path.join(VENV, name)
            real_folder = os.path.isdir(path) and not os.path.islink(path)
            (shutil.rmtree if real_folder else os.remove)(path)
    elif works:
        return
    elif os.path.exists(VENV) and os.listdir(VENV):
        stop(
            f"{VENV} was not made by this script, and does not hold a working Python "
            "3.11 or later with pip.\nRename or delete it, and run this again."
        )
    print(f"Making a private Python environment in {VENV}", flush=True)
    os.makedirs(VENV, exist_ok=True)
    write(OURS)
    write(UNFINISHED)
    if subprocess.call([sys.executable, "-m", "venv", VENV]):
        stop(
            "Python could not make the environment; its reason is above.\nOn Debian "
            "or Ubuntu, run `sudo apt install python3-venv`, then run this again."
        )


def require_short_path(platform: str = sys.platform) -> None:
    """Windows refuses a path of 260 characters, unless long paths are switched on."""
    if platform != "win32" or len(ROOT) <= LONGEST_FOLDER:
        return
    probe = os.path.join(VENV, "x" * (260 - LONGEST_FOLDER))
    try:
        write(probe)
        os.remove(probe)
    except OSError:
        stop(
            f"This folder's path has {len(ROOT)} characters, and Windows cannot "
            f"install Jupyter under more than {LONGEST_FOLDER}.\nMove the course to a "
            "shorter path, such as C:\\svmlib, and run this again."
        )


def set_up(requirements: str) -> None:
    ready = os.path.exists(venv_python()) and not os.path.exists(UNFINISHED)
    if ready and is_installed(requirements):
        return
    make_venv()
    require_short_path()
    print(f"Installing {requirements}. This takes a few minutes, once.", flush=True)
    # If only the test tools fail to install, the course itself is still whole.
    if not is_installed("requirements.txt"):
        write(UNFINISHED)
    install = [
        "-m",
        "pip",
        "install",
        "--disable-pip-version-check",
        "-r",
        requirements,
    ]
    if not (succeeds(*install) and succeeds("-c", IMPORTS)):
        stop(
            "The install failed; the reason is above. Check your connection and your "
            "free disk space (2 GB), then run this again.\nIf a package has no build "
            "for this Python, use Python 3.11 to 3.13, or environment.yml with conda."
        )
    # An editable install leaves out data files, such as the one that saves stills.
    shutil.copytree(SERVER_SETTINGS, JUPYTER_SETTINGS, dirs_exist_ok=True)
    for name in {"requirements.txt", requirements}:
        write(stamp(name), fingerprint(name))
    if os.path.exists(UNFINISHED):
        os.remove(UNFINISHED)


def compile_solvers() -> None:
    """Fill numba's cache, unless it is full for this package and this processor."""
    # If this fails the course still runs, and compiles when a large fit needs it.
    succeeds("-c", "from svmlib.cli import fill_cache; fill_cache()")


def hand_over(arguments: "list[str]", folder: str = ROOT) -> None:
    """Become the other program, so that Ctrl-C and the exit code are its own."""
    command = [venv_python(), *arguments]
    sys.stdout.flush()
    os.chdir(folder)
    if sys.platform != "win32":
        os.execve(command[0], command, environment())
    # Windows has no true exec, and its imitation splits paths at spaces.
    signal.signal(signal.SIGINT, lambda *_: None)
    sys.exit(subprocess.call(command, env=environment()))


def main(arguments: "list[str]") -> None:
    if sys.version_info < OLDEST_PYTHON:
        stop(
            "svmlib needs Python 3.11 or later, and this is Python "
            f"{sys.version.split()[0]}.\nGet a newer one from "
            "https://www.python.org/downloads/ and run this again with it."
        )
    command = "".join(arguments[:1])
    needs_tools = command in ("test", "site")
    try:
        set_up("requirements-test.txt" if needs_tools else "requirements.txt")
        compile_solvers()
    except KeyboardInterrupt:
        stop("Set-up was interrupted. Run the same command again to finish it.")
    except OSError as error:
        stop(
            f"Set-up could not write its files: {error}\nClose any running JupyterLab, "
            "or move the course to a folder that you own, and run this again."
        )
    if command == "test":
        hand_over(["-m", "pytest", "-n", "2", *arguments[1:]])
    elif command == "site":
        hand_over(["-m", "tools.build_site", *arguments[1:]])
    elif command in ("release", "grade", "mark", "sheet", "exam"):
        hand_over(["-m", "svmlib", *arguments], folder=os.getcwd())
    else:
        print("Opening the course. To stop it, press Ctrl-C twice in this window.")
        hand_over(["-m", "svmlib.lab", *arguments])


if __name__ == "__main__":
    main(sys.argv[1:])
