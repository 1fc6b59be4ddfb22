import pytest

from tests.classroom import each_program_run_once, make_assignment


@pytest.fixture
def assignment(tmp_path):
    return make_assignment(tmp_path / "own")


@pytest.fixture
def quickly():
    with each_program_run_once():
        yield
