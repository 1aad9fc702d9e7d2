"""Make a student's page. A rule's details hold hidden inputs, so the template never gets them."""

from dataclasses import replace
from itertools import groupby

from autograder.masters.lessons import Lesson
from autograder.reports.labels import labels_of
from autograder.reports.render import Heading, render
from autograder.results import CellResult, NotebookResult, StudentResult
from evalcourse.checks.model import RuleResult, Status
from evalcourse.display.repeats import with_each_crash_once, with_each_message_once


class _Part:
    """A part holds the test cells of one function, or a notebook's plain tests."""

    def __init__(self, function: str, tests: dict[str, CellResult]) -> None:
        self.function = function
        rules = [rule for cell in tests.values() for rule in cell.results]
        self.not_attempted = _not_attempted(rules, tests)
        shown = iter(with_each_message_once(rules))
        self.tests = {
            name: replace(cell, results=[next(shown) for _ in cell.results])
            for name, cell in tests.items()
        }


class _Section:
    """A section is what the page shows of one notebook."""

    NOT_RUN = "Could not be run"

    def __init__(self, lesson: Lesson, notebook: NotebookResult, score: float | None) -> None:
        self.name, self.title = lesson.name, lesson.title
        self.score, self.points = score, sum(lesson.points.values())
        self.notebook = replace(notebook, cells={}, fault="", doubt="")
        self.labels = labels_of(lesson)
        results = with_each_crash_once({n: cell.results for n, cell in notebook.cells.items()})
        cells = {
            name: _for_student(cell, results[name])
            for name, cell in notebook.cells.items()
            if notebook.handed_in or cell.comment or cell.manual is not None
        }
        self.tests = {name: cell for name, cell in cells.items() if cell.is_test}
        self.answers = {name: cell for name, cell in cells.items() if not cell.is_test}
        self.rules = [rule for cell in self.tests.values() for rule in cell.results]
        self.is_overruled = any(cell.manual is not None for cell in self.tests.values())
        runs = groupby(self.tests.items(), lambda test: _function_of(test[1]))
        self.parts = [_Part(function, dict(tests)) for function, tests in runs]
        self.not_attempted = bool(self.parts) and all(part.not_attempted for part in self.parts)

    @property
    def summary(self) -> str:
        if not self.notebook.handed_in:
            return "Not found"
        if self.notebook.problems and not any(r.status is Status.PASSED for r in self.rules):
            return self.NOT_RUN
        if self.not_attempted:
            return "Not attempted"
        passed = sum(rule.status is Status.PASSED for rule in self.rules)
        parts = [f"{passed} of {len(self.rules)} rules met"] if self.rules else []
        waiting = any(cell.is_unmarked for cell in self.answers.values())
        return "; ".join(parts + ["answer not marked yet"] * waiting)


def feedback_page(heading: Heading, student: StudentResult, stamp: str = "") -> bytes:
    cells = [cell for notebook in student.notebooks.values() for cell in notebook.cells.values()]
    notebooks = student.notebooks
    if student.is_contested:
        notebooks = {name: _without_key(notebook) for name, notebook in notebooks.items()}
    return render(
        "feedback.html",
        heading=heading,
        stamp=stamp,
        name=student.name,
        student_id=student.id,
        score=student.score,
        penalty=student.penalty,
        handed_in_at=student.handed_in_at,
        lateness=student.lateness,
        earlier_export=student.earlier_export,
        in_review=bool(student.doubts),
        is_contested=student.is_contested,
        is_missing=student.status == "missing",
        unmarked_points=sum(cell.points or 0 for cell in cells if cell.is_unmarked),
        notes=student.state.file_notes,
        sections=[
            _Section(heading.lessons[name], notebook, student.notebook_score(name))
            for name, notebook in notebooks.items()
        ],
    )


def _without_key(notebook: NotebookResult) -> NotebookResult:
    """Where the work rests on a claim, a rule's message or verdict may give the key away."""
    cells = notebook.cells
    if any(rule.unique for cell in cells.values() for rule in cell.results):
        cells = {name: cell for name, cell in cells.items() if not cell.is_test}
    return replace(notebook, cells=cells)


def _function_of(test: CellResult) -> str:
    return test.results[0].exercise if test.results else ""


def _not_attempted(rules: list[RuleResult], tests: dict[str, CellResult]) -> str:
    """Return why nothing was attempted, if one reason holds for every rule."""
    reasons = {(rule.status, rule.message) for rule in rules}
    status, message = min(reasons) if len(reasons) == 1 else (None, "")
    is_overruled = any(cell.manual is not None for cell in tests.values())
    return message if status is Status.NOT_ATTEMPTED and not is_overruled else ""


def _for_student(cell: CellResult, results: list[RuleResult]) -> CellResult:
    if cell.conflict:
        cell = replace(cell, comment="", criteria=[])
    results = [replace(rule, details={}, for_marker=[]) for rule in results]
    return replace(cell, results=results, answer="" if cell.unanswered else cell.answer)
