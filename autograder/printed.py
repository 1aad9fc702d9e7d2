"""Makes each command that we print work when it is copied, whatever the assignment.

A message names a command without `--assignment`. It is added here, on the message's way out.
"""

import re
from collections.abc import Callable

from evalcourse.course import Course

_COMMAND = re.compile(
    r"(`|<code>|: |^ +)autograder (adjust|audit|build|bundle|export|grade|gradescope|mark|open)\b"
    r"(?![^`<\n]*--assignment)",
    re.MULTILINE,
)


def with_assignment(course: Course, text: str) -> str:
    name = course.chosen
    if not name or name == course.settings.default_assignment or course.assignments == [name]:
        return text
    quoted = name if re.fullmatch(r"[\w.-]+", name) else f'"{name}"'  # as any shell reads it
    return _COMMAND.sub(lambda found: f"{found[0]} --assignment {quoted}", text)


def printer(course: Course, show: Callable[[str], None] = print) -> Callable[[str], None]:
    return lambda text: show(with_assignment(course, text))
