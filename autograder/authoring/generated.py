"""Writes the data that `hidden/<assignment>/generator.py` makes from the course secret."""

import importlib
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

from autograder.course import SHIPPED
from autograder.masters.secret import PUBLIC_SECRET, SECRET_FILE, create_secret, derived, own_secret
from evalcourse.course import Course
from evalcourse.errors import CourseError

_STAMP = "README.txt"


def generated_folder(course: Course) -> Path:
    return course.root / "data" / course.assignment / "generated"


def write_generated(course: Course) -> list[Path]:
    """Writes the same files on every call. The folder is replaced whole or not at all."""
    if not _has_generator(course):
        return []
    folder = generated_folder(course)
    if _stamp_in(course) is None and any(folder.glob("[!.]*")):
        raise CourseError(f"{folder} holds files that `build` did not make. Move them elsewhere.")
    secret = _secret_to_build_with(course)
    try:
        generator = importlib.import_module(f"autograder.hidden.{course.assignment}.generator")
        files: dict[str, bytes] = {**generator.generate(), _STAMP: _stamp(secret).encode()}
    except Exception as error:
        path = course.part("hidden", course.assignment) / "generator.py"
        raise CourseError(f"{path} failed. {type(error).__name__}: {error}") from error
    if odd := [n for n in files if Path(n).name != n or not isinstance(files[n], bytes)]:
        raise CourseError(f"`generate` must give bytes under plain file names, unlike {odd[0]!r}.")
    if files != {path.name: path.read_bytes() for path in folder.glob("*") if path.is_file()}:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".", dir=folder.parent) as scratch:
            (new := Path(scratch, "new")).mkdir()
            for name, data in files.items():
                (new / name).write_bytes(data)
            if folder.exists():
                shutil.move(folder, Path(scratch, "old"))
            shutil.move(new, folder)
    return [folder / name for name in files]


def refuse_foreign_data(course: Course) -> None:
    """Refuses to hand out generated files that do not come from a secret of this course's own."""
    for each in (Course(course.root, name) for name in course.assignments):
        if _has_generator(each):
            secret = own_secret(each.root) or (PUBLIC_SECRET if _is_shipped(each) else None)
            if secret is None or _stamp_in(each) != _stamp(secret):
                raise CourseError(
                    f"{generated_folder(each)} is missing, or was not made from this course's "
                    f"secret. Run `autograder build --assignment {each.assignment}` first."
                )
    if public := next(secret_warnings(course), None):
        raise CourseError(f"Nothing was written, because {public}")


def secret_warnings(course: Course) -> Iterator[str]:
    if _stamp_in(course) == _stamp(PUBLIC_SECRET):
        yield (
            f"the generated data of {course.assignment} comes from the public secret, so anyone "
            "can look up its answers. For grades, use a course folder made by `autograder init`."
        )


def _has_generator(course: Course) -> bool:
    return (course.part("hidden", course.assignment) / "generator.py").is_file()


def _is_shipped(course: Course) -> bool:
    return course.root.resolve() == SHIPPED


def _secret_to_build_with(course: Course) -> str:
    """It must be the secret that made the present files, which students may already have."""
    secret, stamp = own_secret(course.root), _stamp_in(course)
    if stamp not in (None, _stamp(PUBLIC_SECRET), secret and _stamp(secret)):
        raise CourseError(
            f"{course.root / SECRET_FILE} is missing, or is not the secret that "
            f"{generated_folder(course)} was made from, so nothing was built. If students have "
            "those files, put the secret back: grading needs it. For a new class, delete that "
            "folder and build again."
        )
    if secret is None and not _is_shipped(course):
        create_secret(course.root)
    return own_secret(course.root) or PUBLIC_SECRET


def _stamp(secret: str) -> str:
    return (
        "These files are synthetic. `autograder build` makes them, so do not edit them.\n"
        f"Edition {derived(secret, 'edition').hex()[:12]}\n"
    )


def _stamp_in(course: Course) -> str | None:
    path = generated_folder(course) / _STAMP
    return path.read_text("utf-8", errors="replace") if path.is_file() else None
