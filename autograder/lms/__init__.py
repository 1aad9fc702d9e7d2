"""Make the files that an LMS takes back. docs/submissions.md describes the formats.

Nothing here reads the gradebook. Faults in the roster raise `CourseError`.
"""
