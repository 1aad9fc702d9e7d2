"""Read text as people really save it, and write files without ever leaving half of one."""

import codecs
import locale
import os
import re
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Any

from charset_normalizer import from_bytes

_ON_WINDOWS = os.name == "nt"
_ASSUMED = ContextVar("assumed_encoding", default="")
# The library's statistics misjudge short texts. With a sample of one byte and no threshold they
# play no part, so the first encoding that fits wins: the marked one, UTF-8, the assumed one.
_FIRST_THAT_FITS: dict[str, Any] = {
    "steps": 1,
    "chunk_size": 1,
    "threshold": float("inf"),
    "preemptive_behaviour": False,
}


def codec_name(encoding: str) -> str:
    """Return Python's name for an encoding, or raise a `ValueError` that gives examples."""
    try:
        "a".encode(encoding)
    except (LookupError, ValueError):
        raise ValueError(f"{encoding!r} is no encoding, such as cp1250 or shift_jis") from None
    return codecs.lookup(encoding).name


@contextmanager
def assuming(encoding: str) -> Iterator[None]:
    """Meanwhile, read in this encoding whatever is not Unicode.

    Without one, that is the computer's code page on Windows, and Windows-1252 elsewhere.
    """
    token = _ASSUMED.set(encoding and codec_name(encoding))
    try:
        yield
    finally:
        _ASSUMED.reset(token)


def decode_text(data: bytes) -> tuple[str, str]:
    """Return the text, without a byte order mark, and the name of its Python codec.

    Line endings are left as they are. Raises `ValueError` when the bytes are not text.
    """
    assumed = _ASSUMED.get() or (locale.getencoding() if _ON_WINDOWS else "cp1252")
    encodings = ["utf_8", "utf_16", "utf_32", assumed]
    match = from_bytes(data, cp_isolation=encodings, **_FIRST_THAT_FITS).best()
    if match is None or "\0" in str(match).rstrip("\0")[:100]:
        raise ValueError(
            f"it is binary, or in neither UTF-8 nor {assumed}; save it as UTF-8, "
            "or name its encoding in the `encoding` setting"
        )
    encoding = "utf-8-sig" if match.bom and match.encoding == "utf_8" else match.encoding
    return str(match).lstrip("\ufeff"), codecs.lookup(encoding).name


def encoding_notes(what: str, text: str, encoding: str, remedy: str) -> list[str]:
    """If the encoding was only assumed, say so, with a sample that shows whether it is right."""
    if encoding.startswith("utf") or not (letter := re.search(r"[^\x00-\x7f]", text)):
        return []
    before = re.split(r'[,;\t\n"]', text[max(0, letter.start() - 20) : letter.start()])[-1]
    after = re.split(r'[,;\t\n"]', text[letter.start() : letter.start() + 30])[0]
    return [
        f"{what} is not UTF-8 and was read as {encoding}, which gives {(before + after).strip()!r}"
        f". If that is garbled, save it as UTF-8, or name its encoding: {remedy}."
    ]


def write_atomically(path: Path, data: bytes) -> None:
    """Give `path` this content, or leave it as it was. Its folder must exist."""
    target = path.resolve()  # Write through a symbolic link instead of replacing it.
    scratch = target.with_name(f".{os.urandom(8).hex()}.tmp")
    try:
        with scratch.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        _replace(target, scratch)
    except OSError as error:
        cause = error.strerror
        if _ON_WINDOWS and isinstance(error, PermissionError) and target.exists():
            cause = f"{cause}. If another program, such as Excel, has this file open, close it"
        raise OSError(error.errno, cause, str(path)) from error
    finally:
        if scratch.exists():
            scratch.unlink()


def _replace(target: Path, scratch: Path) -> None:
    """The file keeps its permissions."""
    if _ON_WINDOWS and target.is_file() and not target.stat().st_mode & stat.S_IWRITE:
        target.chmod(stat.S_IWRITE)  # Windows refuses to replace a read-only file.
        try:
            scratch.replace(target)
        finally:
            target.chmod(stat.S_IREAD)
        return
    if target.exists():
        shutil.copymode(target, scratch)
    scratch.replace(target)
