"""The rules, visible checks and hints of the five core lessons."""
