"""Starts and ends student processes, one at a time."""

import json
import os
import secrets
import socket
import subprocess
import time
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, Protocol

import psutil

from autograder.exam import GraderFault
from autograder.sandbox.interpreter import clean_environment, command_for

_START_SECONDS = 300  # the first start on a machine builds Matplotlib's font cache
_MAIN = "import json; from autograder.sandbox.student.parent import main; main(json.loads(input()))"


class Launcher(Protocol):
    def start(self, draws: bool, memory_mb: int) -> tuple[socket.socket, int]:
        """A link to a new process, and its process id."""

    def end(self) -> int:
        """Ends that process, and gives its exit code."""

    def close(self) -> None: ...


def start_up_errors(home: Path) -> str:
    with suppress(OSError):
        return (home / "log").read_bytes()[-2000:].decode("utf-8", "replace").strip()
    return ""


def _start_python(home: Path, settings: dict[str, Any], **options: Any) -> subprocess.Popen[bytes]:
    with (home / "log").open("ab") as log:
        process = subprocess.Popen(
            command_for(_MAIN),
            env=clean_environment() | {"IPYTHONDIR": str(home)},
            cwd=home,
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=log,
            # Ctrl-C is for the grader, and must not look like a student's error.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
            **options,
        )
    assert process.stdin
    with suppress(OSError), process.stdin:
        process.stdin.write(json.dumps(settings).encode("ascii") + b"\n")
    return process


def _read(link: socket.socket, size: int) -> bytes:
    data = b""
    while len(data) < size:
        if not (more := link.recv(size - len(data))):
            raise ConnectionError("the process has ended")
        data += more
    return data


class Forking:
    """Linux: every process is a confined fork of one warm parent."""

    def __init__(
        self,
        home: Path,
        guards: Sequence[str],
        private: Sequence[Path],
        imports: Sequence[str],
        account: str,
    ) -> None:
        self._control, theirs = socket.socketpair()
        self._control.settimeout(_START_SECONDS)
        settings = {
            "forks": True,
            "control": theirs.fileno(),
            "scratch": str(home / "scratch"),
            "guards": guards,
            "account": account,
            "imports": imports,
            "private": [str(path.resolve()) for path in private],
        }
        with theirs:
            self._parent = _start_python(home, settings, pass_fds=[theirs.fileno()])
        self._used = False

    def start(self, draws: bool, memory_mb: int) -> tuple[socket.socket, int]:
        self._used = True
        ours, theirs = socket.socketpair()
        try:
            with theirs:
                socket.send_fds(self._control, [memory_mb.to_bytes(8)], [theirs.fileno()])
            return ours, int.from_bytes(_read(self._control, 4))
        except OSError as error:
            ours.close()
            raise GraderFault(f"No process could be started for the notebook: {error}") from error

    def end(self) -> int:
        try:
            self._control.sendall(b"-")
            return int.from_bytes(_read(self._control, 4), signed=True)
        except OSError as error:
            raise GraderFault(f"The process that starts notebooks was lost: {error}") from error

    def close(self) -> None:
        self._control.close()
        with suppress(subprocess.TimeoutExpired):
            self._parent.wait(5 if self._used else 0)
        self._parent.kill()
        self._parent.wait()


class _Spawned:
    def __init__(
        self, home: Path, private: Sequence[Path], imports: Sequence[str], draws: bool
    ) -> None:
        self._token = secrets.token_bytes(16)
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._listener.settimeout(0.1)
        settings = {
            "forks": False,
            "draws": draws,
            "scratch": str(home / "scratch"),
            "private": [str(path.resolve()) for path in private],
            "imports": imports,
            "grader": os.getpid(),
            "port": self._listener.getsockname()[1],
            "token": self._token.hex(),
        }
        self._process = _start_python(home, settings)

    def connect(self) -> tuple[socket.socket, int]:
        deadline = time.monotonic() + _START_SECONDS
        with self._listener:
            while self._process.poll() is None and time.monotonic() < deadline:
                with suppress(OSError), self._listener.accept()[0] as link:
                    link.settimeout(30)
                    if secrets.compare_digest(_read(link, len(self._token)), self._token):
                        link.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                        pid = int.from_bytes(_read(link, 4))
                        return link.dup(), pid
        raise GraderFault("No process could be started for the notebook.")

    def end(self) -> int:
        self._listener.close()
        if self._process.poll() is None:
            with suppress(psutil.Error):
                for child in psutil.Process(self._process.pid).children(recursive=True):
                    with suppress(psutil.Error):
                        child.kill()
            self._process.kill()
        return self._process.wait()


class Spawning:
    """macOS and Windows: every process is a new interpreter, and the next one loads meanwhile."""

    def __init__(self, home: Path, private: Sequence[Path], imports: Sequence[str]) -> None:
        self._spawn = partial(_Spawned, home, private, imports)
        self._spares = {False: self._spawn(False)}
        self._current: _Spawned | None = None

    def start(self, draws: bool, memory_mb: int) -> tuple[socket.socket, int]:
        self._current = self._spares.pop(draws, None) or self._spawn(draws)
        found = self._current.connect()
        self._spares[draws] = self._spawn(draws)
        return found

    def end(self) -> int:
        current, self._current = self._current, None
        return current.end() if current else 0

    def close(self) -> None:
        self.end()
        while self._spares:
            self._spares.popitem()[1].end()
