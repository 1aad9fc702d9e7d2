"""Each module defines one `command`. The options that several of them share are here."""

from typing import Annotated

import typer

Assignment = Annotated[
    str | None, typer.Option(help="A folder in source/.", show_default="as in course.toml")
]
