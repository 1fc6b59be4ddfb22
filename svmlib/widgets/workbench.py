"""Chapter 12 with no code: choose a file and a target, fit, and predict."""

import warnings
from base64 import b64encode
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from html import escape
from pathlib import Path

import ipywidgets as ipw
import pandas as pd

from svmlib.datasets.raw import Question
from svmlib.scenes.controls import Menu, Tick
from svmlib.tables import Report, fit_table, saving
from svmlib.tables.columns import counted
from svmlib.widgets.column import Column
from svmlib.widgets.controls import button, labelled, widget_for
from svmlib.widgets.notices import notice, preview
from svmlib.widgets.table_picker import WRAPPING, TablePicker

TASKS = {
    "work it out": "",
    "classification": "classification",
    "regression": "regression",
}
STYLE = Path(__file__).with_name("workbench.css")
LARGEST_LINK = 20_000_000  # bytes; the link holds the file, so works on any server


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
        self._first = TablePicker("your table", self._load, self._guard)
        self._target = widget_for(Menu("target", {}))
        self._task = widget_for(Menu("task", TASKS))
        self._groups, self._time = (widget_for(Menu(k, {})) for k in ("groups", "time"))
        self._leave = ipw.SelectMultiple(rows=5, **labelled("leave out"))
        self._keep = ipw.SelectMultiple(rows=5, **labelled("keep"))
        self._balanced = widget_for(Tick("balanced", False))
        self._status, self._result, self._saved = ipw.HTML(), ipw.HTML(), ipw.HTML()
        # Under ipywidgets 7 the bar goes below the form by itself, and an Output would
        # blank the form in Notebook 6, where widgetsnbextension 3.6.10 cannot make one.
        self._progress = None if ipw.__version__.startswith("7.") else ipw.Output()
        self._fit = button("Fit", self._run)
        self._fit.button_style, self._fit.disabled = "primary", True
        self._second = TablePicker("new rows", self._predict, self._guard)
        self._again = button("Predict", self._predict, "With the model above")
        settings = [self._target, self._task, self._groups, self._time]
        settings += [self._leave, self._keep]
        for control in [*settings, self._balanced]:
            control.observe(lambda _: self._outdate(), "value")
        self._last = _step(
            "3. Predict new rows", "", self._second, self._again, self._saved
        )
        self._last.layout.display = "none"
        style = ipw.HTML(f"<style>{STYLE.read_text('utf-8')}</style>")
        super().__init__(
            [
                style.add_class("svm-style"),
                _step("1. Open a table", "", self._first),
                _step(
                    "2. Fit a model",
                    "If rows belong together, name the column that says how in "
                    "<i>groups</i>. To predict the future, name a <i>time</i>. "
                    "<i>keep</i> uses columns that would be left out, and "
                    "<i>balanced</i> weighs all classes alike. Where a warning says "
                    "to pass one of these, set it here.",
                    ipw.Box(settings, layout=WRAPPING),
                    ipw.Box([self._fit, self._balanced], layout=WRAPPING),
                    *filter(None, [self._status, self._progress, self._result]),
                ),
                self._last,
            ]
        )
        self.add_class("svm-workbench")
        if path is not None:
            self._first.choose(path)

    def _load(self) -> None:
        file = self._first.file
        self.frame, self._fit.disabled = file.frame if file else None, file is None
        self._forget_the_model()
        if file is None:
            return
        names = list(file.frame.columns)
        if names != list(self._leave.options):  # or the choices still hold
            self._target.options = self._leave.options = self._keep.options = names
            is_full = file.frame.notna().mean() > 0.5  # unlike a column of remarks
            self._target.value = [names[-1], *file.frame.columns[is_full]][-1]
            self._balanced.value = False
            for menu in (self._groups, self._time):
                menu.options = [("none", ""), *zip(names, names)]
                menu.value = ""

    def _outdate(self) -> None:
        """The report stays to be read, but its model must not pass for the new one."""
        if self.report is not None:
            told = "The report below is for the earlier choices. Press Fit again."
            self._status.value, self._last.layout.display = notice("note", told), "none"

    def _forget_the_model(self) -> None:
        self.report, self._last.layout.display = None, "none"
        self._status.value = self._result.value = self._saved.value = ""

    def _run(self) -> None:
        self._forget_the_model()
        self._status.value = notice("done", "Searching for C and γ…")
        with self._guard(self._status):
            try:
                self.report = self._fitted()
            except Question as question:
                self._first.ask(question)
                raise ValueError("Answer the question above, and fit again.") from None
            self._result.value = self.report._repr_html_()
            self._status.value = notice("done", "Fitted. Step 3 is below the report.")
            self._last.layout.display = None
            self._again.layout.display = None if self._second.file else "none"

    def _fitted(self) -> Report:
        assert self.frame is not None
        target, groups, time = self._target.value, self._groups.value, self._time.value
        unused = [k for k in self._leave.value if k not in (target, groups, time)]
        failure: Exception = ValueError(
            "The fit was interrupted. Press Fit to start again."
        )
        report = None
        # An Output would swallow an exception, so carry that out.
        with self._progress or nullcontext(), suppress(KeyboardInterrupt):
            try:
                report = fit_table(
                    self.frame.drop(columns=unused),
                    target,
                    task=self._task.value or None,
                    keep=[k for k in self._keep.value if k not in self._leave.value],
                    groups=groups or None,
                    time=time or None,
                    balanced=self._balanced.value,
                )
            except Exception as error:
                failure = error
        if self._progress:
            self._progress.clear_output()
        if report is None:
            raise failure
        return report

    def _predict(self) -> None:
        file, report = self._second.file, self.report
        self._saved.value, self._again.layout.display = "", "none"
        if not (file and report):
            return
        with self._guard(self._saved):
            with warnings.catch_warnings(
                record=True, action="always", category=UserWarning
            ) as doubts:
                values = report.predict(file.frame)
                title = saving.title_for(report.target, file.frame)
                path = saving.save(file, title, values, Path(saving.name_for(file)))
            told = f"Saved {counted(len(values), 'prediction')} as {path}."
            shown = pd.concat([pd.Series(values, name=title), file.frame], axis=1)
            self._second.preview.value = ""
            self._saved.value = (
                notice("done", told, _link(path))
                + "".join(notice("note", str(doubt.message)) for doubt in doubts or ())
                + preview(shown)
            )

    @contextmanager
    def _guard(self, status: ipw.HTML) -> Iterator[None]:
        """Show what goes wrong in a callback, which ipywidgets would hide in a log."""
        try:
            yield
        except (ValueError, OSError) as problem:
            status.value = notice("error", str(problem))
        except Exception as error:
            self.errors.append(error)
            told = f"Something went wrong: {type(error).__name__}: {error}"
            status.value = notice("error", told)

    def __repr__(self) -> str:
        return (
            "<Workbench: run the cell to upload a file, fit it and save predictions.>"
        )


def _step(title: str, hint: str, *parts: ipw.Widget) -> ipw.VBox:
    heading = ipw.HTML(
        f'<div class="svm-title">{title}</div><div class="svm-hint">{hint}</div>'
    )
    return ipw.VBox([heading, *parts]).add_class("svm-step")


def _link(path: Path) -> str:
    if path.stat().st_size > LARGEST_LINK:
        return " It is too large for a link: download it from the file browser."
    address = (
        f"data:application/octet-stream;base64,{b64encode(path.read_bytes()).decode()}"
    )
    return f' <a download="{escape(path.name)}" href="{address}">Download it</a>'
