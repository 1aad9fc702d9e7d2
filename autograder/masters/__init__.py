"""Reads the lessons and reference solutions in source/, and the course secret."""
