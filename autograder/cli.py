"""Defines the `autograder` command."""

import importlib
import pkgutil
import sys

import typer

from autograder import commands
from evalcourse.console import put_scripts_on_path, survive_any_encoding
from evalcourse.errors import CourseError


def make_app() -> typer.Typer:
    app = typer.Typer(
        help="Build, hand out, grade and audit the course in the current folder.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
    )
    for found in pkgutil.iter_modules(commands.__path__):
        module = importlib.import_module(f"{commands.__name__}.{found.name}")
        app.command(found.name)(module.command)
    # With a callback, Typer asks for a command name however few commands there are.
    app.callback()(lambda: None)
    return app


def main() -> None:
    survive_any_encoding()
    put_scripts_on_path()
    try:
        make_app()(prog_name="autograder")
    except (CourseError, OSError) as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2)
