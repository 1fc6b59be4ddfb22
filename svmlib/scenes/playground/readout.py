"""The numbers beside the picture, and those of the point under the pointer."""

from typing import Any

import numpy as np

from svmlib.datasets import Dataset
from svmlib.plots.axes import number
from svmlib.plots.charts import percent
from svmlib.scenes.playground.fitting import Fit, fit_model
from svmlib.scenes.playground.views import View
from svmlib.scenes.scene import PENDING

NOT_DEFINED = "not defined"
ERROR_NAMES = {"SVR": "RMSE", "OneClassSVM": "outliers"}


def numbers(fit: Fit, spare: Dataset | None) -> dict[str, str]:
    """Without spare points the held-out error takes a second fit, so it waits."""
    readout, alpha = {}, fit.alpha
    if fit.classifies:
        name = "margin width" if len(fit.views) == 1 else "narrowest margin"
        readout[name] = _margin_width(fit)
    if not np.isnan(alpha).any():
        share = percent(float(np.mean(alpha > 0)))
        readout["support vectors"] = f"{np.sum(alpha > 0)} ({share})"
    name = ERROR_NAMES.get(fit.shown["model"], "error")
    readout[f"training {name}"] = _error(fit, fit.data)
    readout[f"held-out {name}"] = PENDING if spare is None else _error(fit, spare)
    return readout | {"duality gap": _gap(fit)}


def held_out_by_second_fit(fit: Fit) -> str:
    """The error on every fourth point, of the same kind of fit to all the others."""
    data = fit.data
    left_out = np.zeros(len(data.y), dtype=bool)
    left_out[np.argsort(data.y, kind="stable")[3::4]] = True
    loses_a_class = fit.classifies and set(data.y[~left_out]) != set(data.y)
    if not left_out.any() or loses_a_class:
        return "too few points"
    second = fit_model(data.rows(~left_out), fit.shown)
    return NOT_DEFINED if second.refusal else _error(second, data.rows(left_out))


def _error(fit: Fit, data: Dataset) -> str:
    value = fit.error(data)
    return number(value) if fit.shown["model"] == "SVR" else percent(value)


def _margin_width(fit: Fit) -> str:
    longest = max((m.w_squared for m in fit.views if not m.is_flat), default=0)
    if longest <= 0 or fit.lacks_margin or not fit.kernel.known_psd:
        return NOT_DEFINED
    return number(2 / np.sqrt(longest))


def _gap(fit: Fit) -> str:
    proof = fit.certificate
    if proof.gap is None:
        return "SGD has none"
    if not fit.kernel.known_psd or not np.isfinite(proof.gap):
        return NOT_DEFINED
    if proof.gap >= 1e-9:
        return number(proof.gap)
    # So small a gap beside broken KKT conditions is the work of rounding.
    return "below 1e-9" if proof.converged or fit.is_flat else NOT_DEFINED


def tip(fit: Fit, row: int) -> dict[str, Any]:
    """A heading, then the cells of a table with a row for each machine."""
    lines = [f"row {row}"]
    for view in (view for view in fit.views if view.rows[row]):
        values = {
            "α": view.alpha[row],
            "ξ": np.nan if fit.lacks_margin else _tidy(view.slack[row]),
            view.value_name: _tidy(view.value[row]),
        }
        known = [f"{k} = {number(v)}" for k, v in values.items() if not np.isnan(v)]
        kind = _kind(fit, view, row)
        brief = kind.rpartition(": ")[2] if view.name else kind
        lines += [view.name, "   ".join(known), brief]
    return {
        "text": "\n".join(line for line in lines if line),
        "columns": 3 if len(fit.views) > 1 else 2,
        "at": fit.data.X[row].tolist(),
    }


def _tidy(value: float) -> float:
    return 0.0 if abs(value) < 1e-9 else value


def _kind(fit: Fit, view: View, row: int) -> str:
    alpha, ceiling = view.alpha[row], view.ceiling[row]
    if np.isnan(alpha):
        return "SGD finds no α"
    if alpha == 0:
        return "α = 0: not a support vector"
    if np.isinf(ceiling):
        return "α > 0: support vector"
    # ν and class weights set ceilings of their own.
    is_C = "C" in fit.shown and ceiling == fit.arguments["C"]
    top = "C" if is_C else number(ceiling)
    if alpha >= ceiling * (1 - 1e-9):
        return f"α = {top}: bounded support vector"
    return f"0 < α < {top}: free support vector"
