"""Splits each test cell into plain code and rule checks, which run in different processes.

A statement is a rule check if it uses `verify`, or anything from the `autograder` package.
"""

import ast
import re
from collections.abc import Iterable
from dataclasses import dataclass

from autograder.exam import with_hidden_checks
from autograder.masters.lessons import is_automatic
from evalcourse.errors import CourseError
from evalcourse.notebook.cells import Cell, Notebook, grade_id, is_solution, is_test
from evalcourse.notebook.code import names_in
from evalcourse.notebook.needed import is_run
from evalcourse.notebook.regions import released
from evalcourse.notebook.running import statements_of

_AUTOTEST = re.compile(r"^\s*#.*AUTOTEST", re.MULTILINE)


@dataclass(frozen=True)
class SplitTest:
    """One test cell of a master notebook."""

    name: str
    plain: str  # runs beside the student's code
    rules: str  # runs in the grader, and starts with whatever it needs from other cells
    is_plain_test: bool  # False if `plain` holds nothing but imports for the rule checks


@dataclass(frozen=True, eq=False)
class _Statement:
    cell: int
    code: str
    defines: frozenset[str]
    uses: frozenset[str]
    is_import: bool
    imports_rules: bool


def refuse_autotest(assignment: str, name: str, master: Notebook) -> None:
    """Such a line is only a comment until nbgrader expands it, so it would pass any answer."""
    for cell in filter(is_test, master["cells"]):
        if _AUTOTEST.search(cell["source"]):
            raise CourseError(
                f"The test cell {grade_id(cell)} of {name} has an AUTOTEST line, which "
                f"`autograder` does not expand. Run `nbgrader generate_assignment {assignment} "
                "--source_with_tests`, and copy the notebook from source_with_tests/ to source/."
            )


def split_tests(master: Notebook) -> dict[str, SplitTest]:
    """Gives the test cells by grade id, from top to bottom."""
    cells = master["cells"]
    tests = {at: c for at, c in enumerate(cells) if is_automatic(c)}
    given = [(at, cell) for at, cell in enumerate(cells) if is_run(cell) and not is_solution(cell)]
    statements = [each for at, cell in given for each in _statements(at, cell)]
    rules = _rule_checks(statements)
    in_grader = _with_dependencies(rules, statements)
    # What only rule checks need may be a hidden input, so the student's process does not get it.
    in_tests = [each for each in statements if each.cell in tests and each not in rules]
    plain = _with_dependencies((s for s in in_tests if s.is_import or s not in in_grader), in_tests)
    split = {}
    for at, cell in tests.items():
        own = [each for each in statements if each.cell == at]
        own_plain, own_rules = [s for s in own if s in plain], [s for s in own if s in rules]
        # Another cell's `examine` defines no name, so it is never among the dependencies.
        needed = _with_dependencies(own_rules, [s for s in statements if s.cell <= at])
        is_whole = own_plain == own and is_run(cell)
        split[str(grade_id(cell))] = SplitTest(
            str(grade_id(cell)),
            cell["source"] if is_whole else _code_of(own_plain),
            _code_of(each for each in statements if each in needed),
            is_whole or not all(each.is_import for each in own_plain),
        )
    return split


def without_hidden_tests(master: Notebook) -> Notebook:
    """The master with its test cells as students get them."""
    cells = [c | {"source": released(c)} if is_test(c) else c for c in master["cells"]]
    return master | {"cells": cells}


def _statements(position: int, cell: Cell) -> list[_Statement]:
    try:
        source = with_hidden_checks(cell["source"]) if is_test(cell) else cell["source"]
        nodes = statements_of(source)
    except SyntaxError:  # the cell runs as it is, and so the master fails it
        return []
    found = []
    for node in nodes:
        code = ast.unparse(node)
        names = names_in(code)
        is_import = isinstance(node, ast.Import | ast.ImportFrom)
        defines = names.bound | names.mutated
        found.append(_Statement(position, code, defines, names.used, is_import, _is_ours(node)))
    return found


def _is_ours(node: ast.stmt) -> bool:
    match node:
        case ast.ImportFrom("evalcourse.lesson", [ast.alias("verify")]):
            return True
        case ast.ImportFrom(str(module)):
            return module.partition(".")[0] == "autograder"
        case ast.Import(names):
            return any(alias.name.partition(".")[0] == "autograder" for alias in names)
    return False


def _rule_checks(statements: list[_Statement]) -> set[_Statement]:
    rules: set[_Statement] = set()
    names: set[str] = set()
    for statement in statements:
        if statement.imports_rules or statement.uses & names:
            rules.add(statement)
            names |= statement.defines
        else:
            names -= statement.defines
    return rules


def _with_dependencies(chosen: Iterable[_Statement], among: list[_Statement]) -> set[_Statement]:
    """Adds each statement that gives a value to a name which the chosen ones use, and so on."""
    # A plain test that patches a library must not do so in the grader, which serves many students.
    modules = {name for each in among if each.is_import for name in each.defines}
    found, new = set(), set(chosen)
    while new:
        found |= new
        used = {name for each in new for name in each.uses}
        new = {s for s in among if s.defines & (used if s.is_import else used - modules)} - found
    return found


def _code_of(statements: Iterable[_Statement]) -> str:
    return "\n".join(statement.code for statement in statements)
