"""How a cell's code is changed while it is graded. The stored notebook is not."""

import ast
import re

from IPython.core.inputtransformer2 import TransformerManager
from nbformat import NotebookNode

HIDDEN = "hidden-tests-begin"
# It travels in the kernel's reply, where no capture of output can stop it. It begins
# with `pass` so that it cannot parse inside an expression.
SIGNAL = f"pass; get_ipython().payload_manager.write_payload({{'source': '{HIDDEN}'}})"
HIDDEN_BEGINS = re.compile(
    r"^.*BEGIN HIDDEN TESTS.*(?=\n(?:[ \t]*(?:#.*)?\n)*(?P<indent>[ \t]*))",
    re.MULTILINE,
)
INSTALL = re.compile(
    r"^([ \t]*)(?:[%!].*|pip|conda|mamba|micromamba|uv pip) (?:un)?install\b.*$",
    re.MULTILINE,
)
COLOURS = re.compile(r"\x1b\[[0-9;]*m")


def without_installs(code: str) -> str:
    """A handout asks for `%pip install`, which must not change the teacher's Python."""
    return INSTALL.sub(r"\1pass", code)


def with_hidden_signal(code: str) -> tuple[str, bool]:
    """A test that says when its hidden part begins, and whether it could be made to."""
    signalling = HIDDEN_BEGINS.sub(lambda line: line["indent"] + SIGNAL, code)
    body = re.sub(r"\A\s*%%.*", "", signalling)  # below a cell magic, such as %%time
    return (signalling, True) if _statements(body) else (code, False)


def definitions(code: str) -> str:
    """Only the imports, functions and classes, which later questions may need."""
    kinds = (ast.Import, ast.ImportFrom, ast.FunctionDef, ast.ClassDef)
    return _guarded([node for node in _statements(code) if isinstance(node, kinds)])


def the_rest(code: str, error: NotebookNode) -> str:
    """What an error kept from running, such as the imports below google.colab's."""
    trace = COLOURS.sub("", "\n".join(error.traceback))
    failed = re.search(r"^(?:Cell In\s?\[\d+\], )?line (\d+)", trace, re.MULTILINE)
    if error.ename == "CellTimeoutError" or not failed:
        return definitions(code)
    return _guarded([n for n in _statements(code) if n.lineno > int(failed[1])])


def _statements(code: str) -> list[ast.stmt]:
    try:
        return ast.parse(TransformerManager().transform_cell(code)).body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return []


def _guarded(statements: list[ast.stmt]) -> str:
    """Each statement runs, whatever becomes of the others."""
    ignore = ast.ExceptHandler(ast.Name("Exception"), None, [ast.Pass()])
    return "\n".join(ast.unparse(ast.Try([s], [ignore], [], [])) for s in statements)
