"""Makes Gradescope's results.json. A rule's details hold hidden inputs, so they are left out."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from autograder.masters.lessons import Lesson
from autograder.results import CellResult, NotebookResult, StudentResult
from evalcourse.checks.runner import all_passed
from evalcourse.display.checklist import as_text
from evalcourse.display.repeats import with_each_crash_once
from evalcourse.notebook.cells import grade_id
from evalcourse.notebook.code import parse
from evalcourse.notebook.regions import released
from evalharness.text import printable

Json = dict[str, Any]

# Plain text throughout, since names of files and errors are the student's own.
_SETTINGS = {
    "output_format": "text",
    "test_output_format": "text",
    "test_name_format": "text",
    "stdout_visibility": "hidden",
}
_MARK = "NOT SCORED"
# Gradescope demands a score, and keeps it from students while any test waits for publishing.
UNFINISHED = _SETTINGS | {
    "score": 0,
    "output": "The grader did not finish, so this submission has no score yet. That is not a "
    "zero, and your files have arrived. Please tell your instructor.",
    "tests": [
        {
            "name": f"{_MARK}: the grader did not finish",
            "status": "failed",
            "visibility": "after_published",
        }
    ],
}
_INTRODUCTION = (
    "The visible checks are shown now. Your score also rests on hidden checks, and appears when "
    "your instructor publishes the grades."
)
_NOT_FINAL = (
    "Part of this submission could not be scored, and your instructor has to look at it. That "
    "part is not a zero, so the total is not final. Please tell your instructor."
)
_NOT_SCORED = "This test has no score yet: your instructor has to look at it. It is not a zero."


def results_for(lessons: dict[str, Lesson], visible: StudentResult, graded: StudentResult) -> Json:
    """What shows at once comes from `visible`, a run that has met no hidden check."""
    at_once = [_visible_test(lesson, visible.notebooks[name]) for name, lesson in lessons.items()]
    tests = [
        _scored_test(lesson, graded.notebooks[name], key)
        for name, lesson in lessons.items()
        for key, cell in lesson.cells.items()
        if cell.is_test
    ]
    unscored = [test for test in tests if "score" not in test]
    scored = [test for test in tests if "score" in test]
    notes = map(str, visible.state.file_notes + visible.not_found)
    return _SETTINGS | {
        "score": round(sum(test["score"] for test in scored), 6),
        "output": _paragraphs([_NOT_FINAL * _is_faulty(lessons, visible), *notes, _INTRODUCTION]),
        "tests": unscored + at_once + scored,
        "extra_data": {"not_scored": [test["name"] for test in unscored]},
    }


def _is_faulty(lessons: dict[str, Lesson], visible: StudentResult) -> bool:
    return any(map(_needs_review, visible.notebooks.values())) or any(
        visible.notebooks[name].cells[key].undecided
        for name, lesson in lessons.items()
        for key in _with_visible_part(lesson)
    )


def _visible_test(lesson: Lesson, notebook: NotebookResult) -> Json:
    """It has no points, so that the total is that of the test cells."""
    test = {"name": f"{lesson.title}: visible checks", "visibility": "visible"}
    if not notebook.handed_in:
        return test | {"status": "failed", "output": _not_found(lesson)}
    cells = {key: notebook.cells[key].results for key in _with_visible_part(lesson)}
    rules = [
        rule if rule.number else replace(rule, statement=f"The test cell {key}.")
        for key, results in with_each_crash_once(cells).items()
        for rule in results
    ]
    lines = [*notebook.problems, as_text(rules, details=False) if rules else "There are none."]
    if notebook.doubt:
        lines.append(
            f"This may be the grader's computer and not your work: {notebook.doubt.rstrip('.')}. "
            "If the notebook runs on your own computer, please tell your instructor."
        )
    unanswered = [key for key, c in notebook.cells.items() if c.points and c.unanswered]
    lines += [f"The question {key} has no answer." for key in unanswered]
    lines += map(str, notebook.notes)
    lines += [f"Repaired at no cost: {repair}" for repair in notebook.repairs]
    status = {"status": "passed" if all_passed(rules) else "failed"}
    is_decided = rules and not CellResult(rules).undecided
    return test | {"output": _paragraphs(lines)} | (status if is_decided else {})


def _with_visible_part(lesson: Lesson) -> Iterator[str]:
    for cell in lesson.master["cells"]:
        key = grade_id(cell) or ""
        if key in lesson.cells and lesson.cells[key].is_test:
            code = parse(released(cell))
            if code and code.body:
                yield key


def _scored_test(lesson: Lesson, notebook: NotebookResult, key: str) -> Json:
    cell = notebook.cells[key]
    results = with_each_crash_once({n: each.results for n, each in notebook.cells.items()})[key]
    feedback = as_text(results, details=False) if notebook.handed_in else _not_found(lesson)
    test = {"name": f"{lesson.title}: {key}", "visibility": "after_published"}
    if cell.auto is None or (notebook.doubt and not cell.passed) or _needs_review(notebook):
        marked = {"name": f"{_MARK}: {test['name']}", "status": "failed"}
        return test | marked | {"output": _paragraphs([_NOT_SCORED, feedback])}
    return test | {"score": cell.auto, "max_score": cell.points, "output": _paragraphs([feedback])}


def _needs_review(notebook: NotebookResult) -> bool:
    return any(note.needs_review for note in (*notebook.notes, *notebook.repairs))


def _paragraphs(texts: list[str]) -> str:
    return printable("\n\n".join(filter(None, texts)))


def _not_found(lesson: Lesson) -> str:
    return f"No readable copy of {lesson.name}.ipynb was found among your files."
