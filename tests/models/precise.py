"""A judge that shares no code with svmlib: a plain active-set method, in 120 digits."""

from decimal import Decimal, localcontext

import numpy as np

exact = np.vectorize(lambda x: Decimal(float(x)), otypes=[object])


def optimum(kind, X, y, kernel, gamma, C=1.0, nu=0.5, epsilon=0.1):
    """The best objective, for a kernel of degree 3 with coef0 = 0 if it is "poly"."""
    with localcontext(prec=120):
        X, y, n = exact(X), exact(y), len(y)
        gamma, C, nu, epsilon = exact([gamma, C, nu, epsilon])
        if kernel == "rbf":
            K = np.exp(-gamma * ((X[:, None] - X) ** 2).sum(axis=2))
        else:
            K = X @ X.T if kernel == "linear" else (gamma * (X @ X.T)) ** 3
        ones = exact(np.ones(n))
        if kind.endswith("SVR"):
            K, signs = np.tile(K, (2, 2)), np.r_[ones, -ones]
            p = np.r_[-y, y] + (epsilon if kind == "SVR" else 0)
        else:
            signs = ones if kind == "OneClassSVM" else 2 * y - 1
            p = -ones if kind == "SVC" else 0 * ones
        sides = [signs > 0, signs < 0] if kind.startswith("Nu") else [signs != 0]
        total = 0 * C if kind in ("SVC", "SVR") else nu * C * n / len(sides)
        alpha = sum(
            side * (total / int(side.sum())) for side in 1 * np.array(sides, object)
        )
        Q = K * np.outer(signs, signs)
        alpha = minimise(Q, p, C, np.array(sides, object) * signs, alpha + 0 * p)
        return float(-alpha @ Q @ alpha / 2 - p @ alpha)


def minimise(Q, p, C, A, alpha):
    """½αᵀQα + pᵀα, in the box and with Aα as it is."""
    tiny = Decimal("1e-45")
    Q = Q + np.diag([tiny * (abs(Q).max() or 1 / C)] * len(p))
    free = (alpha > 0) & (alpha < C)
    free[[np.flatnonzero(row)[0] for row in A]] = True
    for _ in range(2000):
        f, m = np.flatnonzero(free), len(A)
        system = np.block(
            [[Q[np.ix_(f, f)], A[:, f].T], [A[:, f], exact(np.zeros((m, m)))]]
        )
        answer = eliminate(system, np.r_[-(Q[f] @ alpha + p[f]), [Decimal(0)] * m])
        move, b = answer[:-m], answer[-m:]
        walls = [
            (((C if step > 0 else 0) - alpha[i]) / step, i, C if step > 0 else 0 * C)
            for i, step in zip(f, move)
            if step and abs(A[:, i]) @ abs(A[:, f]).sum(axis=1) > 1  # it has a partner
        ]
        length, i, wall = min(walls, default=(1, 0, 0))
        alpha[f] += min(length, 1) * move
        if length < 1:
            alpha[i], free[i] = wall, False
            continue
        slope = Q @ alpha + p + b @ A
        urge = np.where(free, 0, np.where(alpha == 0, -slope, slope))
        if urge.max() <= tiny * (abs(Q) @ alpha + abs(p)).max():
            return alpha
        free[urge.argmax()] = True
    raise AssertionError("The judge is going round in circles.")


def eliminate(matrix, right):
    table = np.column_stack([matrix, right])
    for k in range(len(table)):
        best = k + abs(table[k:, k]).argmax()
        table[[k, best]] = table[[best, k]]
        row = table[k] / table[k, k]
        table -= np.outer(table[:, k], row)
        table[k] = row
    return table[:, -1]
