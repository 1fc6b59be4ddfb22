"""Groups, time and balance: in the split, the folds, the measure and the warnings."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import balanced_accuracy_score

from benchmarks.tables import TABLES, real_table
from svmlib import fit_table
from svmlib.tables import fitting, search
from svmlib.tables.design import Design
from svmlib.tables.times import as_times
from tests.tables.noise import alarms, copies, patients, shuffled, walks


def fit(table, **options):
    return fit_table(table, "y", progress=False, **options)


@pytest.fixture
def folds(monkeypatch):
    """The labels of the rows on each side of each fold that the search used."""
    seen, real = [], search._folds

    def searching(table, *arguments):
        def spy(design, count):
            made = real(design, count)
            seen.extend((table.index[a], table.index[b]) for a, b in made)
            return made

        monkeypatch.setattr(search, "_folds", spy)
        return search.search(table, *arguments)

    monkeypatch.setattr(fitting, "search", searching)
    return seen


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize(
    ("make", "cure"),
    [
        (patients, "groups='patient_id'"),
        (lambda s: patients(s, 100, 2), "groups='patient_id'"),
        (lambda s: patients(s).rename(columns={"patient_id": "q"}), "groups='q'"),
        (lambda s: patients(s).drop(columns="patient_id"), "groups="),
        (lambda s: shuffled(patients(s).drop(columns="patient_id")), "rows repeat"),
        (lambda s: shuffled(patients(s, 8, 25).iloc[:, [0, 1, 2, 3, 4, 6]]), "repeat"),
        (copies, "rows repeat"),
        (lambda s: copies(s, words=True), "rows repeat"),
        (lambda s: walks(s, 200), "time='date'"),
        (lambda s: shuffled(walks(s, amounts=False)), "time='date'"),
        (lambda s: walks(s, amounts=False).assign(date=range(400)), "time='date'"),
        (lambda s: walks(s, amounts=False).drop(columns="date"), "time="),
    ],
)
def test_noise_that_scores_well_comes_with_its_cure(make, cure, seed):
    report = fit(make(seed), random_state=seed)
    assert cure in report.warnings[0]
    assert not any("leakage" in text for text in report.warnings)


@pytest.mark.parametrize("name", TABLES)
def test_the_benchmark_tables_raise_no_alarm(name):
    assert alarms(fit_table(real_table(name), "target", progress=False)) == []


def test_a_date_that_does_not_matter_raises_no_alarm():
    table = real_table("penguins").rename(columns={"target": "y"})
    dates = pd.date_range("2020", periods=len(table))
    assert alarms(fit(shuffled(table).assign(date=dates))) == []


def test_a_quantity_that_is_named_like_a_time_raises_no_alarm():
    random = np.random.default_rng(0)
    built, time = random.integers(1900, 2020, 100), random.uniform(1, 60, 100)
    y = built + time > 1990
    assert not alarms(fit(pd.DataFrame({"year_built": built, "time": time, "y": y})))


def test_odd_cells_do_not_trouble_the_search_for_suspects():
    table = patients(0, 20, 3).astype({"x0": "float16"})
    table = table.assign(tags=[["a"], ["b"]] * 30, raw=[b"\xff", b"a", b"b"] * 20)
    assert "groups='patient_id'" in fit(table).warnings[0]
    assert not alarms(fit(table, groups="patient_id", random_state=None))


def test_groups_stay_whole_and_noise_scores_as_chance(folds):
    scores = []
    for seed in range(4):
        table, folds[:] = patients(seed), []
        report = fit(table, groups="patient_id", random_state=seed)
        who, held = table.patient_id, report.held_out.index
        assert len(held) == 96 and not who.drop(held).isin(who[held]).any()
        assert len(folds) == 5 and not alarms(report)
        for train, test in folds:
            assert not set(who[train]) & set(who[test])
            assert len(train) + len(test) == 384 and not held.isin(train).any()
        assert report.columns.use["patient_id"] == "left out"
        assert report.standard_error > 1.5 * np.sqrt(0.2 / 96)  # of 12 patients
        scores.append(report.score)
    assert np.mean(scores) < 0.65
    unnamed = fit(table.drop(columns="patient_id"), groups=who, random_state=seed)
    assert unnamed.held_out.equals(report.held_out)


def test_the_latest_rows_are_held_out_and_no_fold_sees_its_future(folds):
    table = shuffled(walks(0, 200))
    report = fit(table, time="date")
    when = pd.to_datetime(table.date, dayfirst=True)
    assert set(report.held_out.index) == set(when.nlargest(40).index)
    assert len(folds) == 5 and report.score < 0.1 and not alarms(report)
    assert "R² is below 0" in repr(report) or "not clearly better" in repr(report)
    assert all(when[train].max() < when[test].min() for train, test in folds)


@pytest.mark.parametrize("together", [True, False], ids=["panel", "one after another"])
def test_groups_and_time_at_once(together, folds):
    table = patients(0)
    table["day"] = table.index % 8 if together else table.index
    report = fit(table, groups="patient_id", time="day")
    trained = table.index[np.isin(table.x0, report._known["x0"])]  # its two extremes
    for train, test in [*folds, (trained, report.held_out.index)]:
        assert not set(table.patient_id[train]) & set(table.patient_id[test])
        assert table.day[train].max() < table.day[test].min()
    assert ("uses none of the" in " ".join(report.choices)) or not together


def test_balanced_weighs_the_fit_the_search_and_the_score():
    random = np.random.default_rng(0)
    y = random.random(400) < 0.1
    table = pd.DataFrame({"x": random.normal(size=400) + 1.2 * y, "y": y})
    plain, report = fit(table), fit(table, balanced=True)
    true, predicted = report.held_out.to_numpy().T
    assert report.score == pytest.approx(balanced_accuracy_score(true, predicted))
    grid = pd.DataFrame({"x": [0.0, 1.2]})  # the two classes' means
    assert report.predict(grid).tolist() == [False, True]
    assert plain.predict(grid).tolist() == [False, False]
    assert report.baseline == pytest.approx(0.5) and report._grid.scores.max() < 0.85
    assert "balanced accuracy" in repr(report) and "balanced=True" in repr(plain)
    recalls = [(predicted[true == k] == k) for k in (False, True)]
    by_class = np.sqrt(sum(each.var() / len(each) for each in recalls)) / 2
    assert report.standard_error == pytest.approx(by_class)


def test_the_standard_error_of_groups_that_err_as_one():
    y, groups = np.zeros(100), np.arange(100) // 10
    error = Design("classification", y, groups).standard_error(1.0 * (groups < 3))
    assert error == pytest.approx(np.sqrt(0.3 * 0.7 / 9))


@pytest.mark.parametrize(
    "dates",
    [
        ["Nov-15", "Dec-15", "Jan-16"],
        ["11/15", "12/15", "01/16"],
        ["23-12-31", "24-01-05", "24-02-28"],
        ["12.31.2023", "01.05.2024", "02.01.2024"],
        ["1/13/2024 9:00 AM", "1/13/2024 1:00 PM", "1/14/2024"],
        ["2023Q4", "2024Q1", "2024-Q2"],
        ["1", "2", "10"],
        ["2023-12-31", "2024-01-02 09:00", "2024-02-01T10:00:00+01:00"],
        ["31/12/2023", "02/01/2024", "01/02/2024"],
        ["12/31/23", "1/2/24", "2/1/24"],
        ["03.01.2024", "01.02.2024", "02.03.2024"],
        ["02/01/2024", "01/02/2024", "03/02/2024"],
        ["Dec 9, 2023", "Jan 2, 2024", "February 1, 2024"],
        pd.period_range("2024", periods=3, freq="M"),
    ],
)
def test_dates_are_put_in_order(dates):
    assert as_times("when", pd.Series(dates)).tolist() == [1, 2, 3]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"groups": "patient"}, "Did you mean 'patient_id'"),
        ({"groups": "y"}, "cannot be the target"),
        ({"groups": [1, 2]}, "each of the 60 rows"),
        ({"groups": pd.Series(range(60), range(1, 61))}, "another index"),
        ({"groups": [1] * 60}, "three values or more"),
        ({"time": [1] * 60}, "three values or more"),
        ({"time": ["soon"] * 60}, "dates in one format.*'soon'"),
        ({"time": ["1/2/2024", "2/1/2024", "1/3/2024"] * 20}, "day or the month"),
        ({"balanced": "yes"}, "True or False"),
        ({"balanced": True, "task": "regression"}, "weighs classes"),
    ],
)
def test_a_design_that_cannot_be_followed_is_explained(options, message):
    table = patients(0, 20, 3).assign(y=[0, 1] * 30)
    with pytest.raises(ValueError, match=message):
        fit(table, **options)


def test_rows_with_no_time_or_no_group_are_counted():
    table = patients(0).assign(day=lambda f: f.index.where(f.index > 2))
    table.loc[10:13, "patient_id"] = None
    told = " ".join(fit(table, groups="patient_id", time="day").choices)
    assert "3 rows with no time" in told and "4 rows with no group" in told
