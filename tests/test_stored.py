"""What users stored with version 0.1 must keep opening. Never rewrite these files."""

import csv
import pickle
import zipfile

import pytest
from numpy.testing import assert_allclose, assert_array_equal, assert_equal
from sklearn.base import clone

from svmlib import widgets
from svmlib.classroom.assignment import Assignment
from tests.classroom import feedback_of, grade, gradebook, read_csv
from tests.helpers import ROOT, STORED


def unpickled(name):
    return pickle.loads((STORED / f"{name}-0.1.pickle").read_bytes())


def test_pickled_models():
    X, y, models = unpickled("models")
    for model, scores in models:
        score = getattr(model, "decision_function", model.predict)
        assert_allclose(score(X), scores, atol=1e-9)
        assert model.certificate_.converged
        assert_allclose(
            model.fit(X, y).certificate_.primal, model.certificate_.dual, 0.01
        )


@pytest.mark.slow
def test_a_graded_folder_with_its_assignment_and_a_teachers_marks(tmp_path):
    zipfile.ZipFile(STORED / "graded-0.1.zip").extractall(tmp_path)
    assignment, out = Assignment(tmp_path / "powers.ipynb"), tmp_path / "class-graded"
    for options in ([], ["--timeout", 99]):  # as it stands, and run again
        row = grade(tmp_path / "class", assignment, out, *options)["a"]
        assert (row["total"], row["to_mark"], row["status"]) == ("9", "0", "ok")
        assert "Nearly" in (out / row["feedback"]).read_text("utf-8")


@pytest.mark.slow
@pytest.mark.parametrize("first", ["the download", "a late file"])
def test_a_graded_folder_with_namesakes_and_a_resubmission(tmp_path, first):
    """Version 0.1 left the third student's mark with a file that they had replaced."""
    zipfile.ZipFile(STORED / "graded-canvas-0.1.zip").extractall(tmp_path)
    assignment, out = Assignment(tmp_path / "powers.ipynb"), tmp_path / "class-graded"
    source, old = tmp_path / "class", read_csv(out / "gradebook.csv")
    runs = [(source,)]
    if first == "a late file":
        late = tmp_path / "new_LATE_4404_990030_hw.ipynb"
        late.write_bytes(next(source.iterdir()).read_bytes())
        runs.insert(0, (late, "--add"))
    for files, *options in runs:
        rows = gradebook(files, assignment, out, *options)
        assert len(rows) == 2 + len(runs) and list(rows["4401"])[:10] == list(old[0])
        for k, before in enumerate(old, 1):
            row = rows[f"440{k}"]
            assert (row["total"], row["to_mark"]) == (str(5 + k), "0")
            assert (row["file"], row["feedback"]) == (
                before["file"],
                before["feedback"],
            )
            assert f"Comment {k}" in feedback_of(out, row)
    assert not list(out.rglob("*-edited*"))


def test_pickled_sparse_and_linear_models_of_many_classes():
    y, models = unpickled("multiclass")
    assert len(models) == 9
    for model, X, scores, labels, attributes in models:
        assert_allclose(model.decision_function(X), scores, atol=1e-9)
        assert_array_equal(model.predict(X), labels)
        for name, value in attributes.items():
            assert_equal(dense(getattr(model, name)), dense(value))
        assert model.certificate_.converged
        assert_allclose(clone(model).fit(X, y).decision_function(X), scores, atol=0.02)


def dense(array):
    return array.toarray() if hasattr(array, "toarray") else array


def test_pickled_reports(tmp_path):
    frame, reports = unpickled("reports")
    assert [report.task for report, *_ in reports] == ["classification", "regression"]
    for report, predictions, attributes in reports:
        expected = pytest.approx(predictions.tolist())
        assert report.predict(frame).tolist() == expected
        assert report.model.predict(frame).tolist() == expected
        assert {name: getattr(report, name) for name in attributes} == attributes
        assert report.certificate.converged and len(report.held_out) == 23
        assert "island" in report.columns.index
        assert report.target in repr(report) and "<img" in report._repr_html_()
        saved = report.save_predictions(frame, tmp_path / "predictions.csv")
        assert len(saved.read_text("utf-8").splitlines()) == 1 + len(frame)


def test_pickled_searches():
    X, searches = unpickled("searches")
    assert len(searches) == 2
    for search, scores, best, f in searches:
        assert (search.scores.tolist(), search.best_params_) == (scores, best)
        assert search.best_score_ == search.scores.max()
        assert (search.C.tolist(), search.gamma.tolist()) == ([0.1, 1, 10], [0.1, 1])
        assert_allclose(search.best_estimator_.decision_function(X), f, atol=1e-9)
        assert search._repr_mimebundle_()[0]["image/png"]


@pytest.mark.parametrize("name", ["moons", "iris", "sine", "empty"])
def test_a_points_file(name):
    path, play = STORED / f"points-{name}-0.1.csv", widgets.playground()
    header, *rows = csv.reader(path.read_text("utf-8-sig").splitlines())
    play.load(path)
    assert play.X.tolist() == [[float(row[0]), float(row[1])] for row in rows]
    names = sorted({row[2] for row in rows})
    assert play.y.tolist() == [1 + names.index(row[2]) for row in rows]
    (panel,) = play.figure.panels
    assert [panel.x.label, panel.y.label] == header[:2] and not play.errors


@pytest.mark.slow
@pytest.mark.parametrize("teacher", ["of its time", "of today"])
def test_a_handout_with_answers_earns_its_marks(teacher, tmp_path):
    zipfile.ZipFile(STORED / "handout-0.1.zip").extractall(tmp_path)
    folder = ROOT / "assignments" if teacher == "of today" else tmp_path
    assignment = Assignment(folder / "1_primal_and_dual.ipynb")
    row = grade(tmp_path / "class", assignment, tmp_path / "out", "--timeout", 300)["a"]
    assert (row["total"], row["to_mark"], row["status"]) == ("55", "45", "ok")
