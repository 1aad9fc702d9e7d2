"""A course folder of one's own, from the installed package."""

import shutil
from pathlib import Path

from autograder.course import SHIPPED
from autograder.errors import CourseError

TEMPLATES = Path(__file__).resolve().parent / "templates"


def create(folder: Path) -> None:
    """The master notebooks and the settings. `autograder build` makes the rest."""
    if folder.exists() and (
        not folder.is_dir() or any(not p.name.startswith(".") for p in folder.iterdir())
    ):
        raise CourseError(f"{folder} is not an empty folder, so nothing was changed.")
    shutil.copytree(
        SHIPPED / "source",
        folder / "source",
        ignore=shutil.ignore_patterns(".*"),
        copy_function=shutil.copyfile,  # an installed copy may be read-only
    )
    shutil.copyfile(SHIPPED / "nbgrader_config.py", folder / "nbgrader_config.py")
    shutil.copyfile(TEMPLATES / "course_readme.md", folder / "README.md")
    if not (folder / ".gitignore").exists():
        shutil.copyfile(TEMPLATES / "course_gitignore.txt", folder / ".gitignore")
