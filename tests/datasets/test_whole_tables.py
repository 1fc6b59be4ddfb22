"""A table comes back whole, or with each missing line reported, or as a question."""

import io
import warnings
from collections import Counter
from itertools import zip_longest

import numpy as np
import openpyxl
import pandas as pd
import pytest

from svmlib.datasets import read_table
from svmlib.datasets.raw import Question
from tests.datasets import awkward


def read(content, **options):
    with warnings.catch_warnings(record=True, action="always") as caught:
        frame = read_table(io.BytesIO(content), **options)
    return frame, " ".join(str(each.message) for each in caught)


def require_same_cells(frame, rows, decimal):
    assert len(frame) == len(rows)
    columns = zip_longest(*rows, fillvalue="")
    found = [frame[name] for name in frame if frame[name].notna().any()]
    columns = [cells for cells in columns if set(cells) - {"", "NA"}]
    assert len(found) == len(columns)
    for written, back in zip(columns, found):
        for cell, got in zip(written, back):
            if isinstance(cell, str):
                assert got == cell or cell in ("", "NA") and pd.isna(got)
            else:  # a workbook keeps 16 digits
                as_read = [awkward.number_in(got, mark) for mark in decimal]
                assert pytest.approx(cell, rel=1e-15, abs=0) in as_read


def outcome(seed, write):
    random = np.random.default_rng(seed)
    sheet = awkward.sheet(random)
    content, dialect, line_of = write(sheet, random)
    marks = dialect["decimal"] if "separator" in dialect else ".,"
    truth = dialect | {
        "header": sheet.header is not None,
        "skip": [line_of[k] for k in sheet.others],
    }
    frame, _ = read(content, **truth)  # what is asked for is obeyed
    require_same_cells(frame, [sheet.lines[k - 1] for k in sheet.data], marks)

    try:
        frame, told = read(content)
    except Question as question:
        assert set(question.answers) <= {*truth, "separator"}
        return "asked"
    if "decimal='.' is a guess" in told and marks == ",":
        return "reported"  # no number in it has a fraction, or is below 1.000
    reported = {k for k, line in line_of.items() if f"line {line} (" in told}
    skipped = {k for k, line in line_of.items() if line in frame.attrs["skipped"]}
    assert skipped <= reported
    kept = [k for k, cells in enumerate(sheet.lines, 1) if cells and k not in skipped]
    has_header = len(kept) == len(frame) + 1
    header = kept.pop(0) if has_header else None
    require_same_cells(frame, [sheet.lines[k - 1] for k in kept], marks)
    wrong = set(kept) ^ set(sheet.data)
    assert wrong <= reported, f"lines {wrong} are lost or kept in silence"
    return "whole" if not wrong and header == sheet.header else "reported"


@pytest.mark.parametrize(
    ("write", "n"), [(awkward.as_csv, 2000), (awkward.as_workbook, 300)]
)
def test_no_row_is_lost_in_silence_and_no_number_changes(write, n):
    outcomes = Counter(outcome(seed, write) for seed in range(n))
    assert outcomes["whole"] > n / 4, outcomes  # asking every time would not do


def lists(content, **options):
    frame, told = read(
        content if type(content) is bytes else content.encode(), **options
    )
    cells = frame.astype(object).where(frame.notna(), None)
    return [list(frame), *cells.to_numpy().tolist()], told


@pytest.mark.parametrize("header", [None, True])
@pytest.mark.parametrize(
    "text",
    [
        "site,lead\nA,<0.5\nB,1.2\nC,3.4\nD,2.2",
        "id,ward,sex,age\nR201,north,F,unknown\nR202,east,M,41\nR203,east,F,7\nR204,x,M,9",
        "name,size\nann,L\nbob,38\ncy,40\ndi,42",
        "name,kind,x,y\na,part,1,0\nb,part,2,0\nc,total,7,0",
        "name,kg\nhen,\ngoat,30\ncow,400\nTotal,7",
    ],
)
def test_a_line_that_is_shaped_like_data_is_data(text, header):
    rows, told = lists(text, header=header)
    assert [row[0] for row in rows] == [line.split(",")[0] for line in text.split()]
    assert "Skipped" not in told


def test_each_skipped_line_is_numbered_and_skip_overrules():
    text = (
        "Farm\n\nname,kg\n,[kg]\nhen,2\n# rain\nname,kg\ngoat,30\ncow,400\nTotal,432\n"
    )
    frame, told = read(text.encode())
    assert frame.kg.tolist() == [2, 30, 400]
    assert frame.attrs["skipped"] == {
        **{1: "a title", 2: "empty", 4: "units"},
        **{6: "a comment", 7: "a header", 10: "totals"},
    }
    assert told.startswith("The file: Skipped line 1 (a title), line 2 (empty), line 4")
    frame, told = read(text.encode(), skip=[1, 4, 6, 7, 8])
    assert frame.name.tolist() == ["hen", "cow", "Total"] and "line 4" not in told
    assert read(b"name,kg\nhen,2\n\n,\n")[1] == ""


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("hen,\ngoat,3\ncow,4", {"header": False}, ["hen", None]),
        ("name,,\nhen,1,2\ngoat,3,4", {"header": True}, ["hen", 1, 2]),
        ("Results,,\n,,\nname,a,b\nhen,1,2", {"header": True}, ["hen", 1, 2]),
        ("Results\n1,2\n3,4", {"header": False}, [1, 2]),
        ("a,b\n1,2", {"header": False}, ["a", "b"]),
        ("id,size (w;h)\n1,2;3\n2,4;5", {}, [1, "2;3"]),
        ("size, kg;age\n1,5;3\n2,5;4", {}, [1.5, 3]),
        ("a,b\n" + "x" * 200_000 + ",1", {}, ["x" * 200_000, 1]),
        ("a;b\n" + "x," * 100_000 + ";1", {}, ["x," * 100_000, 1]),
        ("a,b\n“CAFÉ”,1".encode("cp1252"), {}, ["“CAFÉ”", 1]),
        ("a,b" + "," * 16_382 + "\nx,1" + "," * 16_382, {}, ["x", 1]),
        ("a,b\n-9007199254740993,1\n,2", {}, ["-9007199254740993", 1]),
    ],
    ids=range(12),
)
def test_the_first_row_of_data(text, options, expected):
    assert lists(text, **options)[0][1] == expected


@pytest.mark.parametrize(
    ("text", "option"),
    [
        ("sample,400,410,420\na,0.1,0.2,0.3\nb,0.2,0.3,0.1", "header"),
        ("place,2019,2020\nRome,1500,3000\nOslo,2500,1000", "header"),
        ("A,<0.5\nB,1.2\nC,3.4", "header"),
        ("name,,\nhen,1,2\ngoat,3,4", "skip"),
        ("a,b\n1,2\n3,4\nSource: us", "skip"),
        ("site,lead,\nA,low,x\nB,1.2,y\nC,3.4,z", "skip"),
        ('kg,items\n1.125,"1,2"\n2.250,"3"', "decimal"),
        (b"name;v\nM\x81ller;1\nBo;22\n\n", "encoding"),
        (b"name;v\nM\x81ller;1\nBo;22\n", "encoding"),
        ("id,w;h\n1,2;3", "separator"),
        ("a\tb\nx\t950\ny\t1.200", "decimal"),
    ],
)
def test_a_file_that_reads_in_two_ways_is_a_question(text, option):
    with pytest.raises(Question, match=f"Pass {option}=") as caught:
        lists(text)
    assert (
        len(
            lists(text, **{option: caught.value.answers[option][option == "encoding"]})[
                0
            ]
        )
        > 1
    )


@pytest.mark.parametrize(
    ("text", "doubt"),
    [
        ('a,b,c\nx,",1\ny,",2\nz,w,3\nv,w,4', "line 2 (a quotation mark joins"),
        ("a,b\nx,1\ny,2\nTotal,9", "line 4 (kept"),
        ("a,b,c\nx,1,2\nGroup B,,\ny,3,4", "line 3 (kept"),
        ("hen,red\ngoat,white\ncow,black", "line 1 (header=True is a guess"),
        ("id,1,2\nx,3,4\ny,5,6", "line 1 (header=False is a guess"),
    ],
)
def test_a_doubtful_line_is_named(text, doubt):
    assert doubt in lists(text)[1]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("word", ["€5", "½", "Köln", "“CAFÉ”"])
def test_symbols_in_each_encoding(word, encoding):
    for n in (4, 5, 400):
        text = "name\tkg\n" + "".join(f"{word}\t{k}\n" for k in range(n))
        assert set(read(text.encode(encoding))[0].name) == {word}


def test_rows_that_match_a_header_of_numbers_are_kept():
    assert len(lists("0,1\n0,1\n1,1\n1,0\n0,1", header=True)[0]) == 5


@pytest.mark.parametrize("skip", [1, "1", ["1"], [0], [[1]]])
def test_skip_takes_only_line_numbers(skip):
    with pytest.raises(ValueError, match="counted from 1"):
        lists("a,b\n1,2", skip=skip)


def book(rows, change=lambda page: None):
    made, content = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        made.active.append(row)
    change(made.active)
    made.save(content)
    return content.getvalue()


@pytest.mark.parametrize("options", [{}, {"decimal": ","}])
def test_a_workbooks_numbers_stay_what_they_are(options):
    content = book([["a", "b"], [1.125, 1.125], ["3,5", "3,5"], [2.25, "broken"]])
    rows, _ = lists(content, **options)
    assert rows[1:] == [[1.125, 1.125], [3.5, "3,5"], [2.25, "broken"]]


def test_formulas_with_no_value_and_merged_cells_are_told():
    rows = [["kind", "x", "twice"], ["a", 1.5, "=2*B2"], [None, 2, 4], ["b", 3, 6]]
    back, told = lists(book(rows, lambda page: page.merge_cells("A2:A3")))
    assert back[1:] == [["a", 1.5, None], ["a", 2, 4], ["b", 3, 6]]
    assert "no stored value, as in C2" in told and "Merged cells, as in line 2" in told


def test_a_far_cell_counts_only_if_it_holds_something():
    def paint(page):
        page["XFD1"].number_format = "0.00"

    rows = [["a", "b"], [1, 2]]
    assert lists(book(rows, paint)) == (rows, "")
    for far, cause in {"XFD1": "10,000 columns", "XFD1048576": "vast"}.items():
        with pytest.raises(ValueError, match=cause):
            lists(book(rows, lambda page, far=far: page.__setitem__(far, "x")))
