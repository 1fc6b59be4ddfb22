"""The form from the kernel's side. `test_browser.py` uploads to it and fits."""

import pytest

from svmlib import datasets, widgets


@pytest.mark.parametrize(
    ("stop", "told"),
    [(KeyboardInterrupt, "was interrupted"), (ValueError("Too few"), "Too few")],
)
def test_a_fit_that_stops_says_why(monkeypatch, stop, told):
    def fit_table(*_, **__):
        raise stop

    monkeypatch.setattr("svmlib.widgets.workbench.fit_table", fit_table)
    bench = widgets.Workbench(datasets.field_notes())
    bench._fit.click()
    assert told in bench._status.value
    assert bench.report is None and not bench.errors
