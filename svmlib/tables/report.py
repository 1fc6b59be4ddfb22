"""What `fit_table` returns: the model, how good it is, and how it came about."""

import warnings
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import r2_score
from sklearn.pipeline import Pipeline

from svmlib._arrays import Array
from svmlib._files import csv_bytes, write_new
from svmlib.tables import cautions, display
from svmlib.tables.columns import Role, with_text_names
from svmlib.tables.search import Search


class Report:
    """A fitted model and its evidence. In a notebook it displays itself.

    Attributes
    ----------
    model
        A scikit-learn pipeline, fitted on the training rows, that takes a table.
    task, target
        "classification" or "regression", and the column that is predicted.
    score, standard_error, baseline
        Accuracy or R² on the held-out rows; its uncertainty; and the score of always
        answering with the commonest class, or the mean.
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
    ) -> None:
        self.model, self.task, self.target = model, task, target
        self.held_out, self.baseline, self.choices = held_out, baseline, choices
        self.score, self.standard_error = _score(task, *held_out.to_numpy().T)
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
        self, frame: pd.DataFrame, path: str | PathLike[str] = "predictions.csv"
    ) -> Path:
        """Write the table with its predictions as CSV, and return where.

        If the name is taken, the next free one is used: nothing is overwritten.
        """
        if Path(path).suffix.lower() != ".csv":
            raise ValueError(
                f"Predictions are saved as CSV: end {str(path)!r} with .csv."
            )
        predictions, title = self.predict(frame), f"predicted {self.target}"
        while title in frame:
            title += " (again)"
        cells = frame.astype(object).where(frame.notna(), "").to_numpy().tolist()
        rows = ([*row, value] for row, value in zip(cells, predictions.tolist()))
        return write_new(Path(path), csv_bytes([[*frame.columns, title], *rows]))

    def __repr__(self) -> str:
        return display.as_text(self)

    def _repr_html_(self) -> str:
        return display.as_html(self)


def _score(task: str, true: Any, predicted: Any) -> tuple[float, float]:
    n = len(true)
    if task == "classification":
        right = int(np.sum(true == predicted))
        share = np.clip(right, 1, n - 1) / n  # a perfect score keeps some doubt
        return right / n, float(np.sqrt(share * (1 - share) / n))
    errors = (true - predicted) ** 2 / (true.var() or 1.0)
    return float(r2_score(true, predicted)), float(errors.std() / np.sqrt(n))
