"""Named mistakes and right answers, each as a whole solution cell."""

import ast
from dataclasses import dataclass

from autograder.audit.data import Kind, MistakeEntry, audit_data, data_file
from autograder.masters.reference import Reference
from evalcourse.errors import CourseError
from evalcourse.notebook.regions import without_markers


@dataclass(frozen=True)
class RightAnswer:
    name: str
    explanation: str
    code: str


@dataclass(frozen=True)
class Mistake:
    name: str
    explanation: str
    code: str
    kind: Kind
    rule: str  # the rule that the student must be pointed to
    also: tuple[str, ...]  # other rules that it breaks as well
    says: str  # words that the student's message must hold


def right_answers(reference: Reference, function: str) -> list[RightAnswer]:
    """Solutions in other styles than the reference's, which must earn full marks."""
    entries = audit_data(reference, function).right
    return [RightAnswer(each.name, each.explanation, each.code.strip("\n")) for each in entries]


def named_mistakes(reference: Reference, function: str) -> list[Mistake]:
    """The current reference with one misunderstanding each. A stale edit is a CourseError."""
    mistakes, stale = [], []
    for entry in audit_data(reference, function).mistake:
        try:
            code = _edited(reference_code(reference, function), entry)
        except ValueError as error:
            stale.append(f"  {entry.name}: {error}")
        else:
            mistakes.append(Mistake(code=code, **entry.model_dump(exclude={"edits", "drop"})))
    if stale:
        raise CourseError(
            f"These mistakes do not fit the reference of {function}:\n" + "\n".join(stale) + "\n"
            f"Write each anew under its name in {data_file(reference, function)}. To drop one, "
            "delete it there."
        )
    return mistakes


def reference_code(reference: Reference, function: str) -> str:
    if function not in reference.solutions:
        raise CourseError(f"No notebook in {reference.root / 'source'} defines {function}.")
    return reference.solutions[function].code


def _edited(original: str, entry: MistakeEntry) -> str:
    code = original
    try:
        for text in entry.drop:
            code = _without_statement(code, text)
        for old, new in entry.edits:
            if code.count(old) != 1:
                raise ValueError(f"{old!r} must occur once, not {code.count(old)} times")
            code = code.replace(old, new)
        compile(code, "<mistake>", "exec")
    except SyntaxError as error:
        raise ValueError(f"the result is not Python ({error.msg}, line {error.lineno})") from error
    if code == original:
        raise ValueError("it changes nothing: give it `edits` or `drop`")
    return without_markers(code).rstrip("\n")


def _without_statement(code: str, text: str) -> str:
    lines = code.split("\n")
    found = [
        node
        for node in ast.walk(ast.parse(code))
        if isinstance(node, ast.stmt) and text in lines[node.lineno - 1]
    ]
    if len(found) != 1:
        raise ValueError(f"{text!r} must be in the first line of one statement, not {len(found)}")
    return "\n".join(lines[: found[0].lineno - 1] + lines[found[0].end_lineno :])
