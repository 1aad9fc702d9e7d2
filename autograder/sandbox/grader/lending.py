"""Decides which reference solutions a student's notebook may call as its earlier steps."""

from evalcourse.checks.discovery import all_exercises, all_lessons, all_steps, loaded_by
from evalcourse.checks.model import Exercise
from evalcourse.course import Course
from evalcourse.notebook.cells import Cell, grade_id


def lent_steps(course: Course, notebook: str, cells: list[Cell]) -> list[str]:
    """Names the steps that its exercises declare, and the earlier ones that its code asks for."""
    code = "".join(cell["source"] for cell in cells if cell["cell_type"] == "code")
    own = (e for e in all_lessons() if (e.assignment, e.notebook) == (course.assignment, notebook))
    steps = {step for lesson in own for step in loaded_by(lesson) if step in all_steps()}
    for exercise in all_exercises().values():
        if (exercise.assignment, exercise.notebook) == (course.assignment, notebook):
            steps.update(exercise.needs)
        is_quoted = f'"{exercise.name}"' in code or f"'{exercise.name}'" in code
        if "earlier_step" in code and is_quoted and _is_before(exercise, course, notebook):
            steps.add(exercise.name)
    return sorted(steps - {grade_id(cell) for cell in course.masters[notebook]["cells"]})


def _is_before(exercise: Exercise, course: Course, notebook: str) -> bool:
    """The default assignment comes first. Any other may be an exam that is yet to come."""
    if exercise.sealed_rules:
        return False
    if exercise.assignment == course.assignment:
        return exercise.notebook < notebook
    return exercise.assignment == course.settings.default_assignment
