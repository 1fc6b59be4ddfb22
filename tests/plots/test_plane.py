"""A boundary is drawn where the model itself puts it, whatever the model."""

import numpy as np
import pytest
import sklearn.svm
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from svmlib import SVC, LinearSVC, NuSVC, OneClassSVM, datasets, machine, plots
from svmlib.kernels import Kernel
from svmlib.plots.plane import Grid, field, plane
from svmlib.scenes.common import GRID_POINTS
from tests.geometry import (
    assert_borders,
    assert_classes,
    assert_level_set,
    assert_shading,
    peer,
    points_of,
)

MOONS = datasets.moons(60)
IRIS = datasets.iris_petals()
TIED = np.array([[2, 2], [4, 1], [3, 3], [3, 1], [6, 7]]), np.array([0, 1, 2, 2, 2])


def subclassed(kind, **options):
    class Raised(kind):
        def decision_function(self, X):
            return super().decision_function(X) + 0.5

    return Raised(**options).fit(*MOONS)


def patched(kind, **options):
    model = kind(**options).fit(*MOONS)
    plain = model.decision_function
    model.decision_function = lambda X: plain(X) + 0.5
    return model


def wrapped(kind, **options):
    model = kind(**options).fit(*MOONS)

    class Wrapper:
        def __getattr__(self, name):
            return getattr(model, name)

        def decision_function(self, X):
            return model.decision_function(X) + 0.5

    return Wrapper()


def piped(kind, **options):
    return make_pipeline(subclassed(kind, **options))


@pytest.mark.parametrize("raised", [subclassed, patched, wrapped, piped])
@pytest.mark.parametrize("kind", [SVC, NuSVC, OneClassSVM])
def test_the_boundary_is_the_zero_of_the_models_own_f(kind, raised):
    plain = kind(gamma=1).fit(*MOONS).decision_function
    (panel,) = plots.boundary(MOONS, raised(kind, gamma=1)).panels
    assert_level_set(panel, "boundary", plain, -0.5)
    assert_level_set(panel, "margin", plain, -1.5, 0.5)


def test_a_change_beneath_the_decision_function_is_drawn_too():
    class Shifted(SVC):
        def _scores(self, X):
            return super()._scores(X - 0.3)

    (panel,) = plots.boundary(MOONS, Shifted(gamma=1).fit(*MOONS)).panels
    f = peer(*MOONS, gamma=1).decision_function
    assert_level_set(panel, "boundary", lambda Z: f(Z - 0.3), 0)


def test_a_pipeline_is_drawn_in_the_units_of_its_input():
    X, y = MOONS.X * [3, 1] + 10, MOONS.y
    model = make_pipeline(StandardScaler(), SVC(gamma=1)).fit(X, y)
    (panel,) = plots.boundary((X, y), model).panels
    theirs = make_pipeline(StandardScaler(), sklearn.svm.SVC(gamma=1)).fit(X, y)
    assert_level_set(panel, "boundary", theirs.decision_function, 0)


def test_f_may_come_as_one_column():
    (panel,) = plots.boundary(MOONS, lambda Z: Z @ [[1], [2]] - 1).panels
    assert_level_set(panel, "boundary", lambda Z: Z @ [1, 2], 1)


class NeverVersicolor(SVC):
    def predict(self, X):
        return np.where(self.decision_function(X)[:, 0] > 1, 0, 2)


COMMITTEES = {
    "votes": (IRIS, SVC(kernel="linear", C=10)),
    "highest score": (IRIS, SVC(kernel="linear", C=10, strategy="ovr")),
    "curved": (datasets.blobs(60, 0.7, classes=5), SVC(C=10, gamma=2)),
    "linear model": (datasets.blobs(60, classes=4), LinearSVC()),
    "names": ((IRIS.X, np.array(["c", "a", "b"])[IRIS.y]), SVC()),
    "ties to the first": (TIED, sklearn.svm.SVC(kernel="linear", C=100)),
    "a score a pair": (IRIS, sklearn.svm.SVC(decision_function_shape="ovo")),
    "wrapper": (IRIS, OneVsRestClassifier(SVC(gamma=1))),
    "pipeline": (IRIS, make_pipeline(StandardScaler(), SVC())),
    "its own rule": (IRIS, NeverVersicolor()),
}


@pytest.mark.parametrize("name", COMMITTEES)
def test_borders_are_where_the_prediction_changes(name):
    data, model = COMMITTEES[name]
    (panel,) = plots.boundary(data, model.fit(*data)).panels
    assert_borders(panel, "boundary", model.predict, near=0.003)
    dots = assert_classes(panel, *data)
    assert_shading(panel, model.predict, {k: mark.colour for k, mark in dots.items()})


@pytest.mark.parametrize("seed", range(4))
def test_straight_borders_are_straight_on_a_sliders_coarse_lattice(seed):
    data = datasets.blobs(40, 0.4, seed, classes=4)
    model = SVC(kernel="linear", strategy="ovr").fit(*data)
    panel = plane(data)
    grid = Grid(panel, GRID_POINTS)
    panel.marks += field(grid, grid.evaluate(model), looks=range(4))
    assert_borders(panel, "boundary", model.predict)
    path = points_of(panel, "boundary")
    path = path[~np.isnan(path[:, 0])]
    scores = model.decision_function(path)
    second, first = scores.argsort(axis=1)[:, -2:].T
    rows = np.arange(len(path))
    lead = scores[rows, first] - scores[rows, second]
    distance = lead / np.linalg.norm(model.coef_[first] - model.coef_[second], axis=1)
    step = grid.xs[1] - grid.xs[0]
    assert np.quantile(distance, 0.95) < step / 100
    assert distance.max() < step / 4  # where borders meet


def test_a_border_at_which_the_votes_jump_is_the_line_of_its_duel():
    (panel,) = plots.boundary(IRIS, SVC(kernel="linear", C=10).fit(*IRIS)).panels
    path = points_of(panel, "boundary")
    path = path[~np.isnan(path[:, 0])]
    duels = peer(*IRIS, C=10, kernel="linear", decision_function_shape="ovo")
    distances = np.abs(duels.decision_function(path)) / np.hypot(*duels.coef_.T)
    assert distances.min(axis=1).max() < 1e-3  # cm; a pixel is about 0.01


def test_where_one_class_wins_everywhere_there_is_no_border():
    figure = plots.boundary(IRIS, lambda Z: np.tile([0, 1, 0], (len(Z), 1)))
    assert not len(points_of(figure.panels[0], "boundary"))
    assert figure._repr_mimebundle_()[0]["image/png"]


@pytest.mark.parametrize("gamma", [0.01, 1, 1000])
def test_an_rbf_machine_on_the_lattice_is_its_f_at_every_point(gamma):
    X, y = datasets.moons(60)
    f = machine.classifier(X + 1e4, y, 10, Kernel("rbf", gamma))
    grid = Grid(plane(datasets.Dataset(X + 1e4, y)), 2000)
    assert grid.evaluate(f) == pytest.approx(f(grid.points), abs=1e-8)
