"""Makes and finds the learner's own copy of the lessons. Nothing here overwrites work."""

from pathlib import Path

from evalcourse.course import assignments_in, current_course
from evalcourse.errors import CourseError
from evalcourse.notebook.cells import Notebook
from evalcourse.notebook.files import UnreadableNotebook, notebook_bytes, read_notebook
from evalcourse.notebook.repair import blanked, has_answers, recognise
from evalcourse.notebook.repair.editions import with_edition_record
from evalcourse.workspace import support_files
from evalharness.textfiles import write_atomically


def assignments() -> list[str]:
    return assignments_in(current_course().notebooks)


def chosen_assignment(name: str | None) -> str:
    """A bundle records its first assignment, since unzipping another replaces `course.toml`."""
    course, present = current_course(), assignments()
    if not (course.root / "evalcourse" / "bundled.txt").is_file():
        return name or course.default_assignment(present)
    record = course.root / ".first-assignment"
    first = record.read_text("utf-8", "replace").strip() if record.is_file() else ""
    if present and first not in present:
        stated = course.settings.default_assignment
        first = stated if stated in present else present[0]
        write_atomically(record, first.encode())
    return name or first


def lessons(assignment: str) -> list[Path]:
    """Return the fresh notebooks of an assignment, in order."""
    if assignment not in assignments():
        known = ", ".join(assignments())
        raise CourseError(f"There is no assignment {assignment!r}. This course has: {known}.")
    return sorted((current_course().notebooks / assignment).glob("*.ipynb"))


def read(path: Path) -> Notebook:
    try:
        return read_notebook(path.read_bytes())[0]
    except UnreadableNotebook as error:
        raise CourseError(f"{path} cannot be read: {error}") from error


def read_fresh(lesson: Path) -> Notebook:
    """Read a notebook of notebooks/, without the answers of somebody who works right there."""
    return blanked(read(lesson))


def copy_lessons(work: Path) -> list[Path]:
    """Copy the files that `work` does not have yet, and return those."""
    return [path for each in assignments() for path in copy_missing(work / each, each)]


def copy_missing(folder: Path, assignment: str) -> list[Path]:
    folder.mkdir(parents=True, exist_ok=True)
    copied = []
    for lesson in lessons(assignment):
        if not (target := folder / lesson.name).exists():
            copy = with_edition_record(read(lesson), read_fresh(lesson))
            write_atomically(target, notebook_bytes(copy, compact=True))
            copied.append(target)
    for name in support_files.originals(assignment):
        if not (folder / name).exists():
            support_files.copy(name, folder, assignment)
            copied.append(folder / name)
    return copied


def find_folder(assignment: str, given: Path | None = None) -> Path:
    """Find the learner's notebooks, from the course folder or any folder of the work."""
    here = (given or Path.cwd()).resolve()
    names = [lesson.name for lesson in lessons(assignment)]
    places = [here / "work" / assignment, here / assignment, here, here.parent / assignment]
    places.append(here / "notebooks" / assignment)
    found = [place for place in places if any((place / name).is_file() for name in names)]
    if not found:
        raise CourseError(
            f"There are no {assignment} notebooks in {here}. Go to the folder with your work, "
            "or make one with `evalcourse start`."
        )
    # Somebody may have run `start` once and then worked in notebooks/ after all.
    return next((place for place in found if answered_in(place, assignment)), found[0])


def find_folders(assignment: str | None, given: Path | None = None) -> dict[str, Path]:
    """Return the folder of this assignment, or else of each one that the learner has."""
    found, errors = {}, []
    for name in [assignment] if assignment else assignments():
        try:
            found[name] = find_folder(name, given)
        except CourseError as error:
            errors.append(error)
    if errors and not found:
        raise errors[0]
    return found


def answered_in(folder: Path, assignment: str) -> dict[Path, str]:
    """Return the lesson of each notebook in `folder` that holds answers, whatever its name."""
    fresh = _fresh_lessons(assignment)
    answered = {}
    for path in sorted(folder.glob("*.ipynb")):
        try:
            notebook = read(path)
        except (CourseError, OSError):
            continue
        lesson = recognise(notebook, fresh)
        if lesson and has_answers(notebook, fresh[lesson]):
            answered[path] = lesson
    return answered


def _fresh_lessons(assignment: str) -> dict[str, Notebook]:
    return {lesson.stem: read_fresh(lesson) for lesson in lessons(assignment)}


def find_notebook(name: Path) -> Path:
    """Find a notebook by its path, or by a lesson's file name wherever the work is."""
    for assignment in [] if name.is_file() else assignments():
        for lesson in lessons(assignment):
            if str(name) in (lesson.name, lesson.stem):
                name = find_folder(assignment) / lesson.name
    if not name.is_file():
        known = ", ".join(lesson.name for each in assignments() for lesson in lessons(each))
        raise CourseError(
            f"There is no file {name}. The lessons are {known}. "
            "`evalcourse start` brings back one that was deleted."
        )
    return name
