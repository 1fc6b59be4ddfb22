"""Makes every small change to a function that we can think of, one at a time."""

import ast
import inspect
from contextlib import suppress

import numpy as np

OPERATORS = ["+", "-", "*", "/", "//", "@", "**", "&", "|"]
COMPARISONS = ["<", "<=", ">", ">=", "==", "!="]
REDUCTIONS = ["sum", "mean", "min", "max", "prod", "std", "var", "argmin", "argmax"]
FAMILIES = [
    [
        *(f"np.{name}" for name in [*REDUCTIONS, "median", "any", "all"]),
        *("np.nanmedian", "np.nanmean", "np.nanmax", "np.nanmin", "np.linalg.norm"),
    ],
    ["min", "max", "np.minimum", "np.maximum", "np.add", "np.append"],
    ["np.sqrt", "np.exp", "np.log", "np.abs", "np.sign", "np.square", "np.tanh"],
    ["np.diag", "np.trace", "np.linalg.eigvalsh", "np.linalg.det", "np.linalg.svdvals"],
    ["np.isnan", "np.isfinite", "np.isinf"],
]
# What can be done to any expression at all, written E.
SLIPS = [
    *("0", "1", "-E", "~E", "1 - E", "E + 1", "E - 1", "2 * E", "E / 2", "1 / E"),
    *("E ** 2", "np.sqrt(E)", "abs(E)", "np.sign(E)", "np.round(E)", "np.round(E, 2)"),
    *("np.maximum(E, 0)", "np.minimum(E, 0)", "np.minimum(E, 1)", "E > 0", "int(E)"),
    *("E.T", "E[::-1]", "np.sort(E)", "np.unique(E)", "np.diag(np.diag(E))"),
    *("E[0]", "E[-1]", "E[1:]", "E[:-1]", "E[:2]", "E[:3]", "E[:, 0]", "len(E)"),
    *("np.sum(E)", "np.mean(E)", "np.min(E)", "np.max(E)", "np.median(E)"),
    *("np.linalg.norm(E)", "np.sum(abs(E))", "E / np.sum(E)", "E - np.mean(E)"),
]
PRODUCTS = [
    "np.sum(A) * np.sum(B)",
    "np.linalg.norm(A) * np.linalg.norm(B)",
    "np.sqrt(A @ B)",
    "np.mean(A * B, axis=-1)",
    "abs(A) @ abs(B)",
    "A[..., 0] * B[0]",
    "A[..., :2] @ B[:2]",
    "np.outer(A, B)",
]


def text(node):
    return f"({ast.unparse(node)})"


def replacements(node, names):
    """Other expressions that might stand where this one does."""
    yield from (slip.replace("E", text(node)) for slip in SLIPS)
    match node:
        case ast.Name():
            yield from names
        case ast.Constant(value=None):
            return
        case ast.Constant(value=value):
            yield from (repr(each) for each in (value + 1, value - 1, -value))
        case ast.BinOp(left, operator, right):
            a, b = text(left), text(right)
            yield from (a, b, text(ast.BinOp(right, operator, left)))
            yield from (f"{a} {other} {b}" for other in OPERATORS)
            if isinstance(operator, ast.MatMult):
                swap = {ord("A"): a, ord("B"): b}
                yield from (product.translate(swap) for product in PRODUCTS)
            if isinstance(left, ast.BinOp):  # the brackets slip
                inner = ast.BinOp(left.right, operator, right)
                yield text(ast.BinOp(left.left, left.op, inner))
            if isinstance(right, ast.BinOp):
                inner = ast.BinOp(left, operator, right.left)
                yield text(ast.BinOp(inner, right.op, right.right))
        case ast.Compare(left, _, [right]):
            yield from (f"{text(left)} {other} {text(right)}" for other in COMPARISONS)
        case ast.IfExp(test, body, orelse):
            yield from (text(body), text(orelse), text(ast.IfExp(test, orelse, body)))
        case ast.UnaryOp(_, inner) | ast.Subscript(inner):
            yield text(inner)
        case ast.Call():
            yield from other_calls(node)


def other_calls(call):
    function, arguments = ast.unparse(call.func), [text(each) for each in call.args]
    options = [ast.unparse(keyword) for keyword in call.keywords]
    yield from arguments
    for k in range(len(arguments) - 1):
        swapped = [*arguments[:k], arguments[k + 1], arguments[k], *arguments[k + 2 :]]
        yield f"{function}({', '.join(swapped + options)})"
    for other in ([], ["axis=0"], ["axis=1"], [*options, "ddof=1"]):
        yield f"{function}({', '.join(arguments + other)})"
    if getattr(call.func, "attr", "") in REDUCTIONS and not function.startswith("np."):
        function, arguments = f"np.{call.func.attr}", [text(call.func.value)]
        yield arguments[0]
    for family in FAMILIES:
        if function in family:
            yield from (f"{f}({', '.join(arguments + options)})" for f in family)


def expressions(node):
    """Every expression that is read, but not the names of functions."""
    for child in ast.iter_child_nodes(node):
        is_called = isinstance(node, ast.Call) and child is node.func
        is_written = isinstance(getattr(child, "ctx", None), ast.Store)
        is_part = isinstance(child, ast.Slice | ast.Tuple)
        if isinstance(child, ast.expr) and not (is_called or is_written or is_part):
            yield child
        if not (is_called and ast.unparse(child).startswith("np.")):
            yield from expressions(child)


def mutants(function):
    """The source of each function that differs from this one by a single slip."""
    (tree,) = ast.parse(inspect.getsource(function)).body
    tree.returns = None
    for argument in tree.args.args:
        argument.annotation = None
    original = ast.unparse(tree)
    lines, made = original.encode().splitlines(keepends=True), set()
    for node in expressions(ast.parse(original)):
        before = b"".join(lines[: node.lineno - 1])
        start, end = len(before) + node.col_offset, len(before) + node.end_col_offset
        for other in replacements(node, function.__code__.co_varnames):
            with suppress(SyntaxError):
                source = f"{original[:start]}({other}){original[end:]}"
                made.add(ast.unparse(ast.parse(source)))
    return sorted(made - {original})


def compiled(source):
    """The function, with a limit on its loops, since a slip can make one endless."""
    tree = ast.parse(source)
    for node in ast.walk(tree):
        if isinstance(node, ast.While):
            node.body[:0] = ast.parse("next(turns)").body
    tree.body[0].body[:0] = ast.parse("turns = iter(range(100))").body
    names = {"np": np}
    exec(ast.unparse(tree), names)
    return names[tree.body[0].name]
