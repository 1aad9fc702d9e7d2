"""The rules, visible checks and hints of the follow-up assignment, and what its lessons get."""
