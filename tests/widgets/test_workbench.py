"""The form from the kernel's side. `test_browser_workbench.py` works it by hand."""

import io

import pytest

from svmlib import datasets, widgets
from tests.datasets.test_readers import workbook
from tests.tables import noise


def upload(picker, content, name="<b>.csv"):
    about = {"name": name, "type": "", "size": 0, "last_modified": 0}
    picker.upload.set_state({"value": [about | {"content": memoryview(content)}]})


def press(picker, label):
    [answer] = [b for b in picker.answers.children if b.description.startswith(label)]
    answer.click()


@pytest.mark.parametrize(
    ("stop", "told"),
    [(KeyboardInterrupt, "was interrupted"), (ValueError("Too few"), "Too few")],
)
def test_a_fit_that_stops_says_why(monkeypatch, stop, told):
    def fit_table(*_, **__):
        raise stop

    monkeypatch.setattr("svmlib.widgets.workbench.fit_table", fit_table)
    bench = widgets.Workbench(datasets.field_notes())
    bench._fit.click()
    assert told in bench._status.value and "<b>Error.</b>" in bench._status.value
    assert bench.report is None and not bench.errors


@pytest.mark.parametrize(
    ("content", "answers", "first_row"),
    [
        (b'a,b\nx,"66,000"', ["Decimal point"], ["x", 66000]),
        (b"2019,2020\n1.5,2.5", ["It is the header"], [1.5, 2.5]),
        (b"kg\n1,5\n2,5", ["Divide at semicolons"], [1.5]),
        (b"id,w;h\n1,2;3", ["Divide at commas"], [1, "2;3"]),
        (b"a,b\n\x81,1", ["Read encoding cp850"], ["ü", 1]),
        (b"a,b\n1\n2,3\n4,5", ["Skip line 2"], [2, 3]),
        (b"hen,\ngoat,3\ncow,4", ["Skip no line", "It is data"], ["hen", ""]),
        (workbook(p=[["a", "b"], [1, 5]], q=[[7, 9]]), ["Read sheet q"], [7, 9]),
    ],
    ids=range(8),
)
def test_each_question_can_be_answered(content, answers, first_row):
    bench = widgets.Workbench(datasets.field_notes())
    upload(bench._first, content)
    for answer in answers:
        assert "<b>Question.</b>" in bench._first.status.value
        assert "&lt;b&gt;.csv" in bench._first.status.value
        assert bench.frame is None and bench._fit.disabled  # and not the penguins
        press(bench._first, answer)
    assert bench.frame.astype(object).fillna("").iloc[0].tolist() == first_row
    assert not bench._fit.disabled and not bench.errors


def test_what_was_skipped_is_shown_and_can_be_overruled():
    bench = widgets.Workbench()
    picker = bench._first
    upload(picker, b"Farm\nname,kg\nhen,1\ncow,2\nTotal,3")
    assert "line 1 (a title), line 5 (totals)" in picker.status.value
    assert picker.options["skip"].value == "1, 5" and len(bench.frame) == 2
    picker.options["skip"].value = "1"
    assert len(bench.frame) == 3
    picker.options["skip"].value = "1-3"
    assert bench.frame is None and "line numbers" in picker.status.value
    picker.options["header"].value = False
    upload(picker, b"name,kg\nhen,1")  # a new file starts afresh
    assert list(bench.frame) == ["name", "kg"] and picker.options["header"].value == ""


def test_a_doubtful_row_is_quoted_and_one_press_skips_it():
    bench = widgets.Workbench()
    upload(bench._first, b"Farm\nname,kg,remark\nhen,1,\ncow,2,\nox,2,\nTotal,9,sic")
    assert "Line 6 is “Total | 9 | sic”" in bench._first.status.value
    assert bench._target.value == "kg"
    press(bench._first, "Skip line 6")
    assert bench.frame.name.tolist() == ["hen", "cow", "ox"]


def test_a_model_of_earlier_choices_predicts_nothing():
    bench = widgets.Workbench(datasets.field_notes())
    bench._fit.click()
    assert bench._last.layout.display is None
    bench._groups.value = "island"
    assert bench._last.layout.display == "none" and "Fit again" in bench._status.value


def test_a_refused_file_leaves_no_table_and_no_model():
    bench = widgets.Workbench(datasets.field_notes())
    bench._fit.click()
    assert bench.report.target == "species"
    upload(bench._first, b"a,b\n")
    assert "<b>Error.</b> &lt;b&gt;.csv has a header but" in bench._first.status.value
    assert bench.frame is bench.report is None and bench._fit.disabled
    assert not bench._result.value and not bench._first.preview.value


def test_the_fits_question_is_put_and_the_choices_outlast_it():
    bench = widgets.Workbench()
    upload(bench._first, ("y;price\n" + "a;950 €\nb;1.200 €\n" * 20).encode())
    bench._target.value = "y"
    bench._fit.click()
    assert "could be 1.2 or 1200" in bench._first.status.value and not bench.report
    press(bench._first, "Decimal comma")
    bench._fit.click()
    assert bench.report._known["price"] == (950, 1200)


def test_the_advice_of_a_warning_can_be_followed():
    table = noise.patients(0).assign(day=lambda f: f.index, row=lambda f: f.index)
    bench = widgets.Workbench()
    bench._first.choose(io.BytesIO(table.to_csv(index=False).encode()))
    bench._target.value, bench._leave.value = "y", ["x4", "patient_id"]
    bench._groups.value, bench._time.value = "patient_id", "day"
    bench._keep.value, bench._balanced.value = ["row"], True
    bench._fit.click()
    told, uses = repr(bench.report), bench.report.columns.use
    assert "balanced accuracy" in told and "The latest 96 rows of 12 unseen" in told
    assert uses["row"] == "number" and "x4" not in uses
