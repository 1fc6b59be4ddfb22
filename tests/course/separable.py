"""Whether a hard margin exists, by linear programming and not by an SVM."""

import numpy as np
from scipy.optimize import linprog


def separable(features, y):
    """Whether some w and b give every row y(wᵀx + b) ≥ 1."""
    rows = np.asarray(y)[:, None] * np.column_stack([features, np.ones(len(y))])
    cost = np.zeros(rows.shape[1])
    return linprog(cost, -rows, -np.ones(len(y)), bounds=(None, None)).success
