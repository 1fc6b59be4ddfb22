"""scikit-learn's own SVM tests, from its installed package, on our models."""

import json
import os
import subprocess
import sys

import pytest

from tests.helpers import ROOT

MODULES = ["sklearn.svm.tests.test_svm", "sklearn.svm.tests.test_sparse"]
# What may fail, under the words with which docs/models.md begins its reason.
DIFFERENCES = {
    "Negative weights": ["test_negative_"],
    "Our own words": [
        "test_svc_nonfinite_params",
        "test_linear_svm_convergence_warnings",
        "test_libsvm_convergence_warnings",
        "test_timeout",
        "test_svr_errors",
    ],
    "We accept more": [
        "test_bad_input",
        "test_sparse_precomputed",
        "test_svc_invalid_break_ties_param",
        "test_immutable_coef_property",
    ],
    "Types": ["test_n_iter_libsvm"],
    "Not supported": [
        "test_linearsvc_crammer_singer",
        "test_crammer_singer_binary",
        "test_svm_with_infinite_C",
    ],
    "Deprecations": [
        "test_probability_raises_futurewarning",
        "test_svc_nusvc_probA_probB_deprecated",
    ],
    "Private attributes": [
        "test_tweak_params",
        "test_svc_raises_error_internal_representation",
    ],
    "Exact ties": [
        "test_svc_ovr_tie_breaking",
        "test_custom_kernel_not_array_input[SVR]",
        "-linear-X_train1-",
    ],
}


@pytest.mark.slow
def test_all_pass_but_those_whose_difference_is_documented(tmp_path):
    (tmp_path / "pytest.ini").touch()
    results = tmp_path / "results.json"
    command = [sys.executable, "-m", "pytest", "-q", "--tb=line", "-c", "pytest.ini"]
    run = subprocess.run(
        [*command, "-p", "tests.models.swap", "--pyargs", *MODULES],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(ROOT), "SWAP_RESULTS": str(results)},
        capture_output=True,
        encoding="utf-8",
    )
    outcomes = json.loads(results.read_text("utf-8"))
    failed = [name for name, outcome in outcomes.items() if outcome != "passed"]
    known = [part for parts in DIFFERENCES.values() for part in parts]
    assert [name for name in failed if not any(p in name for p in known)] == []
    assert len(outcomes) - len(failed) >= 190, run.stdout[-3000:]
    page = (ROOT / "docs" / "models.md").read_text("utf-8")
    assert [kind for kind in DIFFERENCES if f"| {kind} |" not in page] == []
