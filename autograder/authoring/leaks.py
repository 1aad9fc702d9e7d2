"""Looks for solutions, mark schemes and hidden checks in files that are meant for students."""

import json
import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from autograder.masters.secret import own_secret
from evalcourse.course import Course, read_master
from evalcourse.notebook.cells import grade_id, is_solution

_MARKER = re.compile(r"^\W*BEGIN (SOLUTION|HIDDEN TESTS|MARK SCHEME)\W*$", re.MULTILINE)
_IMPORT = re.compile(r"^\s*(from|import) autograder\b", re.MULTILINE)
_REGION = re.compile(
    r"BEGIN (SOLUTION|HIDDEN TESTS|MARK SCHEME).*?\n(.*?)\n[^\n]*END \1", re.DOTALL
)
# One line of an answer may well stand in a lesson too; this many characters in a row do not.
_TELLING_LENGTH = 160


def find_leaks(files: Mapping[str, bytes], root: Path) -> list[str]:
    secrets = list(_secrets(root))
    leaks = []
    for name, data in files.items():
        text = _text_of(name, data)
        if marker := _MARKER.search(text):
            leaks.append(f"{name} holds a {marker[1]} region")
        elif _IMPORT.search(text):
            leaks.append(f"{name} holds a hidden check: it imports autograder")
        packed = "".join(text.split())
        leaks += [f"{name} holds {what}" for what, passage in secrets if passage in packed]
    return list(dict.fromkeys(leaks))


def _text_of(name: str, data: bytes) -> str:
    text = data.decode("utf-8", errors="replace")
    if not name.endswith(".ipynb"):
        return text
    return "\n".join("".join(cell["source"]) for cell in json.loads(text)["cells"])


def _secrets(root: Path) -> Iterator[tuple[str, str]]:
    if secret := own_secret(root):
        yield "the course secret", "".join(secret.split())
    for path in sorted(root.glob("source/*/*.ipynb")):
        for cell in read_master(path)["cells"]:
            regions = [region for _, region in _REGION.findall(cell["source"])]
            for region in regions or [cell["source"]] * is_solution(cell):
                for passage in _passages(region):
                    yield f"a secret part of the cell {grade_id(cell)} of {path.name}", passage
    for path in sorted(
        path for name in Course(root).assignments for path in root.glob(f"hidden/{name}/**/*.py")
    ):
        for function in re.findall(
            r"^@hidden.*?(?=\n\n\n|\Z)", path.read_text("utf-8"), re.M | re.S
        ):
            yield f"a hidden check from {path.name}", "".join(function.split())


def _passages(region: str) -> Iterator[str]:
    """Yields runs of lines without whitespace, so that a copy in another layout is found too."""
    lines = ["".join(line.split()) for line in region.splitlines() if line.strip()]
    for start in range(len(lines)):
        passage = ""
        for line in lines[start:]:
            passage += line
            if len(passage) >= _TELLING_LENGTH:
                yield passage
                break
    if len(whole := "".join(lines)) >= _TELLING_LENGTH // 4:
        yield whole
