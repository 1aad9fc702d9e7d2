"""Tries the course on Windows Python under Wine. See docs/handing-out.md."""
