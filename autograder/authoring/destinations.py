"""Refuses an --out that cannot be written, or that would replace a file of somebody else's."""

import zipfile
from contextlib import suppress
from pathlib import Path

from evalcourse.errors import CourseError


def require_folder_of(out: Path) -> None:
    if not out.parent.is_dir():
        raise CourseError(f"The folder {out.parent} does not exist.")


def require_place_for_zip(out: Path, signature: bytes) -> None:
    """`signature` is the comment that this command gives its zips."""
    require_folder_of(out)
    with suppress(zipfile.BadZipFile, OSError), zipfile.ZipFile(out) as archive:
        if archive.comment == signature:
            return
    if out.exists():
        raise CourseError(
            f"{out} exists, and is not marked as a zip of this command, so nothing was written. "
            "Choose another name with --out, or move that file away."
        )
