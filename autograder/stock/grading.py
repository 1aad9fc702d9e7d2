"""Steps for `nbgrader autograde`."""

from pathlib import Path
from typing import Any

import nbformat
from nbgrader.preprocessors import Execute, NbGraderPreprocessor, SaveAutoGrades

from autograder.course import read_master
from autograder.exam import groups_in, with_hidden_checks
from autograder.results import ERROR_NAME, CellResult, added_test
from autograder.results.outputs import inert_outputs, with_inert_text
from autograder.results.problems import explain_problems
from autograder.stock.kernel import TEST_MARK
from evalcourse.checks.model import Status
from evalcourse.course import use_course
from evalcourse.notebook.cells import Notebook, is_test
from evalcourse.notebook.files import notebook_bytes, read_notebook
from evalcourse.notebook.repair import restore, unanswered

Resources = dict[str, Any]


def _master(config: Any, resources: Resources) -> Notebook:
    where, course = resources["nbgrader"], config.CourseDirectory
    source = Path(course.root, course.get("source_directory", "source"))
    return read_master(source / where["assignment"] / f"{where['notebook']}.ipynb")


class RestoreNotebook(NbGraderPreprocessor):  # type: ignore[misc]
    """Mends what would abort the batch or cost points: pasted, deleted and moved cells."""

    def preprocess(self, nb: Any, resources: Resources) -> tuple[Any, Resources]:
        where, master = resources["nbgrader"], _master(self.config, resources)
        restored, repairs = restore(read_notebook(notebook_bytes(nb))[0], master, for_marker=True)
        for repair in repairs:
            self.log.warning("%s, %s: %s", where["student"], where["notebook"], repair)
        return nbformat.from_dict(with_inert_text(restored, unanswered(master))), resources


class ExecuteWithReferenceSteps(Execute):  # type: ignore[misc]
    def preprocess(self, nb: Any, resources: Resources, km: Any = None) -> tuple[Any, Resources]:
        names = f"{resources['nbgrader']['assignment']!r}, {resources['nbgrader']['notebook']!r}"
        prelude = (
            f"__import__('autograder.stock.kernel').stock.kernel.prepare(get_ipython(), {names})"
        )
        use_course(Path(self.config.CourseDirectory.root))
        tests = [(cell, cell.source) for cell in nb.cells if is_test(cell)]
        for cell, source in tests:
            cell.source = with_hidden_checks(source) + TEST_MARK
        nb.cells.insert(0, nbformat.v4.new_code_cell(prelude))
        try:
            return super().preprocess(nb, resources, km)  # type: ignore[no-any-return]
        finally:
            del nb.cells[0]
            for cell, source in tests:
                cell.source = source


class TidyOutputs(NbGraderPreprocessor):  # type: ignore[misc]
    """A warning is no failure, a silent test cell is no pass, and a student's HTML is text."""

    def preprocess(self, nb: Any, resources: Resources) -> tuple[Any, Resources]:
        for cell in nb.cells:
            if is_test(cell):
                cell.outputs = nbformat.from_dict(_test_outputs(cell))
            elif cell.cell_type == "code":
                cell.outputs = nbformat.from_dict(inert_outputs(cell.outputs))
        return nb, resources


class ExplainProblems(NbGraderPreprocessor):  # type: ignore[misc]
    """Says in the test cells, and in the log, why an answer could not be run or found."""

    def preprocess(self, nb: Any, resources: Resources) -> tuple[Any, Resources]:
        found = explain_problems(nb, unanswered(_master(self.config, resources)))
        where = resources["nbgrader"]
        for text in filter(None, [*found.problems, found.doubt]):
            self.log.warning("%s, %s: %s", where["student"], where["notebook"], text)
        return nbformat.from_dict(nb), resources


class SaveEvidencedGrades(SaveAutoGrades):  # type: ignore[misc]
    def _add_score(self, cell: Any, resources: Resources) -> None:
        super()._add_score(cell, resources)
        if is_test(cell) and CellResult.in_outputs(cell.outputs).undecided:
            names = (self.notebook_id, self.assignment_id, self.student_id)
            grade = self.gradebook.find_grade(cell.metadata.nbgrader.grade_id, *names)
            grade.auto_score, grade.needs_manual_grade = None, True
            self.gradebook.db.commit()
            self.log.warning("A check broke in %s of %s: grade it by hand.", *names[::2])


def _test_outputs(cell: Any) -> list[dict[str, Any]]:
    results = CellResult.in_outputs(cell.outputs).results
    errors = [output for output in cell.outputs if output.output_type == "error"]
    if errors and not (results and errors[0].ename == ERROR_NAME):
        text = f"{errors[0].ename}: {errors[0].evalue}"
        results.append(added_test(Status.FAILED, "Your answer did not pass it.", text))
    elif not results and (
        groups_in(with_hidden_checks(cell.source), "examine") or cell.execution_count is None
    ):
        results.append(added_test(Status.NOT_ATTEMPTED, "The checks of this cell did not run."))
    result = CellResult(results or [added_test(Status.PASSED)])
    credit = [output for output in cell.outputs if output.output_type == "execute_result"]
    return [*result.outputs(), *(inert_outputs(credit) if result.passed else [])]
