"""`svmlib grade` on a class where everything goes wrong."""

import asyncio
import json
import signal
import subprocess
import sys
import threading
import time
import zipfile
from contextlib import contextmanager, suppress
from copy import deepcopy
from types import SimpleNamespace

import nbformat
import psutil
import pytest
from nbclient import NotebookClient
from nbgrader.api import Gradebook

from svmlib.classroom import execution, submissions
from svmlib.classroom.assignment import Assignment, to_bytes
from svmlib.classroom.course import Course
from svmlib.classroom.execution import MOST_OUTPUTS, MOST_TEXT, Limits, execute
from svmlib.classroom.repair import repair
from tests.classroom import (
    cell,
    grade,
    hand_in,
    make_assignment,
    read_csv,
    run,
    snapshot,
)
from tests.helpers import ROOT
from tools.class_maker import solved, write_class
from tools.refresh_notebooks import say_what_to_install


@pytest.fixture(scope="module")
def unlucky(tmp_path_factory):
    root = tmp_path_factory.mktemp("unlucky class")
    assignment, other = make_assignment(root), make_assignment(root, "roots", (5, 7))
    write_class(root / "class", assignment, other, size=26)
    before = snapshot(root / "class")
    limits = "--timeout", 10, "--memory", 400, "--jobs", 3
    rows = grade(root / "class", assignment, root / "out", *limits)
    assert snapshot(root / "class") == before
    return root / "out", rows


@pytest.mark.slow
@pytest.mark.parametrize(
    ("student", "total", "reason"),
    [
        ("student 0", 5, "ok"),
        ("endless loop", 5, "timed out (an endless loop?): q2"),
        ("deaf loop", 5, "timed out and would not stop: q2"),
        ("memory hog", 5, "used over 400 MB of memory: q2"),
        ("flood", 5, "flood of output"),
        ("crash", 5, "crashed the kernel: q2"),
        ("exit", 5, "shut the kernel down: q2"),
        ("input", 5, "asked for input(): q2"),
        ("syntax error", 3, "syntax error: q2"),
        ("deleted tests", 5, "deleted cells: t2, t3"),
        ("deleted answer", 3, "deleted cells: q2"),
        ("duplicated", 5, "duplicated cells: q2, why"),
        ("reordered", 5, "reordered cells"),
        ("edited tests", 3, "edited tests"),
        ("untouched", 0, "no answer was attempted"),
        ("wrong assignment", 0, "wrong assignment: it is roots"),
        ("corrupt", 0, "corrupt"),
        ("empty", 0, "empty"),
        ("twice", 5, "one of 2 files"),
        ("Élève à deux", 5, "ok"),
        ("canvas", 5, "late"),
        ("Moodle User", 5, "ok"),
        ("board7", 5, "ok"),
        ("'=1+1", 5, "ok"),
    ],
)
def test_each_mishap_gets_a_reason_and_keeps_its_other_marks(
    unlucky, student, total, reason
):
    out, rows = unlucky
    row = rows[student]
    assert (float(row["total"]), row["possible"]) == (total, "10")
    assert reason in row["status"]
    page = (out / row["feedback"]).read_text("utf-8")
    assert f"{total} of 10" in page and "4321" not in page and len(page) < 10_000


@pytest.mark.slow
def test_every_file_has_a_row_and_the_summary_adds_them_up(unlucky):
    out, _ = unlucky
    assert len(read_csv(out / "gradebook.csv")) == 26
    first, second, written = read_csv(out / "summary.csv")
    assert (first["full_marks"], first["no_marks"], first["mean"]) == (
        "19",
        "4",
        "1.65",
    )
    assert first["commonest_error"].startswith("2 × ")
    assert (second["full_marks"], written["to_mark"]) == ("22", "22")
    assert max(path.stat().st_size for path in out.rglob("*.ipynb")) < 200_000


def kept_of(messages, tmp_path):
    """The outputs left by a kernel's messages, and whether they count as a flood."""
    code = nbformat.v4.new_code_cell()
    notebook = nbformat.v4.new_notebook(cells=[code])
    kernel = execution._Run(notebook, tmp_path, Limits(1, 1), threading.Event())
    kernel.reset_execution_trackers()
    kernel.clear_before_next_output = False
    for kind, content in messages:
        message = {"msg_type": kind, "header": {"msg_type": kind}, "content": content}
        kernel.process_message(deepcopy(message) | {"parent_header": {}}, code, 0)
    return code.outputs, kernel.flooded == {0}


def shown(text, kind="display_data", **more):
    data = {"text/plain": text} | {f"image/{name}": x for name, x in more.items()}
    return kind, {"data": data, "metadata": {}, "execution_count": 1}


@pytest.mark.parametrize("piece", [7, 1000, MOST_TEXT - 1, MOST_TEXT, 10 * MOST_TEXT])
@pytest.mark.parametrize("length", [MOST_TEXT, MOST_TEXT + 1, 3 * MOST_TEXT])
@pytest.mark.parametrize("outputs_before", [0, MOST_OUTPUTS - 1])
def test_what_is_kept_of_a_flood_is_the_same_whatever_pieces_it_comes_in(
    tmp_path, piece, length, outputs_before
):
    text = "".join(f"step {k}\n" for k in range(length // 7))[:length]
    messages = [shown("")] * outputs_before + [
        ("stream", {"name": "stdout", "text": text[k : k + piece]})
        for k in range(0, length, piece)
    ]
    outputs, flooded = kept_of(messages, tmp_path)
    assert [output.text for output in outputs[outputs_before:]] == [text[:MOST_TEXT]]
    assert flooded == (length > MOST_TEXT)


def test_displays_and_pictures_are_bounded_too(tmp_path, monkeypatch):
    outputs, flooded = kept_of([shown("x" * 30_000)] * 100, tmp_path)
    assert sum(len(output.data["text/plain"]) for output in outputs) == MOST_TEXT
    assert flooded
    monkeypatch.setattr(execution, "MOST_PICTURE_BYTES", 1000)
    outputs, flooded = kept_of([shown("A figure", png="A" * 400)] * 3, tmp_path)
    assert ["image/png" in output.data for output in outputs] == [True, True, False]
    assert flooded


def test_a_flood_hides_neither_an_error_nor_a_result_and_both_are_bounded(tmp_path):
    long = "x" * 2 * MOST_TEXT
    error = "error", {"ename": "E", "evalue": long, "traceback": [long] * 99 + ["E"]}
    flood = [shown("")] * (MOST_OUTPUTS - 1) + [shown(long)]
    endings = [error, shown("1.5", "execute_result")] * 3
    outputs, _ = kept_of(flood + endings, tmp_path)
    error, result = outputs[MOST_OUTPUTS:]
    assert result.data == {"text/plain": "1.5"} and error.traceback[-1] == "E"
    assert len("".join(error.traceback)) <= len(error.evalue) == MOST_TEXT


def troubles_of(*sources, stop=None):
    cells = [nbformat.v4.new_code_cell(source) for source in sources]
    notebook = nbformat.v4.new_notebook(cells=cells)
    return execute(notebook, {}, Limits(3600, 2000), stop or threading.Event())


@pytest.fixture
def clock(monkeypatch):
    """The grader's clock, which moves only when a test moves it."""
    clock = SimpleNamespace(now=0, monotonic=lambda: clock.now)
    monkeypatch.setattr(execution, "time", clock)
    return clock


@pytest.mark.slow
def test_a_kernel_that_is_slow_to_start_uses_none_of_a_students_time(
    clock, monkeypatch
):
    start = execution._Run.setup_kernel

    @contextmanager
    def start_slowly(self, **options):
        with start(self, **options):
            clock.now += 1e9
            yield

    monkeypatch.setattr(execution._Run, "setup_kernel", start_slowly)
    troubles = troubles_of("import os; os._exit(1)", "1 + 1")
    assert troubles == ["crashed the kernel: cell 1"]


@pytest.mark.slow
def test_time_in_cells_adds_up_over_kernels_until_it_runs_out(clock, monkeypatch):
    run_cell = execution._Run.execute_cell

    def run_slowly(self, code, index):
        clock.now += 3000
        return run_cell(self, code, index)

    monkeypatch.setattr(execution._Run, "execute_cell", run_slowly)
    monkeypatch.setattr(execution, "TIMEOUTS_IN_ALL", 2)
    assert troubles_of("import os; os._exit(1)", "2", "3") == [
        "crashed the kernel: cell 1",
        "was not run, as time was up: cell 3",
    ]


@pytest.mark.slow
def test_output_that_is_slow_to_arrive_is_not_taken_for_a_hung_cell(monkeypatch):
    receive = execution._Run._async_poll_output_msg

    async def receive_late(self, *details):
        await asyncio.sleep(NotebookClient.iopub_timeout.default_value + 1)
        await receive(self, *details)

    monkeypatch.setattr(execution._Run, "_async_poll_output_msg", receive_late)
    assert troubles_of("print(1)") == []


@pytest.mark.slow
def test_no_cell_starts_once_the_run_has_been_stopped(tmp_path, monkeypatch):
    monkeypatch.setattr(execution._Run, "_watch", lambda *_: None)  # it may be late
    stop, trace = threading.Event(), tmp_path / "trace"
    stop.set()
    with pytest.raises(KeyboardInterrupt):
        troubles_of(f"open({str(trace)!r}, 'w').close()", stop=stop)
    assert not trace.exists()


@pytest.mark.slow
def test_trouble_inside_a_test_fails_that_test_alone(assignment, tmp_path):
    bodies = {
        "crash": "import os; os._exit(1)",
        "loop": "while True: print(x)",
        "swallow": "while True:\n        try:\n            while True: pass\n"
        "        except BaseException: pass",
        "quit": "raise SystemExit",
        "warn": "import warnings; warnings.warn('slow'); return x * x",
    }
    for name, body in bodies.items():
        notebook = solved(assignment)
        cell(notebook, "q2").source = f"def power_2(x):\n    {body}"
        hand_in(tmp_path / "class", name, notebook)
    rows = grade(tmp_path / "class", assignment, tmp_path / "out", "--timeout", 6)
    totals = {name: (row["t2"], row["t3"]) for name, row in rows.items()}
    assert totals == dict.fromkeys(bodies, ("0", "3")) | {"warn": ("2", "3")}


@pytest.mark.slow
def test_feedback_hides_hidden_tests_and_keeps_text_as_text(assignment, tmp_path):
    notebook, out = solved(assignment), tmp_path / "out"
    cell(notebook, "q2").source = "def power_2(x):\n    print(x)\n    return 1"
    cell(notebook, "q3").source = "def power_3(x):\n    return '<u>'\nraise OSError(In)"
    cell(notebook, "why").source = r"<script>a</script> $\text{<img src=x>} < \alpha$"
    hand_in(tmp_path / "class", "a&b", notebook)
    row = grade(tmp_path / "class", assignment, out)["a&b"]
    page = (out / row["feedback"]).read_text("utf-8")
    assert row["status"] == "no test passed"
    assert "A hidden test failed" in page and "Error: one to any power is one" in page
    assert "&lt;script&gt;" in page and "α</mi>" in page and "a&amp;b" in page
    for banned in ("4321", "secret", "<script", "<img", "<u>"):
        assert banned not in page
    grade(tmp_path / "class", assignment, out, "--show-hidden")
    assert "AssertionError: secret message" in (out / row["feedback"]).read_text(
        "utf-8"
    )


def test_own_cells_and_retyped_answers_are_kept_in_place(assignment):
    notebook = solved(assignment)
    notebook.cells[1] = nbformat.v4.new_code_cell("def power_2(x): return helper(x)")
    notebook.cells.insert(1, nbformat.v4.new_code_cell("def helper(x): return x * x"))
    notebook.cells.append(deepcopy(cell(notebook, "why")) | {"id": "b", "source": "Or"})
    mended, notes = repair(to_bytes(nbformat.from_dict(notebook)), assignment)
    assert (
        "helper(x):" in mended.cells[1].source and "helper" in cell(mended, "q2").source
    )
    assert mended.cells[-1].source == "A secret proof.\n\nOr"
    assert notes == ["answered in a new cell: q2", "duplicated cells: why"]


@pytest.mark.parametrize("added", ["", " Mine.", "\n\n*Mine.*"])
def test_another_install_note_is_no_edit_but_words_after_it_are(added):
    assignment = Assignment(ROOT / "assignments/2_kernels.ipynb")
    notebook = deepcopy(assignment.handout)
    say_what_to_install(notebook, "https://example.org/course")
    (title,) = (c for c in notebook.cells if "example.org" in c.source)
    title.source += added
    _, notes = repair(to_bytes(notebook), assignment)
    assert [note.split()[0] for note in notes] == ["edited"] * bool(added)


@pytest.mark.parametrize("placeholder", ["left", "deleted"])
def test_a_written_answer_in_a_new_cell_is_not_lost(assignment, placeholder):
    notebook = deepcopy(assignment.handout)
    notebook.cells[-1:] = notebook.cells[-1:] * (placeholder == "left")
    notebook.cells.append(nbformat.v4.new_markdown_cell("Because."))
    mended, notes = repair(to_bytes(notebook), assignment)
    assert cell(mended, "why").source == "Because."
    assert notes == ["answered in a new cell: why"]


@pytest.mark.slow
def test_a_function_below_a_failed_import_counts_and_so_does_ones_own_copy(
    assignment, tmp_path
):
    notebook = nbformat.read(assignment.path, 4)
    cell(notebook, "q2").source = (
        "from google.colab import drive\n" + cell(notebook, "q2").source
    )
    hand_in(tmp_path / "class", "Copy of powers colab", notebook)
    row = grade(tmp_path / "class", assignment, tmp_path / "out")["colab"]
    assert (row["total"], row["status"]) == (
        "5",
        "imports a package that is not installed: q2",
    )


@pytest.mark.slow
def test_a_teachers_marks_and_edits_survive_every_later_run(assignment, tmp_path):
    source, out, notebook = tmp_path / "class", tmp_path / "out", solved(assignment)
    hand_in(source, "a", notebook)
    assert grade(source, assignment, out)["a"]["to_mark"] == "5"
    with Gradebook(f"sqlite:///{out}/gradebook.db") as book:
        where = "why", "powers", "powers", book.students[0].id
        mark = book.find_grade(*where)
        mark.manual_score, mark.needs_manual_grade = 4.5, False
        book.find_comment(*where).manual_comment = "Neat <b>"
        book.db.commit()
    (out / "gradebook.csv").write_text("my own notes", "utf-8")

    def regrade(student="a"):
        row = grade(source, Assignment(assignment.path), out)[student]
        assert "Neat &lt;b&gt;" in (out / row["feedback"]).read_text("utf-8")
        return row["total"], row["to_mark"]

    assert regrade() == ("9.5", "0")
    assert (out / "gradebook-edited.csv").read_text("utf-8") == "my own notes"
    text = assignment.path.read_text("utf-8").replace("4321 ** 2", "0")
    assignment.path.write_text(text, "utf-8")  # the teacher changes a hidden test
    assert regrade() == ("7.5", "0")
    (source / "a.ipynb").rename(source / "b.ipynb")
    assert regrade("b") == ("7.5", "0")
    cell(notebook, "why").source = "A new proof."
    hand_in(source, "b", notebook)
    assert regrade("b") == ("7.5", "5")  # kept, and flagged for another look
    assert len(list(out.glob("*edited*"))) == 1


def is_any_graded(out):
    records = out.glob(".svmlib/records/*.json")
    return any(json.loads(path.read_bytes())["graded"] for path in records)


def is_alive(process):
    """A dead process stays listed, as a zombie, until the system gets round to it."""
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


@pytest.mark.slow
@pytest.mark.parametrize("how", ["interrupt", "kill"])
def test_an_interrupted_run_resumes(assignment, tmp_path, how):
    source, out, log, gate = (tmp_path / n for n in ("class", "out", "log", "gate"))
    wait = (
        f"\nimport os, time\nwhile not os.path.exists({str(gate)!r}): time.sleep(0.1)"
    )
    for name in "abc":
        notebook = solved(assignment)
        extra = f"\nwith open({str(log)!r}, 'a') as log: log.write({name!r})"
        cell(notebook, "q2").source += extra + wait * (name == "b")
        hand_in(source, name, notebook)
    limits = ["--jobs", "1", "--timeout", "3600"]  # b waits for us, however slow we are
    options = ["--assignment", assignment.path, "--out", out, *limits]
    with subprocess.Popen(
        [sys.executable, "-m", "svmlib", "grade", source, *options],
        stderr=subprocess.PIPE,
        preexec_fn=None
        if sys.platform == "win32"
        else lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as first:
        while not (is_any_graded(out) and "b" in log.read_text("utf-8")):
            assert first.poll() is None
            time.sleep(0.1)
        kernels = psutil.Process(first.pid).children()
        if how == "kill" or sys.platform == "win32":
            first.kill()
        else:
            first.send_signal(signal.SIGINT)
            assert b"Run the same command again" in first.communicate()[1]
            assert kernels and not any(map(is_alive, kernels))
    gate.touch()
    rows = grade(source, assignment, out, *limits)
    assert [row["total"] for row in rows.values()] == ["5"] * 3
    assert log.read_text("utf-8") == "abbc"


@pytest.mark.slow
def test_a_zip_cannot_write_outside_its_folder(assignment, tmp_path, monkeypatch):
    monkeypatch.setattr(submissions, "MOST_BYTES", 100_000)
    (tmp_path / "deep").mkdir()
    right, path = to_bytes(solved(assignment)), tmp_path / "deep" / "class.zip"
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("../../up.ipynb", right)
        archive.writestr(str(tmp_path / "absolute.ipynb"), right)
        archive.writestr("bomb.ipynb", b" " * 200_000)
        archive.writestr("__MACOSX/._up.ipynb", b"junk")
        archive.writestr("essay.pdf", b"%PDF")
    before = set(snapshot(tmp_path))
    rows = grade(path, assignment, tmp_path / "deep" / "out")
    new = set(snapshot(tmp_path)) - before
    assert all(file.is_relative_to(tmp_path / "deep" / "out") for file in new)
    assert len(rows) == 4 and rows["up"]["total"] == "5"
    assert "over 50 MB" in rows["bomb"]["status"]
    assert "not a notebook" in rows["essay"]["status"]


def test_students_are_found_in_folders_wrappers_and_their_own_zips(tmp_path):
    top = tmp_path / "download"
    for name in (
        "one/powers.ipynb",
        "one/data.csv",
        "one/.ipynb_checkpoints/powers-checkpoint.ipynb",
        "powers - two-Copy1.ipynb",
        "1234-567 - Three Names - Oct 1, 2026 930 AM - powers.ipynb",
    ):
        (top / name).parent.mkdir(parents=True, exist_ok=True)
        (top / name).write_text("{}", "utf-8")
    with zipfile.ZipFile(top / "zipper.zip", "w") as archive:
        archive.writestr("work/powers.ipynb", "inner")
    found = submissions.collect(tmp_path, "powers")
    names = [each.sender.name for each in found]
    assert names == ["Three Names", "one", "one", "two", "zipper"]
    assert found[-1].read() == b"inner"


@pytest.mark.slow
def test_a_mistaken_command_says_what_to_do(assignment, tmp_path, capsys):
    source, out = tmp_path / "class", tmp_path / "out"

    def complaint(*arguments):
        assert run(*arguments) == 1
        return capsys.readouterr().err

    ours = "--assignment", assignment.path
    assert "is not a folder" in complaint("grade", source, *ours)
    source.mkdir()
    assert "no .ipynb file" in complaint("grade", source, *ours)
    hand_in(source, "a", solved(assignment))
    assert "--assignment" in complaint("grade", source)
    assert "never changed" in complaint("grade", source, *ours, "--out", source / "x")
    assert "no gradebook.db" in complaint("mark", source)
    grade(source, assignment, out)
    again = "grade", source, "--out", out, "--assignment"
    with Course(out, assignment).opened():
        assert "Another run" in complaint(*again, assignment.path)
    assert "marks for powers" in complaint(*again, make_assignment(tmp_path, "b").path)
    assignment.path.write_text(
        assignment.path.read_text("utf-8").replace('"t3"', '"t4"'), "utf-8"
    )
    assert "added to or removed" in complaint(*again, assignment.path)
