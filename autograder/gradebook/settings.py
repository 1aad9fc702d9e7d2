"""Find a course's folders by nbgrader's configuration, and lock the course for one command."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path

from filelock import FileLock, Timeout
from traitlets.config.loader import Config, LazyConfigValue

from evalcourse.course import Course

Say = Callable[[str], None]


def course_folder(course: Course, config: Config, step: str) -> Path:
    """Return a folder such as `submitted/`, wherever the configuration puts it."""
    return course.root / str(config.CourseDirectory.get(f"{step}_directory", step))


def private_paths(course: Course, config: Config) -> list[Path]:
    """List where other students' work and grades may lie, and what nbgrader keeps back."""
    paths = [course_folder(course, config, s) for s in ("submitted", "autograded", "feedback")]
    url = str(config.CourseDirectory.get("db_url", ""))
    if url.startswith("sqlite:///"):
        paths.append(course.root / url.removeprefix("sqlite:///").partition("?")[0])
    if "root" in config.Exchange:
        paths.append(Path(config.Exchange.root))
    ignored = config.CourseDirectory.get("ignore", [])
    for pattern in ignored.get_value([]) if isinstance(ignored, LazyConfigValue) else ignored:
        paths += course.source.rglob(pattern)
    return [course.root, *paths]


def course_lock(course: Course, say: Say) -> AbstractContextManager[object]:
    """The system frees this lock when its holder dies, so a killed run blocks nobody."""
    lock = FileLock(course.root / "gradebook.db.lock")
    try:
        return lock.acquire(timeout=0)
    except Timeout:
        say("Another autograder command is at work in this course. Waiting for it to finish.")
        return lock.acquire()
