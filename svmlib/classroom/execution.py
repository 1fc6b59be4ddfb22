"""Run a submission under nbgrader, so that one bad cell costs only its own marks.

A cell that runs too long is interrupted. One that ignores that, crashes the kernel or
takes too much memory is cut down to its definitions, and the notebook is run again.
These are guards against accidents, and no defence against malice.
"""

import os
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from jupyter_core.utils import ensure_event_loop
from nbclient.exceptions import CellTimeoutError, DeadKernelError
from nbformat import NotebookNode
from nbformat.v4 import new_output
from nbgrader.preprocessors import Execute
from nbgrader.utils import determine_grade, is_locked

from svmlib._files import write_whole
from svmlib.classroom import rewriting
from svmlib.classroom.assignment import QUIET, Assignment, grade_id, is_test

GRACE = 8  # seconds that a cell has to obey an interrupt
TIMEOUTS_IN_ALL = 20
MOST_TEXT, MOST_OUTPUTS, MOST_PICTURE_BYTES = 50_000, 50, 10_000_000  # for each cell
PLAIN_ERRORS = {
    "CellTimeoutError": "timed out (an endless loop?)",
    "StdinNotImplementedError": "asked for input()",
    "ModuleNotFoundError": "imports a package that is not installed",
    "MemoryError": "ran out of memory",
    "SyntaxError": "syntax error",
    "IndentationError": "syntax error",
    "TabError": "syntax error",
}


@dataclass(frozen=True)
class Limits:
    seconds: int = 30  # for each cell
    megabytes: int = 2048


def execute(
    notebook: NotebookNode,
    files: dict[str, bytes],
    limits: Limits,
    stop: threading.Event,
    name_of: Callable[[NotebookNode], str] = grade_id,
) -> list[str]:
    """Fill in the notebook's outputs, and say what went wrong beyond wrong answers."""
    ensure_event_loop(prefer_selector_loop=True)  # the kind that pyzmq needs on Windows
    time_left: float = TIMEOUTS_IN_ALL * limits.seconds
    casualties: dict[int, list[str]] = {}
    while True:
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            work = Path(scratch, "work")
            work.mkdir()
            for name, content in files.items():
                write_whole(work / name, content)
            run = _Run(notebook, work, limits, stop)
            if run.to_the_end(casualties, time_left):
                break
            time_left -= run.time_taken
    troubles: dict[str, list[str]] = {}
    for index, cell in enumerate(notebook.cells):
        name = name_of(cell) or f"cell {index + 1}"
        if index in casualties:
            reason = casualties[index][0]
            cell.outputs = [new_output("error", ename="Stopped", evalue=reason)]
            cell.outputs[0].traceback = [f"This cell {reason}."]
            troubles.setdefault(reason, []).append(name)
        elif (error := error_of(cell)) and error.ename in PLAIN_ERRORS:
            troubles.setdefault(PLAIN_ERRORS[error.ename], []).append(name)
        if index in run.flooded:
            troubles.setdefault("flood of output, cut short", []).append(name)
        if error_of(cell):  # nbgrader would read a result as partial credit
            cell.outputs = [
                o for o in cell.outputs if o.output_type != "execute_result"
            ]
    return [f"{reason}: {', '.join(names[:3])}" for reason, names in troubles.items()]


def refuse_free_marks(assignment: Assignment, limits: Limits) -> None:
    """Run a copy with no answers, which must earn nothing."""
    blank = deepcopy(assignment.master)
    tests = [c for c in blank.cells if is_test(c) and assignment.questions[grade_id(c)]]
    if tests:
        execute(blank, assignment.files(), limits, threading.Event())
    if free := [grade_id(cell) for cell in tests if determine_grade(cell, QUIET)[0]]:
        raise ValueError(
            f"A blank copy of {assignment.path.name} earns marks in {', '.join(free)}. "
            "Make each such test call the student's answer, or give it 0 points."
        )


def error_of(cell: NotebookNode) -> NotebookNode | None:
    errors = [out for out in cell.get("outputs", ()) if out.output_type == "error"]
    return errors[-1] if errors else None


class _Run(Execute):
    """One kernel's life."""

    def __init__(
        self, notebook: NotebookNode, work: Path, limits: Limits, stop: threading.Event
    ) -> None:
        super().__init__(timeout=limits.seconds, record_timing=False, log=QUIET)
        self.nb, self.work, self.limits, self.stop = notebook, work, limits, stop
        self.startup_timeout = 300
        # Much of a notebook's time goes on imports, which make no garbage to collect.
        rarely = "__import__('gc').set_threshold(10_000)"
        self.extra_arguments = [f"--IPKernelApp.exec_lines={rarely}"]
        self.flooded: set[int] = set()
        self.verdict, self.cell_began = "", time.monotonic()
        self.time_taken = 0.0  # by cells: a kernel's slow start is no student's fault
        self.text_room, self.picture_room = MOST_TEXT, MOST_PICTURE_BYTES

    @property
    def iopub_timeout(self) -> float:
        """Output that is still arriving may use all the time that its cell has left."""
        return self.cell_began + self.limits.seconds + GRACE - time.monotonic()

    def create_kernel_manager(self) -> AsyncKernelManager:
        # With no kernel folders, "python3" is the Python that is running us.
        specs = KernelSpecManager(kernel_dirs=[])
        self.km = AsyncKernelManager(kernel_spec_manager=specs, log=QUIET)
        if sys.platform != "win32":  # kernels that start together can race for a port
            self.km.transport, self.km.ip = "ipc", str(self.work.parent / "k")
        return self.km

    def to_the_end(self, casualties: dict[int, list[str]], time_left: float) -> bool:
        """Run every cell, or add to `casualties` and return False."""
        threads = ("OMP", "OPENBLAS", "MKL", "NUMBA")
        variables = os.environ | {f"{name}_NUM_THREADS": "1" for name in threads}
        variables["NBGRADER_EXECUTION"] = "autograde"
        # However a student's code calls an installer, it finds no Python to change.
        nowhere = str(self.work.parent / "no-installing-while-grading")
        variables |= {"PIP_PYTHON": nowhere, "UV_PYTHON": nowhere}
        variables["IPYTHONDIR"] = str(self.work.parent / "ipython")
        self.shutdown_kernel = "immediate"
        self.reset_execution_trackers()
        silent = dict.fromkeys(["stdout", "stderr"], subprocess.DEVNULL)
        with self.setup_kernel(cwd=str(self.work), env=variables, **silent):
            manager: Any = self.km
            kernel, done = psutil.Process(manager.provisioner.pid), threading.Event()
            self.cell_began = time.monotonic()
            threading.Thread(target=self._watch, args=(kernel, done)).start()
            try:
                for index, cell in enumerate(self.nb.cells):
                    if cell.cell_type == "code" and self.time_taken > time_left:
                        casualties.setdefault(index, ["was not run, as time was up"])
                    elif reason := self._try(index, len(casualties.get(index, ()))):
                        casualties.setdefault(index, []).append(reason)
                        return False
                return True
            finally:
                done.set()
                _kill(kernel)

    def _try(self, index: int, failures: int) -> str:
        """Run a cell. If the kernel does not survive it, say why."""
        if self.stop.is_set():
            raise KeyboardInterrupt
        cell = self.nb.cells[index]
        if failures > 1 or failures and is_test(cell):
            return ""
        source, self.cell_began = cell.source, time.monotonic()
        self.text_room, self.picture_room = MOST_TEXT, MOST_PICTURE_BYTES
        code = rewriting.without_installs(source)
        if is_test(cell):
            code, cell.metadata["in_view"] = rewriting.with_hidden_signal(code)
        cell.source = rewriting.definitions(code) if failures else code
        try:
            self.execute_cell(cell, index)
            error = error_of(cell)
            if error and not (is_locked(cell) or failures or self.verdict):
                outputs, cell.source = cell.outputs, rewriting.the_rest(code, error)
                self.execute_cell(cell, index)
                cell.outputs = outputs
        except (CellTimeoutError, DeadKernelError) as failure:
            dead = isinstance(failure, DeadKernelError)
            ending = "crashed the kernel" if dead else "timed out and would not stop"
            self.verdict = self.verdict or ending
        finally:
            cell.source = source
            self.time_taken += time.monotonic() - self.cell_began
        if self.stop.is_set():
            raise KeyboardInterrupt
        return self.verdict

    def _watch(self, kernel: psutil.Process, done: threading.Event) -> None:
        family, rounds = [kernel], 0
        while not done.wait(0.03):
            rounds += 1
            with suppress(psutil.Error):
                if rounds % 20 == 0:  # finding children is slow
                    family = [kernel, *kernel.children(recursive=True)]
                used = sum(process.memory_info().rss for process in family) / 2**20
                if used > self.limits.megabytes:
                    self.verdict = f"used over {self.limits.megabytes} MB of memory"
            if time.monotonic() - self.cell_began > self.limits.seconds + GRACE:
                self.verdict = "timed out and would not stop"
            if self.verdict or self.stop.is_set():
                return _kill(kernel)

    def on_cell_executed(self, **details: Any) -> None:
        reply = details["execute_reply"]["content"]
        if reply["status"] == "error":  # nbgrader may copy it into the outputs
            _shorten_error(reply)
        super().on_cell_executed(**details)
        said = [each.get("source") for each in reply.get("payload", [])]
        if rewriting.HIDDEN in said:
            details["cell"].metadata["in_view"] = False
        if "ask_exit" in said:
            self.verdict = "shut the kernel down"

    def process_message(self, message: dict, cell: NotebookNode, index: int) -> Any:
        kind, content = message["msg_type"], message["content"]
        if kind.startswith("comm") or kind in ("clear_output", "update_display_data"):
            return None  # a widget or a cleared output must not hide an error
        kept = [output.output_type for output in cell.outputs]
        if kind == "stream" and kept[-1:] == ["stream"]:
            cell.outputs[-1].text += self._what_fits(content["text"], index)
            return None
        is_full = len(kept) >= MOST_OUTPUTS
        if kind in ("error", "execute_result"):
            is_full = is_full and kind in kept  # marks depend on there being one
        elif kind in ("stream", "display_data"):
            is_full = is_full or not self.text_room
        else:
            return super().process_message(message, cell, index)
        if is_full:
            self.flooded.add(index)
            return None
        if kind == "stream":
            content["name"] = "stdout"  # nbgrader gives no marks after a mere warning
            content["text"] = self._what_fits(content["text"], index)
        elif kind == "error":
            _shorten_error(content)
        else:  # only text and a picture: Formgrader would run a student's HTML
            text = str(content["data"].get("text/plain"))
            picture = content["data"].get("image/png", "")
            if kind == "display_data":
                text = self._what_fits(text, index)
            content["data"] = {"text/plain": text[:MOST_TEXT]}
            if len(picture) > self.picture_room:
                self.flooded.add(index)
            elif picture:
                content["data"]["image/png"] = picture
                self.picture_room -= len(picture)
        return super().process_message(message, cell, index)

    def _what_fits(self, text: str, index: int) -> str:
        """The pieces that text arrives in depend on timing, so a cell has one total."""
        if len(text) > self.text_room:
            self.flooded.add(index)
        text = text[: self.text_room]
        self.text_room -= len(text)
        return text


def _shorten_error(content: dict) -> None:
    lines = content["traceback"][-MOST_OUTPUTS:]
    content["traceback"] = [line[: MOST_TEXT // len(lines)] for line in lines]
    content["evalue"] = content["evalue"][:MOST_TEXT]


def _kill(kernel: psutil.Process) -> None:
    with suppress(psutil.Error):
        for process in [*kernel.children(recursive=True), kernel]:
            with suppress(psutil.Error):
                process.kill()
