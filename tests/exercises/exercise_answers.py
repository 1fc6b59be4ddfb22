"""Answers that a learner might write, and that no small change to a solution gives.

Each is the body of the exercise's function. The tests confirm which list it belongs in.
"""

PREAMBLE = """
import math
import numpy as np
import pandas as pd
from numpy.linalg import eigvalsh, norm
from scipy import linalg, optimize, spatial, special, stats
from sklearn import impute, metrics, preprocessing
from svmlib import SVC
"""
W = "w = (alpha * y) @ X\n"
SLACK = "slack = np.maximum(0, 1 - y * (X @ w + b))\n"
WANTS = f"{W}wants = y - X @ w\n"
PAIRS = "pos, neg = scores[y == 1], scores[y == 0]\n"
SHARES = "a = alpha / alpha.sum()\n"

RIGHT = {
    "0.1": [
        "return [sum(p * q for p, q in zip(x, w)) + b for x in X]",
        "return tuple((X * w).sum(axis=1) + b)",
        "return np.c_[X, np.ones(len(X))] @ np.r_[w, b]",
        "return pd.DataFrame(X).dot(w) + b",
        "X *= w\nreturn np.einsum('ij->i', X) + b",
    ],
    "0.4": [
        "return np.mean(y * f < 0)",
        "return np.array(np.mean(np.sign(f) != y))",
        "return 1 - metrics.accuracy_score(y, np.where(f >= 0, 1, -1))",
        "return sum((p > 0) != (q > 0) for p, q in zip(y, f)) / len(y)",
    ],
    "1.1": [
        "u = w / norm(w)\nreturn list(x - (w @ x + b) / norm(w) * u)",
        "return x - np.linalg.pinv([w]) @ [w @ x + b]",
        "x -= w * (x.dot(w) + b) / sum(w**2)\nreturn x",
    ],
    "1.3": [
        "s = min(abs(X @ w + b))\nreturn w[0] / s, w[1] / s, b / s",
        "s = min(t * (x @ w + b) for x, t in zip(X, y))\nreturn [*(w / s), b / s]",
    ],
    "1.4": [
        "w1, w2 = w\nreturn float(-w1 / w2 * x1 - b / w2)",
        "return np.linalg.solve([[w[1]]], [-b - w[0] * x1])",
        "return optimize.brentq(lambda x2: w @ [x1, x2] + b, -1e9, 1e9)",
    ],
    "2.2": [
        *(f"{WANTS}return wants[alpha > {t}].mean()" for t in (0, 1e-12, 1e-8, 1e-3)),
        f"{WANTS}return wants[alpha.argmax()]",
        f"{WANTS}return wants[np.flatnonzero(alpha)[-1]]",
        f"{WANTS}return np.median(wants[alpha > 1e-6 * alpha.max()])",
        f"{WANTS}return np.average(wants, weights=alpha)",
        f"{W}return -(max(X[y < 0] @ w) + min(X[y > 0] @ w)) / 2",
        "return SVC(kernel='linear', C=np.inf, solver='quadprog').fit(X, y).intercept_",
    ],
    "2.3": [
        "Q = np.outer(y, y) * (X @ X.T)\n"
        "return (2 * sum(alpha) - alpha @ Q @ alpha) ** -0.5",
        f"{W}return norm(w) / alpha.sum()",
        "ends = [np.average(X[y == k], 0, alpha[y == k]) for k in (1, -1)]\n"
        "return math.dist(*ends) / 2",
        f"{W}nearest = spatial.distance.cdist(X[y > 0], X[y < 0]).min()\n"
        "return min(nearest / 2, (2 * alpha.sum() - w @ w) ** -0.5)",
    ],
    "3.2": [
        "n = range(len(K))\n"
        "return [[K[i, i] + K[j, j] - K[i, j] - K[j, i] for j in n] for i in n]",
        "return np.maximum(0, np.add.outer(K.diagonal(), K.diagonal()) - 2 * K)",
        "values, vectors = np.linalg.eigh(K)\nphi = vectors * values.clip(0) ** 0.5\n"
        "return spatial.distance.cdist(phi, phi, 'sqeuclidean')",
    ],
    "3.3": [
        "z = math.sqrt(2 * gamma) * x\n"
        "return z**k * math.exp(-z * z / 2) / math.sqrt(math.factorial(k))",
        "return np.sign(x) ** k * stats.poisson.pmf(k, 2 * gamma * x**2) ** 0.5",
        "z = gamma**0.5 * x\n"
        "return (2**k / special.factorial(k)) ** 0.5 * np.exp(-z**2) * z**k",
    ],
    "3.4": [
        *(f"return eigvalsh(K).min() > {t}" for t in (-1e-12, -1e-10, -1e-8, -1e-6)),
        "return all(v >= 0 or np.isclose(v, 0) for v in linalg.eigvalsh(K))",
        "return np.allclose(K, K.T) and (np.linalg.eigvals(K).real > -1e-9).all()",
        "return int(eigvalsh(K).round(8)[0] >= 0)",
        "try:\n linalg.cholesky(K + 1e-9 * np.eye(len(K)))\n"
        "except linalg.LinAlgError:\n return False\nreturn True",
    ],
    "4.1": [
        "fines = [max(0, 1 - t * (x @ w + b)) for x, t in zip(X, y)]\n"
        "return 0.5 * norm(w) ** 2 + C * sum(fines)",
        "return sum(w**2) / 2 + C * len(y) * metrics.hinge_loss(y, X @ w + b)",
        "m = y * (X @ w + b)\nreturn np.array(w @ w / 2 + C * (1 - m[m < 1]).sum())",
    ],
    "4.2": [
        # The forces balance, so the middle support vector is always a free one.
        f"{WANTS}return np.median(wants[alpha > 0])",
        *(
            f"{WANTS}return wants[(alpha > {t}) & (alpha < C - {t})].mean()"
            for t in (0, 1e-12, 1e-8, 1e-3)
        ),
        f"{WANTS}return next(b for a, b in zip(alpha, wants) if 0 < a < C)",
        f"{WANTS}return wants[np.argmin(abs(alpha - C / 2))]",
        f"{WANTS}return np.median(wants[(alpha != 0) & ~np.isclose(alpha, C)])",
        f"{WANTS}return np.average(wants, weights=alpha * (C - alpha))",
    ],
    "5.2": [
        "return K.max() * (alpha @ (np.outer(y, y) * K) @ alpha)",
        "R = max(K[i, i] ** 0.5 for i in range(len(K)))\n"
        "return R**2 * np.einsum('i,j,i,j,ij', alpha, alpha, y, y, K)",
    ],
    "5.3": [
        *(f"return np.mean(alpha > {t})" for t in (1e-8, 1e-6, 1e-3)),
        "return np.count_nonzero(alpha) / alpha.size",
        "return 1 - np.isclose(alpha, 0).mean()",
        "return len([a for a in alpha if a > 1e-6 * max(alpha)]) / len(alpha)",
    ],
    "6.2": [
        "return [list(row).index(max(row)) for row in scores]",
        "return np.argsort(scores)[:, -1]",  # the last of any that tie
        "return special.softmax(scores, axis=1).argmax(-1)",
        "return pd.DataFrame(scores).idxmax(axis=1)",
    ],
    "6.3": [
        "return [row[i] / sum(row) for i, row in enumerate(table)]",
        "return preprocessing.normalize(table, 'l1').diagonal()",
        "return table.diagonal() / (table.sum(1) + 1e-12)",
    ],
    "6.4": [
        "left = list(range(len(duels)))\nwhile len(left) > 1:\n"
        " left.pop(0 if duels[left[0]][left[-1]] >= 0 else -1)\nreturn left[0]",
        "def play(d):\n if len(d) == 1:\n  return 0\n"
        " return 1 + play(d[1:, 1:]) if d[0, -1] > 0 else play(d[:-1, :-1])\n"
        "return np.int64(play(duels))",
    ],
    "7.2": [
        "return preprocessing.StandardScaler().fit(X_train).transform(X_test)",
        "return stats.zmap(X_test, X_train).tolist()",
        "X_test -= X_train.mean(0)\nreturn X_test / (X_train.var(0) ** 0.5 + 1e-12)",
    ],
    "7.3": [
        "return metrics.roc_auc_score(y, scores)",
        f"{PAIRS}return np.mean([(p > n) + (p == n) / 2 for p in pos for n in neg])",
        f"{PAIRS}return stats.mannwhitneyu(pos, neg)[0] / len(pos) / len(neg)",
        f"{PAIRS}return (1 + np.sign(np.subtract.outer(pos, neg)).mean()) / 2",
    ],
    "8.1": [
        "return [min(C, max(0, a + eta * (1 - h @ alpha))) for a, h in zip(alpha, H)]",
        "alpha += eta * (1 - alpha @ H)\nalpha[alpha < 0] = 0\nalpha[alpha > C] = C\n"
        "return alpha",
        "alpha = alpha.clip(0, C)\nreturn (alpha + eta - eta * H @ alpha).clip(0, C)",
    ],
    "8.3": [
        "return np.minimum(C * (y_i == 1) - y_i * alpha_i, "
        "C * (y_j == -1) + y_j * alpha_j)",
        "moves = (alpha_i, y_i), (alpha_j, -y_j)\n"
        "return min(max(-a / v, (C - a) / v) for a, v in moves)",
    ],
    "9.2": [
        "return w - eta * (lam * w - y * x * (y * (w @ x) <= 1))",
        "inside = 1 - y * np.dot(x, w) > 1e-9\nw *= 1 - eta * lam\n"
        "if inside:\n w += eta * y * x\nreturn list(w)",
    ],
    "9.3": [
        "rest = w - alpha * y * x\n"
        "return np.clip((1 - y * rest @ x) / (norm(x) ** 2 + 0.5 / C), 0, None)",
        "slope = lambda a: 1 - y * (w + (a - alpha) * y * x) @ x - a / C / 2\n"
        "return optimize.brentq(slope, 0, 1e9) if slope(0) > 0 else 0",
    ],
    "10.1": [
        "return [max(0, p - q - epsilon, q - p - epsilon) for p, q in zip(t, f)]",
        "return abs(t - np.clip(t, f - epsilon, f + epsilon))",
        "return np.where(abs(f - t) >= epsilon, abs(f - t) - epsilon, 0)",
    ],
    "10.3": [
        "return t - kernel_sum + (epsilon if beta <= 0 else -epsilon)",
        "return t - math.copysign(epsilon, beta) - kernel_sum",
        "return t - kernel_sum - epsilon * beta / abs(beta)",
    ],
    "11.2": [
        *(f"return np.mean(f < {t})" for t in (-1e-12, -1e-10, -1e-8, -1e-4, -1e-3)),
        "return np.mean((f < 0) & ~np.isclose(f, 0))",
        "return sum(round(score, 8) < 0 for score in f) / len(f)",
    ],
    "11.3": [
        f"{SHARES}return [(e - a) @ K @ (e - a) for e in np.eye(len(K))]",
        "mean = np.average(K, axis=0, weights=alpha)\n"
        "return K.diagonal() - 2 * mean + np.average(mean, weights=alpha)",
    ],
    "12.2": [
        "return pd.Series(test).fillna(pd.Series(train).median())",
        "return np.nan_to_num(test, nan=np.median(train[~np.isnan(train)]))",
        "filler = impute.SimpleImputer(strategy='median').fit(train[:, None])\n"
        "return filler.transform(test[:, None]).ravel()",
        "test[test != test] = np.nanpercentile(train, 50)\nreturn test",
    ],
    "12.3": [
        "return [[int(value == each) for each in known] for value in values]",
        "return np.column_stack([values == each for each in known]).astype(float)",
        "return pd.get_dummies(values).reindex(columns=known, fill_value=False)",
        "coder = preprocessing.OneHotEncoder(handle_unknown='ignore')\n"
        "sparse = coder.fit(known[:, None]).transform(values[:, None])\n"
        "return sparse[:, known.argsort().argsort()]",
    ],
}

WRONG = {
    "0.1": [
        "return X[:, 0] * w[0] + X[:, 1] * w[1] + b",
        "return (X * w + b).sum(axis=1)",
        "return (X @ w + b) / norm(w)",
        "return (X + b) @ w",
    ],
    "0.4": [
        "return np.mean(y * f < 1)",
        "return np.mean(y != np.round(f))",
        "return np.mean(y != (f > 0))",
        "return np.mean(abs(y - f) > 1)",
        "return np.mean((y < 0) & (f > 0))",
        "return abs(np.mean(y > 0) - np.mean(f > 0))",
        "return 1 - metrics.balanced_accuracy_score(y, np.sign(f))",
    ],
    "1.1": [
        "return x - abs(w @ x + b) / (w @ w) * w",
        "return x - (w @ x + b) / np.sum(w) ** 2 * w",
        "return x - (w * x + b) / (w @ w) * w",
        "return -b * w / (w @ w)",
    ],
    "1.3": [
        "return np.append(w, b) / (X @ w + b)[y > 0].min()",
        "return np.append(w, b) / -(X @ w + b)[y < 0].max()",
        "f = X @ w + b\nreturn np.append(w, b) / f[abs(f).argmin()]",
        "f = X @ w\nreturn np.append(w, b) * 2 / (f[y > 0].min() - f[y < 0].max())",
        "return np.append(w, b) / abs(b)",
    ],
    "1.4": [
        "return abs((w[0] * x1 + b) / w[1])",
        "return -(w[1] * x1 + b) / w[0]",
        "return -abs(w[0] / w[1]) * x1 - b / w[1]",
        "return -w[0] / w[1] * x1 + abs(b / w[1])",
    ],
    "2.2": [
        f"{WANTS}return wants[0]",
        f"{WANTS}return wants[:3].mean()",
        f"{WANTS}return np.median(wants)",
        f"{WANTS}return wants[alpha > 0.1].mean()",
        f"{WANTS}return wants[alpha > 0].sum() / 3",
        f"{WANTS}return (wants * (alpha > 0)).mean()",
        f"{W}return -(X @ w)[alpha > 0].mean()",
        f"{W}return -(X[y > 0].mean(0) + X[y < 0].mean(0)) @ w / 2",
    ],
    "2.3": [
        "return np.inf",
        "return 1e6",
        "return 0",
        "return alpha.sum() ** -0.5",
        "return spatial.distance.cdist(X[y > 0], X[y < 0]).min() / 2",
        f"{W}return (2 * alpha.sum() - np.sum(w) ** 2) ** -0.5",
        f"{W}return min(1 / norm(w), norm(w) / alpha.sum())",
        f"{W}return 0.999 * norm(w) / alpha.sum()",
        f"{W}return (min(X[y > 0] @ w) - max(X[y < 0] @ w)) / 2 / norm(w)",
    ],
    "3.2": [
        "return spatial.distance.cdist(K, K, 'sqeuclidean')",
        "d = np.diag(K) ** 0.5\nreturn (d[:, None] - d) ** 2",
        "d = np.diag(K) ** 2\nreturn d[:, None] + d - 2 * K",
    ],
    "3.3": [
        "return (2 * gamma) ** (k / 2) / k**0.5 * np.exp(-gamma * x**2) * x**k",
        "return stats.poisson.pmf(k, 2 * gamma * x**2) ** 0.5",
        "z = gamma * x\nreturn (2**k / math.factorial(k)) ** 0.5 / np.exp(z**2) * z**k",
    ],
    "3.4": [
        "return eigvalsh(K).min() > 0",
        "return eigvalsh(K).min() > -0.01",
        "return np.diag(K).min() > -1e-10",
        "return np.allclose(K, K.T)",
        "d = np.diag(K)\n"
        "return d.min() > -1e-9 and np.all(K**2 < np.outer(d, d) + 1e-9)",
        "return all(np.linalg.det(K[:k, :k]) > -1e-9 for k in range(1, len(K) + 1))",
        "return np.linalg.det(K) > -1e-9 and np.diag(K).min() > -1e-9",
    ],
    "4.1": [
        f"{SLACK}return np.sum(w) ** 2 / 2 + C * slack.sum()",
        f"{SLACK}return np.sum(abs(w)) ** 2 / 2 + C * slack.sum()",
        f"{SLACK}return (w @ w + b**2) / 2 + C * slack.sum()",
        f"{SLACK}return np.sum(w**2 / 2 + C * slack.sum())",
        f"{SLACK}return w @ w / 2 + C * slack[slack > 1].sum()",
        f"{SLACK}return w @ w / 2 + C * slack.sum() / norm(w)",
        "return w @ w / 2 + C * max(0, np.sum(1 - y * (X @ w + b)))",
    ],
    "4.2": [
        f"{WANTS}return wants[(alpha > 0) & (alpha < 1)].mean()",
        f"{WANTS}return wants[(alpha > 0) & (alpha < alpha.max())].mean()",
        f"{WANTS}return wants[(alpha > 0.1) & (alpha < C - 0.1)].mean()",
        f"{WANTS}return wants[alpha > 0][0]",
        f"{WANTS}return wants[alpha > 0][alpha[alpha > 0].argmax()]",
        f"{WANTS}return np.average(wants, weights=alpha)",
        f"{W}return -(max(X[y < 0] @ w) + min(X[y > 0] @ w)) / 2",
        "free = (alpha > 0) & (alpha < C)\nw = (alpha * y * free) @ X\n"
        "return np.mean((y - X @ w)[free])",
    ],
    "5.2": [
        "v = alpha * y\nreturn np.diag(K)[alpha > 0].max() * (v @ K @ v)",
        "v = alpha * y\nreturn norm(K, axis=1).max() * (v @ K @ v)",
        "v = alpha * y\nreturn np.diag(K).max() * norm(K @ v) ** 2",
        "v = alpha * y\n"
        "return (np.diag(K) - 2 * K.mean(0) + K.mean()).max() * v @ K @ v",
    ],
    "5.3": [
        "return np.mean(alpha > 0.01)",
        "return np.mean(alpha > alpha.min())",
        "return np.mean((alpha > 0) & (alpha <= 2))",
        "return np.sum(alpha > 0) / (len(alpha) + 1)",
        "return alpha.mean() / alpha.max()",
    ],
    "6.2": [
        "return scores.clip(0).argmax(axis=1)",
        "return scores.clip(-1, 1).argmax(axis=1)",
        "return (scores > scores.mean(axis=1, keepdims=True)).argmax(axis=1)",
        "return (scores - scores.mean(axis=0)).argmax(axis=1)",
    ],
    "6.3": [
        "return table.max(axis=1) / table.sum(axis=1)",
        "return np.diag(table) / (table.sum() / len(table))",
        "return 2 * np.diag(table) / (table.sum(0) + table.sum(1))",
    ],
    "6.4": [
        "best = 0\nfor j in range(1, len(duels)):\n"
        " best = j if duels[best, j] > 0 else best\nreturn best",
        "return (duels.sum(0) - duels.sum(1)).argmax()",
        "return len(duels) - 1 if duels[0, -1] > 0 else 0",
    ],
    "7.2": [
        "return (X_test - X_train.mean(0)) / X_test.std(0)",
        "return (X_test - X_train.min(0)) / np.ptp(X_train, axis=0)",
        "return (X_test - np.median(X_train, 0)) / X_train.std(0)",
    ],
    "7.3": [
        "return metrics.roc_auc_score(y, scores > 0)",
        "auc = metrics.roc_auc_score(y, scores)\nreturn max(auc, 1 - auc)",
        f"{PAIRS}return np.mean([(p > n) + (p == n) / 2 for p, n in zip(pos, neg)])",
        f"{PAIRS}return stats.mannwhitneyu(pos, neg)[0] / (len(y) / 2) ** 2",
        "return metrics.roc_auc_score(y, scores.argsort().argsort())",
    ],
    "8.1": [
        "return np.clip(alpha + eta * (1 - H @ alpha), 0, 1)",
        "return alpha + np.clip(eta * (1 - H @ alpha), 0, C)",
        "return np.clip(alpha, 0, C) + eta * (1 - H @ alpha)",
        "new = alpha + eta * (1 - H @ alpha)\n"
        "return np.where((new < 0) | (new > C), alpha, new)",
        "for i in range(len(H)):\n"
        " alpha[i] = np.clip(alpha[i] + eta * (1 - H[i] @ alpha), 0, C)\nreturn alpha",
    ],
    "8.3": [
        "return min(alpha_i, alpha_j, C - alpha_i, C - alpha_j)",
        "return min(C - y_i * alpha_i, C + y_j * alpha_j)",
        "return min(C - alpha_i, alpha_j if y_i == y_j else C - alpha_j)",
    ],
    "9.2": [
        "return (1 - eta * lam) * w + eta * y * x * (abs(w @ x) < 1)",
        "return (1 - eta * lam) * w + eta * y * x * (y * w @ x < norm(w))",
        "return (1 - eta * lam) * w + eta * y * x * max(0, 1 - y * w @ x)",
        "return w + eta * (y * x - lam * w) if y * w @ x < 1 else w",
        "w = (1 - eta * lam) * w\nreturn w + eta * y * x * (y * w @ x < 1)",
    ],
    "9.3": [
        "return max(0, alpha + (1 - y * w @ x - alpha / 2 / C) / (x @ x))",
        "return max(0, (1 - y * w @ x) / (x @ x + 1 / 2 / C))",
        "return max(0, alpha + (1 - y * w @ x - alpha / C) / (x @ x + 1 / C))",
        "return max(0, 2 * C * (1 - y * w @ x))",
    ],
    "10.1": [
        "return np.maximum(0, abs(t) - abs(f) - epsilon)",
        "return np.maximum(0, abs(abs(t) - abs(f)) - epsilon)",
        "return np.where(abs(t - f) > epsilon, abs(t - f - epsilon), 0)",
    ],
    "10.3": [
        "return t - kernel_sum - np.sign(t) * epsilon",
        "return t - kernel_sum - np.sign(t - kernel_sum) * epsilon",
        "return t - kernel_sum - np.sign(kernel_sum) * epsilon",
    ],
    "11.2": [
        "return np.mean(f < 1e-6)",
        "return np.mean(f < -1e-15)",
        "return np.mean(f > 1e-6)",
        "return np.mean(f[abs(f) > 1e-6] < 0)",
    ],
    "11.3": [
        "return np.diag(K) - 2 * K.mean(0) + K.mean()",
        "a = alpha / len(alpha)\nreturn np.diag(K) - 2 * K @ a + a @ K @ a",
        "a = alpha / 2\nreturn np.diag(K) - 2 * K @ a + a @ K @ a",
        f"{SHARES}return 1 - 2 * K @ a + a @ K @ a",
        f"{SHARES}return np.diag(K) - 2 * K @ a + a @ np.diag(K)",
    ],
    "12.2": [
        "return np.where(np.isnan(test), 2, test)",
        "return np.where(np.isnan(test), np.median(np.nan_to_num(train)), test)",
        "return np.where(test > 0, test, np.nanmedian(train))",
        "test[np.isnan(test).argmax()] = np.nanmedian(train)\nreturn test",
    ],
    "12.3": [
        "return values[:, None] == np.sort(known)",
        "return np.eye(len(known))[np.searchsorted(known, values) % len(known)]",
        "return np.eye(len(known))[(values[:, None] == known).argmax(axis=1)]",
        "return values[:, None] == np.intersect1d(values, known)",
    ],
}
