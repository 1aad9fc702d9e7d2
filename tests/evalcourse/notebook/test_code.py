"""IPython's own syntax, in cells that are read and not run."""

import pytest

from evalcourse.notebook.code import names_in, statements_with_lines, without_later_stubs


@pytest.mark.parametrize(
    ("source", "bound"),
    [
        ("%pip install x\nn = 1", "n"),
        ("files = !ls\nif files:\n    %cd ..\nfiles?", "files"),
        ("%time n = 1", "n"),
        ("\n%%capture --no-stderr\n!ls\nn = 1", "n"),
        ("  n = 1\n  m = 2", "n m"),
        (">>> n = 1", "n"),
        ("!ls\nn = (7\n     %three)", "n"),
        ("%%writefile x.py\ndef f():\n    return 1", ""),
        ("%%timeit\nn = 1", ""),
    ],
)
def test_a_cell_binds_what_it_binds_in_a_kernel(source, bound):
    assert names_in(source).parses and names_in(source).bound == set(bound.split())


def test_lines_keep_their_numbers_around_magics():
    found = statements_with_lines("\n\n%%time\n!ls\n@wrap\ndef f():\n    %pwd\n\n")
    assert [list(lines) for _, lines in found] == [[3], [4, 5, 6]]


def test_no_line_is_changed_where_a_magic_hides_the_numbers():
    source = "!pip install \\\n  x\ndef f():\n    return 1\ndef f():\n    pass"
    assert names_in(source).attempted == {"f"}
    assert without_later_stubs(source, "f") == source
