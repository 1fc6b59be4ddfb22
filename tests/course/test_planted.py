"""Wrong pictures and wrong prose, planted in the course, fail the chapters' tests."""

from copy import deepcopy
from importlib import import_module

import pytest

from svmlib import widgets
from tests.course import reader
from tests.course import test_00_start_here as chapter_0
from tests.course import test_02_dual as chapter_2
from tests.course import test_06_multiclass as chapter_6
from tests.course.cover import cells_of, path_of, results_of


@pytest.fixture
def plant(monkeypatch):
    """Put a fault in a function, and see a check that passed without it fail."""

    def plant(where, fault, check, complaint):
        module, _, name = where.partition(":")
        *owners, name = name.split(".")
        owner = import_module(module)
        owner = getattr(owner, owners[0]) if owners else owner
        check()
        right = getattr(owner, name)
        monkeypatch.setattr(owner, name, lambda *given: fault(right, *given))
        with pytest.raises(AssertionError, match=complaint):
            check()

    return plant


def check_the_first_svm():
    chapter_0.test_first_svm(widgets.first_svm())


def test_a_band_that_is_four_times_too_wide(plant):
    plant(
        "svmlib.scenes.dual:band",
        lambda band, panel, w, b: band(panel, w / 3.79, b / 3.79),
        lambda: chapter_2.test_ridge_effect(widgets.ridge_effect()),
        "margin is drawn astray",
    )


def test_a_boundary_that_is_a_tenth_of_a_margin_from_zero(plant):
    plant(
        "svmlib.plots.plane:Grid.contour",
        lambda contour, grid, f, *levels: contour(grid, f - 0.1, *levels),
        check_the_first_svm,
        "boundary is drawn astray",
    )


def test_a_missing_margin(plant):
    plant(
        "svmlib.plots.plane:Grid.contour",
        lambda contour, grid, f, *levels: contour(grid, f, levels[0]),
        check_the_first_svm,
        "margin is missing",
    )


def test_one_support_vector_with_no_ring(plant):
    plant(
        "svmlib.plots.plane:rings",
        lambda rings, X: rings(X[1:]),
        check_the_first_svm,
        "rings are on the wrong points",
    )


def test_a_readout_of_another_machine(plant):
    def check():
        explorer = widgets.many_classes()
        explorer.controls["strategy"].value = "ovr"
        explorer.controls["view"].value = 0
        chapter_6.test_many_classes(explorer)

    def of_the_next(draw, panel, grid, data, model, k):
        figure = draw(panel, grid, data, model, k)
        figure.readout = draw(deepcopy(panel), grid, data, model, k + 1).readout
        return figure

    plant("svmlib.scenes.multiclass:_one_machine", of_the_next, check, "should hold")


@pytest.mark.slow
def test_a_still_whose_forces_pull(plant):
    def check():
        chapter = results_of.__wrapped__(path_of("02-001"))  # run afresh
        chapter_2.test_two_flowers_push(chapter["02-001"])

    plant(
        "svmlib.plots.diagrams:arrows",
        lambda arrows, starts, ends, head: arrows(starts, 2 * starts - ends, head),
        check,
        "Not equal to tolerance",
    )


@pytest.mark.parametrize(
    ("right", "wrong", "complaint"),
    [
        ("16.2 %", "16.4 %", "does not say"),
        ("That is called", "That is 3 times as bad, and is called", "are unchecked"),
    ],
)
def test_a_number_in_the_prose(plant, right, wrong, complaint):
    def check():
        follower = reader.Reader("00-091")
        chapter_0.test_what_gamma_and_C_do(follower)
        follower.finish()

    def reworded(_, path):
        cells = deepcopy(cells_of(path))
        for cell in cells:
            cell.source = cell.source.replace(right, wrong)
        return cells

    plant("tests.course.reader:cells_of", reworded, check, complaint)
