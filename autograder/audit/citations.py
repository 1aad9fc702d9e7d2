"""Nothing is graded that the released notebook does not state."""

import ast
import re
from collections.abc import Iterator
from pathlib import Path

from autograder.audit.notebook import AuditedNotebook, exercise_of
from autograder.hidden import hidden_checks
from autograder.masters.statements import misstated_rules, plain_words, prose_of
from evalcourse.course import read_master
from evalcourse.notebook.cells import Cell, grade_id

_COMMENT = re.compile(r"#\s*cites:(.*\S)")


def count_hidden_checks(notebook: AuditedNotebook) -> int:
    exercises = filter(None, map(exercise_of, notebook.functions))
    in_package = sum(len(hidden_checks(rule)) for each in exercises for rule in each.rules)
    return in_package + sum(
        len(_cited(cell)) + len(_plain(cell)) for cell in notebook.tests.values()
    )


def citation_holes(notebook: AuditedNotebook, released: Path) -> Iterator[str]:
    if not released.is_file():
        yield f"is not released as {released}: run `autograder build`"
        return
    stated, in_master = _prose(released), _prose(notebook.path)

    def unstated(words: str) -> str:
        if plain_words(words) not in in_master:
            return "is not stated in the notebook"
        if plain_words(words) not in stated:
            return "is not stated in the released notebook: run `autograder build`"
        return ""

    graded = {
        (result.exercise, result.rule)
        for cell in notebook.baseline.values()
        for result in cell.results
    }
    for exercise in filter(None, map(exercise_of, notebook.functions)):
        yield from (misstated := [*misstated_rules(exercise, read_master(notebook.path)["cells"])])
        for rule in exercise.rules:
            if not misstated and (problem := unstated(rule.statement)):
                yield f"rule {rule.number} of {exercise.name} ({rule.name}) {problem}"
            if (exercise.name, rule.name) not in graded:
                yield f"no test cell examines the group {rule.group!r}, which holds {rule.name}"
    for cell in notebook.tests.values():
        used = {node.id for node in ast.walk(_tree(cell)) if isinstance(node, ast.Name)}
        for name in _cited(cell):
            if name not in used:
                yield f"{grade_id(cell)}: the check {name} never runs: pass it to `examine`"
        for lines in _plain(cell):
            comment = _COMMENT.search("\n".join(lines))
            if comment is None:
                advice = "add `# cites: WORDS OF THE RULE`"
                yield f"{grade_id(cell)}: [{lines[0].strip()}] cites no rule: {advice}"
            elif problem := unstated(comment[1]):
                yield f"{grade_id(cell)}: {comment[1].strip()!r} {problem}"


def _prose(path: Path) -> str:
    return plain_words(prose_of(read_master(path)["cells"]))


def _tree(cell: Cell) -> ast.Module:
    try:
        return ast.parse(str(cell["source"]))
    except SyntaxError:  # the reference fails this cell, which is reported
        return ast.Module([], [])


def _is_cited(node: ast.stmt) -> bool:
    decorators = node.decorator_list if isinstance(node, ast.FunctionDef) else []
    return any(ast.unparse(decorator).startswith("cites(") for decorator in decorators)


def _cited(cell: Cell) -> list[str]:
    functions = [node for node in _tree(cell).body if isinstance(node, ast.FunctionDef)]
    return [node.name for node in functions if _is_cited(node)]


def _can_fail(node: ast.AST) -> bool:
    called = ast.unparse(node.func).rpartition(".")[2] if isinstance(node, ast.Call) else ""
    return isinstance(node, ast.Assert | ast.Raise) or called.startswith("assert")


def _plain(cell: Cell) -> list[list[str]]:
    """The lines of each hidden statement that can fail the cell outside a cited check."""
    lines = cell["source"].split("\n")
    start = next((n for n, line in enumerate(lines, 1) if "BEGIN HIDDEN TESTS" in line), len(lines))
    return [
        lines[node.lineno - 1 : node.end_lineno]
        for node in _tree(cell).body
        if node.lineno > start and not _is_cited(node) and any(map(_can_fail, ast.walk(node)))
    ]
