"""Read a student's state in formats 1 and 2, which kept notes as sentences."""

import re
from collections.abc import Iterable
from typing import Any

from evalcourse.notes import Note

# The sentences that later code acts on. All others are only shown, and stay text.
_KINDS = {
    r"No notebook holds an answer\. Was it the wrong file\?": "no_answers",
    r"An earlier submission had answers in .+; this has none\.": "answers_gone",
    r"An earlier submission had .+, and this one does not\.": "lesson_gone",
    r"These files were graded before, and newer ones after them\.": "graded_before",
    r"This submission is older than the one of (?P<time>.+), which was .+": "older_submission",
}


def in_format_3(old: dict[str, Any]) -> dict[str, Any]:
    """Format 1 is format 2 without the fields that are read with `get` here."""
    lessons, added = old["notebooks"], old.get("added", {})
    for entry in lessons.values():
        entry |= {key: _as_text(entry[key]) for key in ("repairs", "notes")} | {"old_comments": {}}
    for place, digests in old.get("old_comments", {}).items():
        lesson, _, cell = place.partition("/")
        if lesson in lessons:
            lessons[lesson]["old_comments"][cell] = digests
    for handed_in in added.values():
        handed_in["repairs"] = _as_text(handed_in["repairs"])
    unfinished = Note("grader_failed", {"reason": old["fault"]}) if old["fault"] else None
    return old | {
        "version": old["work"],
        "merged": {
            "notebooks": added,
            "fingerprints": old.get("merged", []),
            "latest": old.get("latest", ""),
        },
        "file_notes": [_note(text, lessons, old["in_doubt"]) for text in old["notes"]]
        + [_note(text, lessons, True) for text in old["setbacks"]],
        "download_notes": [_note(text, (), old["time_in_doubt"]) for text in old["private_notes"]],
        "unfinished": unfinished or (Note("interrupted") if old["waiting"] else None),
        "changes": [*map(_resubmission, old.get("resubmissions", []))]
        + _as_text(old.get("moves", [])),
    }


def _note(text: str, lessons: Iterable[str], needs_review: bool) -> Note:
    named = [name for name in lessons if re.search(rf"(?<!\w){re.escape(name)}(?!\w)", text)]
    for pattern, kind in _KINDS.items():
        if match := re.fullmatch(pattern, text):
            return Note(kind, {"lessons": named, **match.groupdict()}, needs_review)
    return Note("text", {"lessons": named, "text": text}, needs_review)


def _as_text(texts: list[str]) -> list[Note]:
    return [Note("text", {"text": text}) for text in texts]


def _resubmission(text: str) -> Note:
    time, _, lessons = text.removesuffix(" (merged)").partition(": ")
    values = {"time": time, "lessons": lessons.split(", "), "merged": text.endswith(" (merged)")}
    return Note("resubmitted", values)
