"""Which files student code may read, whichever guard enforces that."""

import sys
import sysconfig
from collections.abc import Collection, Iterator
from pathlib import Path

import evalcourse
import evalharness
from autograder.sandbox.interpreter import PACKAGE_FOLDERS
from evalcourse.course import current_course

_SYSTEM_FILES = (
    "/dev/urandom",
    "/dev/zero",
    "/etc/ld.so.cache",
    "/etc/localtime",
    "/etc/mime.types",
    "/usr/lib/locale",
    "/usr/share/zoneinfo",
)
# Libraries such as scikit-learn look here for their own thread pools, and for the processors.
STATUS_FILES = (
    *(f"/proc/{name}" for name in ("self/maps", "self/statm", "cpuinfo", "meminfo")),
    *(f"/sys/fs/cgroup/cpu{name}" for name in (".max", "/cpu.cfs_quota_us", "/cpu.cfs_period_us")),
)


def package_folders() -> list[Path]:
    return [Path(path).resolve() for path in sys.path if Path(path).name in PACKAGE_FOLDERS]


def readable(private: Collection[Path], *more: Path) -> Iterator[Path]:
    """Yields the files and folders of libraries and public data, with nothing private inside."""
    secret = {path.resolve() for path in private}
    roots = {path.resolve() for path in (*package_folders(), *_libraries(), *more)}
    closed = secret | {found for root in roots for found in _may_hold_answers(root)}
    for root in roots - secret:
        yield from _without(root, closed - {root})


def _libraries() -> Iterator[Path]:
    yield from (Path(package.__path__[0]) for package in (evalcourse, evalharness))
    course = current_course()
    for kind in ("checks", "data"):
        yield course.root / kind
        yield from (course.part(kind, assignment) for assignment in course.assignments)
    yield Path(sysconfig.get_path("stdlib"))
    yield from (Path(path) for path in sys.path if Path(path).name in ("lib-dynload", "DLLs"))
    yield from map(Path, _SYSTEM_FILES)
    if fonts := sys.modules.get("matplotlib.font_manager"):
        yield from (Path(font.fname) for font in fonts.fontManager.ttflist)


def _may_hold_answers(root: Path) -> Iterator[Path]:
    """Yields an installed `autograder`, and the packages of other environments."""
    yield from (root / name for name in ("autograder", *PACKAGE_FOLDERS) if (root / name).exists())
    if root.name not in PACKAGE_FOLDERS:
        yield from (path for path in root.glob("python*") if path.is_dir())


def _without(path: Path, closed: Collection[Path]) -> Iterator[Path]:
    """A folder with a closed part is allowed piece by piece."""
    if path in closed:
        return
    inside = [other for other in closed if other.is_relative_to(path)]
    if not inside:
        yield path
        return
    for child in path.iterdir():
        if not child.is_symlink():
            yield from _without(child, inside)
