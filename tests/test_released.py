"""Programs and notebooks written against version 0.1 must keep working."""

import json
import zipfile

import nbformat
import numpy as np
import pytest

from svmlib.exercises import check
from tests import surface
from tests.chapters import run_cells
from tests.helpers import STORED

OFFERED = json.loads((STORED / "public-0.1.json").read_text("utf-8"))
CHAPTERS = zipfile.ZipFile(STORED / "chapters-0.1.zip")


def require_same_calls(old, new):
    """Every call that `old` arguments accepted means the same to `new` ones."""
    now = {name: rest for name, *rest in new}
    for place, (name, kind, *default) in enumerate(old):
        if kind.startswith("VAR"):
            assert kind in [each[1] for each in new]
            continue
        assert name in now, f"{name} has gone"
        if kind != "KEYWORD_ONLY":
            assert new[place][:2] == [name, kind], f"{name} has moved"
        assert not default or now[name][1:] == default, f"{name} has a new default"
    for name in now.keys() - {each[0] for each in old}:
        assert now[name][1:] or now[name][0].startswith("VAR"), f"{name} is required"


@pytest.mark.parametrize(
    "changed",
    [
        lambda a: 0,
        lambda a, c=1: 0,
        lambda b=1, a=0: 0,
        lambda a, b=2: 0,
        lambda a, b: 0,
        lambda a, *, b=1: 0,
        lambda a, b=1, *, c: 0,
    ],
)
def test_a_break_in_the_arguments_is_caught(changed):
    old = surface.arguments(lambda a, b=1: 0)
    require_same_calls(old, surface.arguments(lambda a, b=1, c=2, *, d=3: 0))
    with pytest.raises(AssertionError):
        require_same_calls(old, surface.arguments(changed))


@pytest.mark.parametrize("name", OFFERED["names"])
def test_a_public_name_takes_what_it_took(name):
    thing, old = surface.find(name), OFFERED["names"][name]
    module, _, path = name.partition(":")
    assert path.split(".")[0] in surface.find(f"{module}:__all__")
    if old is not None:  # a property, or scikit-learn's own method
        require_same_calls(old, surface.arguments(thing))


@pytest.mark.parametrize("command", OFFERED["commands"])
def test_a_command_keeps_its_flags(command):
    assert set(OFFERED["commands"][command]) <= set(surface.commands()[command])


@pytest.mark.parametrize("name", OFFERED["controls"])
def test_an_explorer_keeps_its_controls_and_their_choices(name):
    now = surface.controls(name)
    for control, choices in OFFERED["controls"][name].items():
        assert set(choices) <= set(now[control])


@pytest.mark.parametrize("number", OFFERED["answers"])
def test_a_right_answer_is_still_right(number):
    stored, names = OFFERED["answers"][number], {"np": np}
    if "code" in stored:
        exec(stored["code"], names)
    assert check(number, stored.get("value", [*names.values()][-1])).passed


@pytest.mark.slow
@pytest.mark.parametrize("name", CHAPTERS.namelist())
def test_a_released_chapter_runs_and_its_asserts_hold(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    results = run_cells(nbformat.reads(CHAPTERS.read(name).decode(), 4))
    assert any("Explorer" in repr(result.shown) for result in results)
