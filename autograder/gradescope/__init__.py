"""Writes the zip for Gradescope, and grades in its container. See docs/gradescope.md."""
