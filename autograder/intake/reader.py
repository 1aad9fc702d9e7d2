"""Read the notebooks among one student's files, in whatever zips and under whatever names."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from autograder.intake.files import CHECKPOINTS, MB, File, Refused, list_zip
from evalcourse.notebook.cells import Notebook
from evalcourse.notebook.files import UnreadableNotebook, read_notebook
from evalcourse.notes import Note

MOST_BYTES = 1024 * MB
MOST_FILES = 100_000
MOST_NOTEBOOKS = 200
MOST_CELLS = 5000
DEEPEST_ZIP = 5
_OFFICE = {".docx", ".xlsx", ".pptx", ".odt", ".ods", ".pages", ".whl", ".npz"}
_OTHER_ARCHIVES = {".7z", ".rar", ".tar", ".gz", ".tgz", ".bz2", ".xz"}
_STARTS_AS_NOTEBOOK = re.compile(rb'\W*\{\s*"(cells|nbformat\w*|metadata|worksheets)"')
_FAILURE = re.compile(r"""'output_type': 'error'|['"][✗○] """)
RAN_WELL = "ran_well"  # in a cell's metadata: it was saved without an error or a failed self-check


def forget_outputs(notebook: Notebook) -> None:
    for cell in notebook["cells"]:
        if "outputs" in cell:
            has_failed = _FAILURE.search(str(cell["outputs"]))
            cell["metadata"][RAN_WELL] = cell.get("execution_count") is not None and not has_failed
            cell["outputs"] = []


@dataclass(frozen=True)
class Upload:
    file: File
    attempt: int = 0  # 0 for the latest attempt, -1 for the one before it
    order: int = 0  # higher for a later upload within one attempt


@dataclass
class Copy:
    upload: Upload
    notebook: Notebook
    repairs: list[Note]
    answered: bool = False
    is_part: bool = False  # whether it is one lesson out of a single file

    @property
    def is_checkpoint(self) -> bool:
        return CHECKPOINTS in self.upload.file.parts

    @property
    def is_salvaged(self) -> bool:
        return any(repair.kind == "salvaged" for repair in self.repairs)

    @property
    def sources(self) -> tuple[str, ...]:
        return tuple(cell["source"] for cell in self.notebook["cells"])


class Reader:
    """A reader takes one student's files, and the zips among them, on one budget."""

    def __init__(self) -> None:
        self.refusals: list[Note] = []
        self.unreadable: list[Note] = []
        self.others: list[str] = []
        self._bytes_left = MOST_BYTES
        self._files_left = MOST_FILES
        self._notebooks_left = MOST_NOTEBOOKS

    def notebooks(self, uploads: Iterable[Upload], depth: int = 0) -> Iterator[Copy]:
        for upload in uploads:
            if min(self._bytes_left, self._files_left, self._notebooks_left) < 0:
                return
            try:
                yield from self._read(upload, depth)
            except Refused as refusal:
                values = {"file": upload.file.label, "reason": str(refusal)}
                self.refusals.append(Note("file_refused", values, needs_review=True))

    def _read(self, upload: Upload, depth: int) -> Iterator[Copy]:
        file = upload.file
        self._files_left -= 1
        if self._files_left < 0:
            raise Refused(f"is past the limit of {MOST_FILES:,} files for one student")
        try:
            head = file.read(512)
        except Refused:
            if file.problem or file.suffix in (".ipynb", ".zip"):
                raise
            head = b""  # A large data file or video is no reason for review.
        if file.suffix not in _OFFICE and (head.startswith(b"PK\x03\x04") or file.suffix == ".zip"):
            if depth >= DEEPEST_ZIP:
                raise Refused(f"lies inside {DEEPEST_ZIP} other zips")
            members = list_zip(self._content(file), most_bytes=MOST_BYTES, most_files=MOST_FILES)
            inner = (m.at(file.parts + m.parts) for m in members if not m.is_folder)
            yield from self.notebooks((replace(upload, file=member) for member in inner), depth + 1)
        elif file.suffix == ".ipynb" or _STARTS_AS_NOTEBOOK.match(head.replace(b"\0", b"")):
            yield from self._notebook(upload)
        elif file.suffix in _OTHER_ARCHIVES:
            self.unreadable.append(Note("archive_not_opened", {"file": file.label}))
        elif CHECKPOINTS not in file.parts:
            self.others.append(file.label)

    def _notebook(self, upload: Upload) -> Iterator[Copy]:
        file = upload.file
        self._notebooks_left -= 1
        if self._notebooks_left < 0:
            raise Refused(f"is past the limit of {MOST_NOTEBOOKS} notebooks for one student")
        try:
            notebook, repairs = read_notebook(self._content(file))
        except UnreadableNotebook as error:
            if file.suffix != ".ipynb":
                self.others.append(file.label)
            elif CHECKPOINTS not in file.parts:
                values = {"file": file.label, "reason": str(error)}
                self.unreadable.append(Note("file_unreadable", values))
            return
        if len(notebook["cells"]) > MOST_CELLS:
            raise Refused(f"is past the limit of {MOST_CELLS:,} cells")
        forget_outputs(notebook)
        # Dropping the container lets go of an inner zip's bytes.
        yield Copy(replace(upload, file=File(file.parts, Path())), notebook, repairs)

    def _content(self, file: File) -> bytes:
        content = file.read()
        self._bytes_left -= len(content)
        if self._bytes_left < 0:
            raise Refused(f"is past the limit of {MOST_BYTES // MB:,} MB for one student")
        return content
