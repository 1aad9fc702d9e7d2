"""List and read files in folders and zips alike, within limits and without unpacking to disk."""

import os
import re
import stat
import unicodedata
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from io import BytesIO
from pathlib import Path
from typing import IO

from autograder.intake.students import printable

MB = 1024 * 1024
LARGEST_FILE = 200 * MB
CHECKPOINTS = ".ipynb_checkpoints"
_LITTER = {
    *("__macosx", ".ds_store", "thumbs.db", "desktop.ini", "$recycle.bin", ".trash", ".trashes"),
    *(".git", ".gitkeep", ".gitignore", ".venv", "site-packages", "node_modules", "__pycache__"),
    *(".idea", ".vscode", ".mypy_cache", ".pytest_cache", ".ruff_cache", ".virtual_documents"),
}
_UTF8_NAME, _ENCRYPTED = 0x800, 0x1
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, RuntimeError)


class Refused(Exception):
    """A file or archive is not read. The message completes a sentence about it."""


@dataclass(frozen=True)
class File:
    """This is a file or folder on disk, or a member of a zip that is on disk or in memory."""

    parts: tuple[str, ...]
    container: Path | zipfile.ZipFile
    member: zipfile.ZipInfo | None = None
    size: int = 0
    is_folder: bool = False
    problem: str = ""  # why it cannot be read, if that is known beforehand

    @property
    def name(self) -> str:
        return self.parts[-1]

    @property
    def label(self) -> str:
        return printable("/".join(self.parts))

    @property
    def suffix(self) -> str:
        return self.name[self.name.rfind(".") :].lower() if "." in self.name else ""

    def at(self, parts: tuple[str, ...]) -> "File":
        return replace(self, parts=parts)

    def read(self, limit: int = LARGEST_FILE) -> bytes:
        """Return the first `limit` bytes."""
        if self.problem:
            raise Refused(self.problem)
        if self.size > LARGEST_FILE:
            raise Refused(f"is larger than the limit of {LARGEST_FILE // MB} MB")
        try:
            with self._open() as stream:
                return stream.read(min(limit, self.size + 1))
        except OSError as error:
            raise Refused(f"cannot be read ({error.strerror or error})") from error
        except _ZIP_ERRORS as error:
            raise Refused("is damaged inside its zip") from error

    def checksum(self) -> str:
        """The same content has the same checksum, in a zip and out of it."""
        try:
            return f"{self.size}:{self.member.CRC if self.member else zlib.crc32(self.read())}"
        except Refused as refusal:
            return f"{self.size}:{refusal}"

    def _open(self) -> IO[bytes]:
        if isinstance(self.container, zipfile.ZipFile):
            return self.container.open(self.member or self.name)
        if self.member is None:
            return self.container.open("rb")
        status = self.container.stat()
        version = (status.st_ino, status.st_size, status.st_mtime_ns)
        return open_download(self.container, version).open(self.member)


@lru_cache(maxsize=1)
def open_download(path: Path, version: tuple[int, ...]) -> zipfile.ZipFile:
    """Keep it open until `version` changes, because opening reads a whole class's index."""
    return zipfile.ZipFile(path)


def is_litter(parts: tuple[str, ...]) -> bool:
    return any(
        part.lower() in _LITTER or part.startswith(("._", "~$", ".~", ".Trash-")) for part in parts
    )


def list_folder(root: Path, above: tuple[str, ...] = ()) -> Iterator[File]:
    """List everything under `root` but litter. Links are listed and never followed."""
    with os.scandir(root) as scan:
        entries = sorted(scan, key=lambda entry: entry.name)
    for entry in entries:
        if is_litter((entry.name,)):
            continue
        file = File((*above, entry.name), Path(entry.path))
        try:
            status = entry.stat(follow_symlinks=False)
            is_junction = getattr(status, "st_reparse_tag", 0) == 0xA0000003
            if entry.is_symlink() or is_junction:
                yield replace(file, problem="is a link, and links are not followed")
            elif stat.S_ISREG(status.st_mode):
                yield replace(file, size=status.st_size)
            elif not stat.S_ISDIR(status.st_mode):
                yield replace(file, problem="is not an ordinary file")
            elif len(above) >= 50:
                yield replace(file, problem="lies more than 50 folders deep")
            else:
                yield replace(file, is_folder=True)
                yield from list_folder(Path(entry.path), file.parts)
        except OSError as error:
            yield replace(file, problem=f"cannot be read ({error.strerror})")


def list_zip(source: Path | bytes, *, most_bytes: int, most_files: int) -> list[File]:
    """List the members but litter, from the zip's index alone. Refuse a zip that is not safe."""
    try:
        archive = zipfile.ZipFile(source if isinstance(source, Path) else BytesIO(source))
    except (*_ZIP_ERRORS, OSError) as error:
        raise Refused("is a damaged or incomplete zip") from error
    members = archive.infolist()
    # A download's files go to other processes, and an open zip cannot.
    container = source if isinstance(source, Path) else archive
    if container is not archive:
        archive.close()
    if len(members) > most_files:
        raise Refused(f"holds {len(members):,} files, past the limit of {most_files:,}")
    files = []
    for member in members:
        name = _name_of(member)
        parts = tuple(part for part in name.split("/") if part not in ("", "."))
        if ".." in parts or re.match(r"/.|[a-zA-Z]:/", name):
            raise Refused(f"holds a path that leads out of the zip ({printable(name)[:100]})")
        if not parts or is_litter(parts):
            continue
        if stat.S_ISLNK(member.external_attr >> 16):
            raise Refused(f"holds a link ({printable(name)[:100]})")
        is_folder = name.endswith("/")
        files.append(File(parts, container, member, member.file_size, is_folder, _problem(member)))
    if (size := sum(file.size for file in files)) > most_bytes:
        raise Refused(f"unpacks to {size // MB:,} MB, past the limit of {most_bytes // MB:,} MB")
    return sorted(files, key=lambda file: file.parts)


def _name_of(member: zipfile.ZipInfo) -> str:
    name = member.filename
    if not member.flag_bits & _UTF8_NAME:
        with suppress(UnicodeError):  # macOS writes UTF-8 without saying so.
            name = name.encode("cp437").decode("utf-8")
    return unicodedata.normalize("NFC", name).replace("\\", "/")


def _problem(member: zipfile.ZipInfo) -> str:
    if member.flag_bits & _ENCRYPTED:
        return "is protected by a password"
    # Python cannot bound the memory that the other methods take to unpack.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        return "is compressed by an unusual method; unpack it and zip it again"
    return ""
