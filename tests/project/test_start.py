"""start.py in a folder with spaces, with a real .venv and nothing to download."""

import importlib.util
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.helpers import ROOT

pytestmark = pytest.mark.slow


@pytest.fixture
def start(tmp_path, monkeypatch):
    folder = tmp_path / "my course"
    folder.mkdir()
    shutil.copy(ROOT / "start.py", folder)
    shutil.copytree(ROOT / "svmlib/lab", folder / "svmlib/lab")
    (folder / "requirements.txt").write_text("pip\n", "utf-8")
    (folder / "requirements-test.txt").write_text("-r requirements.txt\n", "utf-8")
    spec = importlib.util.spec_from_file_location("start", folder / "start.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    module.IMPORTS, module.launched = "import pip", []
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setattr(module, "hand_over", module.launched.append)
    return module


def test_it_installs_once_and_passes_arguments_on(start, capfd):
    start.main(["--no-browser", "--port=9"])
    assert "Installing" in capfd.readouterr().out
    assert start.launched[0] == ["-m", "svmlib.lab", "--no-browser", "--port=9"]
    assert Path(start.VENV, "etc/jupyter/jupyter_server_config.d/svmlib.json").exists()

    start.main([])
    assert "Installing" not in capfd.readouterr().out

    start.main(["test", "-k", "iris"])
    assert "Installing requirements-test.txt" in capfd.readouterr().out
    assert start.launched[-1][1] == "pytest" and start.launched[-1][-1] == "iris"

    Path(start.ROOT, "requirements.txt").write_text("pip>=1\n", "utf-8")
    start.main([])
    assert "Installing" in capfd.readouterr().out

    os.remove(start.venv_python())  # as when the system's Python is upgraded
    start.main([])
    assert "afresh" in capfd.readouterr().out and start.succeeds("-c", "pass")


def test_a_failed_install_is_explained_and_the_next_run_recovers(start):
    requirements = Path(start.ROOT, "requirements.txt")
    requirements.write_text("./no-such-folder\n", "utf-8")
    with pytest.raises(SystemExit, match="install failed"):
        start.main([])
    assert not start.launched
    requirements.write_text("pip\n", "utf-8")
    start.main([])
    assert start.launched


def test_an_interrupted_install_is_explained_and_thrown_away(start, monkeypatch):
    debris, real = Path(start.VENV, "half-a-package"), start.succeeds

    def interrupted(*arguments, **options):
        if "install" in arguments:
            debris.touch()
            raise KeyboardInterrupt
        return real(*arguments, **options)

    monkeypatch.setattr(start, "succeeds", interrupted)
    with pytest.raises(SystemExit, match="interrupted"):
        start.main([])
    monkeypatch.setattr(start, "succeeds", real)
    start.main([])
    assert start.launched and not debris.exists()


def test_a_folder_that_it_did_not_make_is_never_emptied(start):
    os.mkdir(start.VENV)
    Path(start.VENV, "notes.txt").write_text("mine", "utf-8")
    with pytest.raises(SystemExit, match="not made by this script"):
        start.main([])
    assert Path(start.VENV, "notes.txt").read_text("utf-8") == "mine"


def test_an_old_python_is_told_so():
    code = (
        "import runpy, sys; sys.version_info = (3, 9, 0); "
        "runpy.run_path('start.py', run_name='__main__')"
    )
    result = subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True)
    assert result.returncode == 1 and b"needs Python 3.11 or later" in result.stderr


def test_a_folder_too_deep_for_windows_is_named_as_the_cause(start, monkeypatch):
    def write(path, text=""):
        assert len(path) >= 260
        raise FileNotFoundError(path)

    monkeypatch.setattr(start, "write", write)
    for length in (97, 98):
        start.ROOT = "C:" + "x" * (length - 2)
        start.VENV = os.path.join(start.ROOT, ".venv")
        start.require_short_path("win32" if length == 97 else "linux")
    with pytest.raises(SystemExit, match="98 characters(?s:.*)shorter path"):
        start.require_short_path("win32")


def test_windows_paths(start):
    assert Path(start.venv_python("win32")).parts[-2:] == ("Scripts", "python.exe")
