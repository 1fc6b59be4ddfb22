"""`read_table` and `read_libsvm`, on files as people save them and on damaged ones."""

import csv
import gzip
import io
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal
from sklearn.datasets import dump_svmlight_file, load_svmlight_file

from svmlib.datasets import raw, read_libsvm, read_table
from tests.helpers import published, seeds

CLEAN = "name,kg,legs\nhén,2.5,2\ngoat,NA,4\ncow,1200.25,4\n"
pytestmark = pytest.mark.filterwarnings("ignore:The file. (Skipped|Check|decimal)")

WORDS = [
    "hen",
    "Zoë",
    "a, b",
    "x; y",
    'say "hi"',
    "two\nlines",
    "<b>",
    "$5",
    "=1+1",
    "#1",
]


def table(content, **options):
    given = content.encode() if isinstance(content, str) else content
    return read_table(io.BytesIO(given), **options)


def libsvm(content, **options):
    X, y = read_libsvm(io.BytesIO(content), **options)
    return X.toarray().tolist(), y.tolist()


def workbook(**sheets):
    book, content = openpyxl.Workbook(), io.BytesIO()
    for title, rows in sheets.items():
        page = book.create_sheet(title)
        for row in rows:
            page.append(row)
    book.save(content)
    return content.getvalue()


def random_table(random):
    n, columns = random.integers(3, 12), {}
    for k in range(random.integers(2, 6)):
        kind = random.choice(["float", "int", "word"]) if k else "float"
        if kind == "word":
            values = random.choice(WORDS, n).tolist()
        elif kind == "int":
            values = random.integers(-5000, 5000, n).tolist()
        else:
            values = (random.normal(size=n) * 10.0 ** random.integers(-6, 7)).tolist()
        if k and random.random() < 0.3:
            values[random.integers(1, n)] = np.nan
        columns[f"{random.choice(['size', 'Höhe (m)', 'a, b'])} {k}"] = values
    return pd.DataFrame(columns)


def saved(frame, random):
    """The table in a random dialect."""

    def pick(*options):
        return options[random.integers(len(options))]

    separator, pad = pick(",", ";", "\t", "|"), pick("", "", " ")
    decimal, gap = pick(".", ","), pick("", "NA", "#N/A")

    def text(value):
        if isinstance(value, str):
            return value
        return gap if value != value else pad + repr(value).replace(".", decimal) + pad

    trailing = pick([], [], [""])
    rows = [
        [*map(text, row), *trailing]
        for row in [frame.columns, *zip(*frame.to_dict("list").values())]
    ]
    width = len(rows[0])
    rows.insert(random.integers(len(rows) + 1), pick([], [""] * width, ["# a remark"]))
    rows = pick([], [["My results"], []], [["Results"] + [""] * (width - 1)]) + rows
    out = io.StringIO()
    style = {"lineterminator": pick("\n", "\r\n"), "quoting": pick(0, csv.QUOTE_ALL)}
    csv.writer(out, delimiter=separator, **style).writerows(rows)
    encoding = pick("utf-8", "utf-8-sig", "cp1252", "utf-16", "utf-16-le", "utf-16-be")
    return pick(bytes, gzip.compress)(out.getvalue().encode(encoding))


@settings(max_examples=600)
@given(seeds)
def test_every_dialect_gives_the_same_table(seed):
    random = np.random.default_rng(seed)
    frame = random_table(random)
    assert_frame_equal(table(saved(frame, random)), frame, check_exact=True)


@settings(max_examples=25)
@given(seeds)
def test_a_workbook_gives_the_same_table(seed):
    frame = random_table(np.random.default_rng(seed)).replace("=1+1", "sum")
    rows = frame.astype(object).where(frame.notna(), None).to_numpy().tolist()
    content = workbook(notes=[["Read me"]], data=[["Title"], [], list(frame), *rows])
    assert_frame_equal(table(content), frame)


@pytest.mark.parametrize(
    "content",
    [
        "sep=;\n" + CLEAN.replace(",", ";"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", " , "),
        CLEAN.replace(",", "   "),
        CLEAN.replace("hén", '"hén" '),
        CLEAN.replace("1200.25", '"1,200.25"'),
        CLEAN.replace(",", ";").replace(".", ",").replace("1200", "1.200"),
        CLEAN.replace("NA", "-"),
        CLEAN.replace("NA", "#DIV/0!"),
        CLEAN.replace("goat", "name,kg,legs\ngoat"),
        "# made by a scale, in a barn, today\n" + CLEAN,
        "Animals,,Printed today\nSerial,1234,\n,,\n" + CLEAN,
        CLEAN + "Total,1202.75,10\n",
        CLEAN.replace("legs\n", "legs\n,[kg],count\n"),
        "Animals\nExported,today\n\n" + CLEAN.rstrip(),
    ],
)
def test_other_habits_give_the_clean_table(content):
    assert_frame_equal(table(content), pd.read_csv(io.StringIO(CLEAN)))


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("1,5;a\n2,5;b", {"column 1": [1.5, 2.5], "column 2": ["a", "b"]}),
        ("a,x\nb,y\na,y", {"column 1": ["a", "b", "a"], "column 2": ["x", "y", "y"]}),
        ("area,x\nNA,1\nEU,2", {"area": ["NA", "EU"], "x": [1, 2]}),
        ("id,x\n1234567890123456789,1", {"id": ["1234567890123456789"], "x": [1]}),
        (
            "a,b\n(1.5),(1)\n2-,(2)\n3,(3)",
            {"a": [-1.5, -2, 3], "b": ["(1)", "(2)", "(3)"]},
        ),
        ("a,b\nx,1\ny,2\nTotal,9", {"a": ["x", "y", "Total"], "b": [1, 2, 9]}),
        ("x\n1\n2", {"x": [1, 2]}),
        (",a\n0,5\n1,6", {"column 1": [0, 1], "a": [5, 6]}),
        ("a,a\n1,2", {"a": [1], "a (again)": [2]}),
        ("zip,ok\n007,TRUE\n123,false", {"zip": ["007", "123"], "ok": [True, False]}),
        ("#,x\n#1,2\n#2,3", {"#": ["#1", "#2"], "x": [2, 3]}),
        ("a;b\n1,234;0,5", {"a": [1.234], "b": [0.5]}),
    ],
)
def test_headers_and_types(content, expected):
    assert table(content).to_dict("list") == expected


@pytest.mark.parametrize(
    ("content", "cause", "cure", "first_row"),
    [
        ('a,b\nx,"1,234"', "Line 2.*thousands", {"decimal": "."}, ["x", 1234]),
        ("a;b\nx;1.234", "Line 2.*thousands", {"decimal": ","}, ["x", 1234]),
        ("2019,2020\n1.5,2.5", "header=True", {"header": True}, [1.5, 2.5]),
        ("kg\n1,5\n2,5", "decimal commas", {"separator": ";"}, [1.5]),
        (b"a,b\n\x81,1", "Line 2.*encoding", {"encoding": "cp850"}, ["ü", 1]),
        (
            workbook(p=[["a", "b"], [1, 5]], q=[[7, 9]]),
            "sheet=",
            {"sheet": "q"},
            [7, 9],
        ),
    ],
    ids=range(6),
)
def test_an_ambiguous_file_names_the_option_that_settles_it(
    content, cause, cure, first_row
):
    with pytest.raises(ValueError, match=cause):
        table(content)
    assert table(content, **cure).iloc[0].tolist() == first_row


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN + "\npig,3\n", "Line 6 .* 2 cells"),
        (CLEAN + "pig,3,5,4\n", "Line 5 .* 4 cells"),
        (CLEAN.replace("NA,4", 'NA,"4'), "Line 3 .*quotation"),
        (CLEAN + "\0", "Line 5 .*binary"),
        ("", "no rows"),
        ("a,b\n", "header but no rows"),
        (gzip.compress(CLEAN.encode())[:-9], "damaged gzip"),
        (b"\xd0\xcf\x11\xe0", "old"),
        (b"PK\x03\x04 and so on", "damaged"),
        ("a," * 10_001, "10,000 columns"),
    ],
    ids=range(10),
)
def test_a_malformed_file_is_explained(content, message):
    with pytest.raises(ValueError, match=message):
        table(content)


def test_what_is_too_large_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(raw, "MOST_BYTES", 100_000)
    big, packed = b"1 1:1\n" * 50_000, io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet1.xml", big)
    for read, content in [
        (read_table, big),
        (read_table, gzip.compress(big)),
        (read_table, packed.getvalue()),
        (read_libsvm, gzip.compress(big)),
    ]:
        (tmp_path / "big").write_bytes(content)
        with pytest.raises(ValueError, match="more than the limit"):
            read(tmp_path / "big")
    with pytest.raises(FileNotFoundError, match="Check the name"):
        read_table(tmp_path / "absent.csv")


SAMPLES = [
    CLEAN.encode(),
    CLEAN.replace(",", ";").encode("utf-16"),
    gzip.compress(CLEAN.encode(), mtime=0),
    workbook(p=[["a", "b"], [1, 2.5], [3, "x"]]),
    b"1 1:2 3:5.5\n-1 2:1e3 # c\n",
]


@settings(max_examples=1500)
@given(
    seeds,
    st.sampled_from(range(len(SAMPLES))),
    st.sampled_from([read_table, read_libsvm]),
)
def test_damaged_bytes_give_a_result_or_a_clear_error(seed, sample, read):
    random, content = np.random.default_rng(seed), bytearray(SAMPLES[sample])
    for _ in range(random.integers(1, 5)):
        at, alphabet = (
            random.integers(len(content) + 1),
            [list(b',;"\n#: .e-9'), range(256)][seed % 2],
        )
        content[at : at + random.choice([0, 1, 1, 30])] = random.choice(
            alphabet, random.integers(3)
        ).tolist()
    try:
        result = read(io.BytesIO(content))
    except ValueError as error:
        assert "The file" in str(error)  # so it is one of ours
    else:
        assert min((result if read is read_table else result[0]).shape) > 0


def test_a_narrow_test_file_and_the_index_base():
    assert libsvm(b"1 1:2 3:5") == ([[2, 0, 5]], [1])
    assert libsvm(b"1 1:2", n_features=3) == ([[2, 0, 0]], [1])
    assert libsvm(b"1 0:7 1:2", zero_based=True) == ([[7, 2]], [1])
    assert libsvm(b"1 1:2", zero_based=True) == ([[0, 2]], [1])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_marks_line_ends_comments_and_blank_lines_in_libsvm(encoding):
    text = "# café\r\n+1 qid:4 3:5\t1:2  # one\r\n\r\n-1\r\n"
    assert libsvm(text.encode(encoding)) == ([[2, 0, 5], [0, 0, 0]], [1, -1])


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (b"1 0:7 1:2", "zero_based=True"),
        (b"1 4000000000:1", "past the limit"),
        (b"1 " + b"9" * 5000 + b":1", "past the limit"),
        (b"1 4:1", "n_features=3"),
        (b"1 1:2 1:3", "twice"),
        (b"1 1:nan", "not a finite number"),
        (b"1 -1:2", "index:value"),
        (b"1,2,3", "read_table"),
    ],
    ids=range(8),
)
def test_a_bad_libsvm_line_is_named(line, message):
    with pytest.raises(ValueError, match=f"Line 3 .*{message}"):
        libsvm(b"1 1:1\n\n" + line, n_features=3)


@given(seeds, st.booleans())
def test_libsvm_files_that_scikit_learn_writes(seed, zero_based):
    random, file = np.random.default_rng(seed), io.BytesIO()
    X, y = (
        random.normal(size=(6, 4)) * (random.random((6, 4)) < 0.5),
        random.normal(size=6),
    )
    dump_svmlight_file(X, y, file, zero_based=zero_based, comment="a\nb")
    read = libsvm(file.getvalue(), n_features=4, zero_based=zero_based)
    assert np.allclose(read[0], X, 1e-14, 0) and np.allclose(read[1], y, 1e-14, 0)


@pytest.mark.parametrize("name", ["heart_scale", "svmguide1"])
def test_published_libsvm_files(name):
    ours, theirs = read_libsvm(published(name)), load_svmlight_file(published(name))
    assert (ours[0] != theirs[0]).nnz == 0 and (ours[1] == theirs[1]).all()


def test_a_published_file_with_no_header():
    path = published("svmguide3.csv")
    assert (read_table(path).to_numpy() == np.loadtxt(path, delimiter=",")).all()
