"""Reads the case files. They share their texts, and store a ticket or a reply as a reference."""

import hashlib
import json
import re
import unicodedata
from functools import cache
from string import ascii_letters
from typing import Any

from evalcourse.course import data_path
from evalcourse.errors import CourseError
from evalcourse.given import LABELS

CaseFile = dict[str, Any]

PRACTICE = "practice"
SCORES = {"1": 1, "0": 0, "-": None}
REPLY_SYMBOLS = ascii_letters
RIGHT = ".."  # a row with the right reply and a score of 1; any other is its reply and its score


def case_id(split: str, position: int) -> str:
    return f"{split[0]}{position + 1:03}"


@cache
def stored(name: str) -> Any:
    path = data_path(f"casework/generated/{name}.json")
    try:
        return json.loads(path.read_bytes())
    except (OSError, ValueError) as error:
        raise CourseError(
            f"{path} is missing or damaged. Get a fresh copy of the course; an instructor runs "
            "`autograder build --assignment casework`."
        ) from error


def plain_number(student_number: object) -> str:
    """Letter case, spaces and punctuation do not count. Raises ValueError if it is no number."""
    text = str(student_number) if type(student_number) in (str, int) else ""
    plain = re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", text).casefold())
    if not re.search(r"\d", plain) or len(plain) > 40:
        raise ValueError("a student number holds a digit, and at most 40 letters and digits")
    return plain


def file_name(student_number: object) -> str:
    digest = hashlib.sha256(plain_number(student_number).encode()).hexdigest()
    return f"{int(digest, 16) % stored('texts')['files']:03}"


def code_of(name: str, content: Any) -> str:
    """Tells a file from the one with the same name in another course."""
    return f"{name}-{hashlib.sha256(json.dumps(content).encode()).hexdigest()[:4]}"


def load_case_file(student_number: object) -> CaseFile:
    """A fresh copy of the case file that belongs to this student number."""
    return read_case_file(file_name(student_number))


def right_rows(tickets: str, pool: list[dict[str, str]]) -> list[str]:
    """What `RIGHT` stands for in each row. It compresses well, which the single file needs."""
    return [REPLY_SYMBOLS[LABELS.index(pool[int(n)]["expected"])] + "1" for n in tickets.split()]


def content_of(name: str) -> dict[str, Any]:
    """The file as it was generated, with a symbol for the reply and the score of every row."""
    content, runs = stored("case_files")[name], []
    for run in map(dict, content["runs"]):
        rights = right_rows(content["cases"][run["split"]], stored("texts")["tickets"])
        written = zip(re.findall("..", run.pop("rows")), rights, strict=True)
        rows = "".join(right if row == RIGHT else row for row, right in written)
        runs.append(run | {"replies": rows[::2], "scores": rows[1::2]})
    return {**content, "runs": runs}


def read_case_file(name: str) -> CaseFile:
    content, texts = content_of(name), stored("texts")
    cases = [
        {"id": case_id(split, at), "split": split, **texts["tickets"][int(ticket)]}
        for split, tickets in content["cases"].items()
        for at, ticket in enumerate(tickets.split())
    ]
    runs = [_run(run, texts["replies"]) for run in content["runs"]]
    return {
        "code": code_of(name, content),
        "note": content["note"],
        "report": dict(content["report"]),
        "cases": cases,
        "runs": runs,
    }


def _run(run: dict[str, str], replies: list[dict[str, str | None]]) -> dict[str, Any]:
    rows = [
        {
            "id": case_id(run["split"], at),
            **replies[REPLY_SYMBOLS.index(reply)],
            "score": SCORES[score],
        }
        for at, (reply, score) in enumerate(zip(run["replies"], run["scores"], strict=True))
    ]
    return {key: run[key] for key in ("id", "date", "variant", "split")} | {
        "right": run["scores"].count("1"),
        "counted": len(rows) - run["scores"].count("-"),
        "rows": rows,
    }
