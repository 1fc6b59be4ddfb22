"""The compiled path against the readable one, and how it behaves as a guest."""

import os
import shutil
import signal
import subprocess
import sys
import threading
import time
import tracemalloc
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given, reject
from hypothesis import strategies as st
from joblib import Parallel, delayed
from numpy.testing import assert_allclose
from scipy import sparse
from scipy.spatial.distance import cdist
from threadpoolctl import threadpool_info, threadpool_limits

from svmlib import SVC, SVR, LinearSVC, NuSVC, OneClassSVM, _speed, datasets
from svmlib._fast import compiling, gram, tiles, working_set
from svmlib._fast.loops import KERNEL
from svmlib._fast.threads import all_cores, checkpoint, spread
from svmlib.kernels import Kernel
from svmlib.problem import DualProblem
from svmlib.solvers import smo_steps
from svmlib.solvers.progress import ignore
from tests.fast import loops_of
from tests.helpers import ROOT, random_task, seeds

pytest.importorskip("numba")


def python(code, cwd=ROOT, **variables):
    command = [sys.executable, "-W", "error", "-c", code]
    return subprocess.check_output(
        command, text=True, cwd=cwd, env=os.environ | variables
    ).split()


@pytest.fixture(params=["numba", "numpy"])
def loops(request):
    with loops_of(request.param):
        yield


@pytest.mark.usefixtures("loops")
@given(seeds)
def test_it_takes_the_steps_of_the_readable_smo(seed):
    X, labels, options = random_task(seed)
    kernel, y = Kernel("rbf", options["gamma"]), 2.0 * labels - 1
    problem = DualProblem(kernel(X, X), y, options["C"])
    alpha, random = problem.start(), np.random.default_rng(seed)
    for _ in range(10):
        # A step leaves its pair level, and rounding would break that tie either way.
        problem = DualProblem(
            problem.K, y, problem.C, p=-random.uniform(0.9, 1.1, len(y))
        )
        search = working_set.Search(problem, gram.WholeGram(problem.K), alpha, limit=1)
        search.in_rounds(1e-3, lambda n_free: np.inf, ignore)
        step = next(smo_steps(problem, 1e-3 * problem.unit(alpha, alpha), alpha), None)
        alpha = alpha if step is None else step.alpha
        assert_allclose(search.alpha, alpha, atol=1e-10)
        alpha = search.alpha


@pytest.mark.usefixtures("loops")
@pytest.mark.filterwarnings("error:The margin has collapsed")
@given(seeds, st.sampled_from([SVC, NuSVC, SVR, OneClassSVM]), st.booleans())
def test_rounds_on_small_working_sets_reach_the_same_optimum(seed, kind, is_sparse):
    X, y, options = random_task(seed)
    if kind in (NuSVC, OneClassSVM):
        options["nu"] = 0.5 + options.pop("C") / 100
    X, weights = (
        sparse.csr_matrix(X) if is_sparse else X,
        1 + seed % 3 * (np.arange(len(y)) % 5 == 0) / 20,
    )
    try:
        exact = kind(solver="smo", tol=1e-6, **options).fit(X, y, weights).certificate_
    except UserWarning:
        reject()  # with no margin there is no optimum to compare
    tiny = {"EXACT": 0, "MOST_CHOSEN": 12, "NEWLY_CHOSEN": 6}
    with patch.multiple(working_set, **tiny), patch.object(gram, "ALWAYS_STORED", 20):
        cache = [1e-3, 200][seed % 2]  # a few rows, or all
        model = kind(tol=1e-6, cache_size=cache, **options).fit(X, y, weights)
    assert model.certificate_.converged
    assert model.certificate_.dual == pytest.approx(exact.dual, rel=1e-6, abs=1e-9)


@pytest.mark.usefixtures("loops")
@given(seeds, st.sampled_from(["linear", "poly", "rbf", "sigmoid"]), st.booleans())
def test_tiles_hold_the_kernels_own_values(seed, name, is_sparse):
    random = np.random.default_rng(seed)
    d, shift = random.choice([1, 5, 70]), random.choice([0, 0, 1e6]) * (name == "rbf")
    A, B = (
        random.normal(size=(n, d)) * (random.random((n, d)) < 0.6) + shift
        for n in (41, 23)
    )
    kernel = Kernel(name, 10 ** random.uniform(-2, 2) / d, random.integers(0, 6), 0.5)
    wrap = sparse.csr_matrix if is_sparse else np.asarray
    weights, rows = random.normal(size=(41, 1 + seed % 3)), random.permutation(23)[:9]
    A, close = wrap(A), {"rtol": 1e-9, "atol": 1e-11 * max(1, abs(kernel(A, A)).max())}
    with patch.object(tiles, "SHORTEST_JOB", 200):
        assert_allclose(tiles.matrix(kernel, A, A), kernel(A, A), **close)
        assert_allclose(tiles.matrix(kernel, A, B), kernel(A, B), **close)
        total = tiles.sums(kernel, A, weights, wrap(B), rows)
    assert_allclose(total[0].T, kernel(B[rows], A) @ weights, **close)


@pytest.mark.usefixtures("loops")
@pytest.mark.parametrize("spread", [3, 1e6])
def test_a_column_of_prices_among_sparse_ones_costs_no_precision_or_subtraction(spread):
    random = np.random.default_rng(0)
    words = sparse.random(60, 5000, density=0.004, random_state=0)
    X = sparse.hstack([words, 1e6 + spread * random.random((60, 1))], format="csr")
    expected = np.exp(-0.1 * cdist(X.toarray(), X.toarray(), "sqeuclidean"))
    with patch.object(Kernel, "__call__", side_effect=AssertionError):
        assert_allclose(tiles.matrix(Kernel("rbf", 0.1), X, X), expected, 1e-12, 1e-200)


def test_the_exponential_is_right_to_the_last_digit():
    x = -np.r_[0, np.geomspace(1e-18, 599, 10_000)]
    ours = np.r_[x, -1e4, -np.inf]
    KERNEL.loops.finish(ours, -1)
    assert_allclose(ours, np.r_[np.exp(x), 0, 0], rtol=5e-16)


@pytest.mark.slow
@pytest.mark.parametrize("data", [datasets.clouds(6000), datasets.load("satimage")])
def test_threads_and_processes_change_nothing(data):
    def scores(threads=None):
        _speed.compile_now()  # in a new process too
        with threadpool_limits(threads):
            return SVC().fit(*data).decision_function(data.X[:300])

    before, alone = threadpool_info(), scores(1)
    results = [scores(2), scores(5)]
    with threadpool_limits(2):
        for backend in ("threading", "loky"):
            results += Parallel(2, backend)(delayed(scores)() for _ in range(2))
    for result in results:
        assert_allclose(result, alone, atol=1e-9)
    assert threadpool_info() == before


@pytest.mark.parametrize("failing", ["caller", "helper"])
def test_one_threads_failure_stops_the_others(failing):
    caller, both = threading.current_thread(), threading.Barrier(2)

    def work(_):
        both.wait(60)
        if (threading.current_thread() is caller) == (failing == "caller"):
            raise KeyError
        while True:
            checkpoint()
            time.sleep(0.01)

    with threadpool_limits(2), all_cores(np.inf), pytest.raises(KeyError):
        spread(work, range(2))


@pytest.mark.parametrize("classes", [2, 3])
def test_ctrl_c_stops_a_long_fit_and_the_next_one_works(classes):
    random = np.random.default_rng(0)
    X, y = (
        random.normal(size=(60_000, 10)),
        np.arange(60_000) % classes,
    )  # hours of work
    model, handler = (
        SVC(C=1e4),
        signal.signal(signal.SIGINT, signal.default_int_handler),
    )
    threading.Timer(1, signal.raise_signal, [signal.SIGINT]).start()
    with threadpool_limits(2):
        with pytest.raises(KeyboardInterrupt):
            model.fit(X, y)
        signal.signal(signal.SIGINT, handler)
        assert not hasattr(model, "certificate_")
        assert model.fit(*datasets.clouds(1000)).certificate_.converged


def test_no_step_holds_an_n_by_n_matrix():
    X, y = datasets.clouds(12_000, features=5)
    tracemalloc.start()
    SVC(cache_size=20).fit(X, y).predict(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * len(y) ** 2 / 15


@pytest.mark.parametrize(
    ("model", "data", "word"),
    [
        (SVC(), datasets.clouds(3000), "steps"),
        (SVC(), datasets.load("iris"), "3/3"),
        (LinearSVC(solver="cd"), datasets.clouds(300), "KKT violation"),
    ],
)
def test_progress_shows_only_when_asked_for(model, data, word, capsys):
    model.fit(*data)
    assert capsys.readouterr().err == ""
    model.set_params(verbose=True).fit(*data)
    assert word in capsys.readouterr().err


FIT = """
import sys, svmlib
from svmlib import datasets
from svmlib._fast.loops import KERNEL
def fit(n):
    print(svmlib.SVC().fit(*datasets.moons(n)).certificate_.converged, KERNEL.loaded)
"""


def test_loops_are_loaded_or_compiled_only_for_work_that_repays_it(tmp_path):
    def bundle():
        made = compiling.Bundle(dict, [], cost=15)
        made._receipt = tmp_path / "receipt"
        return made

    cold = bundle()
    assert not cold.ready(14) and cold.is_missing_from_cache()
    cold.spend(100)
    assert not cold.ready(0.9)  # however many went before, a short job never compiles
    assert cold.ready(1.1) and not cold.is_missing_from_cache()
    warm = bundle()
    warm.spend(0.5)
    assert not warm.ready(0.4) and warm.ready(0.6) and bundle().ready(1.1)


@pytest.mark.slow
def test_small_fits_never_wait_for_numba(tmp_path):
    code = (
        FIT
        + """
for name in ("iris", "breast_cancer", "digits"):
    svmlib.SVC().fit(*datasets.load(name)).predict(datasets.load(name).X)
fit(5000); print('numba' in sys.modules); fit(20_000); fit(150)"""
    )
    cold = python(code, NUMBA_CACHE_DIR=str(tmp_path))
    assert cold == ["True", "False", "False", "True", "False", "True", "False"]
    assert python(code) == ["True", "False", "False", "True", "True", "True", "True"]


@pytest.mark.slow
def test_another_processor_finds_its_cache_empty():
    code = "from svmlib import _speed; print(_speed.needs_compiling())"
    assert python(code) == ["False"]
    assert python(code, NUMBA_CPU_NAME="no-such-processor") == ["True"]
    assert python(code, NUMBA_CPU_FEATURES="+no-such-feature") == ["True"]


@pytest.mark.slow
def test_set_up_leaves_nothing_to_compile(tmp_path):
    cache = {"NUMBA_CACHE_DIR": str(tmp_path)}
    python("from svmlib.cli import fill_cache; fill_cache()", **cache)
    lesson = (
        FIT
        + """
from numba.core import event
from scipy import sparse
X, y = datasets.clouds(2000)
X.flags.writeable = False
with event.install_recorder("numba:compile") as compilations:
    fit(20_000)
    svmlib.NuSVC().fit(*datasets.load("iris")).predict([[1, 2, 3, 4]])
    for rows in (X, sparse.csr_matrix(X)):
        svmlib.SVR().fit(rows, y).predict(rows)
        for solver in ("cd", "sgd"):
            svmlib.LinearSVC(solver=solver).fit(rows, y)
print(len(compilations.buffer))"""
    )
    assert python(lesson, **cache) == ["True", "True", "0"]


@pytest.mark.slow
def test_it_works_where_no_cache_can_be_written(tmp_path):
    """Files stand where the cache's folders would go, which stops even root."""
    junk = shutil.ignore_patterns("__pycache__")
    package = shutil.copytree(ROOT / "svmlib", tmp_path / "svmlib", ignore=junk)
    for folder in (package, package / "_fast", package / "solvers"):
        (folder / "__pycache__").touch()
    wall = str(package / "__pycache__")
    homes = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"], wall)
    code = FIT + "KERNEL._cost = 0; fit(20_000)"
    code += "; svmlib.LinearSVC(solver='cd').fit(*datasets.clouds(30_000, 2))"
    assert python(code, tmp_path, **homes) == ["True", "True"]
    assert not any(tmp_path.rglob("*.nbi"))


@pytest.mark.slow
def test_it_works_without_numba():
    code = "import sys; sys.modules['numba'] = None" + FIT + "fit(6000)"
    code += "; svmlib.LinearSVC(solver='cd').fit(*datasets.clouds(1000))"
    assert python(code) == ["True", "False"]
