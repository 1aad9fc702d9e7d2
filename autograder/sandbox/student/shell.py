"""The IPython shell of the student process: it runs cells as a kernel would, and keeps outputs."""

import ast
import base64
import builtins
import getpass
import inspect
import io
import sys
import traceback
import warnings
from collections.abc import Callable, Sequence
from typing import Any, NoReturn

from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.text import SList
from traitlets.config import Config

from autograder.sandbox.protocol.limits import CELL_CHARACTERS, CELL_OUTPUTS, IMAGE_CHARACTERS
from evalcourse.notebook.needed import statements_to_run

_KEPT_TYPES = ["text/plain", "image/png", "image/jpeg"]
_COMMANDS = ("pip", "conda", "mamba", "micromamba", "uv")


class Record:
    """The outputs of the running cell, and the events that deserve a note."""

    def __init__(self) -> None:
        self.outputs: list[list[Any]] = []
        self.events: set[str] = set()
        self.error = self.last_value = ""
        self.characters_left = CELL_CHARACTERS

    def add(self, *output: Any) -> None:
        if len(self.outputs) < CELL_OUTPUTS or output[0] == "error":
            self.outputs.append([*output])
        else:
            self.events.add("long")

    def write(self, stream: str, text: str) -> None:
        text = self.shortened(text)
        if self.outputs and self.outputs[-1][0] == stream:
            self.outputs[-1][1] += text
        elif text:
            self.add(stream, text)

    def show(self, kind: str, data: dict[str, Any]) -> None:
        text = data.get("text/plain")
        kept = {"text/plain": self.shortened(text)} if isinstance(text, str) else {}
        for name in _KEPT_TYPES[1:]:
            image = data.get(name)
            image = base64.b64encode(image).decode("ascii") if isinstance(image, bytes) else image
            if not isinstance(image, str):
                continue
            shown = [out[1].get(name, "") for out in self.outputs if isinstance(out[1], dict)]
            if len(image) + sum(map(len, shown)) <= IMAGE_CHARACTERS:
                kept[name] = image
            else:
                self.events.add("long")
        self.add(kind, kept)

    def shortened(self, text: str) -> str:
        if len(text) > self.characters_left:
            self.events.add("long")
            text = text[: self.characters_left]
        self.characters_left -= len(text)
        return text


class _Stream(io.TextIOBase):
    encoding = "utf-8"

    def __init__(self, name: str, shell: "Shell") -> None:
        self.name, self._shell = name, shell

    def writable(self) -> bool:
        return True

    def close(self) -> None:
        """Later cells still print."""

    def write(self, text: str) -> int:
        if not isinstance(text, str):
            raise TypeError(f"write() argument must be str, not {type(text).__name__}")
        record = self._shell.record
        if self.name == "stderr" and text.strip() and self._shell.is_test_writing():
            record.events.add("complaint")
        if record.characters_left or "long" not in record.events:
            record.write(self.name, text)
        return len(text)


class _Publisher(DisplayPublisher):
    def publish(self, data: Any, *args: Any, **options: Any) -> None:
        _shell().record.show("display", data)

    def clear_output(self, wait: bool = False) -> None:
        record = _shell().record
        record.outputs, record.characters_left = [], CELL_CHARACTERS


class _ResultHook(DisplayHook):
    def write_output_prompt(self) -> None:
        """A notebook draws the prompt itself."""

    def write_format_data(self, format_dict: Any, md_dict: Any = None) -> None:
        _shell().record.last_value = str(format_dict.get("text/plain"))[:100]
        _shell().record.show("result", format_dict)


class Shell(InteractiveShell):
    record = Record()
    on_statement: Callable[[int], None]
    _fatal: Sequence[int] = ()
    _is_test = False
    _is_running = False
    _file = ""  # the name under which the running cell was compiled

    def run(self, source: str, fatal: Sequence[int] = (), is_test: bool = False) -> Record:
        """`fatal` holds the positions of the top-level statements that ended an earlier process."""
        self.record, self._fatal, self._is_test = Record(), fatal, is_test
        for name in ("stdout", "stderr"):
            if getattr(sys, name) is None or getattr(getattr(sys, name), "closed", False):
                setattr(sys, name, _Stream(name, self))
        result = self.run_cell(source, store_history=True)  # type: ignore[no-untyped-call]
        record, self.record = self.record, Record()
        if not result.success and not record.error:  # such as an unknown magic
            record.error = repr(result.error_in_exec or result.error_before_exec)
        return record

    def start_afresh(self) -> None:
        """Forgets the names and the history of the cells so far."""
        self.reset()  # type: ignore[no-untyped-call]
        self.user_ns.update(exit=_exit, quit=_exit)

    def is_test_writing(self) -> bool:
        """Says whether a test's own code is at work, and not an answer, a warning or a log."""
        frames = traceback.walk_stack(inspect.currentframe()) if self._is_test else ()
        for frame, _ in frames:
            module = frame.f_globals.get("__name__")
            if module in ("__main__", "warnings", "_py_warnings", "logging"):
                return frame.f_code.co_filename == self._file
        return False

    async def run_ast_nodes(
        self, nodelist: list[ast.stmt], cell_name: str, *args: Any, **options: Any
    ) -> bool:
        """Runs one statement at a time, so that a cell can go on after one that fails."""
        is_inner, self._is_running = self._is_running, True  # `%%capture` runs a cell in the cell
        self._file = cell_name
        errors: list[BaseException] = []
        fatal, result = () if is_inner else self._fatal, options["result"]
        try:
            for at in statements_to_run(nodelist, self.user_ns, errors, fatal, self._is_test):
                if at and not is_inner:
                    self.on_statement(at)
                quiet = {} if at == len(nodelist) - 1 else {"interactivity": "none"}
                if await super().run_ast_nodes([nodelist[at]], cell_name, *args, **options | quiet):
                    errors.append(result.error_in_exec or result.error_before_exec)
        finally:
            self._is_running = is_inner
        return bool(errors)

    def showtraceback(self, exc_tuple: Any = None, *args: Any, **options: Any) -> None:
        error = (exc_tuple or sys.exc_info())[1]
        if error is None:
            return
        if isinstance(error, MemoryError):
            self.record.events.add("memory")
            return
        if isinstance(error, PermissionError):
            self.record.events.add("refused")
        if isinstance(error, SystemExit):
            self.record.events.add("exit")
        report = traceback.TracebackException.from_exception(error, limit=-10)
        report.stack[:] = [frame for frame in report.stack if frame.filename.startswith("<")]
        text = "".join(report.format())[-5000:]
        summary = error.msg if isinstance(error, SyntaxError) else str(report)
        self.record.error = self.record.error or text
        self.record.add("error", type(error).__name__, str(summary).strip()[:1000], text)

    def showsyntaxerror(self, *args: Any, **options: Any) -> None:
        self.showtraceback()

    def showindentationerror(self) -> None:
        self.showtraceback()

    def enable_gui(self, gui: Any = None) -> None:
        """There is no window to keep alive."""

    def enable_matplotlib(self, gui: Any = None) -> tuple[None, str]:
        """Figures are always inline, whatever `%matplotlib` asks for."""
        return None, "inline"

    def refuse_command(self, *args: Any, **options: Any) -> None:
        self.record.events.add("command")
        self.record.write("stdout", "Shell commands and installs do not run during grading.\n")

    def getoutput(self, *args: Any, **options: Any) -> SList:
        self.refuse_command()
        return SList()

    def refuse_input(self, *args: Any, **options: Any) -> NoReturn:
        self.record.events.add("input")
        raise EOFError("Nobody can answer a prompt during grading.")


def _shell() -> Shell:
    return Shell.instance()


def _exit(code: object = None, **options: Any) -> NoReturn:
    raise SystemExit(code)


def start_shell() -> Shell:
    config = Config()
    config.HistoryManager.enabled = False
    config.InteractiveShell.xmode = "Minimal"  # for the history; `showtraceback` writes its own
    shell = Shell.instance(
        config=config, display_pub_class=_Publisher, displayhook_class=_ResultHook
    )
    shell.on_statement = lambda number: None
    formatter: Any = shell.display_formatter
    formatter.active_types = _KEPT_TYPES
    magics: Any = shell.magics_manager
    shell.system = shell.refuse_command  # type: ignore[method-assign]
    for name in _COMMANDS:
        magics.register_function(lambda line: shell.refuse_command(), "line", name)
    for name in ("script", *magics.magics["cell"]["script"].__self__.script_magics):
        magics.register_function(lambda line, cell: shell.refuse_command(), "cell", name)
    extensions: Any = shell.extension_manager
    extensions.loaded.add("autoreload")  # it would search every module's file before each cell
    for name in ("autoreload", "aimport"):
        magics.register_function(lambda line: None, "line", name)
    warnings.filterwarnings("ignore", "To exit: use")
    shell.db = {}  # %cd writes here, outside the scratch folder
    builtins.input = getpass.getpass = shell.refuse_input
    sys.stdin = io.StringIO()
    sys.stdout, sys.stderr = _Stream("stdout", shell), _Stream("stderr", shell)
    return shell
