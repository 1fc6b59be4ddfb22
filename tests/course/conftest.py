from functools import cache

import pytest
from playwright.sync_api import expect

from svmlib import widgets
from tests.course.cover import path_of, results_of
from tests.course.reader import BrowserReader, Reader


@pytest.fixture
def explorer(request):
    name, settings = request.param
    explorer = getattr(widgets, name)()
    for control, value in settings.items():
        explorer.controls[control].value = value
        assert explorer.controls[control].value == value, f"{control} is out of range"
    assert not explorer.errors, explorer.errors
    yield explorer
    explorer.close()


@pytest.fixture
def still(request):
    return results_of(path_of(request.param))[request.param]


@pytest.fixture(scope="module")
def running(lab):
    """Opens a chapter and runs it, once for all of its readers."""

    @cache
    def run(name):
        notebook = lab.open(name)
        expect(notebook.page.get_by_text("Error displaying widget:")).to_have_count(0)
        notebook.run_all()
        explorers = (lab.folder / name).read_text("utf-8").count("<Explorer:")
        live = notebook.page.locator(".svm-picture[aria-label]")
        expect(live).to_have_count(explorers)
        return notebook

    return run


@pytest.fixture
def reader(request):
    fold_id, where = request.param
    if where == "python":
        return Reader(fold_id)
    notebook = request.getfixturevalue("running")(path_of(fold_id).name)
    return BrowserReader(fold_id, notebook)


@pytest.hookimpl(wrapper=True)
def pytest_pyfunc_call(pyfuncitem):
    result = yield
    if "reader" in pyfuncitem.funcargs:
        pyfuncitem.funcargs["reader"].finish()
    return result
