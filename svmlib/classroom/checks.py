"""Helpers for the test cells of an assignment, ours or a teacher's own.

`check_close` compares an answer with the expected one, and `forbid` fails an answer
that hands its job to a library. Both raise `AssertionError` with a message that is
written for the student. In a notebook that imports this module, a failed check or
`assert` shows that message first, in place of a traceback.

Examples
--------
>>> def length(w):  # a student's answer
...     return sum(v**2 for v in w) ** 0.5
>>> with forbid("numpy.linalg"):
...     answer = length([3, 4])
>>> check_close(answer, 5, "the length of (3, 4)")
"""

import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, redirect_stderr
from functools import cache
from importlib import import_module
from importlib.machinery import EXTENSION_SUFFIXES
from importlib.util import find_spec
from types import FrameType, ModuleType, TracebackType
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

__all__ = ["check_close", "forbid"]

UNWRITTEN = (
    "There is no answer yet. Replace `raise NotImplementedError()` with your code."
)


def check_close(
    answer: Any,
    expected: ArrayLike,
    what: str = "the answer",
    *,
    rtol: float = 1e-6,
    atol: float = 1e-9,
    hint: str = "",
) -> None:
    """Raise a helpful `AssertionError` unless `answer` matches `expected`.

    The shapes must be equal: nothing is broadcast. NaN matches nothing.

    Parameters
    ----------
    answer
        What the student's code returned.
    expected
        A number, a string, or an array of either. Strings must match exactly.
    what
        The quantity's name, for the message.
    rtol, atol
        Each entry may be out by `atol + rtol * abs(expected)`.
    hint
        A sentence to add to the message.

    Examples
    --------
    >>> check_close([0.1 + 0.2, 1], [0.3, 1], "w")
    >>> check_close([0.3, -1], [0.3, 1], "w", hint="Mind the labels.")
    Traceback (most recent call last):
    AssertionError: Expected w to have 1 at [1], but got -1. Mind the labels.
    """
    fault = _fault(answer, np.asarray(expected), rtol, atol)
    if fault:
        raise AssertionError(f"Expected {what} to {fault}. {hint}".rstrip())


def _fault(answer: Any, expected: np.ndarray, rtol: float, atol: float) -> str:
    """How the answer falls short, as the end of a sentence; empty if it does not."""
    if answer is None:
        return "have a value, but got None: look for a missing `return`"
    text = expected.dtype.kind in "OSU"
    try:
        got = np.asarray(answer)
        if not text and got.dtype.kind in "cSU":  # float() would accept "1" and 1 + 1j
            raise TypeError
        got = got.astype(object if text else float)
    except (TypeError, ValueError):
        return f"be {_describe(expected)}, but got {answer!r:.80}"
    if got.shape != expected.shape:
        return f"be {_describe(expected)}, but got {_describe(got)}"
    right = got == expected if text else np.isclose(got, expected, rtol, atol)
    if np.all(right):
        return ""
    wrong = np.argwhere(np.logical_not(right))
    at = tuple(wrong[0].tolist())
    wanted, found = (
        repr(str(values[at])) if text else f"{float(values[at]):.10g}"
        for values in (expected, got)
    )
    if not at:
        return f"be {wanted}, but got {found}"
    count = f" ({len(wrong)} of {got.size} entries differ)" if len(wrong) > 1 else ""
    return f"have {wanted} at {list(at)}, but got {found}{count}"


def _describe(values: np.ndarray) -> str:
    return f"an array of shape {values.shape}" if values.ndim else "a single value"


@contextmanager
def forbid(*libraries: str) -> Iterator[None]:
    """Fail if code from any of these libraries runs inside the `with` block.

    It watches what runs, so the name under which a function was imported makes no
    difference. The error is raised when the block ends, where the student's code
    cannot catch it. Importing a library is not using it. Put only the call to the
    student's function in the block, and work out the expected answer outside.

    nbgrader gives no marks to a test cell that writes to stderr, so inside the block
    stderr goes to stdout: a right answer does not fail for a harmless warning.

    Parameters
    ----------
    *libraries
        Names as they are imported, such as "sklearn" or "scipy.optimize". Each
        covers its submodules. They need not be installed.

    Notes
    -----
    This stops a short cut, and is not a sandbox. It cannot see pasted source code,
    work done before the block, in another process or in a thread that was already
    running, or a compiled routine (a ufunc, a numba function) that is called directly
    and touches no Python code. Code that sets out to disarm it can.

    Examples
    --------
    >>> from statistics import median as my_own_median
    >>> with forbid("statistics"):
    ...     my_own_median([1, 2, 9])
    Traceback (most recent call last):
    AssertionError: Your code used statistics.median. Answer this without statistics.
    """
    for library in libraries:
        if not isinstance(library, str) or not all(
            part.isidentifier() for part in library.split(".")
        ):
            raise ValueError(
                "Name each library as it is imported, as in "
                f'forbid("sklearn", "scipy.optimize"), not as {library!r}.'
            )
    used: list[str] = []
    block = sys._getframe(2)  # past contextlib, to the `with` statement
    outer, outer_for_threads = sys.getprofile(), threading.getprofile()

    @cache
    def is_forbidden(module: str | None) -> bool:
        prefixes = tuple(f"{library}." for library in libraries)
        return module != __name__ and f"{module}.".startswith(prefixes)

    def report(name: str, frame: FrameType | None) -> None:
        if not used and not _is_incidental(frame, block):
            used.append(name)

    def watch(frame: FrameType, event: Any, arg: Any) -> None:
        if event == "call" and is_forbidden(frame.f_globals.get("__name__")):
            report(f"{frame.f_globals['__name__']}.{frame.f_code.co_qualname}", frame)
        elif event == "c_call" and is_forbidden(getattr(arg, "__module__", None)):
            report(f"{arg.__module__}.{arg.__name__}", frame)
        if callable(outer):  # an enclosing `forbid`
            outer(frame, event, arg)

    with ExitStack() as undo:
        for module in _compiled_modules(libraries, is_forbidden):
            for name, value in list(vars(module).items()):
                if isinstance(value, ModuleType | _Tripwire) and name[:2] != "__":
                    undo.callback(setattr, module, name, value)
                    setattr(module, name, _Tripwire(value, module.__name__, report))
        undo.enter_context(redirect_stderr(sys.stdout))
        threading.setprofile(watch)
        sys.setprofile(watch)
        try:
            yield
        except Exception:
            if not used:  # otherwise the library is the first thing to put right
                raise
        finally:
            watched_throughout = sys.getprofile() is watch
            sys.setprofile(outer if callable(outer) else None)
            threading.setprofile(outer_for_threads)
    if used:
        names = " or ".join(libraries)
        raise AssertionError(f"Your code used {used[0]}. Answer this without {names}.")
    if not watched_throughout:
        raise AssertionError(
            "Your code switched off the check on libraries. Remove any profiler."
        )


def _is_incidental(frame: FrameType | None, block: FrameType) -> bool:
    """Whether an import or garbage collection, begun in the block, led to `frame`."""
    while frame is not None and frame is not block:
        if frame.f_code.co_name in ("_find_and_load", "_handle_fromlist", "__del__"):
            return True
        frame = frame.f_back
    return False


def _compiled_modules(
    libraries: tuple[str, ...], is_forbidden: Callable[[str], bool]
) -> list[ModuleType]:
    """The libraries' extension modules, loading any library that is one itself."""
    suffixes = tuple(EXTENSION_SUFFIXES)
    for library in libraries:
        if "." not in library and library not in sys.modules:
            spec = find_spec(library)
            if spec and str(spec.origin).endswith(suffixes):
                import_module(library)
    return [
        module
        for name, module in list(sys.modules.items())
        if is_forbidden(name)
        and isinstance(module, ModuleType)
        and str(vars(module).get("__file__")).endswith(suffixes)
    ]


class _Tripwire:
    """Stands in for a module that a compiled library imports, and reports each use.

    A profiler is not told when a Cython function such as `quadprog.solve_qp` is
    called. But that function looks up `np` in its own module as it runs.
    """

    def __init__(
        self, module: Any, owner: str, report: Callable[[str, FrameType], None]
    ) -> None:
        self._module, self._owner, self._report = module, owner, report

    def __getattr__(self, name: str) -> Any:
        self._report(self._owner, sys._getframe())
        return getattr(self._module, name)


def _show_failure(
    shell: Any, kind: type, error: Any, trace: TracebackType, tb_offset: Any = None
) -> None:
    message = str(error) or (UNWRITTEN if kind is NotImplementedError else "Not true:")
    lines = [f"\x1b[1;31mCheck failed:\x1b[0m {message}", ""]
    places = zip(traceback.walk_tb(trace), traceback.extract_tb(trace))
    for (frame, _), place in places:
        if frame.f_globals is shell.user_global_ns:  # a cell's line, and no library's
            lines.append(f"line {place.lineno}: {place.line}")
    error._render_traceback_ = lambda: lines
    shell.showtraceback((kind, error, trace))


def _put_messages_first() -> None:
    shell = "IPython" in sys.modules and sys.modules["IPython"].get_ipython()
    if shell and not shell.custom_exceptions:  # IPython has room for one handler
        shell.set_custom_exc((AssertionError, NotImplementedError), _show_failure)


_put_messages_first()
