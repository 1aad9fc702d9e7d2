"""Finds what a notebook's cells import."""

import ast
from collections.abc import Iterable

from evalcourse.notebook.cells import Cell
from evalcourse.notebook.code import parse
from evalcourse.notebook.needed import is_run


def import_lines(cells: Iterable[Cell]) -> list[str]:
    """The top-level imports that are safe to run once for all notebooks."""
    trees = filter(None, (parse(cell["source"]) for cell in cells if is_run(cell)))
    nodes = (n for tree in trees for n in tree.body if isinstance(n, ast.Import | ast.ImportFrom))
    lines = dict.fromkeys(map(ast.unparse, nodes))
    return [line for line in lines if "autograder" not in line and "__future__" not in line]
