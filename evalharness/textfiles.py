"""Read text as people really save it, and write files without ever leaving half of one."""

import codecs
import os
import re
import shutil
from pathlib import Path

# UTF-32 comes first: its little-endian mark starts with that of UTF-16.
_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
# What Excel writes as plain "CSV" in Western Europe: on Windows, on a Mac, and for MS-DOS.
_WESTERN_ENCODINGS = ("cp1252", "mac_roman", "cp850")
# Signs that text was read with the wrong one of them.
_ODD_IN_WESTERN_TEXT = re.compile(
    r"[^\x00-\x7f\xa0À-ÖØ-öø-ÿŒœŠšŽž€£¥©®™°±²³µ·×÷½¼¾§«»¿¡ªº´‘’“”„–—…•]"  # a rare sign
    r"|[a-zß-ÿ][À-ÖØ-ÞŒŠŽ]"  # a capital inside a word
    r"|[^\W\d_][‘“„•£¥©±³½¼¾§¿¡][^\W\d_]"  # a sign inside a word
    r"|[a-z][‘•]"
    r"|[À-ÖØ-öø-ÿ]{4}"  # another alphabet
)


def decode_text(data: bytes) -> tuple[str, str]:
    """Return the text, without a byte order mark, and the name of its Python codec.

    Line endings are left as they are. Raises `ValueError` when the bytes are not text.
    """
    encoding = _marked_encoding(data) or _wide_encoding(data)
    if encoding is not None:
        try:
            return data.decode(encoding).lstrip("\ufeff"), encoding
        except UnicodeDecodeError as error:
            if encoding != "utf-8-sig":
                raise ValueError(f"it is damaged or cut-off {encoding} text") from error
            data = data.removeprefix(codecs.BOM_UTF8)
    try:
        return data.decode("utf-8"), "utf-8"
    except UnicodeDecodeError:
        return _decode_mostly_utf8(data) or _decode_legacy(data)


def write_atomically(path: Path, data: bytes) -> None:
    """Give `path` this content, or leave it as it was. Its folder must exist."""
    target = path.resolve()  # Write through a symbolic link instead of replacing it.
    scratch = target.with_name(f".{os.urandom(8).hex()}.tmp")
    try:
        with scratch.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, scratch)
        scratch.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        if scratch.exists():
            scratch.unlink()


def _marked_encoding(data: bytes) -> str | None:
    return next((name for mark, name in _BYTE_ORDER_MARKS if data.startswith(mark)), None)


def _wide_encoding(data: bytes) -> str | None:
    """Recognise unmarked UTF-16 and UTF-32 by where their zero bytes fall."""
    head = data[:4096]
    if b"\0" not in head:
        return None
    zeros = [head[offset::4].count(0) / max(1, len(head[offset::4])) for offset in range(4)]
    if zeros[3] == 1 and zeros[2] > 0.8 and zeros[0] < 0.2:
        return "utf-32-le"
    if zeros[0] == 1 and zeros[1] > 0.8 and zeros[3] < 0.2:
        return "utf-32-be"
    even, odd = (zeros[0] + zeros[2]) / 2, (zeros[1] + zeros[3]) / 2
    if max(even, odd) > 0.1 and min(even, odd) < max(even, odd) / 4:
        return "utf-16-le" if odd > even else "utf-16-be"
    return None


def _decode_mostly_utf8(data: bytes) -> tuple[str, str] | None:
    """Read UTF-8 into which a Windows program has put a few characters of its own."""
    text = data.decode("utf-8", errors="surrogateescape")
    stray = re.compile("[\udc80-\udcff]")
    if 2 * len(stray.findall(text)) > len(re.findall(r"[^\x00-\x7f]", text)):
        return None
    mended = stray.sub(lambda m: bytes([ord(m[0]) & 0xFF]).decode("cp1252", "replace"), text)
    return mended, "utf-8"


def _decode_legacy(data: bytes) -> tuple[str, str]:
    if b"\0" in data:
        raise ValueError("it holds binary data, not text")
    readings = []
    for encoding in _WESTERN_ENCODINGS:
        try:
            text = data.decode(encoding)
        except UnicodeDecodeError:
            continue
        oddities = len(_ODD_IN_WESTERN_TEXT.findall(text))
        if not oddities:
            return text, encoding
        readings.append((oddities, text, encoding))
    oddities, text, encoding = min(readings, key=lambda reading: reading[0])
    if 10 * oddities <= sum(byte > 127 for byte in data) and not re.search("[^\0-\x7f]{4}", text):
        return text, encoding
    return _guess(data) or (text, encoding)


def _guess(data: bytes) -> tuple[str, str] | None:
    from charset_normalizer import from_bytes

    guesses = from_bytes(data)
    # Short Japanese text is also valid Korean, but only the right reading is full of kana.
    for guess in guesses:
        if 8 * len(re.findall("[ぁ-ヶ]", str(guess))) > sum(byte > 127 for byte in data):
            return str(guess), guess.encoding
    best = guesses.best()
    return None if best is None else (str(best), best.encoding)
