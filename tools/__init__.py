"""Maintainers' tools. They are not installed with the course."""
