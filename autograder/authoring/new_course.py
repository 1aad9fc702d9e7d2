"""Makes a course folder of one's own."""

import shutil
from pathlib import Path

from autograder.course import SHIPPED, SHIPPED_LESSONS, SHIPPED_PARTS, files_in
from autograder.masters.secret import create_secret
from evalcourse.course import NBGRADER_FILE
from evalcourse.errors import CourseError
from evalcourse.settings import SETTINGS_FILE

TEMPLATES = Path(__file__).resolve().parent / "templates"


def create(folder: Path, like: Path | None = None) -> None:
    """Copies the shipped course, or the one in `like`. `autograder build` makes the rest."""
    create_empty(folder)
    for part, shipped in SHIPPED_PARTS.items():
        # Files are copied one by one without their modes, since an installed copy may be read-only.
        for name, path in files_in(like / part if like else shipped).items():
            (folder / part / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, folder / part / name)
    if (settings := (like or SHIPPED_LESSONS) / SETTINGS_FILE).is_file():
        shutil.copyfile(settings, folder / SETTINGS_FILE)
    if like is None:  # the shipped course's generated data has public answers, so none may stay
        create_secret(folder)
        for generated in list(folder.glob("data/*/generated")):
            shutil.rmtree(generated)


def create_empty(folder: Path) -> None:
    """Makes a course with settings and no content."""
    if folder.exists() and (
        not folder.is_dir() or any(not p.name.startswith(".") for p in folder.iterdir())
    ):
        raise CourseError(f"{folder} is not an empty folder, so nothing was changed.")
    (folder / "source").mkdir(parents=True)
    shutil.copyfile(TEMPLATES / "empty_course.toml", folder / SETTINGS_FILE)
    shutil.copyfile(SHIPPED / NBGRADER_FILE, folder / NBGRADER_FILE)
    shutil.copyfile(TEMPLATES / "course_readme.md", folder / "README.md")
    if not (folder / ".gitignore").exists():
        shutil.copyfile(TEMPLATES / "course_gitignore.txt", folder / ".gitignore")
