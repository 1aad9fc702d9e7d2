"""A step for `nbgrader autograde`, which makes its late penalties follow extensions.csv."""

from contextlib import closing
from pathlib import Path
from typing import Any

from nbgrader.preprocessors import NbGraderPreprocessor

from autograder.gradebook.storage import Book
from autograder.grading.extension_file import FILE_NAME
from autograder.grading.extensions import Extensions
from evalcourse.course import Course


class ApplyExtension(NbGraderPreprocessor):  # type: ignore[misc]
    def preprocess(self, nb: Any, resources: dict[str, Any]) -> tuple[Any, dict[str, Any]]:
        where = resources["nbgrader"]
        course = Course(Path(self.config.CourseDirectory.root), where["assignment"])
        if (course.root / FILE_NAME).exists():
            book = Book(course, self.config, {})
            with closing(book.gradebook):
                book.assignment_id = book.gradebook.find_assignment(course.assignment).id
                book.transact(book.add_tables)
                book.transact(lambda: Extensions(book).apply(where["student"]))
        return nb, resources
