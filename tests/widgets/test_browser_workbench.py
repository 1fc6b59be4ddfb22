"""The form, in JupyterLab."""

import csv
import io

import pandas as pd
from playwright.sync_api import expect

from svmlib import datasets
from tests.widgets.test_browser import KERNEL_ERRORS

FORM = "from svmlib import widgets\nbench = widgets.Workbench()\nbench"


def upload(bench, place, path):
    with bench.page.expect_file_chooser() as chooser:
        bench.get_by_role("button", name="Upload").nth(place).click()
    chooser.value.set_files(path)


def test_a_messy_file_comes_back_cell_for_cell(lab, tmp_path):
    rows = [
        ["Löhne 2024", "", "", "", ""],
        [],
        ["account", "pay", "lead", "note", "band"],
    ]
    for k in range(60):
        account = "" if k == 7 else f"4000{3334 + k}"
        lead, note = "<0.5" if k == 0 else f"{k % 7}", "=1+1" if k == 3 else "a; b"
        rows.append([account, f"{20 + k},000", lead, note, "low" if k < 30 else "hög"])
    text = io.StringIO()
    csv.writer(text, delimiter=";").writerows(rows)
    (tmp_path / "messy.csv").write_bytes(text.getvalue().encode("cp1252"))
    notebook = lab.run(FORM)
    page, bench = notebook.page, notebook.page.locator(".svm-workbench")
    fit = bench.get_by_role("button", name="Fit")

    def send(place):
        upload(bench, place, tmp_path / "messy.csv")
        expect(bench.get_by_role("alert")).to_contain_text("decimals or for thousands")
        bench.get_by_role("button", name="Decimal point").click()

    send(0)
    expect(bench).to_contain_text("messy.csv: 60 rows and 5 columns")
    expect(bench).to_contain_text("Skipped line 1 (a title), line 2 (empty)")
    bench.get_by_label("keep").select_option("pay")
    fit.click()
    expect(bench).to_contain_text("Predicting band: accuracy")
    send(1)
    expect(bench).to_contain_text("Saved 60 predictions as predictions.csv")
    bench.get_by_label("balanced").check()
    fit.click()
    expect(bench).to_contain_text("Predicting band: balanced accuracy")
    expect(bench).not_to_contain_text("Saved 60")
    send(1)
    expect(bench).to_contain_text("Saved 60 predictions as predictions-2.csv")
    expect(bench).to_contain_text("such as '=1+1', now has an apostrophe")
    expect(bench.get_by_role("columnheader", name="predicted band")).to_be_visible()
    with page.expect_download() as download:
        bench.get_by_role("link", name="Download it").click()
    saved = download.value.path().read_bytes()
    assert saved == (lab.folder / "predictions-2.csv").read_bytes()

    back = list(csv.reader(io.StringIO(saved.decode("cp1252")), delimiter=";"))
    rows[6][3] = "'=1+1"
    assert [row[:5] for row in back] == rows and back[2][5:] == ["predicted band"]
    expected = notebook.python("' '.join(bench.report.predict(bench.frame))")
    assert [row[5] for row in back[3:]] == expected.strip("'").split()
    assert sum(row[4] == row[5] for row in back[3:]) > 54
    assert notebook.python(KERNEL_ERRORS) == "[]" and notebook.errors == []
    notebook.close()


def test_a_files_names_stay_text(lab, tmp_path):
    X, y = datasets.moons(60)
    columns = {"$a$ or $b$": X[:, 0], "<img src=x>": X[:, 1], "<i>y</i>": y}
    pd.DataFrame(columns).to_csv(lab.folder / "mine.csv", index=False)
    notebook = lab.run(FORM, "bench.report")
    page, bench = notebook.page, notebook.page.locator(".svm-workbench")
    upload(bench, 0, lab.folder / "mine.csv")
    expect(bench).to_contain_text("60 rows and 3 columns")
    bench.get_by_role("button", name="Fit").click()
    expect(bench).to_contain_text("Predicting <i>y</i>: accuracy")
    bench.get_by_label("new rows").fill("mine.csv")
    bench.get_by_label("new rows").press("Enter")
    expect(bench).to_contain_text("Saved 60 predictions")
    notebook.command("notebook:move-cursor-down")
    notebook.command("notebook:run-cell")
    expect(page.get_by_role("cell", name="$a$ or $b$")).to_have_count(2)
    expect(page.locator("mjx-container, img[src=x]")).to_have_count(0)
    assert notebook.python(KERNEL_ERRORS) == "[]" and notebook.errors == []
    notebook.close()
