"""The site, built once and served under a sub-path, as GitHub Pages would."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

from book.serving import served
from svmlib import _speed
from tests.helpers import ROOT
from tests.site.reading import PUBLISHED


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    if "SVMLIB_SITE" in os.environ:
        return Path(os.environ["SVMLIB_SITE"]).resolve()
    if not shutil.which("npm"):
        pytest.skip("The site needs npm: install Node.js")
    folder = tmp_path_factory.mktemp("host") / "course"
    command = ["-m", "tools.build_site", folder, "--address", PUBLISHED]
    subprocess.run([sys.executable, *command], cwd=ROOT, check=True)
    return folder


@pytest.fixture(scope="session")
def site(built):
    with served(built.parent) as host:
        yield f"{host}{built.name}/"


@pytest.fixture(scope="module")
def browser(request):
    """Chromium, or the Firefox that SVMLIB_FIREFOX names."""
    if "SVMLIB_FIREFOX" not in os.environ:
        yield request.getfixturevalue("browser")
        return
    with sync_playwright() as playwright:
        program = os.environ["SVMLIB_FIREFOX"]
        yield playwright.firefox.launch(channel="moz-firefox", executable_path=program)


@pytest.fixture
def visit(browser, site):
    """Opens a page as a new reader. No page may fail, or ask another host."""
    contexts, trouble = [], []

    def requested(request):
        if request.url.startswith("http") and not request.url.startswith(site):
            trouble.append(request.url)

    def visit(path, width=1280, height=720, **device):
        size = {"width": width, "height": height}
        contexts.append(browser.new_context(viewport=size, **device))
        page = contexts[-1].new_page()
        page.set_default_timeout(90_000)
        page.on("pageerror", lambda error: trouble.append(str(error)))
        page.on("request", requested)
        page.on("response", lambda r: r.status >= 400 and trouble.append(r.url))
        if path is not None:
            page.goto(site + path)
        return page

    yield visit
    for context in contexts:
        context.close()
    assert trouble == []


@pytest.fixture
def plain_solver(monkeypatch):
    """The solver that a page has. Where α is not unique, a compiled one may differ."""
    monkeypatch.setattr(_speed, "FAST", False)
