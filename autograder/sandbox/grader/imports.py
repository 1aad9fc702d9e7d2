"""Finds what a notebook's cells import."""

import ast
from collections.abc import Iterable

from evalcourse.notebook.cells import Cell
from evalcourse.notebook.code import parse
from evalcourse.notebook.needed import is_run


def import_lines(cells: Iterable[Cell]) -> list[str]:
    """The top-level import statements, except those of the grader's own package."""
    trees = filter(None, (parse(cell["source"]) for cell in cells if is_run(cell)))
    nodes = (n for tree in trees for n in tree.body if isinstance(n, ast.Import | ast.ImportFrom))
    return [line for line in dict.fromkeys(map(ast.unparse, nodes)) if "autograder" not in line]
