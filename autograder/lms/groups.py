"""Read who is in which group from Canvas's export of a group set."""

from dataclasses import dataclass

from autograder.lms.names import as_spoken
from autograder.lms.values import comparable, read_id
from evalcourse.errors import CourseError
from evalharness.tables import decode_table, find_table

HOW_TO_EXPORT = "People > the group set > Download Course Roster CSV"
_NUMBER, _GROUP = comparable("canvas_user_id"), comparable("group_name")


@dataclass(frozen=True)
class Member:
    name: str
    group: str


def read_groups(data: bytes) -> dict[str, Member]:
    """Return the members by their number in Canvas. Whoever is in no group is left out."""
    try:
        text = decode_table(data)[0]
        table = find_table(text, lambda cells: {_NUMBER, _GROUP} <= set(map(comparable, cells)))
        if table is None:
            raise ValueError("it has no header row with canvas_user_id and group_name")
        (_, header), *rows = table.rows()
        members: dict[str, Member] = {}
        for line, cells in rows:
            row = dict(zip(map(comparable, header), map(str.strip, cells), strict=False))
            if not row.get(_GROUP) or comparable(row[_GROUP]) == _GROUP:
                continue
            if not (number := read_id(row.get(_NUMBER, ""))) or any(cells[len(header) :]):
                raise ValueError(f"row {line} has no canvas_user_id, or too many cells")
            member = Member(as_spoken(row.get("name", "")) or f"User {number}", row[_GROUP])
            if members.setdefault(number, member).group != member.group:
                raise ValueError(f"row {line} puts {member.name} in a second group")
        if not members:
            raise ValueError("nobody in it has a group")
    except ValueError as error:
        raise CourseError(
            f"The group set cannot be read: {error}. Export it from {HOW_TO_EXPORT}."
        ) from error
    return members
