"""A course folder of one's own, from the installed package."""

import shutil
from pathlib import Path

from autograder.authoring.generated import generated_folder, write_generated
from autograder.course import SHIPPED, Course, files_in
from autograder.masters.secret import create_secret
from evalcourse import course
from evalcourse.course import assignments_in, current_course, use_course
from evalcourse.errors import CourseError
from evalcourse.settings import SETTINGS_FILE

TEMPLATES = Path(__file__).resolve().parent / "templates"
_FOR_INSTRUCTORS = ("source", "hidden")
CONTENT = (*_FOR_INSTRUCTORS, "checks", "data")


def copy_folder(origin: Path, target: Path) -> None:
    """File by file, since an installed copy may be read-only."""
    for name, path in files_in(origin).items():
        (target / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, target / name)


def create(folder: Path, like: Path | None = None) -> None:
    """A copy of the shipped course, or of the one in `like`. `autograder build` makes the rest."""
    if folder.exists() and (
        not folder.is_dir() or any(not p.name.startswith(".") for p in folder.iterdir())
    ):
        raise CourseError(f"{folder} is not an empty folder, so nothing was changed.")
    for name in CONTENT:
        origin = like or (SHIPPED if name in _FOR_INSTRUCTORS else course.SHIPPED)
        if (origin / name).is_dir():
            copy_folder(origin / name, folder / name)
    if (settings := (like or course.SHIPPED) / SETTINGS_FILE).is_file():
        shutil.copyfile(settings, folder / SETTINGS_FILE)
    shutil.copyfile(SHIPPED / "nbgrader_config.py", folder / "nbgrader_config.py")
    shutil.copyfile(TEMPLATES / "course_readme.md", folder / "README.md")
    if not (folder / ".gitignore").exists():
        shutil.copyfile(TEMPLATES / "course_gitignore.txt", folder / ".gitignore")
    if like is None:
        _give_own_secret(folder.resolve())


def _give_own_secret(root: Path) -> None:
    """The shipped course's generated data has public answers, so none of it may stay."""
    create_secret(root)
    before = current_course().root
    for assignment in assignments_in(root / "source"):
        if (shipped := generated_folder(Course(root, assignment))).exists():
            shutil.rmtree(shipped)
        write_generated(Course(root, assignment))
    use_course(before)
