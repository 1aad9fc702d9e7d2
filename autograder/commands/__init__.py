"""Each module defines one `command`. The options that several of them share are here."""

from typing import Annotated

import typer


def _remember(context: typer.Context, assignment: str | None) -> str | None:
    """An error's advice has to name the assignment, and is printed after the command has ended."""
    context.ensure_object(dict)["assignment"] = assignment
    return assignment


Assignment = Annotated[
    str | None,
    typer.Option(help="A folder in source/.", callback=_remember, show_default="as in course.toml"),
]
