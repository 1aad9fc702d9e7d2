"""`setup.sh` and `run_autograder` run this module, as root, in /autograder/runtime/course."""

import json
import shutil
import stat
import sys
import tempfile
from pathlib import Path

from autograder.gradescope.results import results_for
from autograder.grading.arrivals import Task
from autograder.grading.student import grade_student
from autograder.intake import Student, Submission
from autograder.intake.files import list_folder
from autograder.intake.reader import Upload
from autograder.masters.lessons import Lesson, read_lessons
from autograder.results import StudentResult
from autograder.results.state import StudentState
from autograder.sandbox.grader.confinement import working_guards
from autograder.sandbox.grader.sandbox import Sandbox
from evalcourse.course import Course
from evalcourse.display.checklist import as_text
from evalcourse.settings import SETTINGS_FILE
from evalharness.textfiles import write_atomically

KEPT_BACK = "kept_back.json"  # the files beside the masters that nbgrader's settings leave out
_ACCOUNT = "nobody"
_OPEN_TO_STUDENTS = {"checks", "data", "evalcourse", "evalharness", SETTINGS_FILE}


def main(action: str, assignment: str) -> None:
    course = Course.here(assignment)
    root, lessons = course.root.parents[1], read_lessons(course)
    kept_back = [course.root / name for name in json.loads((course.root / KEPT_BACK).read_bytes())]
    for folder in (*root.parents, *Path(sys.base_prefix).resolve().parents):
        if not folder.stat().st_mode & stat.S_IXOTH:
            sys.exit(f"Student code could not reach its libraries, since {folder} is closed to it.")
    private = _close_all_but(root, {"runtime"}) + _close_all_but(course.root, _OPEN_TO_STUDENTS)
    # Gradescope's build copies the zip to this place, and is only expected to delete it again.
    private += _close(list(root.parent.glob("tmp/autograder.zip"))) + kept_back
    guards = " and ".join(working_guards()) or "none"
    print(f"Student code runs as {_ACCOUNT}. Further guards: {guards}.")
    if action == "rehearse":
        return _rehearse(course, lessons, private)
    # The visible checks go first: until they are done, no hidden input exists to be passed on.
    visible = _grade(root / "submission", course, lessons, private, visible_only=True)
    graded = _grade(root / "submission", course, lessons, private)
    _print_for_instructor(graded)
    results = json.dumps(results_for(lessons, visible, graded), indent=1)
    write_atomically(root / "results" / "results.json", results.encode("ascii"))


def _close_all_but(folder: Path, still_open: set[str]) -> list[Path]:
    """Other accounts can then pass through `folder` to these names, and reach nothing else."""
    folder.chmod(0o711)
    return [folder, *_close([path for path in folder.iterdir() if path.name not in still_open])]


def _close(paths: list[Path]) -> list[Path]:
    for path in paths:
        path.chmod(path.stat().st_mode & 0o700)
    return paths


def _grade(
    folder: Path,
    course: Course,
    lessons: dict[str, Lesson],
    private: list[Path],
    *,
    visible_only: bool = False,
) -> StudentResult:
    """However the files lie in `folder`, they are one student's."""
    student = Student("submission")
    uploads = [Upload(file) for file in list_folder(folder) if not file.is_folder]
    submission = Submission(student, uploads)
    with Sandbox(course, private, account=_ACCOUNT, visible_only=visible_only) as sandbox:
        task = Task(submission, StudentState(student), frozenset())
        return grade_student(task, lessons, sandbox)


def _rehearse(course: Course, lessons: dict[str, Lesson], private: list[Path]) -> None:
    """An image in which the solutions lose points must not be built."""
    with tempfile.TemporaryDirectory() as folder:
        for name in lessons:
            shutil.copy(course.source / f"{name}.ipynb", folder)
        graded = _grade(Path(folder), course, lessons, private)
    cells = [cell for each in graded.notebooks.values() for cell in each.cells.values()]
    if any(cell.is_test and cell.auto != cell.points for cell in cells):
        _print_for_instructor(graded)
        sys.exit("The notebooks in source/ do not earn full marks here, so the set-up is stopped.")
    print("The notebooks in source/ earn full marks here.")


def _print_for_instructor(graded: StudentResult) -> None:
    """This may quote hidden inputs, since Gradescope shows students nothing that is printed."""
    for name, notebook in graded.notebooks.items():
        for line in filter(None, (notebook.fault, notebook.doubt, *notebook.notes)):
            print(f"{name}: {line}")
        for key, cell in notebook.cells.items():
            if cell.results and not cell.passed:
                print(f"{name}, {key}: {as_text(cell.results)}")


if __name__ == "__main__":
    main(*sys.argv[1:])
