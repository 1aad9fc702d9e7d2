"""Store results in nbgrader's gradebook and `autograded/`, and read them back from there."""
