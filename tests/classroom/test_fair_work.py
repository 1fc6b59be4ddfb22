"""Whatever a student fairly sends is marked, and shown as they wrote it."""

import io
import json
import re
import sys
import threading
from base64 import b64decode, b64encode
from copy import deepcopy

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell
from PIL import Image

from svmlib.classroom import rewriting
from svmlib.classroom.assignment import Assignment, to_bytes
from svmlib.classroom.execution import Limits, execute
from svmlib.classroom.markup import to_html
from svmlib.classroom.repair import repair
from tests.classroom import cell, feedback_of, give, grade, graded_cell, hand_in
from tests.helpers import ROOT
from tools.class_maker import solved
from tools.lms_maker import photo, saved_by_colab

FIRST = Assignment(ROOT / "assignments/1_primal_and_dual.ipynb")


def without_metadata(notebook):
    raw = json.loads(to_bytes(notebook))
    for each in raw["cells"]:
        each["metadata"], each["id"] = {}, "new"
    return json.dumps(raw).encode()


@pytest.mark.parametrize("save", [to_bytes, saved_by_colab, without_metadata])
@pytest.mark.parametrize("where", ["question", "two new cells", "half", "split"])
def test_a_written_answer_is_whole_wherever_it_was_typed(where, save):
    notebook = deepcopy(FIRST.handout)
    answer, one, two = cell(notebook, "q1_worst_case"), "By Cauchy.", "So $e = 0$."
    k = notebook.cells.index(answer)
    if where == "question":
        cell(notebook, "q1").source += f" {one}\n\n{two}"
    elif where == "two new cells":
        notebook.cells[k : k + 1] = new_markdown_cell(one), new_markdown_cell(two)
    else:
        answer.source = one
        rest = new_markdown_cell(
            two, metadata=answer.metadata if where == "split" else {}
        )
        notebook.cells.insert(k + 1, rest)
    mended, _ = repair(save(notebook), FIRST)
    assert cell(mended, "q1_worst_case").source == f"{one}\n\n{two}"
    assert cell(mended, "q1").source == cell(FIRST.master, "q1").source


@pytest.mark.parametrize("where", ["above", "at the end", "test", "question"])
def test_a_function_counts_wherever_it_was_typed(where):
    notebook, code = deepcopy(FIRST.handout), "def tolerance(w, b, X, y):\n    return 7"
    if where == "test":
        cell(notebook, "q1_tolerance_test").source += f"\n{code}"
    elif where == "question":
        cell(notebook, "q1_tolerance_question").source += f"\n```python\n{code}\n```"
    else:
        notebook.cells.insert(2 if where == "above" else 99, new_code_cell(code))
    mended, notes = repair(to_bytes(notebook), FIRST)
    assert cell(mended, "q1_tolerance").source.strip().endswith(code)
    assert "answered in a new cell: question 1b" in notes


@pytest.mark.slow
def test_what_the_answers_need_is_there_when_they_are_graded(assignment, tmp_path):
    def answer(name, first, body):
        notebook = solved(assignment)
        cell(notebook, "q2").source = f"def power_2(x):\n    return {body}"
        notebook.cells.insert(0, new_code_cell(first))
        hand_in(tmp_path / "class" / name, "powers", notebook)

    colab = "from google.colab import drive\n!ls\nimport math\nTWO = 2"
    answer("colab", colab, "int(math.pow(x, TWO))")
    answer("helper", "from mine import square", "square(x)")
    (tmp_path / "class/helper/mine.py").write_text("square = lambda x: x * x", "utf-8")
    rows = grade(tmp_path / "class", assignment, tmp_path / "out")
    assert [row["total"] for row in rows.values()] == ["5", "5"]


def test_an_import_added_to_the_set_up_cell_still_runs():
    notebook = deepcopy(FIRST.handout)
    cell(notebook, "setup").source += "\nimport math"
    mended, _ = repair(to_bytes(notebook), FIRST)
    assert mended.cells[1].source.endswith("import math")
    assert mended.cells[2] == cell(FIRST.master, "setup")


@pytest.mark.slow
@pytest.mark.usefixtures("quickly")
def test_a_blank_waits_if_its_answer_may_be_elsewhere(assignment, tmp_path):
    source, out = tmp_path / "class", tmp_path / "out"
    for name in ("blank", "scan", "top"):
        notebook = solved(assignment)
        cell(notebook, "why").source = cell(assignment.handout, "why").source
        notebook.cells[1:1] = [new_markdown_cell("Because.")] * (name == "top")
        hand_in(source / name, "powers", notebook)
    (source / "scan/proof.pdf").write_bytes(b"%PDF 1")
    rows = grade(source, assignment, out)
    assert [row["to_mark"] for row in rows.values()] == ["0", "5", "5"]
    give(out, rows["scan"], 4)
    assert grade(source, assignment, out)["scan"]["to_mark"] == "0"
    (source / "scan/proof.pdf").write_bytes(b"%PDF 2")
    row = grade(source, assignment, out)["scan"]
    assert (row["total"], row["to_mark"]) == ("9", "5")
    assert "9 of 10 so far" in feedback_of(out, row)


@pytest.mark.slow
def test_no_way_of_calling_pip_changes_the_teachers_python(tmp_path):
    """Each would only print pip's help on installing, if it were let through."""
    arguments = "'-m', 'pip', 'install', '--help'"
    ways = [
        "%pip install --help",
        "pip uninstall --help",
        "if True:\n    !{sys.executable} -m pip install --help",
        f"print(subprocess.run([{sys.executable!r}, {arguments}], stdout=-1).stdout)",
    ]
    cells = [new_code_cell(code) for code in ["import subprocess, sys", *ways]]
    notebook = nbformat.v4.new_notebook(cells=cells)
    assert execute(notebook, {}, Limits(), threading.Event()) == []
    printed = [output.get("text") for each in cells for output in each.outputs]
    assert printed == ["b''\n"] and [each.source for each in cells[1:]] == ways


@pytest.mark.parametrize(
    "line", ["%conda install -y x", "!mamba install x", "!sudo apt-get install x"]
)
def test_nor_does_another_installer(line):
    assert rewriting.without_installs(f"a = 1\n{line}\nb = 2") == "a = 1\npass\nb = 2"


def shown(text, pictures=None):
    return BeautifulSoup(to_html(text, pictures), "html.parser")


@pytest.mark.parametrize(
    ("text", "formulas", "words"),
    [
        ("It costs $5. Then $w$, or $2w$.", ["w", "2w"], "It costs $5. Then"),
        ("From $5 to $6.\n\nSo $ w $.", ["w"], "From $5 to $6."),
        (r"So \(a_1\) and \\(b_1\\) and \[c\].", ["a1", "b1", "c"], "So"),
        ("So\n\\[\na\n- b\n\\]\nthen\n$$c\n+ d\n=\ne$$", ["a−b", "c+d=e"], "then"),
        ("| a | b |\n|---|---|\n| $|w|$ | two |", ["|w|"], "two"),
        ("<center>\n$a*b*c$ **bold**\n</center>", ["a*b*c"], " bold"),
        (r"$\Big\| w \Big\| \big\{$", ["‖w‖{"], ""),
        ("`$a$` and <w x>", [], "$a$ and <w x>"),
        (r"$\frac{1}{$", [], r"\frac{1}{"),
    ],
)
def test_maths_is_found_where_a_notebook_finds_it(text, formulas, words):
    page = shown(text)
    assert [each.text.replace("∗", "*") for each in page("math")] == formulas
    assert words in page.text and not page("li")


@pytest.mark.parametrize("name", ["align", "align*", "aligned", "eqnarray", "gather*"])
@pytest.mark.parametrize("round_it", ["", "$$"])
def test_an_environment_is_drawn_line_by_line(name, round_it):
    body = r"a &= b \nonumber \\" + "\n" + r"- c &= d \label{x}"
    page = shown(f"So\n{round_it}\\begin{{{name}}}\n{body}\n\\end{{{name}}}{round_it}")
    assert [row.text for row in page("mtr")] == ["a=b", "−c=d"]


def picture_in(page):
    return Image.open(io.BytesIO(b64decode(page.img["src"].partition(",")[2])))


@pytest.mark.parametrize("kind", ["png", "jpeg", "webp", "gif"])
@pytest.mark.parametrize(
    "text",
    [
        "![](attachment:my%20page)",
        '<img src="attachment:my page" width=500>',
        "![page](data:image/KIND;base64,DATA)",
    ],
)
def test_a_pasted_picture_is_shown(kind, text):
    data = b64encode(photo(kind)).decode()
    text = text.replace("KIND", kind).replace("DATA", data)
    page = shown(text, {"my page": {f"image/{kind}": data}})
    assert picture_in(page).size == (302, 403) and not page.text.strip()
    assert page.img.get("width") == ("500" if "width" in text else None)


def test_a_phones_photograph_is_turned_upright_and_made_small():
    taken, notes = io.BytesIO(), Image.Exif()
    notes[0x0112] = 6  # the phone was held upright
    Image.new("RGB", (4032, 3024)).save(taken, "jpeg", exif=notes)
    pictures = {"a": {"image/jpeg": b64encode(taken.getvalue()).decode()}}
    assert picture_in(shown("![](attachment:a)", pictures)).size == (1200, 1600)


@pytest.mark.parametrize(
    "source",
    ["attachment:gone", "attachment:bad", "C:/me/a.png", "https://a.invalid/b"],
)
def test_a_picture_that_cannot_be_shown_leaves_a_note(source):
    page = shown(f"![]({source})", {"bad": {"image/heic": "AAAA"}})
    assert "A picture is missing" in page.text and not page.img.get("src")


def test_two_pictures_pasted_under_one_name_both_stay(assignment):
    notebook = deepcopy(assignment.handout)
    for size in (20, 30):
        pasted = {"image/png": b64encode(photo("png", (size, size))).decode()}
        text, pictures = "![](attachment:image.png)", {"image.png": pasted}
        notebook.cells.append(new_markdown_cell(text, attachments=pictures))
    answer = cell(repair(to_bytes(notebook), assignment)[0], "why")
    assert (
        len({each["src"] for each in shown(answer.source, answer.attachments)("img")})
        == 2
    )


@pytest.mark.parametrize(
    "text",
    [
        r"$\href{javascript:a}{b}$ $\style{background:url(a)}{b}$",
        "[a](javascript:b) <a href='data:text/html,b'>a</a> [a](/api/contents)",
        "<script>a</script> <iframe src=a></iframe> <style>a</style> <form><input>",
        "<img src=x onerror=a> <p style='position:fixed' id=mark onclick=a>",
        "<svg><script>a</script> <math><mtext><table><style><img src=x onerror=a>",
    ],
)
def test_an_answer_cannot_run_fetch_or_restyle_anything(text):
    tags = shown(text)()
    assert not {t.name for t in tags} & {"script", "iframe", "style", "form", "svg"}
    assert not [a for t in tags for a in t.attrs if re.match("href|src|on|style|id", a)]


def test_an_answer_typed_after_the_prompt_is_whole():
    notebook = deepcopy(FIRST.handout)
    cell(notebook, "q1_worst_case").source += ": since f(x) is convex (Jensen)"
    mended, _ = repair(to_bytes(notebook), FIRST)
    assert cell(mended, "q1_worst_case").source.endswith("f(x) is convex (Jensen)")


@pytest.mark.parametrize("where", ["nowhere", "a copied cell", "a photograph"])
def test_one_answers_cell_may_hold_anothers(where):
    notebook = solved(FIRST)
    first, second = cell(notebook, "q1_worst_case"), cell(notebook, "q2_by_hand")
    first.source += "![](page.jpg)" * (where == "a photograph")
    second.metadata = (first if where == "a copied cell" else second).metadata
    mended, _ = repair(to_bytes(notebook), FIRST)
    assert bool(mended.metadata.loose_work) == (where != "nowhere")


@pytest.mark.slow
def test_no_hidden_line_shows_through_a_blank_or_a_capture(assignment, tmp_path):
    teacher = nbformat.read(assignment.path, 4)
    test = cell(teacher, "t2")
    test.source = f"%%capture\n{test.source}"
    hidden = cell(teacher, "t3").source.partition("\n")[2]
    by_hand = f"### BEGIN SOLUTION\n1\n### END SOLUTION\n{hidden}"
    teacher.cells.append(
        graded_cell(new_code_cell, "c", by_hand, solution=True, points=1)
    )
    nbformat.write(teacher, assignment.path)
    assignment = Assignment(assignment.path)
    notebook = deepcopy(assignment.handout)
    cell(notebook, "q2").source = "def power_2(x): return 1"
    cell(notebook, "q3").source = f"x = {'+'.join('1' * 900)}"  # too deep to compare
    hand_in(tmp_path / "class", "a", notebook)
    row = grade(tmp_path / "class", assignment, tmp_path / "out")["a"]
    page = feedback_of(tmp_path / "out", row)
    assert "A hidden test failed" in page and not re.search("4321|secret", page)
