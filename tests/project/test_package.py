"""The dependency lists and the bundled data."""

import tomllib

import pytest
import yaml
from packaging.requirements import Requirement

from svmlib import datasets
from svmlib.datasets.measured import BUNDLED
from tests.helpers import ROOT

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]


def by_name(lines):
    return {r.name: r for r in map(Requirement, lines)}


@pytest.mark.parametrize(
    ("file", "declared"),
    [
        ("requirements.txt", PROJECT["dependencies"]),
        ("requirements-test.txt", PROJECT["optional-dependencies"]["test"]),
    ],
)
def test_the_pins_are_in_step_with_pyproject(file, declared):
    lines = (ROOT / file).read_text("utf-8").splitlines()
    pins = by_name(line for line in lines if line[0] not in "#-")
    assert set(pins) == set(by_name(declared))
    for name, wanted in by_name(declared).items():
        (pin,) = pins[name].specifier
        assert pin.operator == "==" and pin.version in wanted.specifier
        assert str(pins[name].marker) == str(wanted.marker)


def test_the_conda_environment_is_in_step_with_pyproject():
    environment = yaml.safe_load((ROOT / "environment.yml").read_text("utf-8"))
    *conda, pip = environment["dependencies"]
    assert pip == {"pip": ["-e ."]}
    wanted = [line.split(";")[0] for line in PROJECT["dependencies"]]
    wanted += ["python" + PROJECT["requires-python"], "pip"]
    assert {line.replace("matplotlib-base", "matplotlib") for line in conda} == set(
        wanted
    )


def test_the_bundled_data_is_whole_small_and_credited():
    folder = ROOT / "svmlib" / "datasets" / "data"
    shapes = {name: datasets.load(name) for name in BUNDLED}
    assert {name: (*d.X.shape, len(d.classes)) for name, d in shapes.items()} == {
        "glass": (214, 9, 6),
        "vehicle": (846, 18, 4),
        "vowel": (990, 9, 11),
        "satimage": (6435, 36, 6),
        "letter": (20000, 16, 26),
        "penguins": (342, 4, 3),
    }
    assert sum(path.stat().st_size for path in folder.iterdir()) < 5e6
    for path in folder.glob("*.gz"):
        assert f"`{path.name.split('.')[0]}`" in (folder / "CREDITS.md").read_text(
            "utf-8"
        )
    with pytest.raises(ValueError, match="name must be one of"):
        datasets.load("mnist")
