"""The check that the browser tests share does find faults."""

import pytest

from tests.accessibility import assert_accessible

PAGE = """<html lang="en"><title>Page</title><style>p { color: #222 }
@media (prefers-color-scheme: dark) { body { background: #111 } }</style><p>Some words.</p>"""


@pytest.mark.exhaustive
def test_words_that_vanish_in_the_dark_are_found(page):
    page.set_content(PAGE)
    with pytest.raises(AssertionError, match="In dark:\n.*color-contrast at <p>"):
        assert_accessible(page)
