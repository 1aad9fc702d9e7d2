"""Identify who handed something in, by an id that can name a folder."""

import hashlib
import re
import sys
import unicodedata
from dataclasses import dataclass

_UNSAFE_ANYWHERE = re.compile(r'[<>:"/\\|?*\x00-\x1f\x7f-\x9f\ud800-\udfff]')
_UNSAFE_ON_POSIX = re.compile(r"[/\\\x00-\x1f\x7f-\x9f\ud800-\udfff]")
_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.I)
_LONGEST_ID_BYTES = 120


@dataclass(frozen=True)
class Student:
    """The gradebook stores a student under these field names."""

    id: str  # the same on every run, and usable as a folder name
    name: str = ""
    lms: str = ""  # canvas, moodle, brightspace or blackboard; empty if it came from no LMS
    lms_id: str = ""  # the download's number or user name for them; empty if Canvas hides it
    feedback_prefix: str = ""  # what a path must start with for the LMS to return the file to them
    returned_as: str = ""  # the name of their upload, under which Canvas hands the feedback back
    other_lms_id: str = ""  # the other number, where a Canvas file name can be read in two ways


def portable_id(text: str) -> str:
    """Turn a name in a download into an id that is a valid folder name on every system."""
    safe = _shortened(_UNSAFE_ANYWHERE.sub("_", unicodedata.normalize("NFC", text))).strip(" .")
    if safe == text and safe and not _DEVICE.match(safe):
        return safe
    return distinct_id(safe.replace(".", "_"), text)


def folder_id(name: str) -> str:
    """A folder's name is the student's id, unless this system cannot have such a folder."""
    unusable = _UNSAFE_ON_POSIX.search(name) or name != _shortened(name) or not name.strip(" .")
    return portable_id(name) if unusable or sys.platform == "win32" else name


def distinct_id(stem: str, original: str) -> str:
    digest = hashlib.sha256(original.encode("utf-8", "backslashreplace")).hexdigest()
    return f"{stem or 'student'}-{digest[:6]}"


def printable(text: str) -> str:
    """Replace whatever in a name could steer a terminal or break an encoder."""
    return re.sub("[\x00-\x1f\x7f-\x9f\ud800-\udfff\u202a-\u202e]", "\ufffd", text)


def _shortened(text: str) -> str:
    return text.encode("utf-8", "replace")[:_LONGEST_ID_BYTES].decode("utf-8", "ignore")
