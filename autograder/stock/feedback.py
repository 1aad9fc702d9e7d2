"""A step for `nbgrader generate_feedback`."""

from typing import Any

import nbformat
from nbgrader.preprocessors import NbGraderPreprocessor

from autograder.results import CellResult
from evalcourse.display.checklist import as_text
from evalcourse.display.repeats import with_each_crash_once
from evalcourse.notebook.cells import grade_id, is_test


class ScrubTestOutputs(NbGraderPreprocessor):  # type: ignore[misc]
    """Names the broken rule, and drops the tracebacks, calls and prints that hold hidden inputs."""

    def preprocess(self, nb: Any, resources: dict[str, Any]) -> tuple[Any, dict[str, Any]]:
        tests = {str(grade_id(cell)): cell for cell in filter(is_test, nb.cells)}
        found = {name: CellResult.in_outputs(cell.outputs).results for name, cell in tests.items()}
        for name, results in with_each_crash_once(found).items():
            text = as_text(results, details=False) if results else "This cell has no result."
            tests[name].outputs = [nbformat.v4.new_output("stream", name="stdout", text=text)]
        return nb, resources
