"""Writes an assignment as one notebook that needs nothing beside it, for hosts such as Colab."""

import base64
import bz2
import io
import mimetypes
import posixpath
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

from jinja2 import Template

from autograder.authoring.bundle import refuse_leaks, student_files
from autograder.authoring.destinations import require_folder_of
from autograder.authoring.new_course import TEMPLATES
from autograder.authoring.packages import course_requirements, student_requirements
from evalcourse.course import Course
from evalcourse.digests import bytes_digest
from evalcourse.errors import CourseError
from evalcourse.notebook.cells import Cell, Notebook, is_solution
from evalcourse.notebook.files import UnreadableNotebook, notebook_bytes, read_notebook
from evalcourse.notebook.regions import is_untouched
from evalcourse.notebook.single import layout
from evalcourse.settings import SETTINGS_FILE
from evalharness.textfiles import write_atomically

KAGGLE_BYTES = 1_000_000
# Of the students' packages, those that a kernel imports. The host brings Jupyter and its widgets.
_IN_A_KERNEL = {
    *("charset-normalizer", "filelock", "jinja2", "jsonschema", "markupsafe", "matplotlib"),
    *("numpy", "pydantic", "referencing", "regex", "scipy"),
}
_NOT_THERE = re.compile(
    r"[\w-]+\.ipynb\b|\bstart\.py\b|`(?:evalcourse|evalharness) [^`\n]*`|\bthe zip\b"
)
_COLLAPSED = {"jupyter": {"source_hidden": True}, "cellView": "form", "_kg_hide-input": True}


def write_single_file(course: Course, out: Path) -> list[str]:
    """Write the file, and return warnings for the instructor."""
    _refuse_to_replace(out)
    files = student_files(course)[0]
    # The files at the top are the means to install.
    files = {name: data for name, data in files.items() if "/" in name or name == SETTINGS_FILE}
    folder = f"notebooks/{course.assignment}/"
    lessons = {name: read_notebook(files[f"{folder}{name}.ipynb"])[0] for name in course.masters}
    cells = [
        _with_pictures(layout.joined(cell, name), files, folder)
        for name, lesson in lessons.items()
        for cell in lesson["cells"]
    ]
    notebook: Notebook = {
        "cells": [*_opening_cells(course, _packed(files)), *cells],
        "metadata": {
            "evalcourse": {"assignment": course.assignment, "single_file": 1},
            "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
            "language_info": {"name": "python"},
        },
        "nbformat": 4,
        "nbformat_minor": 5,
    }
    data = notebook_bytes(notebook)
    refuse_leaks({"the single file.ipynb": data}, course)
    write_atomically(out, data)
    return list(_warnings(notebook, len(data)))


def _refuse_to_replace(out: Path) -> None:
    if out.suffix != ".ipynb":
        raise CourseError(f"With --single, the name after --out must end in .ipynb, unlike {out}.")
    require_folder_of(out)
    if out.exists() and not _is_unused_single_file(out):
        raise CourseError(
            f"{out} exists, and may hold somebody's work. Choose another name with --out."
        )


def _is_unused_single_file(path: Path) -> bool:
    try:
        notebook = read_notebook(path.read_bytes())[0]
    except UnreadableNotebook:
        return False
    cells = notebook["cells"]
    return (
        layout.assignment_of(notebook) is not None
        and not any(cell.get("execution_count") for cell in cells)
        and all(map(is_untouched, filter(is_solution, cells)))
    )


def _packed(files: dict[str, bytes]) -> bytes:
    """Compress the files as a whole, which takes far less room than one by one."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name in sorted(files):
            archive.writestr(zipfile.ZipInfo(name), files[name])
    return bz2.compress(packed.getvalue())


def _opening_cells(course: Course, packed: bytes) -> list[Cell]:
    own = course_requirements(course)
    wanted = [each for each in student_requirements(course) if each.name in _IN_A_KERNEL] + own
    common = {"mark": f"{layout.MARK} {course.assignment}"}
    code = _rendered(
        "single_first_cell.txt",
        **common,
        assignment=repr(course.assignment),
        requirements=repr({each.name: str(each) for each in wanted}),
        edition=bytes_digest(packed)[:12],
        packed=base64.b85encode(packed).decode("ascii"),
    )
    text = _rendered(
        "single_introduction.md",
        **common,
        assignment=course.assignment,
        settings=course.settings,
    )
    metadata = {**_COLLAPSED, "deletable": False, "editable": False}
    first = {"cell_type": "code", "id": "course", "metadata": metadata, "source": code}
    return [
        first | {"execution_count": None, "outputs": []},
        {"cell_type": "markdown", "id": "introduction", "metadata": {}, "source": text},
    ]


def _rendered(template: str, **values: object) -> str:
    text: str = Template((TEMPLATES / template).read_text("utf-8")).render(values)
    return text.strip()


def _with_pictures(cell: Cell, files: dict[str, bytes], folder: str) -> Cell:
    """Put pictures in the text, since a host shows no attachments and no files beside it."""
    if cell["cell_type"] != "markdown":
        return cell
    attachments = cell.pop("attachments", {})

    def carried(picture: re.Match[str]) -> str:
        target = unquote(picture[2])
        path = posixpath.normpath(folder + target)
        if attached := attachments.get(target.removeprefix("attachment:")):
            kind, content = next(iter(attached.items()))
        elif path in files:
            kind, content = mimetypes.guess_type(path)[0], base64.b64encode(files[path]).decode()
        else:
            return picture[0]
        return f"{picture[1]}data:{kind};base64,{''.join(content.split())}"

    return cell | {"source": layout.PICTURE.sub(carried, cell["source"])}


def _warnings(notebook: Notebook, size: int) -> Iterator[str]:
    texts = (cell["source"] for cell in notebook["cells"] if cell["cell_type"] == "markdown")
    if named := dict.fromkeys(found for text in texts for found in _NOT_THERE.findall(text)):
        yield (
            f"the text names what a single file may not have: {', '.join(named)}. Reword it, or "
            "put that passage of a lesson between <!-- separate notebooks --> and <!-- end -->."
        )
    if size >= KAGGLE_BYTES:
        yield f"the file has {size / 1e6:.1f} MB, and Kaggle is reported to refuse 1 MB or more."
