"""Drives a real JupyterLab in a real browser, for tests, benchmarks and recordings."""

import ast
import json
import os
import re
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import nbformat
from playwright.sync_api import Browser, Locator, Page, expect, sync_playwright

NOTEBOOKS = Path(__file__).resolve().parents[1] / "notebooks"
PATIENCE = 300_000  # milliseconds; a chapter can be slow on a busy machine
# Where a point of a picture's first panel is on the page, which a slide may enlarge.
ON_SCREEN = """(canvas, [x, y]) => {
    const [box, corner] = [canvas.boxes[0], canvas.getBoundingClientRect()];
    const scale = corner.width / canvas.offsetWidth;
    return [corner.left + scale * box.toX(x), corner.top + scale * box.toY(y)];
}"""


class NoBrowser(RuntimeError):
    pass


class Notebook:
    """One notebook, open in its own tab."""

    def __init__(self, page: Page, url: str) -> None:
        self.page = page
        self.errors: list[str] = []
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.set_default_timeout(PATIENCE)
        page.goto(url)
        page.wait_for_function(
            "window.jupyterapp?.shell.currentWidget?.sessionContext"
            "?.session?.kernel?.status === 'idle'"
        )

    def command(self, name: str, **arguments: Any) -> None:
        script = "([name, a]) => jupyterapp.commands.execute(name, a).then(() => {})"
        self.page.evaluate(script, [name, arguments])

    def run_all(self) -> None:
        self.command("notebook:run-all-cells")
        expect(self.page.locator(".jp-InputPrompt", has_text="*")).to_have_count(
            0, timeout=PATIENCE
        )

    def python(self, expression: str) -> str:
        """The repr of an expression, evaluated in the notebook's kernel."""
        reply = self.page.evaluate(
            """async (value) => {
                const { sessionContext } = jupyterapp.shell.currentWidget;
                const { kernel } = sessionContext.session;
                const request = { code: "", silent: true, user_expressions: { value } };
                return (await kernel.requestExecute(request).done).content;
            }""",
            expression,
        )["user_expressions"]["value"]
        if reply["status"] != "ok":
            raise RuntimeError(f"{reply['ename']}: {reply['evalue']}")
        return reply["data"]["text/plain"]

    @property
    def explorers(self) -> Locator:
        return self.page.locator(".svm-explorer")

    def pixels(self, explorer: Locator) -> str:
        return explorer.locator(".svm-picture").evaluate(
            "(canvas) => canvas.toDataURL()"
        )

    def await_change(self, explorer: Locator, before: str) -> None:
        canvas = explorer.locator(".svm-picture").element_handle()
        script = "([canvas, before]) => canvas.toDataURL() !== before"
        self.page.wait_for_function(script, arg=[canvas, before], timeout=60_000)

    def drag_slider(self, slider: Locator, to: float) -> None:
        """Drag the handle to a share of the way along its track."""
        slider.locator(".noUi-handle").hover()
        track = slider.locator(".noUi-base").bounding_box()
        assert track is not None
        self.page.mouse.down()
        self.page.mouse.move(track["x"] + to * track["width"], track["y"], steps=4)
        self.page.mouse.up()

    def close(self) -> None:
        self.page.evaluate("jupyterapp.serviceManager.sessions.shutdownAll()")
        self.page.context.close()


class Lab:
    """A server on this machine's loopback address, with a copy of the course."""

    def __init__(self, browser: Browser, url: str, token: str, folder: Path) -> None:
        self.browser, self.url, self.token, self.folder = browser, url, token, folder

    def open(
        self, name: str, width: int = 1280, height: int = 900, **tab: Any
    ) -> Notebook:
        size: Any = {"width": width, "height": height}
        page = self.browser.new_context(viewport=size, **tab).new_page()
        space = f"lab/workspaces/{secrets.token_hex(4)}"
        return Notebook(page, f"{self.url}{space}/tree/{name}?token={self.token}")

    def run(self, *cells: str, **tab: Any) -> Notebook:
        """Make a notebook of these cells, open it and run it."""
        name = f"scratch-{secrets.token_hex(4)}.ipynb"
        kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
        content = nbformat.v4.new_notebook(
            cells=[nbformat.v4.new_code_cell(cell) for cell in cells],
            metadata={"kernelspec": kernel},
        )
        nbformat.write(content, self.folder / name)
        notebook = self.open(name, **tab)
        notebook.run_all()
        return notebook


@contextmanager
def running_lab() -> Iterator[Lab]:
    with chromium() as browser, tempfile.TemporaryDirectory() as scratch:
        shutil.copytree(NOTEBOOKS, Path(scratch, "course"))
        settings = Path(scratch, "settings/@jupyterlab/notebook-extension")
        settings.mkdir(parents=True)
        # Otherwise JupyterLab keeps cells that are off the screen out of the page.
        (settings / "tracker.jupyterlab-settings").write_text(
            json.dumps({"windowingMode": "none"}), "utf-8"
        )
        with server(Path(scratch), "svmlib.lab") as (url, token):
            yield Lab(browser, url, token, Path(scratch, "course"))


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        names = ("chromium", "chromium-browser", "google-chrome")
        found = [os.environ.get("SVMLIB_BROWSER"), *map(shutil.which, names)]
        found.append(playwright.chromium.executable_path)
        program = next((path for path in found if path and Path(path).exists()), None)
        if program is None:
            raise NoBrowser(
                "No Chromium found. Run `python -m playwright install chromium` in "
                ".venv, or set SVMLIB_BROWSER to the path of Chrome or Chromium."
            )
        browser = playwright.chromium.launch(executable_path=program)
        yield browser
        browser.close()


@contextmanager
def server(scratch: Path, *command: str) -> Iterator[tuple[str, str]]:
    """Run `python -m COMMAND` in scratch/course. Gives its address and its token."""
    (scratch / "course").mkdir(exist_ok=True)
    private = {
        "JUPYTERLAB_SETTINGS_DIR": "settings",
        "JUPYTERLAB_WORKSPACES_DIR": "workspaces",
        "JUPYTER_CONFIG_DIR": "config",
        "JUPYTER_DATA_DIR": "data",
        "JUPYTER_RUNTIME_DIR": "runtime",
    }
    variables = os.environ | {k: str(scratch / name) for k, name in private.items()}
    options = ["--expose-app-in-browser"]
    options.append("--LabApp.extension_manager=readonly")  # or it would go online
    program = [sys.executable, "-m", *command, *options]
    with jupyter(program, scratch / "course", variables, scratch / "server.log") as at:
        yield at


@contextmanager
def jupyter(
    program: list[str], folder: Path, variables: dict[str, str], log: Path
) -> Iterator[tuple[str, str]]:
    """Run a Jupyter server on the loopback address. Gives its address and its token."""
    # Two servers that start together would both find the usual port free.
    port = 20_000 + secrets.randbelow(10_000)
    options = ["--no-browser", "--allow-root", "--ip=127.0.0.1", f"--port={port}"]
    with log.open("w", encoding="utf-8") as output:
        process = subprocess.Popen(
            program + options, cwd=folder, env=variables, stdout=output, stderr=output
        )
    try:
        deadline = time.monotonic() + PATIENCE / 1000
        while not (address := listening_at(log.read_text("utf-8", "replace"))):
            if process.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(
                    f"Jupyter did not start:\n{log.read_text('utf-8', 'replace')}"
                )
            time.sleep(0.2)
        yield address
    finally:
        process.terminate()
        try:
            process.wait(timeout=30)
        except subprocess.TimeoutExpired:  # on a busy machine it can fail to leave
            process.kill()
            process.wait()


def listening_at(log: str) -> tuple[str, str] | None:
    """The address and token in a server's log, which it prints before it listens."""
    announced = re.search(r"http://127\.0\.0\.1:(\d+)/\S*token=(\w+)\s", log)
    if announced is None:
        return None
    port, token = announced.groups()
    with socket.socket() as probe:
        refused = probe.connect_ex(("127.0.0.1", int(port)))
    return None if refused else (f"http://127.0.0.1:{port}/", token)


class PlaygroundPage:
    """The playground in a notebook of its own, addressed in the data's coordinates."""

    def __init__(self, lab: Lab, *more_cells: str, **tab: Any) -> None:
        first = "from svmlib import widgets\nplay = widgets.playground()\nplay"
        self.notebook = lab.run(first, *more_cells or [""], **tab)
        self.page, self.explorer = self.notebook.page, self.notebook.explorers.first
        self.canvas = self.explorer.locator(".svm-picture[aria-label]")
        self.readout = self.explorer.locator(".svm-readout")
        self.canvas.scroll_into_view_if_needed()

    def value(self, expression: str) -> Any:
        return ast.literal_eval(self.notebook.python(expression))

    def wait_for(self, condition: str) -> None:
        deadline = time.monotonic() + 60
        while not self.value(f"bool(play.model and not play._busy and ({condition}))"):
            if time.monotonic() > deadline:
                raise TimeoutError(condition)
            self.page.wait_for_timeout(50)

    def pixels(self) -> str:
        return self.notebook.pixels(self.explorer)

    def choose(self, label: str, option: str) -> None:
        self.explorer.get_by_label(label, exact=True).select_option(label=option)

    def slider(self, label: str) -> Locator:
        name = self.page.get_by_text(label, exact=True)
        return self.explorer.locator(".widget-slider", has=name)

    def on_screen(self, at: Any) -> tuple[float, float]:
        self.page.wait_for_timeout(100)  # for a picture that is on its way
        return self.canvas.evaluate(ON_SCREEN, [float(value) for value in at])

    def drag(self, start: Any, end: Any) -> None:
        self.page.mouse.move(*self.on_screen(start))
        self.page.mouse.down()
        self.page.mouse.move(*self.on_screen(end), steps=8)
        self.page.mouse.up()
