"""`svmlib start --update`, the launcher's options, and what a save keeps."""

import os
import zipfile
from copy import deepcopy

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from svmlib.lab import editions, folder, launch
from svmlib.lab.saving import ASLEEP, WIDGET_VIEW, keep_stills
from tests.classroom import cell, run, snapshot
from tests.helpers import NOTEBOOKS, STORED

NAME = "04_soft_margin.ipynb"


@pytest.fixture
def old(tmp_path):
    """A learner's folder as version 0.1 made it."""
    zipfile.ZipFile(STORED / "chapters-0.1.zip").extractall(tmp_path)
    folder.add_missing(tmp_path)
    return tmp_path


def start(where, capsys, *options):
    assert run("start", where, "--copy-only", *options) == 0
    return capsys.readouterr().out


def texts(path):
    return [each.source for each in nbformat.read(path, 4).cells]


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_each_chapter_records_its_own_edition(path):
    notebook = nbformat.read(path, 4)
    recorded = editions.edition(notebook, path.name)
    cure = "run python -m tools.refresh_notebooks"
    assert recorded == [editions.digest(each) for each in notebook.cells], cure


def test_a_current_folder_is_not_told_to_update_however_much_work_it_holds(
    tmp_path, capsys
):
    start(tmp_path, capsys)
    mine = nbformat.read(tmp_path / NAME, 4)
    mine.cells[1].source = "print('mine')"
    del mine.cells[5:9]
    nbformat.write(mine, tmp_path / NAME)
    before = snapshot(tmp_path)
    assert "corrected" not in start(tmp_path, capsys)
    assert "No chapter needs an update" in start(tmp_path, capsys, "--update")
    assert snapshot(tmp_path) == before


def test_an_old_folder_is_told_and_is_changed_only_when_asked(old, capsys):
    before = snapshot(old)
    names = zipfile.ZipFile(STORED / "chapters-0.1.zip").namelist()
    released = [path for path in NOTEBOOKS if path.name in names]
    told = start(old, capsys)
    assert "--update" in told and len(released) == 14
    assert [path for path in NOTEBOOKS if path.stem in told] == released
    assert snapshot(old) == before

    told = start(old, capsys, "--update")
    assert told.count("Updated") == len(released) and "yours" not in told
    for path in released:
        assert nbformat.read(old / path.name, 4).cells == nbformat.read(path, 4).cells
        assert (old / "before-update" / path.name).read_bytes() == before[
            old / path.name
        ][0]
    after = snapshot(old)
    assert "corrected" not in start(old, capsys, "--update") and snapshot(old) == after


@pytest.mark.parametrize("saved_by", ["JupyterLab", "an editor that drops ids"])
def test_answers_notes_and_experiments_move_to_the_corrected_chapter(
    old, capsys, saved_by
):
    mine = nbformat.read(old / NAME, 4)
    answer, experiment = cell(mine, "04-055"), cell(mine, "04-006")
    answer.source = 'check("4.3", 5)  # é'
    answer.outputs = [new_output("stream", text="my output")]
    experiment.source = experiment.source.replace("501", "11")
    picture = {"a.png": {"image/png": "AAAA"}}
    note = new_markdown_cell("![](attachment:a.png) My note", attachments=picture)
    mine.cells.insert(mine.cells.index(cell(mine, "04-005")) + 1, note)
    mine.cells.insert(0, new_code_cell("first = 1"))
    mine.cells.append(new_code_cell('check("4.3", 0)  # another try'))
    mine.metadata.kernelspec.name = "my-kernel"
    work = [note.source, answer.source, experiment.source, "first = 1"]
    work.append(mine.cells[-1].source)
    if saved_by != "JupyterLab":
        mine.nbformat_minor = 0
        for each in mine.cells:
            del each["id"]
    nbformat.write(mine, old / NAME)

    assert f"{NAME} (cells of yours kept: 5)" in start(old, capsys, "--update")
    now, ours = nbformat.read(old / NAME, 4), nbformat.read(folder.COURSE / NAME, 4)
    nbformat.validate(now)
    assert len({each.id for each in now.cells}) == len(now.cells)
    assert all(texts(old / NAME).count(text) == 1 for text in work)
    assert cell(now, "04-055").source == answer.source
    assert cell(now, "04-055").outputs[0].text == "my output"
    assert now.cells[now.cells.index(cell(now, "04-005")) + 1].attachments == picture
    assert now.metadata.kernelspec.name == "my-kernel"
    theirs = [each for each in now.cells if each.source not in work]
    kept = [each for each in ours.cells if each.id != "04-055"]
    if saved_by == "JupyterLab":
        kept.remove(cell(ours, "04-006"))
    assert theirs == kept


def test_added_code_keeps_its_imports_and_an_edit_set_aside_is_announced(old, capsys):
    path = old / "08_solvers.ipynb"
    mine = nbformat.read(path, 4)
    mine.cells[1].source += "  # mine"
    mine.cells[2:2] = [new_code_cell("half = np.pi / 2"), new_code_cell("np.e, SVC")]
    nbformat.write(mine, path)
    told = start(old, capsys, "--update")
    assert "(cells of yours kept: 3).\n  We corrected 1 of those too" in told
    assert texts(path)[3:6] == [
        *(f"{editions.MOVED}\nimport numpy as np", "half = np.pi / 2", "np.e, SVC")
    ]


def chapter(**sources):
    made = new_notebook(
        cells=[new_code_cell(text, id=k) for k, text in sources.items()]
    )
    editions.stamp(made)
    return made


def updated(mine, new):
    return editions.merged(mine, editions.edition(mine, ""), new)


def test_a_cell_that_both_changed_is_corrected_and_theirs_is_kept_as_text():
    mine = chapter(a="x = 1", b="y = 2", gone="z = 3", also_gone="w = 4")
    mine.cells[1].source, mine.cells[2].source = "y = '```'", "z = 30"
    second = updated(mine, chapter(a="x = 1", b="y = 20", c="v = 5"))
    aside = f"{editions.YOUR_VERSION}\n\n````text\ny = '```'\n````"
    assert [each.source for each in second.cells] == [
        *("x = 1", "y = 20", aside, "z = 30", "v = 5")
    ]
    assert second.cells[2].cell_type == "markdown"
    third = updated(second, chapter(a="x = 10", b="y = 20", c="v = 5"))
    assert third.cells[0].source == "x = 10"
    assert [each.source for each in third.cells[1:]] == [
        each.source for each in second.cells[1:]
    ]


@pytest.mark.parametrize(
    "content",
    [
        b"",
        b"my work",
        b"\xff\xfe",
        b"[]",
        b"{}",
        nbformat.writes(new_notebook()).encode(),
    ],
)
def test_a_file_that_is_not_our_chapter_is_named_and_left_alone(old, capsys, content):
    (old / NAME).write_bytes(content)
    assert f"{NAME} cannot be read as our chapter" in start(old, capsys, "--update")
    assert (old / NAME).read_bytes() == content
    assert texts(old / "02_dual.ipynb") == texts(folder.COURSE / "02_dual.ipynb")


def test_an_update_keeps_earlier_copies_and_assignments(old, capsys):
    (old / "before-update").mkdir()
    mine = [old / "before-update" / NAME, *old.glob("assignments/*"), old / "notes.txt"]
    for path in mine:
        path.write_text("mine", "utf-8")
    original = (old / NAME).read_bytes()
    start(old, capsys, "--update")
    assert {path.read_text("utf-8") for path in mine} == {"mine"}
    assert (old / "before-update" / "04_soft_margin-2.ipynb").read_bytes() == original


@pytest.fixture
def launched(monkeypatch, tmp_path):
    def open_lab(*options):
        launch.open_lab(tmp_path, "/first", list(options), teacher=False)
        return " ".join(commands[-1])

    commands = []
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(os, "environ", {"JUPYTER_CONFIG_PATH": "my-own"})
    monkeypatch.setattr(os, "execv", lambda *_: None)
    monkeypatch.setattr(launch.signal, "signal", lambda *_: None)
    monkeypatch.setattr(launch.subprocess, "call", commands.append)
    return open_lab


def test_a_users_own_options_and_settings_come_first(launched):
    assert "default_url=/first" in launched("--no-browser")
    assert os.environ["JUPYTER_CONFIG_PATH"].startswith("my-own" + os.pathsep)
    assert "/first" not in launched("--notebook-dir=.")
    assert launched("--custom-css").count("custom") == 1


def saved(source, *bundles, **metadata):
    outputs = [new_output("display_data", deepcopy(bundle)) for bundle in bundles]
    notebook = new_notebook(cells=[new_code_cell(source)], metadata=metadata)
    notebook.cells[0].outputs = outputs
    keep_stills(model={"type": "notebook", "content": notebook}, path="a.ipynb")
    return [output.data for output in notebook.cells[0].outputs]


def test_a_save_drops_only_the_widgets_of_a_notebook_that_uses_svmlib():
    view, text = {WIDGET_VIEW: {"model_id": "1"}}, {"text/plain": "<Explorer>"}
    still = text | {"image/png": "AAAA"}
    bundles = [view | still, view | text, text]
    ours = "import numpy\nfrom svmlib import widgets"
    assert saved(ours, *bundles) == [still, {"text/plain": ASLEEP}, text]
    assert saved("import ipywidgets  # no svmlib", *bundles) == bundles
    assert saved(ours, *bundles, widgets={}) == bundles
