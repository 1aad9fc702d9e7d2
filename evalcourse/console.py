"""What a command needs in order to behave alike in every terminal."""

import io
import os
import sys
import sysconfig


def survive_any_encoding() -> None:
    """A Windows pipe cannot encode a check mark or every name; that must not end a command."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")


def put_scripts_on_path() -> None:
    """As if the environment were activated: nbgrader looks for `alembic` on PATH."""
    scripts, path = sysconfig.get_path("scripts"), os.environ.get("PATH", "")
    if path.split(os.pathsep)[0] != scripts:
        os.environ["PATH"] = scripts + os.pathsep + path
