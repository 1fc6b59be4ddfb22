"""Chapter 12 with no code: choose a file and a target, fit, and predict."""

import re
import warnings
from collections.abc import Callable
from contextlib import nullcontext, suppress
from html import escape
from pathlib import Path
from typing import Any

import ipywidgets as ipw
import pandas as pd

from svmlib.datasets import read_table
from svmlib.scenes.controls import Menu
from svmlib.tables import Report, fit_table
from svmlib.widgets.column import Column
from svmlib.widgets.controls import Upload, button, widget_for

TASKS = {
    "work it out": "",
    "classification": "classification",
    "regression": "regression",
}


class Workbench(Column):
    """Upload or name a file, pick its target, read the report and save predictions.

    Attributes
    ----------
    frame, report
        The table that was read, and the result of `fit_table`; None until then.

    Examples
    --------
    >>> from svmlib import datasets
    >>> Workbench(datasets.field_notes()).frame.shape
    (344, 11)
    """

    def __init__(self, path: str | Path | None = None) -> None:
        self.frame: pd.DataFrame | None = None
        self.report: Report | None = None
        self.errors: list[Exception] = []
        self._target = widget_for(Menu("target", {}))
        self._task = widget_for(Menu("task", TASKS))
        self._leave = ipw.SelectMultiple(description="leave out", rows=4)
        self._leave.style.description_width, self._leave.layout.width = "95px", "390px"
        self._preview, self._result, self._status = ipw.HTML(), ipw.HTML(), ipw.HTML()
        # Under ipywidgets 7 the bar goes below the form by itself, and an Output would
        # blank the form in Notebook 6, where widgetsnbextension 3.6.10 cannot make one.
        self._progress = None if ipw.__version__.startswith("7.") else ipw.Output()
        self._fit = button("Fit", lambda: self._guard(self._run))
        self._fit.button_style, self._fit.disabled = "primary", True
        self._first = self._chooser("your table", self._load)
        self._second = self._chooser("new rows", self._predict)
        self._second.layout.display = "none"
        settings = [ipw.VBox([self._target, self._task]), self._leave, self._fit]
        wrapping = {"flex_flow": "row wrap", "align_items": "center"}
        parts = [self._first, self._preview, ipw.Box(settings, layout=wrapping)]
        parts += [self._second, self._status, self._progress, self._result]
        super().__init__([part for part in parts if part is not None])
        self.add_class("svm-workbench")
        if path is not None:
            self._guard(lambda: self._load(read_table(path)))

    def _chooser(self, label: str, use: Callable[[pd.DataFrame], str]) -> ipw.HBox:
        name = ipw.Text(description=label, placeholder="a file's name, then Enter")
        name.style.description_width, name.layout.width = "95px", "390px"
        upload = Upload(description="Upload", tooltip="For files under 10 MB")

        def named(*_: Any) -> None:
            self._guard(lambda: use(read_table(name.value.strip().strip('"'))))

        def uploaded(_change: Any) -> None:
            if upload.value:
                self._guard(lambda: use(read_table(upload.file())))

        name.on_msg(named)  # Enter; `on_submit` is deprecated
        upload.observe(uploaded, "value")
        return ipw.HBox([name, button("Open", named), upload])

    def _load(self, frame: pd.DataFrame) -> str:
        self.frame, self.report = frame, None
        self._target.options = self._leave.options = list(frame.columns)
        self._target.value, self._leave.value = frame.columns[-1], ()
        preview = frame.head(4).to_html(index=False, max_cols=20, border=0)
        preview = re.sub(
            "<(t[dh])>", r'<\1 style="padding: 0 .5em; text-align: right">', preview
        )
        self._preview.value = _as_text(preview)
        self._fit.disabled, self._result.value, self._second.layout.display = (
            False,
            "",
            "none",
        )
        return f"{len(frame):,} rows and {frame.shape[1]:,} columns. Pick the target."

    def _run(self) -> str:
        assert self.frame is not None
        self.report, self._result.value, self._second.layout.display = None, "", "none"
        self._status.value = "Searching for C and γ…"
        target = self._target.value
        frame = self.frame.drop(
            columns=[name for name in self._leave.value if name != target]
        )
        failure: Exception = ValueError(
            "The fit was interrupted. Press Fit to start again."
        )
        # An Output would swallow an exception, so carry that out.
        with self._progress or nullcontext(), suppress(KeyboardInterrupt):
            try:
                self.report = fit_table(frame, target, task=self._task.value or None)
            except Exception as error:
                failure = error
        if self._progress:
            self._progress.clear_output()
        if self.report is None:
            raise failure
        self._result.value, self._second.layout.display = (
            self.report._repr_html_(),
            None,
        )
        return "Fitted. To predict new rows and save them, choose their file above."

    def _predict(self, frame: pd.DataFrame) -> str:
        assert self.report is not None
        with warnings.catch_warnings(
            record=True, action="always", category=UserWarning
        ) as doubts:
            path = self.report.save_predictions(frame)
        told = [str(doubt.message) for doubt in doubts or ()]
        return " ".join([f"Saved {len(frame):,} predictions as {path}.", *told])

    def _guard(self, action: Callable[[], str]) -> None:
        """Show what goes wrong in a callback, which ipywidgets would hide in a log."""
        try:
            message = action()
        except (ValueError, OSError) as problem:
            message = str(problem)
        except Exception as error:
            self.errors.append(error)
            message = f"Something went wrong: {type(error).__name__}: {error}"
        self._status.value = _as_text(f"<b>{escape(message)}</b>")

    def __repr__(self) -> str:
        return (
            "<Workbench: run the cell to upload a file, fit it and save predictions.>"
        )


def _as_text(html: str) -> str:
    style = "overflow-x: auto; line-height: 1.5"
    return f'<div class="tex2jax_ignore mathjax_ignore" style="{style}">{html}</div>'
