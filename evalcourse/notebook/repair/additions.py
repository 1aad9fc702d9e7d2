"""Keeps what a learner wrote in a locked cell, now that the cell itself is restored."""

import ast
from difflib import SequenceMatcher

from evalcourse.notebook.code import names_in, statements_with_lines
from evalcourse.notebook.repair.draft import LessonCell


def additions(kind: str, source: str, original: LessonCell) -> list[tuple[str, str]]:
    """Return the kind and text of new cells. Only imports and definitions become code."""
    lines = source.split("\n")
    added = added_lines(lines, original.released)
    if original.kind != "code":
        return _cells(lines, {kind: added})
    statements = statements_with_lines(source)
    if statements is None:
        # The damage may lie in the course's part, and the learner's lines be sound.
        lines, added = [lines[number] for number in sorted(added)], set(range(len(added)))
        statements = statements_with_lines("\n".join(lines))

    given = names_in(original.released).bound
    others: set[int] = set()
    for node, numbers in statements or []:
        if added.intersection(numbers):
            added.update(numbers)
            names = names_in("\n".join(lines[number] for number in numbers))
            is_definition = names.bound or names.mutated or isinstance(node, ast.ImportFrom)
            if not is_definition or (names.bound - names.imported) & given:
                others.update(numbers)
    if statements is not None and added.isdisjoint(n for _, ns in statements for n in ns):
        others = added  # they are only comments
    return _cells(lines, {"code": added - others, "raw": others})


def added_lines(lines: list[str], original: str) -> set[int]:
    """Return the numbers of the lines that are not the original's."""
    ours = [line.rstrip() for line in original.split("\n")]
    matcher = SequenceMatcher(None, ours, [line.rstrip() for line in lines], autojunk=False)
    kept = {
        at for _, start, size in matcher.get_matching_blocks() for at in range(start, start + size)
    }
    return set(range(len(lines))) - kept


def _cells(lines: list[str], groups: dict[str, set[int]]) -> list[tuple[str, str]]:
    texts = {kind: "\n".join(lines[n] for n in sorted(groups[kind])) for kind in groups}
    return [(kind, text.strip("\n")) for kind, text in texts.items() if text.strip()]
