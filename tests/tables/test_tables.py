"""`fit_table` and its report."""

import io
import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone

from svmlib import datasets, fit_table
from svmlib.datasets import read_table
from svmlib.tables import display, fitting
from svmlib.tables.amounts import as_numbers, numbers_in
from tests.classroom import read_csv
from tests.helpers import published

NOTES = read_table(datasets.field_notes(), skip=[1, 2])
HONEST = NOTES.drop(columns="filed under")


@pytest.fixture(scope="module")
def report():
    return fit_table(HONEST, "species")


def moons(n=200, **more):
    X, y = datasets.moons(n, noise=0.2)
    return pd.DataFrame({"a": X[:, 0], "b": X[:, 1], "y": y} | more)


def test_raw_penguins_go_from_file_to_report():
    report = fit_table(read_table(published("penguins-raw.csv")), "Species")
    assert report.task == "classification" and report.score >= 0.97
    left = report.columns.why[report.columns.use == "left out"]
    for name, reason in {
        "Sample Number": "identifier",
        "Individual ID": "identifier",
        "Region": "constant",
        "Stage": "constant",
        "Date Egg": "date",
        "Comments": "gaps",
    }.items():
        assert reason in left.pop(name)
    assert left.empty and "median" in report.columns.why["Delta 15 N (o/oo)"]


def test_the_score_is_the_models_on_rows_that_it_never_saw(report):
    held = HONEST.loc[report.held_out.index]
    assert (
        len(held) == 69
        and report.score == report.model.score(held, held.species) > 0.97
    )
    assert report.baseline == np.mean(held.species == "Adélie")
    assert report.certificate.converged and report.warnings == []
    spoiled = HONEST.astype({"mass (g)": float})
    spoiled.loc[held.index, ["mass (g)", "island", "region"]] = [
        1e9,
        "Atlantis",
        "Mars",
    ]
    again = fit_table(spoiled, "species")
    assert again.columns.equals(report.columns) and again.choices == report.choices
    assert again.certificate == report.certificate


def test_it_predicts_by_name_and_says_what_is_strange(report):
    rows, expected = HONEST.iloc[[0, 200, 300]], ["Adélie", "Gentoo", "Chinstrap"]
    shuffled = rows.drop(columns=["species", "region"]).iloc[:, ::-1].assign(extra=1)
    for same in (shuffled, shuffled.astype(str), rows.assign(sex=rows.sex.str.upper())):
        assert report.predict(same).tolist() == expected
    assert pickle.loads(pickle.dumps(report)).predict(rows).tolist() == expected
    assert (
        clone(report.model).fit(HONEST, HONEST.species).predict(rows).tolist()
        == expected
    )
    for change, doubt in [
        ({"island": "Humble"}, "training did not"),
        ({"mass (g)": "heavy"}, "not numbers"),
        ({"mass (g)": 1e5}, "far outside"),
    ]:
        with pytest.warns(UserWarning, match=doubt):
            assert len(report.predict(rows.assign(**change))) == 3
    with pytest.raises(ValueError, match=r"lacks the columns \['island'\]"):
        report.predict(rows.drop(columns="island"))


def test_regression_whatever_the_targets_unit():
    X, t = datasets.sine(150)
    frame = pd.DataFrame({"x": X[:, 0], "t": t})
    plain, huge = fit_table(frame, "t"), fit_table(frame.assign(t=1e9 * t + 1e12), "t")
    assert plain.task == "regression" and plain.score > 0.85 > 0 >= plain.baseline
    assert huge.score == pytest.approx(plain.score, abs=1e-3)
    assert "residual" in display.figures(plain)[0].alt and "R²" in plain._repr_html_()


@pytest.mark.parametrize(
    ("convert", "kind"),
    [
        (lambda y: y, "i"),
        (lambda y: y > 0, "b"),
        (lambda y: y.where(y.index > 5), "i"),
        (lambda y: y.astype("Int64").where(y.index > 5), "i"),
        (lambda y: y.map({-1: "no", 1: "yes"}).astype("category"), "O"),
    ],
)
def test_labels_keep_their_type(convert, kind):
    frame = moons(60)
    frame["y"] = convert(frame.y)
    predicted = fit_table(frame, "y").predict(frame)
    assert predicted.dtype.kind == kind and np.mean(predicted[6:] == frame.y[6:]) > 0.8


def test_amounts_as_accountants_and_instruments_write_them():
    written = pd.Series(["(1,300.50)", "$20", "-$3", "４ %", 5.5] * 3)
    assert numbers_in(written)[0].tolist()[:5] == [-1300.5, 20, -3, 4, 5.5]
    values, style = numbers_in(pd.Series(["1,5 kg", "2 kg"]))
    assert values.tolist() == [1.5, 2]
    assert as_numbers(pd.Series(["7 g"]), style).isna().all()


def test_durations_count_in_seconds():
    written = pd.Series(["59:30", "1:02:03", "1 day, 0:00:01.5", "2h 5m", "45 s"])
    assert numbers_in(written)[0].tolist() == [3570, 3723, 86401.5, 7500, 45]


def test_an_amount_that_reads_in_two_ways_is_not_guessed():
    def prices(text, **options):
        rows = (f"{text[k % 2]};0.{k};{k % 2}" for k in range(40))
        content = "\n".join(["price;x;y", *rows]).encode()
        report = fit_table(read_table(io.BytesIO(content), **options), "y")
        return report._known["price"], " ".join(report.warnings)

    with pytest.raises(
        ValueError, match="'1.200 €' could be 1.2 or 1200. Pass decimal"
    ):
        prices(["950 €", "1.200 €"])
    assert prices(["950 €", "1.200 €"], decimal=",")[0] == (950, 1200)
    assert prices(["950 €", "1.200 €"], decimal=".")[0] == (1.2, 950)
    assert prices(["9,50 €", "1.200 €"])[0] == (9.5, 1200)
    assert prices(["$950", "$1,200"])[0] == (950, 1200)
    assert "could be 1.25 or 1250" in prices(["2 kg", "1.250 kg"])[1]


def test_per_cent_that_comes_back_as_fractions_is_told():
    frame = moons(c=[f"{k / 2}%" for k in range(200)])
    with pytest.warns(UserWarning, match="'c' was in per cent"):
        fit_table(frame, "y").predict(frame.assign(c=np.arange(200) / 200))


def test_spellings_of_a_class_are_merged_and_it_is_said():
    ways = {1: ["yes", "yes", "Yes", "YES "], -1: ["no", "no", "No", "NO"]}
    frame = moons()
    spelled = [ways[label][k % 4] for k, label in enumerate(frame.y)]
    report = fit_table(frame.assign(y=spelled), "y")
    clean = fit_table(frame.assign(y=frame.y.map({1: "yes", -1: "no"})), "y")
    assert report.held_out.equals(clean.held_out) and report.score > 0.85
    assert "'Yes' as 'yes'" in report.warnings[0]


def test_each_kind_of_column():
    random, n = np.random.default_rng(0), 200
    price = [f"${value:,.2f}" for value in random.uniform(1, 5000, n)]
    kinds = {
        "row": (np.arange(n), "left out"),
        "customerId": (random.integers(0, 10**6, n), "left out"),
        "seen": (pd.date_range("2020-01-01", periods=n), "left out"),
        "note": ([f"it was day {k} of the trip" for k in range(n)], "left out"),
        "empty": (None, "left out"),
        "number of rooms": (random.integers(1, 12, n), "number"),
        "price": (price, "number"),
        "dose": (random.permutation(10**5)[:n], "number"),
        "respondent": (random.permutation(n), "left out"),
        "profit": ([f"({k}.50)" if k % 3 else f"{k}.25" for k in range(n)], "number"),
        "sensor": (
            ["ERR" if k % 5 == 0 else f"{k / 7} kg" for k in range(n)],
            "number",
        ),
        "typo": (["oops", *random.normal(size=n - 1)], "number"),
        "wild": ([np.inf, 1e300, *random.normal(size=n - 2)], "number"),
        "flag": (random.random(n) < 0.5, "category"),
        "ticked": (random.choice(["x", None], n), "category"),
        "lap": ([f"{1 + k // 60}:{k % 60:02}" for k in range(n)], "number"),
        "wait": (pd.to_timedelta(random.permutation(n), unit="s"), "number"),
        "trip": ([f"{k % 7}h {k % 59}m" for k in range(n)], "number"),
        "member": (random.choice([1, np.nan], n, p=[0.1, 0.9]), "category"),
        "remark": (["see me", *[None] * (n - 1)], "left out"),
        "uv_index": (random.integers(0, 12, n), "number"),
        "air quality index": (random.integers(0, 500, n), "number"),
        7: (pd.Categorical(random.integers(0, 3, n)), "category"),
    }
    frame = moons(n).assign(**{str(k): values for k, (values, _) in kinds.items()})
    uses = fit_table(frame.rename(columns={"7": 7}), "y").columns.use
    assert uses.to_dict() == {"a": "number", "b": "number"} | {
        str(k): use for k, (_, use) in kinds.items()
    }
    assert (
        fit_table(frame[["row", "y"]], "y", keep=["row"]).columns.use["row"] == "number"
    )


@pytest.mark.parametrize(
    ("frame", "warning"),
    [
        (NOTES.rename(columns={"species": "y"}), "'filed under' gives the target away"),
        (
            moons().assign(y=lambda f: f.a**2, z=lambda f: 3 * f.y),
            "'z' gives the target away",
        ),
        (moons(40), "Too few rows"),
        (moons(c=[*np.linspace(1, 2, 199), 298.5]), "the table's index 199"),
        (moons(c=[-999] * 20 + [*np.linspace(19, 21, 180)]), "code for a gap"),
        (moons(c=["ERR", *np.linspace(19, 21, 199)]), "such as 'ERR'"),
        (moons().assign(y=lambda f: f.y.where(f.index > 50)), "51 rows have no value"),
        (moons().assign(y=lambda f: f.a > 1.7), "Imbalance"),
        (
            moons().assign(y=lambda f: f.y.where(f.index > 1, 5)),
            "too few rows to be tested",
        ),
        (moons().assign(y=["Yes", "yes"] * 100), "only in case"),
        (moons().assign(y=[0, 1] * 100), "not clearly better"),
        (pd.concat([moons(60)] * 3), "groups="),
        (pd.concat([moons(200), moons(200).head(40)]), "exact copy"),
        (
            moons(400).assign(y=lambda f: np.sin(9 * f.a) > 0).drop(columns="b"),
            "edge of the grid",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_each_warning(frame, warning):
    report = fit_table(frame, "y")
    assert any(warning in text for text in report.warnings), report.warnings
    assert warning in repr(report)


@pytest.mark.parametrize(
    ("frame", "target", "options", "message"),
    [
        (np.eye(20), 0, {}, "DataFrame"),
        (HONEST, "Species", {}, "Did you mean 'species'"),
        (HONEST, "region", {}, "always 'Anvers'"),
        (HONEST.head(5), "sex", {}, "Only 4 rows"),
        (
            HONEST.astype(str).assign(k=lambda f: "n" + f["record no."]),
            "k",
            {},
            "too many",
        ),
        (HONEST, "species", {"task": "regression"}, "needs numbers"),
        (HONEST, "species", {"task": "guess"}, "task must be"),
        (HONEST[["region", "species"]], "species", {}, "No column is left"),
        (HONEST[["sex", "sex", "species"]], "species", {}, "Two columns"),
        (HONEST.head(154), "species", {}, "at least 4 rows"),
    ],
    ids=range(10),
)
def test_a_hopeless_request_is_explained(frame, target, options, message):
    with pytest.raises(ValueError, match=message):
        fit_table(frame, target, **options)


def test_a_large_table_is_sampled_and_says_so(monkeypatch, capsys):
    for name, rows in {
        "MOST_SEARCHED": 150,
        "MOST_FITTED": 600,
        "LONG_FIT": 500,
    }.items():
        monkeypatch.setattr(fitting, name, rows)
    report = fit_table(moons(1000), "y")
    assert sum("a sample of" in choice for choice in report.choices) == 2
    assert report.score > 0.93 and "steps" in capsys.readouterr().err


def test_names_and_labels_stay_text_and_nothing_is_overwritten(tmp_path):
    labels, name = {-1: "=cmd()", 1: r"<img src=x>$\bad{$"}, "<script>$a_$"
    frame = (
        moons(80)
        .assign(y=lambda f: f.y.map(labels))
        .rename(columns={"a": "=A1", "y": name})
    )
    report = fit_table(frame, name)
    html = (
        report._repr_html_()
    )  # drawing would fail if the dollars were taken for maths
    assert (
        "<script" not in html and "<img src=x" not in html and "&lt;script&gt;" in html
    )
    assert {text for _, text in display.figures(report)[0].panels[0].x.ticks} == {
        *labels.values()
    }
    (tmp_path / "p.csv").write_text("mine", "utf-8")
    with pytest.warns(UserWarning, match="stays text"):
        path = report.save_predictions(frame, tmp_path / "p.csv")
    assert (tmp_path / "p.csv").read_text("utf-8") == "mine" and path.name == "p-2.csv"
    rows = read_csv(path)
    assert not any(
        cell.startswith("=") for row in rows for cell in [*row, *row.values()]
    )
    back = read_table(path)
    assert back.iloc[:, :3].equals(frame) and back.iloc[:, 3].tolist() == [
        *report.predict(frame)
    ]
