"""Defines the `autograder` command."""

import importlib
import pkgutil
import sys
from pathlib import Path

import typer

from autograder import commands
from autograder.printed import with_assignment
from evalcourse.console import put_scripts_on_path, survive_any_encoding
from evalcourse.course import Course
from evalcourse.errors import CourseError
from evalharness.textfiles import assuming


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
    app.callback()(_use_encoding_of_course)
    return app


def _use_encoding_of_course(context: typer.Context) -> None:
    context.with_resource(assuming(Course(Path.cwd()).settings.encoding))


def main() -> None:
    survive_any_encoding()
    put_scripts_on_path()
    asked: dict[str, str] = {}
    try:
        make_app()(prog_name="autograder", obj=asked)
    except (CourseError, OSError) as error:
        course = Course(Path.cwd(), asked.get("assignment") or "")
        print(with_assignment(course, f"Error: {error}"), file=sys.stderr)
        sys.exit(2)
