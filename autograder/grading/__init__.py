"""Grade a class into nbgrader's gradebook. docs/grading.md describes the behaviour.

Workers (`_pool`, `_marking`) turn submissions into autograded notebooks, and one writer (`_run`)
stores them. Every result is then read back from the gradebook and `autograded/`, so that it shows
what Formgrader shows. Workers import this package, so it must not import nbgrader.
"""
