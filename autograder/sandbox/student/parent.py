"""Where a student process begins: a fresh interpreter that has loaded libraries and nothing else.

On Linux it stays, and forks a process for each notebook. Elsewhere it becomes the process itself.
It is told what the released cells import, and never receives a check, an answer or a submission.
"""

import os
import signal
import socket
import threading
import time
import traceback
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NoReturn

from autograder.sandbox.audit_hook import AuditHook
from autograder.sandbox.linux.guards import Guards
from autograder.sandbox.scratch import remove_tree
from autograder.sandbox.student import server
from autograder.sandbox.student.shell import Shell, start_shell
from evalcourse.checks import discovery, limits

_LESSONS = """
import collections, copy, dataclasses, itertools, math, random, re, statistics, string, textwrap
import evalcourse.lesson, evalcourse.checks.discovery, evalcourse.display.notices
evalcourse.checks.discovery.all_exercises()
evalcourse.display.notices.notice("warm")
evalcourse.lesson.show_table([{"warm": True}])
[1.0, {"warm": None}]
"""
_CHART = """
import matplotlib.pyplot as plt
import evalcourse.checks.description, evalcourse.display.charts
figure, axes = plt.subplots(figsize=(2, 2))
axes.bar_label(axes.bar(["a", "b"], [1, 0.5]), labels=["n=1", "n=2"])
axes.set(title="warm", ylabel="warm", ylim=(0, 1))
evalcourse.checks.description.describe(figure)
evalcourse.display.charts.as_png(figure, trim=True)
plt.show()
"""


def main(settings: dict[str, Any]) -> None:
    limits.enforced_from_outside = True  # first, since it also keeps the masters from being read
    discovery.closed.update(map(Path, settings["private"]))
    (_fork_processes if settings["forks"] else _become_student_process)(settings)


def _warm_shell(draws: bool, imports: Sequence[str]) -> Shell:
    shell = start_shell()
    for source in (_LESSONS, _CHART) if draws else (_LESSONS,):
        if error := shell.run(source).error:
            raise RuntimeError(error)
    for statement in imports:  # one that fails is reported when its own cell runs
        shell.run(statement)
    shell.start_afresh()
    return shell


def _fork_processes(settings: dict[str, Any]) -> None:
    control = socket.socket(fileno=settings["control"])
    try:
        shell = _warm_shell(draws=True, imports=settings["imports"])
        scratch = Path(settings["scratch"])
        guards = Guards(settings["guards"], scratch, settings["private"], settings["account"])
        parent = os.getpid()
        while (request := socket.recv_fds(control, 8, 1))[1]:
            memory_mb, links = int.from_bytes(request[0]), request[1]
            if not (pid := os.fork()):
                control.close()
                _enter(shell, guards, parent, memory_mb, socket.socket(fileno=links[0]))
            os.close(links[0])
            try:
                control.sendall(pid.to_bytes(4))
                control.recv(1)  # the grader is done with the process, or is gone
            finally:
                status = _end(pid)
            control.sendall(status.to_bytes(4, signed=True))
    except ConnectionError:
        pass
    # Only reached when the grader has left, perhaps killed before it could tidy up.
    remove_tree(Path(settings["scratch"]).parent)
    os._exit(0)


def _enter(
    shell: Shell, guards: Guards, parent: int, memory_mb: int, link: socket.socket
) -> NoReturn:
    try:
        os.setsid()
        guards.apply(parent, memory_mb)
        _silence()
    except BaseException:
        os.write(2, traceback.format_exc().encode("utf-8", "replace"))
        os._exit(1)
    server.serve(shell, link)


def _end(pid: int) -> int:
    for kill in (os.kill, os.killpg):
        with suppress(ProcessLookupError, PermissionError):
            kill(pid, signal.SIGKILL)
    return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])


def _silence() -> None:
    """The student's code gets no way to write to the log of start-up errors."""
    nowhere = os.open(os.devnull, os.O_RDWR)
    for descriptor in (0, 1, 2):
        os.dup2(nowhere, descriptor)
    os.close(nowhere)


def _become_student_process(settings: dict[str, Any]) -> None:
    threading.Thread(target=_follow, args=[settings["grader"]], daemon=True).start()
    shell = _warm_shell(settings["draws"], settings["imports"])
    link = socket.create_connection(("127.0.0.1", settings["port"]))
    link.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    # On Windows the process that the grader started may be only a launcher.
    link.sendall(bytes.fromhex(settings["token"]) + os.getpid().to_bytes(4))
    _silence()
    followed = ("/proc/stat", f"/proc/{settings['grader']}/stat")  # what `_follow` reads on Linux
    AuditHook(Path(settings["scratch"]), [*map(Path, settings["private"])], *followed).install()
    server.serve(shell, link)


def _follow(grader: int) -> None:
    """Ends this process when the grader has been killed."""
    import psutil

    with suppress(psutil.Error):
        process = psutil.Process(grader)
        while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.5)
    os._exit(1)
