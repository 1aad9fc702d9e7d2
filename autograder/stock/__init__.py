"""Makes nbgrader's own commands grade this course fairly."""

import os
from pathlib import Path
from typing import Any

from evalcourse.console import put_scripts_on_path
from evalcourse.course import ROOT_VARIABLE

__all__ = ["configure"]

_NBGRADER = "nbgrader.preprocessors"


def configure(c: Any, root: Path) -> None:
    """Called from nbgrader_config.py. Names classes by path, so that it imports nothing heavy."""
    c.CourseDirectory.root = str(root)
    c.CourseDirectory.release_directory = "notebooks"
    c.GenerateAssignment.preprocessors.append(f"{__name__}.release.DropUnusedAttachments")
    c.GenerateAssignment.preprocessors.append(f"{__name__}.release.LockCode")
    c.Autograde.sanitize_preprocessors = [
        f"{__name__}.grading.RestoreNotebook",
        f"{_NBGRADER}.ClearOutput",
        f"{_NBGRADER}.OverwriteKernelspec",
        f"{_NBGRADER}.OverwriteCells",
        f"{_NBGRADER}.CheckCellMetadata",
    ]
    c.Autograde.autograde_preprocessors = [
        f"{__name__}.grading.GradeInSandbox",
        "nbconvert.preprocessors.ClearMetadataPreprocessor",
        f"{__name__}.extensions.ApplyExtension",
        f"{_NBGRADER}.AssignLatePenalties",
        f"{_NBGRADER}.CheckCellMetadata",
    ]
    c.GenerateFeedback.preprocessors = [
        f"{_NBGRADER}.GetGrades",
        f"{_NBGRADER}.ClearHiddenTests",
        f"{__name__}.feedback.ScrubTestOutputs",
        "nbconvert.preprocessors.CSSHTMLHeaderPreprocessor",
    ]
    put_scripts_on_path()
    # Kernels inherit this, and find the course by it wherever the autograded folder lies.
    os.environ[ROOT_VARIABLE] = str(root)
