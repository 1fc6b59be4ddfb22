"""The dependency lists and the bundled data."""

import ast
import tomllib

import numpy as np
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
    *newer, ours = pip["pip"]
    assert ours == "-e ."
    conda += newer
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
        "genes": (83, 2308, 4),
    }
    assert sum(path.stat().st_size for path in folder.iterdir()) < 5e6
    for path in (*folder.glob("*.gz"), *folder.glob("*.npz")):
        assert f"`{path.name.split('.')[0]}`" in (folder / "CREDITS.md").read_text(
            "utf-8"
        )
    with pytest.raises(ValueError, match="name must be one of"):
        datasets.load("mnist")


def test_the_genes_are_split_as_their_makers_split_them():
    genes = datasets.load("genes")
    counts = [np.bincount(part).tolist() for part in (genes.y[:63], genes.y[63:])]
    assert dict(zip(genes.classes.values(), zip(*counts))) == {
        "Burkitt lymphoma": (8, 3),
        "Ewing sarcoma": (23, 6),
        "neuroblastoma": (12, 6),
        "rhabdomyosarcoma": (20, 5),
    }


def test_each_vector_belongs_to_its_paragraph():
    vectors, text = datasets.speech_vectors(), datasets.speeches().text
    assert len(vectors) == len(text)
    assert np.allclose(np.linalg.norm(vectors, axis=1), 1)
    for word in ("Soviet", "tariff", "Indian"):
        has = text.str.contains(word).to_numpy()
        rows = np.flatnonzero(has)
        likeness = vectors @ vectors[rows[::2]].mean(axis=0)
        assert np.median(likeness[rows[1::2]]) > np.quantile(likeness[~has], 0.95)


def test_the_satellites_patches_agree_wherever_they_overlap():
    patches, places = datasets.load("satimage").X, datasets.satimage_places()
    assert len(np.unique(places, axis=0)) == len(patches)
    picture = np.zeros((82, 100, 4))  # the size that the data's makers state
    for (i, j), patch in zip(places, patches):
        picture[i : i + 3, j : j + 3] = patch.reshape(3, 3, 4)
    again = [picture[i : i + 3, j : j + 3].ravel() for i, j in places]
    assert np.array_equal(again, patches)
    places[:] = 0
    assert datasets.satimage_places().any()


def leaves_the_encoding_to_the_system(call):
    name = getattr(call.func, "attr", getattr(call.func, "id", ""))
    if "encoding" in [keyword.arg for keyword in call.keywords]:
        return False
    if name == "open":
        words = [each.value for each in call.args if isinstance(each, ast.Constant)]
        is_builtin = isinstance(call.func, ast.Name)
        is_binary = {"rb", "wb", "xb", "ab"} & set(words)
        return bool({"r", "w", "a", "x"} & set(words) or is_builtin and not is_binary)
    return (name, len(call.args)) in (("read_text", 0), ("write_text", 1))


def test_no_text_file_depends_on_the_systems_encoding():
    """On Windows that is seldom UTF-8."""
    folders = ("svmlib", "site", "tools", "benchmarks", "tests")
    paths = [
        ROOT / "start.py",
        *(p for f in folders for p in ROOT.glob(f"{f}/**/*.py")),
    ]
    assert [
        f"{path.name}:{node.lineno}"
        for path in paths
        if "node_modules" not in path.parts
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.Call) and leaves_the_encoding_to_the_system(node)
    ] == []
