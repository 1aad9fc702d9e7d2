"""Read and score the gradebook's written answers. Each function runs inside `Book.transact`."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any

from autograder.gradebook.scores import answer_version, marking_key, read_result
from autograder.gradebook.storage import Book
from autograder.marking.questions import Question
from autograder.results import CellResult, number
from evalcourse.digests import digest
from evalharness.text import quoted


@dataclass(frozen=True)
class Mark:
    """A mark is one marker's judgement of one answer."""

    scores: list[float]  # by criterion; a score from Formgrader has no parts
    comment: str = ""

    @property
    def total(self) -> float:
        return round(sum(self.scores), 6)

    def has_scores_of(self, stored: "Mark") -> bool:
        return stored.scores in (self.scores, [self.total])

    def __str__(self) -> str:
        parts = f" ({'+'.join(map(number, self.scores))})" if len(self.scores) > 1 else ""
        return number(self.total) + parts

    def in_full(self) -> str:
        comment = f"the comment {quoted(self.comment)}" if self.comment else "no comment"
        return f"{self} with {comment}"


@dataclass
class Record:
    """Marking remembers this of an answer. The field names are the stored format."""

    basis: str = ""  # digest of the answer and the criteria that `marks` are about
    marks: dict[str, Mark] = field(default_factory=dict)  # by marker
    team: str = ""  # digest of the options under which it was shared out
    markers: list[str] = field(default_factory=list)  # whose pages it is on
    # Of the last import: each criterion's text, score and points, and the markers' comments.
    criteria: list[tuple[str, float, float]] = field(default_factory=list)
    comment: str = ""
    conflict: str = ""  # who has which mark; open while nbgrader's row needs a manual grade
    # For the gradebook, which reads no mark scheme: what `marks` are about.
    version: str = ""
    scheme: list[tuple[str, float]] = field(default_factory=list)


@dataclass
class Answer:
    student: str
    question: Question
    cell: CellResult
    charts: dict[str, str]
    background: dict[str, str]  # what the notebook's checks tell the marker, by caption
    grade: Any  # nbgrader's row
    record: Record = field(default_factory=Record)

    @cached_property
    def id(self) -> str:
        """nbgrader's ids are random, so this tells nothing of the student.

        The letter keeps a spreadsheet from making a number of it.
        """
        return f"A-{digest(self.grade.id)[:10]}"

    @property
    def version(self) -> str:
        return answer_version(self.cell)

    @property
    def label(self) -> str:
        return f"{self.id} ({self.student}, {self.question.cell})"

    @property
    def has_outdated_score(self) -> bool:
        """The answer or its points changed after a person scored it."""
        return self.cell.manual is not None and self.cell.unconfirmed and not self.record.conflict

    @property
    def needs_mark(self) -> bool:
        return (self.cell.is_unmarked or self.has_outdated_score) and not self.in_conflict

    @property
    def markers_differ(self) -> bool:
        return len({tuple(mark.scores) for mark in self.record.marks.values()}) > 1

    @property
    def in_conflict(self) -> bool:
        """Clearing the score that settled a conflict opens it again."""
        return bool(self.record.conflict) or (self.markers_differ and self.cell.is_unmarked)

    @property
    def mark(self) -> Mark | None:
        """This is what the gradebook held when the answer was read."""
        cell = self.cell
        if cell.manual is None:
            return None
        return Mark([score for _, score, _ in cell.criteria] or [cell.manual], cell.comment)

    @property
    def comment_row(self) -> Any:
        return next(row for row in self.grade.notebook.comments if row.name == self.question.cell)


def read_answers(book: Book, questions: list[Question], only: str = "") -> list[Answer]:
    """Return everyone's or one student's, in the order of their ids, which is random."""
    answers = []
    for student in [only] if only else book.student_ids():
        notebooks = read_result(book, student).notebooks
        for question in questions if notebooks else ():
            notebook = notebooks[question.notebook]
            grade = book.gradebook.find_grade(
                question.cell, question.notebook, book.course.assignment, student
            )
            charts = notebook.charts if question.is_code else {}
            rules = (rule for cell in notebook.cells.values() for rule in cell.results)
            told = dict(pair for rule in rules for pair in rule.for_marker)
            answer = Answer(student, question, notebook.cells[question.cell], charts, told, grade)
            answer.record = _record(book.load(marking_key(grade)), answer)
            answers.append(answer)
    return sorted(answers, key=lambda answer: answer.id)


def _record(stored: dict[str, Any], answer: Answer) -> Record:
    basis = digest(answer.version, answer.question.columns)
    marks = stored["marks"] if stored.get("basis") == basis else {}
    current: dict[str, Any] = {
        "basis": basis,
        "marks": {marker: Mark(**mark) for marker, mark in marks.items()},
        "conflict": answer.cell.conflict if marks else "",
        "version": answer.version,
        "scheme": [(each.text, each.points) for each in answer.question.criteria],
    }
    return Record(**stored | current)


def save_record(book: Book, answer: Answer) -> None:
    book.save(asdict(answer.record), marking_key(answer.grade))


def store_mark(answer: Answer, mark: Mark) -> None:
    """Store the mark in the columns that Formgrader fills. That settles a conflict."""
    grade, record, criteria = answer.grade, answer.record, answer.question.criteria
    grade.manual_score, grade.needs_manual_grade = mark.total, False
    answer.comment_row.manual_comment = mark.comment or None
    record.conflict, record.criteria = "", []
    if len(mark.scores) == len(criteria):
        pairs = zip(criteria, mark.scores, strict=True)
        record.criteria = [(each.text, score, each.points) for each, score in pairs]


def joined(comments: Iterable[str]) -> str:
    """Return the comments below each other, without a line that an earlier comment has."""
    lines: list[str] = []
    for comment in filter(None, comments):
        lines += [line for line in comment.split("\n") if not line or line not in lines]
    return "\n".join(lines).strip()
