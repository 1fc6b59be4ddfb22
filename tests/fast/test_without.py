"""`_fast` changes the speed, and nothing else."""

import os
import shutil
import site
import subprocess
import sys
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import sparse

from svmlib import SVC, SVR, LinearSVC, NuSVC, OneClassSVM, _speed, datasets
from svmlib.selection import grid_search
from svmlib.solvers import coordinate_descent, sgd
from tests.helpers import ROOT, line_of, seeds

# These take 50,000 rows, whose Gram matrix only `_fast` avoids forming.
TOO_LARGE = "out_of_its_depth or refuses_a_large_problem"


def test_the_door_is_open():
    assert _speed.FAST


@pytest.mark.slow
def test_the_models_tests_pass_with_the_folder_taken_away(tmp_path):
    for folder in ("svmlib", "tests", "tools"):
        junk = shutil.ignore_patterns("_fast", "__pycache__")
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=junk)
    for name in ("conftest.py", "pyproject.toml"):
        shutil.copy(ROOT / name, tmp_path)
    (tmp_path / "tests" / "models" / "test_it_is_gone.py").write_text(
        "from svmlib import _speed\ndef test_it_is_gone(): assert not _speed.FAST",
        "utf-8",
    )
    # -S keeps an editable install from finding the folder where it was.
    libraries = {"PYTHONPATH": os.pathsep.join(site.getsitepackages())}
    command = [sys.executable, "-S", "-m", "pytest", "-q", "--quick", "tests/models"]
    command += ["-k", f"not ({TOO_LARGE})", "--hypothesis-profile", "brief"]
    run = subprocess.run(
        command,
        cwd=tmp_path,
        env=os.environ | libraries,
        capture_output=True,
        encoding="utf-8",
    )
    assert run.returncode == 0, run.stdout[-5000:] + run.stderr


@pytest.mark.parametrize("kind", [SVC, NuSVC, SVR, OneClassSVM])
@settings(max_examples=12)
@given(
    seeds, st.sampled_from([60, 400, 900]), st.sampled_from(["linear", "poly", "rbf"])
)
def test_the_answers_are_the_same_within_tol(kind, seed, n, kernel):
    X, y = datasets.blobs(n, noise=1.0, seed=seed, classes=2 + seed % 2)
    X = sparse.csr_matrix(X + 3) if seed % 3 == 0 else X + 3
    options = {"kernel": kernel, "degree": 2, "tol": 1e-5}

    def fitted():
        model = kind(**options).fit(X, y)
        f = getattr(model, "decision_function", model.predict)(X)
        return model.certificate_, f

    fast, f = fitted()
    with patch.object(_speed, "FAST", False):
        plain, expected = fitted()
    assert fast.converged and plain.converged
    slop = 1e-9 * abs(fast.dual)  # each one's bounds hold the other's optimum
    assert fast.dual <= plain.primal + slop and plain.dual <= fast.primal + slop
    # tol pins f at the free support vectors. Between them, f has more play.
    assert_allclose(f, expected, atol=100 * options["tol"])


def test_a_grid_search_finds_the_same_scores(monkeypatch):
    arguments = *datasets.blobs(90, noise=1.2, classes=3), [0.1, 10], [0.1, 1]
    fast = grid_search(*arguments).scores
    monkeypatch.setattr(_speed, "FAST", False)
    assert_allclose(grid_search(*arguments).scores, fast)


@pytest.mark.parametrize("solver", ["cd", "sgd"])
def test_the_compiled_linear_loops_and_the_numpy_ones_agree(solver, monkeypatch):
    data = datasets.clouds(2000, features=4)
    loop = {"cd": coordinate_descent, "sgd": sgd}[solver]._epoch
    assert _speed.compiled_loop(loop, seconds=np.inf) is not loop
    compiled = LinearSVC(solver=solver, random_state=0).fit(*data)
    monkeypatch.setattr(_speed, "FAST", False)
    plain = LinearSVC(solver=solver, random_state=0).fit(*data)
    assert_allclose(line_of(compiled), line_of(plain), atol=1e-7)
