"""Reads an assert's message from its source, since its value could quote a hidden input."""

import ast
from collections.abc import Iterable


def assert_at(statements: Iterable[ast.AST], line: int) -> ast.Assert | None:
    """Return the assert on this line, unless there is none or there are several."""
    found = [
        node
        for statement in statements
        for node in ast.walk(statement)
        if isinstance(node, ast.Assert) and node.lineno <= line <= (node.end_lineno or 0)
    ]
    return found[0] if len(found) == 1 else None


def message_of(statement: ast.Assert | None) -> str:
    """Return the words that are written out, with "…" for each part that is computed."""
    words = _written(statement.msg) if statement else ""
    return words.strip() if words.strip("… ") else ""


def _written(node: ast.expr | None) -> str:
    match node:
        case ast.Constant(str(text)):
            return text
        case ast.JoinedStr(parts):
            return "".join(map(_written, parts))
        case ast.BinOp(left, ast.Add(), right):
            return _written(left) + _written(right)
    return "…"
