"""Read and score the gradebook's written answers. Each function runs inside `Book.transact`."""

from dataclasses import asdict, dataclass, field
from typing import Any

from nbgrader import api

from autograder.gradebook.scores import marking_key, read_result
from autograder.gradebook.storage import Book
from autograder.marking.questions import Question
from autograder.results import CellResult
from evalcourse.digests import digest


@dataclass(frozen=True)
class Mark:
    """A mark is one marker's judgement of one answer."""

    scores: list[float]  # by criterion
    comment: str = ""

    @property
    def total(self) -> float:
        return round(sum(self.scores), 6)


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


@dataclass
class Answer:
    student: str
    question: Question
    cell: CellResult
    charts: list[str]
    grade: Any  # nbgrader's row
    record: Record = field(default_factory=Record)

    @property
    def id(self) -> str:
        """nbgrader's ids are random, so this tells nothing of the student.

        The letter keeps a spreadsheet from making a number of it.
        """
        return f"A-{digest(self.grade.id)[:10]}"

    @property
    def version(self) -> str:
        return f"V-{digest(self.cell.answer.strip(), self.cell.pictures)[:10]}"

    @property
    def label(self) -> str:
        return f"{self.id} ({self.student}, {self.question.cell})"

    @property
    def has_outdated_score(self) -> bool:
        """The answer or its points changed after a person scored it."""
        return self.cell.manual is not None and self.cell.unconfirmed

    @property
    def needs_mark(self) -> bool:
        return self.cell.is_unmarked or self.has_outdated_score


def read_answers(book: Book, questions: list[Question]) -> list[Answer]:
    """Return them in the order of their ids, which is random."""
    answers = []
    for student in book.student_ids():
        notebooks = read_result(book, student).notebooks
        for question in questions if notebooks else ():
            notebook = notebooks[question.notebook]
            grade = book.gradebook.find_grade(
                question.cell, question.notebook, book.course.assignment, student
            )
            charts = notebook.charts if question.is_code else []
            answer = Answer(student, question, notebook.cells[question.cell], charts, grade)
            answer.record = _record(book.load(marking_key(grade)), answer)
            answers.append(answer)
    return sorted(answers, key=lambda answer: answer.id)


def _record(stored: dict[str, Any], answer: Answer) -> Record:
    basis = digest(answer.version, answer.question.columns)
    marks = stored["marks"] if stored.get("basis") == basis else {}
    current: dict[str, Any] = {"basis": basis, "marks": {m: Mark(**marks[m]) for m in marks}}
    return Record(**stored | current)


def save_record(book: Book, answer: Answer) -> None:
    book.save(asdict(answer.record), marking_key(answer.grade))


def store_mark(book: Book, answer: Answer, mark: Mark) -> None:
    """Store the mark in the columns that Formgrader fills."""
    grade, question = answer.grade, answer.question
    grade.manual_score, grade.needs_manual_grade = mark.total, False
    comments = book.db.query(api.Comment).filter_by(notebook_id=grade.notebook_id)
    comment = next(row for row in comments if row.name == question.cell)
    comment.manual_comment = mark.comment or None
    pairs = zip(question.criteria, mark.scores, strict=True)
    answer.record.criteria = [(each.text, score, each.points) for each, score in pairs]
