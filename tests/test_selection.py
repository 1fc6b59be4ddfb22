import joblib
import numpy as np
import pytest
import sklearn.svm
from numpy.testing import assert_allclose
from scipy import sparse
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MaxAbsScaler

from svmlib import SVC, datasets
from svmlib.selection import grid_search

PRICES, GAMMAS = [10, 0.3, 100, 1], [0.1, 1, 10]  # out of order on purpose


@pytest.mark.parametrize(
    ("data", "wrap", "options"),
    [
        (datasets.moons(120), np.asarray, {}),
        (datasets.moons(120), np.asarray, {"n_jobs": 2, "cv": KFold(3)}),
        (datasets.moons(60), np.asarray, {"kernel": "linear"}),
        (datasets.load("wine"), sparse.csr_matrix, {}),
    ],
)
def test_it_finds_what_scikit_learn_finds(data, wrap, options):
    X, y = wrap(data.X), data.y.astype(str)
    ours = grid_search(X, y, PRICES, GAMMAS, preprocess=MaxAbsScaler(), **options)
    svc = sklearn.svm.SVC(
        kernel=options.get("kernel", "rbf"), tol=1e-6, break_ties=True
    )
    grid = {"svc__C": PRICES, "svc__gamma": GAMMAS}
    peer = GridSearchCV(make_pipeline(MaxAbsScaler(), svc), grid, cv=options.get("cv"))
    peer.fit(X, y)
    assert_allclose(ours.scores.ravel(), peer.cv_results_["mean_test_score"])
    assert ours.best_score_ == pytest.approx(peer.best_score_)
    assert list(ours.best_params_.values()) == list(peer.best_params_.values())
    assert (ours.best_estimator_.predict(X) == peer.predict(X)).all()


def test_sharing_work_changes_no_score():
    data = datasets.blobs(90, noise=1.2, classes=3)
    alone = GridSearchCV(SVC(), {"C": PRICES, "gamma": GAMMAS}).fit(*data)
    shared = grid_search(*data, PRICES, GAMMAS)
    assert_allclose(shared.scores.ravel(), alone.cv_results_["mean_test_score"])


@pytest.mark.slow
def test_threads_and_a_dask_cluster_give_the_same_scores():
    distributed = pytest.importorskip("distributed")
    arguments = *datasets.moons(800), PRICES, GAMMAS
    scores = grid_search(*arguments).scores
    assert_allclose(grid_search(*arguments, n_jobs=2).scores, scores)
    local = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with (
        distributed.LocalCluster(n_workers=2, **local) as cluster,
        distributed.Client(cluster) as client,
        joblib.parallel_config(backend="dask"),
    ):
        assert_allclose(grid_search(*arguments).scores, scores)
        done = client.run(lambda dask_worker: dask_worker.state.executed_count)
    assert sum(done.values()) > 0


def test_it_shows_a_heat_map_and_in_a_terminal_a_progress_bar(capsys, monkeypatch):
    monkeypatch.setattr("sys.stderr.isatty", lambda: True)
    result = grid_search(*datasets.circles(), [1], [0.001, 1])
    assert "grid search" in capsys.readouterr().err
    assert "highest at C = 1, γ = 1" in result._repr_mimebundle_()[0]["text/plain"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"C": 1}, "C must be a list"),
        ({"C": [1, 0]}, "Each C must"),
        ({"gamma": []}, "gamma must be a list"),
        ({"kernel": "precomputed"}, "kernel must"),
        ({"y": np.ones(20)}, "one class"),
        ({"y": [0, 1]}, "X has 20 rows but y has 2"),
        ({"y": np.arange(20) // 10, "cv": KFold(2)}, "cv leaves a training fold"),
    ],
)
def test_bad_input_is_named(options, message):
    X, y = datasets.moons(20)
    with pytest.raises(ValueError, match=message):
        grid_search(**{"X": X, "y": y} | options)
