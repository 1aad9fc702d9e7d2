"""Reads, runs and repairs notebooks as plain data, and knows the roles of their cells."""
