"""Reads the course's LaTeX, from a chapter's own Markdown, into SymPy.

A formula is a list of statements, such as `a = b \\le c`, set apart by `\\quad`. Its
letters mean what the caller's `names` say:

    w, \\alpha, \\text{gain}   names["w"], names["alpha"], names["gain"]
    \\lambda, \\xi^\\ast        names["lam"], names["xistar"]
    x_0, w_\\perp             names["x_0"] if there is one; otherwise as below
    x_i, K_{ij}, x_1         an entry of names["x_"], or else of names["x"]
    f(x), \\phi_k(x)          names["f_of"](x), names["phi_of"](k, x)

An index runs over names["i_range"], or else over the names["N"] points.
"""

import re
from functools import reduce
from itertools import product
from operator import add
from typing import NamedTuple

import sympy as sp

TOKEN = re.compile(r"\\text\{[^}]*\}|\\[A-Za-z]+|\S")
RELATIONS = ("=", "<", ">", r"\le", r"\ge", r"\approx", r"\leftarrow")
BRACKETS = {"(": ")", "[": "]", "{": "}", r"\lVert": r"\rVert", r"\lvert": r"\rvert"}
ENDS_A_PRODUCT = {"+", "-", ",", None, *RELATIONS, *BRACKETS.values()}
BUILT_IN = {
    "e": sp.E,
    "infty": sp.oo,
    "exp_of": sp.exp,
    "cos_of": sp.cos,
    "max_of": sp.Max,
}
# Applied in order. They remove layout and linking words, and no mathematics.
TIDYING = [
    (r"\s+", " "),
    (
        r"\\begin\{cases\}(.*?)& \\text\{if \}(.*?), \\\\(.*?)&.*?\\end\{cases\}",
        r"\\cases{\1}{\2}{\3}",
    ),
    (r"\\\\ &", " "),  # an aligned line that goes on from the last
    (r"\\\\", r"\\quad "),
    (r"\\(begin|end)\{aligned\}|&|\\[,;!]|\\(left|right|Big)\b", " "),
    (r"^ *\\boxed\{(.*)\} *$", r"\1"),
    (r"\\text\{for [^}]*\} i", ""),
    (r"\\text\{(so|subject to|where|with|against|which peaks at) ?\}", ""),
    (r"\\text\{minimise \}", r"\\min "),
    (r"\\([a-z]+)(_\w)?\^\\ast", r"\\\1star\2"),
    (r"\\mathbf\{1\}", r"\\ones "),
    (r"\\lambda(?![a-z])", r"\\lam "),
    (r"\\tfrac", r"\\frac"),
    (r"\{ *\\top *\}", r"\\top "),
]


class Unreadable(Exception):
    """The LaTeX is outside the notation that this reader knows."""


class _FreeIndex(Exception):
    """A subscript that no sum binds: the statement is about each of its values."""


class Statement:
    """Sides joined by relations. `0 \\le a, b \\le C` speaks of both a and b."""

    def __init__(self, text):
        self.text = text

    @property
    def relations(self):
        return _Parser(self.text).chain()[1]

    def sides(self, names):
        """Each side as a column, with entries for every value of a free index."""
        sides, _ = _Parser(self.text, names).chain()
        rows = [row for case in product(*sides) for row in _instances(case, names)]
        return [sp.Matrix(sp.flatten(column)) for column in zip(*rows)]

    def last_side(self, names):
        """The value of what follows the last relation, or of a lone expression."""
        (side,) = _Parser(self.text, names).chain()[0][-1]
        return side(BUILT_IN | names)

    def excess(self, names):
        """The left of an equation minus its right."""
        assert self.relations == ["="], self.text
        left, right = self.sides(names)
        return left - right

    def walls(self, names):
        """What the inequalities say is at least 0."""
        sides, walls = self.sides(names), []
        for left, relation, right in zip(sides, self.relations, sides[1:]):
            if relation != "=":
                assert relation in (r"\le", r"\ge"), self.text
                walls += list(right - left if relation == r"\le" else left - right)
        return sp.Matrix(walls)


class Problem(NamedTuple):
    sense: str  # "min" or "max"
    objective: sp.Expr
    walls: sp.Matrix  # each is at least 0
    equalities: sp.Matrix  # each is 0


def statements(latex):
    for pattern, replacement in TIDYING:
        latex = re.sub(pattern, replacement, latex)
    parts = (part.strip(" ,.") for part in re.split(r"\\q?quad", latex))
    return [Statement(part) for part in parts if part]


def problem(formula, names):
    """Statements of the form "min this, subject to those"."""
    goal, *constraints = formula
    start = r"\\(min|max)(?:_\{[^}]*\}|_\\?[a-z]+)? (.*)"
    sense, objective = re.fullmatch(start, goal.text).groups()
    walls = [c.walls(names) for c in constraints if c.relations != ["="]]
    equalities = [c.excess(names) for c in constraints if c.relations == ["="]]
    return Problem(
        sense,
        Statement(objective).last_side(names),
        sp.Matrix(walls),
        sp.Matrix(equalities),
    )


def _instances(sides, names):
    try:
        return [[_entries(side(BUILT_IN | names)) for side in sides]]
    except _FreeIndex as free:
        (index,) = free.args
        cases = (names | {index: value} for value in _range(index, names))
        return [row for case in cases for row in _instances(sides, case)]


def _entries(value):
    return list(value) if isinstance(value, sp.MatrixBase) else [value]


def _range(index, names):
    return names.get(f"{index}_range", range(names["N"]))


def _times(left, right):
    result = left * right
    return result[0] if getattr(result, "shape", None) == (1, 1) else result


def _name(token):
    return token.removeprefix(r"\text{").strip("\\}")


def _combine(function, *nodes):
    return lambda names: function(*(node(names) for node in nodes))


class _Parser:
    """Recursive descent. Each rule returns a function from the names to a value."""

    def __init__(self, text, known=()):
        self.text, self.tokens = text, TOKEN.findall(text)
        self.known = {*BUILT_IN, *known}  # to tell f(x) from a product such as t(x)

    def chain(self):
        sides, relations = [self.listed()], []
        while self.next in RELATIONS:
            relations.append(self.take())
            sides.append(self.listed())
        self.expect(None)
        return sides, relations

    @property
    def next(self):
        return self.tokens[0] if self.tokens else None

    def take(self):
        return self.tokens.pop(0) if self.tokens else None

    def skip(self, token):
        return self.next == token and (self.take() or True)

    def expect(self, token):
        if not self.skip(token):
            raise Unreadable(f"{self.next} stands for {token} in {self.text}")

    def listed(self):
        nodes = [self.expression()]
        while self.skip(","):
            nodes.append(self.expression())
        return nodes

    def expression(self):
        terms = [self.signed_product()]
        while self.next in ("+", "-"):
            terms.append(self.signed_product())
        return _combine(lambda *values: reduce(add, values), *terms)

    def signed_product(self):
        if self.skip("-"):
            return _combine(lambda value: -value, self.product())
        self.skip("+")
        return self.product()

    def product(self):
        node = self.power()
        while self.next not in ENDS_A_PRODUCT:
            if self.skip("/"):
                node = _combine(lambda a, b: a / b, node, self.power())
            else:
                self.skip(r"\cdot")
                node = _combine(_times, node, self.power())
        return node

    def power(self):
        node = self.atom()
        if self.skip("!"):
            return _combine(sp.factorial, node)
        if not self.skip("^"):
            return node
        if self.skip(r"\top"):
            return _combine(lambda matrix: matrix.T, node)
        return _combine(pow, node, self.argument())

    def argument(self):
        """What a command takes: a group in braces, or else one token."""
        return self.atom() if self.next == "{" else _Parser(self.take()).atom()

    def subscript(self):
        if not self.skip("_"):
            return []
        if not self.skip("{"):
            return [self.take()]
        tokens, depth = [], 1
        while depth := depth + (self.next == "{") - (self.next == "}"):
            tokens.append(self.take())
        self.expect("}")
        return tokens

    def atom(self):
        token = self.take()
        if token in ENDS_A_PRODUCT:
            raise Unreadable(f"{token} is out of place in {self.text}")
        if token.isdigit():
            while self.next and self.next in "0123456789.":
                token += self.take()
            return lambda names: sp.Rational(token)
        if token in BRACKETS:
            return self.bracketed(token)
        if token == r"\frac":
            return _combine(lambda a, b: a / b, self.argument(), self.argument())
        if token == r"\binom":
            return _combine(sp.binomial, self.argument(), self.argument())
        if token == r"\sqrt":
            return _combine(sp.sqrt, self.argument())
        special = {
            r"\sum": self.sum,
            r"\min": self.least,
            r"\cases": self.cases,
            r"\overline": self.average,
            r"\underbrace": self.underbrace,
        }
        return special[token]() if token in special else self.letter(_name(token))

    def bracketed(self, opening):
        nodes = self.listed()
        self.expect(BRACKETS[opening])
        if opening == r"\lVert":
            return _combine(lambda v: sp.sqrt(v.dot(v)), *nodes)
        if opening == r"\lvert":
            return _combine(abs, *nodes)
        return _combine(lambda *v: sp.Matrix(v), *nodes) if nodes[1:] else nodes[0]

    def letter(self, name):
        subscript = [_name(token) for token in self.subscript()]
        whole = "_".join([name, "".join(subscript)]) if subscript else name

        def indices(names):
            for index in subscript:
                if not index.isdigit() and index not in names:
                    raise _FreeIndex(index)
            return tuple(int(k) - 1 if k.isdigit() else names[k] for k in subscript)

        def value(names):
            if whole in names or not subscript:
                return names[whole]
            where = indices(names)
            return names.get(f"{name}_", names.get(name))[
                where if where[1:] else where[0]
            ]

        functions = [f"{whole}_of", f"{name}_of"]
        if self.next != "(" or not any(key in self.known for key in functions):
            return value
        self.take()
        arguments = self.listed()
        self.expect(")")

        def applied(names):
            given = [argument(names) for argument in arguments]
            if functions[0] in names:
                return names[functions[0]](*given)
            return names[functions[1]](*indices(names), *given)

        return applied

    def sum(self):
        below = self.subscript()
        last = self.argument() if self.skip("^") else None
        body, index = self.product(), below[0]

        def over_points(names):
            letters = below[::2] if "," in below else [index]
            cases = product(*(_range(letter, names) for letter in letters))
            bound = [names | dict(zip(letters, case)) for case in cases]
            if r"\ne" in below:
                if below[2] not in names:
                    raise _FreeIndex(below[2])
                bound = [each for each in bound if each[index] != names[below[2]]]
            return reduce(add, map(body, bound))

        def between_limits(names):
            k = sp.Dummy(index, integer=True, nonnegative=True)
            term = sp.powsimp(body(names | {index: k}))
            return sp.summation(term, (k, int(below[2]), last(names)))

        return between_limits if last else over_points

    def least(self):
        """The minimum over the points, or over the one variable of a parabola."""
        (letter,), body = self.subscript(), self.product()

        def value(names):
            if letter not in names:
                return sp.Min(
                    *(body(names | {letter: k}) for k in _range(letter, names))
                )
            (bottom,) = sp.solve(body(names).diff(names[letter]), names[letter])
            return body(names).subs(names[letter], bottom)

        return value

    def cases(self):
        first = self.argument()
        self.expect("{")
        left, relation, right = self.expression(), self.take(), self.expression()
        self.expect("}")
        otherwise = self.argument()

        def value(names):
            if sp.Rel(left(names), right(names), relation.strip("\\")):
                return first(names)
            other, shape = otherwise(names), getattr(first(names), "shape", None)
            return other * sp.ones(*shape) if shape else other

        return value

    def average(self):
        """A bar is the average over every labelling y."""
        body = self.argument()

        def value(names):
            labellings = product((-1, 1), repeat=names["N"])
            return (
                sp.S(sum(body(names | {"y": y}) for y in labellings)) / 2 ** names["N"]
            )

        return value

    def underbrace(self):
        """A label that is not words must equal what it is under."""
        body, label = self.argument(), " ".join(self.subscript()).lstrip("= ")

        def value(names):
            if not label.startswith(r"\text"):
                said = _Parser(label).expression()(names)
                assert sp.cancel(body(names) - said) == 0, f"{label} in {self.text}"
            return body(names)

        return value
