"""Which files a process may read and write."""

import os
import sys
import sysconfig
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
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
_STATUS_FILES = (
    *(f"/proc/{name}" for name in ("self/maps", "self/statm", "cpuinfo", "meminfo")),
    *(f"/sys/fs/cgroup/cpu{name}" for name in (".max", "/cpu.cfs_quota_us", "/cpu.cfs_period_us")),
)


class FileRules:
    def __init__(self, writable: Path, private: Collection[Path]) -> None:
        import py_landlock as landlock
        from py_landlock import AccessFs, abi

        version = landlock.get_abi_version()
        self._handled = handled = abi.get_supported_fs(version)
        rules = landlock.RulesetAttr()
        rules.handled_access_fs = handled
        rules.handled_access_net = abi.get_supported_net(version)
        rules.scoped = abi.get_supported_scope(version)
        self._ruleset = landlock.create_ruleset(rules)

        secret = {path.resolve() for path in private}
        packages = [Path(p).resolve() for p in sys.path if Path(p).name in PACKAGE_FOLDERS]
        roots = {path.resolve() for path in (*packages, *_libraries())}
        closed = secret | {found for root in roots for found in _may_hold_answers(root)}
        for root in roots - secret:
            for path in _without(root, closed - {root}):
                listing = AccessFs.READ_DIR if path.is_dir() else AccessFs(0)
                self._allow(path, AccessFs.READ_FILE | listing)
        for folder in (*packages, Path(sysconfig.get_path("stdlib")).resolve()):
            if not any(path.is_relative_to(folder) for path in secret):
                self._allow(folder, AccessFs.READ_DIR)  # an import lists the folder
        self._allow(Path(os.devnull), AccessFs.READ_FILE | AccessFs.WRITE_FILE | AccessFs.TRUNCATE)
        special = AccessFs.MAKE_CHAR | AccessFs.MAKE_BLOCK | AccessFs.MAKE_SOCK | AccessFs.MAKE_SYM
        self._allow(writable, handled & ~(special | AccessFs.EXECUTE | AccessFs.IOCTL_DEV))

    def apply(self) -> None:
        from py_landlock import AccessFs, restrict_self
        from py_landlock.prctl import set_no_new_privs

        for path in _STATUS_FILES:
            with suppress(OSError):
                os.open(
                    path, os.O_PATH
                )  # left open, or Linux may make the file anew, unknown to us
                self._allow(Path(path), AccessFs.READ_FILE)
        set_no_new_privs()
        restrict_self(self._ruleset, None)
        os.close(self._ruleset)  # or this process could add rules for the next one

    def _allow(self, path: Path, access: int) -> None:
        import py_landlock as landlock

        with suppress(FileNotFoundError, NotADirectoryError, PermissionError):
            rule = landlock.PathBeneathAttr()
            rule.allowed_access = access & self._handled
            rule.parent_fd = os.open(path, os.O_PATH)
            try:
                landlock.add_rule(self._ruleset, rule)
            finally:
                os.close(rule.parent_fd)


def _libraries() -> Iterator[Path]:
    yield from (Path(package.__path__[0]) for package in (evalcourse, evalharness))
    course = current_course()
    for kind in ("checks", "data"):
        yield course.root / kind
        yield from (course.part(kind, assignment) for assignment in course.assignments)
    yield Path(sysconfig.get_path("stdlib"))
    yield from (Path(path) for path in sys.path if Path(path).name == "lib-dynload")
    yield from map(Path, _SYSTEM_FILES)
    # A module that is imported later finds its shared libraries beside those loaded so far.
    for line in os.fsdecode(Path("/proc/self/maps").read_bytes()).splitlines():
        mapped = Path(line.split(maxsplit=5)[-1])
        is_library = mapped.is_absolute() and mapped.name.startswith("lib") and ".so" in mapped.name
        if is_library and {"lib", "lib64"} & set(mapped.parts[-3:-1]):
            yield mapped.parent
    if fonts := sys.modules.get("matplotlib.font_manager"):
        yield from (Path(font.fname) for font in fonts.fontManager.ttflist)


def _may_hold_answers(root: Path) -> Iterator[Path]:
    """An installed `autograder`, and the packages of other environments."""
    yield from (root / name for name in ("autograder", *PACKAGE_FOLDERS) if (root / name).exists())
    if root.name not in PACKAGE_FOLDERS:
        yield from (path for path in root.glob("python*") if path.is_dir())


def _without(path: Path, closed: Collection[Path]) -> Iterator[Path]:
    """Landlock can only allow, so a folder with a closed part is allowed piece by piece."""
    if path in closed:
        return
    inside = [other for other in closed if other.is_relative_to(path)]
    if not inside:
        yield path
        return
    for child in path.iterdir():
        if not child.is_symlink():
            yield from _without(child, inside)


def prepare_trial() -> Callable[[], None]:
    rules = FileRules(Path(os.devnull, "nowhere"), [])

    def trial() -> None:
        rules.apply()
        with suppress(PermissionError):
            next(Path("/").iterdir())
            raise RuntimeError("its rules have no effect")

    return trial
