"""The assignments give the right marks, and the helpers in their test cells work.

For speed the cells run in this process, and are marked by nbgrader's rule: a test
cell earns its points unless it raises or writes to stderr.
"""

import io
import re
import subprocess
import sys
import threading
import warnings
from collections import defaultdict
from contextlib import redirect_stderr, redirect_stdout, suppress
from copy import deepcopy
from textwrap import dedent, indent

import joblib
import matplotlib.pyplot as plt
import nbformat
import numpy as np
import pytest
import quadprog
from nbgrader.nbgraderformat import MetadataValidator
from nbgrader.preprocessors import ClearHiddenTests, ClearSolutions
from quadprog import solve_qp as aliased_solver
from scipy.optimize import brentq
from sklearn.preprocessing import scale

from svmlib import datasets
from svmlib.classroom.checks import check_close, forbid
from svmlib.kernels import linear
from tests.classroom.wrong_answers import ALSO_RIGHT, HANDED_OVER, WRONG, Slip
from tests.helpers import ROOT

PATHS = {
    int(p.name[0]): p for p in sorted((ROOT / "assignments").glob("[1-6]_*.ipynb"))
}
AUTOMATIC_MARKS = {1: 55, 2: 50, 3: 50, 4: 60, 5: 65, 6: 15}
SOLUTION = re.compile(r" *### BEGIN SOLUTION\n(.*)### END SOLUTION", re.DOTALL)
ILLUSTRATIONS = ("_try", "_experiment", "_table", "finale")

each_assignment = pytest.mark.parametrize("number", AUTOMATIC_MARKS)


def each_answer(table):
    cases = [
        pytest.param(number, answer, id=f"{number}-{answer.cell}-{answer.name}")
        for number, answers in table.items()
        for answer in answers
    ]
    return pytest.mark.parametrize(("number", "answer"), cases)


@pytest.fixture(autouse=True)
def no_windows(monkeypatch):
    plt.switch_backend("Agg")
    monkeypatch.setattr(plt, "show", lambda: plt.close("all"))


def read(number, *preprocessors):
    notebook = nbformat.read(PATHS[number], as_version=4)
    for preprocessor in preprocessors:
        notebook, _ = preprocessor().preprocess(notebook, {})
    return notebook


def is_test(cell):
    return cell.metadata.nbgrader.grade and not cell.metadata.nbgrader.solution


def is_function(cell):
    return cell.metadata.nbgrader.solution and not cell.metadata.nbgrader.grade


def points(cells):
    return sum(cell.metadata.nbgrader.get("points", 0) for cell in cells)


def marked_cells(notebook):
    return [cell for cell in notebook.cells if not cell.id.endswith(ILLUSTRATIONS)]


def run(cells, wrap=lambda function: function):
    """Run the cells, and return {id: error} for those that fail.

    `wrap` replaces each function that the student is asked to write.
    """
    namespace, errors = {"__name__": "__main__"}, {}
    for cell in cells:
        if cell.cell_type != "code":
            continue
        with (
            redirect_stdout(io.StringIO()),
            redirect_stderr(io.StringIO()) as stderr,
            warnings.catch_warnings(action="always"),
        ):
            warnings.showwarning = lambda message, *_: print(message, file=sys.stderr)
            try:
                exec(compile(cell.source, cell.id, "exec"), namespace)
            except Exception as error:
                errors[cell.id] = error
        if stderr.getvalue():
            errors.setdefault(cell.id, stderr.getvalue())
        if is_function(cell):
            name = re.match(r"def (\w+)", cell.source)[1]
            namespace[name] = wrap(namespace[name])
    return errors


def earned(cells, errors):
    return points(cell for cell in cells if is_test(cell) and cell.id not in errors)


def mark(number, answer):
    """The marks lost by giving this answer and otherwise the model ones; and why."""
    cells = marked_cells(read(number))
    (cell,) = (cell for cell in cells if cell.id == answer.cell)
    head, model, _ = SOLUTION.split(cell.source)
    if isinstance(answer, Slip):
        assert model.count(answer.old) == 1
        cell.source = head + model.replace(answer.old, answer.new)
    else:
        cell.source = head + indent(dedent(answer.body), "    ")
    errors = run(cells)
    assert all(re.fullmatch(f"{answer.cell}.*_test", name) for name in errors), errors
    return AUTOMATIC_MARKS[number] - earned(cells, errors), errors


@each_assignment
def test_the_notebook_is_ready_for_nbgrader(number):
    notebook = read(number)
    nbformat.validate(notebook)
    MetadataValidator().validate_nb(notebook)
    assert (notebook.nbformat_minor, notebook.metadata.kernelspec.name) == (
        5,
        "python3",
    )
    assert points(notebook.cells) == 100
    assert points(filter(is_test, notebook.cells)) == AUTOMATIC_MARKS[number]
    for cell in notebook.cells:
        meta = cell.metadata.nbgrader
        assert cell.id == meta.grade_id and not cell.get("outputs")
        assert meta.locked != meta.solution
        assert bool(SOLUTION.search(cell.source)) == meta.solution
        assert ("### BEGIN HIDDEN TESTS" in cell.source) == is_test(cell)
        if meta.solution and meta.grade:
            assert "Rubric" in SOLUTION.fullmatch(cell.source)[1]


@each_assignment
def test_the_opening_table_states_each_questions_marks(number):
    cells = read(number).cells
    rows = re.findall(r"^\| (\d)\. [^|]*(\|.*)", cells[0].source, re.MULTILINE)
    stated = {q: sum(map(int, re.findall(r"\d+", marks))) for q, marks in rows}
    actual = {q: points(c for c in cells if c.id.startswith(f"q{q}")) for q in stated}
    assert stated == actual and sum(stated.values()) == 100


@each_assignment
def test_the_solution_earns_every_automatic_mark(number):
    assert run(read(number).cells) == {}


@each_assignment
def test_the_untouched_copy_earns_nothing(number):
    cells = read(number, ClearSolutions).cells
    errors = run(cells)
    assert earned(cells, errors) == 0
    assert all(isinstance(error, NotImplementedError) for error in errors.values())
    # Only a cell that tries out, tests or is an answer may stop.
    given = {c.id for c in cells if not c.metadata.nbgrader.grade}
    assert all(name.endswith("_try") for name in given & set(errors))


@each_assignment
def test_each_test_cell_needs_only_its_own_answer(number):
    blank = marked_cells(read(number, ClearSolutions))
    solved = {cell.id: cell for cell in read(number).cells}
    for test in filter(is_test, blank):
        cells = [
            solved[cell.id] if test.id.startswith(cell.id) else cell
            for cell in blank
            if cell is test or not is_test(cell)
        ]
        assert run(cells) == {}, test.id


@each_assignment
def test_the_students_copy_is_clean_code_with_no_secrets(number):
    text = nbformat.writes(read(number, ClearSolutions, ClearHiddenTests))
    assert not re.search(r"SOLUTION|HIDDEN|Rubric[.:]", text)
    for command in (["check"], ["format", "--diff"]):
        result = subprocess.run(
            [sys.executable, "-m", "ruff", *command, "--stdin-filename", "copy.ipynb"],
            input=text,
            cwd=ROOT,
            capture_output=True,
            encoding="utf-8",
        )
        assert result.returncode == 0, result.stdout + result.stderr


@pytest.mark.slow
@each_answer(WRONG)
def test_a_wrong_answer_loses_its_own_marks(number, answer):
    lost, errors = mark(number, answer)
    assert lost == answer.loses > 0, errors


@pytest.mark.slow
@each_answer(ALSO_RIGHT)
def test_another_right_answer_loses_nothing(number, answer):
    assert mark(number, answer) == (0, {})


@pytest.mark.slow
@each_answer(HANDED_OVER)
def test_handing_the_job_to_a_library_earns_nothing(number, answer):
    lost, errors = mark(number, answer)
    tests = [cell for cell in read(number).cells if cell.id.startswith(answer.cell)]
    assert lost == answer.loses == points(tests)
    assert all("Your code used" in str(error) for error in errors.values()), errors


@each_assignment
def test_every_test_cell_is_guarded(number):
    def peeking(function):
        def answer(*arguments):
            datasets.xor(4)
            return function(*arguments)

        return answer

    cells = marked_cells(read(number))
    errors = run(cells, peeking)
    assert earned(cells, errors) == 0
    assert all("Your code used" in str(error) for error in errors.values()), errors


@pytest.mark.slow
@each_assignment
def test_returning_the_visible_tests_constants_earns_nothing(number):
    seen = defaultdict(dict)

    def key(arguments):
        return joblib.hash([a for a in arguments if not callable(a)])

    def record(function):
        def answer(*arguments):
            value = function(*arguments)
            seen[function.__name__][key(arguments)] = deepcopy(value)
            return value

        return answer

    def replay(function):
        known = seen[function.__name__]
        return lambda *arguments: known.get(key(arguments), [*known.values()][-1])

    visible = marked_cells(read(number, ClearHiddenTests))
    assert run(visible, record) == {}
    assert run(visible, replay) == {}
    cells = marked_cells(read(number))
    assert earned(cells, run(cells, replay)) == 0


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        (0.1 + 0.2, 0.3),
        ((1, np.float32(2)), [1, 2]),
        ([True, False], [1, 0]),
        (np.inf, np.inf),
        (["a", "b"], np.array(["a", "b"])),
        ([], []),
    ],
)
def test_check_close_accepts_equal_values_of_any_type(answer, expected):
    assert check_close(answer, expected) is None


@pytest.mark.parametrize(
    ("answer", "expected", "message"),
    [
        (None, 1, "missing `return`"),
        (..., 1, "be a single value, but got Ellipsis"),
        ("1", 1, "but got '1'"),
        (1 + 1j, 1, "but got (1+1j)"),
        (np.nan, np.nan, "but got nan"),
        (1.00001, 1, "be 1, but got 1.00001"),
        (1, [1, 1], "shape (2,), but got a single value"),
        ([[1], [2]], [1, 2], "but got an array of shape (2, 1)"),
        ([[1], 2], [1, 2], "but got [[1], 2]"),
        ([[1, 0], [0, 4]], [[1, 2], [3, 4]], "2 at [0, 1], but got 0 (2 of 4 entries"),
        ("b", "a", "be 'a', but got 'b'"),
    ],
)
def test_check_close_says_what_is_wrong(answer, expected, message):
    with pytest.raises(AssertionError, match=f"w to .*{re.escape(message)}.* Look.$"):
        check_close(answer, expected, "w", hint="Look.")


def test_check_close_has_both_tolerances():
    check_close([101, 0.5], [100, 0], rtol=0.01, atol=0.5)
    with pytest.raises(AssertionError):
        check_close([102, 0.5], [100, 0], rtol=0.01, atol=0.5)


EYE = np.eye(2)
USES = {
    "svmlib": lambda: linear(EYE, EYE),
    "sklearn": lambda: scale(EYE),
    "scipy.optimize": lambda: brentq(np.sin, 3, 4),
    "quadprog": lambda: aliased_solver(EYE, np.ones(2)),
    "zlib": lambda: __import__("zlib").crc32(b"compiled"),
}


@pytest.mark.parametrize("library", USES)
def test_forbid_sees_an_alias_even_if_errors_are_swallowed(library):
    with (
        pytest.raises(AssertionError, match=f"used {library}"),
        forbid(library),
        suppress(BaseException),
    ):
        USES[library]()


@pytest.mark.parametrize("library", USES)
def test_forbid_sees_a_new_thread(library):
    with pytest.raises(AssertionError, match=f"used {library}"), forbid(library):
        thread = threading.Thread(target=USES[library])
        thread.start()
        thread.join()


def test_forbid_allows_other_libraries_and_similar_names():
    with forbid("svm", "sklearn", "scipy.optimize", "svmlib.models", "not_installed"):
        K, z = USES["svmlib"](), USES["quadprog"]()[0]
    assert (K == EYE).all() and (z == 1).all()


def test_forbid_allows_the_checks_themselves():
    with pytest.raises(AssertionError, match="Expected"), forbid("svmlib"):
        check_close(1, 2)


def test_forbid_lets_other_errors_through_and_cleans_up():
    before = sys.getprofile(), threading.getprofile(), sys.stderr, dict(vars(quadprog))
    with pytest.raises(ZeroDivisionError), forbid("quadprog"):
        divmod(1, 0)
    assert (
        sys.getprofile(),
        threading.getprofile(),
        sys.stderr,
        vars(quadprog),
    ) == before


def test_forbid_names_the_library_when_the_call_fails():
    with pytest.raises(AssertionError, match="used svmlib"), forbid("svmlib"):
        datasets.load("nothing")


@pytest.mark.parametrize("outer", ["sklearn", "quadprog"])
def test_forbid_nests(outer):
    with (
        pytest.raises(AssertionError, match=f"used {outer}"),
        forbid(outer),
        forbid("svmlib"),
    ):
        USES[outer]()


def test_forbid_notices_being_switched_off():
    with pytest.raises(AssertionError, match="switched off"), forbid("svmlib"):
        sys.setprofile(None)


def test_forbid_keeps_warnings_off_stderr(capsys):
    with forbid("svmlib"):
        print("careful", file=sys.stderr)
    assert capsys.readouterr() == ("careful\n", "")


@pytest.mark.parametrize("name", ["", "scikit-learn", np, ["sklearn"]])
def test_forbid_refuses_a_name_that_could_never_match(name):
    with pytest.raises(ValueError, match="as it is imported"), forbid(name):
        pass


def test_forbid_tells_a_first_import_from_a_first_use():
    code = """
        import sys
        import numpy as np
        from svmlib.classroom.checks import forbid

        assert not {"quadprog", "colorsys", "nbgrader"} & set(sys.modules)
        with forbid("colorsys"):
            import colorsys
        print("imported")
        with forbid("quadprog"):
            from quadprog import solve_qp
            solve_qp(np.eye(2), np.ones(2))
    """
    command = [sys.executable, "-c", dedent(code)]
    result = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert result.stdout == "imported\n" and "used quadprog" in result.stderr
