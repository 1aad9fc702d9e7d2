"""The check runner behind the self-check button, `nbgrader validate` and the hidden tests."""
