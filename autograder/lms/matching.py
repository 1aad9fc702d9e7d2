"""Pair students with rows of a grade sheet. A doubt is reported, never settled by a guess."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from autograder.intake import Student
from autograder.lms.groups import HOW_TO_EXPORT, Member
from autograder.lms.lookup import Lookup
from autograder.lms.moodle import is_blind
from autograder.lms.names import agree
from autograder.lms.sheets import Sheet
from autograder.lms.student_map import FILE_NAME, NOBODY
from autograder.lms.values import comparable
from evalharness.text import some_of


@dataclass
class Matches:
    """Each of these is kept by student id."""

    rows: dict[str, list[int]] = field(default_factory=dict)  # several for a group
    names: dict[str, str] = field(default_factory=dict)  # for the pages
    doubts: dict[str, str] = field(default_factory=dict)  # why a student has no row
    left_out: list[str] = field(default_factory=list)  # as the student map asks
    notes: list[str] = field(default_factory=list)


class _Doubt(Exception):
    """Its arguments are the reason, and the rows that are worth a look."""


def match_students(
    sheet: Sheet,
    students: list[Student],
    mapped: Mapping[str, list[str]],
    members: Mapping[str, Member],
) -> Matches:
    """`mapped` holds the instructor's answers: roster ids by student id.

    `members` is the Canvas group set, if one was given.
    """
    finder, matches = _RowFinder(sheet, mapped, members), Matches()
    label, claims = finder.lookup.label, defaultdict(list)
    for student in students:
        try:
            matches.rows[student.id] = sorted(finder.rows_for(student))
        except _Doubt as doubt:
            reason, rows = doubt.args
            reason += finder.encoding_hint(student)
            candidates = some_of([label(at) for at in sorted(rows)], 5)
            matches.doubts[student.id] = f"{reason} Look at: {candidates}." if rows else reason
        for at in matches.rows.get(student.id, ()):
            claims[at].append(student.id)
    for at, claimants in claims.items():
        if len(claimants) > 1:
            reason = f"{', '.join(claimants)} all fit {label(at)}, and only one can count."
            matches.doubts |= dict.fromkeys(claimants, reason)
    for name, uploads in finder.canvas_groups(students, matches).items():
        if len(uploads) > 1:
            reason = f"{', '.join(uploads)} may all be of one group, {name}, from other members."
            matches.doubts |= dict.fromkeys(uploads, reason)
    for student in students:
        if student.id in matches.doubts:
            matches.rows.pop(student.id, None)
        elif matches.rows.get(student.id) == []:
            matches.left_out.append(student.id)
            del matches.rows[student.id]
        elif student.id in matches.rows:
            finder.describe(student, matches)
    return matches


class _RowFinder:
    def __init__(
        self, sheet: Sheet, mapped: Mapping[str, list[str]], members: Mapping[str, Member]
    ) -> None:
        self.lookup, self._sheet = Lookup(sheet), sheet
        self._mapped, self._members = mapped, members

    def rows_for(self, student: Student) -> set[int]:
        if answers := self._mapped.get(student.id):
            return {self._mapped_row(each) for each in answers if each.casefold() != NOBODY}
        if not self._has_number(student):
            return self._by_id_or_name(student)
        return self._in_moodle(student) if student.lms == "moodle" else self._in_canvas(student)

    def encoding_hint(self, student: Student) -> str:
        names = self._mapped.get(student.id, [student.name or student.id])
        is_lost = any(not name.isascii() and not self.lookup.by_name(name) for name in names)
        hint = f" The likely cause is the roster's encoding, taken to be {self._sheet.encoding}."
        return hint if is_lost and not self._sheet.encoding.startswith("utf") else ""

    def canvas_groups(self, students: list[Student], matches: Matches) -> dict[str, list[str]]:
        """Return the student ids by group. A group has the number of whichever member uploads."""
        groups = defaultdict(list)
        for student in students:
            rows = matches.rows.get(student.id, ())
            is_placed = student.id in self._mapped or self._members
            if not is_placed and self._is_canvas_group(student, rows):
                groups[student.name].append(student.id)
        return groups

    def _is_canvas_group(self, student: Student, rows: Iterable[int]) -> bool:
        is_canvas = student.lms == self._sheet.lms == "canvas"
        return is_canvas and any(not agree(student.name, self.lookup.name(at)) for at in rows)

    def describe(self, student: Student, matches: Matches) -> None:
        """Name the student for the pages, and say what the instructor cannot see at a glance."""
        rows = matches.rows[student.id]
        people = ", ".join(filter(None, map(self.lookup.name, rows)))
        is_group = len(rows) > 1 or bool(self.lookup.by_group(student.name))
        if student.id in self._mapped:
            labels = ", ".join(map(self.lookup.label, rows))
            matches.notes.append(f"{FILE_NAME} gives the grade of {student.id} to {labels}.")
            is_canvas = student.lms == "canvas" and self._has_number(student)
            for at in self.lookup.by_number(student.lms_id) - {*rows} if is_canvas else ():
                matches.notes.append(
                    f"{self.lookup.label(at)} uploaded {student.id}, but gets NO grade for it, "
                    f"since {FILE_NAME} does not list them."
                )
        elif student.lms == "canvas" and (group := self._group_of(student)):
            matches.notes.append(f"The grade of {student.id} goes to {group}: {people}.")
            matches.notes += [
                f"{member.name} is in {group}, but not in the roster, and gets NO grade."
                for number, member in self._members.items()
                if member.group == group and not self.lookup.by_number(number)
            ]
        elif self._is_canvas_group(student, rows):
            is_group = True
            matches.notes.append(
                f"The grade of {student.id} goes to {people}, who has that number. If it is a "
                f"group's, the others get NO grade until you give --groups ({HOW_TO_EXPORT})."
            )
        matches.names[student.id] = f"{student.name} ({people})" if is_group and people else people

    def _group_of(self, student: Student) -> str:
        return member.group if (member := self._members.get(student.lms_id)) else ""

    def _has_number(self, student: Student) -> bool:
        """Say whether the sheet is of the download's own LMS, and holds the download's numbers."""
        return student.lms == self._sheet.lms and "id" in self._sheet.roles

    def _mapped_row(self, answer: str) -> int:
        lookup = self.lookup
        rows = lookup.by_key(answer) or lookup.by_name(answer) or lookup.by_number(answer)
        if len(rows) != 1:
            fit = f"{len(rows)} rows" if rows else "no row"
            reason = f"{FILE_NAME} says {answer!r}, which fits {fit} of the roster."
            raise _Doubt(reason, rows or lookup.resembling(answer))
        return min(rows)

    def _by_id_or_name(self, student: Student) -> set[int]:
        name, key = student.name or student.id, student.lms_id or student.id
        # The numbers in a download mean nothing to another LMS, nor to Brightspace's own sheet.
        if student.lms not in ("", "blackboard"):
            return self._only_row(self.lookup.by_name(name), f"the name {name!r}", student)
        if rows := self.lookup.by_own_key(key):
            return self._only_row(rows, f"the id {key!r}", student)
        return self._only_row(self.lookup.by_name(name), f"the id or name {name!r}", student)

    def _in_canvas(self, student: Student) -> set[int]:
        if not student.lms_id:
            raise _Doubt("The download is anonymous, and the roster is not.", ())
        rows, others = map(self.lookup.by_number, (student.lms_id, student.other_lms_id))
        is_person = any(agree(student.name, self.lookup.name(at)) for at in rows)
        if others and not is_person:
            reason = f"The file's name may mean user {student.lms_id} or {student.other_lms_id}."
            raise _Doubt(reason, rows | others)
        group = self._group_of(student)
        if self._members and not is_person and comparable(group) != comparable(student.name):
            reason = f"The group set has user {student.lms_id} in {group or 'no group'}"
            raise _Doubt(f"{reason}, but the download says {student.name}.", rows)
        numbers = [number for number, member in self._members.items() if member.group == group]
        if members := {at for number in numbers for at in self.lookup.by_number(number)}:
            return members
        return self._only_row(rows, f"the number {student.lms_id}", student)

    def _in_moodle(self, student: Student) -> set[int]:
        """A group's folder looks like a person's, but its number is the group's own."""
        name, sheet = student.name, self._sheet
        if members := self.lookup.by_group(name):
            if len({sheet.cell(sheet.rows[at], "group") for at in members}) > 1:
                raise _Doubt(f"Several groups have a folder named {name!r}.", members)
            return members
        rows = self.lookup.by_number(student.lms_id)
        if any(self._is_person(student, at) for at in rows):
            return self._only_row(rows, f"the number {student.lms_id}", student)
        if "group" in sheet.roles:
            reason = f"The roster has no group {name!r}, and nobody of that name and number."
        else:
            reason = (
                f"Nobody in the roster has both the name {name!r} and the number "
                f"{student.lms_id or 'of that folder'}. If it is a group, use a worksheet with "
                "the column Group."
            )
        raise _Doubt(reason, self.lookup.resembling(name))

    def _is_person(self, student: Student, at: int) -> bool:
        if is_blind(student) or agree(student.name, self.lookup.name(at)):
            return True
        # Moodle numbers everybody anew for each assignment, so an answer is remembered by name.
        return any(
            at in self.lookup.by_key(answer) | self.lookup.by_name(answer)
            for other, answers in self._mapped.items()
            if other.rpartition("_")[0] == student.name and len(answers) == 1
            for answer in answers
            if "group" not in self._sheet.roles
        )

    def _only_row(self, rows: set[int], evidence: str, student: Student) -> set[int]:
        if len(rows) > 1:
            raise _Doubt(f"{len(rows)} rows of the roster have {evidence}.", rows)
        if not rows:
            hint = "" if self.lookup.has_names else " The roster has no names."
            similar = self.lookup.resembling(student.name or student.id)
            raise _Doubt(f"No row of the roster has {evidence}.{hint}", similar)
        return rows
