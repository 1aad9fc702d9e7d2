"""Refuses in Python what the system does not. It stops accidents and simple cheating, no more."""

import inspect
import os
import sys
import traceback
from collections.abc import Collection
from pathlib import Path
from typing import Any

from autograder.sandbox.interpreter import PACKAGE_FOLDERS
from autograder.sandbox.readable import STATUS_FILES, readable

attempts: set[str] = set()  # what was refused, if an instructor should look at that

_PROGRAMS = {"subprocess.Popen", "_winapi.CreateProcess"} | {
    f"os.{name}"
    for name in ("exec", "fork", "forkpty", "posix_spawn", "spawn", "startfile", "system")
}
_NETWORK = {f"socket.{n}" for n in ("bind", "connect", "getaddrinfo", "gethostbyname", "sendto")}
_LISTS = {"os.listdir", "os.scandir"}
_CHANGES = {"sqlite3.connect"} | {
    f"os.{name}"
    for name in (
        "chmod",
        "chown",
        "link",
        "mkdir",
        "remove",
        "rename",
        "rmdir",
        "symlink",
        "truncate",
    )
}
_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC
_WATCHED = {"open", *_PROGRAMS, *_NETWORK, *_LISTS, *_CHANGES}


class AuditHook:
    def __init__(self, scratch: Path, private: Collection[Path], *also: str) -> None:
        self._scratch, self._private = scratch.resolve(), set(private)
        # A traceback quotes the sandbox's own lines.
        more = [Path(__file__).parent, *map(Path, (*STATUS_FILES, *also))]
        self._readable = set(readable(private, *more))
        self._searched = {Path(folder).resolve() for folder in sys.path}

    def install(self) -> None:
        sys.dont_write_bytecode = True
        sys.addaudithook(self._check)

    def _check(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event not in _WATCHED and not event.startswith("ctypes."):
            return
        if event in _PROGRAMS:
            raise PermissionError("Other programs cannot be started during grading.")
        if event in _NETWORK:
            if not any("socketpair" in name for _, name in _callers()):  # asyncio's, on Windows
                _refuse("the network", is_suspect=True)
        elif event.startswith("ctypes."):
            if _is_by_notebook():
                _refuse("ctypes", is_suspect=True)
        else:
            writes = event in _CHANGES or (event == "open" and arguments[2] & _WRITING)
            for name in arguments[: 2 if event in _CHANGES else 1]:
                if isinstance(name, str | bytes | os.PathLike):
                    self._check_file(os.fsdecode(name), writes=bool(writes), lists=event in _LISTS)

    def _check_file(self, name: str, *, writes: bool, lists: bool) -> None:
        path = Path(os.path.realpath(name))
        places = {path, *path.parents}
        if self._scratch in places or name in (os.devnull, *STATUS_FILES[:2]):
            return
        if not writes and (places & self._readable or (lists and path in self._searched)):
            return
        # A library may look for its settings anywhere, which is nothing to review.
        _refuse(f"the file {path}", is_suspect=bool(places & self._private) or _is_by_notebook())


def _refuse(what: str, *, is_suspect: bool) -> None:
    if is_suspect:
        attempts.add(what)
    raise PermissionError(f"Grading does not let a notebook use {what}.")


def _callers() -> list[tuple[str, str]]:
    """Lists the file and the function of each frame, from here outwards."""
    frames = traceback.walk_stack(inspect.currentframe())
    return [(frame.f_code.co_filename, frame.f_code.co_name) for frame, _ in frames]


def _is_by_notebook() -> bool:
    """Says whether a cell asked for this itself, and not through an import or a library."""
    for file in (file for file, _ in _callers() if file != __file__):
        if file.startswith("<ipython-input"):
            return True
        if file.startswith("<frozen importlib") or {*Path(file).parts} & {*PACKAGE_FOLDERS}:
            return False
    return False
