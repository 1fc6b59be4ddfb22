"""Checks on the data that users pass in. Each error names the row and the cure."""

from numbers import Real
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator
from sklearn.utils.class_weight import compute_class_weight
from sklearn.utils.multiclass import type_of_target
from sklearn.utils.validation import column_or_1d, validate_data

from svmlib._arrays import Array, Matrix, sum_of_squares
from svmlib._checks import check_choice, check_number


def forget_fit(model: BaseEstimator) -> None:
    """Drop the fitted attributes, so that a failed refit leaves no stale model."""
    for name in [name for name in vars(model) if name.endswith("_")]:
        delattr(model, name)


def check_points(model: BaseEstimator, X: Any, fitting: bool) -> Matrix:
    """X as finite float64 rows, dense or CSR."""
    if _is_plainly_fine(model, X, fitting):
        model.n_features_in_ = X.shape[1]
        return X if sparse.issparse(X) else np.ascontiguousarray(X)
    try:
        points = validate_data(
            model,
            X,
            reset=fitting,
            accept_sparse="csr",
            dtype=np.float64,
            order="C",
            ensure_all_finite=False,
            ensure_min_samples=0,
        )
    except ValueError as error:
        _explain_unreadable(X, error)
        raise
    if points.shape[0] == 0:
        raise ValueError("X has no rows (0 samples). Pass at least one point.")
    if sparse.issparse(points):
        is_canonical, points = points.has_canonical_format, sparse.csr_matrix(points)
        if not is_canonical:
            points = points.copy()
            points.sum_duplicates()
    if not np.isfinite(points.data if sparse.issparse(points) else points).all():
        cells = sparse.coo_matrix(points)
        k = np.flatnonzero(~np.isfinite(cells.data))[0]
        raise ValueError(
            f"X has {_non_finite(cells.data[k])} in row {cells.row[k]}, "
            f"{_column(X, cells.col[k])}. Drop the row or fill the gap "
            "(with SimpleImputer, say)."
        )
    return points


def check_labels(y: Any, n_rows: int) -> Array:
    """y as one class label for each row."""
    given, y = y, _one_per_row(y, n_rows)
    if y.dtype.kind in "OUf":
        # NumPy turns a NaN in a list of strings into the text "nan".
        for row, label in enumerate(given if isinstance(given, list) else y.tolist()):
            if _is_missing(label):
                raise ValueError(
                    f"y has no usable label in row {row}: it is {label!r} (missing, "
                    "NaN or infinite). Label the row or drop it."
                )
    if y.dtype.kind == "O":
        is_text = [isinstance(label, str) for label in y]
        if any(is_text) and not all(is_text):
            raise ValueError(
                f"y mixes text and numbers, first in row "
                f"{is_text.index(not is_text[0])}. Use one kind of label."
            )
        y = y if is_text[0] else np.array(y.tolist())
    if y.dtype.kind == "f" and type_of_target(y) == "continuous":
        raise ValueError(
            "Unknown label type: y is continuous. To predict a quantity use SVR; if "
            "these numbers name classes, pass y.astype(str)."
        )
    return y


def check_targets(y: Any, n_rows: int) -> Array:
    """y as one finite number for each row."""
    y = _one_per_row(y, n_rows)
    for row, target in enumerate(y.tolist() if y.dtype.kind not in "biuf" else ()):
        if not isinstance(target, Real):
            raise ValueError(
                f"y has {target!r} in row {row}, which is not a number. Drop the row, "
                "or use SVC if y holds classes."
            )
    y = y.astype(float)
    if not np.isfinite(y).all():
        row = np.flatnonzero(~np.isfinite(y))[0]
        raise ValueError(f"y has {_non_finite(y[row])} in row {row}. Drop the row.")
    return y


def check_weights(sample_weight: Any, n_rows: int) -> Array:
    if sample_weight is None:
        return np.ones(n_rows)
    weights = np.asarray(sample_weight, dtype=float)
    if weights.shape not in ((), (n_rows,)):
        raise ValueError(
            f"sample_weight has shape {weights.shape}, but X has {n_rows} rows. "
            "Give one weight for each row."
        )
    weights = np.broadcast_to(weights, n_rows).copy()
    bad = np.flatnonzero(~np.isfinite(weights) | (weights < 0))
    if len(bad):
        raise ValueError(
            f"sample_weight is {weights[bad[0]]} in row {bad[0]}. Weights must be "
            "finite and not negative."
        )
    if not weights.any():
        raise ValueError("Every sample_weight is zero. Make some weights non-zero.")
    return weights


def check_finite_price(C: Any) -> None:
    if isinstance(C, float) and np.inf == C:
        raise ValueError(
            "C must be a finite number: regression has no hard tube. For one that is "
            "all but hard, use a large C, such as 1e8."
        )
    check_number("C", C, above=0)


def weigh_classes(
    y: Array, weights: Array, class_weight: Any, balance_weights: bool = False
) -> tuple[Array, Array, Array]:
    """The classes with any weight, each row's weight with its class's, and theirs."""
    labels = np.unique(y)
    codes = labels.searchsorted(y)
    if isinstance(class_weight, dict):
        for label, weight in class_weight.items():
            check_number(f"class_weight[{label!r}]", weight, least=0)
    elif class_weight is not None:
        check_choice("class_weight, if not a dict,", class_weight, ["balanced"])
    if class_weight == "balanced":
        totals = np.bincount(codes, weights if balance_weights else None)
        factors = totals.sum() / np.count_nonzero(totals) / np.where(totals, totals, 1)
    elif class_weight is None:
        factors = np.ones(len(labels))
    else:
        factors = compute_class_weight(class_weight, classes=labels, y=y)
    weights = weights * factors[codes]
    present = np.bincount(codes, weights) > 0
    classes = labels[present]
    if len(classes) < 2:
        among = "" if weights.all() else " among the rows whose weight is not zero"
        raise ValueError(
            f"y has no more than one class{among}: {classes.tolist()}. A classifier "
            "needs examples of at least two classes."
        )
    return classes, weights, factors[present]


def _is_plainly_fine(model: BaseEstimator, X: Any, fitting: bool) -> bool:
    """The common case, for which scikit-learn's checks cost more than a small fit."""
    is_csr = type(X) is sparse.csr_matrix and X.has_canonical_format
    values = X.data if is_csr else X
    return (
        type(values) is np.ndarray
        and X.dtype == np.float64
        and X.ndim == 2
        and X.size > 0
        and (fitting or X.shape[1] == model.n_features_in_)
        and not hasattr(model, "feature_names_in_")
        and sum_of_squares(values) < np.inf  # one quick pass
    )


def _one_per_row(y: Any, n_rows: int) -> Array:
    if y is None:
        raise ValueError("fit requires y to be passed, but the target y is None.")
    y = column_or_1d(y, warn=True) if np.ndim(np.asarray(y)) != 1 else np.asarray(y)
    if len(y) != n_rows:
        raise ValueError(
            f"X has {n_rows} rows but y has {len(y)}. Give one y for each row."
        )
    if y.dtype.kind == "c":
        raise ValueError("Complex data not supported: y must be real.")
    return y


def _is_missing(label: Any) -> bool:
    if isinstance(label, float):
        return not np.isfinite(label)
    return label is None or type(label).__name__ in ("NAType", "NaTType")


def _non_finite(value: float) -> str:
    return "NaN" if np.isnan(value) else "infinity"


def _column(X: Any, index: int) -> str:
    name = f" ({X.columns[index]!r})" if hasattr(X, "columns") else ""
    return f"column {index}{name}"


def _explain_unreadable(X: Any, error: ValueError) -> None:
    """Raise a better error than NumPy's for empty, flat, ragged or textual X."""
    if sparse.issparse(X):
        return
    cells = np.asarray(X, dtype=object)
    if cells.shape == (0,):
        raise ValueError("X has no rows. Pass at least one point.") from None
    if cells.ndim == 1:
        if np.ndim(cells[0]):
            raise ValueError("X has rows of different lengths.") from None
        raise ValueError(
            "X must be a 2D array with one point a row, but is 1D. Reshape your data: "
            "X.reshape(-1, 1) for one feature, or [x] for one point."
        ) from None
    if cells.ndim == 2 and "could not convert" in str(error):
        for (row, column), cell in np.ndenumerate(cells):
            try:
                float(cell)
            except (TypeError, ValueError):
                raise ValueError(
                    f"X has {cell!r} in row {row}, {_column(X, column)}, which is not "
                    "a number. Encode categories first (with OneHotEncoder, say)."
                ) from None
