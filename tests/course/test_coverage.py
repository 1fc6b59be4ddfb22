"""No explorer, still or "What you saw" goes untested, and what is stored is current."""

import re
from base64 import b64decode
from importlib import import_module
from io import BytesIO
from pathlib import Path

import matplotlib
import numpy as np
import pytest
from PIL import Image

from svmlib import widgets
from tests.course.cover import COVERED, cells_of, results_of
from tests.course.reader import FOLD
from tests.geometry import NUMBER
from tests.helpers import NOTEBOOKS, ROOT

for module in Path(__file__).parent.glob("test_*.py"):
    if module.name != Path(__file__).name:
        import_module(f"tests.course.{module.stem}")

every_notebook = pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)


def stored_stills(cell):
    bundles = [output.get("data", {}) for output in cell.get("outputs", ())]
    return [bundle for bundle in bundles if "image/png" in bundle]


def test_every_explorer_is_compared_with_an_independent_fit():
    assert COVERED["explorers"] == {name for name in widgets.__all__ if name.islower()}


@every_notebook
def test_every_still_is_compared_with_an_independent_computation(path):
    stills = {
        cell.id
        for cell in cells_of(path)
        for bundle in stored_stills(cell)
        if not bundle["text/plain"].startswith(("<Explorer", "interactive("))
    }
    assert stills <= COVERED["stills"]


@every_notebook
def test_every_prediction_has_a_folded_answer_that_a_test_follows(path):
    prose = [cell for cell in cells_of(path) if cell.cell_type == "markdown"]
    folds = [
        cell for cell in prose if re.search(r"(\*\*|<b>)What you saw", cell.source)
    ]
    assert len(folds) == sum("**Predict" in cell.source for cell in prose)
    for cell in folds:
        assert cell.source.startswith(FOLD) and cell.source.endswith("\n\n</details>")
        assert cell.id in COVERED["folds"]


@pytest.mark.slow
@every_notebook
def test_each_stored_still_is_what_its_cell_draws_today(path):
    if f"matplotlib=={matplotlib.__version__}" not in (
        ROOT / "requirements.txt"
    ).read_text("utf-8"):
        pytest.skip("The stills were drawn by the pinned version of matplotlib")
    for ran in results_of(path).values():
        if hasattr(ran.shown, "panels") or isinstance(ran.shown, widgets.Explorer):
            if "nbval-ignore-output" in ran.cell.metadata.get("tags", ()):
                continue  # a picture of times
            (stored,) = stored_stills(ran.cell)
            old, new = (
                np.array(Image.open(BytesIO(b64decode(bundle["image/png"]))), int)
                for bundle in (stored, ran.shown._repr_mimebundle_()[0])
            )
            cure = f"{ran.cell.id} is stale: run python -m tools.refresh_notebooks"
            assert old.shape == new.shape, cure
            assert (np.abs(old - new).max(axis=2) > 60).sum() < 20, cure


@pytest.mark.slow
@every_notebook
def test_each_tick_stands_where_its_number_says(path):
    powers = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789")
    for ran in results_of(path).values():
        figure = getattr(ran.shown, "figure", ran.shown)
        for panel in getattr(figure, "panels", ()):
            for axis in (panel.x, panel.y):
                places = np.array([place for place, _ in axis.ticks], dtype=float)
                names = [
                    re.sub("^10(?=[⁻⁰¹²³⁴-⁹])", "1e", name).translate(powers)
                    for _, name in axis.ticks
                ]
                names = [name.replace("−", "-") for name in names]
                listed = np.array_equal(np.abs(places), np.arange(len(places)))
                if not listed and all(map(NUMBER.fullmatch, names)):
                    said = np.array(names, dtype=float)
                    on_log = np.allclose(
                        said[said != 0], 10 ** places[said != 0].clip(max=99), atol=0
                    )
                    assert np.allclose(said, places) or on_log, (ran.cell.id, axis)
