"""Lays an assignment out as a single file, takes it apart again, and shares its kernel."""
