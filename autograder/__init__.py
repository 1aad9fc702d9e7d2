"""Gives instructors hidden checks, grading, LMS files and reports."""
