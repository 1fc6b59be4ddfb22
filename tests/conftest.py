import pytest
from playwright.sync_api import expect

from tools.lab import NoBrowser, chromium, running_lab

expect.set_options(timeout=60_000)
pytest.register_assert_rewrite("tests.geometry", "tests.course.reader")


@pytest.fixture(scope="module")
def lab():
    try:
        with running_lab() as lab:
            yield lab
    except NoBrowser as reason:
        pytest.skip(str(reason))


@pytest.fixture(scope="module")
def browser():
    try:
        with chromium() as browser:
            yield browser
    except NoBrowser as reason:
        pytest.skip(str(reason))
