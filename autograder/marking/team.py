"""Decide who marks which answer."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from autograder.intake.students import portable_id
from autograder.marking.answers import Answer
from evalcourse.digests import digest
from evalcourse.errors import CourseError

_MOST_MARKERS = 100


@dataclass(frozen=True)
class Team:
    markers: list[str]
    overlap: int = 0

    @classmethod
    def read(cls, options: Sequence[str], overlap: int) -> Self:
        """Read `--markers`, which gives how many there are, or their names."""
        names = [name.strip() for text in options or ["1"] for name in text.split(",")]
        names = list(filter(None, names))
        is_count = len(names) == 1 and re.fullmatch(r"-?\d+", names[0])
        count = int(names[0]) if is_count else len(names)
        if not 1 <= count <= _MOST_MARKERS:
            raise CourseError(
                f"--markers takes 1 to {_MOST_MARKERS} markers, as a number or names."
            )
        if is_count:
            names = [f"marker-{n}" for n in range(1, count + 1)]
        for name in names:
            if not name[0].isalpha() or portable_id(name) != name:
                raise CourseError(
                    f"{name!r} cannot be a marker's name. It must start with a letter, and be "
                    "usable as the name of a file."
                )
            if [other.casefold() for other in names].count(name.casefold()) > 1:
                raise CourseError(f"--markers names {name!r} twice.")
        if overlap and count == 1:
            raise CourseError("--overlap compares markers, so it needs two or more: add --markers.")
        return cls(names, overlap)

    @property
    def key(self) -> str:
        return digest(sorted(self.markers), self.overlap)

    def share_out(self, answers: list[Answer]) -> None:
        """Deal out one question's answers. Each stays with its marker while the team does."""
        dealt = [answer.record.markers for answer in answers if answer.record.team == self.key]
        shared = sum(len(markers) > 1 for markers in dealt)
        load = Counter(marker for markers in dealt for marker in markers)
        for answer in answers:
            if answer.needs_mark and answer.record.team != self.key:
                is_shared = shared < self.overlap
                markers = self.markers if is_shared else [min(self.markers, key=load.__getitem__)]
                answer.record.team, answer.record.markers = self.key, markers
                shared += is_shared
                load.update(markers)

    def waiting_for(self, marker: str, answers: list[Answer]) -> list[Answer]:
        """The shared ones come first, so that the team can compare early."""
        theirs = [
            answer
            for answer in answers
            if answer.record.team == self.key and marker in answer.record.markers
            if answer.needs_mark or _awaits_second_mark(answer, marker)
        ]
        return sorted(theirs, key=lambda answer: -len(answer.record.markers))


def _awaits_second_mark(answer: Answer, marker: str) -> bool:
    record = answer.record
    return len(record.markers) > 1 and marker not in record.marks and not answer.cell.unanswered
