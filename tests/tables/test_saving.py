"""Predicting a file gives that file back, with one more column."""

import csv
import io
import warnings
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest

from svmlib import fit_table
from svmlib.datasets import read_table
from svmlib.datasets.table_file import TableFile
from svmlib.tables import saving
from tests.datasets import awkward
from tests.datasets.test_whole_tables import book

pytestmark = pytest.mark.filterwarnings("ignore:.*(Skipped|Check) line")
X = np.linspace(0, 10, 60)


@pytest.fixture(scope="module")
def sizes():
    return fit_table(pd.DataFrame({"x": X, "y": np.where(X < 5, "low", "hög")}), "y")


@pytest.fixture(autouse=True)
def _in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def cells_of(content, file):
    if file.sheet:
        page = openpyxl.load_workbook(io.BytesIO(content)).active
        return [["" if c is None else c for c in row] for row in page.values]
    text = io.StringIO(content.decode(file.encoding).lstrip("\ufeff"), newline="")
    return list(csv.reader(text, delimiter=file.separator))


@pytest.mark.parametrize(
    ("write", "n"), [(awkward.as_csv, 400), (awkward.as_workbook, 60)]
)
def test_each_cell_comes_back_and_each_row_has_its_own_prediction(write, n, tmp_path):
    for seed in range(n):
        random = np.random.default_rng(seed)
        sheet = awkward.sheet(random)
        content, dialect, line_of = write(sheet, random)
        skip = [line_of[k] for k in sheet.others]
        file = TableFile("f", content, bool(sheet.header), skip=skip, **dialect)
        labels = np.array([f'row; "{k}", é' for k in sheet.data])
        path = tmp_path / f"{seed}.{'xlsx' if file.sheet else 'csv'}"
        saved = saving.save(file, "guess", labels, path).read_bytes()
        added = dict(zip(sheet.data, labels)) | {sheet.header: "guess"}
        pairs = zip(cells_of(content, file), cells_of(saved, file), strict=True)
        for k, (before, after) in enumerate(pairs, 1):
            assert after[: len(before)] == before
            assert after[len(before) :] in ([[added[k]]] if k in added else [[], [""]])


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-8-sig", "utf-16-be"])
@pytest.mark.parametrize("by_name", [True, False])
def test_the_very_bytes(sizes, tmp_path, encoding, by_name):
    lines = [
        ("Köln, 2024;;;", ";"),
        ("", ""),
        ("account;version;x;note", ";predicted y"),
        ('40003334;1,10; 1,50;"a\r\nb"', ";low"),
        ("# checked", ""),
        (";1,2;9,25;-5 %", ";hög"),
        ("007;-;0,5;'t Hart", ";low"),
    ]
    mark = "\ufeff" * (encoding == "utf-16-be")
    text = mark + "\r\n".join(old for old, _ in lines)
    (tmp_path / "new.txt").write_bytes(text.encode(encoding))
    path = sizes.save_predictions("new.txt" if by_name else read_table("new.txt"))
    assert path.name == ("predictions.txt" if by_name else "predictions.csv")
    assert path.read_bytes() == (mark + "\r\n".join(map("".join, lines))).encode(
        encoding
    )


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("x,n,\n1,a\n9,b,\n", "x,n,,predicted y\n1,a,,low\n9,b,,hög\n"),
        ('"x","n"\n"1","a"\n', '"x","n","predicted y"\n"1","a","low"\n'),
        ("x   n\n 1  2 \n", 'x   n "predicted y"\n 1  2 low\n'),
        ("sep=;\nx;n\n1;a\n", "sep=;\nx;n;predicted y\n1;a;low\n"),
        ("x\n1\nx\n9\n", "x,predicted y\n1,low\nx,predicted y\n9,hög\n"),
    ],
)
def test_habits_are_kept(sizes, before, after):
    path = sizes.save_predictions(io.BytesIO(before.encode()))
    assert path.read_bytes().decode() == after


def test_amounts_take_the_files_decimal_mark():
    report = fit_table(pd.DataFrame({"x": X, "y": X / 3}), "y")
    table = read_table(io.BytesIO(b"x;n\n1,5;a\n"))
    path = report.save_predictions(table)
    assert "." not in path.read_text("utf-8")
    assert read_table(path)["predicted y"].tolist() == report.predict(table).tolist()


def test_what_would_run_stays_text_and_is_told(sizes):
    text = 'x,note\n1,=1+1\n2,"@a,""b"""\n3, +SUM(A1)\n4,-2+3\n-1,-\n'
    with pytest.warns(UserWarning, match=r"such as '=1\+1'.*stays text \(4 in all"):
        path = sizes.save_predictions(io.BytesIO(text.encode()))
    rows = list(csv.reader(path.read_text("utf-8").splitlines()))
    assert [row[:2] for row in rows[1:]] == [
        *(["1", "'=1+1"], ["2", '\'@a,"b"'], ["3", " '+SUM(A1)"], ["4", "'-2+3"]),
        ["-1", "-"],
    ]
    assert read_table(path).note.equals(read_table(io.BytesIO(text.encode())).note)


def test_a_label_that_the_encoding_lacks_is_not_lost():
    report = fit_table(pd.DataFrame({"x": X, "y": np.where(X < 5, "Łódź", "b")}), "y")
    with pytest.warns(UserWarning, match="saved as UTF-8"):
        path = report.save_predictions(io.BytesIO("x,n\n1,Köln\n".encode("cp1252")))
    assert read_table(path).iloc[0].tolist() == [1, "Köln", "Łódź"]


def test_a_table_that_has_changed_is_saved_as_it_is_now(sizes):
    table = read_table(io.BytesIO(b"account;x\n40003334;1,5\n;9\n"))
    table.loc[0, "x"] = 8.5
    expected = "account,x,predicted y\n40003334,8.5,hög\n,9.0,hög\n"
    assert sizes.save_predictions(table).read_text("utf-8-sig") == expected
    with pytest.raises(ValueError, match="Only a workbook"):
        sizes.save_predictions(table, "p.xlsx")


def test_no_prediction_is_hidden_in_a_merged_cell(sizes):
    content = book([["n", "x"], ["a", 1], ["b", 9]], lambda p: p.merge_cells("B2:C2"))
    with pytest.warns(UserWarning, match="Merged"):
        page = openpyxl.load_workbook(
            sizes.save_predictions(io.BytesIO(content))
        ).active
    assert [cell.value for cell in page["D"]] == ["predicted y", "low", "hög"]


def test_a_workbook_keeps_all_else_that_it_holds(tmp_path):
    labels = np.where(X < 5, "=A1&<b>", "hög")
    report = fit_table(pd.DataFrame({"x": X, "y": labels}), "y")
    made = openpyxl.Workbook()
    made.active["A1"] = "Read me"
    page = made.create_sheet("R&D")
    for row in [["Title"], [], [None, "x", "twice"], [None, 1, "=2*B4"], [None, 9, 18]]:
        page.append(row)
    for place in ("B4", "D4", "AA4"):
        page[place].number_format = "0.00"
    made.save(tmp_path / "new.xlsx")
    with warnings.catch_warnings(action="ignore"):  # of the formula's missing value
        path = report.save_predictions("new.xlsx")
        as_text = report.save_predictions("new.xlsx", "p.csv").read_text("utf-8-sig")
    back = openpyxl.load_workbook(path)["R&D"]
    assert [cell.value for cell in back["D"]][2:] == ["predicted y", "=A1&<b>", "hög"]
    assert back["D4"].data_type == "s" and back["C4"].value == "=2*B4"
    assert back["B4"].number_format == back["AA4"].number_format == "0.00"
    old, new = zipfile.ZipFile("new.xlsx"), zipfile.ZipFile(path)
    changed = [part for part in old.namelist() if old.read(part) != new.read(part)]
    assert changed == ["xl/worksheets/sheet2.xml"]
    assert as_text.splitlines()[-1] == ",9,18,hög"
