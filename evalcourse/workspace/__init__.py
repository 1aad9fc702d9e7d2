"""Finds, checks, updates and packs the learner's own copy of the lessons."""
