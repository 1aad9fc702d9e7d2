"""Steps for `nbgrader generate_assignment`."""

from typing import Any

from nbgrader.preprocessors import NbGraderPreprocessor

from evalcourse.notebook.cells import lock_against_deletion
from evalcourse.notebook.regions import drop_unused_attachments


class DropUnusedAttachments(NbGraderPreprocessor):  # type: ignore[misc]
    def preprocess(self, nb: Any, resources: dict[str, Any]) -> tuple[Any, dict[str, Any]]:
        for cell in nb.cells:
            drop_unused_attachments(cell)
        return nb, resources


class LockCode(NbGraderPreprocessor):  # type: ignore[misc]
    def preprocess(self, nb: Any, resources: dict[str, Any]) -> tuple[Any, dict[str, Any]]:
        for cell in nb.cells:
            lock_against_deletion(cell)
        return nb, resources
