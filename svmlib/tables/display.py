"""A report as text, and as HTML in which every name and label stays text."""

from html import escape
from typing import Protocol

import numpy as np
import pandas as pd
from sklearn.metrics import confusion_matrix, recall_score

from svmlib.certificate import Certificate
from svmlib.plots import Figure, charts
from svmlib.tables.search import Search

MOST_LISTED, MOST_DRAWN = 60, 15  # columns; classes


class Findings(Protocol):
    """What is shown of a `Report`."""

    task: str
    target: str
    score: float
    standard_error: float
    baseline: float
    support_share: float
    held_out: pd.DataFrame
    columns: pd.DataFrame
    choices: list[str]
    warnings: list[str]
    certificate: Certificate
    _grid: Search
    _balanced: bool


def as_text(report: Findings) -> str:
    lines = [_headline(report), *(f"Warning: {text}" for text in report.warnings)]
    lines += [*report.choices, _machine(report)]
    lines += [f"  {name}: {use}; {why}" for name, use, why in _columns(report)]
    return "\n".join(lines)


def as_html(report: Findings) -> str:
    def listed(sentences: list[str]) -> str:
        return f"<ul>{''.join(f'<li>{escape(text)}</li>' for text in sentences)}</ul>"

    # The last two classes keep MathJax away from a dollar sign in a name.
    classes = "svm-report tex2jax_ignore mathjax_ignore"
    parts = [f'<div class="{classes}" style="line-height: 1.5">']
    parts.append(f'<p style="font-size: 1.15em"><b>{escape(_headline(report))}</b></p>')
    if report.warnings:
        parts.append('<div style="border-left: 4px solid #d55e00; padding-left: .7em">')
        parts.append(f"<b>Warnings</b>{listed(report.warnings)}</div>")
    for figure in figures(report):
        data, metadata = figure._repr_mimebundle_()
        parts.append(
            f'<img src="data:image/png;base64,{data["image/png"]}" '
            f'alt="{escape(figure.alt)}" width="{metadata["image/png"]["width"]}" '
            'style="max-width: 100%; vertical-align: top">'
        )
    parts.append(f"<p><b>Choices</b></p>{listed([*report.choices, _machine(report)])}")
    parts.append('<table style="margin-left: 0">')
    for tag, row in [
        ("th", ("Column", "Use", "Why")),
        *(("td", r) for r in _columns(report)),
    ]:
        style = "text-align: left; padding: 0 .6em"
        cells = (f'<{tag} style="{style}">{escape(text)}</{tag}>' for text in row)
        parts.append(f"<tr>{''.join(cells)}</tr>")
    return "\n".join([*parts, "</table></div>"])


def figures(report: Findings) -> list[Figure]:
    true, predicted = (
        report.held_out[side].to_numpy() for side in ("true", "predicted")
    )
    if report.task == "regression":
        errors = charts.residuals(true, predicted, _short(report.target, 40))
    elif len(labels := np.unique(np.r_[true, predicted])) <= MOST_DRAWN:
        table = confusion_matrix(true, predicted, labels=labels)
        errors = charts.confusion(table, [_short(label, 18) for label in labels])
    else:
        labels = np.unique(true)
        found = recall_score(true, predicted, labels=labels, average=None)
        worst = np.argsort(found)[:MOST_DRAWN]
        names = [_short(label, 18) for label in labels[worst]]
        errors = charts.bars(names, found[worst], "share found", "The hardest classes")
    grid = report._grid
    return [
        errors,
        charts.heat_map(grid.scores, grid.C, grid.gamma, grid.best, _measure(report)),
    ]


def _measure(report: Findings) -> str:
    if report.task == "regression":
        return "R²"
    return "balanced accuracy" if report._balanced else "accuracy"


def _headline(report: Findings) -> str:
    if report.task == "regression":
        score = f"R² {report.score:.2f} ± {report.standard_error:.2f}"
        guess = f"the mean scores {round(report.baseline, 2) + 0:.2f}"
    else:
        score = f"{_measure(report)} {report.score:.1%} ± {report.standard_error:.1%}"
        guess = f"the commonest class scores {report.baseline:.1%}"
    return (
        f"Predicting {report.target}: {score} on {len(report.held_out):,} "
        "held-out rows. "
        f"The baseline, always {guess.replace(' scores', ', scores')}."
    )


def _machine(report: Findings) -> str:
    proof = report.certificate
    outcome = "converged" if proof.converged else "did not converge"
    share = proof.relative_gap or 0.0
    gap = f"{share:.2%}" if share > 1e-4 else "under 0.01%"
    return (
        f"{report.support_share:.0%} of the training rows are support vectors. "
        f"Certificate: the solver {outcome}, with primal {proof.primal:.4g}, dual "
        f"{proof.dual:.4g} and a duality gap of {gap}."
    )


def _columns(report: Findings) -> list[tuple[str, str, str]]:
    rows = sorted(
        report.columns.itertuples(name=None), key=lambda r: r[1] != "left out"
    )
    rest = [(f"{len(rows) - MOST_LISTED:,} more", "…", "see report.columns")]
    return rows[:MOST_LISTED] + rest * (len(rows) > MOST_LISTED)


def _short(label: object, length: int) -> str:
    text = " ".join(str(label).split())
    return text if len(text) <= length else f"{text[: length - 6]}…{text[-5:]}"
