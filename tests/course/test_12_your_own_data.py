"""Chapter 12 shows what it says."""

import re
from functools import cache
from itertools import product

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.stats import betabinom
from sklearn.compose import TransformedTargetRegressor, make_column_transformer
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.impute import SimpleImputer
from sklearn.metrics import r2_score
from sklearn.model_selection import KFold, StratifiedKFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler, scale
from sklearn.svm import SVC, SVR, LinearSVC

from svmlib import datasets, fit_table
from svmlib.exercises import check
from svmlib.plots.marks import Area, Dots, Text
from svmlib.plots.splits import splits
from svmlib.tables import display
from svmlib.tables.cases import Cases
from tests.course.cover import draws, follows, shows
from tests.geometry import (
    assert_classes,
    assert_curve,
    assert_readout,
    assert_reads,
    peer,
    points_of,
)

pytestmark = pytest.mark.slow

COUNTS = [0, 1, 2, 4, 8, 16, 32, 64]
MOONS, LABELS = datasets.moons(1300, noise=0.15)
COLUMNS = np.c_[scale(MOONS), np.random.RandomState(0).normal(size=(1300, 64))]
LINE = "a line, with no noise"
NOTES = pd.read_csv(
    datasets.field_notes(), sep=";", decimal=",", skiprows=2, encoding="cp1252"
)


def mistakes(model):
    return model.predict(COLUMNS[300:, : model.n_features_in_]) != LABELS[300:]


def accuracy(wrong):
    return 100 * (1 - wrong.mean())


@cache
def rivals(count):
    """Which test points each model gets wrong."""
    X, y = COLUMNS[:300, : 2 + count], LABELS[:300]
    svms = [peer(X, y, C, gamma=g / (2 + count)) for C in (1, 30) for g in (0.1, 1, 3)]
    forest = RandomForestClassifier(30, max_features=0.7, random_state=0).fit(X, y)
    return {
        "RBF SVM": min(map(mistakes, svms), key=np.sum),
        "random forest": mistakes(forest),
        LINE: mistakes(peer(X[:, :2], y, kernel="linear")),
    }


@draws("useless_columns", {"count": 0}, {"count": 8}, {"count": 64})
def test_useless_columns(explorer):
    count, (points, chart) = explorer.controls["count"].value, explorer.figure.panels
    wrong, shown = rivals(count), [k for k in COUNTS if k <= count]
    assert_readout(explorer.figure, {k: accuracy(v) for k, v in wrong.items()})

    assert_classes(points, COLUMNS[300:, :2], LABELS[300:])
    crossed = COLUMNS[300:, :2][wrong["RBF SVM"]]
    assert_allclose(points_of(points, "SVM's mistake"), crossed)

    assert chart.x.ticks == list(enumerate(map(str, shown)))
    for name in ("RBF SVM", "random forest"):
        scores = [accuracy(rivals(k)[name]) for k in shown]
        assert_curve(chart, name, range(len(shown)), scores)
        assert chart.y.limits[0] < min(scores) and max(scores) < chart.y.limits[1]
    assert_curve(chart, LINE, chart.x.limits, [accuracy(wrong[LINE])] * 2)
    assert count == 0 or len(shown) - 1 > 0.9 * np.ptp(chart.x.limits), "empty axes"


@follows("12-025")
def test_how_much_noise_each_model_stands(reader):
    svm, forest = "RBF SVM", "random forest"
    assert reader.explorer.controls["count"].value == 2
    reader.set(count=0)
    reader.quotes("the SVM scores 99.1 %, and the forest 98.3 %", svm, forest)
    reader.set(count=8)
    reader.quotes("With 8 columns", "count")
    reader.quotes("down to 85.5 %, no better than the 86.2 %", svm, LINE)
    reader.set(count=64)
    reader.quotes("be with 64?", "count")
    reader.quotes("With 64 it scores 83.9 %", "count", svm)
    reader.quotes("the forest still 93.1 %", forest)

    reader.says("just where a line would go wrong")
    wrong = rivals(64)
    assert wrong[svm][wrong[LINE]].mean() > 0.7 > 0.1 > wrong[svm][~wrong[LINE]].mean()
    noise = COLUMNS[:300, 2:]
    reader.states("adds about 2 to every", np.mean((noise[:, None] - noise) ** 2))


@follows("12-091")
def test_which_columns_are_left_out(reader):
    report = reader.ran.shown
    reader.says("It leaves out `record no.`, an identifier, and `region`, a constant")
    left = report.columns.why[report.columns.use == "left out"]
    assert list(left.index) == ["record no.", "region"]
    assert "identifier" in left["record no."] and "constant" in left["region"]

    reader.says("It keeps `filed under`, with a warning")
    assert "'filed under' gives the target away" in report.warnings[0]
    reader.says("the held-out rows leak too")
    held = NOTES.loc[report.held_out.index]
    assert (held.groupby("filed under").species.nunique() == 1).all()


def by_hand(table, target, C, gamma):
    """What the chapter says that `fit_table` does, in scikit-learn alone."""
    used = table.drop(columns=[target, "record no.", "region"], errors="ignore")
    numbers = list(used.select_dtypes("number"))
    words = [name for name in used if name not in numbers]
    encode = make_column_transformer(
        (make_pipeline(SimpleImputer(strategy="median"), StandardScaler()), numbers),
        (OneHotEncoder(handle_unknown="ignore"), words),
    )
    if target == "species":
        return make_pipeline(encode, SVC(C=C, gamma=gamma, tol=1e-6))
    svr = SVR(C=C, gamma=gamma, tol=1e-6)
    scaled = TransformedTargetRegressor(svr, transformer=StandardScaler())
    return make_pipeline(encode, scaled)


def parts(table, target):
    """The rows that a report trains on, in its order, and those that it holds out."""
    cases = Cases(table, target, None, None, None, None, False)
    return [table.loc[cases.features.index[rows]] for rows in cases.hold_out(0)[:2]]


def texts(panel):
    """A matrix's printed cells, by the names of their row and column."""
    rows, columns = dict(panel.y.ticks), dict(panel.x.ticks)
    cells = (mark for mark in panel.marks if isinstance(mark, Text))
    return {(rows[mark.at[1]], columns[mark.at[0]]): mark.text for mark in cells}


def assert_map(panel, score, slack):
    """Every other cell is cross-validated again. Returns the outlined C and γ."""
    cells = texts(panel)
    assert (panel.y.label, panel.x.label) == ("C", "γ")
    for (C, gamma), text in list(cells.items())[::2]:
        assert_reads(text, 100 * score(float(C), float(gamma)), slack=slack)
    across, up = points_of(panel, "chosen")[:4].mean(axis=0).round()
    chosen = dict(panel.y.ticks)[up], dict(panel.x.ticks)[across]
    assert float(cells[chosen]) == max(map(float, cells.values()))
    return [float(value) for value in chosen]


def assert_stored(still):
    """The report kept in the notebook has today's headline, and both its pictures."""
    (stored,) = (
        o.data for o in still.cell.outputs if o.output_type == "execute_result"
    )
    assert stored["text/plain"].splitlines()[0] == repr(still.shown).splitlines()[0]
    assert stored["text/html"].count("<img ") == 2


@shows("12-012")
def test_the_report_on_species(still):
    train, held = parts(NOTES, "species")
    errors, heat = (figure.panels[0] for figure in display.figures(still.shown))

    def score(C, gamma):
        model = by_hand(train, "species", C, gamma)
        folds = StratifiedKFold(5, shuffle=True, random_state=0)
        guesses = cross_val_predict(model, train, train.species, cv=folds)
        return np.mean(guesses == train.species)

    model = by_hand(train, "species", *assert_map(heat, score, slack=0))
    guesses = model.fit(train, train.species).predict(held)
    assert (errors.y.label, errors.x.label) == ("true class", "predicted class")
    for true, guess in product(set(held.species), repeat=2):
        count = np.sum((held.species == true) & (guesses == guess))
        assert texts(errors)[true, guess] == str(count or "")

    right = np.mean(guesses == held.species)
    doubt = np.sqrt(right * (1 - right) / len(held))
    baseline = np.mean(held.species == train.species.mode()[0])
    headline = repr(still.shown).splitlines()[0]
    assert_reads(headline, 100 * right, 100 * doubt, len(held), 100 * baseline)
    assert_stored(still)


@shows("12-019")
def test_the_report_on_mass(still):
    mass = "mass (g)"
    train, held = parts(NOTES.drop(columns="filed under"), mass)
    errors, heat = (figure.panels[0] for figure in display.figures(still.shown))

    def score(C, gamma):
        model, folds = (
            by_hand(train, mass, C, gamma),
            KFold(5, shuffle=True, random_state=0),
        )
        return r2_score(
            train[mass], cross_val_predict(model, train, train[mass], cv=folds)
        )

    model = by_hand(train, mass, *assert_map(heat, score, slack=0.05))
    guesses = model.fit(train, train[mass]).predict(held)
    (dots,) = (mark for mark in errors.marks if isinstance(mark, Dots))
    assert_allclose(dots.points, np.c_[guesses, held[mass] - guesses], atol=2)
    assert still.shown.score == pytest.approx(r2_score(held[mass], guesses), abs=1e-3)
    assert_stored(still)


@shows("12-014")
def test_the_leak_does_harm_from_a_boat_and_none_in_the_hand(still):
    rows = still.printed.splitlines()[1:]
    measured, _, leaky, honest = (
        np.array(re.findall(r"([\d.]+)%", row), float) for row in rows
    )
    assert abs(measured[0] - measured[1]) < 2
    assert leaky[0] == 100 and leaky[1] + 15 < honest[1] == honest[0]


@shows("12-201")
def test_the_three_ways_to_split(still):
    def rows_of(panel):
        for k in range(3):
            dots = (points_of(panel, label) for label in ("trained on", "held out"))
            yield [each[each[:, 1] == -k, 0] for each in dots]

    random, grouped, forward = (list(rows_of(panel)) for panel in still.shown.panels)
    for parts in (random, grouped):
        assert sorted(np.concatenate([held for _, held in parts])) == list(range(18))
        assert all(sorted([*seen, *held]) == list(range(18)) for seen, held in parts)
    assert all(np.isin(held // 3, seen // 3).all() for seen, held in random)
    assert not any(np.isin(held // 3, seen // 3).any() for seen, held in grouped)
    for (seen, held), end in zip(forward, (9, 12, 15)):
        assert [*seen, *held] == list(range(end + 3)) and len(seen) == end
    for panel in still.shown.panels:
        stripes = [m.points for m in panel.marks if isinstance(m, Area)]
        edges = np.unique(np.array(stripes)[..., 0])
        assert_allclose(edges, np.arange(0, 18, 3) - 0.5)


def test_a_group_in_two_places_is_not_drawn_as_two():
    with pytest.raises(ValueError, match="next to each other"):
        splits({"halves": [([0], [1, 2])]}, groups=[0, 1, 0])


def test_the_vowels_are_in_the_speakers_order():
    X, y = datasets.load("vowel")
    assert (y.reshape(90, 11) == y[:11]).all()
    steps = np.linalg.norm(np.diff(X.reshape(90, -1), axis=0), axis=1)
    is_new_speaker = np.arange(1, 90) % 6 == 0
    assert steps[is_new_speaker].min() > 1.5 * steps[~is_new_speaker].max()


def test_fit_table_is_flattered_by_the_vowels_and_warns():
    X, y = datasets.load("vowel")
    table = pd.DataFrame(X).add_prefix("x").assign(vowel=[f"v{k}" for k in y])
    report = fit_table(table, "vowel", progress=False)
    assert round(100 * report.score) == 99
    assert "Rows that are close in the table are alike" in report.warnings[0]


@follows("12-303")
def test_the_ward_is_noise(reader):
    ward, naive, grouped = (reader.ran.names[k] for k in ("ward", "naive", "grouped"))
    reader.says("With random rows it is all but perfect")
    assert naive.score > 0.97
    reader.says("The warning names the column, and what to pass")
    assert "pass groups='patient'" in naive.warnings[0]
    reader.says("it is a coin, within its standard error")
    assert abs(grouped.score - 0.5) < grouped.standard_error
    held = ward.loc[grouped.held_out.index]
    reader.states("the 96 held-out rows", len(held))
    reader.states("are only 12 patients", held.patient.nunique())
    assert grouped.standard_error > 5 * naive.standard_error


@shows("12-205")
def test_the_past_does_not_tell_the_next_speakers_party(still):
    modern, party = still.names["modern"], still.names["party"]
    assert modern.year.is_monotonic_increasing
    presidents = modern.speech.str.split("-").str[1]
    others = {"Eisenhower", "Nixon", "Ford", "Reagan", "Bush", "Trump"}
    assert set(presidents[~party]) == others and presidents[party].nunique() == 7

    def auc(order, folds):  # with a vocabulary in place of the hashing
        blocks, areas = np.array_split(order, folds + 1), []
        for k in range(1, folds + 1):
            past, held = np.concatenate(blocks[:k]), blocks[k]
            model = LinearSVC(random_state=0).fit(T[past], party[past])
            f = model.decision_function(T[held])
            areas.append(np.mean(f[party[held], None] > f[~party[held]]))
        return np.mean(areas)

    T, random = TfidfVectorizer().fit_transform(modern.text), np.random.RandomState(7)
    rows, speeches = np.arange(2000), modern.speech.to_numpy()
    assert auc(rows, 5) == pytest.approx(still.names["forward"], abs=0.02)
    for folds in (3, 4, 5, 6):
        names = random.permutation(np.unique(speeches))
        whole = np.concatenate([rows[speeches == name] for name in names])
        mixed = auc(random.permutation(rows), folds)
        assert auc(rows, folds) < 0.53 < 0.56 < auc(whole, folds) < mixed - 0.02


def test_exercise_6_the_design_effect():
    # Patients whose own accuracies have this beta law give p = 0.8 and r = 1/8.
    patient = betabinom(25, 0.8 * 7, 0.2 * 7)
    one, two = (betabinom(m, 0.8 * 7, 0.2 * 7) for m in (1, 2))
    assert (one.mean(), two.var() / (2 * one.var()) - 1) == pytest.approx((0.8, 1 / 8))
    assert check("12.6", np.sqrt(16 * patient.var()) / 400)


def test_exercise_7_noise_swamps_a_lead():
    nodes, weights = np.polynomial.hermite_e.hermegauss(3)  # exact up to fifth powers
    x, z, u = np.meshgrid(nodes, nodes, nodes)
    p = np.prod(np.meshgrid(*[weights / weights.sum()] * 3), axis=0)
    added = (x - z) ** 2 - (x - u) ** 2
    assert np.sum(p * added) == pytest.approx(0)
    assert check("12.7", 6**2 / np.sum(p * added**2))
