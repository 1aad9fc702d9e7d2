import json
import subprocess
import sys

import nbformat
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from nbformat import v3

from evalcourse.notebook.cells import grade_id, is_locked, is_solution, is_test
from evalcourse.notebook.files import UnreadableNotebook, notebook_bytes, read_notebook
from evalcourse.notebook.repair import restore
from tests.evalcourse.notebook.helpers import RIGHT, cell, insert, master, solved


@pytest.fixture
def notebook():
    made = solved()
    insert(made, cell("Één café, s'il vous plaît", "markdown", "accents"), above="figures")
    return made


def test_a_file_is_written_as_jupyter_writes_it_and_read_back_unchanged(notebook):
    data = notebook_bytes(notebook)
    assert data.decode("utf-8") == nbformat.writes(nbformat.from_dict(notebook)) + "\n"
    assert read_notebook(data) == (notebook, [])
    assert read_notebook(notebook_bytes(notebook, compact=True)) == (notebook, [])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-32", "cp1252"])
def test_other_encodings_give_the_same_notebook(notebook, encoding):
    read, notes = read_notebook(notebook_bytes(notebook).decode("utf-8").encode(encoding))
    assert read == notebook
    assert len(notes) == 1


@pytest.mark.parametrize("megabytes", [1, 12])
def test_a_large_notebook_with_one_accent_at_its_end_is_utf8(megabytes):
    cells = [cell("x" * megabytes * 10**6), cell("café")]
    read, notes = read_notebook(json.dumps({"cells": cells}, ensure_ascii=False).encode())
    assert (read["cells"][-1]["source"], notes) == ("café", [])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
@pytest.mark.parametrize("kept", [1, 2, 3])
def test_a_file_cut_off_inside_a_character_is_still_utf8(encoding, kept):
    data = json.dumps({"cells": [cell("café"), cell("😀")]}, ensure_ascii=False).encode(encoding)
    read, notes = read_notebook(data[: data.index("😀".encode()) + kept])
    assert [each["source"] for each in read["cells"]] == ["café"]
    assert notes[-1].kind == "salvaged"


@pytest.mark.parametrize(
    ("old", "new"), [(b"\n", b"\r\n"), (b"\n", b"\r"), (b"x):\\n", b"x):\\r\\n")]
)
def test_other_line_ends_give_the_same_notebook(notebook, old, new):
    assert read_notebook(notebook_bytes(notebook).replace(old, new))[0] == notebook


def test_text_around_the_notebook_is_ignored(notebook):
    read, notes = read_notebook(b"```json\n" + notebook_bytes(notebook) + b"```")
    assert (read, len(notes)) == (notebook, 2)


def test_format_3_keeps_text_and_grading_marks():
    answer = v3.new_code_cell(RIGHT, metadata={"nbgrader": {"grade_id": "double"}})
    sheet = v3.new_worksheet(cells=[v3.new_heading_cell("Title", level=2), answer])
    old = v3.writes_json(v3.new_notebook(worksheets=[sheet])).encode()
    read, notes = read_notebook(old)
    assert read_notebook(old)[0] == read
    assert [(c["source"], grade_id(c)) for c in read["cells"]] == [
        ("## Title", None),
        (RIGHT, "double"),
    ]
    assert notes == []
    nbformat.validate(read)


def test_colab_ids_are_kept(notebook):
    ids = [each["id"] for each in notebook["cells"]]
    for each in notebook["cells"]:
        each["metadata"]["id"] = each.pop("id")
    read, _ = read_notebook(notebook_bytes(notebook | {"nbformat_minor": 0}))
    assert [each["id"] for each in read["cells"]] == ids


def test_a_file_cut_off_anywhere_after_the_answer_keeps_it(notebook):
    data = notebook_bytes(notebook)
    start = data.index(b"2 * x") + 20
    for end in range(start, start + 400):
        read, notes = read_notebook(data[:end])
        assert RIGHT in [each["source"] for each in read["cells"]]
        assert "cut off" in str(notes[-1])


def test_cells_after_a_damaged_stretch_are_kept(notebook):
    data = notebook_bytes(notebook).replace(b'"TWO = 2"', b'<<<<<<< HEAD\n"TWO = 2')
    read, _ = read_notebook(data)
    assert read["cells"] == [each for each in notebook["cells"] if each["id"] != "setup"]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"\0" * 99, "empty"),
        (b"%PDF-1.7", "PDF"),
        (b"<!DOCTYPE html>", "web page"),
        (RIGHT.encode(), "script"),
        (b'{"a": 1}', "no list of cells"),
        (b'{"nbformat": 3, "worksheets": [1]}', "format 3"),
        (b'{"cells": [{"cell_ty', "cut off"),
        (b'{"cells": ' + b"[" * 100_000, "damaged"),
        (b"\x80\0\0\x81\0\x90\xff\0", "not text"),
    ],
    ids=range(10),
)
def test_an_unreadable_file_names_the_cause(data, cause):
    with pytest.raises(UnreadableNotebook, match=cause):
        read_notebook(data)


_KEYS = "id source metadata outputs output_type data name tags nbgrader kernelspec attachments"
_JSON = st.recursive(
    st.sampled_from([None, True, -1, 1.5, "", "a,b", "stream", "display_data", "error", "\ud800"]),
    lambda inner: (
        st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(_KEYS.split()), inner)
    ),
    max_leaves=8,
)
_CELLS = st.fixed_dictionaries(
    {"cell_type": st.sampled_from(["code", "markdown", "heading", None, []])},
    optional=dict.fromkeys(["id", "source", "metadata", "outputs", "attachments"], _JSON),
)


@settings(max_examples=60, deadline=None, derandomize=True, database=None)
@given(st.lists(_CELLS, max_size=3), _JSON)
def test_odd_content_is_repaired_into_a_valid_notebook(cells, metadata):
    read, _ = read_notebook(json.dumps({"cells": cells, "metadata": metadata}).encode())
    assert len(read["cells"]) == len(cells)
    assert nbformat.validator.isvalid(json.loads(notebook_bytes(restore(read, master())[0])))


def test_the_roles_of_cells(notebook):
    def having(role):
        return [each["id"] for each in notebook["cells"] if role(each)]

    assert having(is_solution) == ["answer", "essay"]
    assert having(is_test) == ["test"]
    assert having(is_locked) == ["setup", "figures", "test"]


def test_a_lesson_is_read_without_the_slow_import_of_nbformat(notebook):
    program = "import sys, evalcourse.lesson, evalcourse.notebook.files as files; "
    program += "files.read_notebook(sys.stdin.buffer.read()); sys.exit('nbformat' in sys.modules)"
    subprocess.run([sys.executable, "-c", program], input=notebook_bytes(notebook), check=True)
