"""A short program that makes what is on screen, and needs nothing else."""

from textwrap import wrap

import numpy as np

from svmlib.scenes.playground.fitting import Fit

NO_ALLOWANCE = [
    "# OneClassSVM widens its region by its own error, which here would hide outliers.",
    "model.intercept_ -= model.certificate_.kkt_violation",
    "model.offset_ = -model.intercept_",
]


def program(fit: Fit, note: str) -> str:
    if fit.f is None:
        note = f"There is no model on screen, so this draws only the points. {note}"
    remarks = [f"# {line}" for line in wrap(note, 86)]
    parts = remarks, _imports(fit), _points(fit), _fitting(fit), _drawing(fit)
    return "\n".join(line for part in parts for line in part)


def _imports(fit: Fit) -> list[str]:
    model = "" if fit.f is None else f"{fit.shown['model']}, "
    return ["import numpy as np", f"from svmlib import {model}datasets, plots"]


def _points(fit: Fit) -> list[str]:
    (X, y), names = fit.data, fit.data.classes
    lines = [f"X = np.array({X.tolist()})" if len(X) else "X = np.empty((0, 2))"]
    if fit.f is not None and not fit.classifies:
        return lines + ["X, y = X[:, :1], X[:, 1]"] * (fit.shown["model"] == "SVR")
    # A class's shape follows from its place, so those before it are named too.
    classes = {k: names[k] for k in range(1, y.max(initial=0) + 1)}
    return [
        *lines,
        f"y = np.array({y.tolist()})",
        f"data = datasets.Dataset(X, y, {list(fit.data.features)}, {classes})",
    ]


def _fitting(fit: Fit) -> list[str]:
    if fit.f is None:
        return []
    name = fit.shown["model"]
    options = ", ".join(
        f"{argument}={'np.inf' if value == np.inf else repr(value)}"
        for argument, value in fit.arguments.items()
    )
    inputs = "X" if name == "OneClassSVM" else "X, y"
    lines = [f"model = {name}({options}).fit({inputs})"]
    if fit.progress:
        expect = "" if fit.certificate.converged else " Expect a ConvergenceWarning."
        lines.insert(0, f"# Stops SMO after step {fit.progress.step}.{expect}")
    return lines + NO_ALLOWANCE * fit.lacks_allowance


def _drawing(fit: Fit) -> list[str]:
    name = fit.shown["model"]
    if fit.f is None:
        return ["plots.points(data)"]
    if fit.classifies:
        options = ", margins=False" * (fit.is_flat or fit.lacks_margin)
        if name == "LinearSVC" and (fit.alpha > 0).any():  # it has no `support_`
            options += f", support={np.flatnonzero(fit.alpha > 0).tolist()}"
        return [f"plots.boundary(data, model{options})"]
    if name == "SVR":
        call = "tube((X, y), model.predict, model.epsilon, model.support_)"
    else:
        call = "region(X, model.decision_function, model.support_)"
    return [
        f"figure = plots.{call}",
        "(panel,) = figure.panels",
        f"panel.x.label, panel.y.label = {tuple(fit.data.features)}",
        "figure",
    ]
