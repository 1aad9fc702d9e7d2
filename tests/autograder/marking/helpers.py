"""A class with written answers, made by copying one graded student's rows and notebook."""

import csv
import io
import json
import re
from html.parser import HTMLParser
from unittest.mock import patch

from rich.console import Console

from autograder.marking.run import import_sheets, settle_conflicts, write_pages
from autograder.marking.team import Team
from evalcourse.course import Course
from tests.autograder.grading.helpers import SCORING, editing_master, feedback, gradebook
from tests.courses import enter_course
from tests.helpers import ROOT, cell_of


def with_class(root, answers):
    """The small course with lesson 5's question and scheme. Ada's answer waits for a mark too."""
    from nbgrader import api

    final = Course(ROOT).masters["05_final_test"]
    claims = cell_of(final, "claims")
    with editing_master(root) as master:
        master["cells"].insert(-1, final["cells"][final["cells"].index(claims) - 1])
        cell_of(master, "why")["source"] = claims["source"]
        cell_of(master, "why")["metadata"]["nbgrader"]["points"] = 10
    with gradebook(root) as book:
        book.db.connection().exec_driver_sql("delete from autograder_state")
        ada = book.find_submission_notebook(SCORING, "harness", "ada")
        for student in answers:
            book.db.add(api.Student(id=student, first_name="Named", last_name=student.title()))
            submission = api.SubmittedAssignment(
                assignment_id=ada.assignment.assignment_id, student_id=student
            )
            notebook = api.SubmittedNotebook(notebook_id=ada.notebook_id, assignment=submission)
            book.db.add(notebook)
            for row in ada.grades:
                score = {"auto_score": row.auto_score, "needs_manual_grade": row.needs_manual_grade}
                book.db.add(api.Grade(cell_id=row.cell_id, notebook=notebook, **score))
            for row in ada.comments:
                book.db.add(api.Comment(cell_id=row.cell_id, notebook=notebook))
        book.db.commit()
    notebook = json.loads((root / f"autograded/ada/harness/{SCORING}.ipynb").read_bytes())
    for student, text in answers.items():
        folder = root / "autograded" / student / "harness"
        folder.mkdir(parents=True)
        cells = [cell_of(notebook, "why") | {"source": text}]
        (folder / f"{SCORING}.ipynb").write_text(json.dumps(notebook | {"cells": cells}), "utf-8")
    return root


def hand_out(root, markers="1", overlap=0):
    printed = []
    write_pages(
        Course(enter_course(root)), root / "marking", Team.read([markers], overlap), printed.append
    )
    return "\n".join(printed)


def take_in(root, *sheets, overwrite=False, complete=True):
    printed = []
    was_complete = import_sheets(
        Course(enter_course(root)), sheets, printed.append, overwrite=overwrite
    )
    assert was_complete == complete, printed
    return "\n".join(printed)


def settle(root, *replies, students=()):
    """What `--settle` prints when these lines are typed, and the input then ends."""
    printed = io.StringIO()
    with patch("sys.stdin", io.StringIO("".join(f"{reply}\n" for reply in replies))):
        console = Console(file=printed, markup=False, width=200)
        settle_conflicts(Course(enter_course(root)), students, console)
    return printed.getvalue()


def criteria_shown(root, student):
    return re.findall(r"group criterion.*?<b>([\d.]+)</b>", feedback(root, student))


class Page(HTMLParser):
    """What a marking page holds, without a browser."""

    def __init__(self, root, marker="marker-1"):
        super().__init__()
        self.root, self.marker, self.answers, self._next = root, marker, {}, None
        self.feed((root / "marking" / f"harness-{marker}.html").read_text("utf-8"))

    def handle_starttag(self, tag, attributes):
        attributes = dict(attributes)
        if tag == "section":
            self.columns = json.loads(attributes["data-columns"])
        elif tag == "article":
            self._keys = attributes["id"], attributes["data-version"]
        elif attributes.get("class") == "answer":
            self._next = self._keys

    def handle_data(self, text):
        if self._next:
            self.answers[text], self._next = self._next, None

    def sheet(self, marks, name="", **dialect):
        """`marks` has the scores and then a comment, by the answer's text."""
        path = self.root / f"{name or self.marker}.csv"
        with path.open("w", encoding="utf-8", newline="") as file:
            rows = csv.writer(file, **dialect)
            rows.writerow(["id", "marker", "answer", *self.columns, "comment", "version"])
            for text, (answer_id, version) in self.answers.items():
                cells = [*marks.get(text, ()), *[""] * 9][: len(self.columns) + 1]
                rows.writerow([answer_id, self.marker, text, *cells, version])
        return path


def stored(root, student):
    """As Formgrader reads it."""
    with gradebook(root) as book:
        place = "why", SCORING, "harness", student
        return book.find_grade(*place).manual_score, book.find_comment(*place).manual_comment
