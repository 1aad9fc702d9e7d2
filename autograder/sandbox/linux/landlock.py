"""Which files a process may read and write."""

import os
import sysconfig
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from pathlib import Path

from autograder.sandbox.readable import STATUS_FILES, package_folders, readable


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

        for path in readable(private, *_shared_libraries()):
            listing = AccessFs.READ_DIR if path.is_dir() else AccessFs(0)
            self._allow(path, AccessFs.READ_FILE | listing)
        for folder in (*package_folders(), Path(sysconfig.get_path("stdlib")).resolve()):
            if not any(path.resolve().is_relative_to(folder) for path in private):
                self._allow(folder, AccessFs.READ_DIR)  # an import lists the folder
        self._allow(Path(os.devnull), AccessFs.READ_FILE | AccessFs.WRITE_FILE | AccessFs.TRUNCATE)
        special = AccessFs.MAKE_CHAR | AccessFs.MAKE_BLOCK | AccessFs.MAKE_SOCK | AccessFs.MAKE_SYM
        self._allow(writable, handled & ~(special | AccessFs.EXECUTE | AccessFs.IOCTL_DEV))

    def apply(self) -> None:
        from py_landlock import AccessFs, restrict_self
        from py_landlock.prctl import set_no_new_privs

        for path in STATUS_FILES:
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


def _shared_libraries() -> Iterator[Path]:
    """A module that is imported later finds its shared libraries beside those loaded so far."""
    for line in os.fsdecode(Path("/proc/self/maps").read_bytes()).splitlines():
        mapped = Path(line.split(maxsplit=5)[-1])
        is_library = mapped.is_absolute() and mapped.name.startswith("lib") and ".so" in mapped.name
        if is_library and {"lib", "lib64"} & set(mapped.parts[-3:-1]):
            yield mapped.parent


def prepare_trial() -> Callable[[], None]:
    rules = FileRules(Path(os.devnull, "nowhere"), [])

    def trial() -> None:
        rules.apply()
        with suppress(PermissionError):
            next(Path("/").iterdir())
            raise RuntimeError("its rules have no effect")

    return trial
