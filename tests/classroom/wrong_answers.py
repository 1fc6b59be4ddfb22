"""Answers that students might give to the assignments, and the marks that each loses.

Every table is keyed by the assignment's number.
"""

from typing import NamedTuple


class Slip(NamedTuple):
    """The model answer in `cell`, with `old` changed to `new`."""

    name: str
    cell: str
    old: str
    new: str
    loses: int


class Rewrite(NamedTuple):
    """Another body for the function in `cell`."""

    name: str
    cell: str
    body: str
    loses: int


WRONG = {
    1: [
        Slip("Euclidean", "q1_tolerance", "np.abs(w).sum()", "np.linalg.norm(w)", 10),
        Slip("negative tolerance", "q1_tolerance", "max(0.0,", "max(-np.inf,", 10),
        Slip("large ridge", "q3_primal", "[1e-8]", "[1.0]", 10),
        Slip("two features only", "q3_primal", "[1.0] * d", "[1.0] * 2", 10),
        Slip("no equality", "q4_dual", "meq=1", "meq=0", 10),
        Slip("no demands", "q4_dual", "np.asarray(m, dtype=float)", "np.ones(N)", 10),
        Slip("the bias of chapter 2", "q4_recover", "y * m - X", "y - X", 10),
        Slip("dust counts", "q4_recover", "1e-6 * alpha.max()", "0", 10),
        Slip("fixed threshold", "q4_recover", "1e-6 * alpha.max()", "1e-6", 10),
        Slip("one side of |w|", "q5_robust", "[eye, zero,", "[0 * eye, zero,", 15),
        Rewrite(
            "rescales the ordinary line",
            "q5_robust",
            """
            w, b = solve_primal(X, y, np.ones(len(y)))
            room = 1 - delta * np.abs(w).sum()
            return (w / room, b / room) if room > 0 else None
            """,
            15,
        ),
    ],
    2: [
        Slip("maximum", "q1_intersection", "np.minimum", "np.maximum", 5),
        Slip("one-hot", "q1_features", "> np.arange", "== np.arange", 10),
        Slip("ignores top", "q1_features", "arange(top)", "arange(X.max())", 10),
        Slip("a row of vectors", "q3_witness", "vectors[:, 0]", "vectors[0]", 10),
        Slip("fixed tolerance", "q3_witness", " * np.abs(values).max()", "", 10),
        Rewrite("pixels repeat", "q4_anova", "return (X @ Z.T) ** n", 15),
        Slip("a short table", "q4_anova", "(n + 1, len(X)", "(7, len(X)", 5),
        Slip("slides only z", "q5_average", "slide(X, s)", "X", 10),
    ],
    3: [
        Slip("C for 1/C", "q1_squared", "np.eye(N) / C", "np.eye(N) * C", 15),
        Slip("b from all points", "q1_squared", "[alpha > 1e-6 * alpha.max()]", "", 5),
        Slip("the median", "q2_bias", "np.sum(y > 0)", "len(y) // 2", 10),
        Slip("no empty box", "q3_count", "count = 1", "count = 0", 10),
        Slip("open boxes", "q3_count", "low <= X", "low < X", 10),
        Slip("refits all support", "q4_lazy", "2 * alpha + xi >= 1", "alpha > 0", 10),
        Slip("no factor of 2", "q4_lazy", "2 * alpha + xi", "alpha + xi", 15),
        Slip("zero is right", "q4_lazy", "refit(i) <= 0", "refit(i) < 0", 5),
    ],
    4: [
        Rewrite("deals rows", "q1_folds", "return np.arange(len(groups)) % k", 10),
        Rewrite("deals by name", "q1_folds", "return groups % k", 10),
        Slip("leak", "q2_predictions", "X[train].mean(", "X.mean(", 10),
        Slip("keeps zeros", "q3_train", "signs != 0", "signs != 2", 10),
        Slip("charges for zeros", "q3_decode", " * (M != 0)", "", 10),
        Slip("signs alone", "q3_decode", "F[:, None, :]", "np.sign(F)[:, None]", 10),
        Slip("no square root", "q4_rule", "np.sqrt(len(best))", "len(best)", 10),
        Slip("ddof of 0", "q4_rule", "ddof=1", "ddof=0", 10),
        Slip("one-sided", "q5_sign_test", "2 * tail", "tail", 10),
        Slip("overflow", "q5_sign_test", "2 ** (a + b)", "2.0 ** (a + b)", 10),
    ],
    5: [
        Slip("smallest first", "q2_start", "argsort(-C)", "argsort(C)", 10),
        Slip("positive only", "q2_start", "y[k] * delta > 0", "y[k] > 0", 10),
        Slip("the classifier's bias", "q3_bias", "- y * p", "+ y", 10),
        Slip("ignores the start", "q4_smo", "np.flatnonzero(beta)", "[]", 20),
        Slip("ignores p", "q4_smo", "-y * p.astype(float)", "1.0 * y", 10),
        Slip("no cache", "q4_smo", "row = cache(row)", "", 10),
        Slip(
            "builds the whole matrix",
            "q4_smo",
            "row = cache(row)",
            "row = [row(k) for k in range(len(y))].__getitem__",
            10,
        ),
        Slip("stops early", "q4_smo", "slope.max() <= tol", "slope.max() <= 0.5", 35),
        Slip("p not shifted", "q5_problem", " - shift * K.sum(axis=1)", "", 10),
        Slip("the other quantile", "q5_problem", "C * (1 - tau)", "C * tau", 10),
    ],
    6: [
        Slip("a 50 % interval", "q1_interval", "[2.5, 97.5]", "[25, 75]", 5),
        Slip(
            "unpaired",
            "q1_interval",
            "- right_b",
            "- np.random.default_rng(1).permutation(right_b)",
            5,
        ),
        Slip("no scaler", "q2_recipe", "(StandardScaler(), SVC())", "(SVC())", 10),
        Slip(
            "no search", "q2_recipe", "GridSearchCV(model, grid, cv=folds)", "model", 10
        ),
    ],
}

# Each gives the right values, and fails only because a library did the work.
HANDED_OVER = {
    1: [
        Rewrite(
            "scipy",
            "q3_primal",
            """
            from scipy.optimize import minimize as mine
            A = y[:, None] * np.column_stack([X, np.ones(len(y))])
            walls = {"type": "ineq", "fun": lambda z: A @ z - m, "jac": lambda z: A}
            z = mine(
                lambda z: z[:-1] @ z[:-1] / 2,
                np.zeros(A.shape[1]),
                constraints=walls,
                tol=1e-10,
            ).x
            return z[:-1], z[-1]
            """,
            10,
        ),
        Rewrite(
            "svmlib",
            "q4_dual",
            """
            from svmlib import problem, solvers
            dual = problem.DualProblem(X @ X.T, y, 1e3, -m)
            return solvers.solve(dual, tol=1e-9).alpha
            """,
            10,
        ),
    ],
    2: [
        Rewrite(
            "scikit-learn",
            "q1_intersection",
            """
            from sklearn.metrics.pairwise import manhattan_distances as apart
            return (X.sum(axis=1)[:, None] + Z.sum(axis=1) - apart(X, Z)) / 2
            """,
            5,
        ),
    ],
    3: [
        Rewrite(
            "svmlib",
            "q1_squared",
            """
            model = SVC(kernel="precomputed", C=np.inf, tol=1e-9)
            model.fit(K + np.eye(len(y)) / C, y)
            return model.alpha_, model.intercept_[0]
            """,
            15,
        ),
    ],
    4: [
        Rewrite(
            "scikit-learn",
            "q2_predictions",
            """
            from sklearn.preprocessing import StandardScaler
            predicted = y.copy()
            for k in set(fold):
                Z = StandardScaler().fit(X[fold != k]).transform(X)
                predicted[fold == k] = fit(Z[fold != k], y[fold != k])(Z[fold == k])
            return predicted
            """,
            10,
        ),
    ],
    5: [
        Rewrite(
            "svmlib",
            "q4_smo",
            """
            K = np.array([row(k) for k in range(len(y))])
            return solve(DualProblem(K, y, C, p, y @ start), tol=1e-9).alpha
            """,
            35,
        ),
        Rewrite(
            "quadprog",
            "q4_smo",
            """
            from quadprog import solve_qp as my_step
            eye = np.eye(len(y))
            Q = np.outer(y, y) * [row(k) for k in range(len(y))] + 1e-7 * eye
            A, h = np.vstack([y, eye, -eye]), np.r_[y @ start, 0 * C, -C]
            return my_step(Q, -p, A.T, h, meq=1)[0].clip(0, C)
            """,
            35,
        ),
    ],
    6: [
        Rewrite(
            "scikit-learn",
            "q1_interval",
            """
            from sklearn.utils import resample
            gain, random = 1.0 * right_a - right_b, np.random.RandomState(0)
            draws = resample(gain, n_samples=2000 * len(gain), random_state=random)
            return np.percentile(draws.reshape(2000, -1).mean(axis=1), [2.5, 97.5])
            """,
            5,
        ),
    ],
}

# Right, though not the model answer.
ALSO_RIGHT = {
    1: [
        Slip("a smaller ridge", "q3_primal", "1e-8", "1e-12", 0),
        Slip("a larger ridge", "q3_primal", "1e-8", "1e-6", 0),
        Slip("a larger dual ridge", "q4_dual", "1e-8", "1e-6", 0),
        Slip("dust left in", "q4_dual", "np.maximum(alpha, 0)", "alpha", 0),
        Slip("a smaller ridge on u", "q5_robust", "1e-8", "1e-10", 0),
        Rewrite(
            "the primal's multipliers",
            "q4_dual",
            """
            A = y[:, None] * np.column_stack([X, np.ones(len(y))])
            G = np.diag([1.0] * X.shape[1] + [1e-8])
            return list(solve_qp(G, np.zeros(len(G)), A.T, m)[4])
            """,
            0,
        ),
    ],
    2: [
        Slip("Boolean features", "q1_features", ".astype(float)", "", 0),
        Slip("spare features", "q1_features", "arange(top)", "arange(top + 3)", 0),
        Slip("a list", "q3_witness", "vectors[:, 0]", "list(-7 * vectors[:, 0])", 0),
    ],
    3: [
        Slip("a needless ridge", "q1_squared", "(N) / C", "(N) * (1 / C + 1e-8)", 0),
        # The slacks cancel in the average, because Σ αᵢyᵢ = 0.
        Slip("b without slack", "q1_squared", "y * (1 - alpha / C)", "y", 0),
        Slip("a list", "q4_lazy", "return wrong", "return wrong.tolist()", 0),
    ],
    4: [
        Slip("another deal", "q1_folds", "[1] % k", "[1] * -1 % k", 0),
        Slip("NumPy warns", "q3_decode", "    return", "    np.log(0)\n    return", 0),
    ],
    5: [
        Slip("first-order pairs", "q4_smo", "(slope / np.sqrt(kappa))", "slope", 0),
    ],
    6: [
        Slip("another seed", "q1_interval", "default_rng(0)", "default_rng(7)", 0),
        Rewrite(
            "chapter 7's grid, scaled to [−1, 1]",
            "q2_recipe",
            """
            from sklearn.preprocessing import MinMaxScaler
            from svmlib.selection import grid_search
            Cs, gammas = [0.1, 1, 10, 100, 1000], [1e-4, 1e-3, 1e-2, 0.1, 1]
            scaler = MinMaxScaler((-1, 1))
            return grid_search(X, y, Cs, gammas, preprocess=scaler).best_estimator_
            """,
            0,
        ),
    ],
}
