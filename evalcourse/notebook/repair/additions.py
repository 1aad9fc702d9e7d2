"""Keep what a learner wrote in a locked cell, now that the cell itself is restored."""

import ast
from difflib import SequenceMatcher

from evalcourse.notebook.cells import Cell
from evalcourse.notebook.code import names_in, parse, statements_with_lines
from evalcourse.notebook.repair.draft import Piece, Slot


def additions(cell: Cell, position: int, slot: Slot) -> list[Piece]:
    """Their imports and definitions as code, and their other lines as text that is not run."""
    lines = cell["source"].split("\n")
    added = added_lines(lines, slot.released)
    if slot.kind != "code":
        return _pieces(position, [(cell["cell_type"], _joined(lines, added))])
    statements = statements_with_lines(cell["source"])
    if statements is None:
        # The damage may lie in the course's part, and the learner's lines be sound.
        lines, added = [lines[number] for number in sorted(added)], set(range(len(added)))
        statements = statements_with_lines("\n".join(lines))
    if statements is None:
        return _pieces(position, [("code", _joined(lines, added))])

    course = parse(slot.released)
    course_statements = course.body if course else []
    course_modules = {n.module for n in course_statements if isinstance(n, ast.ImportFrom)}
    course_names = names_in(slot.released).bound
    altered_imports: set[int] = set()
    definitions: set[int] = set()
    others: set[int] = set()
    for node, numbers in statements:
        span = set(numbers)
        if not span & added:
            continue
        names = names_in(_joined(lines, span))
        if isinstance(node, ast.ImportFrom) and node.module in course_modules:
            altered_imports |= span  # Apart, so that a typo here cannot stop their definitions.
        elif (names.bound - names.imported) & course_names:
            others |= span
        elif names.bound or names.mutated or isinstance(node, ast.ImportFrom):
            definitions |= span
        else:
            others |= span
    comments = added - altered_imports - definitions - others
    (definitions if definitions else others).update(comments)
    groups = [("code", altered_imports), ("code", definitions), ("raw", others)]
    return _pieces(position, [(kind, _joined(lines, numbers)) for kind, numbers in groups])


def added_lines(lines: list[str], original: str) -> set[int]:
    """The numbers of the lines that are not the original's."""
    ours = [line.rstrip() for line in original.split("\n")]
    matcher = SequenceMatcher(None, ours, [line.rstrip() for line in lines], autojunk=False)
    kept = {
        at for _, start, size in matcher.get_matching_blocks() for at in range(start, start + size)
    }
    return set(range(len(lines))) - kept


def _joined(lines: list[str], numbers: set[int]) -> str:
    return "\n".join(lines[number] for number in sorted(numbers)).strip("\n")


def _pieces(position: int, texts: list[tuple[str, str]]) -> list[Piece]:
    return [
        Piece(kind, text, position + number / 10)
        for number, (kind, text) in enumerate(texts)
        if text.strip()
    ]
