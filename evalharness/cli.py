"""The `evalharness` command."""

import io
import sys

import typer

from evalharness.commands.datasets import import_, validate
from evalharness.commands.options import NotingRepeats
from evalharness.commands.regrade import regrade
from evalharness.commands.reports import compare, report
from evalharness.commands.run import run
from evalharness.errors import HarnessError
from evalharness.redaction import redactor
from evalharness.text import printable

app = typer.Typer(
    help="Evaluate a model on a dataset, and tell whether it got better or worse.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for command in (import_, validate, run, regrade, compare, report):
    app.command(command.__name__.rstrip("_"), cls=NotingRepeats)(command)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # A Windows pipe cannot encode every output.
            stream.reconfigure(errors="backslashreplace")
    try:
        app(prog_name="evalharness")
    except (HarnessError, OSError) as error:
        print(printable(redactor()(f"Error: {error}")), file=sys.stderr)
        sys.exit(2)
