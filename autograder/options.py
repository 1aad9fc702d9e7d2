"""Options that several commands share."""

from typing import Annotated

import typer

Assignment = Annotated[str, typer.Option(help="The assignment: a folder in source/.")]
