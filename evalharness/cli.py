"""The `evalharness` command."""

import io
import sys
from typing import Annotated

import typer

from evalharness.commands.datasets import import_, validate
from evalharness.commands.options import NotingRepeats, option
from evalharness.commands.regrade import regrade
from evalharness.commands.reports import compare, report
from evalharness.commands.run import run
from evalharness.errors import HarnessError
from evalharness.redaction import redactor
from evalharness.text import printable
from evalharness.textfiles import assuming

app = typer.Typer(
    help="Evaluate a model on a dataset, and tell whether it got better or worse.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for command in (import_, validate, run, regrade, compare, report):
    app.command(command.__name__.rstrip("_"), cls=NotingRepeats)(command)


@app.callback()
def _for_every_command(
    context: typer.Context,
    encoding: Annotated[str, option("That of files that are not UTF-8, such as cp1250.")] = "",
) -> None:
    try:
        context.with_resource(assuming(encoding))
    except ValueError as error:
        raise HarnessError(f"--encoding: {error}.") from error


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # A Windows pipe cannot encode every output.
            stream.reconfigure(errors="backslashreplace")
    try:
        app(prog_name="evalharness")
    except (HarnessError, OSError) as error:
        print(printable(redactor()(f"Error: {error}")), file=sys.stderr)
        sys.exit(2)
