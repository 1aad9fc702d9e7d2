"""Finds slips in a course folder that would mislead a student or give a wrong grade."""

import re
import runpy
from collections.abc import Iterator
from itertools import takewhile
from pathlib import Path
from urllib.parse import unquote

from autograder.authoring.packages import course_requirements
from autograder.course import files_in, require_checks
from autograder.exam import groups_in
from autograder.hidden import hidden_checks
from autograder.masters.reference import Reference, shared_id
from autograder.masters.statements import misstated_rules
from evalcourse.checks.discovery import all_exercises, all_lessons, exercise_in
from evalcourse.course import NBGRADER_FILE, Course
from evalcourse.errors import CourseError
from evalcourse.notebook.cells import Cell, grade_id, is_test, points_of
from evalcourse.notebook.regions import released

_POINTS = r"(\d+(?:\.\d+)?) points?"
_PICTURES = (".gif", ".jpeg", ".jpg", ".png", ".svg", ".webp")


def refuse_slips(course: Course) -> None:
    """Raise CourseError for the slips with which nothing may be handed out."""
    require_checks(course)
    if slips := _own_slips(course) or _general_slips(course):
        raise CourseError("\n  ".join([f"{course.assignment} cannot be handed out yet:", *slips]))


def _own_slips(course: Course) -> list[str]:
    """An assignment can look for slips of its own, with `slips(course)` in its hidden folder."""
    path = course.part("hidden", course.assignment) / "slips.py"
    try:
        return list(runpy.run_path(str(path))["slips"](course)) if path.is_file() else []
    except CourseError:
        raise
    except Exception as error:
        raise CourseError(f"{path} failed. {type(error).__name__}: {error}") from error


def _general_slips(course: Course) -> list[str]:
    reference = Reference(course.root)
    slips = [*_unknown_steps(course, reference)] or [*_unfit_exercises(course, reference)]
    slips += _pictures_of_answers(course)
    for name, master in course.masters.items():
        found = [*_unknown_groups(master["cells"]), *_stale_points(master["cells"])]
        slips += [f"{name}: {slip}" for slip in found]
    course_requirements(course)
    return slips


def warnings_for(course: Course) -> Iterator[str]:
    """Yield what is probably a slip, though the assignment can be graded fairly with it."""
    for name, found in Reference(course.root).namesakes.items():
        if len(found) > 1 and course.source in (each.notebook.parent for each in found):
            yield f"{shared_id(name, found)} Grading tells them apart, but the audit cannot."
    graded = set()
    has_our_steps = "GradeInSandbox" in str(course.nbgrader_config().Autograde)
    for name, master in course.masters.items():
        label, proper = master["metadata"].get("evalcourse"), [course.assignment, name]
        if label and [label.get("assignment"), label.get("notebook")] != proper:
            yield f"{name}: `evalcourse` in its metadata must name {' and '.join(proper)}."
        yield from (f"{name}: {slip}" for slip in _stale_headings(master["cells"]))
        for cell in filter(is_test, master["cells"]):
            examined, verified = (set(groups_in(cell["source"], f)) for f in ("examine", "verify"))
            graded |= examined | verified
            for pair in () if has_our_steps else sorted(verified - examined):
                yield (
                    f"{name}: {grade_id(cell)} calls verify{pair!r} but not examine{pair!r}. "
                    f"{NBGRADER_FILE} does not call `configure`, so `nbgrader autograde` needs it."
                )
    for exercise in all_exercises().values():
        groups = {
            rule.group for rule in exercise.rules if (rule.exercise, rule.group) not in graded
        }
        is_here = exercise.assignment == course.assignment and exercise.notebook in course.masters
        for group in sorted(groups) if is_here else ():
            yield f"{exercise.notebook}: no test cell grades {group!r} of {exercise.name}."


def _unknown_steps(course: Course, reference: Reference) -> Iterator[str]:
    for lesson in (each for each in all_lessons() if each.assignment == course.assignment):
        for name in lesson.earlier_steps:
            if not (found := reference.namesakes.get(name)):
                yield f"{lesson.notebook} loads the step {name}, but no solution cell has that id."
            elif found[1:]:
                yield shared_id(name, found)


def _unfit_exercises(course: Course, reference: Reference) -> Iterator[str]:
    for name, exercise in all_exercises().items():
        found = reference.namesakes.get(name, [])
        if course.source not in (each.notebook.parent for each in found):
            continue
        if not any(exercise_in(each.notebook, name) for each in found):
            yield (
                f"The Exercise {name} belongs to {exercise.assignment}/"
                f"{exercise.notebook}, but its solution cell is in {found[0].notebook.name}."
            )
            continue
        if len(found) > 1:
            yield shared_id(name, found)
        yield from misstated_rules(exercise, reference.solutions[name].cells)
        if unknown := sorted(exercise.needs - reference.solutions.keys()):
            yield f"{name} needs {unknown[0]}, which is not an exercise of this course."
        else:  # these raise if they cannot be loaded
            reference.namespace(name)
            for rule in exercise.rules:
                hidden_checks(rule)


def _unknown_groups(cells: list[Cell]) -> Iterator[str]:
    solutions = {grade_id(cell) for cell in cells}
    # In an ordinary nbgrader course, `verify` may be a function of its own.
    imports_ours = any(re.search(r"\b(evalcourse|autograder)\.", cell["source"]) for cell in cells)
    for cell in filter(is_test, cells):
        pairs = groups_in(cell["source"], "examine") + groups_in(cell["source"], "verify")
        for name, group in dict.fromkeys(pairs if imports_ours else ()):
            exercise = all_exercises().get(name)
            if exercise is None:
                yield f"{grade_id(cell)} grades {name}, but no module in checks/ defines it."
            elif name not in solutions:
                yield f"{grade_id(cell)} grades {name}, but no solution cell here has that id."
            elif all(rule.group != group for rule in exercise.rules):
                yield f"{grade_id(cell)} grades the group {group!r}, but {name} has no such rules."
            elif all(rule.sealed for rule in exercise.rules_in(group)):
                yield f"The group {group!r} of {name} needs a rule that is not sealed."


def _stale_points(cells: list[Cell]) -> Iterator[str]:
    """Check the two phrases in which the lessons state the points of test cells."""
    for at, cell in enumerate(cells):
        if is_test(cell):
            stated, counted = re.match(rf"#.*: {_POINTS} *$", cell["source"], re.M), [cell]
        else:
            stated = re.search(rf"These cells are worth {_POINTS} together", cell["source"])
            counted = list(takewhile(is_test, cells[at + 1 :])) if stated else []
        yield from _mismatch(stated, cell, counted)


def _stale_headings(cells: list[Cell]) -> Iterator[str]:
    """A heading such as `## Part A (3 points)` covers the cells down to the next of its rank."""
    for at, cell in enumerate(cells):
        for stated in re.finditer(rf"(?m)^#+ .*\({_POINTS}\)", _prose(cell)):
            rank = re.compile(rf"(?m)^#{{1,{stated[0].index(' ')}}} ")
            end = next(
                (n for n in range(at + 1, len(cells)) if rank.search(_prose(cells[n]))), None
            )
            if counted := list(filter(points_of, cells[at:end])):
                yield from _mismatch(stated, cell, counted)


def _prose(cell: Cell) -> str:
    return released(cell) if cell["cell_type"] == "markdown" else ""


def _mismatch(stated: re.Match[str] | None, cell: Cell, counted: list[Cell]) -> Iterator[str]:
    points = round(sum(map(points_of, counted)), 6)
    if stated and float(stated[1]) != points:
        name = grade_id(cell) or "a text cell"
        yield f"{name} says {stated[0]!r}, but the points add up to {points:g}. Change that text."


def _pictures_of_answers(course: Course) -> Iterator[str]:
    """nbgrader hands out every file beside the masters."""
    cells = [cell for master in course.masters.values() for cell in master["cells"]]
    texts = unquote(" ".join(cell["source"] for cell in cells if cell["cell_type"] == "markdown"))
    public = unquote(" ".join(map(released, cells)))
    for name in files_in(course.source):
        if Path(name).suffix.lower() in _PICTURES and name in texts and name not in public:
            yield (
                f"Only a model answer or a mark scheme shows {name}, but students would get that "
                "file. Paste the picture into the cell instead, and delete the file."
            )
