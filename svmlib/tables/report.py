"""What `fit_table` returns: the model, how good it is, and how it came about."""

import warnings
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd
from sklearn.pipeline import Pipeline

from svmlib._arrays import Array
from svmlib.datasets.raw import Source, read_bytes
from svmlib.datasets.table_file import TableFile
from svmlib.tables import cautions, display, saving
from svmlib.tables.columns import Role, with_text_names
from svmlib.tables.design import Design
from svmlib.tables.search import Search

DEFAULT_NAME = "predictions.csv"


class Report:
    """A fitted model and its evidence. In a notebook it displays itself.

    Attributes
    ----------
    model
        A scikit-learn pipeline, fitted on the training rows, that takes a table.
    task, target
        "classification" or "regression", and the column that is predicted.
    score, standard_error, baseline
        Accuracy, balanced accuracy or R² on the held-out rows; its uncertainty; and
        the score of always answering with the commonest class, or the mean.
    held_out
        The true and the predicted value of each held-out row.
    columns
        What was done with each column, and why.
    choices, warnings
        Sentences on the other decisions, and on reasons for doubt.
    support_share, certificate
        The share of training rows that are support vectors, and the solver's proof.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> from svmlib import fit_table
    >>> iris = load_iris(as_frame=True).frame
    >>> fit_table(iris, "target", progress=False).predict(iris.head(2))
    array([0, 0])
    """

    _balanced = False  # version 0.1 stored reports without it

    def __init__(
        self,
        model: Pipeline,
        task: str,
        target: str,
        held_out: pd.DataFrame,
        baseline: float,
        choices: list[str],
        roles: dict[str, Role],
        grid: Search,
        training: pd.DataFrame,
        design: Design | None = None,
    ) -> None:
        self.model, self.task, self.target = model, task, target
        self.held_out, self.baseline, self.choices = held_out, baseline, choices
        true, predicted = held_out.to_numpy().T
        design = design or Design(task, true)
        self.score = float(design.credits(predicted).mean())
        self.standard_error = design.standard_error(predicted)
        self._balanced = design.balanced
        reasons = [role[:2] for role in roles.values()]
        self.columns = pd.DataFrame(reasons, list(roles), ["use", "why"])
        self.warnings: list[str] = []
        svm = getattr(model[-1], "regressor_", model[-1])
        self.support_share = len(svm.support_) / len(training)
        self.certificate = svm.certificate_
        self._grid = grid
        self._known = {
            name: (column.min(), column.max())
            if column.dtype.kind == "f"
            else set(column)
            for name, column in training.items()
        }

    def predict(self, frame: pd.DataFrame) -> Array:
        """A prediction for each row. Columns are found by name; others are ignored.

        It warns of unseen categories, of text among numbers and of far-out values.
        """
        frame, tidy = with_text_names(frame), self.model[0]
        if len(frame) == 0:
            raise ValueError("The table has no rows to predict.")
        table = tidy.transform(frame)
        for doubt in cautions.about_new_rows(frame, table, tidy.roles, self._known):
            warnings.warn(doubt, stacklevel=2)
        return self.model[1:].predict(table)

    def save_predictions(
        self, frame: pd.DataFrame | Source, path: str | PathLike[str] = DEFAULT_NAME
    ) -> Path:
        """Write the table with one more column, of predictions, and return where.

        A file, or a table just as `read_table` gave it, comes back cell for cell and in
        its own dialect. Any other table is written as CSV. If the name is taken, the
        next free one is used: nothing is overwritten.
        """
        source: Any = frame
        table: Any = frame
        if isinstance(frame, str | PathLike) or hasattr(frame, "read"):
            source = TableFile(*read_bytes(source))
            table = source.frame
            if source.notes:
                warnings.warn(f"{source.name}: {' '.join(source.notes)}", stacklevel=2)
            if path == DEFAULT_NAME:
                path = saving.name_for(source)
        predictions, title = self.predict(table), saving.title_for(self.target, table)
        return saving.save(source, title, predictions, Path(path))

    def __repr__(self) -> str:
        return display.as_text(self)

    def _repr_html_(self) -> str:
        return display.as_html(self)
