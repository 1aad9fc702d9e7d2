"""Runs cells in this process, without a kernel and without output, by the rule in `needed`."""

import ast
import sys
from collections.abc import Iterator, Sequence
from contextlib import chdir, contextmanager, suppress
from functools import lru_cache, partial
from inspect import CO_COROUTINE
from pathlib import Path
from types import CodeType
from typing import Any

from evalcourse.checks.figures import watching_figures
from evalcourse.checks.limits import OutOfTime, run_limited
from evalcourse.checks.mode import grading
from evalcourse.checks.observe import remember_source
from evalcourse.checks.quiet import quietly
from evalcourse.course import current_course
from evalcourse.notebook.cells import Cell, grade_id, is_test
from evalcourse.notebook.needed import is_run, needed_cells, statements_to_run

Namespace = dict[str, Any]
_IMPORT_SECONDS = 60.0  # the first import of Matplotlib builds its font cache
_FLAGS = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
_WRAPPING_MAGICS = ("time", "capture", "prun")


class _Shell:
    """What IPython's syntax calls. Commands, installs and most magics do nothing."""

    def __init__(self, namespace: Namespace) -> None:
        self._namespace = namespace

    def run_line_magic(self, name: str, line: str) -> Any:
        return execute(line, self._namespace) if name == "time" else None

    def run_cell_magic(self, name: str, line: str, body: str) -> Any:
        return execute(f"\n{body}", self._namespace) if name in _WRAPPING_MAGICS else None

    def __getattr__(self, name: str) -> Any:
        return lambda *args, **options: []


def new_namespace() -> Namespace:
    """It holds what a kernel offers to cells, besides Python's built-ins."""
    namespace: Namespace = {"__name__": "__main__", "exit": sys.exit, "quit": sys.exit}
    namespace["get_ipython"] = partial(_Shell, namespace)
    namespace["display"] = lambda *values, **options: None
    return namespace


def statements_of(source: str) -> list[ast.stmt]:
    """Raises SyntaxError where a kernel would."""
    try:
        return ast.parse(source).body
    except SyntaxError:
        from IPython.core.inputtransformer2 import TransformerManager  # slow to import

        return ast.parse(TransformerManager().transform_cell(source)).body


def execute(source: str, namespace: Namespace) -> Any:
    """Runs a cell with no limit, and returns the value of its last statement."""
    value = None
    for code in _compile_cell(source, remember_source("cell", source)):
        value = _evaluate(code, namespace)
    return value


@lru_cache(maxsize=256)  # a grader runs the same test cells for every student
def _compile_cell(source: str, filename: str) -> list[CodeType]:
    return [_compile(statement, filename) for statement in statements_of(source)]


def _compile(statement: ast.stmt, filename: str) -> CodeType:
    if isinstance(statement, ast.Expr):
        code: CodeType = compile(ast.Expression(statement.value), filename, "eval", _FLAGS)
    else:
        code = compile(ast.Module([statement], []), filename, "exec", _FLAGS)
    return code


def _evaluate(code: CodeType, namespace: Namespace) -> Any:
    value = eval(code, namespace)
    if code.co_flags & CO_COROUTINE:  # a top-level `await`
        import asyncio

        return asyncio.run(value)
    return value


def _run_cell(cell: Cell, namespace: Namespace, seconds: float) -> BaseException | None:
    """Runs it as grading does, with a time limit on each statement. Returns its first error."""
    try:
        statements = statements_of(cell["source"])
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        return error
    filename = remember_source("cell", cell["source"])
    errors: list[BaseException] = []
    fatal: list[int] = []

    def attempt(statement: ast.stmt) -> BaseException | None:
        try:
            _evaluate(_compile(statement, filename), namespace)
        except BaseException as error:
            return error
        return None

    with grading(), quietly(), watching_figures():
        for at in statements_to_run(statements, namespace, errors, fatal, is_test(cell)):
            is_import = isinstance(statements[at], ast.Import | ast.ImportFrom)
            limit = max(seconds, _IMPORT_SECONDS) if is_import else seconds
            try:
                if failure := run_limited(partial(attempt, statements[at]), limit):
                    errors.append(failure)
            except OutOfTime:
                fatal.append(at)
    if errors:
        return errors[0]
    return TimeoutError("a statement did not finish in time") if fatal else None


def run_needed(
    cells: Sequence[Cell], folder: Path, lesson: Path, *, with_tests: bool = False
) -> tuple[Namespace, dict[str, BaseException]]:
    """The names that the tests would find, and the errors of the cells that have a grade id.

    `folder` is the notebook's own, where its code finds files and modules. `lesson` is the
    course's copy of the notebook, whose time limit applies.
    """
    namespace, errors = new_namespace(), {}
    seconds = current_course().limits(f"{lesson.parent.name}/{lesson.stem}").seconds
    tests = [at for at, cell in enumerate(cells) if with_tests and is_test(cell) and is_run(cell)]
    with inside(folder):
        for cell in (cells[at] for at in sorted([*needed_cells(cells), *tests])):
            if (error := _run_cell(cell, namespace, seconds)) and (name := grade_id(cell)):
                errors[name] = error
    return namespace, errors


@contextmanager
def inside(folder: Path) -> Iterator[None]:
    folder = folder.resolve()
    sys.path.append(str(folder))
    try:
        with chdir(folder):
            yield
    finally:
        with suppress(ValueError):
            sys.path.remove(str(folder))
