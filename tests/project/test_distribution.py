"""The source package, the wheel that is built from it, and `svmlib start`."""

import os
import shutil
import subprocess
import sys
import tarfile
import urllib.request
import zipfile

import pytest

from tests.classroom import hand_in, make_assignment, read_csv, run, snapshot
from tests.helpers import ROOT
from tools.class_maker import solved
from tools.lab import server

pytestmark = pytest.mark.slow

COURSE = {
    path.relative_to(ROOT / "notebooks").as_posix()
    for pattern in ("[0-9][0-9]_*.ipynb", "playground.ipynb", "assignments/*.ipynb")
    for path in (ROOT / "notebooks").glob(pattern)
}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("built")
    junk = shutil.ignore_patterns(".*", "build", "__pycache__", "*.egg-info")
    source = shutil.copytree(ROOT, folder / "source", ignore=junk)
    subprocess.run([sys.executable, "-m", "build", "-o", folder, source], check=True)
    zipfile.ZipFile(next(folder.glob("*.whl"))).extractall(folder / "installed")
    return folder


def installed(built, cwd, *arguments):
    variables = os.environ | {"PYTHONPATH": str(built / "installed")}
    command = [sys.executable, "-m", "svmlib", *map(str, arguments)]
    return subprocess.run(
        command, cwd=cwd, env=variables, capture_output=True, text=True
    )


def test_both_hold_the_whole_package_and_course_and_no_solution(built):
    package = {
        path.relative_to(ROOT).as_posix()
        for path in (ROOT / "svmlib").rglob("*.*")
        if path.is_file() and "__pycache__" not in path.parts
    }
    wheel = zipfile.ZipFile(next(built.glob("*.whl")))
    names = {name for name in wheel.namelist() if name.startswith("svmlib/")}
    settings = "/data/etc/jupyter/jupyter_server_config.d/svmlib.json"
    assert any(name.endswith(settings) for name in wheel.namelist())
    assert len(COURSE) == 23
    assert names == package | {f"svmlib/course/{name}" for name in COURSE}
    with tarfile.open(next(built.glob("*.tar.gz"))) as source:
        files = [
            source.extractfile(m).read() for m in source if m.name.endswith(".ipynb")
        ]
        assert not any("wrong_answers" in name for name in source.getnames())
    assert len(files) == 23
    assert not any(
        b"BEGIN SOLUTION" in text or b"BEGIN HIDDEN" in text for text in files
    )


def test_start_adds_what_is_missing_and_touches_nothing_else(built, tmp_path):
    folder = tmp_path / "my course"
    assert (
        "added: 23" in installed(built, tmp_path, "start", folder, "--copy-only").stdout
    )
    assert {p.relative_to(folder).as_posix() for p in snapshot(folder)} == COURSE
    (folder / "01_primal.ipynb").write_text("my work", "utf-8")
    (folder / "02_dual.ipynb").unlink()
    before = snapshot(folder)
    assert "added: 1" in installed(built, folder, "start", "--copy-only").stdout
    after = snapshot(folder)
    assert after.pop(folder / "02_dual.ipynb") and after == before


def test_a_value_for_jupyterlab_is_not_taken_for_the_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert run("start", "--port", 9000, "--copy-only") == 0
    assert [path.name for path in tmp_path.iterdir()] == ["svm-course"]


def test_start_opens_the_first_chapter(tmp_path):
    with server(tmp_path, "svmlib", "start", "here") as (url, token):
        request = urllib.request.Request(
            f"{url}api/contents/00_start_here.ipynb?content=0&token={token}"
        )
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        assert direct.open(request).status == 200
    assert "lab/tree/00_start_here.ipynb" in (tmp_path / "server.log").read_text(
        "utf-8"
    )


def test_the_teachers_commands_work_from_the_wheel(built, tmp_path):
    assert "only students' copies" in installed(built, tmp_path, "release").stderr
    assignment = make_assignment(tmp_path / "assignments")
    assert installed(built, tmp_path, "release").returncode == 0
    assert "secret" not in (tmp_path / "release" / "powers.ipynb").read_text("utf-8")
    hand_in(tmp_path / "class", "a", solved(assignment))
    assert installed(built, tmp_path, "grade", "class").returncode == 0
    assert read_csv(tmp_path / "class-graded" / "gradebook.csv")[0]["total"] == "5"
