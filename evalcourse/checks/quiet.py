"""Keeps a learner's prints, displays and prompts out of the notebook while a check runs."""

import builtins
import io
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from functools import cache
from typing import Any, NoReturn, TextIO

KEPT_CHARACTERS = 600


class Printed(io.TextIOBase):
    """This stream keeps the end of what was printed."""

    def __init__(self) -> None:
        self.tail = ""
        # A logging handler made during a check keeps this stream, and must go on working.
        self.forward_to: TextIO | None = None

    def write(self, text: str) -> int:
        if self.forward_to is not None:
            return self.forward_to.write(text)
        self.tail = (self.tail + text)[-KEPT_CHARACTERS:]
        return len(text)


def current_shell() -> Any:
    """Return the running IPython shell or None, without the slow import of IPython."""
    return sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None


@contextmanager
def replacing(owner: object, name: str, replacement: object) -> Iterator[None]:
    """Replace an attribute for the length of the block."""
    original = getattr(owner, name)
    setattr(owner, name, replacement)
    try:
        yield
    finally:
        setattr(owner, name, original)


@contextmanager
def without_displays(receive: Callable[[Any], None]) -> Iterator[None]:
    """Hand what the block displays to `receive`, so that no picture of it is drawn or shown."""
    if (shell := current_shell()) is None:
        yield
        return
    formatter = shell.display_formatter.ipython_display_formatter
    with (
        replacing(shell, "display_pub", _idle_publisher()),
        replacing(formatter, "type_printers", {object: receive}),
    ):
        shell.display_pub.outputs.clear()
        yield


@contextmanager
def quietly(on_display: Callable[[Any], None] = lambda value: None) -> Iterator[Printed]:
    """Run the block without output or prompts, and give the end of what it printed."""
    printed = Printed()
    try:
        with (
            replacing(builtins, "input", _refuse_input),
            without_displays(on_display),
            redirect_stdout(printed),
            redirect_stderr(printed),
        ):
            yield printed
    finally:
        printed.forward_to = sys.stderr


@cache
def _idle_publisher() -> Any:
    """IPython's `capture_output` would make one for each call, which slows a check by a tenth."""
    from IPython.core.displaypub import CapturingDisplayPublisher

    return CapturingDisplayPublisher()


def _refuse_input(prompt: object = "") -> NoReturn:
    raise EOFError("input() cannot be answered during a check")
