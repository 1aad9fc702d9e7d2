"""Steps for `nbgrader autograde`, which make it grade as `autograder grade` does."""

from contextlib import ExitStack
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary, finalize

import nbformat
from nbgrader.preprocessors import NbGraderPreprocessor, SaveAutoGrades

from autograder.course import require_checks
from autograder.gradebook.settings import private_paths
from autograder.grading.pool import Failure, Pool, Setting
from autograder.intake.reader import forget_outputs
from autograder.results import NotebookResult
from autograder.results.doubts import saved_run
from autograder.results.outputs import with_inert_text
from autograder.results.problems import explain_problems
from autograder.sandbox.grader.confinement import require_confinement
from autograder.sandbox.grader.sandbox import Sandbox
from evalcourse.course import Course
from evalcourse.errors import CourseError
from evalcourse.notebook.cells import Cell, Notebook, grade_id, points_of
from evalcourse.notebook.files import notebook_bytes, read_notebook
from evalcourse.notebook.repair import restore, unanswered

Resources = dict[str, Any]
_PASSED_ON = "autograder"  # in the metadata, as nbgrader writes a file between our two steps

# nbgrader makes its steps anew for every notebook, but one exporter for a whole command.
_pools: WeakKeyDictionary[object, dict[Course, Pool]] = WeakKeyDictionary()


def _course(config: Any, resources: Resources) -> Course:
    return Course(Path(config.CourseDirectory.root), resources["nbgrader"]["assignment"])


class RestoreNotebook(NbGraderPreprocessor):  # type: ignore[misc]
    """Mends what would abort the batch or cost points: pasted, deleted and moved cells."""

    def preprocess(self, nb: Any, resources: Resources) -> tuple[Any, Resources]:
        where = resources["nbgrader"]
        master = _course(self.config, resources).masters[where["notebook"]]
        forget_outputs(handed_in := read_notebook(notebook_bytes(nb))[0])
        restored, repairs = restore(handed_in, master, for_marker=True)
        for repair in repairs:
            self.log.warning("%s, %s: %s", where["student"], where["notebook"], repair)
        needs_review = any(repair.needs_review for repair in repairs)
        restored["metadata"][_PASSED_ON] = [needs_review, saved_run(handed_in)]
        return nbformat.from_dict(with_inert_text(restored, unanswered(master))), resources


class GradeInSandbox(SaveAutoGrades):  # type: ignore[misc]
    """Runs the notebook in the sandbox, and stores the scores that its test cells get there."""

    def preprocess(self, nb: Any, resources: Resources) -> tuple[Any, Resources]:
        student, name = resources["nbgrader"]["student"], resources["nbgrader"]["notebook"]
        course = _course(self.config, resources)
        [(_, graded)] = self._pool(course).map(_grade, [(name, nb)])
        if isinstance(graded, Failure):
            raise CourseError(graded.reason)
        self._graded: NotebookResult = graded
        is_guessed, saved = graded.notebook["metadata"].pop(_PASSED_ON)
        found = explain_problems(graded.notebook, saved, unanswered(course.masters[name]))
        is_noted = any(note.needs_review for note in graded.notes)
        self._needs_review = bool(is_guessed or is_noted or found.doubt)
        for text in filter(None, [*found.problems, found.doubt, *graded.notes, graded.fault]):
            self.log.warning("%s, %s: %s", student, name, text)
        return super().preprocess(nbformat.from_dict(graded.notebook), resources)  # type: ignore[no-any-return]

    def preprocess_cell(self, cell: Cell, resources: Resources, at: int) -> tuple[Cell, Resources]:
        super().preprocess_cell(cell, resources, at)
        if result := self._graded.cells.get(grade_id(cell) or ""):
            names = (self.notebook_id, self.assignment_id, self.student_id)
            grade = self.gradebook.find_grade(grade_id(cell), *names)
            grade.auto_score = result.score(points_of(cell))
            grade.needs_manual_grade |= result.undecided or self._needs_review
            self.gradebook.db.commit()
        return cell, resources

    def _pool(self, course: Course) -> Pool:
        """Grading happens in another process, since this one may be Formgrader's server."""
        pools = _pools.setdefault(self.parent, {})
        if course not in pools:
            require_checks(course)
            require_confinement(self.config)
            stack, setting = ExitStack(), Setting(course, {}, private_paths(course, self.config))
            pools[course] = pool = stack.enter_context(Pool(setting))
            finalize(self.parent, stack.close)
            pool.start(1)
            pool.try_masters(course.masters)
            for name, trial in pool.trials.items():
                for warning in trial.warnings(name):
                    self.log.warning("%s", warning)
        return pools[course]


def _grade(sandbox: Sandbox, _: Setting, handed_in: tuple[str, Notebook]) -> NotebookResult:
    return sandbox.grade(*handed_in)
