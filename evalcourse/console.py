"""Terminal output that holds on every platform."""

import io
import sys


def survive_any_encoding() -> None:
    """A Windows pipe cannot encode a check mark or every name; that must not end a command."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
