"""The chapters' derivations, redone by SymPy.

Each test takes formulas from a chapter's Markdown, by cell id, and `latex.py`
turns them into SymPy. The test does the algebra itself, and compares. A Lagrangian is
built from the problem that the chapter states, and its dual from that. Three points in
the plane, with symbols for coordinates and labels, stand in for the data.

Results that the course only quotes, such as the VC bound, are not checked. The last
tests plant mistakes in copies of the chapters, to show that each formula is checked.
"""

import json
import re
from functools import cache
from itertools import product
from random import Random

import pytest
import sympy as sp
from sympy import Matrix, Rational, S

from tests.course import latex
from tests.helpers import NOTEBOOKS

CHAPTERS = {path.name[:2]: path for path in NOTEBOOKS}
MATHS = re.compile(r"\$\$.+?\$\$|\$.+?\$", flags=re.S)
READ = []  # the cell and the span of each formula, as it is read


@cache
def sources(path):
    cells = json.loads(path.read_text("utf-8"))["cells"]
    return {cell["id"]: "".join(cell["source"]) for cell in cells}


def formulas(cell_id, start):
    """Where the cell has formulas that start with this text."""
    source = sources(CHAPTERS[cell_id[:2]])[cell_id]
    found = [m for m in MATHS.finditer(source) if m[0].startswith(start)]
    assert found, f"no formula in {cell_id} starts with {start}"
    return found


def read(cell_id, match):
    READ.append((cell_id, match.span()))
    return latex.statements(match[0].strip("$"))


def displayed(cell_id, place=0):
    return read(cell_id, formulas(cell_id, "$$")[place])


def inline(cell_id, start, place=0):
    (statement,) = read(cell_id, formulas(cell_id, "$" + start)[place])
    return statement


def vector(name, length=3):
    return Matrix(sp.symbols(f"{name}:{length}", real=True))


def rows(matrix):
    return [matrix.row(i).T for i in range(matrix.rows)]


def times(u, v):
    return u.multiply_elementwise(v)


X = Matrix(3, 2, sp.symbols("x:3:2", real=True))
w, x, z = vector("w", 2), vector("u", 2), vector("z", 2)
y, alpha, xi, mu = map(vector, ["y", "alpha", "xi", "mu"])
b, t, rho = sp.symbols("b t rho", real=True)
C, gamma, lam, eta, nu = sp.symbols("C gamma lambda eta nu", positive=True)
K, ONES = X * X.T, sp.ones(3, 1)
Q, BLEND, SCORES = times(y * y.T, K), X.T * times(alpha, y), X * w + b * ONES


def names(w=w, b=b, **others):
    """The course's notation, with the linear kernel unless a test says otherwise."""
    usual = {
        "N": 3,
        "w": w,
        "b": b,
        "x": x,
        "z": z,
        "x_": rows(X),
        "y": y,
        "alpha": alpha,
        "xi": xi,
        "mu": mu,
    }
    usual |= {
        "t": t,
        "rho": rho,
        "C": C,
        "gamma": gamma,
        "lam": lam,
        "eta": eta,
        "nu": nu,
        "ones": ONES,
    }
    usual |= {
        "K": K,
        "Q": Q,
        "K_of": Matrix.dot,
        "phi_of": lambda x: x,
        "clip_of": lambda a: a,
    }
    return usual | {"f_of": lambda x: w.dot(x) + b} | others


def always(value):
    return lambda *arguments: value


def gradient(expression, variables):
    return Matrix([expression.diff(v) for v in variables])


def at(expression, variables, values):
    return expression.xreplace(dict(zip(variables, map(S, values), strict=True)))


def stationary(quadratic, variables):
    """The one point at which the gradient vanishes."""
    slopes = list(gradient(quadratic, variables).expand())
    A, h = sp.linear_eq_to_matrix(slopes, list(variables))
    return A.LUsolve(h).applyfunc(sp.cancel)


def assert_same(left, right):
    """The two are equal for every value of their symbols, where each label is ±1."""
    left, right = (Matrix(sp.flatten([side])) for side in (left, right))
    for entry in left - right:
        # One numerical trial refutes most mistakes at once, where algebra would toil.
        trial = {s: S(Random(s.name).uniform(0.3, 1)) for s in entry.free_symbols}
        trial |= dict(zip(y, map(S, (1, -1, 1))))
        assert abs(complex(entry.xreplace(trial))) < 1e-8, f"{left} is not {right}"
        entry = sp.expand(entry).replace(
            lambda e: e.is_Pow and e.base in y, lambda e: e.base ** (e.exp % 2)
        )
        assert entry == 0 or sp.simplify(entry) == 0, f"{left} is not {right}"


def assert_true(formula, **meanings):
    """Every equation in the formula holds."""
    for statement in formula if isinstance(formula, list) else [formula]:
        assert set(statement.relations) == {"="}, statement.text
        first, *others = statement.sides(names(**meanings))
        for other in others:
            assert_same(first, other)


def problem(cell_id, sense, place=0, **meanings):
    stated = latex.problem(displayed(cell_id, place), names(**meanings))
    assert stated.sense == sense
    return stated


def lagrangian(primal, *prices):
    assert not primal.equalities
    return primal.objective - Matrix(prices).dot(primal.walls)


def assert_dual(stated, objective, walls, equality):
    assert_same(stated.objective, objective)
    assert_same(stated.walls, walls)
    assert_same(stated.equalities, equality)


def dual(a=alpha):
    """Chapter 2's boxed objective, at these multipliers."""
    return at(problem("02-013", "max").objective, alpha, a)


def test_chapter_1_the_distance_is_the_score_over_the_length_of_w():
    assert_true(displayed("01-003"))
    on_the_line = Matrix([t, -(w[0] * t + b) / w[1]])
    squared = (x - on_the_line).dot(x - on_the_line)
    foot = at(on_the_line, [t], stationary(squared, [t]))
    r = sp.cancel((x - foot).dot(w)) / w.norm()
    assert_true(displayed("01-009") + displayed("01-010"), x_0=foot, r=r)


def test_chapter_1_the_margin_in_canonical_scale():
    # Three points at these distances from the line 3x₁ + 4x₂ = 10, on their own sides.
    labels, distances, normal = [1, -1, 1], [7, 2, 3], Matrix([3, 4]) / 5
    points = [Matrix([2, 1]) + s * r * normal for s, r in zip(labels, distances)]
    data = {"x_": points, "y": labels, "margin": 2, "margin_of": always(2)}
    assert_true(displayed("01-010", 1), w=5 * normal, b=-10, **data)
    assert_true(displayed("01-015") + displayed("01-016"), w=normal / 2, b=-1, **data)


def test_chapter_1_the_iris_line_by_hand():
    plus, minus = Matrix([19, 4]) / 10, Matrix([30, 11]) / 10
    primal = problem("01-018", "min", N=2, x_=[plus, minus], y=[1, -1])
    L = lagrangian(primal, *alpha[:2])
    *best, bias, c, _ = stationary(L, [*w, b, *alpha[:2]])
    found = {"w": Matrix(best), "b": bias, "c": c, "x_44": plus, "x_98": minus}
    assert_true(displayed("01-031") + displayed("01-032"), **found)


def test_chapter_2_one_wall():
    price = alpha[0]
    primal = problem("02-003", "min", w=t)
    L = lagrangian(primal, price)
    scalars = {"w": t, "alpha": price, "L_of": always(L)}
    assert_true(displayed("02-004"), **scalars)
    scalars["D_of"] = always(at(L, [t], stationary(L, [t])))
    assert_true(displayed("02-004", 1), **scalars)
    (bounds,) = displayed("02-005")
    assert_same(
        bounds.walls(names(**scalars)), [(t - price) ** 2 / 2, price * primal.walls[0]]
    )


def test_chapter_2_the_hard_margin_dual():
    L = lagrangian(problem("01-018", "min"), alpha)
    assert_true(displayed("02-010"), L_of=always(L))
    best = stationary(L, w)
    assert_true(displayed("02-010", 1), w=best)
    assert_same(displayed("02-011")[0].excess(names()), -L.diff(b))
    D = at(L, [*w, b], [*best, 0])
    assert_true(displayed("02-012") + displayed("02-012", 1), w=best, D_of=always(D))
    assert_dual(problem("02-013", "max"), D, alpha, -L.diff(b))


def test_chapter_2_the_gap_is_stationarity_plus_complementary_slackness():
    primal = problem("01-018", "min")
    slackness = displayed("02-020")[0].last_side(names())
    assert_same(slackness, alpha.dot(primal.walls))
    ends = names(L_of=always(lagrangian(primal, alpha)), D_of=always(dual()))
    first, second = displayed("02-014")[0].walls(ends)
    assert_same(first, (w - BLEND).dot(w - BLEND) / 2 - b * alpha.dot(y))
    assert_same(second, slackness)
    assert_same(displayed("02-022")[0].excess(names()), times(y, primal.walls))


def test_chapter_2_a_ridge_is_a_fine_on_squared_intrusions():
    tau = sp.Symbol("tau", positive=True)
    walls = problem("01-018", "min").walls + xi
    L = w.dot(w) / 2 + xi.dot(xi) / (2 * tau) - alpha.dot(walls)
    D = at(L, [*w, *xi], stationary(L, [*w, *xi]))
    ridge = inline("02-040", r"\frac12 \tau").last_side(names(tau=tau))
    assert_same(D, dual() - ridge - b * alpha.dot(y))
    excess = displayed("02-040")[0].excess(names(w=BLEND, tau=tau))
    assert_same(excess, -gradient(D, alpha))


def test_chapter_2_the_bridge_between_the_hulls():
    s, labels = sp.Symbol("s", positive=True), Matrix([1, 1, -1])
    forces, (first, second, v) = s * Matrix([t, 1 - t, 1]), rows(X)
    D = at(dual(forces), y, labels)
    hulls = {
        "y": labels,
        "alpha": forces,
        "s": s,
        "u": t * first + (1 - t) * second,
        "v": v,
    }
    assert_true(displayed("02-045"), w=X.T * times(forces, labels), D=D, **hulls)

    ends = {"u": x, "v": z}
    D = displayed("02-045")[1].last_side(names(s=s, **ends))
    (best,) = stationary(D, [s])
    top = [inline("02-046", "s ="), inline("02-046", "D =")]
    assert_true(top, s=best, D=at(D, [s], [best]), **ends)


def test_chapter_3_the_machine_needs_only_the_kernel():
    def phi(x):
        return Matrix([*x, x.dot(x)])

    lifted = Matrix([phi(point).T for point in rows(X)])
    weights = lifted.T * times(alpha, y)
    assert_true(
        displayed("03-007") + displayed("03-008") + displayed("03-009"),
        w=weights,
        Q=times(y * y.T, lifted * lifted.T),
        phi_of=phi,
        f_of=lambda x: weights.dot(phi(x)) + b,
        K_of=lambda x, z: displayed("03-008", 1)[0].last_side(
            names(x=x, z=z, phi_of=phi)
        ),
    )


def test_chapter_3_the_quadratic_kernel_has_six_features():
    expansion, features = displayed("03-010")
    assert_true(expansion, x_=x, phi_of=lambda x: features.last_side(names(x=x, x_=x)))


def test_chapter_3_the_polynomial_kernel_has_d_plus_n_choose_n_features():
    (kernel,), count = displayed("03-017"), inline("03-017", r"\binom")
    quadratic = displayed("03-010")[0]
    square = quadratic.sides(names(x_=x, phi_of=lambda x: x))[0]
    assert_same(kernel.last_side(names(n=2)), square)
    for d, n in [(1, 4), (2, 3), (3, 2), (4, 3)]:
        meanings = names(x=vector("u", d), z=vector("z", d), d=d, n=n)
        monomials = sp.Poly(kernel.last_side(meanings), *meanings["x"]).monoms()
        assert len(monomials) == count.last_side(meanings)


def test_chapter_3_the_rbf_features_add_up_to_the_kernel():
    kernel = displayed("03-020")[0].last_side(names(x=x[:1, :], z=z[:1, :]))
    (series,), (feature, numbering) = displayed("03-021"), displayed("03-021", 1)
    for side in series.sides(names(x=x[0], z=z[0])):
        assert_same(side, kernel)

    assert numbering.text == r"k = 0, 1, 2, \dots"
    k = sp.Symbol("k", integer=True, nonnegative=True)
    left, right = (feature.last_side(names(x=v[0], k=k)) for v in (x, z))
    terms = [at(left * right, [k], [n]) for n in range(6)]
    mixed = sp.exp(2 * gamma * t).series(t, 0, 6).removeO().subs(t, x[0] * z[0])
    assert_same(sum(terms), kernel * sp.exp(-2 * gamma * x[0] * z[0]) * mixed)
    assert_same(sp.summation(sp.powsimp(left * right), (k, 0, sp.oo)), kernel)


def test_chapter_3_a_gram_matrix_gives_a_squared_length():
    (statement,) = displayed("03-031")
    form, squared_length, floor = statement.sides(names(a=alpha))
    assert statement.relations == ["=", r"\ge"]
    assert_same([form, floor], [squared_length, 0])


def test_chapter_3_a_product_of_kernels():
    assert_true(
        inline("03-041", r"\sum_k \phi_k"),
        phi_of=lambda k, x: x[0] ** k + x[1],
        psi_of=lambda k, x: x[1] ** k - x[0],
    )


def test_chapter_4_the_soft_margin_dual():
    L = lagrangian(problem("04-003", "min"), alpha, mu)
    assert_true(displayed("04-008") + displayed("04-009"), L=L)
    blend, balance, prices = displayed("04-009", 1)
    assert_same(blend.excess(names()), gradient(L, w))
    assert_same(balance.excess(names()), -L.diff(b))
    assert_same(prices.excess(names()), -gradient(L, xi))
    D = at(L, [*w, b, *mu], [*stationary(L, w), 0, *(C * ONES - alpha)])
    assert_dual(problem("04-010", "max"), D, [alpha, C * ONES - alpha], -L.diff(b))


def test_chapter_4_the_least_slack_is_the_hinge():
    primal = problem("04-003", "min")
    shortfalls = at(-primal.walls[:3, :], xi, [0] * 3)
    least = at(primal.objective, xi, [sp.Max(0, short) for short in shortfalls])
    assert_same(problem("04-005", "min").objective, least)


def test_chapter_4_three_kinds_of_point():
    walls = problem("04-003", "min").walls
    margin, floor = (statement.excess(names()) for statement in displayed("04-011"))
    assert_same([margin, floor], times(Matrix([alpha, C * ONES - alpha]), walls))

    pressing, zero, free, ceiling = (inline("04-012", "y_i f", k) for k in range(4))
    with_no_slack = at(walls[:3, :], xi, [0] * 3)
    assert_same(pressing.excess(names()), walls[:3])
    assert_same(zero.walls(names()), with_no_slack)
    assert_same(free.excess(names()), with_no_slack)
    assert_same(ceiling.walls(names()), xi - walls[:3, :])  # ξ, since the wall is at 0


def test_chapter_4_which_points_bound_the_bias_from_below():
    wish = inline("04-013", "b_i =").last_side(names(i=0))
    below, above = (
        inline("04-013", "b \\", k).walls(names(b_=[wish], i=0))[0] for k in (0, 1)
    )
    at_zero, at_ceiling = (
        inline("04-012", "y_i f", k).walls(names(w=BLEND, i=0))[0] for k in (1, 3)
    )
    for label, demand, bound in [
        (1, at_zero, below),
        (-1, at_ceiling, below),
        (1, at_ceiling, above),
        (-1, at_zero, above),
    ]:
        assert_same(at(demand - bound, [y[0]], [label]), 0)


def test_chapter_4_regularised_risk():
    strength = inline("04-046", r"\lambda =").last_side(names())
    meanings = names(lam=strength, loss_of=lambda y, f: sp.Max(0, 1 - y * f))
    risk = displayed("04-046")[0].last_side(meanings)
    assert_same(risk, problem("04-005", "min").objective / (3 * C))


def test_chapter_4_the_remainder_of_w_only_adds_to_the_penalty():
    points = rows(Matrix(2, 3, sp.symbols("p:2:3", real=True)))
    inside = alpha[0] * points[0] + alpha[1] * points[1]
    remainder = t * points[0].cross(points[1])
    claims = [inline("04-047", r"w_\perp^\top"), inline("04-047", r"\lVert w \rVert")]
    parts = {"w_parallel": inside, "w_perp": remainder, "x_": points, "N": 2}
    assert_true(claims, w=inside + remainder, **parts)
    assert_true(displayed("04-047"), w=inside, c=alpha, x=vector("u"), **parts)


def test_chapter_5_hyperplanes_shatter_the_origin_and_the_unit_vectors():
    labels = names(y_0=t)
    bias = inline("05-011", "b =").last_side(labels)
    weights = [inline("05-011", "w_k =").last_side(labels | {"k": k}) for k in range(3)]
    points = [sp.zeros(3, 1), *rows(sp.eye(3))]
    assert_same([point.dot(weights) + bias for point in points], [t, *y])


def test_chapter_5_d_plus_2_points_have_a_labelling_that_fails():
    points = Matrix(4, 2, sp.symbols("p:4:2", real=True))
    lifted = points.row_join(sp.ones(4, 1))
    others = [[k for k in range(4) if k != i] for i in range(4)]
    a = Matrix([(-1) ** i * lifted[kept, :].det() for i, kept in enumerate(others)])
    assert sp.expand(a[0]) != 0
    (statement,) = displayed("05-011")
    assert_true(statement, N=4, x_=rows(points), a=a)
    assert_same(*statement.sides(names(a=alpha))[:2])  # this step holds for any a


def test_chapter_5_covers_count():
    # Points on the curve (s, s², …, sᵈ) are in general position. There f is a
    # polynomial of degree d in s, which can make any d changes of sign and no more.
    def count(N, d):
        labellings = product((-1, 1), repeat=N)
        return sum(sum(u != v for u, v in zip(y, y[1:])) <= d for y in labellings)

    for d, N in product([1, 2, 3, 5], range(1, 9)):
        assert_true(displayed("05-013"), N=N, d=d, count_of=count)


def test_chapter_5_a_sum_of_bumps_scores_a_point_at_its_label_and_a_remainder():
    def f(x):
        (kernel,) = displayed("03-020")
        return y.dot([kernel.last_side(names(x=x, z=point)) for point in rows(X)])

    assert_true(displayed("05-022"), f_of=f)


def test_chapter_5_the_margin_limits_how_many_points_are_shattered():
    W, R = sp.symbols("W R", positive=True)
    meanings, pull = names(W=W, R=R), X.T * y
    constraints, cauchy_schwarz = displayed("05-025")[0].walls(meanings)
    assert_same(constraints, sum(inline("05-025", r"1 \le").walls(meanings)))
    assert_same(cauchy_schwarz, W * pull.norm() - w.dot(pull))

    (averaged,) = displayed("05-026")
    squares = [at((W * pull.norm()) ** 2, y, s) for s in product((-1, 1), repeat=3)]
    mean = sum(squares) / 8
    assert averaged.relations == [r"\le", "=", r"\le"]
    assert_same(averaged.sides(meanings), [3**2, mean, mean, W**2 * 3 * R**2])


def test_chapter_6_confidence_breaks_ties_and_overturns_no_vote():
    s = sp.Symbol("s", positive=True)
    fraction = displayed("06-009")[0].last_side(names(votes_c=0, s_c=t))
    assert_same(fraction.subs(t, -s), -fraction.subs(t, s))
    assert sp.factor(fraction.subs(t, s).diff(s)).is_positive
    top = inline("06-010", r"\frac").last_side(names())
    assert sp.limit(fraction, t, sp.oo) == top and 2 * top < 1
    assert fraction.subs(t, 1) == top / 2  # scikit-learn's choice of scale


def test_chapter_6_the_cost_of_one_against_one():
    N = sp.Symbol("N", positive=True)
    rest, duels = displayed("06-029")
    assert duels.relations == ["=", "<"]
    for k in map(S, (3, 4, 26)):
        cost = sum((N / k + N / k) ** 2 for j in range(k) for _ in range(j))
        assert_same(rest.last_side(names(N=N, k=k)), sum(N**2 for _ in range(k)))
        assert_same(duels.sides(names(N=N, k=k))[:2], [cost, cost])
    k = sp.Symbol("k", positive=True)
    _, (cost,), (bound,) = duels.sides(names(N=N, k=k))
    assert sp.limit(cost, k, sp.oo) == bound and sp.cancel(bound - cost).is_positive


def test_chapter_7_for_a_small_gamma_the_kernel_is_nearly_a_parabola():
    statement = inline("07-019", r"e^{")
    (kernel,), (estimate,) = statement.sides(names())
    assert statement.relations == [r"\approx"]
    assert_same(kernel, displayed("03-020")[0].last_side(names()))
    assert_same(
        estimate, kernel.subs(gamma, 0) + gamma * kernel.diff(gamma).subs(gamma, 0)
    )


def test_chapter_8_the_penalty_regularises_the_bias():
    w_0 = sp.sqrt(lam) * y.dot(alpha)
    charge = inline("08-011", r"\frac12 w_0")
    L = lagrangian(problem("01-018", "min"), alpha) + charge.last_side(names())
    *weights, bias = stationary(L, [*w, b])
    assert_true([*displayed("08-010"), charge], b=bias, w_0=w_0)
    D = at(L, [*w, b], [*weights, bias])
    H = -sp.hessian(D, alpha)
    assert_true([*displayed("08-004"), inline("08-010", "H_")], H=H, D_lam_of=always(D))
    step = displayed("08-004", 1)[0].last_side(names(H=H))
    assert_same(step, alpha + eta * gradient(D, alpha))


def test_chapter_8_the_step_size_limit_is_two_over_the_largest_eigenvalue():
    H, a, size = Matrix([[5, 2], [2, 2]]), vector("a", 2), sp.Symbol("eta", real=True)
    meanings = names(H=H, alpha=a, ones=sp.ones(2, 1), eta=size, L=max(H.eigenvals()))
    factors = displayed("08-004", 1)[0].last_side(meanings).jacobian(a).eigenvals()
    shrinking = [sp.solveset(factor**2 < 1, size, S.Reals) for factor in factors]
    limit = displayed("08-005")[0]
    assert limit.relations == ["<"]
    assert sp.Intersection(*shrinking) == sp.Interval.open(0, limit.last_side(meanings))


def test_chapter_8_the_smo_step():
    def wishes(a):
        meanings = names(w=at(BLEND, alpha, a))
        wish = inline("08-021", "b_k =")
        return Matrix([wish.last_side(meanings | {"k": k}) for k in range(3)])

    pair = {"i": 0, "j": 1, "w": BLEND, "b_": wishes(alpha)}
    assert_same(pair["b_"], b * ONES + y - at(SCORES, w, BLEND))
    moved = Matrix(
        [s.last_side(names(**pair)) for s in displayed("08-019")] + alpha[2:]
    )
    assert_same(times(y, moved - alpha), [t, -t, 0])

    gain = dual(moved) - dual()
    kappa = inline("08-021", "K_{ii}").last_side(names(**pair))
    parabola = displayed("08-020") + displayed("08-021")[:1]
    assert_true(parabola, gain_of=always(gain), kappa=kappa, **pair)
    update = inline("08-022", r"b_k \leftarrow")
    updated = [update.last_side(names(k=k, **pair)) for k in range(3)]
    assert_same(updated, wishes(moved))


def test_chapter_8_the_top_of_the_parabola():
    parabola, *peak = displayed("08-021")
    pair = {
        "i": 0,
        "j": 1,
        "b_": vector("b"),
        "kappa": sp.Symbol("kappa", positive=True),
    }
    gain = parabola.last_side(names(**pair))
    (best,) = stationary(gain, [t])
    assert_true(peak, t=best, gain=at(gain, [t], [best]), **pair)


def test_chapter_8_the_dual_rises_straight_along_the_crest_on_which_smo_crawls():
    labels, crest = [-1, 1, -1], t * Matrix([1, 2, 1]) / 2
    assert crest.dot(labels) == 0
    assert_same(at(dual(crest), [*X, *y], [0, 0, 1, 0, 2, 0, *labels]), 2 * t)


def test_chapter_9_the_sgd_step():
    objective = displayed("09-003")[0].last_side(names())
    assert_same(objective, problem("04-005", "min", b=0).objective)
    (average,) = displayed("09-005")
    strength = inline("09-005", r"\lambda =").last_side(names())
    assert_same(average.last_side(names(lam=strength)), objective / (3 * C))

    now = Matrix([1, 2])
    for label, score in product((-1, 1), (Rational(k, 4) for k in (-5, -3, 3, 5))):
        point = {"N": 1, "y": [label], "x_": [Matrix([score - 2, 1])]}
        slope = at(gradient(average.last_side(names(**point)), w), w, now)
        step = displayed("09-006")[0].last_side(names(w=now, i=0, **point))
        assert_same(step, now - eta * slope)


def test_chapter_9_the_coordinate_step():
    gain = dual(alpha + Matrix([t, 0, 0])) - dual()
    assert_true(displayed("09-011"), i=0, w=BLEND, gain_of=always(gain))

    def clip(value, low, high):
        assert (low, high) == (0, C)
        return value

    (best,) = stationary(displayed("09-011")[0].last_side(names(i=0)), [t])
    multiplier, weights = displayed("09-012")
    assert_same(multiplier.last_side(names(i=0, clip_of=clip)), alpha[0] + best)
    # The words "the change in" act as a factor, which here turns α into t.
    change = names(i=0, w=BLEND, **{"the change in ": t / alpha[0]})
    assert_same(weights.last_side(change), at(BLEND, [alpha[0]], [alpha[0] + t]))


def test_chapter_9_random_fourier_features_average_to_the_kernel():
    theta, omega = sp.symbols("theta omega", real=True)
    line = names(x=x[:1, :], z=z[:1, :], omega=Matrix([omega]), theta=theta)
    (pair,), (split,) = displayed("09-037")[0].sides(line)
    assert_same(sp.expand_trig(pair.expand()), sp.expand_trig(split.expand()))
    wave = inline("09-037", r"\cos(").last_side(line)
    assert_same(sp.integrate(split, (theta, 0, 2 * sp.pi)) / (2 * sp.pi), wave)

    variance = inline("09-037", r"2\gamma").last_side(line)
    r = sp.Symbol("r", positive=True)
    apart = [x[0], z[0]], [r, 0]
    mean = normal_mean(at(wave, *apart), omega, variance)
    assert_same(mean, at(inline("09-037", "e^{").last_side(line), *apart))
    assert_same(
        inline("09-037", "e^{").last_side(line), displayed("03-020")[0].last_side(line)
    )


@cache
def normal_mean(even_function, omega, variance):
    density = sp.exp(-(omega**2) / (2 * variance)) / sp.sqrt(2 * sp.pi * variance)
    return 2 * sp.integrate(even_function * density, (omega, 0, sp.oo))


def test_chapter_9_nystrom_is_exact_at_a_landmark():
    landmarks = [Matrix([1, 2]), Matrix([3, -1])]

    def kernel(x, z):
        return (1 + x.dot(z)) ** 2

    def k(x):
        return Matrix([kernel(x, landmark) for landmark in landmarks])

    meanings = names(x=landmarks[0], k_of=k, K_m=Matrix.hstack(*map(k, landmarks)))
    estimate = inline("09-038", r"k(x)^\top").last_side(meanings)
    assert_same(estimate, kernel(landmarks[0], z))


def test_chapter_10_the_regression_dual_is_the_usual_problem():
    targets, epsilon = vector("t"), sp.Symbol("epsilon")
    alpha_, xi_, mu_ = vector("alphastar"), vector("xistar"), vector("mustar")
    beta, a = alpha - alpha_, Matrix([alpha, alpha_])
    tube = {"t": targets, "varepsilon": epsilon, "beta": beta}
    tube |= {"alphastar": alpha_, "xistar": xi_, "mustar": mu_}

    L = lagrangian(problem("10-005", "min", **tube), alpha, alpha_, mu, mu_)
    assert_true(displayed("10-006") + displayed("10-007"), L=L, **tube)
    blend, balance, *ceilings = displayed("10-008")
    assert_same(blend.excess(names(**tube)), gradient(L, w))
    assert_same(balance.excess(names(**tube)), -L.diff(b))
    room = gradient(L, [*xi, *xi_]) + Matrix([mu, mu_])  # what each μ must be
    assert_same([ceiling.walls(names(**tube)) for ceiling in ceilings], room)
    D = at(L, [*w, b, *xi, *xi_], [*stationary(L, w), *[0] * 7])
    assert_dual(problem("10-009", "max", **tube), D, [a, room], sum(beta))

    signs, twice = Matrix([ONES, -ONES]), Matrix([X, X])
    p = [inline("10-011", r"\varepsilon", k).sides(names(**tube))[0] for k in (0, 1)]
    usual = {
        "N": 6,
        "a": a,
        "y": signs,
        "p": Matrix(p),
        "Delta": t,
        "K": twice * twice.T,
    }
    usual["Q"] = times(signs * signs.T, usual["K"])
    *general, definition = displayed("10-010")
    assert_true(definition, **usual)
    assert_dual(latex.problem(general, names(**usual)), -D, [a, room], sum(beta) - t)


def test_chapter_10_the_least_slack_is_the_loss():
    for t in (-4, 2, 4, 10):
        point = {"N": 1, "t": [t], "varepsilon": 2, "xistar": mu, "f_of": always(3)}
        walls = at(problem("10-005", "min", **point).walls, [xi[0], mu[0]], [0, 0])
        least = sum(max(0, -wall) for wall in walls)
        assert_true(displayed("10-003"), **point | {"t": t, "loss": least})


def test_chapter_10_kernel_ridge_regression():
    points, targets = Matrix([[1, 2], [0, -1], [3, 1]]), vector("t")
    data = {
        "b": 0,
        "x_": rows(points),
        "t": targets,
        "K": points * points.T,
        "I": sp.eye(3),
    }
    objective = inline("10-022", r"\frac12").last_side(names(**data))
    slope = inline("10-022", r"\lambda w").last_side(names(**data))
    assert_same(slope, gradient(objective, w))
    beta = displayed("10-022")[0].last_side(names(**data))
    assert_same(
        (stationary(objective, w) - points.T * beta).applyfunc(sp.cancel), [0, 0]
    )


def test_chapter_11_the_one_class_dual():
    L = lagrangian(problem("11-004", "min"), alpha, mu)
    assert_true(displayed("11-005"), L=L)
    blend, load, ceiling = displayed("11-006")
    room = gradient(L, xi) + mu  # what each μ must be
    assert_same(blend.excess(names()), gradient(L, w))
    assert_same(load.excess(names()), L.diff(rho))
    assert_same(ceiling.walls(names()), room)
    best = stationary(L, w)
    D = at(L, [*w, rho, *xi], [*best, *[0] * 4])
    assert_dual(problem("11-006", "min", place=1), -D, [alpha, room], L.diff(rho))
    assert_true(displayed("11-007"), w=best, b=-rho)


def test_chapter_11_the_smallest_ball():
    R, c = sp.Symbol("R", positive=True), vector("c", 2)
    L = lagrangian(problem("11-023", "min", R=R, c=c), alpha, mu)
    assert_true(displayed("11-024"), L=L, R=R, c=c, a=alpha)
    total = inline("11-024", r"\sum_i a_i =").excess(names(a=alpha))
    assert_same(total, -L.diff(R) / (2 * R))
    assert_same(inline("11-024", r"a_i \l").walls(names(a=alpha)), gradient(L, xi) + mu)

    a = Matrix([alpha[0], alpha[1], 1 - alpha[0] - alpha[1]])
    L = sp.expand(at(L, [*alpha, *xi], [*a, 0, 0, 0]))
    centre = stationary(L, c)
    assert_true(inline("11-024", "c ="), c=centre, a=a)
    assert_same(problem("11-024", "max", place=1, a=a).objective, at(L, c, centre))


def test_chapter_11_nu_for_classification():
    L = lagrangian(problem("11-027", "min"), alpha, mu)
    balance, load = (inline("11-028", r"\sum_i", k).excess(names()) for k in (0, 1))
    assert_same([balance, load], [-L.diff(b), L.diff(rho)])
    D = at(L, [*w, b, rho, *xi], [*stationary(L, w), *[0] * 5])
    assert_same(inline("11-028", r"\frac12").last_side(names()), -D)

    # With ρ fixed, this is ρ² times chapter 4's Lagrangian.
    price = inline("11-028", "C =").last_side(names())
    soft = lagrangian(problem("04-003", "min", C=price), alpha, mu)
    variables = Matrix([*w, b, *xi, *alpha, *mu])
    assert_same(L + 3 * nu * rho, rho**2 * at(soft, variables, variables / rho))


def test_chapter_12_a_column_adds_twice_its_variance():
    assert_true(displayed("12-006"), x_=x, k_range=range(2))
    values, statement = vector("v", 4), inline("12-006", "(x_k")
    variance = sum((v - sum(values) / 4) ** 2 for v in values) / 4
    pairs = [statement.sides(names(x_k=u, z_k=v)) for u in values for v in values]
    assert_same(sum(term for (term,), _ in pairs) / 16, variance * pairs[0][1])


DERIVATIONS = [test for name, test in globals().items() if name.startswith("test_ch")]
OPPOSITE = {"+": "-", "-": "+", "<": ">", ">": "<", r"\le": r"\ge", r"\ge": r"\le"}
SYMBOL = re.compile(
    r"_\{[^}]*\}|_\d|\\text\{[^}]*\}|\\mathbf\{1\}|(\\[lg]e\b|[-+<>\d])"
)


def slips(source, span):
    """The source with one sign, inequality or digit of this formula changed."""
    for found in SYMBOL.finditer(source, *span):
        if symbol := found[1]:  # subscripts and words are passed over
            wrong = OPPOSITE.get(symbol) or str((int(symbol) + 1) % 10)
            yield source[: found.start()] + wrong + source[found.end() :]


def fails(test):
    try:
        test()
    except latex.Unreadable:  # a slip must be read, and then found wrong
        raise
    except (AssertionError, ValueError, TypeError):  # the last two: no one solution
        return True
    return False


@pytest.fixture(scope="module")
def readers():
    """The tests that read each formula."""
    found = {}
    for test in DERIVATIONS:
        READ.clear()
        test()
        assert READ, f"{test.__name__} reads no formula"
        for formula in dict.fromkeys(READ):
            found.setdefault(formula, []).append(test)
    return found


@pytest.mark.slow
@pytest.mark.parametrize("chapter", [f"{number:02}" for number in range(1, 13)])
def test_every_slip_planted_in_a_formula_is_caught(
    chapter, readers, tmp_path, monkeypatch
):
    original, planted, missed = sources(CHAPTERS[chapter]), 0, []
    for (cell_id, span), tests in readers.items():
        for wrong in slips(original[cell_id], span) if cell_id in original else ():
            cells = [
                {"id": key, "source": source}
                for key, source in (original | {cell_id: wrong}).items()
            ]
            copy = tmp_path / f"{(planted := planted + 1)}.ipynb"
            copy.write_text(json.dumps({"cells": cells}), "utf-8")
            monkeypatch.setitem(CHAPTERS, chapter, copy)
            if not any(map(fails, tests)):
                missed.append((cell_id, wrong[slice(*span)]))
    assert planted and not missed
